//! The rigid solver: Rapier, stepped at a fixed rate. Its types go no further than this folder.
//!
//! It is always up to one step ahead of the world. Times within that step are interpolated, its contacts are
//! handed over one by one at their own times, and changes take hold at its end.

mod accuracy;
mod clusters;
mod corrections;
mod engine;
mod hits;
mod ignoring;
mod joints;
mod push;
mod state;
mod step;
mod tuning;

pub use state::Rigid;

use carom_base::error::{Diagnostic, Result};
use carom_base::geom::Vec2;
use carom_model::{Body, Motion, TableId};

use crate::links::Link;
use crate::scenery::Scenery;
use crate::solver::{Contact, ContactTarget, Drive, JointReport, Solver, retain_where};
use crate::stepping::Stepped;
use corrections::late_hits;
use state::Tracked;

impl Solver for Rigid {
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
                Some(&contact) if contact.time < until => {
                    self.handed_over.push(contact);
                    return Ok(self.contacts.pop_front());
                }
                None if until > self.time(self.elapsed) => self.step()?,
                _ => return Ok(None),
            }
        }
    }

    fn acting_time(&self, _: f64) -> f64 {
        self.time(self.elapsed)
    }

    fn motion(&self, slot: usize, time: f64) -> Motion {
        let tracked = &self.bodies[slot];
        let step = self.step_time();
        let fraction = 1.0 - (self.acting_time(time) - time) / step;
        if tracked.joints == 0 {
            tracked.step_motion().shown_at(fraction, step)
        } else {
            tracked.step_motion().at(fraction)
        }
    }

    fn insert(&mut self, id: usize, body: &Body, _: f64) {
        self.note_mass(body);
        let slot = self.bodies.len();
        let handle = Some(self.engine.insert(slot, body));
        self.bodies.push(Tracked {
            id,
            body: *body,
            handle,
            before: body.start,
            after: body.start,
            first_step: self.steps + 1,
            gaining: 0,
            reversals: 0,
            is_wedged: false,
            solved_velocity: body.start.velocity,
            turning: 0.0,
            joints: 0,
        });
        if let Some(nearby) = self.nearby.as_mut().filter(|_| !body.passes) {
            nearby.insert(slot, body.start.position, body.reach());
        }
    }

    fn update(&mut self, slot: usize, body: &Body, motion: Motion, _: f64) {
        self.note_mass(body);
        let tracked = &mut self.bodies[slot];
        tracked.before.position += motion.position - tracked.after.position;
        let is_pulled_anew = tracked.body.acceleration != body.acceleration;
        tracked.body = *body;
        tracked.after = motion;
        if let Some(handle) = tracked.handle {
            if is_pulled_anew {
                self.engine.retune(handle, body);
            }
            self.engine.update(handle, body, motion);
        }
        if let Some(nearby) = self.nearby.as_mut().filter(|_| !body.passes) {
            nearby.insert(slot, motion.position, body.reach());
        }
    }

    fn drive(&mut self, drives: &[Drive], _: f64) {
        drives.iter().for_each(|drive| self.apply_drive(drive));
    }

    fn set_joints(&mut self, joints: &[Link], _: f64) {
        self.replace_joints(joints);
    }

    fn take_joint_report(&mut self) -> JointReport {
        std::mem::take(&mut self.joint_report)
    }

    fn note_wedged(&mut self, slot: usize) {
        self.bodies[slot].is_wedged = true;
    }

    fn change_trajectory(&mut self, index: usize, time: f64) {
        self.scenery.note_change(index, time);
    }

    fn change_table(&mut self, who: ContactTarget, from: TableId, to: TableId, _: f64) {
        self.regroup(who, from, to);
    }

    fn take_back(&mut self, removed: ContactTarget) {
        late_hits::take_back(self, removed);
    }

    fn remove(&mut self, slot: usize) {
        if let Some(handle) = self.bodies[slot].handle.take() {
            self.engine.remove(handle);
        }
        self.contacts
            .retain(|contact| contact.slot != slot && contact.other != ContactTarget::Body(slot));
    }

    fn remove_obstacle(&mut self, index: usize) {
        self.scenery.remove(index);
        self.engine.remove_obstacle(index);
        self.contacts
            .retain(|contact| contact.other != ContactTarget::Obstacle(index));
    }

    fn compact(&mut self) {
        let kept: Vec<usize> = self.live().map(|(slot, _)| slot).collect();
        let moved = |slot: usize| kept.partition_point(|&old| old < slot);
        for contact in &mut self.contacts {
            contact.slot = moved(contact.slot);
            if let ContactTarget::Body(slot) = &mut contact.other {
                *slot = moved(*slot);
            }
        }
        // These name bodies by their old slots.
        self.pushes.clear();
        self.handed_over.clear();
        let is_alive: Vec<bool> = self
            .bodies
            .iter()
            .map(|tracked| tracked.handle.is_some())
            .collect();
        retain_where(&mut self.bodies, &is_alive);
        for (slot, tracked) in self.bodies.iter().enumerate() {
            if let Some(handle) = tracked.handle {
                self.engine.renumber(handle, slot);
            }
        }
        self.nearby = None;
    }

    fn near(&mut self, centre: Vec2, radius: f64) -> Vec<usize> {
        self.slots_near(centre, radius)
    }

    /// Any overlap but a pinch is being eased apart.
    fn is_passing_through(&self, slot: usize, other: ContactTarget, _: f64) -> bool {
        let id = self.bodies[slot].id;
        match other {
            ContactTarget::Obstacle(obstacle) => self.pinches.through.contains(&(id, obstacle)),
            ContactTarget::Body(other) => self
                .passing
                .contains(&(id.min(self.bodies[other].id), id.max(self.bodies[other].id))),
            ContactTarget::Wall(_) => false,
        }
    }

    fn effort(&self) -> u64 {
        self.steps
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        let pinch = self.pinches.first.map(|pinch| pinch.warning(&self.setup));
        [
            pinch,
            self.accuracy.mass_ratio.clone(),
            self.accuracy.rattling.clone(),
            self.accuracy.overlap.clone(),
            self.accuracy.stretch.clone(),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}
