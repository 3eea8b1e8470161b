//! Sound as samples: notes, recordings, and mixing them. It knows nothing of scenes or of output files.

mod mallet;
mod mixer;
mod recording;
mod sample;

pub use mallet::note;
pub use mixer::Mixer;
pub use recording::{resample, with_faded_ends};
pub use sample::{SAMPLE_RATE, Stereo};
