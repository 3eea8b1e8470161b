//! Bodies, and their shapes.

mod body;
mod posed;
mod shape;
mod solid;
mod speeds;

pub use body::{Body, MassBasis, MassLaw, Motion, Mount};
pub use posed::PosedShape;
pub use shape::BodyShape;
pub use speeds::SpeedLimits;
