//! The rigid solver: impacts first, support second.
//!
//! Every body is on a path, and each impact is found on those paths at its true time and place (`events`). Only what
//! rests on something, or has a joint, takes steps: `support` works out its path a step ahead. A body in flight takes
//! none, so a little friction or drag changes its motion only a little from that under the exact solver.

mod events;
mod graph;
mod reactions;
mod solver;
mod stepping;
mod support;

pub use stepping::Rigid;
