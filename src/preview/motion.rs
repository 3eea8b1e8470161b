//! Records a scene's motion on a thread of its own, for every version of the scene that moves alike.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use carom_base::error::{Error, Result};
use carom_model::Scene;
use carom_sim::{Record, Recording, Supervisor};

/// What every run of the preview keeps.
pub const RECORD: Record = Record {
    events: false,
    is_brief: false,
    cues: true,
    hits: true,
    visuals: true,
    positions: false,
};
/// Stand in place of the last frame recorded: there is no more to come, or it is of no use.
pub const WHOLE: i64 = i64::MAX;
const LOST: i64 = i64::MIN;

/// The motion of a scene, which a thread records until this is dropped.
pub struct Motion {
    pub hash: u128,
    pub recording: Recording,
    last_frame: Arc<AtomicI64>,
    supervisor: Supervisor,
}

impl Motion {
    /// `None` if the scene's motion cannot be kept.
    pub fn start(scene: Arc<Scene>, hash: u128) -> Option<Motion> {
        let motion = Motion {
            hash,
            recording: Recording::new(&scene, RECORD)?,
            last_frame: Arc::new(AtomicI64::new(LOST + 1)),
            supervisor: Supervisor::default(),
        };
        let recording = motion.recording.clone();
        let last_frame = motion.last_frame.clone();
        let supervisor = motion.supervisor.clone();
        std::thread::spawn(move || {
            let outcome = recording.run(&scene, Some(supervisor.clone()), |frame| {
                last_frame.store(frame, Ordering::Release);
                if !recording.is_kept() {
                    supervisor.cancel();
                }
            });
            let is_whole = outcome.is_ok() && recording.is_kept();
            last_frame.store(if is_whole { WHOLE } else { LOST }, Ordering::Release);
        });
        Some(motion)
    }

    /// It has outgrown its memory, or the scene has failed.
    pub fn is_lost(&self) -> bool {
        self.last_frame() == LOST
    }

    pub fn last_frame(&self) -> i64 {
        self.last_frame.load(Ordering::Acquire)
    }

    /// Returns once `frame` is recorded. If it never will be, that is a miss for `waiter`.
    pub fn wait_for(&self, frame: i64, waiter: &Supervisor) -> Result<()> {
        while self.last_frame() < frame {
            if self.is_lost() {
                waiter.note_miss();
            }
            if waiter.is_stopped() {
                return Err(Error::failed("the run was stopped"));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(())
    }
}

impl Drop for Motion {
    fn drop(&mut self) {
        self.supervisor.cancel();
    }
}
