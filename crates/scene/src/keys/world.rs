//! `[world]`.

use carom_base::geom::{Vec2, vec2};
use carom_model::{Bounds, MAX_PRECISION, MassLaw};

use super::limits::MAX_BODIES;
use super::solver::SolverChoice;
use crate::syntax::{OneOr, keywords, table};

keywords!(
    enum Collisions {
        Bounce = "bounce",
        Pass = "pass",
    }
);
keywords!(MassLaw { Area = "area", Volume = "volume", Equal = "equal" });

table! {
    WorldKeys {
        /// Acceleration of every body; a plain number g means [0, g].
        gravity: OneOr<f64, [f64; 2]>, = [0, 0];
        /// With "pass", bodies go through each other and still hit walls and obstacles.
        collisions: Collisions, = "bounce";
        /// The default for bodies: the part of the closing speed that a bounce keeps.
        restitution: f64, in Bounds::FRACTION, = 1;
        /// The default mass: "area" is (r/20)², "volume" (r/20)³ and "equal" 1.
        mass: MassLaw, = "area";
        /// The default Coulomb friction of bodies.
        friction: f64, in Bounds::NOT_NEGATIVE, = 0;
        /// The default drag of bodies.
        drag: f64, in Bounds::NOT_NEGATIVE, = 0;
        /// "exact" for true collision times; "rigid" for friction, blocks and hinges; "grains" for heaps of thousands of
    /// balls; "auto" chooses between the first two.
        solver: SolverChoice, = "auto";
        /// Multiplies the steps a second of the rigid and grain solvers, and of links and forces.
        precision: f64, in Bounds::whole(1, MAX_PRECISION), = 1;
        /// Where rules or moving obstacles feed energy in, no contact or action takes a body past this speed;
/// 100,000 px/s by default.
        max_speed: Option<f64>, in Bounds::POSITIVE;
        /// `spawn` does nothing while this many bodies are alive.
        max_bodies: f64, in Bounds::whole(0, MAX_BODIES), = 10000;
    }
}

impl WorldKeys {
    pub fn gravity(&self) -> Vec2 {
        match *self.gravity {
            OneOr::One(down) => vec2(0.0, down),
            OneOr::Many(pair) => pair.into(),
        }
    }
}
