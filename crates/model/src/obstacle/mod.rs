//! Obstacles: their shapes, and how they move.

mod morph;
mod obstacle;
mod shape;
mod trajectory;

pub use morph::MAX_CHANGING_SIDES;
pub use obstacle::{Obstacle, Surface};
pub use shape::{Shape, polygon_corners, star_corners};
pub use trajectory::{Form, MotionBounds, Parameter};
