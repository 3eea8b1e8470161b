//! Fault: a step along the inside of a ring is straight, so it closes on the ring. Rapier stops that closing, where the
//! true ring would turn it, and a body that goes round runs down.
//!
//! Inside a static ring, that energy is given back.

use crate::rigid::push::ContactImpulse;
use crate::rigid::state::{Rigid, Tracked};
use crate::solver::ContactTarget;
use crate::stepping::Stepped;

/// The cosine of the widest angle from a radius at which a push is the arc's, and not a round end's.
const RADIAL: f64 = 0.9;

/// The closing speed that a step along the inside of a ring gives by itself, v²·step / r; 0 for any other contact.
pub fn closing_speed(solver: &Rigid, push: &ContactImpulse) -> f64 {
    let ContactTarget::Obstacle(index) = push.other else {
        return 0.0;
    };
    let ring = solver.scenery.obstacle(index);
    let before = &solver.bodies[push.slot].before;
    let arm = before.position - ring.position_at(solver.time_within(0.0));
    let along = before.velocity.cross(push.normal);
    let is_inside = ring.shape.is_ring() && -arm.dot(push.normal) > RADIAL * arm.length();
    if is_inside {
        along * along / arm.length() * solver.step_time()
    } else {
        0.0
    }
}

pub fn keep_speed(solver: &mut Rigid, pushes: &[ContactImpulse]) {
    for push in pushes {
        if !matches!(push.other, ContactTarget::Obstacle(index) if solver.scenery.obstacle(index).is_still(solver.step_times()))
        {
            continue;
        }
        let from_curve = closing_speed(solver, push);
        let Tracked {
            handle: Some(handle),
            before,
            after,
            ..
        } = &mut solver.bodies[push.slot]
        else {
            continue;
        };
        let lost = (-before.velocity.dot(push.normal)).min(from_curve);
        let speed = after.velocity.length();
        let has_bounced = after.velocity.dot(push.normal) >= lost / 2.0;
        if lost > 0.0 && lost < speed / 2.0 && !has_bounced {
            after.velocity = after.velocity * ((speed * speed + lost * lost).sqrt() / speed);
            solver.engine.set_velocity(*handle, after);
        }
    }
}
