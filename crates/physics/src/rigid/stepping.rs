//! The parts of the rigid solver, and the order in which they work.

use std::collections::BTreeSet;
use std::sync::Arc;

use carom_base::error::{Error, Result};
use carom_base::geom::convex::{ContactPoint, with_hull};
use carom_base::geom::{Rect, TOUCHING};
use carom_model::SolverSetup;

use super::events::{Event, EventKind, Impacts, Schedule, sense};
use super::graph::{ContactGraph, Neighbours, PairKind, Path};
use super::support::Islands;
use crate::collision::with_piece;
use crate::links::Link;
use crate::solver::{Contact, ContactTarget, Pinch, Watch, too_crowded};

/// The looks at a contact that one simulated second may take at a precision of 1: this many, and more for each body.
const BUDGET: u64 = 200_000_000;
const BUDGET_PER_BODY: u64 = 500_000;

#[derive(Clone)]
pub struct Rigid {
    pub graph: ContactGraph,
    pub neighbours: Neighbours,
    pub islands: Islands,
    pub impacts: Impacts,
    pub schedule: Schedule,
    /// The index of the body in each slot.
    pub slots: Vec<usize>,
    pub first_pinch: Option<Pinch>,
    /// When the budget is renewed.
    pub renewal: f64,
}

impl Rigid {
    pub fn new(setup: &Arc<SolverSetup>, watch: Watch) -> Rigid {
        Rigid {
            graph: ContactGraph::new(setup, watch),
            neighbours: Neighbours::new(),
            islands: Islands::default(),
            impacts: Impacts::default(),
            schedule: Schedule::default(),
            slots: Vec::new(),
            first_pinch: None,
            renewal: setup.second,
        }
    }

    /// Gives every changed body its path, and finds its next events.
    pub fn settle(&mut self) -> Result<()> {
        let mut members = Vec::new();
        loop {
            self.break_links();
            self.let_pinched_through();
            if let Some(body) = self.neighbours.overcrowded {
                return Err(too_crowded(
                    &self.graph.setup,
                    self.graph.bodies[body].id,
                    self.graph.now,
                ));
            }
            if let Some(body) = self.islands.blocked {
                return Err(self.blocked_motor(body));
            }
            if self.graph.changed.is_empty() {
                return Ok(());
            }
            members.clear();
            let mut next = 0;
            while let Some(&body) = self.graph.changed.get(next) {
                next += 1;
                if self.graph.bodies[body].is_changed && self.graph.bodies[body].is_alive {
                    self.plan_around(body, &mut members);
                }
            }
            self.graph.changed.clear();
            members
                .iter()
                .for_each(|&body| self.graph.bodies[body].is_gathered = false);
            self.predict(&members);
            self.islands
                .early
                .drain(..)
                .for_each(|(due, body)| self.schedule.add_island_due(due, body));
        }
    }

    fn blocked_motor(&self, body: usize) -> Error {
        let setup = &self.graph.setup;
        let (time, id) = (
            setup.spell_time(self.graph.now, 3),
            self.graph.bodies[body].id,
        );
        let message = format!(
            "{}: at {time} the motor of body {id} is blocked, and its force has no limit",
            setup.name
        );
        Error::failed(message)
            .hint("give the `motor` a `force` at which it stalls, or the link `limits`")
    }

    /// Adds to `members` the body and all that is held together with it.
    fn plan_around(&mut self, body: usize, members: &mut Vec<usize>) {
        let first = members.len();
        if self.graph.bodies[body].island.is_some() {
            // It has been struck within a large island, and has its path.
            self.graph.bodies[body].is_changed = false;
            members.push(body);
        } else if !self.islands.gather(&mut self.graph, body, members) {
            self.graph.bodies[body].island_size = 0;
            self.graph.bodies[body].quiet = (self.graph.now, 0.0);
        } else {
            self.islands.plan(&mut self.graph, &members[first..]);
        }
    }

