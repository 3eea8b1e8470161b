//! Convex shapes, and where they touch or would touch first.

mod curves;
mod hull;
mod point;
mod polygons;

pub use curves::{signed_gap, with_outline};
pub use hull::{Exposure, Hull, MAX_CORNERS};
pub use point::{ContactPoint, MAX_POINTS};
pub use polygons::{separation, with_hull};
