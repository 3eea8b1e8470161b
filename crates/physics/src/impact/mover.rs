//! Bodies as impulses see them.

use carom_base::geom::Vec2;

/// What cannot be pushed has inverses of 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mover {
    pub velocity: Vec2,
    /// Radians per unit of time.
    pub spin: f64,
    pub inverse_mass: f64,
    pub inverse_inertia: f64,
}

impl Mover {
    #[inline]
    pub fn push(&mut self, impulse: Vec2, angular_impulse: f64) {
        self.velocity += impulse * self.inverse_mass;
        self.spin += angular_impulse * self.inverse_inertia;
    }
}

/// A line along which two movers push each other: one row of the Jacobian.
#[derive(Clone, Copy, Debug, Default)]
pub struct Axis {
    /// The first is pushed in `direction`, and the second against it.
    pub movers: [usize; 2],
    pub direction: Vec2,
    /// For each mover: arm × direction.
    pub levers: [f64; 2],
    /// The speed in `direction` of an obstacle's surface.
    pub surface_speed: f64,
}

impl Axis {
    pub const NONE: Axis = Axis {
        movers: [0; 2],
        direction: Vec2::ZERO,
        levers: [0.0; 2],
        surface_speed: 0.0,
    };

    /// `arms` lead from each mover's centre to where it is pushed.
    #[inline]
    pub fn new(
        movers: [usize; 2],
        direction: Vec2,
        arms: [Vec2; 2],
        surface_velocity: Vec2,
    ) -> Axis {
        Axis {
            movers,
            direction,
            levers: [arms[0].cross(direction), arms[1].cross(direction)],
            surface_speed: surface_velocity.dot(direction),
        }
    }

    /// How fast the first moves past the second in `direction`: J v. Along a normal it is negative while they close.
    #[inline]
    pub fn rate(&self, movers: &[Mover]) -> f64 {
        let [first, second] = [&movers[self.movers[0]], &movers[self.movers[1]]];
        (first.velocity - second.velocity).dot(self.direction) + first.spin * self.levers[0]
            - second.spin * self.levers[1]
            - self.surface_speed
    }

    /// What a unit impulse adds to the rate: J M⁻¹ Jᵀ.
    #[inline]
    pub fn mobility(&self, movers: &[Mover]) -> f64 {
        let of = |end: usize| {
            let mover = &movers[self.movers[end]];
            mover.inverse_mass + mover.inverse_inertia * self.levers[end] * self.levers[end]
        };
        of(0) + of(1)
    }

    #[inline]
    pub fn push(&self, movers: &mut [Mover], impulse: f64) {
        movers[self.movers[0]].push(self.direction * impulse, self.levers[0] * impulse);
        movers[self.movers[1]].push(self.direction * -impulse, self.levers[1] * -impulse);
    }
}
