//! Bodies that rest on each other or are joined, and the paths that they take together.
//!
//! An island is stepped ahead to the end of the step, and each of its bodies is put on the parabola to where that leads.
//! Whatever disturbs it before then *cuts* it: its bodies go free from that instant, and are gathered into islands again.
//! That would cost too much for each impact on a large island. Its bodies take their new velocities and carry on, and it
//! lets go only of those that fly off or that a rule changes.

use carom_base::geom::Vec2;
use carom_model::Motion;

use super::integrator::Interval;
use super::joints::Joints;
use super::loading::Integrator;
use super::pinch::{find_blocked_motor, find_pinch};
use super::sleep::may_sleep_until;
use super::stiffness::usual_substep;
use crate::collision::time_to_close;
use crate::impact::Mover;
use crate::rigid::graph::{ContactGraph, PairKind, Path, RigidBody, resting};

/// The path of a small island ends once something in it has turned this far, radians.
const MOST_TURN: f64 = 0.1;
/// An island with more contacts than this is large.
const LARGE_ISLAND: usize = 48;
/// What an impact leaves closing in a large island may overlap by this much before that is cut: px, or inner radii
/// if that is less.
const MOST_OVERLAP: f64 = 0.6;
const MOST_OVERLAP_SHARE: f64 = 0.15;
/// That is not done again for this long, seconds.
const SHORTEST_WHEN_LARGE: f64 = 5e-4;
/// A small island is stepped ahead only for about the time in which it has lately taken this many bounces. The next one cuts
/// it, and what lies beyond would be wasted.
const BOUNCES_AHEAD: f64 = 16.0;
/// No less time than this is stepped through, seconds.
const SHORTEST: f64 = 1e-5;

#[derive(Clone)]
struct Island {
    /// Some may have left it since.
    members: Vec<usize>,
    start: f64,
    /// Where its paths lead, and when it is to be cut, which may be a little sooner.
    end: f64,
    due: f64,
    usual_substep: f64,
    is_large: bool,
    is_asleep: bool,
    /// Up to this time its loads have been counted as impulses.
    counted_until: f64,
    /// The link that breaks when it is due.
    overloaded: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Islands {
    list: Vec<Option<Island>>,
    free: Vec<usize>,
    pub joints: Joints,
    /// The pairs of the bodies that moving obstacles pinch.
    pub pinched: Vec<usize>,
    /// A body that a motor without a limit has driven against something that does not give.
    pub blocked: Option<usize>,
    /// Islands that are due before the step ends, each by its time and one of its bodies.
    pub early: Vec<(f64, usize)>,
    /// When the forces on driven bodies change next.
    pub next_kick: f64,
    integrator: Integrator,
}

impl Islands {
    pub fn is_in_large(&self, body: &RigidBody) -> bool {
        self.of(body).is_some_and(|island| island.is_large)
    }

    fn of(&self, body: &RigidBody) -> Option<&Island> {
        self.list[body.island?].as_ref()
    }

    /// When a body is sure to get a new path.
    pub fn path_end(&self, body: &RigidBody) -> f64 {
        let kick = if body.is_driven {
            self.next_kick
        } else {
            f64::INFINITY
        };
        self.of(body).map_or(kick, |island| island.due)
    }

    /// Cuts every island that is awake.
    pub fn end_step(&mut self, graph: &mut ContactGraph) {
        for index in 0..self.list.len() {
            match &mut self.list[index] {
                Some(island) if island.is_asleep => {
                    let elapsed =
                        graph.now - std::mem::replace(&mut island.counted_until, graph.now);
                    if graph.watch.impulses {
                        island
                            .members
                            .iter()
                            .for_each(|&body| count_loads(graph, body, elapsed));
                    }
                }
                _ => self.cut_island(graph, index),
            }
        }
    }

    pub fn cut_if_due(&mut self, graph: &mut ContactGraph, body: usize) {
        if self
            .of(&graph.bodies[body])
            .is_some_and(|island| island.due <= graph.now)
        {
            self.cut(graph, body);
        }
    }

    pub fn cut_if_small(&mut self, graph: &mut ContactGraph, body: usize) {
        if !self.is_in_large(&graph.bodies[body]) {
            self.cut(graph, body);
        }
    }

    /// Cuts the island of a body, if it has one.
    pub fn cut(&mut self, graph: &mut ContactGraph, body: usize) {
        if let Some(index) = graph.bodies[body].island {
            self.cut_island(graph, index);
        }
    }

