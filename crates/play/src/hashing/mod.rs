//! Hashes of the pixels, the motion and the sound of each frame. Goldens store them, so they never change.

mod hashes;
mod run;
mod snapshot;
mod sound;

pub use hashes::{Hashes, Hashing};
pub use run::{Run, run};
pub use snapshot::Snapshot;
