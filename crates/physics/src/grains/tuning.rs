//! The numbers that shape the motion. Users' goldens depend on every one of them.

pub const SUBSTEPS: usize = 8;
/// A contact is a damped spring of this frequency, as a share of the substeps' own.
const PAIR_FREQUENCY: f32 = 0.1875;
/// Walls and obstacles do not give way, so they can be stiffer.
const BOUNDARY_FREQUENCY: f32 = 0.375;
const DAMPING_RATIO: f32 = 10.0;
pub const ROLLING_RESISTANCE: f32 = carom_model::ROLLING_RESISTANCE as f32;
pub const BOUNCY: f64 = 0.5;
/// An overlap deeper than this share of the two radii is pushed apart no faster than one of this depth.
pub const DEEPEST_PUSH: f32 = 0.25;
/// Contacts are looked for this far beyond a grain's surface and its travel, in radii.
pub const SKIN: f64 = 0.15;
/// No grain goes deeper than this into a wall or an obstacle, in radii.
pub const DEEPEST_IN_BOUNDARY: f32 = 0.5;

/// A contact's spring, stepped by implicit Euler: the "soft constraint" of Box2D 3.
#[derive(Clone, Copy)]
pub struct Softness {
    /// The speed at which an overlap of 1 px is pushed apart.
    pub push_rate: f32,
    /// The share of the rigid impulse that is applied.
    pub mass_scale: f32,
    /// The share of the impulse so far that is let go.
    pub impulse_scale: f32,
}

impl Softness {
    /// Stops what closes, and leaves overlaps as they are.
    pub const RIGID: Softness = Softness {
        push_rate: 0.0,
        mass_scale: 1.0,
        impulse_scale: 0.0,
    };

    fn new(frequency: f32, substep: f32) -> Softness {
        let phase = std::f32::consts::TAU * frequency;
        let damping = 2.0 * DAMPING_RATIO + phase;
        let stiffness = phase * damping;
        Softness {
            push_rate: phase / substep / damping,
            mass_scale: stiffness / (1.0 + stiffness),
            impulse_scale: 1.0 / (1.0 + stiffness),
        }
    }
}

/// What is the same for every contact of a step. Times and speeds are in the scene's unit.
#[derive(Clone, Copy)]
pub struct Pace {
    pub start: f64,
    pub step: f64,
    pub substep: f32,
    /// A contact that closes slower than this does not bounce, and is no hit.
    pub resting_speed: f32,
    /// Some grain has a restitution of [`BOUNCY`] or more.
    pub is_bouncy: bool,
    pub pair: Softness,
    pub boundary: Softness,
}

impl Pace {
    pub fn new(start: f64, step: f64, resting_speed: f64, is_bouncy: bool) -> Pace {
        let substep = (step / SUBSTEPS as f64) as f32;
        Pace {
            start,
            step,
            substep,
            resting_speed: resting_speed as f32,
            is_bouncy,
            pair: Softness::new(PAIR_FREQUENCY, substep),
            boundary: Softness::new(BOUNDARY_FREQUENCY, substep),
        }
    }

    /// The time after so many substeps.
    pub fn time(&self, substeps: usize) -> f64 {
        self.start + self.step * substeps as f64 / SUBSTEPS as f64
    }
}