    fn cut_island(&mut self, graph: &mut ContactGraph, index: usize) {
        let Some(mut island) = self.list[index].take() else {
            return;
        };
        self.free.push(index);
        // One that has left and come back is listed twice.
        island.members.retain(|&body| {
            graph.bodies[body]
                .island
                .take_if(|own| *own == index)
                .is_some()
        });
        let now = graph.now;
        // A parabola is near enough to show, but to go on from it would lose energy at each cut.
        let margin = SHORTEST * graph.setup.second;
        let is_stepped_again = !island.is_large
            && !island.is_asleep
            && now - island.start > margin
            && island.end - now > margin / 1000.0;
        if is_stepped_again {
            let interval = Interval {
                start: island.start,
                end: now,
                usual_substep: island.usual_substep,
                most_turn: f64::INFINITY,
                is_large: false,
            };
            self.integrator
                .run(graph, &mut self.joints, &island.members, interval);
        }
        for (place, &body) in island.members.iter().enumerate() {
            let motion = if is_stepped_again {
                self.integrator.motion(place)
            } else {
                graph.bodies[body].path.at(now)
            };
            set_free(graph, body, motion, now - island.counted_until);
        }
        if now >= island.due - margin {
            self.joints.breaking.extend(island.overloaded);
        }
    }

    /// Puts a body in free flight from now on, so that it can be changed.
    pub fn release(&mut self, graph: &mut ContactGraph, body: usize) {
        self.cut_if_small(graph, body);
        if graph.bodies[body].is_changed
            && graph.bodies[body].island.is_none()
            && graph.bodies[body].path.since == graph.now
        {
            return;
        }
        let mut elapsed = 0.0;
        if let Some(island) = graph.bodies[body]
            .island
            .and_then(|index| self.list[index].as_mut())
        {
            island.is_asleep = false;
            elapsed = graph.now - island.counted_until;
        }
        set_free(graph, body, graph.bodies[body].path.at(graph.now), elapsed);
    }

    /// Gives a struck body its new `motion` within the large island that it rests in or on; false if there is none.
    /// `closing` is the fastest that any of its contacts is left closing.
    pub fn keep_in_large(
        &mut self,
        graph: &mut ContactGraph,
        index: usize,
        motion: Motion,
        closing: f64,
    ) -> bool {
        let body = &graph.bodies[index];
        let holding = || {
            body.pairs
                .iter()
                .map(|&pair| &graph.pairs[pair])
                .filter(|pair| pair.is_holding())
        };
        let host = match body.island {
            Some(own) => holding().next().map(|_| own),
            None if holding().any(|pair| pair.kind.is_link()) => None,
            None => holding()
                .map(|pair| &graph.bodies[pair.other(index)])
                .find(|other| self.is_in_large(other))
                .and_then(|other| other.island),
        };
        let Some((host, island)) = host.and_then(|host| Some((host, self.list[host].as_mut()?)))
        else {
            return false;
        };
        let now = graph.now;
        // Its path still has the acceleration and the drift that were planned for its old velocity.
        let (path, reach) = (&body.path, body.outline.reach());
        let drift = path.drift.length() + path.spin_drift.abs().to_radians() * reach;
        let acceleration = path.acceleration.length() + path.turning.abs().to_radians() * reach;
        let overlap = MOST_OVERLAP.min(MOST_OVERLAP_SHARE * body.outline.inner_radius());
        let overlapping = now + time_to_close(overlap, -closing - drift, acceleration);
        let due = overlapping.max(island.start + SHORTEST_WHEN_LARGE * graph.setup.second);
        island.is_asleep = false;
        island.due = island.due.min(graph.step_end());
        if due < island.due {
            island.due = due;
            self.early.push((due, index));
        }
        let body = &mut graph.bodies[index];
        if body.island.replace(host).is_none() {
            island.members.push(index);
            body.island_size = island.members.len();
            body.launch(motion, now);
        }
        body.path = Path {
            since: now,
            start: motion,
            ..body.path
        };
        graph.note_change(index);
        true
    }

