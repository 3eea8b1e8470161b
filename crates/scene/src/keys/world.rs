//! `[world]`.

use carom_base::geom::{Vec2, vec2};
use carom_model::{Bounds, Dimension, MAX_PRECISION, MassBasis, MassLaw, Units};

use super::limits::MAX_BODIES;
use super::solver::SolverChoice;
use crate::syntax::{OneOr, keywords, table};

keywords!(
    enum Collisions {
        Bounce = "bounce",
        Pass = "pass",
    }
);
keywords!(MassBasis { Area = "area", Volume = "volume", Equal = "equal" });

table! {
    WorldKeys {
        /// The acceleration of every body. A plain number points down.
        gravity: OneOr<f64, [f64; 2]>, of Dimension::ACCELERATION, = [0, 0];
        /// With `"pass"`, bodies go through each other, and still hit walls and obstacles.
        collisions: Collisions, = "bounce";
        /// The share of the closing speed that a bounce keeps: 1 is elastic, and 0 does not bounce. A body may have its
        /// own.
        restitution: f64, in Bounds::FRACTION, = 1;
        /// The mass of a body that has none of its own: `"area"` is (r/20)², `"volume"` (r/20)³ and `"equal"` 1, for r in pixels. Default: `"area"`, or `"equal"` with `[units]`.
        mass: Option<MassBasis>;
        /// The Coulomb friction of a body that has none of its own.
        friction: f64, in Bounds::NOT_NEGATIVE, = 0;
        /// The static friction of a body that has none of its own. Default: `friction`.
    static_friction: Option<f64>, in Bounds::NOT_NEGATIVE;
    /// The drag of a body that has none of its own.
        drag: f64, of Dimension::RATE, in Bounds::NOT_NEGATIVE, = 0;
        /// `"exact"`, `"rigid"` or `"grains"`, or `"auto"` for the quickest that is right. See [Solvers](solvers.md).
        solver: SolverChoice, = "auto";
        /// A whole number from 1 to 64. It multiplies the [steps a second](solvers.md#precision) of `rigid` and `grains`,
        /// and those of links and forces.
        precision: f64, in Bounds::whole(1, MAX_PRECISION), = 1;
        /// The speed past which rules and moving obstacles take no body. Default: 100,000 px/s.
        max_speed: Option<f64>, of Dimension::SPEED, in Bounds::POSITIVE;
        /// `spawn` does nothing while this many bodies are alive or waiting.
        max_bodies: f64, in Bounds::whole(0, MAX_BODIES), = 10000;
    }
}

impl WorldKeys {
    pub fn mass_law(&self, units: &Units) -> MassLaw {
        let default = if units.are_written {
            MassBasis::Equal
        } else {
            MassBasis::Area
        };
        MassLaw {
            basis: self.mass.unwrap_or(default),
            unit: units.mass,
        }
    }

    pub fn gravity(&self) -> Vec2 {
        match *self.gravity {
            OneOr::One(down) => vec2(0.0, down),
            OneOr::Many(pair) => pair.into(),
        }
    }
}
