//! Fault: Rapier moves a body at the velocity that each substep ends with, not at its mean. That would cost a thrown
//! ball half a pixel of height a second.
//!
//! A body that nothing has touched in a step is put back on its parabola; and so is its angle, if a spring turns it.

use crate::rigid::engine::drag::free_acceleration;
use crate::rigid::engine::{Engine, Handle};
use crate::rigid::state::Tracked;

pub fn restore(engine: &mut Engine, handle: Handle, tracked: &mut Tracked) {
    let Tracked {
        body,
        before,
        after,
        turning,
        ..
    } = tracked;
    let step = engine.pace.step();
    let free_change = free_acceleration(body, before.velocity, engine.pace) * step;
    let other_change = after.velocity - before.velocity - free_change;
    if other_change.length_squared() < 1e-12 * free_change.length_squared() {
        after.position -= free_change * (step / (2 * engine.substeps()) as f64);
        engine.set_position(handle, after.position);
        if *turning != 0.0 {
            after.angle = before.angle + (before.spin + after.spin) / 2.0 * step;
            engine.set_angle(handle, after.angle);
        }
    }
}
