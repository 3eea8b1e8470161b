//! Recordings and MIDI files.

mod midi;
mod packets;
mod recording;
mod wav;

pub use midi::{Midi, midi};
pub use recording::{Reader, Recording};
pub use wav::short_wav;
