//! The solvers, behind [`Solver`]. They know bodies, shapes and links, and nothing of rules or formulas.
//!
//! This crate is a part of `carom`, and has no stable interface of its own.

mod collision;
mod exact;
mod grains;
mod impact;
mod impulses;
pub mod links;
mod rigid;
mod scenery;
mod solver;
mod stepping;

pub use exact::Exact;
pub use grains::Grains;
pub use links::{End, Link, Misfit, Placed};
pub use rigid::Rigid;
pub use scenery::Scenery;
pub use solver::{
    Contact, ContactKind, ContactTarget, Drive, JointFault, JointReport, Reactions, Solver, Watch,
};
