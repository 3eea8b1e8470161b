//! Animated GIF, with one palette for the whole animation.
//!
//! Frames are first kept in a spool, as runs of colour, while their colours are counted. Once the palette is
//! known they are read back and encoded. So nothing flickers, a late colour is as true as an early one, and memory
//! does not grow with the length. Only what changes is kept, counted and indexed: bands on a plain ground, and pixels on a
//! gradient or an image.

mod changes;
mod counter;
mod encoder;
mod frames;
mod histogram;
mod indexed;
mod listing;
mod lzw;
mod packing;
mod palette;
mod patch;
mod quantize;
mod runs;
mod screen;
mod timing;
mod writer;

pub use encoder::Encoder;
pub use packing::GifPacker;
pub use timing::{keeps, warning};
