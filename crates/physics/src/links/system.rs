//! How the pulls of a group of joints change their lengths: the matrix G M⁻¹ Gᵀ, G being the lengths' gradients.

use std::collections::BTreeSet;

use carom_base::geom::Vec2;

use super::constraint::Gradient;
use super::sparse::{MAX_WORK, Sparse};

/// One length that is held. A positive pull draws its ends together.
#[derive(Clone, Copy)]
pub struct Row {
    /// By their places among the group's bodies; `None` for what is fixed.
    pub bodies: [Option<usize>; 2],
    /// From the first end toward the second.
    pub direction: Vec2,
    /// At each end: arm × direction.
    pub levers: [f64; 2],
    /// One that is not has no pull.
    pub is_active: bool,
}

impl Row {
    pub fn between(bodies: [Option<usize>; 2]) -> Row {
        Row {
            bodies,
            direction: Vec2::X,
            levers: [0.0; 2],
            is_active: true,
        }
    }

    /// Points it along a constraint whose two forces are opposite.
    pub fn aim(&mut self, gradient: &Gradient) {
        self.direction = gradient.forces[1];
        self.levers = [-gradient.torques[0], gradient.torques[1]];
    }

    /// For each end on a body: the body, and the force and the torque of a unit pull.
    pub fn actions(&self) -> impl Iterator<Item = (usize, Vec2, f64)> {
        (0..2).filter_map(|end| {
            let (force, torque) = self.action(end);
            Some((self.bodies[end]?, force, torque))
        })
    }

    fn action(&self, end: usize) -> (Vec2, f64) {
        let sign = if end == 0 { 1.0 } else { -1.0 };
        (self.direction * sign, self.levers[end] * sign)
    }
}

#[derive(Clone, Copy)]
pub struct Mobility {
    pub inverse_mass: f64,
    pub inverse_inertia: f64,
}

/// Two rows, each with its end, that meet on a body.
#[derive(Clone)]
struct Meeting {
    body: usize,
    ends: [(usize, usize); 2],
    entry: usize,
}

#[derive(Clone)]
pub struct System {
    pub rows: Vec<Row>,
    pub mobilities: Vec<Mobility>,
    /// By row: what was added to its diagonal, so that joints which repeat each other still have one answer.
    pub compliances: Vec<f64>,
    meetings: Vec<Meeting>,
    matrix: Sparse,
}

impl System {
    /// `None` if the joints are too tangled to be solved at once.
    pub fn new(rows: Vec<Row>, mobilities: Vec<Mobility>) -> Option<System> {
        let mut by_body = vec![Vec::new(); mobilities.len()];
        for (index, row) in rows.iter().enumerate() {
            for (end, body) in row.bodies.into_iter().enumerate() {
                by_body
                    .get_mut(body.unwrap_or(usize::MAX))
                    .into_iter()
                    .for_each(|ends| ends.push((index, end)));
            }
        }
        if by_body.iter().map(|ends| ends.len().pow(2)).sum::<usize>() > MAX_WORK {
            return None;
        }
        let mut neighbours = vec![BTreeSet::new(); rows.len()];
        let mut meetings = Vec::new();
        for (body, ends) in by_body.iter().enumerate() {
            for (place, &first) in ends.iter().enumerate() {
                for &second in &ends[place + 1..] {
                    neighbours[first.0].insert(second.0);
                    neighbours[second.0].insert(first.0);
                    meetings.push(Meeting {
                        body,
                        ends: [first, second],
                        entry: 0,
                    });
                }
            }
        }
        let (matrix, places) = Sparse::new(neighbours)?;
        for meeting in &mut meetings {
            meeting.entry = places[&(meeting.ends[0].0, meeting.ends[1].0)];
        }
        Some(System {
            compliances: vec![0.0; rows.len()],
            rows,
            mobilities,
            meetings,
            matrix,
        })
    }

    /// After any change to the rows. Each diagonal entry is raised by the share `softness`.
    pub fn factor(&mut self, softness: f64) {
        self.factor_with(|own| own * softness);
    }

    /// `compliance` gives what to add to a diagonal entry.
    pub fn factor_with(&mut self, compliance: impl Fn(f64) -> f64) {
        let coupling = |body: usize, first: (Vec2, f64), second: (Vec2, f64)| {
            let Mobility {
                inverse_mass,
                inverse_inertia,
            } = self.mobilities[body];
            inverse_mass * first.0.dot(second.0) + inverse_inertia * first.1 * second.1
        };
        for (index, row) in self.rows.iter().enumerate() {
            let own: f64 = row
                .actions()
                .map(|(body, force, torque)| coupling(body, (force, torque), (force, torque)))
                .sum();
            self.compliances[index] = compliance(own);
            self.matrix.diagonal[index] = own + self.compliances[index];
        }
        self.matrix.entries.fill(0.0);
        for &Meeting {
            body,
            ends: [first, second],
            entry,
        } in &self.meetings
        {
            let [one, other] = [&self.rows[first.0], &self.rows[second.0]];
            if one.is_active && other.is_active {
                self.matrix.entries[entry] +=
                    coupling(body, one.action(first.1), other.action(second.1));
            }
        }
        self.matrix.factor();
    }

    /// Turns an excess of each length, or of its rate, into the pulls that take it away.
    pub fn solve(&self, values: &mut [f64]) {
        for (value, row) in values.iter_mut().zip(&self.rows) {
            if !row.is_active {
                *value = 0.0;
            }
        }
        self.matrix.solve(values);
    }
}
