//! Balls that rods and ropes join, stepped by RATTLE.
//!
//! For each step the joints get the steady tensions that bring them to their lengths at its end, so each ball is on a
//! parabola. When a step ends, or is cut short, the velocities are made to keep those lengths.

use carom_base::geom::Vec2;

use crate::links::System;
use crate::solver::{JointFault, JointReport};

/// The share by which joints give, so that those which repeat each other have one answer.
const SOFTNESS: f64 = 1e-7;
/// Tensions are sought until each length is this close, px, for at most so many rounds.
const TOLERANCE: f64 = 1e-9;
const MAX_ROUNDS: usize = 24;
/// The time between kicks is split into at most this many steps.
const MAX_STEPS: f64 = 256.0;
/// A rope this close to its length may be taut, px.
const AT_LENGTH: f64 = 1e-5;
/// A rope is taut if its rebound would lift a ball less than this, px.
const LEAST_REBOUND: f64 = 1e-4;
/// A row of ropes can snap infinitely often in a finite time. After this many snaps in the time between two kicks, the
/// rest are caught within the steps, without a rebound, in up to so many rounds.
const MAX_SNAPS: u32 = 4;
const MAX_CATCHES: u32 = 12;

#[derive(Clone, Default)]
pub struct Member {
    pub slot: usize,
    pub position: Vec2,
    pub velocity: Vec2,
    /// The ball's acceleration without the joints. `held` is what the joints add.
    pub free: Vec2,
    pub held: Vec2,
    /// The ball's change of velocity under a unit blow.
    pub response: Vec2,
}

#[derive(Clone)]
pub struct Joint {
    pub id: usize,
    /// Where each end is, from its member if it is on one.
    pub anchors: [Vec2; 2],
    pub length: f64,
    pub is_rope: bool,
    pub restitution: f64,
    pub breaks: f64,
    pub is_broken: bool,
    pub tension: f64,
}

/// In the scene's unit of time.
#[derive(Clone, Copy)]
pub struct Times {
    pub kick: f64,
    pub blow: f64,
}

/// Joint number n is row n of the system, which is active unless the joint is slack or broken.
#[derive(Clone)]
pub struct Assembly {
    pub members: Vec<Member>,
    joints: Vec<Joint>,
    system: System,
    times: Times,
    /// When its step began; and when that ends, if it does before the next kick.
    pub since: f64,
    pub due: f64,
    /// The rope that comes to its length then.
    snapping: Option<usize>,
    /// The snaps so far in the time that lasts until `snaps_until`.
    snaps: u32,
    snaps_until: f64,
    /// By joint: the system's last answer.
    pulls: Vec<f64>,
    pub report: JointReport,
}

impl Assembly {
    pub fn new(
        members: Vec<Member>,
        joints: Vec<Joint>,
        system: System,
        times: Times,
        now: f64,
    ) -> Assembly {
        let pulls = vec![0.0; joints.len()];
        let mut assembly = Assembly {
            members,
            joints,
            system,
            times,
            since: now,
            due: f64::INFINITY,
            snapping: None,
            snaps: 0,
            snaps_until: now,
            pulls,
            report: JointReport::default(),
        };
        for (row, joint) in assembly.system.rows.iter_mut().zip(&assembly.joints) {
            row.is_active = !joint.is_rope;
        }
        assembly.tighten();
        assembly
    }

    /// A member's `value` at the joint's second end, less that at its first. What is fixed has none.
    fn difference(&self, joint: usize, value: impl Fn(&Member) -> Vec2) -> Vec2 {
        let [first, second] = self.system.rows[joint]
            .bodies
            .map(|member| member.map_or(Vec2::ZERO, |member| value(&self.members[member])));
        second - first
    }

    fn span(&self, joint: usize) -> Vec2 {
        let [first, second] = self.joints[joint].anchors;
        self.difference(joint, |member| member.position) + (second - first)
    }

    /// How much longer than it should be a joint is after `time`, px.
    fn excess_after(&self, joint: usize, time: f64) -> f64 {
        let travel = self.difference(joint, |member| {
            (member.velocity + (member.free + member.held) * (time / 2.0)) * time
        });
        (self.span(joint) + travel).length() - self.joints[joint].length
    }

