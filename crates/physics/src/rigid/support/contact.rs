//! One resting point of contact, as the support solver holds it.
//!
//! Its gap C must not fall below 0, and its impulse λ along the normal must not pull. Friction holds the speed along the
//! tangent at 0 with up to μλ. Each is solved alone, with the others as they are (projected Gauss–Seidel).

use carom_base::geom::Vec2;

use super::stiffness::Softness;
use crate::impact::Mover;
use carom_base::geom::convex::ContactPoint;

/// Where a point is, for the bodies' centres.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub normal: Vec2,
    arms: [Vec2; 2],
    surface_velocity: Vec2,
}

impl Frame {
    #[inline]
    pub fn of(point: &ContactPoint, centres: [Vec2; 2]) -> Frame {
        Frame {
            normal: point.normal,
            arms: [
                point.positions[0] - centres[0],
                point.positions[1] - centres[1],
            ],
            surface_velocity: point.surface_velocity,
        }
    }

    #[inline]
    fn relative_velocity(&self, [first, second]: &[Mover; 2]) -> Vec2 {
        first.velocity + self.arms[0].perp() * first.spin
            - second.velocity
            - self.arms[1].perp() * second.spin
            - self.surface_velocity
    }

    #[inline]
    fn mobility(&self, [first, second]: &[Mover; 2], direction: Vec2) -> f64 {
        let levers = [self.arms[0].cross(direction), self.arms[1].cross(direction)];
        first.inverse_mass
            + second.inverse_mass
            + first.inverse_inertia * levers[0] * levers[0]
            + second.inverse_inertia * levers[1] * levers[1]
    }

    #[inline]
    fn push(&self, [first, second]: &mut [Mover; 2], impulse: Vec2, torque: f64) {
        first.push(impulse, self.arms[0].cross(impulse) + torque);
        second.push(-impulse, -self.arms[1].cross(impulse) - torque);
    }
}

/// What is the same for all the points of a pair.
#[derive(Clone, Copy, Default)]
pub struct Material {
    /// The one that holds now, which is one of the two in `frictions`.
    pub friction: f64,
    /// While it slides, and while it does not.
    pub frictions: [f64; 2],
    /// The speed from which it slides.
    pub static_limit: f64,
    /// The most torque against rolling, for each unit of load: a length.
    pub rolling: f64,
    /// The sum of the bodies' inverse masses.
    pub give: f64,
    /// One of the two cannot be pushed, and gives way no further than `deepest_push`.
    pub is_firm: bool,
    /// An overlap is pushed apart no faster than one of this depth, px.
    pub deepest_push: f64,
}

#[derive(Clone, Copy, Default)]
pub struct RestingPoint {
    pub is_held: bool,
    pub movers: [usize; 2],
    pub material: Material,
    /// At the start of the substep, and at its end.
    pub frame: Frame,
    pub next_frame: Frame,
    pub gap: f64,
    /// The gap at the end of the substep is its length × (this + the opening speed).
    pub offset: f64,
    /// Along the normal, along the tangent, and against rolling.
    pub impulses: [f64; 3],
    pub forces: [f64; 3],
}

impl RestingPoint {
    #[inline]
    fn ends(&self, movers: &[Mover]) -> [Mover; 2] {
        [movers[self.movers[0]], movers[self.movers[1]]]
    }

    #[inline]
    fn store(&self, ends: [Mover; 2], movers: &mut [Mover]) {
        movers[self.movers[0]] = ends[0];
        movers[self.movers[1]] = ends[1];
    }

    #[inline]
    pub fn opening_speed(&self, movers: &[Mover]) -> f64 {
        self.frame
            .relative_velocity(&self.ends(movers))
            .dot(self.frame.normal)
    }

    #[inline]
    pub fn sliding_speed(&self, movers: &[Mover]) -> f64 {
        let velocity = self.frame.relative_velocity(&self.ends(movers));
        velocity.dot(self.frame.normal.perp()).abs()
    }

    #[inline]
    pub fn choose_friction(&mut self, movers: &[Mover]) {
        let is_static = self.sliding_speed(movers) < self.material.static_limit;
        self.material.friction = self.material.frictions[usize::from(is_static)];
    }

    /// Applies the last forces for `time`, as a first guess.
    #[inline]
    pub fn warm_start(&mut self, movers: &mut [Mover], time: f64) {
        let [normal, tangent, rolling] = self.forces.map(|force| force * time);
        let mut ends = self.ends(movers);
        self.frame.push(
            &mut ends,
            self.frame.normal * normal + self.frame.normal.perp() * tangent,
            rolling,
        );
        self.store(ends, movers);
        self.impulses = [
            self.impulses[0] + normal,
            self.impulses[1] + tangent,
            self.impulses[2] + rolling,
        ];
    }

    /// Before the bodies move: the gap must not be closed at the end of the substep, or an overlap must ease.
    #[inline]
    pub fn hold_position(&mut self, movers: &mut [Mover], substep: f64, softness: Softness) {
        if self.gap >= 0.0 {
            self.solve(movers, self.offset, 0.0);
        } else {
            let push = softness.push_rate * self.gap.max(-self.material.deepest_push);
            let gives = !self.material.is_firm || self.gap > -self.material.deepest_push;
            self.solve(
                movers,
                self.offset - self.gap / substep + push,
                if gives {
                    softness.compliance * self.material.give
                } else {
                    0.0
                },
            );
        }
    }

    /// After they have moved: what touches must not close. This also takes back the speed that eased an overlap.
    #[inline]
    pub fn hold_velocity(&mut self, movers: &mut [Mover], substep: f64) {
        self.solve(movers, self.gap.max(0.0) / substep, 0.0);
    }

    /// Brings opening speed + `bias` + `compliance` × λ to 0 or more, and then applies friction. It multiplies by
    /// reciprocals, since those do not have to wait for the velocities.
    #[inline(always)]
    fn solve(&mut self, movers: &mut [Mover], bias: f64, compliance: f64) {
        let Frame { normal, .. } = self.frame;
        let Material {
            friction, rolling, ..
        } = self.material;
        let mut ends = self.ends(movers);
        let old = self.impulses;
        let error = self.frame.relative_velocity(&ends).dot(normal) + bias + compliance * old[0];
        let load =
            (old[0] - error * (1.0 / (self.frame.mobility(&ends, normal) + compliance))).max(0.0);
        self.impulses[0] = load;
        self.frame.push(&mut ends, normal * (load - old[0]), 0.0);
        if friction > 0.0 {
            let tangent = normal.perp();
            let sliding = self.frame.relative_velocity(&ends).dot(tangent);
            self.impulses[1] = within(
                old[1] - sliding * (1.0 / self.frame.mobility(&ends, tangent)),
                friction * load,
            );
            self.frame
                .push(&mut ends, tangent * (self.impulses[1] - old[1]), 0.0);
        }
        let turning_mobility = ends[0].inverse_inertia + ends[1].inverse_inertia;
        if rolling * turning_mobility > 0.0 {
            self.impulses[2] = within(
                old[2] - (ends[0].spin - ends[1].spin) * (1.0 / turning_mobility),
                rolling * load,
            );
            self.frame
                .push(&mut ends, Vec2::ZERO, self.impulses[2] - old[2]);
        }
        self.store(ends, movers);
    }
}

#[inline]
fn within(value: f64, limit: f64) -> f64 {
    value.max(-limit).min(limit)
}
