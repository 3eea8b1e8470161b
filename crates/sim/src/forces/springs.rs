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
    let length = span.vector.length();
    let direction = span.vector.direction();
    let tension =
        spring.stiffness * (length - spring.length) + spring.damping * span.velocity.dot(direction);
    (direction * tension, span.arms)
}

pub fn energy(spring: &Link, motion_of: impl Fn(usize) -> Motion) -> f64 {
    let stretch = spring.span(motion_of).vector.length() - spring.length;
    spring.stiffness * stretch * stretch / 2.0
}

/// No body may swing by more than a radian between two kicks, nor be damped by more than its velocity. Both rates are
/// bounded by Gershgorin's sums over its springs.
pub fn check_stiffness(state: &State, links: &[Link], rate: f64) -> Result<()> {
    let step = state.scene.clock.second / rate;
    let mut sums: BTreeMap<usize, (f64, f64)> = BTreeMap::new();
    let mut worst = None;
    let mut worst_factor = 1.0;
    for spring in links.iter().filter(|link| !link.is_joint()) {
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
                if factor > worst_factor {
                    worst_factor = factor;
                    worst = Some((spring, key, slot));
                }
            }
        }
    }
    let Some((spring, key, slot)) = worst else {
        return Ok(());
    };
    let what = format!("has too much `{key}` for {rate} steps a second");
    let otherwise = format!(
        "lower `{key}`, or raise the `mass` of body {}; a rod does not stretch at all",
        state.population.id(slot)
    );
    let hint = complaints::precision_hint(state, worst_factor, &otherwise);
    Err(complaints::error(
        state,
        complaints::source(state, spring, &what),
        hint,
    ))
}
