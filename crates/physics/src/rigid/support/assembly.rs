//! Joints that pull on each other, solved together and directly.
//!
//! Each holds a length C at 0, and a hinge, a weld or a slider holds several. G is their gradient. The pulls λ that take away
//! a rate of lengthening Ċ solve (G M⁻¹ Gᵀ + compliance) λ = Ċ.

use carom_base::geom::Vec2;
use carom_model::{LinkKind, Motion};

use crate::impact::Mover;
use crate::links::{Constraint, Gradient, Link, Mobility, Row, System};
use crate::rigid::graph::ContactGraph;

/// The share by which joints give in any case, so that those which repeat each other have one answer.
const SOFTNESS: f64 = 1e-10;
/// Under the mass of its whole assembly, a joint rings at this angular frequency, per second. Without some give, a
/// chain that is stretched straight would bear an infinite tension.
const FREQUENCY: f64 = 20_000.0;

/// A motor stops this close to a limit, px.
const AT_LIMIT: f64 = 1e-3;

/// One row of the system.
#[derive(Clone)]
pub struct Length {
    pub pair: usize,
    /// Which of its pair's forces it is.
    pub part: usize,
    pub constraint: Constraint,
    pub link: Link,
}

impl Length {
    /// `motion_of` gives the motion of a body by its index.
    pub fn gradient(&self, motion_of: impl Fn(usize) -> Motion) -> (Gradient, [Motion; 2]) {
        let motions = self.link.motions(motion_of);
        (self.link.gradient(self.constraint, &motions), motions)
    }
}

#[derive(Clone)]
pub struct Assembly {
    /// Those that can move, in order.
    pub bodies: Vec<usize>,
    pub lengths: Vec<Length>,
    /// Those whose force has bounds. They are no part of the system.
    pub bounded: Vec<Length>,
    system: System,
    /// By row: how fast it lengthens while the assembly's own bodies stand still.
    drifts: Vec<f64>,
}

impl Assembly {
    /// `None` if the joints are too tangled to be solved at once.
    pub fn new(graph: &ContactGraph, pairs: &[usize]) -> Option<Assembly> {
        let mut bodies: Vec<usize> = pairs
            .iter()
            .flat_map(|&pair| graph.pairs[pair].bodies)
            .filter(|&body| !graph.bodies[body].is_fixed())
            .collect();
        bodies.sort_unstable();
        bodies.dedup();
        let mut lengths = Vec::new();
        let mut bounded = Vec::new();
        for &pair in pairs {
            let link = graph.pairs[pair].link.as_deref()?;
            let length = |(part, constraint)| Length {
                pair,
                part,
                constraint,
                link: link.clone(),
            };
            lengths.extend(link.equalities().into_iter().enumerate().map(length));
            bounded.extend(link.inequalities().into_iter().enumerate().map(length));
        }
        let row = |length: &Length| {
            Row::between(
                graph.pairs[length.pair]
                    .bodies
                    .map(|body| bodies.binary_search(&body).ok()),
            )
        };
        let unknown = Mobility {
            inverse_mass: 0.0,
            inverse_inertia: 0.0,
        };
        let system = System::new(
            lengths.iter().map(row).collect(),
            vec![unknown; bodies.len()],
        )?;
        Some(Assembly {
            bodies,
            drifts: vec![0.0; lengths.len()],
            bounded,
            lengths,
            system,
        })
    }

    /// Takes the bodies' masses, and returns how far a unit force stretches a joint.
    pub fn weigh(&mut self, graph: &ContactGraph) -> f64 {
        let mut mass = 0.0;
        for (mobility, &body) in self.system.mobilities.iter_mut().zip(&self.bodies) {
            let body = &graph.bodies[body];
            *mobility = Mobility {
                inverse_mass: body.inverse_mass,
                inverse_inertia: body.inverse_inertia,
            };
            mass += 1.0 / body.inverse_mass;
        }
        let frequency = FREQUENCY / graph.setup.second;
        1.0 / (mass * frequency * frequency)
    }

