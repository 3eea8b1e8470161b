//! What a frame shows of a state. Nothing here affects the motion.

mod appearance;
mod viewing;

pub use appearance::{Answer, Appearance, BodyState};
pub use viewing::Instance;
