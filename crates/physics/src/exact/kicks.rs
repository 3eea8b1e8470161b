//! Gives balls the paths that kicks and joints call for. Collisions between two kicks are still found exactly.

use std::collections::BTreeSet;

use carom_base::geom::Vec2;
use carom_model::LinkKind;

use super::assembly::{Assembly, Joint, Member, Times};
use super::budget::LOOKS_PER_CONTACT;
use super::path::Path;
use super::state::Exact;
use crate::links::{self, BLOW_TIME, Link, Mobility, Row, System};
use crate::solver::{Drive, JointFault};

/// A rope between balls that have less play than this acts as a rod, px.
const LEAST_PLAY: f64 = 0.01;

impl Exact {
    pub fn apply_drives(&mut self, drives: &[Drive]) {
        // A kick's cost is known beforehand, so it is not charged to the budget.
        let effort = self.effort;
        let mut assemblies: Vec<usize> = drives
            .iter()
            .filter_map(|drive| Some(self.driving.member(drive.slot)?.0))
            .collect();
        assemblies.sort_unstable();
        assemblies.dedup();
        assemblies
            .iter()
            .for_each(|&assembly| self.end_step(assembly));
        let mut loose = Vec::new();
        for drive in drives {
            self.driving.balls[drive.slot].gets_kicks = true;
            if let Some((assembly, place)) = self.driving.member(drive.slot) {
                let member = &mut self.driving.assemblies[assembly].members[place];
                member.velocity += drive.velocity_change;
                member.free = drive.acceleration;
            } else {
                let velocity = self.paths[drive.slot].velocity_at(self.now) + drive.velocity_change;
                self.set_path(drive.slot, velocity, drive.acceleration);
                loose.push(drive.slot);
            }
        }
        for &assembly in &assemblies {
            self.driving.assemblies[assembly].hold_lengths_or_give_way();
            self.begin_step(assembly);
        }
        if !self.needs_rebuild {
            loose.into_iter().for_each(|slot| self.predict(slot));
        }
        assemblies
            .into_iter()
            .for_each(|assembly| self.predict_members(assembly));
        self.effort = effort;
    }

    /// From where the ball is now.
    fn set_path(&mut self, slot: usize, velocity: Vec2, acceleration: Vec2) {
        let before = self.paths[slot];
        let elapsed = self.now - before.since;
        let is_smooth = self.driving.balls[slot].changed_at == self.balls[slot].changed_at
            && elapsed > self.driving.kick / 512.0;
        self.paths[slot] = Path {
            velocity,
            acceleration,
            ..before.from(self.now)
        };
        self.top_speed = self.top_speed.max(velocity.length());
        self.note_change(slot);
        let driven = &mut self.driving.balls[slot];
        driven.jerk = if is_smooth {
            (acceleration - before.acceleration) / elapsed
        } else {
            Vec2::ZERO
        };
        driven.changed_at = self.changes;
    }

    /// What the change in a ball's acceleration since its last kick has added to its velocity, at a good guess.
    pub fn velocity_from_jerk(&self, slot: usize, time: f64) -> Option<Vec2> {
        let driven = self.driving.balls.get(slot)?;
        let elapsed = time - self.paths[slot].since;
        let holds = driven.gets_kicks && driven.changed_at == self.balls[slot].changed_at;
        holds.then(|| driven.jerk * (elapsed * elapsed / 2.0))
    }

    /// Brings an assembly's members up to the present.
    pub fn end_step(&mut self, index: usize) {
        let assembly = &mut self.driving.assemblies[index];
        self.driving.due.remove(&(assembly.due.to_bits(), index));
        for member in &mut assembly.members {
            member.position = self.paths[member.slot].position_at(self.now);
            member.velocity = self.paths[member.slot].velocity_at(self.now);
        }
        assembly.end_step(self.now);
    }

    /// Gives an assembly's members their next paths.
    pub fn begin_step(&mut self, index: usize) {
        let assembly = &mut self.driving.assemblies[index];
        assembly.begin_step();
        if assembly.due.is_finite() {
            self.driving.due.insert((assembly.due.to_bits(), index));
        }
        let report = std::mem::take(&mut assembly.report);
        self.driving.report.broken.extend(report.broken);
        self.driving.report.fault = self.driving.report.fault.or(report.fault);
        self.write_paths(index, |member| member.free + member.held);
    }

