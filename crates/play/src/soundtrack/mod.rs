//! Turns the cues of a running world, and the scene's `[[audio]]`, into samples.

mod backing;
mod master;
mod mixdown;
mod shots;
mod slices;
mod stream;
mod voices;

pub use master::{Master, Score};
pub use mixdown::{Mixdown, Under};
pub use shots::ShotSounds;
pub use stream::Lossy;
