//! Compares versions of a scene as they are written.

mod edits;
mod motion_hash;
mod written_vars;

pub use edits::edits;
pub use motion_hash::motion_hash;
pub use written_vars::{WrittenVar, written_vars};
