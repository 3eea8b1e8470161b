//! Solves the contacts of grains with each other, with walls and with obstacles.

mod batch;
mod bounce;
mod boundaries;
mod boundary;
mod pairs;
mod surfaces;

pub use batch::{Entry, Impulse};
pub use bounce::Hits;
pub use boundaries::{Boundaries, Remembered, Surroundings};
pub use boundary::Boundary;
pub use pairs::Pairs;
pub use surfaces::{Placed, SurfaceId};
