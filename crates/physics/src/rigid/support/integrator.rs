//! Steps one island through time, with its resting contacts and its joints.
//!
//! A substep is RATTLE: half a kick, impulses that put the bodies on their constraints at its end, the move, half a kick,
//! and impulses that keep the velocities on them. That is symplectic, so a pendulum or a ball that slides round a ring keeps
//! its energy. Joints are solved directly, and contacts in one sweep that starts from their last forces.

use carom_base::geom::Gap;

use super::bounded::Phase;
use super::contact::{Frame, RestingPoint};
use super::joints::Joints;
use super::loading::Integrator;
use super::stiffness::Softness;
use crate::rigid::graph::resting::{self, TOUCH};
use crate::rigid::graph::{ContactGraph, decay_integrals, opening_speed};
use carom_base::geom::convex::ContactPoint;

/// A substep is short enough for nothing to turn more than this, radians, and for a link to go through no more than the
/// second of its swing from side to side.
const MOST_TURN: f64 = 0.04;
const MOST_SWING: f64 = 0.15;
/// It is never shorter than this share of the usual one.
const SHORTEST_SHARE: f64 = 1.0 / 256.0;
/// A point that closes goes no further than this in a substep, px.
const MOST_CLOSING: f64 = 0.15;
/// What the acceleration of an obstacle may add to the closing of a gap within a substep, px/s.
const LEAST_CURVING: f64 = 20.0;
/// Joints are brought this close to their lengths, px, in at most so many rounds.
const JOINT_TOLERANCE: f64 = 1e-8;
const JOINT_ROUNDS: usize = 8;
/// Motors, limits and ropes round pulleys are solved in turn, this often.
const BOUNDED_ROUNDS: usize = 3;

/// The stretch of time to be stepped through.
#[derive(Clone, Copy)]
pub struct Interval {
    pub start: f64,
    pub end: f64,
    pub usual_substep: f64,
    /// It ends early once something has turned this far, radians, so that a parabola can stand for the path.
    pub most_turn: f64,
    pub is_large: bool,
}

impl Integrator {
    /// Starts from the members' paths at the start of the interval. Returns the time that it has reached.
    pub fn run(
        &mut self,
        graph: &mut ContactGraph,
        joints: &mut Joints,
        members: &[usize],
        interval: Interval,
    ) -> f64 {
        self.is_large = interval.is_large;
        self.load(graph, joints, members, interval.start);
        let Interval {
            start,
            end,
            usual_substep,
            most_turn,
            ..
        } = interval;
        // An obstacle's speed may jump at the very end, which is for an impact to deal with.
        let latest = end - 1e-9 * graph.setup.second;
        self.look_ahead(graph, start, 0.0);
        self.points
            .iter_mut()
            .for_each(|point| point.frame = point.next_frame);
        let mut time = start;
        let mut turned = 0.0;
        while time < end && turned < most_turn {
            let (turning, swinging) = self.frequencies(joints);
            let longest = (MOST_TURN / turning)
                .min(MOST_SWING / swinging)
                .min(MOST_CLOSING / self.closing)
                .clamp(SHORTEST_SHARE * usual_substep, usual_substep);
            let parts = ((end - time) / longest - 1e-6).ceil().max(1.0);
            let substep = (end - time) / parts;
            time = if parts == 1.0 { end } else { time + substep };
            self.substep(graph, joints, (time.min(latest), substep), usual_substep);
            turned += turning * substep;
            graph.effort += (self.points.len() + self.movers.list.len()) as u64;
        }
        self.store_forces(graph, joints, time - start);
        time
    }

    /// The fastest turning of any contact or joint, and the fastest swing of a joint.
    fn frequencies(&self, joints: &Joints) -> (f64, f64) {
        let mut most = (self.turning, 0.0_f64);
        for held in &self.assemblies {
            for (row, &force) in held.forces.iter().enumerate() {
                let (turning, swinging) =
                    joints.assemblies[held.index]
                        .frequency(row, force, |body| self.motion_of(body, 0.0));
                most = (most.0.max(turning), most.1.max(swinging));
            }
        }
        most
    }