    fn predict(&mut self, bodies: &[usize]) {
        let mut path_ends = Vec::with_capacity(bodies.len());
        let followers: Vec<usize> = bodies
            .iter()
            .flat_map(|&body| &self.graph.bodies[body].followers)
            .copied()
            .collect();
        for &body in bodies.iter().chain(&followers) {
            self.graph.follow_leader(body);
            if self.graph.bodies[body].island.is_some()
                && self.neighbours.is_loose(&self.graph, body)
            {
                self.neighbours.renew(&mut self.graph, body);
            }
            let leader = self.graph.bodies[body].leader.unwrap_or(body);
            path_ends.push((body, self.islands.path_end(&self.graph.bodies[leader])));
        }
        self.schedule.predict_bodies(&mut self.graph, &path_ends);
    }

    /// Returns the contact, if it is a sensor's. Those of an impact wait in its list.
    pub fn handle(&mut self, event: Event) -> Option<Contact> {
        self.graph.now = event.time();
        self.graph.effort += 4;
        match event.kind {
            EventKind::IslandDue => self.islands.cut_if_due(&mut self.graph, event.index),
            EventKind::RangeEnds => {
                self.neighbours.renew(&mut self.graph, event.index);
                self.predict(&[event.index]);
            }
            EventKind::Recheck => self.schedule.predict_pair(&mut self.graph, event.index),
            EventKind::Impact => {
                self.impacts
                    .resolve(&mut self.graph, &mut self.islands, event.index)
            }
            EventKind::Sensing => {
                let PairKind::Sensor(sensor) = self.graph.pairs[event.index].kind else {
                    return None;
                };
                let contact = sense(&mut self.graph, event.index, sensor);
                self.schedule.predict_pair(&mut self.graph, event.index);
                return contact;
            }
        }
        None
    }

    pub fn end_step(&mut self) {
        self.graph.now = self.graph.step_end();
        self.islands.end_step(&mut self.graph);
        self.graph.step += 1;
        self.move_anchors();
        for (body, other) in self.neighbours.passing.clone() {
            if !self.overlaps(body, other) {
                self.neighbours.passing.remove(&(body, other));
                self.renew(body);
            }
        }
        if self.graph.now >= self.renewal {
            self.renewal += self.graph.setup.second;
            self.graph.effort = 0;
        }
    }

    /// `event` is the one that was handled last.
    pub fn check_budget(&self, event: Event) -> Result<()> {
        let setup = &self.graph.setup;
        if self.graph.effort
            <= (BUDGET + BUDGET_PER_BODY * self.neighbours.count as u64)
                * u64::from(setup.precision)
        {
            return Ok(());
        }
        let body = if event.prediction == 0 {
            event.index
        } else {
            self.graph.pairs[event.index].bodies[0]
        };
        let (time, id) = (
            setup.spell_time(self.graph.now, 6),
            self.graph.bodies[body].id,
        );
        let message = format!(
            "{}: too many collisions at {time}, between body {id} and its neighbours",
            setup.name
        );
        Err(Error::failed(message).hint("the budget for one simulated second is spent: lower the speeds, or give the bodies more room"))
    }

    /// For a body that may now touch other things than it could.
    pub fn renew(&mut self, body: usize) {
        self.islands.release_with_neighbours(&mut self.graph, body);
        self.neighbours.renew(&mut self.graph, body);
    }

