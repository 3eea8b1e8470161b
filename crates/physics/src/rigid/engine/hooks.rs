//! What each collider stands for, and the corrections to a contact just before it is solved.

use rapier2d_f64::prelude::*;
use std::collections::BTreeSet;

use carom_model::{Ignores, TableId};

use super::ring_normal::{self, RingChords};
use super::{bounce, flat_face};
use crate::rigid::tuning::ROLLING_MARGIN;
use crate::solver::ContactTarget;

#[derive(Clone, Default)]
pub struct Hooks {
    /// By the index of the collider.
    owners: Vec<Owner>,
    /// Colliders of a body and of something that it is being let through, by index.
    pub through: BTreeSet<(u32, u32)>,
    pub ignores: Ignores,
    pub has_curves: bool,
    /// Steps per second, in the step that is being taken.
    pub rate: f64,
}

#[derive(Clone, Copy)]
pub struct Owner {
    pub who: ContactTarget,
    /// Slower contacts do not bounce, px/s.
    pub resting_speed: f64,
    pub ring: Option<RingChords>,
    /// Whether its chords stand for one curve.
    pub is_curve: bool,
    /// Whether it has changed its size in this step.
    pub is_resized: bool,
    /// `None` for a wall.
    pub table: Option<TableId>,
}

pub fn index(collider: ColliderHandle) -> u32 {
    collider.into_raw_parts().0
}

impl Hooks {
    pub fn owner(&self, collider: ColliderHandle) -> Owner {
        self.owners[index(collider) as usize]
    }

    pub fn register(&mut self, collider: ColliderHandle, owner: Owner) {
        let index = index(collider) as usize;
        self.owners.resize(self.owners.len().max(index + 1), owner);
        self.owners[index] = owner;
        self.has_curves |= owner.is_curve;
    }
}

impl PhysicsHooks for Hooks {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let first = index(pair.collider1);
        let second = index(pair.collider2);
        let tables = self
            .owner(pair.collider1)
            .table
            .zip(self.owner(pair.collider2).table);
        let is_ignored = tables.is_some_and(|(one, other)| self.ignores.has(one, other));
        (!is_ignored
            && !self.through.contains(&(first, second))
            && !self.through.contains(&(second, first)))
        .then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext) {
        let colliders = [pair.collider1, pair.collider2];
        let ring = colliders
            .into_iter()
            .find_map(|collider| Some((collider, self.owner(collider).ring?)));
        let on_ring = ring.and_then(|(collider, chords)| {
            ring_normal::round_off(pair, collider, chords, self.rate)
        });
        let first = pair.rigid_body1.map(|body| &pair.bodies[body]);
        let second = pair.rigid_body2.map(|body| &pair.bodies[body]);
        let resting_speed = self
            .owner(colliders[0])
            .resting_speed
            .max(self.owner(colliders[1]).resting_speed);
        let Some(contact) = pair.rigid_mut() else {
            return;
        };
        let normal = *contact.normal;
        let closing = |point: &SolverContact| {
            let velocity = |body: Option<&RigidBody>| {
                body.map_or(Vector::ZERO, |body| body.velocity_at_point(point.anchor1))
            };
            (velocity(first) - velocity(second)).dot(normal)
        };
        let is_resting = match &on_ring {
            Some(ring) => ring.closing.abs() < resting_speed + ROLLING_MARGIN * ring.rolling,
            None => contact
                .solver_contacts
                .iter()
                .all(|point| closing(point).abs() < resting_speed),
        };
        bounce::correct(is_resting, contact.restitution, contact.friction);
        if is_resting {
            return;
        }
        if let Some(ring) = on_ring
            && let Some(point) = contact.solver_contacts.first()
            && let Some(restitution) = ring.restitution(*contact.restitution, closing(point))
        {
            *contact.restitution = restitution;
        } else if let Some(middle) =
            flat_face::merged(contact.solver_contacts, closing, resting_speed)
        {
            contact.solver_contacts.clear();
            contact.solver_contacts.push(middle);
        }
    }
}
