//! Works out the bounds on speed, which depend on what the rules can do.

use carom_model::{MassBasis, Rule, Scene, SpeedLimits};

use crate::keys::WorldKeys;
use crate::syntax::Problems;

/// px/s.
const DEFAULT_MAX_SPEED: f64 = 100_000.0;
/// Speeds have run away at this many times the most that a body starts with or gains by falling, and no sooner than at
/// the second, px/s.
const RUNAWAY_FACTOR: f64 = 4.0;
const LEAST_RUNAWAY: f64 = 2000.0;

pub fn limits(scene: &Scene, world: &WorldKeys) -> SpeedLimits {
    let second = scene.clock.second;
    let changes_mass = changes_mass(scene);
    let mut runaway = f64::INFINITY;
    // A `max_speed` that is written says how fast is too fast.
    if changes_mass && world.max_speed.is_none() && has_collisions(scene) {
        let natural = scene
            .typical_bodies()
            .map(|body| body.natural_speed(scene.canvas.size))
            .fold(0.0, f64::max);
        runaway = (RUNAWAY_FACTOR * natural).max(LEAST_RUNAWAY / second);
    }
    SpeedLimits {
        max: world.max_speed.unwrap_or(DEFAULT_MAX_SPEED / second),
        in_field: world.max_speed.unwrap_or(f64::INFINITY),
        caps_collisions: changes_mass
            || (world.max_speed.is_some()
                && scene
                    .physics
                    .forces
                    .iter()
                    .any(|force| force.field.is_some()))
            || scene.rules.iter().any(Rule::feeds_energy),
        runaway,
    }
}

pub fn warn(scene: &Scene, world: &WorldKeys, problems: &mut Problems) {
    let has_moving_obstacle = scene
        .arena
        .obstacles
        .iter()
        .any(|obstacle| !obstacle.is_static());
    if !scene.physics.speeds.caps_collisions && !has_moving_obstacle {
        let because = "it only limits scenes with `boost`, a speed or mass that is `set`, a `grow` that changes mass, a field, or a moving obstacle";
        problems.no_effect(world.max_speed.span, "max_speed", because);
    }
    let growths = || {
        scene
            .rules
            .iter()
            .filter_map(|rule| rule.growth()?.constant())
    };
    let pumps = growths().any(|growth| growth > 0.0) && growths().any(|growth| growth < 0.0);
    if pumps && changes_mass(scene) && has_collisions(scene) {
        let message = "bodies that grow and shrink will speed up: a mass that changes at one velocity feeds in energy";
        let hint = "write `mass = \"equal\"` in [world] to keep the energy";
        problems.warn(world.mass.span.or(world.span), message, hint);
    }
}

fn changes_mass(scene: &Scene) -> bool {
    scene.has_growth()
        && scene.physics.mass_law.basis != MassBasis::Equal
        && scene.typical_bodies().any(|body| body.mass_follows_size)
}

/// Whether two solid bodies can be there at once.
fn has_collisions(scene: &Scene) -> bool {
    scene
        .typical_bodies()
        .filter(|body| !body.passes)
        .nth(1)
        .is_some()
}
