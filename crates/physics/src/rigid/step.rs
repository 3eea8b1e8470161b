//! One step: Rapier's, then the corrections to it, then the contacts to report.

use carom_base::error::Result;

use super::clusters::Clusters;
use super::corrections::{
    coincident, energy, fast_spin, leaks, parabola, pinch, ring_rolling, rope_snap, sinking,
    slow_start, speed_limit, true_bounce, wedged_blocks,
};
use super::push::{self, ContactImpulse};
use super::state::Rigid;
use crate::solver::{Contact, ContactTarget};
use crate::stepping;

impl Rigid {
    pub fn step(&mut self) -> Result<()> {
        if self.steps == 0 {
            coincident::part(self)?;
        }
        self.step_length = self.next_step_length();
        self.engine.pace.rate = self.engine.whole_pace.rate / self.step_length;
        self.elapsed += self.step_length;
        self.steps += 1;
        self.handed_over.clear();
        self.move_bodies();
        let mut contacts = self.follow_pushes();
        leaks::stop(self, &mut contacts);
        sinking::hold_at_walls(self);
        if self.has_unequal_masses() {
            sinking::hold_at_obstacles(self);
        }
        for tracked in &mut self.bodies {
            tracked.solved_velocity = tracked.after.velocity;
        }
        self.end_passing_when_apart();
        self.check_accuracy();
        stepping::sense(self, &mut contacts);
        contacts.sort_by_key(stepping::order);
        self.contacts.extend(contacts);
        Ok(())
    }

    /// In whole steps: 1, or a power of a half. Parts never straddle the end of a whole step.
    fn next_step_length(&mut self) -> f64 {
        let parts = fast_spin::parts_needed(self).max(wedged_blocks::parts_needed(self));
        let mut length = 1.0;
        while length * parts > 1.0 || self.elapsed % length != 0.0 {
            length /= 2.0;
        }
        length
    }

    fn move_bodies(&mut self) {
        for tracked in self.bodies.iter().filter(|tracked| tracked.body.drag > 0.0) {
            if let Some(handle) = tracked.handle {
                self.engine
                    .set_force(handle, &tracked.body, tracked.after.velocity);
            }
        }
        let end = self.time(self.elapsed);
        self.engine.step(self.scenery.arena(), end);
        self.nearby = None;
        for tracked in &mut self.bodies {
            tracked.before = tracked.after;
            let Some(handle) = tracked.handle else {
                continue;
            };
            tracked.after = self.engine.motion(handle, &tracked.before);
            parabola::restore(&mut self.engine, handle, tracked);
            slow_start::keep_awake(&mut self.engine, handle, tracked);
        }
    }

    fn add_impulses(&mut self, pushes: &[ContactImpulse]) {
        for push in pushes {
            match push.other {
                ContactTarget::Wall(side) => self.scenery.add_wall_impulse(side, push.impulse),
                ContactTarget::Obstacle(index) => {
                    self.scenery.add_obstacle_impulse(index, push.impulse)
                }
                ContactTarget::Body(_) => {}
            }
        }
    }

    /// Applies the corrections that depend on what pushed on what, and returns the hits.
    fn follow_pushes(&mut self) -> Vec<Contact> {
        let needs_balancing = energy::applies(self);
        let needs_pushes = self.watch.hits
            || needs_balancing
            || self.has_unequal_masses()
            || self.setup.speeds.caps_collisions
            || self.engine.has_moving_obstacles()
            || self.engine.has_curves()
            || self.watch.impulses
            || !self.pinches.through.is_empty();
        if !needs_pushes {
            self.pushes.clear();
            return Vec::new();
        }
        let all: Vec<_> = self.engine.pushes().collect();
        let pushes = push::deepest(&all);
        let snaps = rope_snap::rebound(self);
        let broken = self
            .overloaded_joints(&all)
            .into_iter()
            .chain(snaps.broken)
            .collect();
        let clusters = Clusters::new(self, &pushes);
        if self.watch.impulses {
            self.add_impulses(&all);
        }
        true_bounce::correct(self, &pushes);
        speed_limit::hold_after_moving_obstacles(self, &pushes);
        pinch::let_through(self, &pushes, &clusters);
        ring_rolling::keep_speed(self, &pushes);
        if needs_balancing {
            energy::balance(self, &pushes, &snaps.slowed, &clusters);
        }
        if self.setup.speeds.caps_collisions {
            speed_limit::hold_after_any_push(self, &pushes);
        }
        self.break_joints(&broken);
        self.pushes = pushes;
        if self.watch.hits {
            self.find_hits(&all)
        } else {
            Vec::new()
        }
    }
}