    /// Whether a body overlaps another, which is named by its index, or an obstacle.
    fn overlaps(&self, body: usize, other: ContactTarget) -> bool {
        let graph = &self.graph;
        let arena = graph.scenery.arena();
        let (outline, motion) = (
            &graph.bodies[body].outline,
            graph.bodies[body].path.at(graph.now),
        );
        let mut overlaps = false;
        let mut note = |_, point: ContactPoint| overlaps |= point.is_solid && point.gap < -TOUCHING;
        match other {
            ContactTarget::Body(other) if graph.bodies[other].is_alive => {
                let other = &graph.bodies[other];
                let other_motion = other.path.at(graph.now).near(motion.position, arena.wrap);
                outline.posed(&motion).close_pieces(
                    &other.outline.posed(&other_motion),
                    0.0,
                    |_, [first, second]| with_hull(first, second, &mut note),
                );
            }
            ContactTarget::Obstacle(index) => {
                let obstacle = graph.scenery.obstacle(index);
                let shapes = arena
                    .shifts(motion.position)
                    .map(|shift| outline.posed(&motion.shifted(shift)));
                for hull in shapes.flat_map(|shape| shape.hulls()) {
                    obstacle.pieces.iter().for_each(|&piece| {
                        with_piece(&hull, obstacle, piece, graph.now, &mut note)
                    });
                }
            }
            _ => {}
        }
        overlaps && graph.bodies[body].is_alive
    }

    /// After a change of tables. What a body overlaps as it turns solid, it passes through until they are apart.
    pub fn renew_ignoring(&mut self, body: usize) {
        let targets = |graph: &ContactGraph| -> BTreeSet<(usize, ContactTarget)> {
            let contacts = graph.bodies[body]
                .pairs
                .iter()
                .map(|&pair| &graph.pairs[pair])
                .filter(|pair| pair.kind.is_contact());
            contacts
                .filter_map(|pair| Some((pair.bodies[0], graph.target(pair)?)))
                .collect()
        };
        let before = targets(&self.graph);
        self.renew(body);
        let overlapping: Vec<_> = targets(&self.graph)
            .difference(&before)
            .copied()
            .filter(|&(body, other)| self.overlaps(body, other))
            .collect();
        if !overlapping.is_empty() {
            self.neighbours.passing.extend(overlapping);
            self.neighbours.renew(&mut self.graph, body);
        }
    }

    /// The bodies that are near an obstacle, or may be now.
    pub fn bodies_near(&self, index: usize) -> Vec<usize> {
        let obstacle = self.graph.scenery.obstacle(index);
        let bounds = obstacle
            .pieces
            .iter()
            .map(|&piece| obstacle.swept_bounds(piece))
            .reduce(|a, b| a.union(b));
        let is_near = |&body: &usize| {
            let body = &self.graph.bodies[body];
            let reach = body.range.margin + body.outline.reach();
            let mut shifts = self.graph.scenery.arena().shifts(body.range.centre);
            bounds.is_some_and(|bounds| {
                shifts.any(|shift| bounds.meets(Rect::around(body.range.centre + shift, reach)))
            })
        };
        self.graph.living().filter(is_near).collect()
    }

    /// After an obstacle has changed or gone. Only what rests on it loses its path.
    pub fn renew_near(&mut self, index: usize) {
        let bodies = self.bodies_near(index);
        for &body in &bodies {
            let pairs = self.graph.bodies[body]
                .pairs
                .iter()
                .map(|&pair| &self.graph.pairs[pair]);
            if pairs.into_iter().any(|pair| {
                pair.resting != 0 && self.graph.target(pair) == Some(ContactTarget::Obstacle(index))
            }) {
                self.islands.release(&mut self.graph, body);
                self.graph.bodies[body].quiet = (self.graph.now, 0.0);
            }
        }
        bodies
            .iter()
            .for_each(|&body| self.neighbours.renew(&mut self.graph, body));
        let unchanged: Vec<usize> = bodies
            .into_iter()
            .filter(|&body| !self.graph.bodies[body].is_changed)
            .collect();
        self.predict(&unchanged);
    }

