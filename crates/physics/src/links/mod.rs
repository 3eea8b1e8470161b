//! Links as they exist in a running world, and the algebra of those that hold a length. Both solvers use it.

mod fit;
mod link;
mod sparse;
mod system;

pub use fit::{Misfit, Placed, fit};
pub use link::{BLOW_TIME, End, Link, groups};
pub use system::{Mobility, Row, System};
