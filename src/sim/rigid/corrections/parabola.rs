//! Fault: Rapier moves a body at the velocity that each substep ends with, not at its mean. That would cost a thrown
//! ball half a pixel of height a second.
//!
//! A body that nothing has touched in a step is put back on its parabola.

use super::drag::free_acceleration;
use crate::sim::rigid::engine::{Engine, Handle};
use crate::sim::rigid::state::Tracked;
use crate::sim::rigid::tuning::SUBSTEPS;

pub fn restore(engine: &mut Engine, handle: Handle, tracked: &mut Tracked) {
    let Tracked {
        body,
        before,
        after,
        ..
    } = tracked;
    let step = engine.pace.step();
    let free_change = free_acceleration(body, before.velocity, engine.pace) * step;
    let other_change = after.velocity - before.velocity - free_change;
    if other_change.length_squared() < 1e-12 * free_change.length_squared() {
        after.position -= free_change * (step / (2 * SUBSTEPS) as f64);
        engine.set_position(handle, after.position);
    }
}