    fn let_pinched_through(&mut self) {
        let pinched: Vec<_> = self
            .islands
            .pinched
            .drain(..)
            .map(|pair| {
                (
                    self.graph.pairs[pair].bodies[0],
                    self.graph.target(&self.graph.pairs[pair]),
                )
            })
            .collect();
        for (body, other) in pinched {
            let Some(other @ ContactTarget::Obstacle(obstacle)) = other else {
                continue;
            };
            self.first_pinch.get_or_insert(Pinch {
                id: self.graph.bodies[body].id,
                obstacle,
                time: self.graph.now,
            });
            self.neighbours.passing.insert((body, other));
            self.islands.cut(&mut self.graph, body);
            // Its contacts have been wound up by the pinch.
            for changed in self.graph.changed.clone() {
                for place in 0..self.graph.bodies[changed].pairs.len() {
                    let pair = self.graph.bodies[changed].pairs[place];
                    self.graph.pairs[pair].forces = Default::default();
                }
            }
            self.renew(body);
        }
    }

    pub fn break_links(&mut self) {
        let broken = std::mem::take(&mut self.islands.joints.breaking);
        let ids = broken
            .iter()
            .filter_map(|&pair| Some(self.graph.pairs[pair].link.as_ref()?.id));
        self.islands.joints.report.broken.extend(ids);
        self.change_links(&broken, &[]);
    }

    /// Puts each anchor on its path to the end of the step.
    pub fn move_anchors(&mut self) {
        let (now, end) = (
            self.graph.now,
            self.graph
                .step_end()
                .max(self.graph.now + 1e-6 * self.graph.setup.second),
        );
        for id in self.islands.joints.anchored.clone() {
            let pair = self.islands.joints.pairs[&id];
            let [body, stand_in] = self.graph.pairs[pair].bodies;
            self.islands.cut(&mut self.graph, body);
            self.islands.release(&mut self.graph, body);
            if let Some(anchor) = self.graph.pairs[pair]
                .link
                .as_ref()
                .and_then(|link| link.anchor())
            {
                let [start, reached] =
                    [now, end].map(|time| anchor.motion(&self.graph.scenery, time));
                self.graph.bodies[stand_in].path = Path::between(start, reached, now, end - now);
            }
        }
    }

    /// Gives the joints that are held the motors that they have in `joints`.
    pub fn retune_motors(&mut self, joints: &[Link]) {
        let changes: Vec<_> = joints
            .iter()
            .filter_map(|link| self.islands.joints.retuned(&self.graph, link))
            .collect();
        for &(pair, motor) in &changes {
            for body in self.graph.pairs[pair].bodies {
                self.islands.cut(&mut self.graph, body);
                self.graph.bodies[body].quiet = (self.graph.now, 0.0);
            }
            let pair = &mut self.graph.pairs[pair];
            if let Some(link) = &mut pair.link {
                // With or without a bound, a motor's force is kept in another place.
                if link.drive_force().is_finite() != motor.force.is_finite() {
                    pair.forces = Default::default();
                }
                link.mechanism_mut().motor = Some(motor);
            }
        }
        if !changes.is_empty() {
            self.islands.joints.assemble(&self.graph);
        }
    }

    /// `removed` are pairs. The `added` links name their bodies by index.
    pub fn change_links(&mut self, removed: &[usize], added: &[Link]) {
        let mut ends: Vec<usize> = removed
            .iter()
            .flat_map(|&pair| self.graph.pairs[pair].bodies)
            .chain(added.iter().flat_map(Link::slots))
            .collect();
        if ends.is_empty() {
            return;
        }
        ends.retain(|&body| self.graph.bodies[body].is_alive);
        for &body in &ends {
            self.islands.cut(&mut self.graph, body);
            self.islands.release(&mut self.graph, body);
        }
        removed
            .iter()
            .for_each(|&pair| self.islands.joints.remove(&mut self.graph, pair));
        added
            .iter()
            .for_each(|link| self.islands.joints.add(&mut self.graph, link));
        self.move_anchors();
        self.islands.joints.assemble(&self.graph);
        for body in self.islands.joints.regroup_welds(&mut self.graph, &ends) {
            self.renew(body);
        }
        ends.into_iter()
            .for_each(|body| self.neighbours.renew(&mut self.graph, body));
    }
}
