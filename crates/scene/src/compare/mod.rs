//! Compares versions of a scene as they are written.

mod edits;
mod matching;
mod motion_hash;
mod written;
mod written_vars;

pub use edits::{Edits, edits};
pub use motion_hash::motion_hash;
pub use written_vars::{WrittenVar, written_vars};
