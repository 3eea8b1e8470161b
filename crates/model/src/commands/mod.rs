//! What commands report of a scene, or ask of it. Neither the simulation nor the renderer needs any of it.

mod naming;
mod report;
mod test_plan;

pub use naming::{NamedVar, Naming};
pub use report::{Inspection, LoadReport};
pub use test_plan::{Check, Claim, TestPlan};