    fn opening_speed(&self, joint: usize) -> f64 {
        self.difference(joint, |member| member.velocity)
            .dot(self.span(joint).direction())
    }

    /// Works out each member's `held` from the tensions.
    fn apply_tensions(&mut self) {
        self.members
            .iter_mut()
            .for_each(|member| member.held = Vec2::ZERO);
        for (row, joint) in self.system.rows.iter().zip(&self.joints) {
            for (member, force, _) in row.actions() {
                self.members[member].held +=
                    force * (joint.tension * self.system.mobilities[member].inverse_mass);
            }
        }
    }

    /// Ends the step at `now`, to which the members have been moved. Its second half is pulled along the joints as they lie now.
    pub fn end_step(&mut self, now: f64) {
        let half = (now - std::mem::replace(&mut self.since, now)) / 2.0;
        self.members
            .iter_mut()
            .for_each(|member| member.velocity -= member.held * half);
        for joint in 0..self.joints.len() {
            self.system.rows[joint].direction = self.span(joint).direction();
        }
        self.system.factor(SOFTNESS);
        self.apply_tensions();
        self.members
            .iter_mut()
            .for_each(|member| member.velocity += member.held * half);
    }

    /// Finds the impulses that keep a `velocity` of the members from changing any length.
    fn find_impulses(&mut self, velocity: impl Fn(&Member) -> Vec2) {
        for joint in 0..self.joints.len() {
            self.pulls[joint] = self
                .difference(joint, &velocity)
                .dot(self.system.rows[joint].direction);
        }
        self.system.solve(&mut self.pulls);
    }

    fn apply_impulses(&mut self, velocity: impl Fn(&mut Member) -> &mut Vec2) {
        for (row, impulse) in self.system.rows.iter().zip(&self.pulls) {
            for (member, force, _) in row.actions() {
                *velocity(&mut self.members[member]) +=
                    force * (impulse * self.system.mobilities[member].inverse_mass);
            }
        }
    }

    /// Takes out of the velocities what would change a length.
    pub fn hold_lengths(&mut self) {
        self.find_impulses(|member| member.velocity);
        self.apply_impulses(|member| &mut member.velocity);
    }

    /// Takes out of the velocities what would change a length, except where a joint gives way.
    pub fn hold_lengths_or_give_way(&mut self) {
        self.find_impulses(|member| member.velocity);
        // The tensions of the last step have been weighed against `breaks` already.
        while self.give_way_to(1.0, 0.0) {
            self.find_impulses(|member| member.velocity);
        }
        self.apply_impulses(|member| &mut member.velocity);
    }

    /// Works out each member's `response` to unit impulses on some of them.
    pub fn respond(&mut self, blows: impl Iterator<Item = (usize, Vec2)>) {
        self.members
            .iter_mut()
            .for_each(|member| member.response = Vec2::ZERO);
        for (member, direction) in blows {
            self.members[member].response = direction * self.system.mobilities[member].inverse_mass;
        }
        self.find_impulses(|member| member.response);
        self.apply_impulses(|member| &mut member.response);
    }

    /// For the last impulses, times `scale`: ropes that would have to push go slack; or else the joint that is most
    /// overloaded breaks. False if all hold.
    pub fn give_way(&mut self, scale: f64) -> bool {
        self.give_way_to(scale, 1.0)
    }

    /// Only `share` of each tension counts toward `breaks`.
    fn give_way_to(&mut self, scale: f64, share: f64) -> bool {
        let mut has_given = false;
        let mut worst = None;
        let mut worst_load = 1.0;
        for index in 0..self.joints.len() {
            let joint = &self.joints[index];
            let impulse = self.pulls[index] * scale;
            let load = (joint.tension * share + impulse / self.times.blow).abs() / joint.breaks;
            if !self.system.rows[index].is_active {
                continue;
            } else if joint.is_rope && joint.tension * self.times.kick + impulse < 0.0 {
                self.let_go(index);
                has_given = true;
            } else if load > worst_load {
                worst_load = load;
                worst = Some(index);
            }
        }
        if let Some(index) = worst.filter(|_| !has_given) {
            self.break_joint(index);
            has_given = true;
        }
        if has_given {
            self.system.factor(SOFTNESS);
        }
        has_given
    }

