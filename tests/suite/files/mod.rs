//! The files that a render writes, as other programs read them.

pub mod built_in_mp4;
mod faults;
mod gifs;
mod grounds;
mod neighbours;
mod outputs;
mod players;
mod shards;
pub mod video;
