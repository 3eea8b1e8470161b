//! The rigid solver: Rapier, stepped at a fixed rate. Its types go no further than this folder.
//!
//! It is always up to one step ahead of the world. Times within that step are interpolated, its contacts are
//! handed over one by one at their own times, and changes take hold at its end.

mod clusters;
mod contacts;
mod engine;
mod guards;
mod hooks;
mod sensing;

use std::collections::VecDeque;

use super::solver::{Contact, Other, Solver, Watch, retain_where};
use crate::error::{Error, Result};
use crate::geom::{Crowd, Vec2};
use crate::scene::{Body, Motion, Scene};
use engine::{Engine, Handle};

/// Steps per second.
const RATE: f64 = 200.0;
/// Up to this restitution, the errors of a bounce die away unaided.
const LIVELY: f64 = 0.5;
/// A ball inside a ring is rolling, not bouncing, until it closes this many times faster than the curve explains.
const ROLLING_MARGIN: f64 = 1.5;
/// A body that has gained speed for this many steps in a row is not at rest, however slow it still is.
const GAINING_STEPS: u32 = 50;
/// Bodies written on top of each other make a contact for every pair; past this many there is no memory for them.
const MAX_OVERLAPS: usize = 500_000;

pub struct Rigid<'a> {
    scene: &'a Scene,
    watch: Watch,
    engine: Engine,
    /// By slot.
    bodies: Vec<Tracked>,
    is_removed: Vec<bool>,
    steps: u64,
    /// The last step's contacts that are still to be handed over, in order of time.
    contacts: VecDeque<Contact>,
    /// The solid bodies at the end of the last step; built when first asked for.
    crowd: Option<Crowd>,
    touches: contacts::Touches,
    first_pinch: Option<(usize, usize, f64)>,
}

struct Tracked {
    id: usize,
    body: Body,
    /// `None` once removed.
    handle: Option<Handle>,
    /// At the start and at the end of the last step.
    before: Motion,
    after: Motion,
    /// The first step that it takes part in.
    first_step: u64,
    /// The steps in a row in which it has gained speed.
    gaining: u32,
}

impl Tracked {
    /// At a `fraction` of the last step.
    fn at(&self, fraction: f64) -> Motion {
        if fraction >= 1.0 {
            return self.after;
        }
        let before = &self.before;
        let after = &self.after;
        Motion {
            position: before.position + (after.position - before.position) * fraction,
            velocity: before.velocity + (after.velocity - before.velocity) * fraction,
            angle: before.angle + (after.angle - before.angle) * fraction,
            spin: before.spin + (after.spin - before.spin) * fraction,
        }
    }
}

