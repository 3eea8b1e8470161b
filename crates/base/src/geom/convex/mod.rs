//! Convex shapes, and where they touch or would touch first.

mod curves;
mod hull;
mod point;
mod polygons;

pub use curves::{signed_gap, with_outline};
pub use hull::Hull;
pub use point::{ContactPoint, MAX_POINTS};
pub use polygons::with_hull;
