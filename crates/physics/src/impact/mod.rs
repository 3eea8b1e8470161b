//! What impacts at one instant do to velocities.

mod complementarity;
mod mover;
mod reflection;
mod routh;

pub use mover::Mover;
pub use reflection::{HoldJoints, Impact, reflect};
