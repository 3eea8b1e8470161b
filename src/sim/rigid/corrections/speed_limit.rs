//! Fault: Rapier has no `max_speed`, and a moving obstacle can wind a body up without end.
//!
//! What a moving obstacle has pushed is held to that speed, or to the speed that it had.

use crate::sim::rigid::push::Push;
use crate::sim::rigid::state::Rigid;
use crate::sim::solver::Other;

pub fn hold(solver: &mut Rigid, pushes: &[Push]) {
    for push in pushes {
        let Other::Obstacle(index) = push.other else {
            continue;
        };
        let tracked = &mut solver.bodies[push.slot];
        let Some(handle) = tracked.handle else {
            continue;
        };
        let limit = solver.scene.max_speed.max(tracked.before.velocity.length());
        if !solver.scenery.obstacle(index).is_static() && tracked.after.velocity.length() > limit {
            tracked.after.velocity = tracked.after.velocity.capped(limit);
            solver.engine.set_velocity(handle, &tracked.after);
        }
    }
}
