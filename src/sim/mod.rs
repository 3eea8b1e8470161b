//! Motion. A [`World`] runs emitters and rules on top of one of two solvers.
//!
//! Looking at a world never changes it: the times at which it is sampled, and what is watched, have no effect on
//! how anything moves.

mod births;
mod edges;
mod exact;
mod log;
mod population;
mod prepass;
mod rigid;
mod room;
mod rules;
mod scenery;
#[cfg(test)]
mod soak;
mod solver;
mod state;
mod tallies;
mod timers;
mod watch;
mod world;

pub use log::{Event, EventKind, Record};
pub use prepass::Prepass;
pub use solver::Other;
pub use state::{BodyState, State};
pub use world::World;
