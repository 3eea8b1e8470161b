//! Films. Shots are read in order, and one that a later shot asks about is run at once.

mod questions;
mod reader;
mod rows;
mod set_vars;
mod shot_tree;
mod stretch;

pub use reader::{Runner, read};
