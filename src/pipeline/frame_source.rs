//! Produces a scene's frames as a stream, through all threads.

use crate::error::Result;
use crate::frame::Frame;
use crate::model::Scene;
use crate::render::{BodyFigure, DrawList, Renderer, TrailMemory, View, body_figures};
use crate::sim::{Prepass, Record, World};

/// A scene in one view.
#[derive(Clone, Copy)]
pub struct FrameSource<'a> {
    pub scene: &'a Scene,
    pub prepass: &'a Prepass,
    pub view: View,
}

/// Frames on their way, as draw lists or as pixels, and what was observed at each that is shown.
struct Batch<F, T> {
    frames: Vec<F>,
    observed: Vec<T>,
}

impl<F, T> Default for Batch<F, T> {
    fn default() -> Self {
        Batch {
            frames: Vec::new(),
            observed: Vec::new(),
        }
    }
}

impl<'a> FrameSource<'a> {
    pub fn world(&self, record: Record) -> World<'a> {
        self.prepass.world(self.scene, record)
    }

    /// Runs `world` through the samples of `frame`, and leaves it at the frame's time.
    pub fn draw_list(&self, world: &mut World, frame: u32, is_shown: bool) -> Result<DrawList> {
        let mut samples = Vec::new();
        for lag in self.scene.canvas.sample_lags() {
            let sampled_frame = (f64::from(frame) - lag).max(0.0);
            world.advance(self.scene.clock.time(sampled_frame))?;
            samples.push(body_figures(world.state(), self.view));
        }
        Ok(DrawList::new(
            world.state(),
            self.view,
            frame,
            is_shown,
            samples,
        ))
    }

    /// Draws the `wanted` frames, which must be in order, and hands them to `consume` a batch at a time. Each comes
    /// with what `observe` saw of the world at that frame. It also looks at least once a second in between.
    ///
    /// While one batch is consumed the next is drawn, and the one after is simulated. Nothing else is in flight, so
    /// memory does not depend on the number of frames.
    pub fn stream<T: Send>(
        &self,
        world: &mut World,
        wanted: impl Iterator<Item = u32> + Send,
        mut observe: impl FnMut(&mut World) -> Result<T> + Send,
        mut consume: impl FnMut(&[Frame], Vec<T>) -> Result<()> + Send,
    ) -> Result<()> {
        let mut plan = with_lead_ins(TrailMemory::new(&self.scene.canvas), wanted);
        let mut renderer = Renderer::new(self.scene, self.view);
        let mut listed: Batch<DrawList, T> = Batch::default();
        let mut drawn: Batch<Frame, T> = Batch::default();
        let mut spare = Vec::new();
        loop {
            let Batch {
                frames: lists,
                observed,
            } = listed;
            let shown = observed.len();
            let simulate = || self.simulate(world, &mut plan, &mut observe);
            let draw = || {
                spare.resize_with(shown, || Frame::blank(self.view.size));
                renderer.draw(lists, &mut spare);
            };
            let hand_over = || {
                if drawn.frames.is_empty() {
                    return Ok(());
                }
                consume(&drawn.frames, std::mem::take(&mut drawn.observed))
            };
            let (simulated, (consumed, ())) =
                rayon::join(simulate, || rayon::join(hand_over, draw));
            consumed?;
            std::mem::swap(&mut drawn.frames, &mut spare);
            drawn.observed = observed;
            listed = simulated?;
            if listed.frames.is_empty() && drawn.frames.is_empty() {
                return Ok(());
            }
        }
    }

    /// Draws some frames, which must be in order, and passes each to `visit`.
    pub fn visit(
        &self,
        wanted: &[u32],
        mut visit: impl FnMut(&Frame) -> Result<()> + Send,
    ) -> Result<()> {
        let mut world = self.world(Record::default());
        self.stream(
            &mut world,
            wanted.iter().copied(),
            |_| Ok(()),
            |frames, _| frames.iter().try_for_each(&mut visit),
        )
    }

    /// The next batch of `plan`.
    fn simulate<T>(
        &self,
        world: &mut World,
        plan: impl Iterator<Item = (u32, bool)>,
        mut observe: impl FnMut(&mut World) -> Result<T>,
    ) -> Result<Batch<DrawList, T>> {
        let clock = self.scene.clock;
        let mut batch = Batch::default();
        for (frame, is_shown) in plan.take(self.batch_length(world.state().tally(None).count)) {
            while world.state().time() + clock.second < clock.time(f64::from(frame) - 1.0) {
                world.advance(world.state().time() + clock.second)?;
                observe(world)?;
            }
            batch.frames.push(self.draw_list(world, frame, is_shown)?);
            let observed = observe(world)?;
            if is_shown {
                batch.observed.push(observed);
            }
        }
        Ok(batch)
    }

    /// Enough frames to keep every thread busy, and few enough to bound the memory.
    fn batch_length(&self, bodies: u64) -> usize {
        const MEGABYTE: usize = 1 << 20;
        let threads = rayon::current_num_threads();
        let (width, height) = self.view.size;
        let figures = bodies as usize * self.scene.canvas.samples as usize;
        let bytes_per_frame = 4 * width as usize * height as usize + figures * BodyFigure::BYTES;
        let wanted = (8 * MEGABYTE / bytes_per_frame).min(64).max(2 * threads);
        let most_bytes = 128 * MEGABYTE * threads.div_ceil(4).min(8);
        wanted.min(most_bytes / bytes_per_frame).max(1)
    }
}

/// The frames to draw, and whether to show each, so that every wanted frame has its trail.
fn with_lead_ins(
    memory: TrailMemory,
    wanted: impl Iterator<Item = u32>,
) -> impl Iterator<Item = (u32, bool)> {
    let mut next = 0;
    wanted.flat_map(move |frame| {
        let first = memory.first_needed(frame).max(next);
        next = frame + 1;
        (first..=frame).map(move |number| (number, number == frame))
    })
}
