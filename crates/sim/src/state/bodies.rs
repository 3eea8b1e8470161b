//! Adds, changes and removes bodies, in the solver and in every list that has their slots.

use carom_base::geom::Vec2;
use carom_model::{Body, Item, Motion, TableId};
use carom_physics::ContactTarget;

use super::state::{Change, State};
use crate::log::EventKind;
use crate::timers::{ItemId, Timer};

impl State {
    /// Returns its slot.
    pub(crate) fn add(&mut self, mut body: Body, vars: &[f64]) -> usize {
        let mut start = body.start;
        body.restrain(&mut start);
        body.start = start;
        let slot = self.population.add(body.clone(), vars, self.time);
        let id = self.population.id(slot);
        self.solver.insert(id, &body, self.time);
        if self.scene.has_mechanics() {
            self.mechanics.note_birth(slot, &body, &self.scene);
        }
        self.note_parts_at_birth(id, &body);
        self.enter(Item::Body(slot), None);
        self.enter(Item::Body(slot), Some(body.table_id()));
        self.note(Change::Born(Item::Body(slot)));
        if body.lifetime.is_finite() {
            self.timers.set(self.time + body.lifetime, Timer::Death(id));
        }
        if self.log.record.positions {
            self.log.positions.push(body.start.position);
        }
        slot
    }

    /// Gives a body another size, mass or motion. A part has no motion of its own, and goes with its owner.
    pub(crate) fn update(&mut self, slot: usize, mut body: Body, mut motion: Motion) {
        body.restrain(&mut motion);
        if let (Some(mount), Item::Body(owner)) = (&body.mount, self.owner_of(Item::Body(slot))) {
            motion = mount.motion(&self.acting_motion(owner));
        }
        if self.scene.has_mechanics() {
            self.mechanics.note_change(slot);
            if self.mechanics.loads[slot].has_joint {
                let present = self.acting_motion(slot);
                if (present.position, present.angle) != (motion.position, motion.angle) {
                    self.mechanics.pending.displaced.push(slot);
                }
                self.release_joints();
            }
        }
        let is_jump = self.visuals.is_some() && {
            let shift = motion.position - self.acting_motion(slot).position;
            self.breaks_track(slot, shift.length())
        };
        self.mark_track(Item::Body(slot), false);
        *self.population.body_mut(slot) = body.clone();
        self.solver.update(slot, &body, motion, self.time);
        self.mark_track(Item::Body(slot), is_jump);
        self.update_totals(Item::Body(slot));
        self.note(Change::Moved(Item::Body(slot)));
        for part in self.parts_of(slot) {
            self.update(part, self.population.body(part).clone(), motion);
        }
    }

    /// Before a change to a linked body. The solver is given its joints again before time moves on.
    pub(crate) fn release_joints(&mut self) {
        if !std::mem::replace(&mut self.mechanics.pending.needs_joining, true) {
            self.solver.release_joints(self.time);
        }
    }

    pub(crate) fn set_gravity(&mut self, gravity: Vec2) {
        let before = std::mem::replace(&mut self.gravity, gravity);
        for slot in self.population.slots().filter(|_| gravity != before) {
            if self.population.is_alive(slot) {
                let body = self.population.body(slot).clone();
                self.update(
                    slot,
                    Body {
                        acceleration: body.acceleration - before + gravity,
                        ..body
                    },
                    self.acting_motion(slot),
                );
            }
        }
    }

    /// Does nothing to a body that is gone already.
    pub(crate) fn remove(&mut self, slot: usize) {
        if self.population.is_alive(slot) {
            self.retire(slot);
            self.solver.take_back(ContactTarget::Body(slot));
            self.solver.remove(slot, self.time);
        }
    }

    /// For a living body that has left the canvas. What it last touched out there is left as it is.
    pub(crate) fn remove_at_edge(&mut self, slot: usize) {
        self.retire(slot);
        self.solver.remove(slot, self.time);
    }

    pub(super) fn retire(&mut self, slot: usize) {
        let item = Item::Body(slot);
        self.parts_of(slot)
            .into_iter()
            .for_each(|part| self.remove(part));
        if let Some(mount) = &self.population.body(slot).mount {
            self.parts.remove(&(mount.owner, self.population.id(slot)));
        }
        self.release_visuals(item);
        self.leave(item, None);
        self.leave(item, self.table_of(item));
        self.population.remove(slot);
        if self.scene.has_mechanics() {
            self.mechanics.note_removal(self.population.body(slot));
            if self.mechanics.loads[slot].has_link {
                self.release_joints();
            }
        }
        self.update_totals(item);
        self.note(Change::Removed(item));
        self.log_event(EventKind::Remove, slot, None, None);
        if self.log.record.positions {
            self.log.positions[self.population.id(slot)] =
                self.wrap().on_canvas(self.motion(slot).position);
        }
    }

    /// Closes up the slots of removed bodies. The order of events within an instant depends on the slots, so this is
    /// only for between instants.
    pub(crate) fn compact(&mut self) {
        if self.scene.has_links() {
            self.release_joints();
        }
        let kept = self.population.compact();
        if self.scene.has_mechanics() {
            self.mechanics.compact(&kept);
        }
        self.solver.compact();
        self.started_solver.take();
        self.rosters.compact(&kept);
        for total in self.totals.values_mut() {
            if total.aggregate.group.is_none_or(TableId::is_bodies) {
                total.compact(&kept);
            }
        }
        self.timers.retain(|timer| match timer {
            Timer::Death(id) | Timer::Rule(_, ItemId::Body(id)) => {
                self.population.slot_of(id).is_some()
            }
            _ => true,
        });
    }
}
