//! The exact solver: it moves from one collision to the next, at its true time.
//!
//! Each ball has its own clock and one next event. An event with a partner whose path has since changed is stale,
//! and only causes a new search.

mod balls;
mod bounce;
mod budget;
mod cluster;
mod events;
mod geometry;
mod joints;
mod obstacles;
mod pinches;
mod prefetch;
mod queue;
mod reactions;
mod schedule;
mod shrinkage;
mod solver;
mod touch;

pub use events::Exact;
