//! MP4 with H.264 and AAC, for a machine that has no ffmpeg.

mod aac;
mod boxes;
mod h264;
mod muxer;

pub use aac::Sound;
pub use h264::H264Packer;
pub use muxer::Muxer;