    /// Points each row along its joint. `motion_of` gives the motion of a body by its index.
    pub fn aim(&mut self, motion_of: impl Fn(usize) -> Motion) {
        for ((row, drift), length) in self
            .system
            .rows
            .iter_mut()
            .zip(&mut self.drifts)
            .zip(&self.lengths)
        {
            let (gradient, motions) = length.gradient(&motion_of);
            row.aim(&gradient);
            *drift = (0..2)
                .filter(|&end| row.bodies[end].is_none())
                .map(|end| gradient.rate(end, &motions[end]))
                .sum();
            if length.constraint == Constraint::Drive {
                let ([low, high], speed) = (length.link.drive_limits(), length.link.drive_speed());
                let room = if speed < 0.0 {
                    gradient.value - low
                } else {
                    high - gradient.value
                };
                *drift -= if room > AT_LIMIT { speed } else { 0.0 };
            }
        }
    }

    /// After [`Assembly::aim`]. `compliance` is added to the diagonal.
    pub fn factor(&mut self, compliance: f64) {
        self.system.factor_with(|own| own * SOFTNESS + compliance);
    }

    pub fn let_go(&mut self, pair: usize) {
        for (row, length) in self.system.rows.iter_mut().zip(&self.lengths) {
            row.is_active &= length.pair != pair;
        }
        self.factor(0.0);
    }

    /// By how much a row is too long, px, when the bodies have gone on for `substep` to where `motion_of` has them.
    pub fn excess(&self, row: usize, substep: f64, motion_of: impl Fn(usize) -> Motion) -> f64 {
        let length = &self.lengths[row];
        let (gradient, motions) = length.gradient(motion_of);
        if length.constraint != Constraint::Drive {
            return gradient.value;
        }
        let rate = gradient.rate(0, &motions[0]) + gradient.rate(1, &motions[1]);
        let [low, high] = length.link.drive_limits();
        gradient.value
            - (gradient.value + (length.link.drive_speed() - rate) * substep).clamp(low, high)
    }

    /// How fast a row turns, and the angular frequency at which its bodies would swing across a pull of `force`.
    pub fn frequency(
        &self,
        row: usize,
        force: f64,
        motion_of: impl Fn(usize) -> Motion,
    ) -> (f64, f64) {
        let link = &self.lengths[row].link;
        if !self.lengths[row].constraint.can_break() {
            return (0.0, 0.0);
        }
        let inverse_length = if link.kind.is_bearing() {
            0.0
        } else {
            1.0 / link.length.max(0.01)
        };
        let mut turning = link.span(&motion_of).velocity.length() * inverse_length;
        let mut mobility = 0.0;
        for (end, body) in link.ends.iter().zip(self.system.rows[row].bodies) {
            let Some(body) = body else { continue };
            let Mobility {
                inverse_mass,
                inverse_inertia,
            } = self.system.mobilities[body];
            mobility += inverse_mass * inverse_length + inverse_inertia * end.at.length();
            if end.at != Vec2::ZERO || link.kind == LinkKind::Slider {
                turning = turning.max(motion_of(self.bodies[body]).spin.to_radians().abs());
            }
        }
        (turning, (2.0 * force.abs() * mobility).sqrt())
    }

    /// The pulls that keep the velocities from changing any length. `places` has the place of each body in `movers`.
    pub fn holding_pulls(&self, movers: &[Mover], places: &[usize]) -> Vec<f64> {
        let mut pulls = self.lengthening(movers, places);
        pulls
            .iter_mut()
            .zip(&self.drifts)
            .for_each(|(rate, drift)| *rate += drift);
        self.solve(&mut pulls);
        pulls
    }

    /// How fast the assembly's own bodies lengthen each row.
    pub fn lengthening(&self, movers: &[Mover], places: &[usize]) -> Vec<f64> {
        let shortening = |row: &Row| -> f64 {
            row.actions()
                .map(|(body, force, torque)| {
                    movers[places[body]].velocity.dot(force) + movers[places[body]].spin * torque
                })
                .sum()
        };
        self.system
            .rows
            .iter()
            .map(|row| -shortening(row))
            .collect()
    }

    /// Turns rates of lengthening into the pulls that take them away.
    pub fn solve(&self, rates: &mut [f64]) {
        self.system.solve(rates);
    }

    pub fn pull(&self, pulls: &[f64], movers: &mut [Mover], places: &[usize]) {
        for (row, &pull) in self.system.rows.iter().zip(pulls) {
            for (body, force, torque) in row.actions() {
                movers[places[body]].push(force * pull, torque * pull);
            }
        }
    }
}
