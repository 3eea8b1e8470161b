//! Fault: to Rapier an ellipse is many chords, and an obstacle that changes its size is a new, still shape in each step.
//! So a ball leaves the one at a chord's angle, and gets nothing of the other's speed.
//!
//! A lone ball without friction is bounced again from the true surface. Any other body is given that surface's speed.

use carom_base::geom::{Piece, Vec2};
use carom_model::{Motion, Obstacle};

use crate::rigid::push::ContactImpulse;
use crate::rigid::state::{Rigid, Tracked};
use crate::rigid::tuning::resting_speed;
use crate::solver::ContactTarget;
use crate::stepping::Stepped;

pub fn correct(solver: &mut Rigid, pushes: &[ContactImpulse]) {
    let mut counts = Vec::new();
    for push in pushes {
        let ContactImpulse {
            slot,
            other: ContactTarget::Obstacle(index),
            normal,
            ..
        } = *push
        else {
            continue;
        };
        let obstacle = solver.scenery.obstacle(index);
        let is_swelling = solver
            .step_times()
            .iter()
            .any(|&time| obstacle.changes_size() && obstacle.motion_bounds(time).swell > 0.0);
        if !is_swelling && !matches!(obstacle.pieces[0], Piece::Ellipse(_)) {
            continue;
        }
        if counts.is_empty() {
            counts = pushes_by_slot(solver.bodies.len(), pushes);
        }
        let tracked = &solver.bodies[slot];
        let Some(handle) = tracked.handle else {
            continue;
        };
        let is_alone = counts[slot] == 1 && tracked.joints == 0;
        let is_smooth = tracked.body.shape.is_round()
            && tracked.body.friction == 0.0
            && obstacle.surface.friction == 0.0;
        let bounced = if is_alone && is_smooth {
            bounce(solver, tracked, obstacle)
        } else {
            None
        };
        let motion =
            bounced.unwrap_or_else(|| carried_along(solver, tracked, obstacle, normal, is_alone));
        let added_impulse =
            tracked.body.mass * (motion.velocity - tracked.after.velocity).dot(normal);
        solver.engine.update(handle, &tracked.body, motion);
        solver.bodies[slot].after = motion;
        if solver.watch.impulses {
            solver.scenery.add_obstacle_impulse(index, added_impulse);
        }
    }
}

fn pushes_by_slot(slots: usize, pushes: &[ContactImpulse]) -> Vec<u32> {
    let mut counts = vec![0; slots];
    for push in pushes {
        counts[push.slot] += 1;
        if let ContactTarget::Body(other) = push.other {
            counts[other] += 1;
        }
    }
    counts
}

/// `None` if the contact is resting.
fn bounce(solver: &Rigid, tracked: &Tracked, obstacle: &Obstacle) -> Option<Motion> {
    let Tracked {
        body,
        before,
        after,
        ..
    } = tracked;
    let step = solver.step_time();
    let start = solver.time_within(0.0);
    let pull = body.acceleration - before.velocity * body.drag;
    let flight = |position: Vec2, velocity: Vec2, time: f64| {
        (
            position + (velocity + pull * (time / 2.0)) * time,
            velocity + pull * time,
        )
    };
    let contact_at = |elapsed: f64| {
        let (position, velocity) = flight(before.position, before.velocity, elapsed);
        let gap = obstacle.nearest(position, start + elapsed).1;
        (
            gap.less(body.radius),
            (obstacle.velocity_at(position, start + elapsed) - velocity).dot(gap.normal),
        )
    };
    // Newton's method finds the touch. The chords may have been met a little before it, or after it.
    let mut elapsed = 0.0;
    for _ in 0..4 {
        let (gap, closing) = contact_at(elapsed);
        elapsed = if closing > 0.0 {
            (elapsed + gap.distance / closing).clamp(-step, step)
        } else {
            step
        };
    }
    let (gap, closing) = contact_at(elapsed);
    if closing <= resting_speed(body.acceleration.length(), step) {
        return None;
    }
    let restitution = body.restitution.min(obstacle.surface.restitution);
    let (position, velocity) = flight(before.position, before.velocity, elapsed);
    if elapsed == step && gap.distance > 0.0 {
        return Some(Motion {
            position,
            velocity,
            ..*after
        });
    }
    let (position, velocity) = flight(
        position,
        velocity + gap.normal * ((1.0 + restitution) * closing),
        step - elapsed,
    );
    Some(Motion {
        position,
        velocity,
        ..*after
    })
}

fn carried_along(
    solver: &Rigid,
    tracked: &Tracked,
    obstacle: &Obstacle,
    normal: Vec2,
    is_alone: bool,
) -> Motion {
    let Tracked {
        body,
        before,
        after,
        ..
    } = tracked;
    let time = solver.time_within(0.5);
    let surface = obstacle.velocity_at(before.position, time).dot(normal);
    let swelling = surface - obstacle.frame_velocity(before.position, time).dot(normal);
    let closing = surface - before.velocity.dot(normal);
    let restitution = body.restitution.min(obstacle.surface.restitution);
    let solved = after.velocity.dot(normal);
    let is_bounce =
        is_alone && closing > resting_speed(body.acceleration.length(), solver.step_time());
    let wanted = match body.shape.is_round() {
        true if is_bounce => surface + restitution * closing,
        false if is_bounce && swelling != 0.0 => {
            (solved + (1.0 + restitution) * swelling).min(surface + restitution * closing)
        }
        _ if swelling > 0.0 => solved.max(surface),
        _ => solved,
    };
    Motion {
        velocity: after.velocity + normal * (wanted - solved),
        ..*after
    }
}