    fn let_go(&mut self, joint: usize) {
        self.system.rows[joint].is_active = false;
        self.joints[joint].tension = 0.0;
    }

    fn break_joint(&mut self, joint: usize) {
        self.let_go(joint);
        self.joints[joint].is_broken = true;
        self.report.broken.insert(self.joints[joint].id);
    }

    /// Begins a step, which is short enough for the swiftest swing that its tensions allow.
    pub fn begin_step(&mut self) {
        self.due = f64::INFINITY;
        self.snapping = None;
        let shortest = self.times.kick / MAX_STEPS;
        let mut step = self.times.kick;
        let (mut frequency, mut tensest) = self.top_frequency();
        while frequency * step > 1.0 && step > shortest {
            step /= 2.0;
        }
        let is_rattling = self.snaps >= MAX_SNAPS && self.since < self.snaps_until;
        let mut catches = 0;
        loop {
            // Catching a rope is a blow, though it is spread over the step.
            let share = if catches > 0 {
                step / self.times.blow
            } else {
                1.0
            };
            if !self.find_tensions(step) {
                self.joints.iter_mut().for_each(|joint| joint.tension = 0.0);
            } else if self.give_way_to(0.0, share) {
                continue;
            } else if is_rattling && catches < MAX_CATCHES && self.catch_ropes(step) {
                catches += 1;
                continue;
            } else {
                (frequency, tensest) = self.top_frequency();
                if frequency * step <= 1.0 {
                    break;
                }
            }
            step /= 2.0;
            if step < shortest {
                self.report.fault = Some((self.joints[tensest].id, JointFault::Strained));
                (0..self.joints.len()).for_each(|joint| self.break_joint(joint));
                self.apply_tensions();
                return;
            }
        }
        if step < self.times.kick {
            self.due = self.since + step;
        }
        if !is_rattling {
            self.plan_snap(step);
        }
    }

    /// Makes taut the slack ropes that would end the step too long. False if there is none.
    fn catch_ropes(&mut self, step: f64) -> bool {
        let mut has_caught = false;
        for rope in 0..self.joints.len() {
            if self.is_slack(rope) && self.excess_after(rope, step) > AT_LENGTH {
                self.system.rows[rope].is_active = true;
                has_caught = true;
            }
        }
        if has_caught {
            self.system.factor(SOFTNESS);
        }
        has_caught
    }

    /// A bound on the angular frequency at which a member swings across its joints, and the joint that adds most to it.
    fn top_frequency(&self) -> (f64, usize) {
        let mut most = (0.0, 0);
        for (index, (row, joint)) in self.system.rows.iter().zip(&self.joints).enumerate() {
            let mobility: f64 = row
                .actions()
                .map(|(member, ..)| self.system.mobilities[member].inverse_mass)
                .sum();
            let squared = 2.0 * joint.tension.abs() * mobility / joint.length;
            if squared > most.0 {
                most = (squared, index);
            }
        }
        (most.0.sqrt(), most.1)
    }

    /// SHAKE: Newton's method, from the last tensions. False if it does not converge.
    fn find_tensions(&mut self, step: f64) -> bool {
        let reach = step * step / 2.0;
        let mut last_worst = f64::INFINITY;
        for round in 0..MAX_ROUNDS {
            self.apply_tensions();
            let mut worst: f64 = 0.0;
            for index in 0..self.joints.len() {
                if self.system.rows[index].is_active {
                    let joint = &self.joints[index];
                    let excess = self.excess_after(index, step)
                        - self.system.compliances[index] * joint.tension * reach;
                    // A very long joint cannot be measured so finely.
                    worst = worst.max(excess.abs() / (TOLERANCE + 1e-14 * joint.length));
                    self.pulls[index] = excess / reach;
                }
            }
            if round > 0 && worst <= 1.0 {
                return self.joints.iter().all(|joint| joint.tension.is_finite());
            }
            if round > 2 && worst > last_worst {
                return false;
            }
            last_worst = worst;
            self.system.solve(&mut self.pulls);
            self.joints
                .iter_mut()
                .zip(&self.pulls)
                .for_each(|(joint, pull)| joint.tension += pull);
        }
        false
    }

