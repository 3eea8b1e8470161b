//! Where shapes touch, or would touch first, and bounds on when.

mod closing;
mod obstacles;

pub use closing::{apparent_acceleration, time_to_close};
pub use obstacles::{with_piece, with_wall};
