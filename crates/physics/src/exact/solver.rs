//! The exact solver as the world sees it.

use super::reactions::Statics;
use carom_base::error::{Diagnostic, Result};
use carom_base::geom::Vec2;
use carom_model::{Body, Motion, TableId};

use super::balls::{Ball, BallDetails};
use super::budget::LOOKS_PER_CONTACT;
use super::events::Exact;
use super::geometry::path::Path;
use super::prefetch::MANY_BALLS;
use super::queue::{Prediction, PredictionKind};
use super::shrinkage::keep_shrinkage_if_needed;
use crate::links::Link;
use crate::scenery::Scenery;
use crate::solver::{Contact, ContactTarget, Drive, JointReport, Reactions, Solver, retain_where};

impl Exact {
    fn catch_up(&mut self, time: f64) {
        self.balls.now = time;
        self.schedule.last_handled =
            self.schedule
                .last_handled
                .max(Prediction::new(time, PredictionKind::Crossing, 0, 0));
    }

    /// After the world has given a ball a new path at `time`.
    fn track(&mut self, ball: usize, time: f64) {
        self.catch_up(time);
        self.balls.top_speed = self
            .balls
            .top_speed
            .max(self.balls.paths[ball].velocity.length());
        self.schedule.needs_rebuild |= ball >= self.schedule.queue.capacity();
        // Until the first search, nothing asks what is near.
        if self.balls.is_in_grid(ball) && self.schedule.queue.capacity() > 4 {
            self.schedule.grid.insert(
                ball,
                self.balls.paths[ball].position,
                self.balls.paths[ball].radius,
            );
            if self.schedule.grid.is_outgrown() {
                self.schedule.rebuild_grid(&self.balls);
                self.schedule.needs_rebuild = true;
            }
        }
        if !self.schedule.needs_rebuild {
            self.schedule.predict(&mut self.balls, &self.scenery, ball);
        }
    }
}

fn moving_mass(body: &Body) -> f64 {
    if body.is_fixed {
        f64::INFINITY
    } else {
        body.mass
    }
}

