//! The constraints of joints whose force has bounds: a motor's torque, limits, and a rope round pulleys.
//!
//! Each is solved alone, as a contact is, but with the mobility that its assembly leaves it. So the assembly stays whole.

use carom_base::geom::Vec2;

use super::assembly::{Assembly, Length};
use super::joints::Joints;
use super::loading::Integrator;
use crate::impact::Mover;
use crate::links::{Constraint, Gradient};

/// The assembly has locked a constraint if it leaves it less than this share of its mobility.
const LOCKED: f64 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Before the bodies move, halfway through a substep's impulse.
    Position,
    Velocity,
}

/// For each end on one of the assembly's own bodies: its place among those, and what a unit impulse gives it.
fn actions(
    assembly: &Assembly,
    length: &Length,
    gradient: Gradient,
) -> impl Iterator<Item = (usize, Vec2, f64)> {
    (0..2).filter_map(move |end| {
        Some((
            assembly
                .bodies
                .binary_search(&length.link.ends[end].slot?)
                .ok()?,
            gradient.forces[end],
            gradient.torques[end],
        ))
    })
}

impl Integrator {
    /// Applies the last forces for `time`, as a first guess.
    pub fn warm_start_bounded(&mut self, joints: &Joints, time: f64) {
        for at in 0..self.assemblies.len() {
            let assembly = &joints.assemblies[self.assemblies[at].index];
            for (row, length) in assembly.bounded.iter().enumerate() {
                let (gradient, _) = length.gradient(|body| self.motion_of(body, 0.0));
                let held = &mut self.assemblies[at];
                let impulse = held.bounded[row].force * time;
                held.bounded[row].impulse += impulse;
                for (body, force, torque) in actions(assembly, length, gradient) {
                    self.movers.list[held.places[body]].push(force * impulse, torque * impulse);
                }
            }
        }
    }

    /// The assemblies must have been held just before. Returns whether anything has changed.
    pub fn hold_bounded(&mut self, joints: &Joints, substep: f64, phase: Phase) -> bool {
        let mut has_changed = false;
        for at in 0..self.assemblies.len() {
            let assembly = &joints.assemblies[self.assemblies[at].index];
            for row in 0..assembly.bounded.len() {
                has_changed |= self.hold_one(assembly, (at, row), substep, phase);
            }
        }
        has_changed
    }

    fn hold_one(
        &mut self,
        assembly: &Assembly,
        (at, row): (usize, usize),
        substep: f64,
        phase: Phase,
    ) -> bool {
        let length = &assembly.bounded[row];
        let (gradient, motions) = length.gradient(|body| self.motion_of(body, 0.0));
        let rate = gradient.rate(0, &motions[0]) + gradient.rate(1, &motions[1]);
        let (error, bounds) = match (length.constraint, phase) {
            (Constraint::Drive, _) => {
                let most = length.link.drive_force()
                    * if phase == Phase::Position {
                        substep / 2.0
                    } else {
                        substep
                    };
                (rate - length.link.drive_speed(), [-most, most])
            }
            (_, Phase::Position) => (
                length
                    .gradient(|body| self.motion_of(body, substep))
                    .0
                    .value
                    / substep,
                [0.0, f64::INFINITY],
            ),
            (_, Phase::Velocity) => (
                rate + gradient.value.max(0.0) / substep,
                [0.0, f64::INFINITY],
            ),
        };
        let held = &mut self.assemblies[at];
        let before = held.bounded[row].impulse;
        if before == bounds[0] && error >= 0.0 {
            return false;
        }

        let at_rest = |&place: &usize| Mover {
            velocity: Vec2::ZERO,
            spin: 0.0,
            ..self.movers.list[place]
        };
        let mut response: Vec<Mover> = held.places.iter().map(at_rest).collect();
        let places: Vec<usize> = (0..response.len()).collect();
        let rate_of = |response: &[Mover]| -> f64 {
            actions(assembly, length, gradient)
                .map(|(body, force, torque)| {
                    response[body].velocity.dot(force) + response[body].spin * torque
                })
                .sum()
        };
        actions(assembly, length, gradient)
            .for_each(|(body, force, torque)| response[body].push(force, torque));
        let free_mobility = rate_of(&response);
        let mut pulls = assembly.lengthening(&response, &places);
        assembly.solve(&mut pulls);
        assembly.pull(&pulls, &mut response, &places);
        let mobility = rate_of(&response);
        if mobility <= LOCKED * free_mobility {
            return false;
        }

        held.bounded[row].impulse = (before - error / mobility).clamp(bounds[0], bounds[1]);
        let change = held.bounded[row].impulse - before;
        for (&place, response) in held.places.iter().zip(response) {
            self.movers.list[place].velocity += response.velocity * change;
            self.movers.list[place].spin += response.spin * change;
        }
        held.impulses
            .iter_mut()
            .zip(pulls)
            .for_each(|(impulse, pull)| *impulse += pull * change);
        change != 0.0
    }
}
