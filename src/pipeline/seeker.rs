//! Draws any frame on demand.

use super::frame_source::FrameSource;
use crate::error::Result;
use crate::frame::Frame;
use crate::render::{Renderer, TrailMemory};
use crate::sim::{Record, World};

/// Going forward is quick; going back starts the simulation again.
pub struct FrameSeeker<'a> {
    source: FrameSource<'a>,
    world: World<'a>,
    renderer: Renderer<'a>,
    next: u32,
}

impl<'a> FrameSeeker<'a> {
    pub fn new(source: FrameSource<'a>) -> FrameSeeker<'a> {
        FrameSeeker {
            source,
            world: source.world(Record::default()),
            renderer: Renderer::new(source.scene, source.view),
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
    pub fn work_toward(&mut self, number: u32) -> Result<Option<Frame>> {
        if number < self.next {
            *self = FrameSeeker::new(self.source);
        }
        let frame = self.next;
        self.next += 1;
        if frame < TrailMemory::new(&self.source.scene.canvas).first_needed(number) {
            self.world.advance_to_frame(frame)?;
            return Ok(None);
        }
        let is_shown = frame == number;
        let list = self.source.draw_list(&mut self.world, frame, is_shown)?;
        let mut picture = is_shown.then(|| Frame::blank(self.source.view.size));
        self.renderer.draw(vec![list], picture.as_mut_slice());
        Ok(picture)
    }
}
