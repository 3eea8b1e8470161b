//! Solid things that go through each other until they are apart: what was pinched, or was overlapped when it stopped
//! being ignored.

use std::collections::BTreeSet;

use super::storage::Grain;
use crate::scenery::Scenery;
use crate::solver::Other;

/// Bodies are named by id, the lower first.
#[derive(Clone, Default)]
pub struct Passing(BTreeSet<(usize, Other)>);

impl Passing {
    #[inline]
    pub fn has(&self, id: usize, other: Other) -> bool {
        !self.0.is_empty() && self.0.contains(&ordered(id, other))
    }

    pub fn add(&mut self, id: usize, other: Other) {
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
                Other::Body(id) => grain_with_id(id).map_or(f64::INFINITY, |other| {
                    (other.after.position - position).length() - f64::from(other.radius)
                }),
                Other::Obstacle(index) => {
                    scenery.obstacle(index).nearest(position, time).1.distance
                }
                Other::Wall(_) => f64::INFINITY,
            };
            distance < f64::from(grain.radius)
        });
        self.0.len() < count
    }
}

fn ordered(id: usize, other: Other) -> (usize, Other) {
    match other {
        Other::Body(lower) if lower < id => (lower, Other::Body(id)),
        _ => (id, other),
    }
}
