//! Sound, measured in WAV files.

mod compose;
mod edited;
mod inputs;
mod mastering;
mod music;
mod recordings;
pub mod sound;
mod timbre;
