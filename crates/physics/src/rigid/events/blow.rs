//! The bodies and points that one impact has reached: takes them from the graph, and puts them back.

use std::collections::VecDeque;

use carom_model::{Motion, Surface};

use crate::impact::Impact;
use crate::rigid::graph::resting::{self, TOUCH};
use crate::rigid::graph::{ContactGraph, Movers};
use crate::rigid::support::Islands;
use crate::solver::Contact;
use carom_base::geom::convex::ContactPoint;

/// Seconds.
const SHORTEST_JAM: f64 = 1e-5;

/// A point that touches now.
#[derive(Clone, Copy)]
pub struct Touching {
    pub pair: usize,
    pub number: usize,
    pub point: ContactPoint,
    pub impact: Impact,
    pub surface: Surface,
    pub resting_speed: f64,
    pub was_resting: bool,
    pub has_bounced: bool,
    /// The last round that took it.
    pub round: usize,
}

/// A body that the impact has come near.
#[derive(Clone, Default)]
pub struct Party {
    pub motion: Motion,
    /// Its places in the list of points. It is complete once `is_surveyed`.
    pub points: Vec<usize>,
    pub is_surveyed: bool,
    pub is_struck: bool,
    pub round: usize,
    /// The place of its assembly among those in hand.
    pub assembly: Option<usize>,
}

/// Its lists are kept only for their memory.
#[derive(Clone, Default)]
pub struct Impacts {
    pub movers: Movers,
    pub parties: Vec<Party>,
    pub points: Vec<Touching>,
    /// The hits that the world has still to be told of.
    pub hits: VecDeque<Contact>,
}

/// One impact while it is carried out.
pub struct Blow<'a> {
    pub lists: &'a mut Impacts,
    pub graph: &'a mut ContactGraph,
    pub islands: &'a mut Islands,
    pub first_pair: usize,
    /// Each assembly of joints that is in hand, with the places of its bodies.
    pub assemblies: Vec<(usize, Vec<usize>)>,
    pub round: usize,
    pub bounces: usize,
    /// It has reached a large island.
    pub meets_heap: bool,
}

