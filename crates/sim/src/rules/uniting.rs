//! `stick` and `merge`.

use carom_model::{Ease, Item, Motion, TriggerContext};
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

/// The older takes both masses, momenta and angular momenta at once, and swells to both areas in the time `over`.
pub fn merge(state: &mut State, slots: [usize; 2], over: f64, ease: Ease) {
    let motions = slots.map(|slot| state.acting_motion(slot));
    let bodies = slots.map(|slot| state.population.body(slot));
    let mass = bodies[0].mass + bodies[1].mass;
    let share = bodies[1].mass / mass;
    let centre = motions[0].position + (motions[1].position - motions[0].position) * share;
    let velocity = motions[0].velocity + (motions[1].velocity - motions[0].velocity) * share;
    let angular_momentum = |end: usize| {
        let Motion {
            position,
            velocity: own,
            spin,
            ..
        } = motions[end];
        bodies[end].inertia() * spin.to_radians()
            + bodies[end].mass * (position - centre).cross(own - velocity)
    };
    let final_radii = slots.map(|slot| swelling::final_radius(state, slot));
    let [own, other] = [0, 1].map(|end| {
        bodies[end].shape.equal_radius(bodies[end].radius) * final_radii[end] / bodies[end].radius
    });
    let radius = (final_radii[0] * (own * own + other * other).sqrt() / own)
        .min(bodies[0].max_radius.max(final_radii[0]));

    let mut merged = bodies[0].clone();
    (merged.mass, merged.mass_follows_size) = (mass, false);
    let final_inertia = merged.inertia() * (radius / merged.radius) * (radius / merged.radius);
    let spin = ((angular_momentum(0) + angular_momentum(1)) / final_inertia).to_degrees();
    let position = if merged.is_fixed {
        motions[0].position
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
            ..motions[0]
        },
    );
    swelling::begin(state, slots[0], radius, over, ease);
}
