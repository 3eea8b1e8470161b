//! Fault: Rapier's rope has no restitution, and stops a body before it can be known to break.
//!
//! A rope that has caught its ends in the last step throws them back; or, if that is too much for it, lets them go on.

use carom_model::LinkKind;

use crate::links::{BLOW_TIME, Link};
use crate::rigid::state::Rigid;
use crate::rigid::tuning::resting_speed;
use crate::stepping::Stepped;

#[derive(Default)]
pub struct Snaps {
    /// The slots of the bodies that are meant to have lost energy.
    pub slowed: Vec<usize>,
    /// The ids of the ropes that are to break.
    pub broken: Vec<usize>,
}

pub fn rebound(solver: &mut Rigid) -> Snaps {
    let ropes = solver
        .joints
        .iter()
        .map(|held| held.link)
        .filter(|link| link.kind == LinkKind::Rope);
    let caught: Vec<(Link, f64)> = ropes
        .filter_map(|rope| Some((rope, catching_speed(solver, &rope)?)))
        .collect();
    let mut snaps = Snaps::default();
    for (rope, speed) in caught {
        let span = rope.span(|slot| solver.bodies[slot].after);
        let direction = span.vector.direction();
        let mut mobility = 0.0;
        let mut restitution: f64 = 1.0;
        for (end, arm) in rope.ends.iter().zip(span.arms) {
            let Some(body) = end.slot.map(|slot| &solver.bodies[slot].body) else {
                continue;
            };
            let lever = arm.cross(direction);
            mobility += body.inverse_mass() + lever * lever * body.inverse_inertia();
            restitution = restitution.min(body.restitution);
        }
        let breaks =
            (1.0 + restitution) * speed / mobility > rope.breaks * BLOW_TIME * solver.setup.second;
        let wanted = if breaks { speed } else { -restitution * speed };
        let impulse = (span.velocity.dot(direction) - wanted) / mobility;
        for (end, sign) in [1.0, -1.0].into_iter().enumerate() {
            let Some(tracked) = rope.ends[end].slot.map(|slot| &mut solver.bodies[slot]) else {
                continue;
            };
            let push = direction * (sign * impulse);
            tracked.after.velocity += push * tracked.body.inverse_mass();
            tracked.after.spin +=
                (span.arms[end].cross(push) * tracked.body.inverse_inertia()).to_degrees();
            tracked
                .handle
                .into_iter()
                .for_each(|handle| solver.engine.set_velocity(handle, &tracked.after));
        }
        snaps.broken.extend(breaks.then_some(rope.id));
        snaps
            .slowed
            .extend(rope.slots().filter(|_| restitution < 1.0 && !breaks));
    }
    snaps
}

/// How fast its ends were parting, if the rope has come to its length in the last step.
fn catching_speed(solver: &Rigid, rope: &Link) -> Option<f64> {
    let step = solver.step_time();
    let before = rope.span(|slot| solver.bodies[slot].before);
    let after = rope.span(|slot| solver.bodies[slot].after);
    let direction = after.vector.direction();
    let speed = before.velocity.dot(before.vector.direction());
    let weight = rope
        .slots()
        .map(|slot| solver.bodies[slot].body.acceleration.length())
        .fold(0.0, f64::max);
    let whirl = before.velocity.cross(direction) * before.velocity.cross(direction) / rope.length;
    let is_at_length = after.vector.length() > rope.length - 1e-3;
    (is_at_length && speed > resting_speed(weight + whirl, step)).then_some(speed)
}