    pub fn write_paths(&mut self, index: usize, acceleration: impl Fn(&Member) -> Vec2) {
        for place in 0..self.driving.assemblies[index].members.len() {
            let member = &self.driving.assemblies[index].members[place];
            self.set_path(member.slot, member.velocity, acceleration(member));
        }
    }

    pub fn predict_members(&mut self, index: usize) {
        for place in 0..self.driving.assemblies[index].members.len() {
            let slot = self.driving.assemblies[index].members[place].slot;
            if !self.needs_rebuild && self.balls[slot].is_alive {
                self.predict(slot);
            }
        }
    }

    /// For an assembly whose step has ended between two kicks.
    pub fn step_assembly(&mut self, index: usize) {
        let effort = self.effort;
        self.end_step(index);
        let assembly = &mut self.driving.assemblies[index];
        assembly.snap();
        assembly.hold_lengths_or_give_way();
        self.begin_step(index);
        self.predict_members(index);
        self.effort = effort + LOOKS_PER_CONTACT;
    }

    pub fn dissolve_assemblies(&mut self) {
        for index in 0..self.driving.assemblies.len() {
            self.end_step(index);
            self.driving.assemblies[index].hold_lengths();
            self.write_paths(index, |member| member.free);
            self.predict_members(index);
        }
        for member in self
            .driving
            .assemblies
            .drain(..)
            .flat_map(|assembly| assembly.members)
        {
            self.driving.balls[member.slot].member = None;
        }
    }

    pub fn assemble(&mut self, joints: &[Link]) {
        for places in links::groups(joints, |slot| self.balls[slot].is_fixed()) {
            let group: Vec<Link> = places.into_iter().map(|place| joints[place]).collect();
            let Some(assembly) = self.assembly(&group) else {
                self.driving.report.fault = Some((group[0].id, JointFault::Tangled));
                return;
            };
            let index = self.driving.assemblies.len();
            for (place, member) in assembly.members.iter().enumerate() {
                self.driving.balls[member.slot].member = Some((index, place));
            }
            self.driving.assemblies.push(assembly);
            self.end_step(index);
            self.driving.assemblies[index].hold_lengths_or_give_way();
            self.begin_step(index);
            self.predict_members(index);
        }
    }

    fn assembly(&self, group: &[Link]) -> Option<Assembly> {
        let slots: BTreeSet<usize> = group.iter().flat_map(Link::slots).collect();
        let slots: Vec<usize> = slots
            .into_iter()
            .filter(|&slot| !self.balls[slot].is_fixed())
            .collect();
        let row =
            |link: &Link| Row::between(link.ends.map(|end| slots.binary_search(&end.slot?).ok()));
        let mobility = |&slot: &usize| Mobility {
            inverse_mass: 1.0 / self.balls[slot].mass,
            inverse_inertia: 0.0,
        };
        let system = System::new(
            group.iter().map(row).collect(),
            slots.iter().map(mobility).collect(),
        )?;
        let member = |&slot: &usize| {
            let path = self.paths[slot].from(self.now);
            Member {
                slot,
                position: path.position,
                velocity: path.velocity,
                free: path.acceleration,
                ..Member::default()
            }
        };
        let times = Times {
            kick: self.driving.kick,
            blow: BLOW_TIME * self.setup.second,
        };
        let joints = group.iter().map(|link| self.joint(link)).collect();
        Some(Assembly::new(
            slots.iter().map(member).collect(),
            joints,
            system,
            times,
            self.now,
        ))
    }

    fn joint(&self, link: &Link) -> Joint {
        let has_no_play = match link.ends.map(|end| end.slot) {
            [Some(first), Some(second)] => {
                let play = link.length - self.paths[first].radius - self.paths[second].radius;
                let collide = !self.balls[first].passes
                    && !self.balls[second].passes
                    && !self.ignore_each_other(first, second);
                collide && play.abs() < LEAST_PLAY
            }
            _ => false,
        };
        let anchors = link.ends.map(|end| match end.slot {
            None => end.at,
            Some(slot) if self.balls[slot].is_fixed() => self.paths[slot].position,
            Some(_) => Vec2::ZERO,
        });
        Joint {
            id: link.id,
            anchors,
            length: link.length,
            is_rope: link.kind == LinkKind::Rope && !has_no_play,
            restitution: link
                .slots()
                .map(|slot| self.balls[slot].restitution)
                .fold(1.0, f64::min),
            breaks: link.breaks,
            is_broken: false,
            tension: 0.0,
        }
    }
}
