//! Fault: Rapier's damping acts only after a body has moved, which carries it too far, and is not exponential.
//!
//! For a body with drag, the force of each step is instead the one that gives the true velocity at its end.

use carom_base::geom::Vec2;
use carom_model::Body;

use crate::rigid::tuning::Pace;

/// The steady acceleration that gives a free body its true velocity at the end of the next step.
pub fn free_acceleration(body: &Body, velocity: Vec2, pace: Pace) -> Vec2 {
    let decay = body.drag * pace.second / pace.rate;
    let share = if decay > 0.0 {
        -libm::expm1(-decay) / decay
    } else {
        1.0
    };
    (body.acceleration - velocity * body.drag) * share
}

/// Rapier divides the spin by 1 + damping × step, which this makes exactly e^(−k × step).
pub fn angular_damping(body: &Body, pace: Pace) -> f64 {
    libm::expm1((body.drag * pace.second / pace.rate).min(100.0)) * pace.rate
}
