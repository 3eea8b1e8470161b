//! The forces that hold balls at rest, worked out only for those who ask.
//!
//! A resting ball hops, so this solver has no steady force of its own to tell. The force is the one that keeps each gap g
//! from closing: g″ ≥ 0 and λ ≥ 0, with one of them 0. It is found by projected Gauss–Seidel.

use std::collections::BTreeMap;

use carom_base::geom::{Gap, Rect, Vec2};

use super::events::Exact;
use crate::solver::{RESTING_DROP, Reactions};

/// How far ahead a gap is looked at, for its rate and its bend, seconds.
const LOOK_AHEAD: f64 = 1e-4;
/// Balls beyond this many from the one that is asked about count as fixed.
const MAX_BALLS: usize = 1000;
/// The sweeps end once none changes an acceleration by more than this share of the largest, or after so many.
const TOLERANCE: f64 = 1e-7;
const MAX_SWEEPS: usize = 5000;

struct Constraint {
    /// Places among the balls. The normal points toward the first.
    ends: [Option<usize>; 2],
    normal: Vec2,
    /// g″ if no ball accelerated.
    bend: f64,
    /// The joint's id, if it is one.
    joint: Option<usize>,
    is_rod: bool,
    force: f64,
}

/// The balls that rest on one another or are joined, and what holds them.
pub struct Statics<'a> {
    solver: &'a Exact,
    time: f64,
    slots: Vec<usize>,
    places: BTreeMap<usize, usize>,
    /// By place.
    accelerations: Vec<Vec2>,
    constraints: Vec<Constraint>,
}

