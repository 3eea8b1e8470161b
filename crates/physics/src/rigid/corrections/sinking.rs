//! Fault: a contact is a spring, which a great enough weight would press a body right through.
//!
//! A centre that comes within half the body's radius of a wall is held there. So is one at a static obstacle, in a
//! scene whose masses are unequal enough to press it so far.

use carom_base::geom::Rect;

use crate::rigid::state::{Rigid, Tracked};

pub fn hold_at_walls(solver: &mut Rigid) {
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
        let solved = after.position;
        for side in arena.solid_sides().filter(|_| !body.is_fixed) {
            let depth = arena.depth(side, after.position);
            if depth < least_depth {
                after.position += side.inward() * (least_depth - depth);
            }
        }
        if after.position != solved {
            solver.engine.update(*handle, body, *after);
        }
    }
}

pub fn hold_at_obstacles(solver: &mut Rigid) {
    let scenery = &solver.scenery;
    for tracked in &mut solver.bodies {
        let Tracked {
            id,
            body,
            before,
            after,
            handle: Some(handle),
            ..
        } = tracked
        else {
            continue;
        };
        let least_gap = body.inner_radius() / 2.0;
        let solved = after.position;
        scenery
            .arena()
            .pieces_near(Rect::around(solved, least_gap), |piece| {
                let (owner, piece) = scenery.arena().pieces[piece];
                let obstacle = scenery.obstacle(owner);
                if !scenery.is_solid(owner, body.table_id())
                    || solver.pinches.through.contains(&(*id, owner))
                    || !obstacle.is_static()
                {
                    return;
                }
                // One that was deeper already was written there, and is being eased out.
                let was_clear =
                    obstacle.gap(piece, before.position, 0.0).distance >= 0.99 * least_gap;
                let gap = obstacle.gap(piece, after.position, 0.0);
                if was_clear && gap.distance < least_gap {
                    after.position += gap.normal * (least_gap - gap.distance);
                    after.velocity -= gap.normal * after.velocity.dot(gap.normal).min(0.0);
                }
            });
        if after.position != solved {
            solver.engine.update(*handle, body, *after);
        }
    }
}
