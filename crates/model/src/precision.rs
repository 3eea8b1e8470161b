//! What the rigid solver can be trusted with at a `precision`, and what to tell the user when a scene asks for more.

use carom_base::error::short;

use crate::body::Body;
use crate::solver::{SolverKind, SolverSetup};

pub const MAX_PRECISION: u64 = 64;
/// The step rate of the rigid solver and the grain solver, at a precision of 1.
pub const STEPS_PER_SECOND: f64 = 200.0;
/// The update rate of links and forces under the exact solver, at a precision of 1.
pub const KICKS_PER_SECOND: f64 = 2000.0;
/// The greatest ratio of masses that a contact holds at a precision of 1. Stiffness grows with its square.
pub const MASS_RATIO: f64 = 200.0;
/// A blow goes this × speed × √(ratio of masses) / precision deep, seconds. Measured on a falling block.
const BLOW_DEPTH: f64 = 3e-3;
/// Above this restitution, a light body rattles between a heavy one and whatever is behind it.
const RATTLING: f64 = 0.5;

pub const USE_EXACT: &str =
    "use balls without friction or drag, which the exact solver counts truly";

/// What cannot be trusted when two bodies meet, and what to set; `None` if all can.
pub fn mass_ratio_warning(
    heavy: &Body,
    light: &Body,
    setup: &SolverSetup,
) -> Option<(String, String)> {
    let ratio = heavy.mass / light.mass;
    let needed = (ratio / MASS_RATIO).sqrt().ceil();
    let times = format!("{} times as heavy as", short(ratio.round()));
    let speed = heavy.natural_speed(setup.size) * setup.second;
    let for_a_blow = (BLOW_DEPTH * speed * ratio.sqrt() / (light.inner_radius() / 2.0)).ceil();
    // Grains share a blow among many, and none goes deep into a wall.
    let advised = if setup.kind == SolverKind::Grains {
        needed
    } else {
        needed.max(for_a_blow)
    };
    let advised = advised.min(MAX_PRECISION as f64);
    let raise = format!("write `precision = {advised}` in [world]");
    if ratio > MASS_RATIO && heavy.restitution.min(light.restitution) > RATTLING {
        let hint = format!(
            "the count of their hits cannot be trusted under the {} solver: {USE_EXACT}; or bring their `mass` closer (what nothing can push is an [[obstacle]])",
            setup.kind.name()
        );
        Some((times, hint))
    } else if needed > MAX_PRECISION as f64 {
        Some((
            times,
            format!(
                "it will sink through at any `precision`: bring their `mass` closer, or {USE_EXACT}"
            ),
        ))
    } else if needed > f64::from(setup.precision) {
        Some((
            times,
            format!("it can press it into a surface, or sink through it: {raise}"),
        ))
    } else {
        None
    }
}
