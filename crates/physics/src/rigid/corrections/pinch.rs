//! Fault: a body that a moving obstacle presses against something fixed is shot out at any speed, in any direction.
//!
//! Once the obstacle has gained on it for a few steps, it is let through that obstacle until they are apart.

use crate::rigid::clusters::{Clusters, Support};
use crate::rigid::push::ContactImpulse;
use crate::rigid::state::{Rigid, Tracked};
use crate::solver::{ContactTarget, Pinch};
use crate::stepping::Stepped;
use std::collections::BTreeMap;

/// A body is pinched once a moving obstacle has gained on it for this many steps and is this deep in it, in radii.
const PINCH_STEPS: u32 = 3;

const PINCH_DEPTH: f64 = 0.12;
/// One that shrinks round a body needs nothing else to press it against. It has to be this deep.
const CLOSED_IN_DEPTH: f64 = 0.3;

/// The obstacle is gaining on a body if this share of its advance goes into the overlap.
const GAINING_SHARE: f64 = 0.1;
/// The cosine of the widest angle at which another contact still resists a push.
const RESISTING: f64 = 0.5;

pub fn let_through(solver: &mut Rigid, pushes: &[ContactImpulse], clusters: &Clusters) {
    let step = solver.step_time();
    let time = solver.time_within(1.0);
    let mut squeezes = BTreeMap::new();
    for push in pushes {
        let ContactTarget::Obstacle(index) = push.other else {
            continue;
        };
        let obstacle = solver.scenery.obstacle(index);
        let Tracked {
            id,
            handle: Some(handle),
            ref body,
            ..
        } = solver.bodies[push.slot]
        else {
            continue;
        };
        if obstacle.is_static() {
            continue;
        }
        let advance = obstacle.velocity_at(push.point, time).dot(push.normal) * step;
        let steps = match solver.pinches.squeezes.get(&(id, index)) {
            Some(&(gap, steps)) if advance > 0.0 && gap - push.gap > GAINING_SHARE * advance => {
                steps + 1
            }
            _ => 0,
        };
        squeezes.insert((id, index), (push.gap, steps));
        let is_deep = steps >= PINCH_STEPS && -push.gap > PINCH_DEPTH * body.inner_radius();
        // Loose bodies alone can only press it: a pinch needs something behind them that does not give.
        let is_backed = clusters.support(push.slot) == Support::Mixed;
        let is_closed_in = obstacle.changes_size()
            && steps >= PINCH_STEPS
            && -push.gap > CLOSED_IN_DEPTH * body.inner_radius();
        if is_closed_in || (is_deep && is_backed && pushes.iter().any(|other| resists(other, push)))
        {
            solver.engine.let_through(handle, index, true);
            solver.pinches.through.push((id, index));
            solver.pinches.first.get_or_insert(Pinch {
                id,
                obstacle: index,
                time,
            });
        }
    }
    solver.pinches.squeezes = squeezes;
    end_when_apart(solver, time);
}

/// Whether `other` pushes the same body the opposite way.
fn resists(other: &ContactImpulse, push: &ContactImpulse) -> bool {
    let alignment = other.normal.dot(push.normal);
    if other.slot == push.slot {
        other.other != push.other && alignment < -RESISTING
    } else {
        other.other == ContactTarget::Body(push.slot) && alignment > RESISTING
    }
}

fn end_when_apart(solver: &mut Rigid, time: f64) {
    solver.pinches.through.retain(|&(id, index)| {
        let Ok(slot) = solver
            .bodies
            .binary_search_by_key(&id, |tracked| tracked.id)
        else {
            return false;
        };
        let Tracked {
            handle: Some(handle),
            after,
            body,
            ..
        } = &solver.bodies[slot]
        else {
            return false;
        };
        let obstacle = solver.scenery.obstacle(index);
        let is_near = |&piece| obstacle.gap(piece, after.position, time).distance < body.reach();
        let overlaps = obstacle.pieces.iter().any(is_near);
        solver.engine.let_through(*handle, index, overlaps);
        overlaps
    });
}
