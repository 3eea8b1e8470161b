//! Motion. A [`World`] runs emitters and rules on top of one of three solvers.
//!
//! Looking at a world never changes it: the times at which it is sampled, and what is watched, have no effect on
//! how anything moves.
//!
//! This crate is a part of `carom`, and has no stable interface of its own.

mod choice;
mod forces;
mod log;
mod prepass;
mod prepass_results;
mod replay;
mod rosters;
mod rules;
#[cfg(test)]
mod soak;
mod spawn;
mod state;
mod supervisor;
mod timers;
mod view;
mod visuals;
mod watch;
mod world;

pub use log::{Cue, Event, EventKind, Record};
pub use prepass::{Prepass, Recorder, Recording, last_answers, warnings_at_start};
pub use state::State;
pub use supervisor::Supervisor;
pub use view::{Answer, Appearance, BodyState, ForceField, Instance, ItemBar};
pub use visuals::{ChartHistory, Sample, Spark, SparkBurst, TrackPoint};
pub use world::World;