    /// Releases a body that is about to be moved or removed, and all that rests on it.
    pub fn release_with_neighbours(&mut self, graph: &mut ContactGraph, body: usize) {
        self.release(graph, body);
        for place in 0..graph.bodies[body].pairs.len() {
            let index = graph.bodies[body].pairs[place];
            let other = graph.pairs[index].other(body);
            if graph.pairs[index].is_holding() && !graph.bodies[other].is_fixed() {
                self.release(graph, other);
                graph.bodies[other].quiet = (graph.now, 0.0);
            }
            graph.pairs[index].is_undisturbed = false;
        }
    }

    /// Finds all that is held together with a changed body, and marks those as changed no more. Returns them, and whether
    /// anything holds them at all.
    pub fn gather(
        &mut self,
        graph: &mut ContactGraph,
        first: usize,
        members: &mut Vec<usize>,
    ) -> bool {
        let mut is_held = false;
        let mut next = members.len();
        members.push(first);
        graph.bodies[first].is_gathered = true;
        while let Some(&body) = members.get(next) {
            next += 1;
            graph.bodies[body].is_changed = false;
            if graph.bodies[body].is_fixed() {
                continue;
            }
            for place in 0..graph.bodies[body].pairs.len() {
                let index = graph.bodies[body].pairs[place];
                let other = graph.pairs[index].other(body);
                let is_decided = graph.bodies[other].is_gathered
                    && !graph.bodies[other].is_changed
                    && !graph.bodies[other].is_fixed();
                if graph.pairs[index].kind.is_contact() && !is_decided {
                    resting::update(graph, index);
                }
                if !graph.pairs[index].is_holding() {
                    continue;
                }
                is_held = true;
                if graph.bodies[other].is_gathered || graph.bodies[other].is_fixed() {
                    continue;
                }
                let is_joint = matches!(graph.pairs[index].kind, PairKind::Joint(_));
                match self.of(&graph.bodies[other]) {
                    // What has come to rest on a large island joins it when the step ends.
                    Some(island)
                        if island.is_large
                            && !is_joint
                            && !(island.is_asleep && graph.is_step_starting()) =>
                    {
                        continue;
                    }
                    Some(island) if island.is_asleep => self.cut(graph, other),
                    _ => self.release(graph, other),
                }
                graph.bodies[other].is_gathered = true;
                members.push(other);
            }
            graph.effort += graph.bodies[body].pairs.len() as u64;
        }
        is_held
    }

    /// Gives the bodies of a new island their paths.
    pub fn plan(&mut self, graph: &mut ContactGraph, members: &[usize]) {
        self.hold_joints(graph, members);
        let (now, second) = (graph.now, graph.setup.second);
        let step_end = graph.step_end();
        let mut island = Island {
            members: members.to_vec(),
            start: now,
            end: step_end,
            due: step_end,
            usual_substep: usual_substep(graph, members),
            is_large: false,
            is_asleep: false,
            counted_until: now,
            overloaded: None,
        };
        let mut contacts = 0;
        for body in members.iter().map(|&body| &graph.bodies[body]) {
            island.due = island.due.min(self.path_end(body));
            for pair in body
                .pairs
                .iter()
                .map(|&pair| &graph.pairs[pair])
                .filter(|pair| pair.resting != 0)
            {
                contacts += usize::from(!pair.kind.is_link());
                if let Some(obstacle) = graph
                    .obstacle(pair)
                    .filter(|obstacle| obstacle.trajectory.is_some())
                {
                    island.due = island
                        .due
                        .min(now + obstacle.motion_bounds(now).lasts + 1e-10 * second);
                }
                for neighbour in graph.ends(pair).into_iter().filter_map(|end| self.of(end)) {
                    island.usual_substep = island.usual_substep.min(neighbour.usual_substep);
                }
            }
        }
        // A contact between two members has been counted twice.
        island.is_large = contacts > 2 * LARGE_ISLAND;
        if let Some(until) = may_sleep_until(graph, members) {
            (island.is_asleep, island.end, island.due) = (true, until, until);
            for &body in members {
                let start = Motion {
                    velocity: Vec2::ZERO,
                    spin: 0.0,
                    ..graph.bodies[body].path.start
                };
                graph.bodies[body].path = Path {
                    since: now,
                    start,
                    ..Path::default()
                };
            }
        } else {
            self.step_ahead(graph, &mut island);
        }
        if island.due
            < if island.is_asleep {
                f64::INFINITY
            } else {
                step_end
            }
        {
            self.early.push((island.due, members[0]));
        }
        let index = self.free.pop().unwrap_or(self.list.len());
        self.list.resize(self.list.len().max(index + 1), None);
        self.list[index] = Some(island);
        for &body in members {
            graph.bodies[body].island = Some(index);
            graph.bodies[body].island_size = members.len();
        }
    }

