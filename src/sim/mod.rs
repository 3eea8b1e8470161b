//! Motion. A [`World`] runs emitters and rules on top of one of two solvers.
//!
//! Looking at a world never changes it: the times at which it is sampled, and what is watched, have no effect on
//! how anything moves.

mod births;
mod exact;
mod playback;
mod rigid;
mod room;
mod rules;
mod solver;
mod world;

pub use playback::Playback;
pub use solver::Other;
pub use world::{Event, EventKind, Record, Seen, World};
