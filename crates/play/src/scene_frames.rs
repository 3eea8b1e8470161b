//! Produces one scene's frames: as a stream through all threads, or one at a time.

use carom_base::error::Result;
use carom_base::pixels::Frame;
use carom_model::Scene;
use carom_render::{BodyFigure, DrawList, Renderer, TrailMemory, View, body_figures};
use carom_sim::{Prepass, Record, World};

/// A scene in one view.
#[derive(Clone, Copy)]
pub struct SceneSource<'a> {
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

impl<'a> SceneSource<'a> {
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

/// Going forward is quick; going back starts the simulation again.
pub struct SceneSeeker<'a> {
    source: SceneSource<'a>,
    pub world: World,
    renderer: Renderer<'a>,
    memory: TrailMemory,
    /// A step.
    next: u32,
}

impl<'a> SceneSeeker<'a> {
    pub fn new(source: SceneSource<'a>, record: Record) -> SceneSeeker<'a> {
        SceneSeeker {
            source,
            world: source.world(record),
            renderer: Renderer::new(source.scene, source.view),
            memory: TrailMemory::new(source.scene),
            next: 0,
        }
    }

    /// Draws the `wanted` frames, which must be in order and later than those before, and hands them to `consume` a batch at a time. Each comes
    /// with what `observe` saw of the world at that frame. It also looks at least once a second in between.
    ///
    /// While one batch is consumed the next is drawn, and the one after is simulated. Nothing else is in flight, so
    /// memory does not depend on the number of frames.
    pub fn stream<T: Send>(
        &mut self,
        wanted: impl Iterator<Item = u32> + Send,
        mut observe: impl FnMut(&mut World) -> Result<T> + Send,
        mut consume: impl FnMut(&mut [Frame], Vec<T>) -> Result<()> + Send,
    ) -> Result<()> {
        let SceneSeeker {
            source,
            world,
            renderer,
            memory,
            next,
        } = self;
        let (source, memory) = (*source, *memory);
        let mut plan = with_lead_ins(memory, *next, wanted).inspect(|(step, _)| *next = step + 1);
        let mut listed: Batch<DrawList, T> = Batch::default();
        let mut drawn: Batch<Frame, T> = Batch::default();
        let mut spare = Vec::new();
        loop {
            let Batch {
                frames: lists,
                observed,
            } = listed;
            let shown = observed.len();
            let simulate = || source.simulate(world, memory, &mut plan, &mut observe);
            let draw = || {
                spare.resize_with(shown, || Frame::blank(source.view.size));
                renderer.draw(lists, &mut spare);
            };
            let hand_over = || {
                if drawn.frames.is_empty() {
                    return Ok(());
                }
                consume(&mut drawn.frames, std::mem::take(&mut drawn.observed))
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
            *self = SceneSeeker::new(self.source, Record::default());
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

/// The steps to draw from `next` on, and whether to show each, so that every wanted frame has its trail.
fn with_lead_ins(
    memory: TrailMemory,
    mut next: u32,
    wanted: impl Iterator<Item = u32>,
) -> impl Iterator<Item = (u32, bool)> {
    wanted.flat_map(move |frame| {
        let step = frame + memory.lead;
        let first = memory.first_needed(step).max(next);
        next = step + 1;
        (first..=step).map(move |number| (number, number == step))
    })
}
