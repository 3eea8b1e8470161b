//! Draws any frame that has been simulated, from the nearest place to carry on from.

use carom_base::error::{Error, Result};
use carom_base::geom::Vec2;
use carom_base::pixels::Frame;
use carom_base::sync::lock;
use carom_play::SceneSource;
use carom_render::{Renderer, Trails, View};
use carom_sim::World;

use super::checkpoints::Checkpoint;
use super::lookahead::Run;

/// Steps that are drawn together, between two looks at whether they are still wanted.
const BATCH: u32 = 4;

/// A world, and the step that it is ready for.
pub struct Position {
    pub world: World,
    next: u32,
}

pub struct Playhead<'a> {
    pub view: View,
    position: Option<Position>,
    renderer: Renderer<'a>,
    /// The steps whose trails the renderer holds.
    pub drawn: std::ops::Range<u32>,
}

fn cancelled() -> Error {
    Error::failed("the frame is no longer wanted")
}

impl Position {
    /// Ready for `step`. It carries on from `known` if no checkpoint is nearer.
    pub fn at(
        run: &Run,
        known: Option<Position>,
        step: u32,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Position> {
        let checkpoint = lock(&run.checkpoints).before(step);
        let nearest = checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.next);
        let mut position = match known.filter(|known| (nearest..=step).contains(&known.next)) {
            Some(known) => known,
            None => Position {
                world: checkpoint
                    .map_or_else(|| run.new_world(), |checkpoint| checkpoint.value.clone()),
                next: nearest,
            },
        };
        while position.next < step {
            if !is_wanted() {
                return Err(cancelled());
            }
            run.advance(&mut position.world, position.next)?;
            position.world.take_cues();
            position.next += 1;
        }
        Ok(position)
    }
}

impl<'a> Playhead<'a> {
    pub fn new(run: &Run<'a>, view: View) -> Playhead<'a> {
        Playhead {
            view,
            position: None,
            renderer: Renderer::new(run.scene, view),
            drawn: 0..0,
        }
    }

    /// Whether carrying on would give `step` the trails of every step from `first`.
    pub fn leads_to(&self, first: u32, step: u32) -> bool {
        self.drawn.start <= first && (first..=step).contains(&self.drawn.end)
    }

    /// Starts again with a clean picture.
    pub fn restart(&mut self, step: u32) {
        self.renderer.clear_trails();
        self.drawn = step..step;
    }

    pub fn restore(&mut self, trails: &Checkpoint<Trails>) {
        self.renderer.restore_trails(&trails.value);
        self.drawn = 0..trails.next;
    }

    pub fn trails(&self) -> Trails {
        self.renderer.trails()
    }

    /// Draws every step up to `last`, and that one into `picture` if there is one.
    pub fn draw_to(
        &mut self,
        run: &Run,
        last: u32,
        picture: &mut [Frame],
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<()> {
        let source = SceneSource {
            scene: run.scene,
            prepass: run.prepass,
            view: self.view,
        };
        let mut position = Position::at(run, self.position.take(), self.drawn.end, is_wanted)?;
        while position.next <= last && is_wanted() {
            let end = (position.next + BATCH).min(last + 1);
            let mut lists = Vec::new();
            for step in position.next..end {
                let is_shown = step == last && !picture.is_empty();
                lists.push(source.draw_list(&mut position.world, step, is_shown, run.memory)?);
            }
            position.world.take_cues();
            self.renderer.draw(lists, picture);
            position.next = end;
            self.drawn.end = end;
        }
        self.position = Some(position);
        if self.drawn.end > last {
            Ok(())
        } else {
            Err(cancelled())
        }
    }

    /// The top left and bottom right of the last picture, in the world.
    pub fn corners(&self, run: &Run) -> [Vec2; 2] {
        let framing = self
            .position
            .as_ref()
            .and_then(|position| position.world.state().framing());
        let view = self.view.through(framing, &run.scene.canvas);
        let bounds = view.bounds();
        [view.to_world(bounds.min), view.to_world(bounds.max)]
    }
}
