//! `stick` and `merge`.

use carom_model::{Body, Ease, Item, Motion, TriggerContext};
use carom_physics::links::Anchor;

use super::swelling;
use crate::state::State;

/// A part sticks with its owner. The solver then gives the two one motion, with the momentum that they had.
pub fn stick(state: &mut State, trigger: &TriggerContext) {
    let whole = |item: Item| {
        Some(state.owner_of(item))
            .filter(|&owner| owner != Item::None)
            .unwrap_or(item)
    };
    let (Item::Body(slot), other) = (whole(trigger.body), whole(trigger.other)) else {
        return;
    };
    let (other_slot, obstacle) = match other {
        Item::Body(other) => (Some(other), None),
        Item::Obstacle(index) => (None, Some(index)),
        _ => (None, None),
    };
    let are_there =
        state.population.is_alive(slot) && (other == Item::None || state.is_present(other));
    let is_stuck = state.links().any(|link| {
        let ends = link.ends.map(|end| end.slot);
        link.table.is_none()
            && (ends == [other_slot, Some(slot)] || ends == [Some(slot), other_slot])
    });
    if are_there && !is_stuck && other_slot != Some(slot) {
        state.weld([other_slot, Some(slot)], obstacle.map(Anchor::Obstacle));
    }
}

/// The slots of the older and the younger, if these are two living bodies and neither is a part.
pub fn mergeable(state: &State, trigger: &TriggerContext) -> Option<[usize; 2]> {
    let (Item::Body(one), Item::Body(other)) = (trigger.body, trigger.other) else {
        return None;
    };
    let is_whole = |&slot: &usize| {
        state.population.is_alive(slot) && state.population.body(slot).mount.is_none()
    };
    Some([one.min(other), one.max(other)]).filter(|slots| slots.iter().all(is_whole))
}

/// The older takes the masses, momenta and angular momenta of the younger and its parts at once, and swells to both areas in
/// the time `over`.
pub fn merge(state: &mut State, slots: [usize; 2], over: f64, ease: Ease) {
    let place = state.acting_motion(slots[0]).position;
    let merging: Vec<(&Body, Motion)> = (slots.into_iter().chain(state.parts_of(slots[1])))
        .map(|slot| {
            (
                state.population.body(slot),
                state.acting_motion(slot).near(place, state.wrap()),
            )
        })
        .collect();
    let (bodies, first) = ([merging[0].0, merging[1].0], merging[0].1);
    let mass: f64 = merging.iter().map(|(body, _)| body.mass).sum();
    let (mut centre, mut velocity) = (first.position, first.velocity);
    for (body, motion) in &merging {
        centre += (motion.position - first.position) * (body.mass / mass);
        velocity += (motion.velocity - first.velocity) * (body.mass / mass);
    }
    let about_centre = |(body, motion): &(&Body, Motion)| {
        body.inertia() * motion.spin.to_radians()
            + body.mass * (motion.position - centre).cross(motion.velocity - velocity)
    };
    let angular_momentum: f64 = merging.iter().map(about_centre).sum();
    let final_radii = slots.map(|slot| swelling::final_radius(state, slot));
    let [own, other] = [0, 1].map(|end| {
        bodies[end].shape.equal_radius(bodies[end].radius) * final_radii[end] / bodies[end].radius
    });
    let radius = (final_radii[0] * (own * own + other * other).sqrt() / own)
        .min(bodies[0].largest_radius(state.wrap()).max(final_radii[0]));

    let mut merged = bodies[0].clone();
    (merged.mass, merged.mass_follows_size) = (mass, false);
    let final_inertia = merged.inertia() * (radius / merged.radius) * (radius / merged.radius);
    let spin = (angular_momentum / final_inertia).to_degrees();
    let position = if merged.is_fixed {
        first.position
    } else {
        centre
    };
    state.remove(slots[1]);
    state.update(
        slots[0],
        merged,
        Motion {
            position,
            velocity,
            spin,
            ..first
        },
    );
    swelling::begin(state, slots[0], radius, over, ease);
}