    /// `end` is the time at its end.
    fn substep(
        &mut self,
        graph: &ContactGraph,
        joints: &mut Joints,
        (end, substep): (f64, f64),
        usual: f64,
    ) {
        let softness = Softness::new(usual, substep);
        if self.has_static_friction {
            self.points
                .iter_mut()
                .for_each(|point| point.choose_friction(&self.movers.list));
        }
        // Joints and contacts disturb each other, so with both there is a second sweep.
        let sweeps = if self.assemblies.is_empty() || self.points.is_empty() {
            1
        } else {
            2
        };
        for held in &mut self.assemblies {
            joints.assemblies[held.index].factor(2.0 * held.compliance / (substep * substep));
        }
        self.half_kick(joints, substep / 2.0);
        for sweep in 0..sweeps {
            self.hold_joint_lengths(joints, substep);
            for _ in 0..BOUNDED_ROUNDS {
                if !self.hold_bounded(joints, substep, Phase::Position) {
                    break;
                }
                self.hold_joint_lengths(joints, substep);
            }
            if sweep == 0 {
                self.look_ahead(graph, end, substep);
            }
            for point in self.points.iter_mut().filter(|point| point.is_held) {
                point.hold_position(&mut self.movers.list, substep, softness);
            }
        }

        for (placement, mover) in self.placements.iter_mut().zip(&self.movers.list) {
            placement.position += mover.velocity * substep;
            placement.angle += mover.spin.to_degrees() * substep;
        }
        for point in &mut self.points {
            if point.is_held {
                point.gap = substep * (point.offset + point.opening_speed(&self.movers.list));
                if point.gap > TOUCH && point.impulses[0] == 0.0 {
                    point.forces = [0.0; 3];
                }
            }
            point.frame = point.next_frame;
        }
        for held in &self.assemblies {
            let assembly = &mut joints.assemblies[held.index];
            assembly.aim(|body| self.motion_of(body, 0.0));
            assembly.factor(2.0 * held.compliance / (substep * substep));
        }

        self.half_kick(joints, substep / 2.0);
        for _ in 0..sweeps {
            for held in &mut self.assemblies {
                let assembly = &joints.assemblies[held.index];
                let pulls = assembly.holding_pulls(&self.movers.list, &held.places);
                assembly.pull(&pulls, &mut self.movers.list, &held.places);
                held.impulses
                    .iter_mut()
                    .zip(pulls)
                    .for_each(|(impulse, pull)| *impulse += pull);
            }
            for _ in 0..BOUNDED_ROUNDS {
                if !self.hold_bounded(joints, substep, Phase::Velocity) {
                    break;
                }
            }
            for point in self
                .points
                .iter_mut()
                .filter(|point| point.is_held && (point.gap <= TOUCH || point.impulses[0] > 0.0))
            {
                point.hold_velocity(&mut self.movers.list, substep);
            }
        }
        self.update_forces(substep, usual);
    }

    /// Applies what acts on the bodies, and the last forces of their contacts and joints.
    fn half_kick(&mut self, joints: &Joints, time: f64) {
        for (placement, mover) in self.placements.iter().zip(&mut self.movers.list) {
            let (share, _) = decay_integrals(placement.drag, time);
            mover.velocity += (placement.acceleration - mover.velocity * placement.drag) * share;
            mover.spin += (placement.turning - mover.spin * placement.drag) * share;
        }
        for held in &mut self.assemblies {
            let pulls: Vec<f64> = held.forces.iter().map(|force| force * time).collect();
            joints.assemblies[held.index].pull(&pulls, &mut self.movers.list, &held.places);
            held.impulses
                .iter_mut()
                .zip(pulls)
                .for_each(|(impulse, pull)| *impulse += pull);
        }
        self.warm_start_bounded(joints, time);
        for point in self.points.iter_mut().filter(|point| point.is_held) {
            point.warm_start(&mut self.movers.list, time);
        }
    }

    /// SHAKE: Newton's method for the pulls that bring each joint to its length at the end of the substep.
    fn hold_joint_lengths(&mut self, joints: &Joints, substep: f64) {
        for at in 0..self.assemblies.len() {
            let assembly = &joints.assemblies[self.assemblies[at].index];
            for _ in 0..JOINT_ROUNDS {
                let held = &self.assemblies[at];
                let rate = |(row, impulse): (usize, &f64)| {
                    let stretch = held.compliance * 2.0 * impulse / substep;
                    (assembly.excess(row, substep, |body| self.motion_of(body, substep)) - stretch)
                        / substep
                };
                let mut pulls: Vec<f64> = held.impulses.iter().enumerate().map(rate).collect();
                if pulls
                    .iter()
                    .all(|rate| rate.abs() * substep < JOINT_TOLERANCE)
                {
                    break;
                }
                assembly.solve(&mut pulls);
                assembly.pull(&pulls, &mut self.movers.list, &held.places);
                self.assemblies[at]
                    .impulses
                    .iter_mut()
                    .zip(pulls)
                    .for_each(|(impulse, pull)| *impulse += pull);
            }
        }
    }

