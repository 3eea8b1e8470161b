//! The exact solver: it moves from one collision to the next, at its true time.
//!
//! Each ball has its own clock and one next event. An event with a partner whose path has since changed is stale,
//! and only causes a new search.

mod assembly;
mod balls;
mod bounce;
mod budget;
mod driving;
mod events;
mod grid;
mod jointed_bounce;
mod obstacles;
mod path;
mod pinches;
mod prefetch;
mod queue;
mod schedule;
mod search;
mod shrinkage;
mod solver;
mod surface;
mod touch;

pub use events::Exact;
