//! What a frame shows of a state. Nothing here affects the motion.

mod appearance;
mod camera;
mod charts;
mod drawings;
mod force_field;
mod sampling;

pub use appearance::{Answer, Appearance, BodyState};
pub use charts::ItemBar;
pub use drawings::Instance;
pub use force_field::ForceField;
