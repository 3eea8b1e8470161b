//! When links and forces act. The interval between kicks is halved for as long as the motion needs that.

use carom_model::{KICKS_PER_SECOND, STEPS_PER_SECOND, Scene, SolverKind};

/// The interval is halved at most this often.
const MAX_HALVINGS: u32 = 12;
/// Velocity Verlet is out in energy by about a twelfth of Σ m |v| |Δa| h. That sum may be this share of the mean kinetic
/// energy.
const TOLERANCE: f64 = 1e-3;

#[derive(Clone, Default)]
pub struct KickClock {
    /// Kicks in a second, before any halving.
    pub rate: f64,
    second: f64,
    /// The grain solver takes a kick only at the end of a step.
    most_halvings: u32,
    /// What the springs need all the time, and what the next interval has.
    pub least_halvings: u32,
    halvings: u32,
    /// The time of the next kick, in the shortest intervals.
    ticks: u64,
    /// The sum of the kinetic energy at each of those.
    energy_sum: f64,
}

impl KickClock {
    pub fn new(scene: &Scene) -> KickClock {
        let (rate, most_halvings) = match scene.physics.solver {
            SolverKind::Exact | SolverKind::Rigid => (KICKS_PER_SECOND, MAX_HALVINGS),
            SolverKind::Grains => (STEPS_PER_SECOND, 0),
        };
        KickClock {
            rate: rate * f64::from(scene.physics.precision),
            second: scene.clock.second,
            most_halvings,
            ..KickClock::default()
        }
    }

    /// Returns the time of the next kick. `change` is Σ m |v| |Δa| over the last interval, for the bodies that are attracted.
    pub fn advance(&mut self, kinetic_energy: f64, change: f64) -> f64 {
        let last = 1_u64 << (MAX_HALVINGS - self.halvings);
        self.energy_sum += kinetic_energy * last as f64;
        let allowed = TOLERANCE * self.energy_sum / (self.ticks + last) as f64;
        // The error goes with the square of the interval. This is what it would be without any halving.
        let mut error = change * self.second / self.rate * f64::from(1_u32 << self.halvings);
        let mut halvings = 0;
        while halvings < self.most_halvings
            && (error > allowed
                || halvings < self.least_halvings
                || self.ticks.trailing_zeros() < MAX_HALVINGS - halvings)
        {
            halvings += 1;
            error /= 4.0;
        }
        self.halvings = halvings;
        self.ticks += 1 << (MAX_HALVINGS - halvings);
        self.ticks as f64 / f64::from(1_u32 << MAX_HALVINGS) * self.second / self.rate
    }
}
