//! What every format offers.

use std::path::Path;

use carom_base::error::{Diagnostic, Result};
use carom_base::pixels::Frame;

/// An output that is being written. Dropping it unfinished leaves no file behind.
pub trait Sink: Send {
    /// False if nothing need be drawn for it.
    fn takes_frames(&self) -> bool {
        true
    }

    /// Takes the next frames, in order.
    fn write(&mut self, frames: &[Frame]) -> Result<()>;

    /// `sound` is a WAV file that goes with the frames.
    fn finish(self: Box<Self>, sound: Option<&Path>) -> Result<Written>;
}

#[derive(Debug, Default)]
pub struct Written {
    pub bytes: u64,
    pub warnings: Vec<Diagnostic>,
    /// How it could be better, though nothing is wrong.
    pub advice: Option<String>,
}

impl From<u64> for Written {
    fn from(bytes: u64) -> Written {
        Written {
            bytes,
            ..Written::default()
        }
    }
}

/// "4.2 MB", in powers of 1000.
pub fn format_size(bytes: u64) -> String {
    match bytes {
        0..1000 => format!("{bytes} B"),
        1000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        999_950..999_950_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.2} GB", bytes as f64 / 1e9),
    }
}
