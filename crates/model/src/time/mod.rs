//! Clocks, and values that change with time.

mod clock;
mod curve;
mod easing;
mod keyframes;
mod pacing;
mod track;

pub use clock::Clock;
pub use curve::{Curve, CurveError};
pub use easing::Ease;
pub use keyframes::{Keyframes, Repeat};
pub use pacing::Pacing;
pub use track::{Ramp, Track};
