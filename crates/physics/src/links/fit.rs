//! Moves bodies, as little as it can, to where their joints have the right lengths (Levenberg–Marquardt).

use std::collections::VecDeque;

use carom_base::geom::{Rect, vec2};
use carom_model::{LinkKind, Motion};

use super::constraint::Constraint;
use super::link::Link;
use super::system::{Mobility, Row, System};

/// A fit is done when no length is further out than the first, and will do within the second, px.
const CLOSE: f64 = 1e-9;
const CLOSE_ENOUGH: f64 = 0.05;
const MAX_ROUNDS: usize = 300;
const LEAST_DAMPING: f64 = 1e-12;
const MOST_DAMPING: f64 = 1e3;

/// A body of the group.
#[derive(Clone, Copy)]
pub struct Placed {
    pub slot: usize,
    pub motion: Motion,
    /// The body's mass over its moment of inertia; 0 if it cannot turn.
    pub turning: f64,
}

pub enum Misfit {
    /// The place of the joint that is furthest out, and the sum of all excess lengths, px.
    Apart(usize, f64),
    Tangled,
}

struct Fitting<'a> {
    joints: &'a [Link],
    fixed_motion: &'a dyn Fn(usize) -> Motion,
}

/// `bodies` are in order of slot; `fixed_motion` gives the motion of any other.
pub fn fit(
    joints: &[Link],
    bodies: &mut Vec<Placed>,
    fixed_motion: &dyn Fn(usize) -> Motion,
) -> Result<(), Misfit> {
    let fitting = Fitting {
        joints,
        fixed_motion,
    };
    let (rows, excesses) = fitting.measure(bodies);
    if worst(&excesses) <= CLOSE {
        return Ok(());
    }
    let mobility = |body: &Placed| Mobility {
        inverse_mass: 1.0,
        inverse_inertia: body.turning,
    };
    let mut system =
        System::new(rows, bodies.iter().map(mobility).collect()).ok_or(Misfit::Tangled)?;
    let mut excesses = fitting.descend(&mut system, bodies);
    if worst(&excesses) > CLOSE_ENOUGH {
        // A straight chain that is too long for its span has no side to buckle to.
        let mut sagging = bodies.clone();
        sag(
            &system.rows,
            &mut sagging,
            excesses.iter().map(|excess| excess.abs()).sum(),
        );
        let after_sag = fitting.descend(&mut system, &mut sagging);
        if worst(&after_sag) < worst(&excesses) {
            *bodies = sagging;
            excesses = after_sag;
        }
    }
    let furthest = worst(&excesses);
    if furthest <= CLOSE_ENOUGH {
        return Ok(());
    }
    let row = excesses
        .iter()
        .position(|excess| excess.abs() == furthest)
        .unwrap_or(0);
    let owners = joints
        .iter()
        .enumerate()
        .flat_map(|(place, joint)| vec![place; constraints(joint).count()]);
    let place = owners.collect::<Vec<_>>()[row];
    Err(Misfit::Apart(
        place,
        excesses.iter().map(|excess| excess.abs()).sum(),
    ))
}

/// A motor holds no position.
fn constraints(joint: &Link) -> impl Iterator<Item = Constraint> {
    joint
        .equalities()
        .into_iter()
        .filter(|&constraint| constraint != Constraint::Drive)
}

fn worst(excesses: &[f64]) -> f64 {
    excesses
        .iter()
        .fold(0.0, |most, excess| excess.abs().max(most))
}

fn squares(excesses: &[f64]) -> f64 {
    excesses.iter().map(|excess| excess * excess).sum()
}

