//! File formats. Each takes frames or sound, and knows nothing of scenes.

mod animated;
pub mod apng;
mod bits;
pub mod cleanup;
mod clip;
mod deflate;
mod differences;
mod ffmpeg;
pub mod files;
mod format;
pub mod gif;
mod huffman;
pub mod locks;
mod numbering;
pub mod png;
pub mod record;
pub mod records;
mod run_finder;
pub mod sequence;
mod sink;
mod size;
pub mod video;
pub mod wav;
mod wav_writer;
pub mod yuv;

pub use clip::{Clip, DEFAULT_QUALITY};
pub use format::{Encoder, Format, FormatOption};
pub use numbering::Numbering;
pub use sink::{Sink, Written};
pub use size::format_size;
