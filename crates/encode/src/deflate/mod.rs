//! PNG's compressed image data.

mod adler;
pub mod compress;
pub mod compressor;
mod differences;
mod ground;
mod huffman;
