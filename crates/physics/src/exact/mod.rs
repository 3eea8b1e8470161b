//! The exact solver: it moves from one collision to the next, at its true time.
//!
//! Each ball has its own clock and one next event. An event with a partner whose path has since changed is stale,
//! and only causes a new search.

mod assembly;
mod bounce;
mod budget;
mod driving;
mod events;
mod grid;
mod jointed_bounce;
mod kicks;
mod path;
mod predict;
mod prefetch;
mod queue;
mod search;
mod shrinkage;
mod state;
mod surface;
mod touch;

pub use state::Exact;

use carom_base::error::{Diagnostic, Result};
use carom_base::geom::Vec2;
use carom_model::{Body, Motion, TableId};

use crate::links::Link;
use crate::scenery::Scenery;
use crate::solver::{Contact, ContactTarget, Drive, JointReport, Solver, retain_where};
use path::Path;
use queue::{Prediction, PredictionKind, Queue};
use state::{Ball, BallDetails};

impl Exact {
    fn rebuild(&mut self) -> Result<()> {
        self.rebuild_grid();
        self.queue = Queue::new(self.balls.len() + self.balls.len() / 2 + 16);
        self.needs_rebuild = false;
        self.predict_all()
    }

    fn predict_all(&mut self) -> Result<()> {
        self.needs_predicting = false;
        for ball in 0..self.balls.len() {
            if self.balls[ball].is_alive {
                self.predict(ball);
                self.check_budget(Prediction::new(self.now, PredictionKind::Recheck, ball, 0))?;
            }
        }
        Ok(())
    }

    fn catch_up(&mut self, time: f64) {
        self.now = time;
        self.last_handled =
            self.last_handled
                .max(Prediction::new(time, PredictionKind::Crossing, 0, 0));
    }

    /// After the world has given a ball a new path at `time`.
    fn track(&mut self, ball: usize, time: f64) {
        self.catch_up(time);
        self.top_speed = self.top_speed.max(self.paths[ball].velocity.length());
        self.needs_rebuild |= ball >= self.queue.capacity();
        // Until the first search, nothing asks what is near.
        if self.is_in_grid(ball) && self.queue.capacity() > 4 {
            self.grid
                .insert(ball, self.paths[ball].position, self.paths[ball].radius);
            if self.grid.is_outgrown() {
                self.rebuild_grid();
                self.needs_rebuild = true;
            }
        }
        if !self.needs_rebuild {
            self.predict(ball);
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
        if self.needs_rebuild {
            self.rebuild()?;
        } else if self.needs_predicting {
            self.predict_all()?;
        }
        loop {
            let event = self.queue.first();
            if let Some(&(bits, assembly)) = self.driving.due.first()
                && f64::from_bits(bits) < until.min(event.time())
            {
                self.catch_up(f64::from_bits(bits));
                self.step_assembly(assembly);
                let slot = self.driving.assemblies[assembly].members[0].slot;
                self.check_budget(Prediction::new(self.now, PredictionKind::Recheck, slot, 0))?;
                continue;
            }
            if event.time() >= until {
                return Ok(None);
            }
            let contact = self.handle(event);
            if self.balls.len() >= prefetch::MANY_BALLS {
                self.prefetch_after(event);
            }
            self.check_budget(event)?;
            if contact.is_some() {
                return Ok(contact);
            }
        }
    }

    fn acting_time(&self, time: f64) -> f64 {
        time
    }

    fn motion(&self, slot: usize, time: f64) -> Motion {
        let path = &self.paths[slot];
        let BallDetails {
            turned_at,
            angle,
            spin,
            ..
        } = &self.details[slot];
        let coasting = path.velocity_at(time);
        Motion {
            position: path.position_at(time),
            velocity: self
                .velocity_from_jerk(slot, time)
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
        self.paths.push(Path {
            position,
            velocity,
            acceleration: body.acceleration,
            since: time,
            radius: body.radius,
        });
        self.details.push(BallDetails {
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
        self.balls.push(Ball {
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
        });
        if self.setup.has_drives {
            self.driving.balls.push(Default::default());
        }
        self.track(self.balls.len() - 1, time);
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
            let details = &mut self.details[slot];
            details.angle = angle;
            details.spin = spin;
            details.turned_at = time;
        }
        self.paths[slot] = Path {
            position,
            velocity,
            acceleration: body.acceleration,
            since: time,
            radius: body.radius,
        };
        self.keep_shrinkage_if_needed(slot);
        self.balls[slot].mass = moving_mass(body);
        self.note_change(slot);
        self.grid.remove(slot);
        self.track(slot, time);
    }

    fn coasting_velocity(&self, slot: usize, time: f64) -> Vec2 {
        self.paths[slot].velocity_at(time)
    }

    fn drive(&mut self, drives: &[Drive], time: f64) {
        self.catch_up(time);
        self.apply_drives(drives);
    }

    fn release_joints(&mut self, time: f64) {
        self.catch_up(time);
        self.dissolve_assemblies();
    }

    fn set_joints(&mut self, joints: &[Link], time: f64) {
        self.catch_up(time);
        self.assemble(joints);
    }

    fn take_joint_report(&mut self) -> JointReport {
        std::mem::take(&mut self.driving.report)
    }

    fn change_trajectory(&mut self, index: usize, time: f64) {
        self.catch_up(time);
        self.scenery.note_change(index, time);
        self.needs_predicting = true;
    }

    /// Searches start again from the present, so what it overlaps now is passed until they are apart.
    fn change_table(&mut self, who: ContactTarget, _: TableId, to: TableId, time: f64) {
        match who {
            ContactTarget::Body(slot) => {
                self.details[slot].table = to;
                self.paths[slot] = self.paths[slot].from(time);
                self.note_change(slot);
                self.grid.remove(slot);
                self.track(slot, time);
            }
            ContactTarget::Obstacle(index) => self.change_trajectory(index, time),
            ContactTarget::Wall(_) => {}
        }
    }

    fn remove(&mut self, slot: usize) {
        self.balls[slot].is_alive = false;
        self.note_change(slot);
        self.grid.remove(slot);
        if slot < self.queue.capacity() {
            self.queue.set(slot, Prediction::NEVER);
        }
    }

    fn remove_obstacle(&mut self, index: usize) {
        self.scenery.remove(index);
    }

    fn compact(&mut self) {
        let is_alive: Vec<bool> = self.balls.iter().map(|ball| ball.is_alive).collect();
        retain_where(&mut self.paths, &is_alive);
        retain_where(&mut self.balls, &is_alive);
        retain_where(&mut self.details, &is_alive);
        retain_where(&mut self.driving.balls, &is_alive);
        self.rebuild_grid();
        self.needs_rebuild = true;
    }

    fn near(&mut self, centre: Vec2, radius: f64) -> Vec<usize> {
        self.neighbours.clear();
        self.grid.near(centre, radius, &mut self.neighbours);
        self.neighbours.iter().map(|&ball| ball as usize).collect()
    }

    fn is_passing_through(&self, slot: usize, other: ContactTarget, overlap: f64) -> bool {
        let other_shrinkage = match other {
            ContactTarget::Body(other) => self.details[other].shrinkage,
            ContactTarget::Wall(_) | ContactTarget::Obstacle(_) => 0.0,
        };
        overlap > self.slack() + self.details[slot].shrinkage + other_shrinkage
    }

    fn effort(&self) -> u64 {
        self.effort / budget::LOOKS_PER_CONTACT
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        self.first_pinch
            .iter()
            .map(|pinch| pinch.warning(&self.setup))
            .collect()
    }
}
