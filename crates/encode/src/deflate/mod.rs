//! PNG's compressed image data.

pub mod adler;
mod compress;
pub mod compressor;
mod differences;
mod ground;
mod huffman;
