//! Fault: at high speed, or against a moving obstacle, Rapier can carry a body through a thin stroke.
//!
//! Each such body is followed through the step. One that went deep into an obstacle is taken back and bounced.

use carom_base::geom::{Gap, Piece, Rect, Vec2};
use carom_model::{Motion, Obstacle};

use crate::rigid::state::{Rigid, Tracked};
use crate::solver::{Contact, ContactKind, ContactTarget};
use crate::stepping::Stepped;

// These are distances from a body's centre to a surface, in the body's inner radii.
/// A body this far off is clear, and one that is taken back is put here.
const CLEAR: f64 = 0.9;
/// A fast body this near a moving obstacle has broken into it. Rapier's own sweeps stop one at a gap that is too
/// narrow, but only in a static obstacle.
const UNSWEPT_BREACH: f64 = 0.85;
/// Any other body has broken in at this distance.
const BREACH: f64 = 0.125;
/// From farther than this, the search may stride all the way to the touch.
const FAR: f64 = 1.05;

/// A body has gone deep into an obstacle.
#[derive(Clone, Copy)]
struct Breach {
    obstacle: usize,
    /// The last fraction of the step at which it was still clear, and the gap then.
    fraction: f64,
    gap: Gap,
}

pub fn stop(solver: &mut Rigid, contacts: &mut Vec<Contact>) {
    let has_moving_obstacles = solver.engine.has_moving_obstacles();
    for slot in 0..solver.bodies.len() {
        let tracked = &solver.bodies[slot];
        let Some(handle) = tracked
            .handle
            .filter(|_| has_moving_obstacles || is_fast(tracked))
        else {
            continue;
        };
        let Some(breach) = first_breach(solver, tracked) else {
            continue;
        };
        let (motion, closing) = take_back(solver, tracked, breach);
        let other = ContactTarget::Obstacle(breach.obstacle);
        let is_known = contacts
            .iter()
            .any(|known| known.slot == slot && known.other == other);
        if solver.watch.hits && closing > 0.0 && !is_known {
            contacts.push(solver.contact(
                breach.fraction,
                ContactKind::Hit,
                slot,
                other,
                breach.gap.normal,
                closing,
            ));
        }
        solver.engine.update(handle, &tracked.body, motion);
        solver.bodies[slot].after = motion;
    }
}

fn is_fast(tracked: &Tracked) -> bool {
    tracked.step_motion().travel().length() > tracked.body.inner_radius() / 2.0
}

fn first_breach(solver: &Rigid, tracked: &Tracked) -> Option<Breach> {
    let arena = solver.scenery.arena();
    let mut first: Option<Breach> = None;
    arena.pieces_near(
        Rect::of([tracked.before.position, tracked.after.position]),
        |piece| {
            let (owner, piece) = arena.pieces[piece];
            if !solver.is_solid(owner, tracked) {
                return;
            }
            if let Some(breach) = find_breach(solver, tracked, owner, piece)
                && first.is_none_or(|first| breach.fraction < first.fraction)
            {
                first = Some(breach);
            }
        },
    );
    first
}

fn find_breach(solver: &Rigid, tracked: &Tracked, owner: usize, piece: Piece) -> Option<Breach> {
    let obstacle = solver.scenery.obstacle(owner);
    let radius = tracked.body.inner_radius();
    let gap_at = |fraction: f64| {
        obstacle.gap(
            piece,
            tracked.step_motion().at(fraction).position,
            solver.time_within(fraction),
        )
    };
    let travel = tracked.step_motion().travel().length();
    // No gap can close faster than this, in px per step.
    let pace = travel
        + obstacle.top_speed_near(tracked.before.position, travel, solver.step_times())
            * solver.step_time();
    let mut last_clear = Breach {
        obstacle: owner,
        fraction: 0.0,
        gap: gap_at(0.0),
    };
    let start = last_clear.gap.distance;
    let is_unswept = !obstacle.is_static() && is_fast(tracked) && start > radius / 2.0;
    let deep = if is_unswept {
        UNSWEPT_BREACH * radius
    } else {
        (BREACH * radius).min(start / 2.0)
    };
    // One whose centre starts in the stroke was written there, and is being eased out.
    if deep <= 0.0 {
        return None;
    }
    let mut fraction = 0.0;
    while fraction <= 1.0 {
        let gap = gap_at(fraction);
        if gap.distance < deep {
            return Some(last_clear);
        }
        if gap.distance >= CLEAR * radius {
            last_clear = Breach {
                obstacle: owner,
                fraction,
                gap,
            };
        }
        let aim = if gap.distance > FAR * radius {
            radius
        } else {
            0.9 * deep
        };
        fraction += ((gap.distance - aim) / pace).max(1e-5);
    }
    None
}

/// The motion that the body should have at the end of the step, and the speed at which it was closing.
fn take_back(solver: &Rigid, tracked: &Tracked, breach: Breach) -> (Motion, f64) {
    let obstacle = solver.scenery.obstacle(breach.obstacle);
    let end = solver.time_within(1.0);
    // Where it touched, carried along with the obstacle to the end of the step.
    let pose_then = obstacle.pose_at(solver.time_within(breach.fraction));
    let pose_now = obstacle.pose_at(end);
    let turn = pose_now.turn.unrotate(pose_then.turn);
    let mut position = pose_now.position
        + (tracked.step_motion().at(breach.fraction).position - pose_then.position).rotate(turn);
    let normal = breach.gap.normal.rotate(turn);
    if obstacle.changes_size() {
        let then = solver.time_within(breach.fraction);
        let touched = tracked.step_motion().at(breach.fraction).position;
        position += (obstacle.velocity_at(touched, then) - obstacle.frame_velocity(touched, then))
            .rotate(turn)
            * (end - then);
    }
    let restitution = tracked.body.restitution.min(obstacle.surface.restitution);
    let closing = closing_speed(obstacle, end, position, tracked.after.velocity, normal);
    let mut velocity = tracked.after.velocity + normal * (closing * (1.0 + restitution));
    // In a corner, the way out of one side leads into the next.
    let room = CLEAR * tracked.body.inner_radius();
    for _ in 0..16 {
        let nearest = Gap::least(
            obstacle
                .pieces
                .iter()
                .map(|&piece| obstacle.gap(piece, position, end)),
        );
        let Some(gap) = nearest.filter(|gap| gap.distance < 0.999 * room) else {
            break;
        };
        position += gap.normal * (room - gap.distance);
        velocity += gap.normal * closing_speed(obstacle, end, position, velocity, gap.normal);
    }
    let velocity = solver.setup.speeds.hold(velocity, tracked.before.velocity);
    (
        Motion {
            position,
            velocity,
            ..tracked.after
        },
        closing,
    )
}

fn closing_speed(
    obstacle: &Obstacle,
    time: f64,
    position: Vec2,
    velocity: Vec2,
    normal: Vec2,
) -> f64 {
    (obstacle.velocity_at(position, time) - velocity)
        .dot(normal)
        .max(0.0)
}
