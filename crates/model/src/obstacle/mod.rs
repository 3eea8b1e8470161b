//! Obstacles: their shapes, and how they move.

mod obstacle;
mod shape;
mod trajectory;

pub use obstacle::{Obstacle, Surface};
pub use shape::Shape;
pub use trajectory::{Dimension, Form, MotionBounds};