    fn is_slack(&self, joint: usize) -> bool {
        !self.system.rows[joint].is_active && !self.joints[joint].is_broken
    }

    /// Whether a rope that opens or closes at `speed` is as good as still.
    fn is_resting(&self, rope: usize, speed: f64) -> bool {
        let ends = self.system.rows[rope].bodies.into_iter().flatten();
        let weight = ends
            .map(|member| self.members[member].free.length())
            .fold(0.0, f64::max);
        let whirl = self
            .difference(rope, |member| member.velocity)
            .length_squared()
            / self.joints[rope].length;
        speed * speed <= 2.0 * LEAST_REBOUND * (weight + whirl)
    }

    /// Makes taut the ropes that are at their lengths and still.
    fn tighten(&mut self) {
        for rope in 0..self.joints.len() {
            if self.is_slack(rope)
                && self.excess_after(rope, 0.0) > -AT_LENGTH
                && self.is_resting(rope, self.opening_speed(rope))
            {
                self.system.rows[rope].is_active = true;
            }
        }
    }

    /// Ends the step when the first slack rope comes to its length.
    fn plan_snap(&mut self, step: f64) {
        let mut first = step;
        for rope in 0..self.joints.len() {
            if !self.is_slack(rope) || self.excess_after(rope, first) <= TOLERANCE {
                continue;
            }
            // One that has only just gone slack waits a little, or time would stand still.
            let speed = self.opening_speed(rope);
            let mut early = if speed < 0.0 || self.is_resting(rope, speed) {
                first.min(step / 16.0)
            } else {
                0.0
            };
            for _ in 0..40 {
                let middle = (early + first) / 2.0;
                if self.excess_after(rope, middle) > 0.0 {
                    first = middle
                } else {
                    early = middle
                }
            }
            self.snapping = Some(rope);
            self.due = self.since + first;
        }
    }

    /// At the time that is due, once the step is ended.
    pub fn snap(&mut self) {
        let Some(rope) = self.snapping.take() else {
            return;
        };
        if self.since >= self.snaps_until {
            self.snaps = 0;
            self.snaps_until = self.since + self.times.kick;
        }
        self.snaps += 1;
        self.hold_lengths();
        let speed = self.opening_speed(rope);
        if speed > 0.0 && !self.is_resting(rope, speed) {
            self.rebound(rope, speed);
        }
        self.tighten();
        self.system.factor(SOFTNESS);
    }

    /// The ends of a slack rope, which are parting at `speed`, are thrown back.
    fn rebound(&mut self, rope: usize, speed: f64) {
        let row = self.system.rows[rope];
        let impulse = loop {
            self.respond(row.actions().map(|(member, force, _)| (member, force)));
            let mobility = -self
                .difference(rope, |member| member.response)
                .dot(row.direction);
            let impulse = (1.0 + self.joints[rope].restitution) * speed / mobility;
            if !self.give_way(impulse) {
                break impulse;
            }
        };
        if impulse / self.times.blow > self.joints[rope].breaks {
            self.break_joint(rope);
        } else {
            self.members
                .iter_mut()
                .for_each(|member| member.velocity += member.response * impulse);
        }
    }

    /// Each joint that has not broken, with the slots of its ends that are members, and whether it is taut.
    pub fn whole_joints(&self) -> impl Iterator<Item = (&Joint, [Option<usize>; 2], bool)> {
        let joints = self.joints.iter().zip(&self.system.rows);
        joints
            .filter(|(joint, _)| !joint.is_broken)
            .map(|(joint, row)| {
                let slots = row.bodies.map(|member| Some(self.members[member?].slot));
                (joint, slots, row.is_active)
            })
    }

    pub fn joint_count(&self) -> usize {
        self.joints.len()
    }
}
