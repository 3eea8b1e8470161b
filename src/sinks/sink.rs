//! What every format offers.

use std::path::Path;

use carom_base::error::{Diagnostic, Result};
use carom_base::pixels::Frame;

/// An output that is being written. Dropping it unfinished leaves no file behind.
pub trait Sink: Send {
    /// False if the frame with this number need not be drawn for it. It may be given it all the same.
    fn takes(&self, _frame: u32) -> bool {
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
