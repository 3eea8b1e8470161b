//! A motion that is recorded only as far as it is needed.

use std::cell::RefCell;
use std::sync::Arc;

use carom_model::Scene;
use carom_play::preview::{Motion, MotionRecorder};

pub struct Recorded {
    pub motion: Motion,
    /// `None` once it has no more to do.
    recorder: RefCell<Option<MotionRecorder>>,
}

impl Recorded {
    /// `None` if the scene's motion cannot be kept.
    pub fn new(scene: &Arc<Scene>, hash: u128) -> Option<Recorded> {
        let motion = Motion::new(scene, hash)?;
        let recorder = motion.recorder(scene.clone())();
        Some(Recorded {
            motion,
            recorder: RefCell::new(Some(recorder)),
        })
    }

    pub fn record_frame(&self) {
        self.recorder
            .borrow_mut()
            .take_if(|recorder| !recorder.step());
    }
}
