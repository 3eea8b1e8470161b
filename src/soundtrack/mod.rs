//! Turns the cues of a running world, and the scene's `[[audio]]`, into samples.

mod backing;
mod mixdown;
mod slices;
mod stream;
mod voices;

pub use mixdown::Mixdown;
pub use stream::Lossy;
