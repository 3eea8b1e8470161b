//! What springs do, and whether the clock can follow them.

use std::collections::BTreeMap;

use carom_base::error::Result;
use carom_base::geom::Vec2;
use carom_model::Motion;
use carom_physics::Link;

use super::complaints;
use crate::state::State;

/// The force on its first end, and the arms of both. The second gets the opposite force.
pub fn force(spring: &Link, motion_of: impl Fn(usize) -> Motion) -> (Vec2, [Vec2; 2]) {
    let span = spring.span(motion_of);
    (
        span.vector.direction() * spring.spring_tension(&span),
        span.arms,
    )
}

pub fn energy(spring: &Link, motion_of: impl Fn(usize) -> Motion) -> f64 {
    let stretch = spring.span(motion_of).vector.length() - spring.length;
    spring.stiffness * stretch * stretch / 2.0
}

/// How often the interval between kicks has to be halved for the springs.
///
/// No body may swing by more than a radian between two kicks, nor be damped by more than its velocity. Both rates are
/// bounded by Gershgorin's sums over its springs. Beyond that, a swing at ω runs ahead by (ωh)² / 24 of its phase, which
/// is kept small as far as the number of bodies allows.
pub fn halvings_needed(state: &State) -> Result<u32> {
    /// The most parts that stability may ask the interval to be split into.
    const MOST_PARTS: f64 = 64.0;
    /// The phase may be out by this much, radians, after this many seconds or once the swing has died away.
    const PHASE_ERROR: f64 = 0.008;
    const WATCHED: f64 = 5.0;
    /// For the phase alone, all the bodies together get no more kicks a second than this.
    const MOST_KICKS: f64 = 1e6;
    let (rate, second) = (state.mechanics.clock.rate, state.scene.clock.second);
    let step = second / rate;
    let mut sums: BTreeMap<usize, (f64, f64)> = BTreeMap::new();
    let mut worst = None;
    let mut stable: f64 = 1.0;
    for spring in state.mechanics.links.iter().filter(|link| !link.is_joint()) {
        let movable = spring
            .slots()
            .filter(|&slot| !state.population.body(slot).is_fixed)
            .count();
        for end in spring.ends {
            let Some(slot) = end.slot else { continue };
            let body = state.population.body(slot);
            let mobility = (body.inverse_mass() + end.at.length_squared() * body.inverse_inertia())
                * movable as f64;
            let (stiffness, damping) = sums.entry(slot).or_default();
            *stiffness += spring.stiffness * mobility;
            *damping += spring.damping * mobility;
            for (key, factor) in [
                ("stiffness", stiffness.sqrt() * step),
                ("damping", *damping * step),
            ] {
                if factor > stable {
                    stable = factor;
                    worst = Some((spring, key, slot));
                }
            }
        }
    }
    if let Some((spring, key, slot)) = worst.filter(|_| stable > MOST_PARTS) {
        let what = format!(
            "has too much `{key}` for {} steps a second",
            rate * MOST_PARTS
        );
        let otherwise = format!(
            "lower `{key}`, or raise the `mass` of body {}; a rod does not stretch at all",
            state.population.id(slot)
        );
        let hint = complaints::precision_hint(state, stable / MOST_PARTS, &otherwise);
        return Err(complaints::error(
            state,
            complaints::source(state, spring, &what),
            hint,
        ));
    }
    let in_phase = |&(stiffness, damping): &(f64, f64)| {
        let lasts = (WATCHED * second).min(2.0 / damping);
        step * (stiffness * stiffness.sqrt() * lasts / (24.0 * PHASE_ERROR)).sqrt()
    };
    let accurate = sums
        .values()
        .map(in_phase)
        .fold(1.0, f64::max)
        .min(MOST_KICKS / rate / sums.len() as f64);
    Ok((stable.max(accurate).ceil() as u32)
        .next_power_of_two()
        .ilog2())
}
