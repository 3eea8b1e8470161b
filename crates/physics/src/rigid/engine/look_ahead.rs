//! Fault: Rapier finds only the contacts within a small margin, so fast bodies meet deep inside each other, or miss.
//!
//! A fast body looks along its whole path for contacts. For the slow bodies of a heap that would double the cost of a
//! step, and the usual margin is enough.

use rapier2d_f64::prelude::*;

/// The most that a body may look ahead, px.
pub const WHOLE_PATH: f64 = 1e9;

pub fn choose(world: &mut PhysicsWorld, rate: f64) {
    let margin = world.integration_parameters.prediction_distance();
    let mut changes = Vec::new();
    for handle in world.islands.active_bodies() {
        let Some(body) = world.bodies.get(handle) else {
            continue;
        };
        let is_fast = body.linvel().length() / rate > margin / 2.0;
        let distance = if is_fast { WHOLE_PATH } else { 0.0 };
        if body.soft_ccd_prediction() != distance {
            changes.push((handle, distance));
        }
    }
    for (handle, distance) in changes {
        world.bodies[handle].set_soft_ccd_prediction(distance);
    }
}
