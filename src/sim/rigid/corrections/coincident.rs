//! Fault: bodies written on the very same spot have no direction to part in, and Rapier leaves them in a line.
//!
//! Before the first step, each is nudged in a direction of its own.

use crate::error::{Error, Result};
use crate::geom::Vec2;
use crate::model::Motion;
use crate::sim::rigid::state::{Rigid, Tracked};

/// Bodies written on top of each other make a contact for every pair; past this many there is no memory for them.
const MAX_OVERLAPS: usize = 500_000;
/// Degrees. Multiples of it spread evenly round a circle.
const GOLDEN_ANGLE: f64 = 137.507_764_050_037_85;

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
            let name = &solver.scene.name;
            let message = format!(
                "{name}: too many collisions at 0 s, between body {id} and those on top of it"
            );
            let hint = format!("the budget is {MAX_OVERLAPS} overlapping pairs: spread them out");
            return Err(Error::failed(message).hint(hint));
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
