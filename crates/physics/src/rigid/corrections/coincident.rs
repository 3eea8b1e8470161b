//! Fault: bodies written on the very same spot have no direction to part in, and Rapier leaves them in a line.
//!
//! Before the first step, each is nudged in a direction of its own.

use carom_base::error::Result;
use carom_base::geom::Vec2;
use carom_model::Motion;

use crate::rigid::state::{Rigid, Tracked};
use crate::solver::{GOLDEN_ANGLE, MAX_OVERLAPS, too_crowded};

pub fn part(solver: &mut Rigid) -> Result<()> {
    let mut overlaps = 0;
    for slot in 0..solver.bodies.len() {
        let Tracked {
            id,
            body,
            handle: Some(handle),
            after,
            ..
        } = solver.bodies[slot]
        else {
            continue;
        };
        if body.passes || body.is_fixed {
            continue;
        }
        let others = solver.slots_near(after.position, body.inner_radius() / 2.0);
        overlaps += others.len().saturating_sub(1);
        if overlaps > 2 * MAX_OVERLAPS + 20 * solver.bodies.len() {
            return Err(too_crowded(&solver.setup, id, 0.0));
        }
        let is_on_it =
            |&other: &usize| other != slot && solver.bodies[other].after.position == after.position;
        if others.iter().any(is_on_it) {
            let distance = 0.001 * body.inner_radius() * (1.0 + (id % 64) as f64).sqrt();
            let position = after.position + Vec2::from_degrees(GOLDEN_ANGLE * id as f64) * distance;
            solver
                .engine
                .update(handle, &body, Motion { position, ..after });
        }
    }
    Ok(())
}
