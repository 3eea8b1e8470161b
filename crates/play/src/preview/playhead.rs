//! Draws any frame that has been simulated, from the nearest place to carry on from.

use carom_base::error::Result;
use carom_base::geom::Vec2;
use carom_base::pixels::Frame;
use carom_base::sync::lock;
use carom_render::{Renderer, Trails, View};
use carom_sim::World;

use super::checkpoints::Checkpoint;
use super::run::Run;
use crate::scene_frames::SceneSource;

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

impl Position {
    /// The nearest from which `step` can be reached: `known`, or a checkpoint.
    pub fn before(run: &Run, known: Option<Position>, step: u32) -> Position {
        let checkpoint = lock(&run.checkpoints).before(step);
        let nearest = checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.next);
        let known = known.filter(|known| (nearest..=step).contains(&known.next));
        known.unwrap_or_else(|| Position {
            world: checkpoint
                .map_or_else(|| run.new_world(), |checkpoint| checkpoint.value.clone()),
            next: nearest,
        })
    }

    /// Goes on until it is ready for `step`, or that is no longer wanted. Returns whether it is ready.
    pub fn advance_to(
        &mut self,
        run: &Run,
        step: u32,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<bool> {
        while self.next < step && is_wanted() {
            run.advance(&mut self.world, self.next)?;
            self.world.take_cues();
            self.next += 1;
        }
        Ok(self.next == step)
    }
}

impl<'a> Playhead<'a> {
    pub fn new(run: &'a Run, view: View) -> Playhead<'a> {
        Playhead {
            view,
            position: None,
            renderer: Renderer::new(&run.scene, view),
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

    /// Draws every step up to `last`, and that one into `picture` if there is one. Returns false if it was no longer
    /// wanted before that; another call then carries on.
    pub fn draw_to(
        &mut self,
        run: &Run,
        last: u32,
        picture: &mut [Frame],
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<bool> {
        let source = SceneSource {
            scene: &run.scene,
            prepass: &run.prepass,
            view: self.view,
        };
        let mut position = Position::before(run, self.position.take(), self.drawn.end);
        let is_ready = position.advance_to(run, self.drawn.end, is_wanted)?;
        while is_ready && position.next <= last && is_wanted() {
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
        Ok(self.drawn.end > last)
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
