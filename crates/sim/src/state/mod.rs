//! The world at one instant, and the changes that keep its parts in step.

mod changes;
mod facts;
mod footprint;
mod loads;
mod pauses;
mod population;
mod state;
mod tallies;
mod totals;

pub use loads::{Load, Mechanics};
pub use state::{Change, State};