impl<'a> Rigid<'a> {
    pub fn new(scene: &'a Scene, watch: Watch) -> Rigid<'a> {
        Rigid {
            scene,
            watch,
            engine: Engine::new(scene),
            bodies: Vec::new(),
            is_removed: vec![false; scene.arena.obstacles.len()],
            steps: 0,
            contacts: VecDeque::new(),
            crowd: None,
            touches: contacts::Touches::default(),
            first_pinch: None,
        }
    }

    /// The time after a number of steps.
    fn time(&self, steps: f64) -> f64 {
        steps * self.scene.clock.second / RATE
    }

    /// The time at a `fraction` of the last step.
    fn time_within(&self, fraction: f64) -> f64 {
        self.time(self.steps as f64 - 1.0 + fraction)
    }

    fn live(&self) -> impl Iterator<Item = (usize, &Tracked)> {
        self.bodies
            .iter()
            .enumerate()
            .filter(|(_, tracked)| tracked.handle.is_some())
    }

    fn crowd(&mut self) -> &Crowd {
        let crowd = self.crowd.take().unwrap_or_else(|| {
            let mut crowd = Crowd::new(self.bodies.len() + 64);
            for (slot, tracked) in self.live().filter(|(_, tracked)| !tracked.body.passes) {
                crowd.insert(slot, tracked.after.position, tracked.body.reach());
            }
            crowd
        });
        self.crowd.insert(crowd)
    }

    /// Bodies on the very same spot have no direction to part in, so each is given its own.
    fn part_overlaps(&mut self) -> Result<()> {
        let mut overlaps = 0;
        for slot in 0..self.bodies.len() {
            let Tracked {
                id,
                body,
                handle: Some(handle),
                after,
                ..
            } = self.bodies[slot]
            else {
                continue;
            };
            let others = if body.passes {
                Vec::new()
            } else {
                self.near(after.position, body.core() / 2.0)
            };
            overlaps += others.len().saturating_sub(1);
            if overlaps > 2 * MAX_OVERLAPS + 20 * self.bodies.len() {
                let message = format!(
                    "{}: too many collisions at 0 s, between body {id} and those on top of it",
                    self.scene.name
                );
                return Err(Error::failed(message).hint(format!(
                    "the budget is {MAX_OVERLAPS} overlapping pairs: spread them out"
                )));
            }
            if others
                .iter()
                .any(|&other| other != slot && self.bodies[other].after.position == after.position)
            {
                const GOLDEN_ANGLE: f64 = 137.507_764_050_037_85;
                let nudge = Vec2::from_degrees(GOLDEN_ANGLE * id as f64)
                    * (0.001 * body.core() * (1.0 + (id % 64) as f64).sqrt());
                self.engine.update(
                    handle,
                    &body,
                    Motion {
                        position: after.position + nudge,
                        ..after
                    },
                );
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        if self.steps == 0 {
            self.part_overlaps()?;
        }
        self.steps += 1;
        for tracked in self.bodies.iter().filter(|tracked| tracked.body.drag > 0.0) {
            tracked.handle.inspect(|&handle| {
                self.engine
                    .set_force(handle, &tracked.body, tracked.after.velocity)
            });
        }
        self.engine.step(self.scene, self.time(self.steps as f64));
        self.crowd = None;
        for tracked in &mut self.bodies {
            tracked.before = tracked.after;
            let Some(handle) = tracked.handle else {
                continue;
            };
            tracked.after = self.engine.follow(handle, &tracked.body, &tracked.before);
            let gains = tracked.after.velocity.length_squared()
                > (1.0 + 1e-4) * tracked.before.velocity.length_squared();
            tracked.gaining = if gains { tracked.gaining + 1 } else { 0 };
            if tracked.gaining >= GAINING_STEPS {
                self.engine.keep_awake(handle);
            }
        }
        let mut contacts = self.solid_contacts();
        self.stop_leaks(&mut contacts);
        self.hold_within_walls();
        self.sense(&mut contacts);
        let rank = |other| match other {
            Other::Body(slot) => (0, slot),
            Other::Wall(side) => (1, side as usize),
            Other::Obstacle(index) => (2, index),
        };
        contacts.sort_by_key(|one| {
            (
                one.time.to_bits(),
                one.kind as u8,
                rank(one.other).0,
                one.slot,
                rank(one.other).1,
            )
        });
        self.contacts.extend(contacts);
        Ok(())
    }
}

impl Solver for Rigid<'_> {
    fn advance(&mut self, until: f64) -> Result<Option<Contact>> {
        loop {
            match self.contacts.front() {
                Some(contact) if contact.time < until => return Ok(self.contacts.pop_front()),
                None if until > self.time(self.steps as f64) => self.step()?,
                _ => return Ok(None),
            }
        }
    }

    fn acting_time(&self, _: f64) -> f64 {
        self.time(self.steps as f64)
    }

    fn motion(&self, slot: usize, time: f64) -> Motion {
        let tracked = &self.bodies[slot];
        let step = self.time(1.0);
        let fraction = 1.0 - (self.acting_time(time) - time) / step;
        let motion = tracked.at(fraction);
        // A bounce is sudden: a blend of the velocities either side of it would be one that the body never had.
        let smooth = 4.0
            * (tracked.body.acceleration.length() + tracked.body.drag * motion.velocity.length())
            * step;
        let is_sudden =
            fraction < 1.0 && (tracked.after.velocity - tracked.before.velocity).length() > smooth;
        if is_sudden {
            Motion {
                velocity: tracked.before.velocity,
                spin: tracked.before.spin,
                ..motion
            }
        } else {
            motion
        }
    }

    fn insert(&mut self, id: usize, body: &Body, _: f64) {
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
        });
        if let Some(crowd) = self.crowd.as_mut().filter(|_| !body.passes) {
            crowd.insert(slot, body.start.position, body.reach());
        }
    }

    fn update(&mut self, slot: usize, body: &Body, motion: Motion, _: f64) {
        let tracked = &mut self.bodies[slot];
        tracked.before.position += motion.position - tracked.after.position;
        tracked.body = *body;
        tracked.after = motion;
        tracked
            .handle
            .inspect(|&handle| self.engine.update(handle, body, motion));
        if let Some(crowd) = self.crowd.as_mut().filter(|_| !body.passes) {
            crowd.insert(slot, motion.position, body.reach());
        }
    }

    fn remove(&mut self, slot: usize) {
        self.bodies[slot]
            .handle
            .take()
            .inspect(|&handle| self.engine.remove(handle));
        self.contacts
            .retain(|contact| contact.slot != slot && contact.other != Other::Body(slot));
    }

    fn remove_obstacle(&mut self, index: usize) {
        self.is_removed[index] = true;
        self.engine.remove_obstacle(index);
        self.contacts
            .retain(|contact| contact.other != Other::Obstacle(index));
    }

    fn compact(&mut self) {
        let kept: Vec<usize> = self.live().map(|(slot, _)| slot).collect();
        let moved = |slot: usize| kept.partition_point(|&old| old < slot);
        for contact in &mut self.contacts {
            contact.slot = moved(contact.slot);
            if let Other::Body(slot) = &mut contact.other {
                *slot = moved(*slot);
            }
        }
        let is_alive: Vec<bool> = self
            .bodies
            .iter()
            .map(|tracked| tracked.handle.is_some())
            .collect();
        retain_where(&mut self.bodies, &is_alive);
        for (slot, tracked) in self.bodies.iter().enumerate() {
            tracked
                .handle
                .inspect(|&handle| self.engine.renumber(handle, slot));
        }
        self.crowd = None;
    }

    fn near(&mut self, centre: Vec2, radius: f64) -> Vec<usize> {
        let mut slots = Vec::new();
        self.crowd().search(centre, radius, |slot| slots.push(slot));
        slots
    }

    fn contact_depth(&self) -> f64 {
        self.engine.typical_radius / 4.0
    }

    fn first_pinch(&self) -> Option<(usize, usize, f64)> {
        self.first_pinch
    }
}