    /// Finds each point as it will be at the time `end`, after `substep` at the present velocities.
    fn look_ahead(&mut self, graph: &ContactGraph, end: f64, substep: f64) {
        let movers = &self.movers.list;
        let mut turning: f64 = 0.0;
        let mut closing: f64 = 0.0;
        let inverse = 1.0 / substep;
        let least_curving = LEAST_CURVING / graph.setup.second;
        for pair in &mut self.pairs {
            let points = &mut self.points[pair.first..][..pair.count];
            let mut speed = 0.0;
            if !pair.are_balls {
                let [first, second] = pair.movers.map(|place| &movers[place]);
                let sliding = first.velocity - second.velocity;
                let rims = first.spin.abs() * pair.reaches[0] + second.spin.abs() * pair.reaches[1];
                speed = sliding.x.abs() + sliding.y.abs() + rims;
                pair.travel_left -= speed * substep;
                if pair.travel_left > 0.0 {
                    points
                        .iter_mut()
                        .for_each(|point| point.offset = point.gap * inverse);
                    continue;
                }
                pair.travel_left = pair.most_travel;
            }
            let placements = [
                &self.placements[pair.movers[0]],
                &self.placements[pair.movers[1]],
            ];
            let motions = [
                &placements[0].motion_after(&movers[pair.movers[0]], substep),
                &placements[1].motion_after(&movers[pair.movers[1]], substep),
            ];
            // Most contacts of a heap are these. They always hold, and need no more of their pair than its bodies.
            if pair.are_balls && substep > 0.0 && motions[0].position != motions[1].position {
                let gap = Gap::to_point(motions[0].position - motions[1].position)
                    .less(placements[1].outline.radius);
                let ahead =
                    ContactPoint::of_disc(motions[0].position, placements[0].outline.radius, gap);
                points[0].next_frame =
                    Frame::of(&ahead, [motions[0].position, motions[1].position]);
                points[0].offset = ahead.gap / substep
                    - (motions[0].velocity - motions[1].velocity).dot(points[0].frame.normal);
                continue;
            }
            let mut found = 0;
            let outlines = [&placements[0].outline, &placements[1].outline];
            graph.pairs[pair.index].points(
                outlines,
                motions,
                &graph.scenery,
                end,
                |number, ahead| {
                    let point = &mut points[number];
                    if !ahead.is_solid {
                        return;
                    }
                    found |= 1 << number;
                    point.next_frame =
                        Frame::of(&ahead, [motions[0].position, motions[1].position]);
                    if !point.is_held {
                        // Another corner has come to rest, or the number of the one that rests has changed.
                        point.is_held = ahead.gap < resting::gap(graph)
                            && opening_speed(&ahead, motions).abs()
                                <= resting::speed(graph, &graph.pairs[pair.index], ahead.normal);
                        point.frame = point.next_frame;
                        point.gap = ahead.gap;
                    }
                    if substep == 0.0 {
                        point.gap = ahead.gap;
                        closing = closing.max(if point.is_held {
                            -opening_speed(&ahead, motions)
                        } else {
                            0.0
                        });
                    } else {
                        point.offset = ahead.gap / substep - point.opening_speed(movers);
                        // Curving takes only so much from a gap in one substep. Any more is an overlap that has just
                        // been found, as where another corner takes over, and it must be eased and not undone at once.
                        let curving = if pair.most_travel > 0.0 {
                            0.0
                        } else {
                            speed + ahead.surface_velocity.length() + least_curving
                        };
                        point.gap = point.gap.min((point.offset + curving) * substep);
                    }
                    if ahead.curvature > 0.0 && point.is_held {
                        turning = turning.max(
                            ahead.curvature * (motions[0].velocity - motions[1].velocity).length(),
                        );
                    }
                },
            );
            for (_, point) in points
                .iter_mut()
                .enumerate()
                .filter(|(number, _)| found & 1 << number == 0)
            {
                *point = RestingPoint {
                    movers: point.movers,
                    material: point.material,
                    ..RestingPoint::default()
                };
            }
            for end in (0..2).filter(|&end| !outlines[end].shape.is_round()) {
                turning = turning.max(movers[pair.movers[end]].spin.abs());
            }
            turning = turning.max(pair.obstacle_spin);
        }
        self.turning = turning;
        // What an impact has left closing is stopped within a few substeps.
        self.closing = if substep == 0.0 {
            closing
        } else {
            0.95 * self.closing
        };
    }

    /// A short substep says little of a force: what it has corrected would look like a huge one.
    fn update_forces(&mut self, substep: f64, usual: f64) {
        let rate = 1.0 / substep.max(usual / 2.0);
        for pair in &mut self.pairs {
            for point in self.points[pair.first..][..pair.count]
                .iter_mut()
                .filter(|point| point.is_held)
            {
                pair.impulse += point.impulses[0];
                for (force, impulse) in point
                    .forces
                    .iter_mut()
                    .zip(std::mem::take(&mut point.impulses))
                {
                    *force += (impulse - *force * substep) * rate;
                }
            }
        }
        for held in &mut self.assemblies {
            for bound in &mut held.bounded {
                bound.force += (bound.impulse - bound.force * substep) * rate;
                bound.sum += std::mem::take(&mut bound.impulse);
            }
            for ((force, impulse), sum) in held
                .forces
                .iter_mut()
                .zip(&mut held.impulses)
                .zip(&mut held.sums)
            {
                *force += (*impulse - *force * substep) / substep.max(usual * SHORTEST_SHARE);
                *sum += std::mem::take(impulse);
            }
        }
    }
}
