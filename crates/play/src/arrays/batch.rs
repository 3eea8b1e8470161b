//! Fills the arrays of many seeds of a scene, on all threads of the current pool.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use carom_base::error::{Error, Result};
use carom_base::sync::lock;
use carom_encode::format_size;
use carom_render::{Silhouettes, View};
use carom_scene::{Assets, LoadOptions, Source};
use carom_sim::Supervisor;

use super::kind::ArrayKind;
use super::labels::{BodyLabel, Labels, label};
use crate::animation::Animation;
use crate::frame_source::FrameSource;
use crate::trace::EventRow;

pub struct Batch<'a> {
    pub source: &'a Source,
    pub options: &'a LoadOptions,
    pub seeds: &'a [i64],
    pub kinds: &'a [ArrayKind],
    pub scale: f64,
    pub supervisor: &'a Supervisor,
}

/// What the pictures of every seed have in common.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The most that any has, if no rule stops it.
    pub frames: u32,
    pub size: (u32, u32),
}

/// One seed's part of the arrays that have a value for each pixel. Each is all zeros, and empty if it is not wanted.
#[derive(Default)]
pub struct Pictures<'a> {
    pub frames: &'a mut [u8],
    pub masks: &'a mut [i32],
    pub flow: &'a mut [f32],
}

impl Batch<'_> {
    /// Loads every seed, so that a wrong one is found before any work is done.
    pub fn shape(&self) -> Result<Shape> {
        let shapes = self.for_each_seed(std::iter::repeat(()), |animation, ()| {
            let scene = &animation.scene;
            self.kinds.iter().try_for_each(|kind| kind.check(scene))?;
            Ok(Shape {
                frames: scene.clock.frames,
                size: View::new(&scene.canvas, self.scale)?.size,
            })
        })?;
        let size = shapes.first().map_or((0, 0), |shape| shape.size);
        if shapes.iter().any(|shape| shape.size != size) {
            return Err(Error::input("the pictures of these seeds differ in size")
                .hint("give the canvas a size that is not random"));
        }
        let frames = shapes.iter().map(|shape| shape.frames).max().unwrap_or(0);
        Ok(Shape { frames, size })
    }

    /// Returns, for each seed, how many of `frames` its clip has, and its labels. These may take `spare_bytes` in all.
    pub fn fill<'p>(
        &self,
        frames: &[u32],
        pictures: impl Iterator<Item = Pictures<'p>> + Send,
        spare_bytes: u64,
    ) -> Result<Vec<(usize, Labels)>> {
        let used = AtomicU64::new(0);
        self.for_each_seed(pictures, |animation, pictures| {
            let mut own = 0;
            let has_room = |labels: &Labels, events: &[EventRow]| {
                let more = (labels.bodies.len() * size_of::<BodyLabel>() + size_of_val(events))
                    as u64
                    - own;
                own += more;
                if used.fetch_add(more, Ordering::Relaxed) <= spare_bytes {
                    return Ok(());
                }
                let message = format!(
                    "the bodies and events need more than the {} of memory that is free",
                    format_size(spare_bytes)
                );
                Err(Error::failed(message).hint("ask for fewer seeds or frames at a time"))
            };
            self.fill_one(animation, frames, pictures, has_room)
        })
    }

    fn fill_one(
        &self,
        animation: &Animation,
        frames: &[u32],
        pictures: Pictures,
        has_room: impl FnMut(&Labels, &[EventRow]) -> Result<()>,
    ) -> Result<(usize, Labels)> {
        let source = FrameSource::new(animation, self.scale)?;
        let frames = &frames[..frames.partition_point(|&frame| frame < source.length)];
        let area = source.view.size.0 as usize * source.view.size.1 as usize;
        let Pictures {
            frames: pixels,
            masks,
            flow,
        } = pictures;
        let paint = |place: usize, now: &Silhouettes, next: Option<&Silhouettes>| {
            if !masks.is_empty() {
                now.paint_mask(&mut masks[place * area..][..area]);
            }
            if let Some(next) = next {
                now.paint_flow(next, &mut flow.as_chunks_mut().0[place * area..][..area]);
            }
            Ok(())
        };
        let mut labels = match self.kinds.iter().any(|&kind| kind != ArrayKind::Frames) {
            true => label(source, frames, self.kinds, paint, has_room)?,
            false => Labels::default(),
        };
        if !pixels.is_empty() {
            let mut targets = pixels.chunks_exact_mut(4 * area);
            labels.warnings = source.play(
                frames,
                None,
                |_| (),
                |drawn, _| {
                    for (frame, target) in drawn.iter().zip(&mut targets) {
                        target.copy_from_slice(frame.rgba());
                    }
                    Ok(())
                },
            )?;
        }
        Ok((frames.len(), labels))
    }

    /// Each thread takes the next seed with its item. The error is that of the first seed that has one, however the threads run.
    fn for_each_seed<I, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(&Animation, I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let queue = Mutex::new(self.seeds.iter().zip(items).enumerate());
        let first_failure = AtomicUsize::new(usize::MAX);
        let by_thread = rayon::broadcast(|_| {
            let mut assets = Assets::new(self.source);
            let mut outcomes = Vec::new();
            let next = || lock(&queue).next();
            while let Some((place, (&seed, item))) =
                next().filter(|next| next.0 < first_failure.load(Ordering::Relaxed))
            {
                let outcome = self
                    .load(seed, &mut assets)
                    .and_then(|animation| work(&animation, item));
                if outcome.is_err() {
                    first_failure.fetch_min(place, Ordering::Relaxed);
                }
                outcomes.push((
                    place,
                    outcome.map_err(|error| error.note(&format!("with seed {seed}"))),
                ));
            }
            outcomes
        });
        let mut outcomes: Vec<_> = by_thread.into_iter().flatten().collect();
        outcomes.sort_by_key(|outcome| outcome.0);
        outcomes.into_iter().map(|outcome| outcome.1).collect()
    }

    fn load(&self, seed: i64, assets: &mut Assets) -> Result<Animation> {
        if self.supervisor.is_stopped() {
            return Err(Error::failed("the run was stopped"));
        }
        let options = LoadOptions {
            seed: Some(seed),
            ..self.options.clone()
        };
        Animation::load_cancellable(self.source, &options, assets, Some(self.supervisor.clone())).0
    }
}
