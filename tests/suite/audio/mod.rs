//! Sound, measured in WAV files.

mod compose;
mod edited;
mod inputs;
mod music;
mod recordings;
pub mod sound;
