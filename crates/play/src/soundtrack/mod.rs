//! Turns the cues of a running world, and the scene's `[[audio]]`, into samples.

mod backing;
mod mixdown;
mod shots;
mod slices;
mod stream;
mod voices;

pub use mixdown::Mixdown;
pub use shots::ShotSounds;
pub use stream::Lossy;