impl Fitting<'_> {
    /// The rows, and by how much each is too long.
    fn measure(&self, bodies: &[Placed]) -> (Vec<Row>, Vec<f64>) {
        let place = |slot: usize| bodies.binary_search_by_key(&slot, |body| body.slot).ok();
        let motion_of = |slot: usize| {
            place(slot).map_or_else(|| (self.fixed_motion)(slot), |place| bodies[place].motion)
        };
        let mut rows = Vec::new();
        let mut excesses = Vec::new();
        for joint in self.joints {
            let motions = joint.motions(motion_of);
            for constraint in constraints(joint) {
                let gradient = joint.gradient(constraint, &motions);
                let excess = match constraint {
                    Constraint::Turn => gradient.value,
                    _ => joint.span_of(&motions).vector.dot(gradient.forces[1]) - joint.length,
                };
                let is_active = joint.kind != LinkKind::Rope || excess > -CLOSE;
                let mut row = Row {
                    is_active,
                    ..Row::between(joint.ends.map(|end| end.slot.and_then(place)))
                };
                row.aim(&gradient);
                rows.push(row);
                excesses.push(if is_active { excess } else { 0.0 });
            }
        }
        (rows, excesses)
    }

    /// Returns the excesses that are left.
    fn descend(&self, system: &mut System, bodies: &mut Vec<Placed>) -> Vec<f64> {
        let mut excesses;
        (system.rows, excesses) = self.measure(bodies);
        let mut damping = 1e-3;
        for _ in 0..MAX_ROUNDS {
            if worst(&excesses) <= CLOSE || damping > MOST_DAMPING {
                break;
            }
            let mut pulls = excesses.clone();
            system.factor(damping);
            system.solve(&mut pulls);
            let mut moved = bodies.clone();
            for (row, pull) in system.rows.iter().zip(pulls) {
                for (body, force, torque) in row.actions() {
                    let Placed {
                        motion, turning, ..
                    } = &mut moved[body];
                    motion.position += force * pull;
                    motion.angle += (torque * pull * *turning).to_degrees();
                }
            }
            let (rows, left) = self.measure(&moved);
            if squares(&left) < squares(&excesses) {
                *bodies = moved;
                system.rows = rows;
                excesses = left;
                damping = (damping / 4.0).max(LEAST_DAMPING);
            } else {
                damping *= 8.0;
            }
        }
        excesses
    }
}

/// Lowers the bodies along a parabola that is `excess` longer than its span. Its depth is √(3 × span × excess / 8).
fn sag(rows: &[Row], bodies: &mut [Placed], excess: f64) {
    let bounds = Rect::of(bodies.iter().map(|body| body.motion.position));
    let span = (bounds.max - bounds.min).length().max(excess);
    // A little aside too, for a chain that is upright.
    let lowest = vec2(0.05, 1.0) * (3.0 * span * excess / 8.0).sqrt();
    let distances = distances_from_anchors(rows, bodies.len());
    let furthest = distances.iter().copied().max().unwrap_or(0);
    for (body, distance) in bodies.iter_mut().zip(distances) {
        let along = (distance as f64 + 0.5) / (furthest as f64 + 0.5);
        body.motion.position += lowest * (along * (2.0 - along));
    }
}

/// By body: how many others lie between it and what is fixed. With nothing fixed, it counts from the first.
fn distances_from_anchors(rows: &[Row], bodies: usize) -> Vec<usize> {
    let mut neighbours = vec![Vec::new(); bodies];
    let mut waiting = VecDeque::new();
    for row in rows {
        match row.bodies {
            [Some(first), Some(second)] => {
                neighbours[first].push(second);
                neighbours[second].push(first);
            }
            [first, second] => waiting.extend(first.or(second).map(|body| (body, 0))),
        }
    }
    if waiting.is_empty() {
        waiting.push_back((0, 0));
    }
    let mut distances = vec![None; bodies];
    while let Some((body, distance)) = waiting.pop_front() {
        if distances[body].is_none() {
            distances[body] = Some(distance);
            waiting.extend(neighbours[body].iter().map(|&next| (next, distance + 1)));
        }
    }
    distances
        .into_iter()
        .map(|distance| distance.unwrap_or(0))
        .collect()
}
