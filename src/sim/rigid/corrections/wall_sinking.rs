//! Fault: a contact is a spring, which a great enough weight would press a body right through.
//!
//! A centre that comes within half the body's radius of a wall is held there.

use crate::sim::rigid::state::{Rigid, Tracked};

pub fn hold(solver: &mut Rigid) {
    let arena = solver.scenery.arena();
    for tracked in &mut solver.bodies {
        let Tracked {
            body,
            after,
            handle: Some(handle),
            ..
        } = tracked
        else {
            continue;
        };
        let least_depth = body.inner_radius() / 2.0;
        let Some(side) = arena
            .solid_sides()
            .find(|&side| arena.depth(side, after.position) < least_depth)
        else {
            continue;
        };
        after.position += side.inward() * (least_depth - arena.depth(side, after.position));
        solver.engine.update(*handle, body, *after);
    }
}
