//! Produces a scene's frames: as a stream through all threads, or one at a time on demand.

use std::sync::OnceLock;

use crate::error::Result;
use crate::frame::Frame;
use crate::model::Scene;
use crate::render::{Memory, Renderer, Shot};
use crate::sim::{Prepass, Record, World};

/// A scene, and what its rehearsal found once one was needed.
pub struct Show {
    pub scene: Scene,
    prepass: OnceLock<Result<Prepass>>,
}

impl Show {
    pub fn new(scene: Scene) -> Show {
        Show {
            scene,
            prepass: OnceLock::new(),
        }
    }

    pub fn prepass(&self) -> Result<&Prepass> {
        self.prepass
            .get_or_init(|| Prepass::new(&self.scene))
            .as_ref()
            .map_err(Clone::clone)
    }

    pub fn film(&self, scale: f64) -> Result<Film<'_>> {
        Ok(Film {
            scene: &self.scene,
            size: self.scene.canvas.picture_size(scale)?,
            prepass: self.prepass()?,
            scale,
        })
    }
}

/// A scene at one scale.
#[derive(Clone, Copy)]
pub struct Film<'a> {
    pub scene: &'a Scene,
    pub prepass: &'a Prepass,
    pub scale: f64,
    pub size: (u32, u32),
}

impl<'a> Film<'a> {
    pub fn world(&self, record: Record) -> World<'a> {
        self.prepass.world(self.scene, record)
    }

    pub fn projector(self) -> Projector<'a> {
        Projector {
            film: self,
            world: self.world(Record::default()),
            renderer: Renderer::new(self.scene, self.scale, self.size),
            next: 0,
        }
    }

    /// Draws the `wanted` frames, which must be in order, and hands them to `consume` a batch at a time. Each comes
    /// with what `observe` saw of the world at that frame. It also looks at least once a second in between.
    ///
    /// While one batch is consumed the next is drawn, and the one after is simulated. Nothing else is in flight, so
    /// memory does not depend on the number of frames.
    pub fn roll<T: Send>(
        &self,
        world: &mut World,
        wanted: impl Iterator<Item = u32> + Send,
        mut observe: impl FnMut(&mut World) -> Result<T> + Send,
        mut consume: impl FnMut(&[Frame], Vec<T>) -> Result<()> + Send,
    ) -> Result<()> {
        let memory = Memory::new(&self.scene.canvas);
        let clock = self.scene.clock;
        let mut plan = wanted
            .scan(0, |next, frame| {
                Some(lead_in(memory, std::mem::replace(next, frame + 1), frame))
            })
            .flatten();
        let mut renderer = Renderer::new(self.scene, self.scale, self.size);
        let mut shots = Vec::<Shot>::new();
        let mut seen_in_shots = Vec::new();
        let mut drawn = Vec::new();
        let mut seen_in_drawn = Vec::new();
        let mut spare = Vec::<Frame>::new();
        loop {
            let simulate = || -> Result<_> {
                let mut shots = Vec::new();
                let mut seen = Vec::new();
                for (frame, is_shown) in plan
                    .by_ref()
                    .take(self.batch_length(world.state().tally(None).count))
                {
                    while world.state().time() + clock.second < clock.time(f64::from(frame) - 1.0) {
                        world.advance(world.state().time() + clock.second)?;
                        observe(world)?;
                    }
                    shots.push(Shot::take(world, frame, is_shown, self.scale)?);
                    seen.extend(Some(observe(world)?).filter(|_| is_shown));
                }
                Ok((shots, seen))
            };
            let hand_over = || {
                if drawn.is_empty() {
                    Ok(())
                } else {
                    consume(&drawn, std::mem::take(&mut seen_in_drawn))
                }
            };
            let shown = seen_in_shots.len();
            let draw = || {
                spare.resize_with(shown, || Frame::blank(self.size));
                renderer.draw(std::mem::take(&mut shots), &mut spare);
            };
            let (simulated, (consumed, ())) =
                rayon::join(simulate, || rayon::join(hand_over, draw));
            consumed?;
            std::mem::swap(&mut drawn, &mut spare);
            seen_in_drawn = seen_in_shots;
            (shots, seen_in_shots) = simulated?;
            if shots.is_empty() && drawn.is_empty() {
                return Ok(());
            }
        }
    }

    /// Enough frames to keep every thread busy, and few enough to bound the memory.
    fn batch_length(&self, bodies: u64) -> usize {
        let threads = rayon::current_num_threads();
        let (width, height) = self.size;
        let bytes = 4 * width as usize * height as usize
            + bodies as usize * self.scene.canvas.samples as usize * Shot::BYTES_PER_BODY;
        let wanted = ((8 << 20) / bytes).min(64).max(2 * threads);
        wanted
            .min((128 << 20) * threads.div_ceil(4).min(8) / bytes)
            .max(1)
    }
}

/// The frames to draw, and whether to show each, so that `frame` follows those before `next`.
fn lead_in(memory: Memory, next: u32, frame: u32) -> impl Iterator<Item = (u32, bool)> {
    (next.max(memory.first_needed(frame))..=frame).map(move |number| (number, number == frame))
}

/// Draws any frame on demand. Going forward is quick; going back starts the simulation again.
pub struct Projector<'a> {
    film: Film<'a>,
    world: World<'a>,
    renderer: Renderer<'a>,
    next: u32,
}

impl Projector<'_> {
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
            *self = self.film.projector();
        }
        let frame = self.next;
        let is_shown = self.next == number;
        self.next += 1;
        if frame < Memory::new(&self.film.scene.canvas).first_needed(number) {
            return self
                .world
                .advance(self.film.scene.clock.time(frame.into()))
                .map(|()| None);
        }
        let mut picture = is_shown.then(|| Frame::blank(self.film.size));
        self.renderer.draw(
            vec![Shot::take(
                &mut self.world,
                frame,
                is_shown,
                self.film.scale,
            )?],
            picture.as_mut_slice(),
        );
        Ok(picture)
    }
}
