//! The output formats. Each writes frames or sound to any `Write`, and knows nothing of scenes or of the disk.
//!
//! This crate is a part of `carom`, and has no stable interface of its own.

pub mod apng;
mod bits;
mod clip;
mod deflate;
pub mod gif;
#[cfg(feature = "mp4")]
pub mod mp4;
pub mod npy;
mod packer;
pub mod png;
pub mod record;
mod run_finder;
mod size;
mod wav;
pub mod yuv;

pub use clip::{Clip, DEFAULT_QUALITY};
pub use packer::Packer;
pub use size::format_size;
pub use wav::WavEncoder;
