//! What has to be known before a scene's first frame, and can only be found by running it.

use super::forces;
use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::error::{Diagnostic, Result};
use carom_model::{LivePaint, Scene};

use super::axes;
use super::recording::Recording;
use crate::log::Record;
use crate::prepass_results::{MotionSource, PrepassResults};
use crate::supervisor::Supervisor;
use crate::world::World;

/// The outcome of a first run. A scene that has no `stop` rule, no picture colours and no chart or diagram to fit needs none.
pub struct Prepass {
    /// The number of frames, after any `stop`.
    pub frames: u32,
    scene: Arc<Scene>,
    prepass_results: Arc<PrepassResults>,
}

impl Prepass {
    pub fn new(scene: &Arc<Scene>, supervisor: Option<Supervisor>) -> Result<Prepass> {
        match Prepass::needs_run(scene) {
            true => Prepass::recorded(scene, supervisor),
            false => Prepass::with(scene, None, None, supervisor),
        }
    }

    /// It runs the scene and keeps the motion, even if it would not have to.
    pub fn recorded(scene: &Arc<Scene>, supervisor: Option<Supervisor>) -> Result<Prepass> {
        let (frames, recording) = record(scene, supervisor.clone()).unzip();
        Prepass::with(
            scene,
            frames,
            recording.filter(Recording::is_kept).as_ref(),
            supervisor,
        )
    }

    /// With the motion of `recording`, which must be whole if the scene [needs a run](Prepass::needs_run).
    pub fn supervised(
        scene: &Arc<Scene>,
        recording: Option<&Recording>,
        supervisor: Supervisor,
    ) -> Result<Prepass> {
        Prepass::with(scene, None, recording, Some(supervisor))
    }

    /// Whether it has to see the scene to its end.
    pub fn needs_run(scene: &Scene) -> bool {
        let is_picture = |paint: &LivePaint| matches!(paint, LivePaint::Picture { .. });
        scene.can_stop()
            || scene.style.paints.iter().any(is_picture)
            || axes::needs_run(scene)
            || forces::needs_run(scene)
    }

    fn with(
        scene: &Arc<Scene>,
        frames: Option<u32>,
        recording: Option<&Recording>,
        supervisor: Option<Supervisor>,
    ) -> Result<Prepass> {
        let motion = recording.map_or(MotionSource::Simulated, |recording| {
            MotionSource::Replayed(recording.replay.clone())
        });
        let of_motion = Arc::new(PrepassResults::of_motion(
            motion.clone(),
            supervisor.clone(),
        ));
        let frames = frames.map_or_else(|| count_frames(scene, &of_motion), Ok)?;
        let prepass_results = PrepassResults {
            picture_colors: picture_colors(scene, &of_motion, frames)?,
            axes: axes::find(scene, &of_motion, frames)?,
            largest_force: forces::largest(scene, &of_motion, frames)?,
            motion,
            supervisor,
        };
        Ok(Prepass {
            frames,
            scene: scene.clone(),
            prepass_results: Arc::new(prepass_results),
        })
    }

    /// A world at time 0.
    pub fn world(&self, record: Record) -> World {
        World::new(&self.scene, &self.prepass_results, record)
    }
}

/// Runs through the first instant, and no further.
pub fn warnings_at_start(scene: &Arc<Scene>) -> Result<Vec<Diagnostic>> {
    let mut world = World::simulated(scene, Record::default());
    world.advance(0.0)?;
    Ok(world.warnings())
}

/// Returns the number of frames too. `None` if the motion cannot be kept or this run fails, which a run that does less may
/// not.
fn record(scene: &Arc<Scene>, supervisor: Option<Supervisor>) -> Option<(u32, Recording)> {
    let record = Record {
        visuals: true,
        cues: true,
        ..Record::default()
    };
    let recording = Recording::new(scene, record)?;
    let mut recorder = recording.recorder(scene, supervisor);
    loop {
        if let Some(frames) = recorder.step().ok()? {
            return Some((frames, recording));
        }
    }
}

/// A stopped scene has every frame up to the time at which it ends.
fn count_frames(scene: &Arc<Scene>, prepass_results: &Arc<PrepassResults>) -> Result<u32> {
    if !scene.can_stop() {
        return Ok(scene.clock.frames);
    }
    let mut world = World::new(scene, prepass_results, Record::default());
    for frame in 1..scene.clock.frames {
        world.advance_to_frame(frame)?;
        if world.has_ended() {
            return Ok(frame);
        }
    }
    Ok(scene.clock.frames)
}

/// A body that is not alive at a picture's time takes the colour where it was last seen, or is born.
fn picture_colors(
    scene: &Arc<Scene>,
    prepass_results: &Arc<PrepassResults>,
    frames: u32,
) -> Result<Vec<Vec<Rgba>>> {
    let mut pictures = Vec::new();
    for (index, paint) in scene.style.paints.iter().enumerate() {
        if let LivePaint::Picture { picture, at } = paint {
            pictures.push((at.unwrap_or(f64::INFINITY), index, picture));
        }
    }
    let mut colors = vec![Vec::new(); scene.style.paints.len()];
    if pictures.is_empty() {
        return Ok(colors);
    }
    let last = last_time(scene, prepass_results, frames)?;
    pictures.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut world = World::new(
        scene,
        prepass_results,
        Record {
            positions: true,
            ..Record::default()
        },
    );
    for &(at, index, picture) in &pictures {
        world.advance(at.min(last))?;
        let positions = &world.state().log.positions;
        colors[index] = positions
            .iter()
            .map(|&position| picture.color_at(position))
            .collect();
        for body in world.state().bodies() {
            colors[index][body.id] = picture.color_at(body.motion.position);
        }
    }
    world.advance(last)?;
    for (_, index, picture) in pictures {
        let born_later = &world.state().log.positions[colors[index].len()..];
        colors[index].extend(
            born_later
                .iter()
                .map(|&position| picture.color_at(position)),
        );
    }
    Ok(colors)
}

/// The simulated time of the last frame.
fn last_time(
    scene: &Arc<Scene>,
    prepass_results: &Arc<PrepassResults>,
    frames: u32,
) -> Result<f64> {
    if !scene.can_delay() {
        return Ok(scene.pacing.time_at(scene.clock.time((frames - 1).into())));
    }
    let mut world = World::new(scene, prepass_results, Record::default());
    world.advance_to_frame(frames - 1)?;
    Ok(world.state().time())
}
