//! Gives balls the paths that kicks and joints call for. Collisions between two kicks are still found exactly.

use std::collections::BTreeSet;

use carom_base::geom::Vec2;
use carom_model::LinkKind;

use super::assembly::{Assembly, Joint, Member, Times};
use crate::exact::balls::Balls;
use crate::exact::budget::LOOKS_PER_CONTACT;
use crate::exact::geometry::path::Path;
use crate::exact::schedule::Schedule;
use crate::links::{self, BLOW_TIME, Link, Mobility, Row, System};
use crate::scenery::Scenery;
use crate::solver::JointReport;
use crate::solver::{Drive, JointFault};

/// A rope between balls that have less play than this acts as a rod, px.
const LEAST_PLAY: f64 = 0.01;

#[derive(Clone, Default)]
pub struct Driving {
    /// By slot; empty in a scene without links or forces.
    pub balls: Vec<Driven>,
    pub assemblies: Vec<Assembly>,
    /// The bits of the time and the index of each assembly that is due before the next kick.
    pub due: BTreeSet<(u64, usize)>,
    pub report: JointReport,
}

#[derive(Clone, Copy, Default)]
pub struct Driven {
    /// The index of the ball's assembly, and its place among the members.
    pub member: Option<(usize, usize)>,
    /// How fast its acceleration changed over its last path. It holds for the path of the change `changed_at`.
    pub jerk: Vec2,
    pub changed_at: u64,
}

impl Driving {
    pub fn member(&self, slot: usize) -> Option<(usize, usize)> {
        self.balls.get(slot)?.member
    }

    pub fn apply_drives(
        &mut self,
        balls: &mut Balls,
        scenery: &Scenery,
        schedule: &mut Schedule,
        drives: &[Drive],
    ) {
        // A kick's cost is known beforehand, so it is not charged to the budget.
        let effort = schedule.budget.effort;
        let mut assemblies: Vec<usize> = drives
            .iter()
            .filter_map(|drive| Some(self.member(drive.slot)?.0))
            .collect();
        assemblies.sort_unstable();
        assemblies.dedup();
        assemblies
            .iter()
            .for_each(|&assembly| self.end_step(balls, assembly));
        let mut loose = Vec::new();
        for drive in drives {
            balls.states[drive.slot].gets_kicks = true;
            if let Some((assembly, place)) = self.member(drive.slot) {
                let member = &mut self.assemblies[assembly].members[place];
                member.velocity += drive.velocity_change;
                member.free = drive.acceleration;
            } else {
                let velocity =
                    balls.paths[drive.slot].velocity_at(balls.now) + drive.velocity_change;
                self.set_path(balls, drive.slot, velocity, drive.acceleration);
                loose.push(drive.slot);
            }
        }
        for &assembly in &assemblies {
            self.assemblies[assembly].hold_lengths_or_give_way();
            self.begin_step(balls, assembly);
        }
        if !schedule.needs_rebuild {
            loose
                .into_iter()
                .for_each(|slot| schedule.predict(balls, scenery, slot));
        }
        assemblies
            .into_iter()
            .for_each(|assembly| self.predict_members(balls, scenery, schedule, assembly));
        schedule.budget.effort = effort;
    }

    /// From where the ball is now.
    fn set_path(&mut self, balls: &mut Balls, slot: usize, velocity: Vec2, acceleration: Vec2) {
        let before = balls.paths[slot];
        let elapsed = balls.now - before.since;
        let is_smooth = self.balls[slot].changed_at == balls.states[slot].changed_at
            && elapsed > balls.kick_time() / 512.0;
        balls.paths[slot] = Path {
            velocity,
            acceleration,
            ..before.from(balls.now)
        };
        balls.top_speed = balls.top_speed.max(velocity.length());
        balls.note_change(slot);
        let driven = &mut self.balls[slot];
        driven.jerk = if is_smooth {
            (acceleration - before.acceleration) / elapsed
        } else {
            Vec2::ZERO
        };
        driven.changed_at = balls.changes;
    }

    /// What the change in a ball's acceleration since its last kick has added to its velocity, at a good guess.
    pub fn velocity_from_jerk(&self, balls: &Balls, slot: usize, time: f64) -> Option<Vec2> {
        let driven = self.balls.get(slot)?;
        let elapsed = time - balls.paths[slot].since;
        let holds =
            balls.states[slot].gets_kicks && driven.changed_at == balls.states[slot].changed_at;
        holds.then(|| driven.jerk * (elapsed * elapsed / 2.0))
    }

    /// Brings an assembly's members up to the present.
    pub fn end_step(&mut self, balls: &Balls, index: usize) {
        let assembly = &mut self.assemblies[index];
        self.due.remove(&(assembly.due.to_bits(), index));
        for member in &mut assembly.members {
            member.position = balls.paths[member.slot].position_at(balls.now);
            member.velocity = balls.paths[member.slot].velocity_at(balls.now);
        }
        assembly.end_step(balls.now);
    }

    /// Gives an assembly's members their next paths.
    pub fn begin_step(&mut self, balls: &mut Balls, index: usize) {
        let assembly = &mut self.assemblies[index];
        assembly.begin_step();
        if assembly.due.is_finite() {
            self.due.insert((assembly.due.to_bits(), index));
        }
        let report = std::mem::take(&mut assembly.report);
        self.report.broken.extend(report.broken);
        self.report.fault = self.report.fault.or(report.fault);
        self.write_paths(balls, index, |member| member.free + member.held);
    }

