//! The files that a render writes, as other programs read them.

pub mod faults;
mod gifs;
mod neighbours;
mod outputs;
mod players;
mod shards;
pub mod video;
