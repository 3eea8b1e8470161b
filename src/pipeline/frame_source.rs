//! Produces a scene's frames as a stream, through all threads.

use carom_base::error::Result;
use carom_base::pixels::Frame;
use carom_model::Scene;
use carom_render::{BodyFigure, DrawList, Renderer, TrailMemory, View, body_figures};
use carom_sim::{Prepass, Record, World};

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
    pub fn world(&self, record: Record) -> World {
        self.prepass.world(Record {
            visuals: true,
            ..record
        })
    }

    /// Runs `world` through the samples of a step, and leaves it at that frame's time.
    pub fn draw_list(
        &self,
        world: &mut World,
        step: u32,
        is_shown: bool,
        memory: TrailMemory,
    ) -> Result<DrawList> {
        let scene = self.scene;
        let frame = memory.frame_of(step);
        let mut samples = Vec::new();
        for lag in scene.canvas.sample_lags() {
            world.advance_clip(scene.clock.time(frame - lag).max(scene.pacing.clip_at(0.0)))?;
            let view = self.view.through(world.state().framing(), &scene.canvas);
            samples.push((
                view,
                body_figures(
                    world.state(),
                    if memory.redrawn.is_some() {
                        View::WORLD
                    } else {
                        view
                    },
                ),
            ));
        }
        Ok(DrawList::new(
            world.state(),
            self.view,
            step,
            is_shown.then_some(frame as u32),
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
        let memory = TrailMemory::new(self.scene);
        let mut plan = with_lead_ins(memory, wanted);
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
            let simulate = || self.simulate(world, memory, &mut plan, &mut observe);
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
        memory: TrailMemory,
        plan: impl Iterator<Item = (u32, bool)>,
        mut observe: impl FnMut(&mut World) -> Result<T>,
    ) -> Result<Batch<DrawList, T>> {
        let clock = self.scene.clock;
        let mut batch = Batch::default();
        let sparks = world.state().sparks().map_or(0, |sparks| sparks.count());
        let exposures = memory.redrawn.unwrap_or(0) as usize + 1;
        let figures = world.state().tally(None).count as usize
            * self.scene.canvas.samples as usize
            * exposures
            + sparks;
        for (step, is_shown) in plan.take(self.batch_length(figures)) {
            while world.state().clip() + clock.second < clock.time(memory.frame_of(step) - 1.0) {
                // To a whole frame if there is one, since a replay has only those.
                let next = world.state().clip() + clock.second;
                let whole = clock.time((next * clock.frames_per_unit() + 1e-6).floor());
                world.advance_clip(if whole > world.state().clip() {
                    whole
                } else {
                    next
                })?;
                observe(world)?;
            }
            batch
                .frames
                .push(self.draw_list(world, step, is_shown, memory)?);
            let observed = observe(world)?;
            if is_shown {
                batch.observed.push(observed);
            }
        }
        Ok(batch)
    }

    /// Enough frames to keep every thread busy, and few enough to bound the memory.
    fn batch_length(&self, figures: usize) -> usize {
        const MEGABYTE: usize = 1 << 20;
        let threads = rayon::current_num_threads();
        let (width, height) = self.view.size;

        let bytes_per_frame = 4 * width as usize * height as usize + figures * BodyFigure::BYTES;
        let wanted = (8 * MEGABYTE / bytes_per_frame).min(64).max(2 * threads);
        let most_bytes = 128 * MEGABYTE * threads.div_ceil(4).min(8);
        wanted.min(most_bytes / bytes_per_frame).max(1)
    }
}

/// The steps to draw, and whether to show each, so that every wanted frame has its trail.
fn with_lead_ins(
    memory: TrailMemory,
    wanted: impl Iterator<Item = u32>,
) -> impl Iterator<Item = (u32, bool)> {
    let mut next = 0;
    wanted.flat_map(move |frame| {
        let step = frame + memory.lead;
        let first = memory.first_needed(step).max(next);
        next = step + 1;
        (first..=step).map(move |number| (number, number == step))
    })
}