impl Solver for Exact {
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
        if until > self.balls.now
            && let Some(hit) = self.hits.pop_front()
        {
            return Ok(Some(hit));
        }
        self.schedule.refresh(&mut self.balls, &self.scenery)?;
        loop {
            let event = self.schedule.queue.first();
            if let Some(&(bits, assembly)) = self.driving.due.first()
                && f64::from_bits(bits) < until.min(event.time())
            {
                self.catch_up(f64::from_bits(bits));
                self.driving.step_assembly(
                    &mut self.balls,
                    &self.scenery,
                    &mut self.schedule,
                    assembly,
                );
                let slot = self.driving.assemblies[assembly].members[0].slot;
                self.schedule.budget.check(
                    &self.balls,
                    &self.scenery,
                    Prediction::new(self.balls.now, PredictionKind::Recheck, slot, 0),
                )?;
                continue;
            }
            if event.time() >= until {
                return Ok(None);
            }
            let contact = self.handle(event);
            if self.balls.states.len() >= MANY_BALLS {
                self.prefetcher
                    .fetch_after(&self.balls, &self.schedule, event);
            }
            self.schedule
                .budget
                .check(&self.balls, &self.scenery, event)?;
            if contact.is_some() {
                return Ok(contact);
            }
        }
    }

    fn acting_time(&self, time: f64) -> f64 {
        time
    }

    fn motion(&self, slot: usize, time: f64) -> Motion {
        let path = &self.balls.paths[slot];
        let BallDetails {
            turned_at,
            angle,
            spin,
            ..
        } = &self.balls.details[slot];
        let coasting = path.velocity_at(time);
        Motion {
            position: path.position_at(time),
            velocity: self
                .driving
                .velocity_from_jerk(&self.balls, slot, time)
                .map_or(coasting, |more| coasting + more),
            angle: angle + spin * (time - turned_at),
            spin: *spin,
        }
    }

    fn insert(&mut self, id: usize, body: &Body, time: f64) {
        let Motion {
            position,
            velocity,
            angle,
            spin,
        } = body.start;
        self.balls.paths.push(Path {
            position,
            velocity,
            acceleration: body.acceleration,
            since: time,
            radius: body.radius,
        });
        self.balls.details.push(BallDetails {
            id,
            born: time,
            table: body.table_id(),
            turned_at: time,
            wound_up: 0,
            angle,
            spin,
            shrinkage: 0.0,
            through: None,
            last_sensed: None,
        });
        self.balls.states.push(Ball {
            next: Prediction::NEVER,
            mass: moving_mass(body),
            restitution: body.restitution,
            last_contact: f64::NEG_INFINITY,
            changed_at: 0,
            paired_at: 0,
            tight_contacts: 0,
            hops_since_nudge: 0,
            is_settled: false,
            passes: body.passes,
            is_alive: true,
            gets_kicks: false,
        });
        if self.balls.setup.has_drives {
            self.driving.balls.push(Default::default());
        }
        self.track(self.balls.states.len() - 1, time);
    }

    fn update(&mut self, slot: usize, body: &Body, motion: Motion, time: f64) {
        let Motion {
            position,
            velocity,
            angle,
            spin,
        } = motion;
        let present = self.motion(slot, time);
        if (angle, spin) != (present.angle, present.spin) {
            let details = &mut self.balls.details[slot];
            details.angle = angle;
            details.spin = spin;
            details.turned_at = time;
        }
        self.balls.paths[slot] = Path {
            position,
            velocity,
            acceleration: body.acceleration,
            since: time,
            radius: body.radius,
        };
        keep_shrinkage_if_needed(&mut self.balls, &self.scenery, &self.schedule.grid, slot);
        self.balls.states[slot].mass = moving_mass(body);
        self.balls.note_change(slot);
        self.schedule.grid.remove(slot);
        self.track(slot, time);
    }

    fn coasting_velocity(&self, slot: usize, time: f64) -> Vec2 {
        self.balls.paths[slot].velocity_at(time)
    }

    fn drive(&mut self, drives: &[Drive], time: f64) {
        self.catch_up(time);
        self.driving
            .apply_drives(&mut self.balls, &self.scenery, &mut self.schedule, drives);
    }

    fn release_joints(&mut self, time: f64) {
        self.catch_up(time);
        self.driving
            .dissolve_assemblies(&mut self.balls, &self.scenery, &mut self.schedule);
    }

    fn set_joints(&mut self, joints: &[Link], time: f64) {
        self.catch_up(time);
        self.driving
            .assemble(&mut self.balls, &self.scenery, &mut self.schedule, joints);
    }

    fn take_joint_report(&mut self) -> JointReport {
        std::mem::take(&mut self.driving.report)
    }

    fn change_trajectory(&mut self, index: usize, time: f64) {
        self.catch_up(time);
        self.scenery.note_change(index, time);
        self.schedule.needs_predicting = true;
    }

    /// Searches start again from the present, so what it overlaps now is passed until they are apart.
    fn change_table(&mut self, who: ContactTarget, _: TableId, to: TableId, time: f64) {
        match who {
            ContactTarget::Body(slot) => {
                self.balls.details[slot].table = to;
                self.balls.paths[slot] = self.balls.paths[slot].from(time);
                self.balls.note_change(slot);
                self.schedule.grid.remove(slot);
                self.track(slot, time);
            }
            ContactTarget::Obstacle(index) => self.change_trajectory(index, time),
            ContactTarget::Wall(_) => {}
        }
    }

    fn remove(&mut self, slot: usize, _: f64) {
        self.balls.states[slot].is_alive = false;
        self.hits
            .retain(|hit| hit.slot != slot && hit.other != ContactTarget::Body(slot));
        self.balls.note_change(slot);
        self.schedule.grid.remove(slot);
        if slot < self.schedule.queue.capacity() {
            self.schedule.queue.set(slot, Prediction::NEVER);
        }
    }

    fn remove_obstacle(&mut self, index: usize, _: f64) {
        self.scenery.remove(index);
        self.hits
            .retain(|hit| hit.other != ContactTarget::Obstacle(index));
    }

    fn compact(&mut self) {
        let is_alive: Vec<bool> = self.balls.states.iter().map(|ball| ball.is_alive).collect();
        let moved = |slot: usize| {
            is_alive[..slot]
                .iter()
                .filter(|&&is_alive| is_alive)
                .count()
        };
        for hit in &mut self.hits {
            hit.slot = moved(hit.slot);
            if let ContactTarget::Body(slot) = &mut hit.other {
                *slot = moved(*slot);
            }
        }
        retain_where(&mut self.balls.paths, &is_alive);
        retain_where(&mut self.balls.states, &is_alive);
        retain_where(&mut self.balls.details, &is_alive);
        retain_where(&mut self.driving.balls, &is_alive);
        self.schedule.rebuild_grid(&self.balls);
        self.schedule.needs_rebuild = true;
    }

    fn near(&mut self, centre: Vec2, radius: f64) -> Vec<usize> {
        let mut neighbours = Vec::new();
        self.schedule.grid.near(centre, radius, &mut neighbours);
        neighbours.iter().map(|&ball| ball as usize).collect()
    }

    fn is_passing_through(&self, slot: usize, other: ContactTarget, overlap: f64) -> bool {
        let other_shrinkage = match other {
            ContactTarget::Body(other) => self.balls.details[other].shrinkage,
            ContactTarget::Wall(_) | ContactTarget::Obstacle(_) => 0.0,
        };
        overlap > self.balls.slack() + self.balls.details[slot].shrinkage + other_shrinkage
    }

    fn reactions(&self, slot: usize, time: f64) -> Reactions {
        if !self.balls.states[slot].is_settled && self.driving.member(slot).is_none() {
            return Reactions::default();
        }
        Statics::around(self, slot, time).reactions()
    }

    fn joint_force(&self, joint: &Link, time: f64) -> f64 {
        let member = joint
            .slots()
            .find(|&slot| self.driving.member(slot).is_some());
        member.map_or(0.0, |slot| {
            Statics::around(self, slot, time).tension(joint.id)
        })
    }

    fn effort(&self) -> u64 {
        self.schedule.budget.effort / LOOKS_PER_CONTACT
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        self.pinches
            .first
            .iter()
            .map(|pinch| pinch.warning(&self.balls.setup))
            .collect()
    }
}