    fn step_ahead(&mut self, graph: &mut ContactGraph, island: &mut Island) {
        let now = graph.now;
        let bounces = island
            .members
            .iter()
            .map(|&body| graph.bodies[body].recent_bounces(graph.step));
        let bounces = bounces.map(f64::from).sum::<f64>();
        if !island.is_large && bounces > BOUNCES_AHEAD {
            let step = graph.setup.second / graph.setup.steps_per_second();
            island.due = island
                .due
                .min(now + (step * BOUNCES_AHEAD / bounces).max(island.usual_substep));
        }
        let end = island.due.max(now + SHORTEST * graph.setup.second);
        let most_turn = if island.is_large {
            f64::INFINITY
        } else {
            MOST_TURN
        };
        let interval = Interval {
            start: now,
            end,
            usual_substep: island.usual_substep,
            most_turn,
            is_large: island.is_large,
        };
        island.end = self
            .integrator
            .run(graph, &mut self.joints, &island.members, interval);
        island.due = island.due.min(island.end);
        if graph.setup.has_moving_obstacles {
            self.pinched.extend(find_pinch(
                graph,
                &self.integrator.gaps().collect::<Vec<_>>(),
            ));
        }
        if !self.integrator.assemblies.is_empty() && self.blocked.is_none() {
            self.blocked = find_blocked_motor(graph, &island.members, self.integrator.gaps());
        }
        let speeds = graph.setup.speeds;
        for (place, &index) in island.members.iter().enumerate() {
            let body = &mut graph.bodies[index];
            let mut reached = self.integrator.motion(place);
            if speeds.caps_collisions {
                reached.velocity = speeds.hold(reached.velocity, body.path.at(island.end).velocity);
            }
            body.path = Path::between(body.path.start, reached, now, island.end - now);
        }
        if self.joints.can_break {
            let pairs = island
                .members
                .iter()
                .flat_map(|&body| &graph.bodies[body].pairs);
            let loads = pairs.filter_map(|&pair| {
                Some((
                    pair,
                    graph.pairs[pair].load / graph.pairs[pair].link.as_ref()?.breaks,
                ))
            });
            island.overloaded = loads
                .filter(|load| load.1 > 1.0)
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map(|load| load.0);
        }
    }

    /// Takes out of the members' velocities what a rule or a kick has put in against their joints. That is a blow.
    fn hold_joints(&mut self, graph: &mut ContactGraph, members: &[usize]) {
        let mut assemblies: Vec<usize> = members
            .iter()
            .filter_map(|&body| self.joints.assembly_of(graph, body))
            .collect();
        assemblies.sort_unstable();
        assemblies.dedup();
        for assembly in assemblies {
            self.joints.aim(graph, assembly);
            let bodies = self.joints.bodies(assembly).to_vec();
            let mut movers: Vec<Mover> = bodies
                .iter()
                .map(|&body| graph.bodies[body].mover(&graph.bodies[body].path.start))
                .collect();
            let places: Vec<usize> = (0..bodies.len()).collect();
            while self.joints.can_break
                && self
                    .joints
                    .break_most_loaded(graph, self.joints.blows(assembly, &movers, &places))
            {
            }
            self.joints.hold(assembly, &mut movers, &places);
            for (body, mover) in bodies.into_iter().zip(movers) {
                let start = &mut graph.bodies[body].path.start;
                (start.velocity, start.spin) = (mover.velocity, mover.spin.to_degrees());
            }
        }
    }
}

/// `supported` is the time for which its loads have still to be counted.
fn set_free(graph: &mut ContactGraph, index: usize, motion: Motion, supported: f64) {
    if graph.watch.impulses {
        count_loads(graph, index, supported);
    }
    graph.bodies[index].island = None;
    graph.bodies[index].launch(motion, graph.now);
    graph.note_change(index);
}

fn count_loads(graph: &mut ContactGraph, body: usize, time: f64) {
    for place in 0..graph.bodies[body].pairs.len() {
        let pair = graph.bodies[body].pairs[place];
        graph.add_impulse(pair, graph.pairs[pair].load * time);
    }
}