    pub fn write_paths(
        &mut self,
        balls: &mut Balls,
        index: usize,
        acceleration: impl Fn(&Member) -> Vec2,
    ) {
        for place in 0..self.assemblies[index].members.len() {
            let member = &self.assemblies[index].members[place];
            self.set_path(balls, member.slot, member.velocity, acceleration(member));
        }
    }

    pub fn predict_members(
        &mut self,
        balls: &mut Balls,
        scenery: &Scenery,
        schedule: &mut Schedule,
        index: usize,
    ) {
        for place in 0..self.assemblies[index].members.len() {
            let slot = self.assemblies[index].members[place].slot;
            if !schedule.needs_rebuild && balls.states[slot].is_alive {
                schedule.predict(balls, scenery, slot);
            }
        }
    }

    /// For an assembly whose step has ended between two kicks.
    pub fn step_assembly(
        &mut self,
        balls: &mut Balls,
        scenery: &Scenery,
        schedule: &mut Schedule,
        index: usize,
    ) {
        let effort = schedule.budget.effort;
        self.end_step(balls, index);
        let assembly = &mut self.assemblies[index];
        assembly.snap();
        assembly.hold_lengths_or_give_way();
        self.begin_step(balls, index);
        self.predict_members(balls, scenery, schedule, index);
        schedule.budget.effort = effort + LOOKS_PER_CONTACT;
    }

    pub fn dissolve_assemblies(
        &mut self,
        balls: &mut Balls,
        scenery: &Scenery,
        schedule: &mut Schedule,
    ) {
        for index in 0..self.assemblies.len() {
            self.end_step(balls, index);
            self.assemblies[index].hold_lengths();
            self.write_paths(balls, index, |member| member.free);
            self.predict_members(balls, scenery, schedule, index);
        }
        for member in self
            .assemblies
            .drain(..)
            .flat_map(|assembly| assembly.members)
        {
            self.balls[member.slot].member = None;
        }
    }

    pub fn assemble(
        &mut self,
        balls: &mut Balls,
        scenery: &Scenery,
        schedule: &mut Schedule,
        joints: &[Link],
    ) {
        for places in links::groups(joints, |slot| balls.states[slot].is_fixed()) {
            let group: Vec<Link> = places
                .into_iter()
                .map(|place| joints[place].clone())
                .collect();
            let Some(assembly) = self.assembly(balls, &group) else {
                self.report.fault = Some((group[0].id, JointFault::Tangled));
                return;
            };
            let index = self.assemblies.len();
            for (place, member) in assembly.members.iter().enumerate() {
                self.balls[member.slot].member = Some((index, place));
            }
            self.assemblies.push(assembly);
            self.end_step(balls, index);
            self.assemblies[index].hold_lengths_or_give_way();
            self.begin_step(balls, index);
            self.predict_members(balls, scenery, schedule, index);
        }
    }

    fn assembly(&self, balls: &Balls, group: &[Link]) -> Option<Assembly> {
        let slots: BTreeSet<usize> = group.iter().flat_map(Link::slots).collect();
        let slots: Vec<usize> = slots
            .into_iter()
            .filter(|&slot| !balls.states[slot].is_fixed())
            .collect();
        let row =
            |link: &Link| Row::between(link.ends.map(|end| slots.binary_search(&end.slot?).ok()));
        let mobility = |&slot: &usize| Mobility {
            inverse_mass: 1.0 / balls.states[slot].mass,
            inverse_inertia: 0.0,
        };
        let system = System::new(
            group.iter().map(row).collect(),
            slots.iter().map(mobility).collect(),
        )?;
        let member = |&slot: &usize| {
            let path = balls.paths[slot].from(balls.now);
            Member {
                slot,
                position: path.position,
                velocity: path.velocity,
                free: path.acceleration,
                ..Member::default()
            }
        };
        let times = Times {
            kick: balls.kick_time(),
            blow: BLOW_TIME * balls.setup.second,
        };
        let joints = group.iter().map(|link| self.joint(balls, link)).collect();
        Some(Assembly::new(
            slots.iter().map(member).collect(),
            joints,
            system,
            times,
            balls.now,
        ))
    }

    fn joint(&self, balls: &Balls, link: &Link) -> Joint {
        let has_no_play = match link.ends.map(|end| end.slot) {
            [Some(first), Some(second)] => {
                let play = link.length - balls.paths[first].radius - balls.paths[second].radius;
                let collide = !balls.states[first].passes
                    && !balls.states[second].passes
                    && !balls.ignore_each_other(first, second);
                collide && play.abs() < LEAST_PLAY
            }
            _ => false,
        };
        let mut anchors = link.ends.map(|end| match end.slot {
            None => end.at,
            Some(slot) if balls.states[slot].is_fixed() => balls.paths[slot].position,
            Some(_) => Vec2::ZERO,
        });
        anchors[1] += link.laps_apart;
        Joint {
            id: link.id,
            anchors,
            length: link.length,
            is_rope: link.kind == LinkKind::Rope && !has_no_play,
            restitution: link
                .slots()
                .map(|slot| balls.states[slot].restitution)
                .fold(1.0, f64::min),
            breaks: link.breaks,
            is_broken: false,
            tension: 0.0,
        }
    }
}
