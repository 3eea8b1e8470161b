//! Runs a scene as a render will, and keeps its motion in a replay.

use std::sync::{Arc, Mutex};

use carom_base::error::Result;
use carom_base::sync::lock;
use carom_model::Scene;

use crate::log::Record;
use crate::prepass_results::{MotionSource, PrepassResults};
use crate::replay::{Replay, SharedReplay};
use crate::supervisor::Supervisor;
use crate::watch::watch;
use crate::world::World;

#[derive(Clone)]
pub struct Recording {
    pub(crate) replay: SharedReplay,
    record: Record,
}

impl Recording {
    /// An empty one, for runs that keep what `record` says. `None` if the scene's motion cannot be kept.
    pub fn new(scene: &Scene, record: Record) -> Option<Recording> {
        let replay = Replay::suits(scene).then(|| Replay::new(watch(scene, record)))?;
        Some(Recording {
            replay: Arc::new(Mutex::new(replay)),
            record,
        })
    }

    /// False once it has outgrown its memory.
    pub fn is_kept(&self) -> bool {
        lock(&self.replay).is_kept()
    }

    /// Whether it has the contacts that another scene with the same motion needs.
    pub fn serves(&self, scene: &Scene) -> bool {
        Replay::suits(scene) && lock(&self.replay).serves(watch(scene, self.record))
    }

    /// Goes one frame past the last, for its sound, and calls `on_frame` after each. Returns the number of frames.
    pub fn run(
        &self,
        scene: &Arc<Scene>,
        supervisor: Option<Supervisor>,
        mut on_frame: impl FnMut(i64),
    ) -> Result<u32> {
        let prepass_results =
            PrepassResults::of_motion(MotionSource::Recorded(self.replay.clone()), supervisor);
        let mut world = World::new(scene, &Arc::new(prepass_results), self.record);
        let start = scene.pacing.clip_at(0.0);
        let lead = (-start * scene.clock.frames_per_unit() + 1e-9) as i64;
        for frame in -lead..=i64::from(scene.clock.frames) {
            for lag in scene.canvas.sample_lags() {
                world.advance_clip(scene.clock.time(frame as f64 - lag).max(start))?;
            }
            world.take_cues();
            on_frame(frame);
            if frame > 0 && world.has_ended() {
                return Ok(frame as u32);
            }
            if !scene.can_stop() && !self.is_kept() {
                break;
            }
        }
        Ok(scene.clock.frames)
    }
}
