//! The world at one instant, and the changes that keep its parts in step.

mod bodies;
mod facts;
mod footprint;
mod forces;
mod kick_clock;
mod links;
mod loads;
mod membership;
mod obstacles;
mod parts;
mod pauses;
mod population;
mod slow_motion;
mod state;
mod swelling;
mod tallies;
mod totals;
mod tracks;
mod values;

pub use links::sense;
pub use loads::{Load, Mechanics};
pub use state::{Change, State};
pub use swelling::Swelling;
