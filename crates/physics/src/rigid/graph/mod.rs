//! The bodies, and the pairs among them that can touch or are linked. The solver's other parts are handed these.

mod body;
mod clearance;
mod graph;
mod movers;
mod neighbours;
mod pair;
mod path;
pub mod resting;
mod sliding;

pub use body::RigidBody;
pub use clearance::Clearance;
pub use graph::{ContactGraph, GROUND};
pub use movers::Movers;
pub use neighbours::Neighbours;
pub use pair::{Outline, Pair, PairKind, Sensor, opening_speed};
pub use path::{Path, decay_integrals};
