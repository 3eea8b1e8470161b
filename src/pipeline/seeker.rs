//! Draws any frame on demand.

use carom_base::error::Result;
use carom_base::pixels::Frame;
use carom_render::{Renderer, TrailMemory};
use carom_sim::{Record, World};

use super::frame_source::FrameSource;

/// Going forward is quick; going back starts the simulation again.
pub struct FrameSeeker<'a> {
    source: FrameSource<'a>,
    world: World,
    renderer: Renderer<'a>,
    memory: TrailMemory,
    /// A step.
    next: u32,
}

impl<'a> FrameSeeker<'a> {
    pub fn new(source: FrameSource<'a>) -> FrameSeeker<'a> {
        FrameSeeker {
            source,
            world: source.world(Record::default()),
            renderer: Renderer::new(source.scene, source.view),
            memory: TrailMemory::new(source.scene),
            next: 0,
        }
    }

    pub fn frame(&mut self, number: u32) -> Result<Frame> {
        loop {
            if let Some(frame) = self.work_toward(number)? {
                return Ok(frame);
            }
        }
    }

    /// Does about one frame's work, and returns frame `number` once that is reached.
    fn work_toward(&mut self, number: u32) -> Result<Option<Frame>> {
        let wanted = number + self.memory.lead;
        if wanted < self.next {
            *self = FrameSeeker::new(self.source);
        }
        let step = self.next;
        self.next += 1;
        if step < self.memory.first_needed(wanted) {
            self.world
                .advance_clip(self.source.scene.clock.time(self.memory.frame_of(step)))?;
            return Ok(None);
        }
        let is_shown = step == wanted;
        let list = self
            .source
            .draw_list(&mut self.world, step, is_shown, self.memory)?;
        let mut picture = is_shown.then(|| Frame::blank(self.source.view.size));
        self.renderer.draw(vec![list], picture.as_mut_slice());
        Ok(picture)
    }
}
