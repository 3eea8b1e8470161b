//! Lets another thread end a run, and learn that a replay was not enough.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A supervised world fails where it would otherwise take long unasked: once it is cancelled, or when its replay lacks an
/// answer and it would have to simulate from the start.
#[derive(Clone, Debug, Default)]
pub struct Supervisor {
    is_cancelled: Arc<AtomicBool>,
    has_missed: Arc<AtomicBool>,
    allows_misses: bool,
}

impl Supervisor {
    /// One that can only cancel. Where a replay lacks an answer, the world simulates as it would without one.
    pub fn that_only_cancels() -> Supervisor {
        Supervisor {
            allows_misses: true,
            ..Supervisor::default()
        }
    }

    pub fn allows_misses(&self) -> bool {
        self.allows_misses
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn note_miss(&self) {
        self.has_missed.store(true, Ordering::Relaxed);
    }

    /// Whether a replay has lacked an answer since the last call, in a run that is still wanted.
    pub fn take_miss(&self) -> bool {
        self.has_missed.swap(false, Ordering::Relaxed) && !self.is_cancelled.load(Ordering::Relaxed)
    }

    /// For either reason.
    pub fn is_stopped(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed) || self.has_missed.load(Ordering::Relaxed)
    }
}
