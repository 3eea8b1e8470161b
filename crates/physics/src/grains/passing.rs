//! Solid things that go through each other until they are apart: what was pinched, or was overlapped when it stopped
//! being ignored.

use std::collections::BTreeSet;

use super::storage::Grain;
use crate::scenery::Scenery;
use crate::solver::ContactTarget;

/// Bodies are named by id, the lower first.
#[derive(Clone, Default)]
pub struct Passing(BTreeSet<(usize, ContactTarget)>);

impl Passing {
    #[inline]
    pub fn has(&self, id: usize, other: ContactTarget) -> bool {
        !self.0.is_empty() && self.0.contains(&ordered(id, other))
    }

    pub fn add(&mut self, id: usize, other: ContactTarget) {
        self.0.insert(ordered(id, other));
    }

    /// Forgets those that do not overlap at `time`, and returns whether there were any.
    pub fn end_when_apart<'g>(
        &mut self,
        grain_with_id: impl Fn(usize) -> Option<&'g Grain>,
        scenery: &Scenery,
        time: f64,
    ) -> bool {
        let count = self.0.len();
        self.0.retain(|&(id, other)| {
            let Some(grain) = grain_with_id(id) else {
                return false;
            };
            let position = grain.after.position;
            let distance = match other {
                ContactTarget::Body(id) => grain_with_id(id).map_or(f64::INFINITY, |other| {
                    (other.after.position - position).length() - f64::from(other.radius)
                }),
                ContactTarget::Obstacle(index) => {
                    scenery.obstacle(index).nearest(position, time).1.distance
                }
                ContactTarget::Wall(_) => f64::INFINITY,
            };
            distance < f64::from(grain.radius)
        });
        self.0.len() < count
    }
}

fn ordered(id: usize, other: ContactTarget) -> (usize, ContactTarget) {
    match other {
        ContactTarget::Body(lower) if lower < id => (lower, ContactTarget::Body(id)),
        _ => (id, other),
    }
}
