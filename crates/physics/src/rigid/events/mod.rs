//! What happens at an instant: impacts, and meetings that are only reported. Each is found at its true time.

mod blow;
mod bounce;
mod impacts;
mod queue;
mod schedule;
mod sensors;
mod time_of_impact;

pub use blow::Impacts;
pub use queue::{Event, EventKind};
pub use schedule::Schedule;
pub use sensors::sense;
