//! File formats. Each takes frames or sound, and knows nothing of scenes.

mod apng;
mod bits;
pub mod cleanup;
mod clip;
mod deflate;
mod differences;
mod ffmpeg;
pub mod files;
mod format;
mod gif;
mod huffman;
pub mod locks;
mod numbering;
pub mod png;
pub mod records;
mod run_finder;
mod sink;
pub mod video;
pub mod wav;
mod yuv;

pub use clip::{Clip, DEFAULT_QUALITY};
pub use format::{Encoder, Format, FormatOption};
pub use numbering::Numbering;
pub use sink::{Sink, Written, format_size};
