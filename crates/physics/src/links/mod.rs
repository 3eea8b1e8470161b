//! Links as they exist in a running world, and the algebra of those that hold a length. Both solvers use it.

mod constraint;
mod fit;
mod link;
mod mechanism;
mod reeving;
mod sparse;
mod system;

pub use constraint::{Constraint, Gradient};
pub use fit::{Misfit, Placed, fit};
pub use link::{BLOW_TIME, End, Link, groups};
pub use mechanism::{Anchor, Mechanism, Motor};
pub use reeving::Reeving;
pub use system::{Mobility, Row, System};
