//! A passing body that a hit has shrunk touches again a moment later. That is still the same hit.

use std::collections::BTreeMap;

use carom_physics::{Contact, ContactKind, ContactTarget};

use crate::state::State;

/// A hit that deflects nothing.
#[derive(Clone, Copy)]
pub struct PassingHit {
    /// Who is in it, by id.
    pair: (usize, ContactTarget),
    /// The sum of the bodies' radii.
    radii: f64,
}

/// `None` for any other contact.
pub fn identify(state: &State, contact: &Contact) -> Option<PassingHit> {
    let body = state.population.body(contact.slot);
    let (passes, other_radius) = match contact.other {
        ContactTarget::Body(slot) => {
            let other = state.population.body(slot);
            (body.passes || other.passes, other.radius)
        }
        ContactTarget::Obstacle(index) => (state.scenery().obstacle(index).passes, 0.0),
        ContactTarget::Wall(_) => (false, 0.0),
    };
    let passes = passes || (body.passes && body.mount.is_some());
    if !passes || contact.kind != ContactKind::Hit {
        return None;
    }
    Some(PassingHit {
        pair: (
            state.population.id(contact.slot),
            state.by_id(contact.other),
        ),
        radii: body.radius + other_radius,
    })
}

/// By pair: until when touching again is the same hit.
#[derive(Clone, Default)]
pub struct PassingHits(BTreeMap<(usize, ContactTarget), f64>);

impl PassingHits {
    pub fn is_repeat(&mut self, hit: PassingHit, time: f64) -> bool {
        self.0.remove(&hit.pair).is_some_and(|until| time <= until)
    }

    /// After the rules have acted on a hit that was as `before`.
    pub fn note_shrinking(&mut self, state: &State, contact: &Contact, before: PassingHit) {
        let Some(after) = identify(state, contact).filter(|after| after.radii < before.radii)
        else {
            return;
        };
        // A gap that is closing at this speed and ever does close, does so within twice the plain time.
        let until = state.acting_time() + 2.0 * (before.radii - after.radii) / contact.speed;
        if self.0.len().is_power_of_two() {
            self.0.retain(|_, until| *until >= state.time);
        }
        self.0.insert(before.pair, until);
    }
}
