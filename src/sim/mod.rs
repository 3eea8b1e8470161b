//! Motion. A [`World`] runs emitters and rules on top of one of three solvers.
//!
//! Looking at a world never changes it: the times at which it is sampled, and what is watched, have no effect on
//! how anything moves.

mod appearance;
mod axes;
mod births;
mod changes;
mod choice;
mod edges;
mod ending;
mod facts;
mod footprint;
mod foresight;
mod loads;
mod log;
mod mechanics;
mod pauses;
mod population;
mod prepass;
mod recording;
mod replay;
mod room;
mod rosters;
mod rules;
#[cfg(test)]
mod soak;
mod state;
mod supervisor;
mod tallies;
mod timers;
mod totals;
mod unborn;
mod viewing;
mod visuals;
mod watch;
mod world;

pub use appearance::{Answer, Appearance, BodyState};
pub use ending::last_answers;
pub use log::{Cue, Event, EventKind, Record};
pub use prepass::{Prepass, warnings_at_start};
pub use recording::Recording;
pub use state::State;
pub use supervisor::Supervisor;
pub use viewing::Instance;
pub use visuals::{ChartHistory, Sample, Spark, TrackPoint};
pub use world::World;