impl<'a> Statics<'a> {
    /// For the ball in `slot`, which is not fixed.
    pub fn around(solver: &'a Exact, slot: usize, time: f64) -> Statics<'a> {
        let mut statics = Statics {
            solver,
            time,
            slots: Vec::new(),
            places: BTreeMap::new(),
            accelerations: Vec::new(),
            constraints: Vec::new(),
        };
        statics.place_of(slot);
        let mut assemblies = Vec::new();
        let mut next = 0;
        while let Some(&slot) = statics.slots.get(next) {
            if solver.balls.states[slot].is_settled {
                statics.add_contacts(next);
            }
            if let Some((assembly, _)) = solver.driving.member(slot)
                && !assemblies.contains(&assembly)
            {
                assemblies.push(assembly);
                statics.add_joints(assembly);
            }
            next += 1;
        }
        // Without contacts, the tensions that the joints have are right.
        if statics.constraints.iter().any(|held| held.joint.is_none()) {
            statics.solve();
        }
        statics
    }

    pub fn reactions(&self) -> Reactions {
        let mut sum = Reactions::default();
        for held in &self.constraints {
            let force = match held.ends {
                [Some(0), _] => held.normal * held.force,
                [_, Some(0)] => held.normal * -held.force,
                _ => continue,
            };
            match held.joint {
                Some(_) => sum.joints += force,
                None => sum.normal += force,
            }
        }
        sum
    }

    pub fn tension(&self, joint: usize) -> f64 {
        let found = self
            .constraints
            .iter()
            .find(|held| held.joint == Some(joint));
        found.map_or(0.0, |held| held.force)
    }

    /// `None` for a ball that counts as fixed.
    fn place_of(&mut self, slot: usize) -> Option<usize> {
        let Exact { balls, driving, .. } = self.solver;
        let member = driving.member(slot);
        let has_room = member.is_some() || self.slots.len() < MAX_BALLS;
        if !self.places.contains_key(&slot) && has_room && !balls.states[slot].is_fixed() {
            self.places.insert(slot, self.slots.len());
            self.slots.push(slot);
            self.accelerations.push(
                member.map_or(balls.paths[slot].acceleration, |(assembly, place)| {
                    driving.assemblies[assembly].members[place].free
                }),
            );
        }
        self.places.get(&slot).copied()
    }

    /// Where a ball would be after `elapsed`, if it did not accelerate.
    fn coasted(&self, slot: usize, elapsed: f64) -> Vec2 {
        let path = self.solver.balls.paths[slot].from(self.time);
        path.position + path.velocity * elapsed
    }

    /// A gap now, its rate and its bend, from what it is after some time.
    fn measure(&self, gap_after: impl Fn(f64) -> Gap) -> (Gap, f64, f64) {
        let step = LOOK_AHEAD * self.solver.balls.setup.second;
        let [now, soon, later] = [0.0, step, 2.0 * step].map(gap_after);
        let [first, second] = [soon, later].map(|gap| gap.distance - now.distance);
        (
            now,
            (4.0 * first - second) / (2.0 * step),
            (second - 2.0 * first) / (step * step),
        )
    }

    /// Adds a contact of the ball in `place`, if its next hop is too low to be a hit.
    fn add_contact(
        &mut self,
        place: usize,
        other: Option<usize>,
        (gap, rate, bend): (Gap, f64, f64),
    ) {
        let pressing = self.accelerations[place].length() + (-bend).max(0.0);
        let hop = gap.distance.abs() + rate * rate / (2.0 * pressing);
        if hop <= RESTING_DROP / 2.0 {
            let ends = [Some(place), other.and_then(|slot| self.place_of(slot))];
            self.constraints.push(Constraint {
                ends,
                normal: gap.normal,
                bend,
                joint: None,
                is_rod: false,
                force: 0.0,
            });
        }
    }

    fn add_contacts(&mut self, place: usize) {
        let Exact {
            balls,
            scenery,
            schedule,
            ..
        } = self.solver;
        let (slot, arena) = (self.slots[place], scenery.arena());
        let (centre, radius) = (self.coasted(slot, 0.0), balls.paths[slot].radius);
        for side in arena.solid_sides() {
            let measured = self.measure(|elapsed| Gap {
                distance: arena.depth(side, self.coasted(slot, elapsed)) - radius,
                normal: side.inward(),
            });
            self.add_contact(place, None, measured);
        }
        arena.pieces_laps_away(
            Rect::around(centre, radius + RESTING_DROP),
            |index, laps| {
                let (owner, piece) = arena.pieces[index];
                if scenery.is_solid(owner, balls.details[slot].table) {
                    let measured = self.measure(|elapsed| {
                        let centre = self.coasted(slot, elapsed) + arena.wrap.shift(laps);
                        arena.obstacles[owner]
                            .gap(piece, centre, self.time + elapsed)
                            .less(radius)
                    });
                    self.add_contact(place, None, measured);
                }
            },
        );
        let mut near = Vec::new();
        if !balls.states[slot].passes {
            schedule.grid.near(centre, radius + RESTING_DROP, &mut near);
        }
        near.sort_unstable();
        near.dedup();
        for other in near.into_iter().map(|other| other as usize) {
            let is_known = other == slot
                || (balls.states[other].is_settled
                    && self.places.get(&other).is_some_and(|&known| known < place));
            if !is_known && !balls.states[other].passes && !balls.ignore_each_other(slot, other) {
                let measured = self.measure(|elapsed| {
                    let offset = self.coasted(slot, elapsed) - self.coasted(other, elapsed);
                    Gap::to_point(arena.wrap.shortest(offset))
                        .less(radius + balls.paths[other].radius)
                });
                self.add_contact(place, Some(other), measured);
            }
        }
    }

    /// A joint's gap is how much shorter than its length it is.
    fn add_joints(&mut self, assembly: usize) {
        for (joint, slots, is_taut) in self.solver.driving.assemblies[assembly].whole_joints() {
            let (gap, _, bend) = self.measure(|elapsed| {
                let [first, second] = [0, 1].map(|end| {
                    joint.anchors[end]
                        + slots[end].map_or(Vec2::ZERO, |slot| self.coasted(slot, elapsed))
                });
                Gap {
                    distance: joint.length - (second - first).length(),
                    normal: (second - first).direction(),
                }
            });
            // The hops of a resting ball slacken its rope a little.
            if is_taut || gap.distance <= RESTING_DROP / 2.0 {
                let ends = slots.map(|slot| self.place_of(slot?));
                self.constraints.push(Constraint {
                    ends,
                    normal: gap.normal,
                    bend,
                    joint: Some(joint.id),
                    is_rod: !joint.is_rope,
                    force: joint.tension,
                });
            }
        }
    }

    fn solve(&mut self) {
        let balls = &self.solver.balls;
        let inverse_mass = |end: Option<usize>| {
            end.map_or(0.0, |place| 1.0 / balls.states[self.slots[place]].mass)
        };
        let push = |accelerations: &mut [Vec2], held: &Constraint, force: f64| {
            for (end, sign) in held.ends.into_iter().zip([1.0, -1.0]) {
                if let Some(place) = end {
                    accelerations[place] += held.normal * (sign * force * inverse_mass(end));
                }
            }
        };
        let largest = self
            .accelerations
            .iter()
            .map(|free| free.length())
            .fold(0.0, f64::max);
        for held in &self.constraints {
            push(&mut self.accelerations, held, held.force);
        }
        for _ in 0..MAX_SWEEPS {
            let mut most_change: f64 = 0.0;
            for held in &mut self.constraints {
                let [first, second] = held
                    .ends
                    .map(|end| end.map_or(Vec2::ZERO, |place| self.accelerations[place]));
                let mobility = inverse_mass(held.ends[0]) + inverse_mass(held.ends[1]);
                let wanted =
                    held.force - ((first - second).dot(held.normal) + held.bend) / mobility;
                let change = if held.is_rod { wanted } else { wanted.max(0.0) } - held.force;
                held.force += change;
                push(&mut self.accelerations, held, change);
                most_change = most_change.max(change.abs() * mobility);
            }
            if most_change <= TOLERANCE * largest {
                return;
            }
        }
    }
}
