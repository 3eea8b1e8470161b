//! Balls and blocks.

mod body;
mod shape;
mod solid;
mod speeds;

pub use body::{Body, MassLaw, Motion};
pub use shape::BodyShape;
pub use speeds::SpeedLimits;
