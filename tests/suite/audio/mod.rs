//! Sound, measured in WAV files.

mod compose;
mod inputs;
mod music;
mod recordings;
pub mod sound;
