//! Runs of a whole scene that draw nothing: for its length, its axes, its motion or its last values.

mod axes;
mod ending;
mod forces;
mod prepass;
mod recording;

pub use ending::last_answers;
pub use prepass::{Prepass, warnings_at_start};
pub use recording::{Recorder, Recording};
