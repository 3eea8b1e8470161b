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

    pub fn recorder(&self, scene: &Arc<Scene>, supervisor: Option<Supervisor>) -> Recorder {
        let prepass_results =
            PrepassResults::of_motion(MotionSource::Recorded(self.replay.clone()), supervisor);
        let lead = (-scene.pacing.clip_at(0.0) * scene.clock.frames_per_unit() + 1e-9) as i64;
        Recorder {
            recording: self.clone(),
            scene: scene.clone(),
            world: World::new(scene, &Arc::new(prepass_results), self.record),
            last_frame: -lead - 1,
        }
    }
}

/// Fills a recording a frame at a time. It goes one frame past the last, for its sound.
pub struct Recorder {
    recording: Recording,
    scene: Arc<Scene>,
    world: World,
    /// The latest that is recorded. Those that lead into the clip are negative.
    pub last_frame: i64,
}

impl Recorder {
    /// Returns the clip's number of frames once there is no more to record.
    pub fn step(&mut self) -> Result<Option<u32>> {
        let scene = &self.scene;
        let frame = self.last_frame + 1;
        let start = scene.pacing.clip_at(0.0);
        for lag in scene.canvas.sample_lags() {
            self.world
                .advance_clip(scene.clock.time(frame as f64 - lag).max(start))?;
        }
        self.world.take_cues();
        self.last_frame = frame;
        if frame > 0 && self.world.has_ended() {
            return Ok(Some(frame as u32));
        }
        let is_useless = !scene.can_stop() && !self.recording.is_kept();
        Ok((is_useless || frame == i64::from(scene.clock.frames)).then_some(scene.clock.frames))
    }
}
