//! The program's use of the file system: finding and reading inputs, and writing files that appear whole.

pub mod cleanup;
pub mod files;
mod inputs;
pub mod locks;
mod scene_files;

pub use inputs::Disk;
pub use scene_files::{SceneFile, files_below};
