//! Sound as samples: notes, recordings, and mixing them. It knows nothing of scenes or of output files.

mod mixer;
mod resampler;
mod sample;
mod synth;
mod tune;

pub use mixer::{Damping, Mixer, Voice};
pub use resampler::Resampler;
pub use sample::{Level, SAMPLE_RATE, Stereo, fade, nearest_sample, with_faded_ends};
pub use synth::Synth;
pub use tune::{Note, Tune, frequency_of};
