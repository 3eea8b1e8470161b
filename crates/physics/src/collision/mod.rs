//! Where shapes touch, or would touch first, and bounds on when.

mod closing;
mod curves;
mod hull;
mod obstacles;
mod point;
mod polygons;

pub use closing::{apparent_acceleration, time_to_close};
pub use curves::signed_gap;
pub use hull::Hull;
pub use obstacles::{with_piece, with_wall};
pub use point::{ContactPoint, MAX_POINTS};
pub use polygons::with_hull;
