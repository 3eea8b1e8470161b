//! PNG's compressed image data.

pub mod compress;
mod differences;
mod huffman;
