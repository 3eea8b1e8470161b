//! How grains are laid out in memory, so that sixteen are worked on at once.

mod columns;
mod grain;
mod lanes;
mod rows;

pub use columns::{Columns, LEAST_SHARE};
pub use grain::Grain;
pub use lanes::{LANES, Row, gather, greater, lesser, scatter, true_lanes};
pub use rows::{Rows, Table};
