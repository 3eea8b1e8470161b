//! What lies against a body.

use carom_base::geom::{Gap, Rect};
use carom_physics::ContactTarget;

use crate::state::State;

/// Between a body and one other thing, with the normal toward the body. Beyond `distance` it may be any that is larger.
pub fn gap_to(state: &State, slot: usize, other: ContactTarget, distance: f64) -> Gap {
    let (body, motion, arena) = (
        state.population.body(slot),
        state.acting_motion(slot),
        state.scenery().arena(),
    );
    match other {
        ContactTarget::Body(other) => body.clearance(
            &motion,
            state.population.body(other),
            &state.acting_motion(other).near(motion.position, arena.wrap),
        ),
        ContactTarget::Wall(side) => Gap {
            distance: arena.depth(side, motion.position)
                - body.extent(-side.inward(), motion.angle),
            normal: side.inward(),
        },
        ContactTarget::Obstacle(index) => {
            let (mut gaps, time) = (Vec::new(), state.acting_time());
            arena.pieces_near(
                Rect::around(motion.position, body.reach() + distance),
                |piece| {
                    let owner = arena.pieces[piece].0;
                    let is_near = || {
                        let gap = arena.gap(piece, motion.position, time);
                        gap.distance <= body.reach() + distance
                    };
                    if owner == index && is_near() {
                        gaps.push(arena.clearance(piece, body, &motion, time));
                    }
                },
            );
            Gap::least(gaps.into_iter())
                .unwrap_or(Gap::to_point(motion.position).less(f64::NEG_INFINITY))
        }
    }
}

/// The walls, obstacles and solid bodies within `distance` of a body, which is under 1 px, in a fixed order. What it
/// ignores is left out, and so is its family.
pub fn within(state: &mut State, slot: usize, distance: f64) -> Vec<(ContactTarget, Gap)> {
    let (centre, reach) = (
        state.acting_motion(slot).position,
        state.population.body(slot).reach() + distance,
    );
    let slots = state.solver.near(centre, reach);
    let (scenery, table) = (state.scenery(), state.population.body(slot).table_id());
    let can_touch = |&other: &usize| {
        state.population.is_alive(other)
            && !state.are_family([slot, other])
            && !state
                .scene
                .physics
                .ignores
                .has(table, state.population.body(other).table_id())
    };
    let mut others: Vec<ContactTarget> = slots
        .into_iter()
        .filter(|other| can_touch(other) && !state.population.body(*other).passes)
        .map(ContactTarget::Body)
        .collect();
    others.extend(scenery.arena().solid_sides().map(ContactTarget::Wall));
    scenery
        .arena()
        .pieces_near(Rect::around(centre, reach), |piece| {
            others.extend(
                Some(scenery.owner(piece))
                    .filter(|&index| scenery.can_touch(index, table))
                    .map(ContactTarget::Obstacle),
            );
        });
    others.sort_unstable();
    others.dedup();
    others
        .into_iter()
        .map(|other| (other, gap_to(state, slot, other, distance)))
        .filter(|(_, gap)| gap.distance <= distance)
        .collect()
}
