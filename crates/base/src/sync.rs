//! Locks that outlive a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What carom keeps behind a lock is sound at every step, so another thread's panic is no reason to fail too.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
