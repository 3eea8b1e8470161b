//! What impacts at one instant do to velocities.

mod complementarity;
mod limits;
mod mover;
mod reflection;
mod routh;

pub use limits::{COLLAPSE, MAX_TOGETHER, REPORTED_ROUNDS};
pub use mover::Mover;
pub use reflection::{HoldJoints, Impact, reflect};
