//! A file for each command: its flags, and what it does.

pub mod check;
pub mod compose;
pub mod examples;
pub mod find;
pub mod gallery;
pub mod new;
pub mod preview;
pub mod render;
mod series;
pub mod test;
pub mod trace;
mod work;
