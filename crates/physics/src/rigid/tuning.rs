//! The step, and the thresholds that more than one part of the solver uses.

use crate::solver::RESTING_DROP;

/// The length of a step.
#[derive(Clone, Copy)]
pub struct Pace {
    /// Steps per second.
    pub rate: f64,
    /// One second in the scene's unit of time.
    pub second: f64,
}

impl Pace {
    /// In the scene's unit of time.
    pub fn step(self) -> f64 {
        self.second / self.rate
    }
}
/// Substeps of the contact solver in each step.
pub const SUBSTEPS: usize = 4;
/// Substeps in a scene with joints. There are more, since a load travels only a few joints in a substep.
pub const JOINTED_SUBSTEPS: usize = 16;
/// A ball inside a ring is rolling, not bouncing, until it closes this many times faster than the curve explains.
pub const ROLLING_MARGIN: f64 = 1.5;

/// The speed under which a contact is resting, in the units of `acceleration` and `step`.
pub fn resting_speed(acceleration: f64, step: f64) -> f64 {
    (acceleration * RESTING_DROP)
        .sqrt()
        .max(2.0 * acceleration * step)
}
