//! What the two solvers that take steps have in common.

mod sensing;
mod stepped;

pub use sensing::sense;
pub use stepped::{StepMotion, Stepped, order};
