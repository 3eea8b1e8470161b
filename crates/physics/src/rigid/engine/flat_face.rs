//! Fault: Rapier bounces the two corners of a flat face in turn, which sets a block that lands flat spinning.
//!
//! Two points that are equally near and close equally fast become one, midway between them.

use rapier2d_f64::prelude::*;

const TOLERANCE: f64 = 1e-6;

/// The one point that should stand for `points`, if they are such a pair and close faster than `resting_speed`.
pub fn merged(
    points: &[SolverContact],
    closing: impl Fn(&SolverContact) -> f64,
    resting_speed: f64,
) -> Option<SolverContact> {
    let [one, other] = points else { return None };
    let speed = closing(one);
    let is_flat = (speed - closing(other)).abs() < TOLERANCE * speed
        && (one.dist - other.dist).abs() < TOLERANCE;
    if speed <= resting_speed || !is_flat {
        return None;
    }
    let mut middle = *one;
    middle.anchor1 = (one.anchor1 + other.anchor1) / 2.0;
    middle.anchor2 = (one.anchor2 + other.anchor2) / 2.0;
    Some(middle)
}