impl Blow<'_> {
    /// Returns the body's place. It brings its whole assembly.
    pub fn load(&mut self, index: usize) -> usize {
        if let Some(place) = self.lists.movers.place(index) {
            return place;
        }
        let place = self.load_alone(index);
        if let Some(assembly) = self.islands.joints.assembly_of(self.graph, index) {
            let bodies = self.islands.joints.bodies(assembly).to_vec();
            let places: Vec<usize> = bodies
                .into_iter()
                .map(|body| {
                    if body == index {
                        place
                    } else {
                        self.load_alone(body)
                    }
                })
                .collect();
            places.iter().for_each(|&place| {
                self.lists.parties[place].assembly = Some(self.assemblies.len())
            });
            self.islands.joints.aim(self.graph, assembly);
            self.islands
                .joints
                .hold(assembly, &mut self.lists.movers.list, &places);
            self.assemblies.push((assembly, places));
        }
        place
    }

    fn load_alone(&mut self, index: usize) -> usize {
        self.islands.cut_if_small(self.graph, index);
        let body = &self.graph.bodies[index];
        let motion = body.path.at(self.graph.now);
        self.meets_heap |= body.island.is_some();
        self.lists.parties.push(Party {
            motion,
            ..Party::default()
        });
        self.lists.movers.add(index, body.mover(&motion))
    }

    /// Finds all that touches a body.
    pub fn survey(&mut self, place: usize) {
        if std::mem::replace(&mut self.lists.parties[place].is_surveyed, true) {
            return;
        }
        let body = self.lists.movers.bodies[place];
        let mut found = Vec::new();
        for &index in &self.graph.bodies[body].pairs {
            let pair = &self.graph.pairs[index];
            let is_known = self
                .lists
                .movers
                .place(pair.other(body))
                .is_some_and(|other| self.lists.parties[other].is_surveyed);
            if is_known || !pair.kind.is_contact() {
                continue;
            }
            let motions = self.graph.ends(pair).map(|end| end.path.at(self.graph.now));
            let outlines = self.graph.outlines(pair);
            if pair.least_gap(0, outlines, motions.each_ref()) >= resting::gap(self.graph) {
                continue;
            }
            pair.points(
                outlines,
                motions.each_ref(),
                &self.graph.scenery,
                self.graph.now,
                |number, point| {
                    let was_resting = pair.resting & 1 << number != 0;
                    if point.is_solid
                        && point.gap
                            < if was_resting {
                                resting::gap(self.graph)
                            } else {
                                TOUCH
                            }
                    {
                        found.push((index, number, point, motions.map(|motion| motion.position)));
                    }
                },
            );
        }
        self.graph.effort += self.graph.bodies[body].pairs.len() as u64;
        for (index, number, point, centres) in found {
            let places = self.graph.pairs[index].bodies.map(|body| self.load(body));
            let pair = &self.graph.pairs[index];
            let surface = self.graph.surface(pair);
            let arms = [0, 1].map(|end| point.positions[end] - centres[end]);
            places.iter().for_each(|&place| {
                self.lists.parties[place]
                    .points
                    .push(self.lists.points.len())
            });
            self.lists.points.push(Touching {
                pair: index,
                number,
                point,
                impact: Impact::new(
                    places,
                    point.normal,
                    arms,
                    point.surface_velocity,
                    surface.friction,
                ),
                surface,
                resting_speed: resting::speed(self.graph, pair, point.normal),
                was_resting: pair.resting & 1 << number != 0,
                has_bounced: false,
                round: 0,
            });
        }
    }

    pub fn rate(&self, index: usize) -> f64 {
        self.lists.points[index]
            .impact
            .normal
            .rate(&self.lists.movers.list)
    }

    pub fn resting_speed(&self, index: usize) -> f64 {
        let touching = &self.lists.points[index];
        touching.resting_speed
            + resting::rattling_speed(self.graph, &self.graph.pairs[touching.pair])
    }

    pub fn is_closing(&self, index: usize) -> bool {
        let closing = -self.rate(index);
        closing > self.lists.points[index].resting_speed && closing > self.resting_speed(index)
    }

    pub fn strike(&mut self, place: usize) {
        self.lists.parties[place].is_struck = true;
        let body = &mut self.graph.bodies[self.lists.movers.bodies[place]];
        body.bounces = (body.recent_bounces(self.graph.step) + 1, self.graph.step);
    }

    /// Puts the bodies on their new paths.
    pub fn finish(&mut self) {
        let now = self.graph.now;
        for index in 0..self.lists.points.len() {
            let Touching {
                pair,
                number,
                has_bounced,
                ..
            } = self.lists.points[index];
            // The first pair may have closed by a drift alone, and would then do so again at once.
            let is_stuck = self.rate(index) < 0.0 || (pair == self.first_pair && self.bounces == 0);
            let is_slow = self.rate(index) <= self.resting_speed(index);
            let pair = &mut self.graph.pairs[pair];
            let was_just_jammed = pair.jammed & 1 << number != 0 && now < pair.jammed_until;
            if is_stuck {
                pair.jammed_until = now + SHORTEST_JAM * self.graph.setup.second;
            }
            let is_stuck = is_stuck || (was_just_jammed && !has_bounced);
            let rests = is_stuck || is_slow;
            if has_bounced {
                pair.last_impact = self.graph.now;
            }
            pair.is_undisturbed &= rests && self.meets_heap;
            pair.jammed = pair.jammed & !(1 << number) | u8::from(is_stuck) << number;
            pair.set_resting(pair.resting & !(1 << number) | u8::from(rests) << number);
        }
        for (place, party) in self
            .lists
            .parties
            .iter()
            .enumerate()
            .filter(|(_, party)| party.is_struck)
        {
            let (index, mover) = (
                self.lists.movers.bodies[place],
                self.lists.movers.list[place],
            );
            let spin = if mover.spin == party.motion.spin.to_radians() {
                party.motion.spin
            } else {
                mover.spin.to_degrees()
            };
            let motion = Motion {
                velocity: mover.velocity,
                spin,
                ..party.motion
            };
            let closing = party
                .points
                .iter()
                .map(|&index| -self.rate(index))
                .fold(0.0, f64::max);
            if !(self.meets_heap
                && self
                    .islands
                    .keep_in_large(self.graph, index, motion, closing))
            {
                self.islands.release(self.graph, index);
                self.graph.bodies[index].launch(motion, self.graph.now);
            }
            self.graph.bodies[index].quiet = (self.graph.now, 0.0);
        }
    }
}
