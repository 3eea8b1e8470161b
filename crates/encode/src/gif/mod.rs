//! Animated GIF, with one palette for the whole animation.
//!
//! Frames are first kept in a spool, as runs of colour, while their colours are counted. Once the palette is
//! known they are read back and encoded. So nothing flickers, a late colour is as true as an early one, and memory
//! does not grow with the length. A ground that is a picture is kept, counted and indexed once, and not with each frame.

mod encoder;
mod frames;
mod histogram;
mod indexed;
mod lzw;
mod packing;
mod palette;
mod patch;
mod quantize;
mod runs;
mod timing;
mod writer;

pub use encoder::Encoder;
pub use packing::GifPacker;
pub use timing::{keeps, warning};
