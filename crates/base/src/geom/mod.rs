//! Plane geometry and spatial indexes. The y axis points down, so positive angles turn clockwise on screen.

mod block;
mod bvh;
mod compound;
mod contour;
pub mod convex;
mod disc;
mod disc_index;
mod ellipse;
mod fracture;
mod gap;
mod piece;
mod pose;
mod rect;
mod region;
mod simplify;
mod vector;
mod wrap;

pub use block::Block;
pub use bvh::Bvh;
pub use compound::{Compound, Convex};
pub use contour::Contour;
pub use disc::Disc;
pub use disc_index::DiscIndex;
pub use ellipse::{ellipse_points, nearest_on_ellipse};
pub use fracture::fracture;
pub use gap::{Gap, TOUCHING};
pub use piece::{Piece, arc_directions, polygon_contains};
pub use pose::Pose;
pub use rect::Rect;
pub use region::{MAX_OUTLINE_CORNERS, OutlineError, Region, signed_area};
pub use simplify::simplified;
pub use vector::{GOLDEN_ANGLE, Vec2, vec2};
pub use wrap::{Laps, Wrap};
