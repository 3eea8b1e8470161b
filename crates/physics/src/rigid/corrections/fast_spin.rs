//! Fault: Rapier looks ahead along a body's travel but not its turning, so the end of a long block can sweep right
//! through something in one step. It turns a point of contact along with a ball, so one that rolls fast loses
//! touch. And it cannot tell half a turn or more of an obstacle from less.
//!
//! While that could happen, steps are split into equal parts.

use carom_base::geom::Rect;

use crate::rigid::state::{Rigid, Tracked};

const MOST_PARTS: f64 = 256.0;
/// To pass through something, a block has to carry its middle line past that thing's. A step is split if it could
/// go this share of that way, into parts that go no more than the second.
const RISKY_SWEEP: f64 = 0.6;
const SAFE_SWEEP: f64 = 0.25;
/// A step is split if a body or obstacle could turn this many degrees in it, into parts that turn no more than the second.
const RISKY_TURN: f64 = 45.0;
const SAFE_TURN: f64 = 20.0;

pub fn parts_needed(solver: &mut Rigid) -> f64 {
    let step = solver.time(1.0);
    let parts_for_turn = |spin: f64| {
        let turn = spin.abs() * step;
        if turn > RISKY_TURN {
            turn / SAFE_TURN
        } else {
            1.0
        }
    };
    let mut parts: f64 = 1.0;
    for index in solver.engine.moving_obstacles() {
        parts = parts.max(parts_for_turn(
            solver
                .scenery
                .obstacle(index)
                .spin_at(solver.time(solver.elapsed)),
        ));
    }
    for slot in 0..solver.bodies.len() {
        let Tracked {
            body,
            after,
            handle,
            ..
        } = &solver.bodies[slot];
        let is_block = !body.shape.is_round();
        if handle.is_some() && (is_block || solver.engine.has_friction) {
            parts = parts.max(parts_for_turn(after.spin));
        }
        if handle.is_none() || !is_block {
            continue;
        }
        let sweep = widest_sweep(solver, slot, step);
        if sweep > RISKY_SWEEP {
            parts = parts.max(sweep / SAFE_SWEEP);
        }
    }
    parts.min(MOST_PARTS)
}

/// The greatest share of the way through any neighbour that a block's end can go in a step.
fn widest_sweep(solver: &mut Rigid, slot: usize, step: f64) -> f64 {
    let Tracked { body, after, .. } = solver.bodies[slot];
    let thickness = body.inner_radius();
    let overhang = body.reach() - thickness;
    // The corners of a compact block do not stand out far enough to get past anything.
    if overhang <= thickness {
        return 0.0;
    }
    let own_sweep = after.spin.to_radians().abs() * body.reach() * step;
    let reach = body.reach() + after.velocity.length() * step;
    let share = |sweep: f64, other_thickness: f64| {
        let way = thickness + other_thickness;
        if overhang > way { sweep / way } else { 0.0 }
    };
    let mut widest: f64 = 0.0;
    let scenery = &solver.scenery;
    let now = solver.time(solver.elapsed);
    scenery
        .arena()
        .pieces_near(Rect::around(after.position, reach), |piece| {
            let owner = scenery.owner(piece);
            let obstacle = scenery.obstacle(owner);
            if scenery.is_solid(owner, body.table_id()) {
                let sweep = own_sweep
                    + obstacle.top_speed_near(after.position, reach, [now, now + step]) * step;
                widest = widest.max(share(sweep, obstacle.half_width));
            }
        });
    if !body.passes && own_sweep > RISKY_SWEEP * thickness {
        // The margin takes in bodies that will arrive during the step.
        for other in solver.slots_near(after.position, reach + own_sweep) {
            if other != slot {
                widest = widest.max(share(own_sweep, solver.bodies[other].body.inner_radius()));
            }
        }
    }
    widest
}
