//! Sound as samples: notes, recordings, and mixing them. It knows nothing of scenes or of output files.

mod limiter;
mod loudness;
mod mixer;
mod resampler;
mod reverb;
mod sample;
mod synth;
mod tune;

pub use limiter::Limiter;
pub use loudness::{GainSearch, Outcome};
pub use mixer::{Damping, Mixer, Voice};
pub use resampler::Resampler;
pub use reverb::Reverb;
pub use sample::{BLOCK, Level, SAMPLE_RATE, Stereo, Wave, fade, nearest_sample, with_faded_ends};
pub use synth::{Effect, Synth};
pub use tune::{Note, Tune, frequency_of};
