//! A scene's motion, recorded once for every version of the scene that moves alike.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use carom_model::Scene;
use carom_sim::{Prepass, Record, Recorder, Recording, Supervisor};

/// What every run of a player keeps.
pub const RECORD: Record = Record {
    events: false,
    is_brief: false,
    cues: true,
    hits: true,
    visuals: true,
    positions: false,
};
/// Stand in place of the last frame recorded: there is no more to come, or it is of no use.
const WHOLE: i64 = i64::MAX;
const LOST: i64 = i64::MIN;

/// Its recorder stops once this is dropped.
pub struct Motion {
    hash: u128,
    pub recording: Recording,
    last_frame: Arc<AtomicI64>,
    supervisor: Supervisor,
}

pub struct MotionRecorder {
    recorder: Recorder,
    recording: Recording,
    last_frame: Arc<AtomicI64>,
}

impl Motion {
    /// `None` if the scene's motion cannot be kept.
    pub fn new(scene: &Scene, hash: u128) -> Option<Motion> {
        Some(Motion {
            hash,
            recording: Recording::new(scene, RECORD)?,
            last_frame: Arc::new(AtomicI64::new(LOST + 1)),
            supervisor: Supervisor::default(),
        })
    }

    /// Makes the one recorder of this motion. Making it gives birth to the bodies, so a thread may be the one to call this.
    pub fn recorder(&self, scene: Arc<Scene>) -> impl FnOnce() -> MotionRecorder + Send + use<> {
        let recording = self.recording.clone();
        let last_frame = self.last_frame.clone();
        let supervisor = self.supervisor.clone();
        move || MotionRecorder {
            recorder: recording.recorder(&scene, Some(supervisor)),
            recording,
            last_frame,
        }
    }

    /// Whether another version of the scene can use it, or knows from it that its own would be lost too.
    pub fn holds_for(&self, scene: &Scene, hash: u128) -> bool {
        self.hash == hash && (self.is_lost() || self.recording.serves(scene))
    }

    /// It has outgrown its memory, or the scene has failed.
    pub fn is_lost(&self) -> bool {
        self.last_frame() == LOST
    }

    pub fn last_frame(&self) -> i64 {
        self.last_frame.load(Ordering::Acquire)
    }

    /// The frame that must be recorded before a run of `scene` begins. Even a prepass that needs no run may look at the first.
    pub fn needed_to_begin(scene: &Scene) -> i64 {
        if Prepass::needs_run(scene) { WHOLE } else { 0 }
    }
}

impl Drop for Motion {
    fn drop(&mut self) {
        self.supervisor.cancel();
    }
}

impl MotionRecorder {
    /// Records a frame, and returns whether there are more.
    pub fn step(&mut self) -> bool {
        let last_frame = match self.recorder.step() {
            Ok(None) if self.recording.is_kept() => self.recorder.last_frame,
            Ok(Some(_)) if self.recording.is_kept() => WHOLE,
            _ => LOST,
        };
        self.last_frame.store(last_frame, Ordering::Release);
        last_frame != WHOLE && last_frame != LOST
    }
}
