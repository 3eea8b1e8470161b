//! Tells which bands of a frame are as in another, without a look at their pixels.

use std::sync::atomic::{AtomicU64, Ordering};

/// Rows in a band: few enough that its buffers stay in a core's cache.
pub const BAND: usize = 32;

/// Where two frames have the same version of a band, they have the same pixels there, on the same ground.
///
/// Different versions may have the same pixels too, so a version saves work, and never changes a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Version(u64);

impl Version {
    /// One that no band has yet.
    pub fn unique() -> Version {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Version(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
