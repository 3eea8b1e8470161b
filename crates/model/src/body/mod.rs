//! Balls and blocks.

mod body;
mod solid;
mod speeds;

pub use body::{Body, MassLaw, Motion};
pub use speeds::SpeedLimits;
