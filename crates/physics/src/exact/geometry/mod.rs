//! Where balls go between events, which are near each other, and when they first touch things.

pub mod grid;
pub mod path;
pub mod search;
pub mod surface;
