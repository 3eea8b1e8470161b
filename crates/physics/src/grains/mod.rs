//! The grain solver, for thousands of balls that heap up.
//!
//! Like the rigid solver it is up to one step ahead of the world. Its contacts are worked out in `f32` with `+ − × ÷`
//! and `sqrt`, none of them fused, in an order that depends on the scene alone.

mod contacts;
mod crush;
mod ignoring;
mod late_hits;
mod layout;
mod passing;
mod reactions;
mod state;
mod step;
mod storage;
mod strip;
mod substeps;
mod survey;
mod tuning;

pub use state::Grains;

use carom_base::error::{Diagnostic, Result};
use carom_base::geom::Vec2;
use carom_model::{Body, Motion, TableId};

use crate::links::Link;
use crate::scenery::Scenery;
use crate::solver::{Contact, ContactTarget, Drive, JointReport, Reactions, Solver, retain_where};
use crate::stepping::Stepped;
use state::Slot;
use storage::Grain;

impl Solver for Grains {
    fn clone_box(&self) -> Box<dyn Solver> {
        Box::new(self.clone())
    }

    fn scenery(&self) -> &Scenery {
        &self.scenery
    }

    fn scenery_mut(&mut self) -> &mut Scenery {
        &mut self.scenery
    }

    fn advance(&mut self, until: f64) -> Result<Option<Contact>> {
        loop {
            match self.contacts.front() {
                Some(contact) if contact.time < until => return Ok(self.contacts.pop_front()),
                None if until > self.now() => self.step()?,
                _ => return Ok(None),
            }
        }
    }

    fn acting_time(&self, _: f64) -> f64 {
        self.now()
    }

    fn motion(&self, slot: usize, time: f64) -> Motion {
        let step = self.step_time();
        self.step_motion(slot)
            .shown_at(1.0 - (self.now() - time) / step, step)
    }

    fn insert(&mut self, id: usize, body: &Body, _: f64) {
        let slot = self.slots.len();
        self.is_bouncy |= body.restitution >= tuning::BOUNCY;
        self.places.push(self.grains.len() as u32);
        self.grains.push(Grain::new(id, slot, body));
        self.slots.push(Slot {
            id,
            body: body.clone(),
            removed: None,
        });
        if let Some(nearby) = self.nearby.as_mut().filter(|_| !body.passes) {
            nearby.insert(slot, body.start.position, body.radius);
        }
        self.wake();
    }

    fn update(&mut self, slot: usize, body: &Body, motion: Motion, _: f64) {
        let Some(grain) = self.grain_mut(slot) else {
            return;
        };
        grain.before.position += motion.position - grain.after.position;
        grain.after = motion;
        grain.take_properties(body);
        self.slots[slot].body = body.clone();
        self.is_bouncy |= body.restitution >= tuning::BOUNCY;
        if let Some(nearby) = self.nearby.as_mut().filter(|_| !body.passes) {
            nearby.insert(slot, motion.position, body.radius);
        }
        self.wake();
    }

    fn drive(&mut self, drives: &[Drive], _: f64) {
        for drive in drives {
            let Some(grain) = self.grain_mut(drive.slot) else {
                continue;
            };
            if grain.acceleration == drive.acceleration && drive.velocity_change == Vec2::ZERO {
                continue;
            }
            grain.acceleration = drive.acceleration;
            grain.after.velocity += drive.velocity_change;
            self.slots[drive.slot].body.acceleration = drive.acceleration;
            self.wake();
        }
    }

    /// A scene with links is refused when it is read.
    fn set_joints(&mut self, _: &[Link], _: f64) {}

    fn take_joint_report(&mut self) -> JointReport {
        JointReport::default()
    }

    fn change_trajectory(&mut self, index: usize, time: f64) {
        self.scenery.note_change(index, time);
        self.wake();
    }

    fn change_table(&mut self, who: ContactTarget, from: TableId, to: TableId, _: f64) {
        self.regroup(who, from, to);
        self.wake();
    }

    fn take_back(&mut self, removed: ContactTarget) {
        self.undo_late_hits(removed);
    }

    fn remove(&mut self, slot: usize, _: f64) {
        if let Some(grain) = self.grain_mut(slot) {
            grain.is_removed = true;
            self.slots[slot].removed = Some(Box::new(*grain));
        }
        self.contacts
            .retain(|contact| contact.slot != slot && contact.other != ContactTarget::Body(slot));
        self.wake();
    }

    fn remove_obstacle(&mut self, index: usize, _: f64) {
        self.scenery.remove(index);
        self.contacts
            .retain(|contact| contact.other != ContactTarget::Obstacle(index));
        self.wake();
    }

    fn compact(&mut self) {
        let is_alive: Vec<bool> = (0..self.slots.len())
            .map(|slot| self.is_alive(slot))
            .collect();
        retain_where(&mut self.slots, &is_alive);
        retain_where(&mut self.places, &is_alive);
        let old_slots: Vec<usize> = (0..is_alive.len()).filter(|&slot| is_alive[slot]).collect();
        let moved = |slot: usize| old_slots.partition_point(|&old| old < slot);
        for contact in &mut self.contacts {
            contact.slot = moved(contact.slot);
            if let ContactTarget::Body(slot) = &mut contact.other {
                *slot = moved(*slot);
            }
        }
        for (slot, &place) in self.places.iter().enumerate() {
            self.grains[place as usize].slot = slot as u32;
        }
        self.nearby = None;
    }

    fn near(&mut self, centre: Vec2, radius: f64) -> Vec<usize> {
        self.slots_near(centre, radius)
    }

    fn is_passing_through(&self, slot: usize, other: ContactTarget, _: f64) -> bool {
        let other = match other {
            ContactTarget::Body(other) => ContactTarget::Body(self.slots[other].id),
            other => other,
        };
        self.passing.has(self.slots[slot].id, other)
    }

    fn reactions(&self, slot: usize, _: f64) -> Reactions {
        let substep = self.step_time() / tuning::SUBSTEPS as f64;
        let all = self
            .reactions
            .get_or_init(|| reactions::of_all(&self.layout, substep));
        all.get(self.places[slot] as usize)
            .copied()
            .unwrap_or_default()
    }

    fn joint_force(&self, _: &Link, _: f64) -> f64 {
        0.0
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        let pinch = self.first_pinch.map(|pinch| pinch.warning(&self.setup));
        pinch
            .into_iter()
            .chain(self.crush.warning(&self.setup))
            .collect()
    }

    fn effort(&self) -> u64 {
        self.steps
    }
}
