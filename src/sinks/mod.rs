//! The table of output formats, and the sink of each, which takes frames or sound and writes files.

mod animated;
mod built_in_mp4;
mod ffmpeg;
mod format;
pub mod npz;
mod numbering;
pub mod page;
pub mod records;
pub mod sequence;
mod sink;
pub mod video;
pub mod wav;

pub use format::{Encoder, Format, FormatOption};
pub use numbering::Numbering;
pub use sink::{Sink, Written};
