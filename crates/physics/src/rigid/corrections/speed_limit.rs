//! Fault: Rapier has no `max_speed`, and moving obstacles or rules can wind a body up without end.
//!
//! What has been pushed is held to that speed, or to the speed that it had.

use crate::rigid::push::ContactImpulse;
use crate::rigid::state::Rigid;
use crate::solver::ContactTarget;

pub fn hold_after_moving_obstacles(solver: &mut Rigid, pushes: &[ContactImpulse]) {
    for push in pushes {
        if let ContactTarget::Obstacle(index) = push.other
            && !solver.scenery.obstacle(index).is_static()
        {
            hold(solver, push.slot);
        }
    }
}

pub fn hold_after_any_push(solver: &mut Rigid, pushes: &[ContactImpulse]) {
    for push in pushes {
        hold(solver, push.slot);
        if let ContactTarget::Body(other) = push.other {
            hold(solver, other);
        }
    }
}

fn hold(solver: &mut Rigid, slot: usize) {
    let tracked = &mut solver.bodies[slot];
    let held = solver
        .setup
        .speeds
        .hold(tracked.after.velocity, tracked.before.velocity);
    if let Some(handle) = tracked.handle
        && held != tracked.after.velocity
    {
        tracked.after.velocity = held;
        solver.engine.set_velocity(handle, &tracked.after);
    }
}
