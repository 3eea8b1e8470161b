//! Fault: a step solves all its contacts together, so something that a rule removes partway through the step has
//! already thrown back the bodies that would have reached it later.
//!
//! On a removal those bodies go on as if it had not been there, and the hits that did happen are bounced again alone.

use carom_base::geom::Vec2;
use carom_model::Motion;

use crate::rigid::engine::drag::free_acceleration;
use crate::rigid::push::ContactImpulse;
use crate::rigid::state::{Rigid, Tracked};
use crate::rigid::tuning::resting_speed;
use crate::solver::{Contact, ContactKind, ContactTarget};
use crate::stepping::Stepped;

/// To be called before the contacts of `removed` are dropped.
pub fn take_back(solver: &mut Rigid, removed: ContactTarget) {
    let involves =
        |push: &ContactImpulse| push.other == removed || ContactTarget::Body(push.slot) == removed;
    let pushes: Vec<ContactImpulse> = solver.pushes.iter().copied().filter(involves).collect();
    let hit_of = |push: &ContactImpulse, contact: &Contact| {
        contact.kind == ContactKind::Hit && contact.slot == push.slot && contact.other == push.other
    };
    let was_hit = pushes.iter().any(|push| {
        solver
            .handed_over
            .iter()
            .any(|contact| hit_of(push, contact))
    });
    let mut earlier = Vec::new();
    let mut has_changed = false;
    for push in &pushes {
        let Some((partner, normal)) = partner_of(push, removed) else {
            continue;
        };
        if solver.bodies[partner].handle.is_none() {
            continue;
        }
        if let Some(hit) = solver
            .handed_over
            .iter()
            .find(|contact| hit_of(push, contact))
        {
            earlier.push((partner, normal, push.point, hit.speed));
            continue;
        }
        let is_pending = solver.contacts.iter().any(|contact| hit_of(push, contact));
        // A body that rested on the other side of a hit one would have had that hit passed on to it.
        let was_knocked = was_hit
            && matches!(removed, ContactTarget::Body(_))
            && was_knocked(solver, partner, normal);
        if is_pending || was_knocked {
            undo(solver, partner, normal);
            has_changed = true;
        }
    }
    if let ContactTarget::Body(removed) = removed
        && has_changed
    {
        for (partner, normal, point, closing) in earlier {
            bounce_alone(solver, partner, removed, normal, point, closing);
        }
    }
}

/// The body at the other end of a push, and the normal toward it; `None` for scenery.
fn partner_of(push: &ContactImpulse, removed: ContactTarget) -> Option<(usize, Vec2)> {
    match push.other {
        other if other == removed => Some((push.slot, push.normal)),
        ContactTarget::Body(slot) => Some((slot, -push.normal)),
        ContactTarget::Wall(_) | ContactTarget::Obstacle(_) => None,
    }
}

/// Where the step would have taken a body that touched nothing.
fn free_flight(solver: &Rigid, tracked: &Tracked) -> Motion {
    let step = solver.step_time();
    let before = tracked.before;
    let change = free_acceleration(&tracked.body, before.velocity, solver.engine.pace) * step;
    Motion {
        position: before.position + (before.velocity + change / 2.0) * step,
        velocity: before.velocity + change,
        angle: before.angle + before.spin * step,
        spin: before.spin,
    }
}

fn was_knocked(solver: &Rigid, slot: usize, normal: Vec2) -> bool {
    let tracked = &solver.bodies[slot];
    let gained = (tracked.solved_velocity - tracked.before.velocity).dot(normal);
    gained > resting_speed(tracked.body.acceleration.length(), solver.step_time())
}

/// A body that pushed on other things too loses only what it gained along `normal`.
fn undo(solver: &mut Rigid, slot: usize, normal: Vec2) {
    let tracked = &solver.bodies[slot];
    let free = free_flight(solver, tracked);
    let involves =
        |push: &&ContactImpulse| push.slot == slot || push.other == ContactTarget::Body(slot);
    let mut motion = tracked.after;
    if solver.pushes.iter().filter(involves).count() == 1 && tracked.joints == 0 {
        motion = free;
    } else {
        motion.velocity += normal * (free.velocity - tracked.solved_velocity).dot(normal);
    }
    set_motion(solver, slot, motion);
}

/// The impulse of a lone contact is (1 + e) × closing / Σ(1/m + (arm × normal)² / I).
fn bounce_alone(
    solver: &mut Rigid,
    slot: usize,
    removed: usize,
    normal: Vec2,
    point: Vec2,
    closing: f64,
) {
    let tracked = &solver.bodies[slot];
    let other = &solver.bodies[removed];
    let lever = |one: &Tracked| (point - one.after.position).cross(normal);
    let mobility = |one: &Tracked| {
        if one.body.rotates {
            one.body.inverse_mass() + lever(one) * lever(one) / one.body.inertia()
        } else {
            one.body.inverse_mass()
        }
    };
    let restitution = tracked.body.restitution.min(other.body.restitution);
    let impulse = (1.0 + restitution) * closing / (mobility(tracked) + mobility(other));
    let gained = (tracked.solved_velocity - free_flight(solver, tracked).velocity).dot(normal);
    let mut motion = tracked.after;
    motion.velocity += normal * (impulse / tracked.body.mass - gained);
    if !tracked.body.shape.is_round() {
        motion.spin =
            tracked.before.spin + (impulse * lever(tracked) / tracked.body.inertia()).to_degrees();
    }
    set_motion(solver, slot, motion);
}

fn set_motion(solver: &mut Rigid, slot: usize, mut motion: Motion) {
    let tracked = &mut solver.bodies[slot];
    tracked.body.restrain(&mut motion);
    tracked.solved_velocity += motion.velocity - tracked.after.velocity;
    tracked.after = motion;
    if let Some(handle) = tracked.handle {
        solver.engine.update(handle, &tracked.body, motion);
    }
    solver.nearby = None;
}
