//! File formats. Each takes frames and knows nothing of scenes.

pub mod cleanup;
mod deflate;
pub mod files;
pub mod gif;
pub mod png;
pub mod records;
pub mod sound;
pub mod video;
mod yuv;

use std::path::Path;

use crate::color::Rgba;
use crate::error::{Diagnostic, Result};
use crate::frame::Frame;

/// What `--quality` is when it is not given.
pub const DEFAULT_QUALITY: u8 = 80;

/// The facts about an animation that a format needs before its first frame.
#[derive(Clone, Debug)]
pub struct Clip {
    pub size: (u32, u32),
    pub scale: f64,
    pub fps: f64,
    /// The number of the first frame, and how many there are.
    pub first: u32,
    pub frames: u32,
    pub background: Rgba,
    /// Colours that a palette should hold exactly.
    pub flat_colors: Vec<Rgba>,
    /// Times to play; 0 for ever.
    pub loops: u16,
    /// 1 to 100.
    pub quality: Option<u8>,
    /// Bytes.
    pub max_size: Option<u64>,
    /// Names what the pixels depend on.
    pub fingerprint: String,
}

impl Clip {
    /// The frame rate as a fraction with neither part above `limit`: exact if there is one, else the nearest that a
    /// continued fraction gives.
    fn rate(&self, limit: u64) -> (u64, u64) {
        let mut before = (0, 1);
        let mut best = (1, 0);
        let mut rest = self.fps;
        loop {
            let next = (
                rest as u64 * best.0 + before.0,
                rest as u64 * best.1 + before.1,
            );
            if next.0.max(next.1) > limit {
                return best;
            } else if (next.0 as f64 / next.1 as f64 - self.fps).abs() <= 1e-10 * self.fps {
                return next;
            }
            before = best;
            best = next;
            rest = 1.0 / rest.fract();
        }
    }
}

/// An output that is being written. Dropping it unfinished leaves no file behind.
pub trait Sink: Send {
    /// Takes the next frames, in order.
    fn write(&mut self, frames: &[Frame]) -> Result<()>;

    /// `sound` is a WAV file that goes with the frames.
    fn finish(self: Box<Self>, sound: Option<&Path>) -> Result<Written>;
}

#[derive(Debug, Default)]
pub struct Written {
    pub bytes: u64,
    pub warnings: Vec<Diagnostic>,
}

impl From<u64> for Written {
    fn from(bytes: u64) -> Written {
        Written {
            bytes,
            warnings: Vec::new(),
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
