//! Recordings and MIDI files.

mod decoder;
mod downmix;
mod edits;
mod midi;
mod midi_events;
mod packets;
mod recording;
mod source;

pub use midi::{Midi, midi};
pub use recording::{Reader, Recording};
