//! Fault: a block that has grown to fill its room meets something else as soon as it bounces. Rapier finds that
//! contact a step late, when the block is already inside.
//!
//! Steps are split, so that no part of such a block moves far in one.

use crate::rigid::state::Rigid;

/// px.
const MOST_TRAVEL: f64 = 2.0;
const MOST_PARTS: f64 = 16.0;

pub fn parts_needed(solver: &Rigid) -> f64 {
    let mut top_speed: f64 = 0.0;
    for (_, tracked) in solver.live() {
        if tracked.is_wedged && !tracked.body.shape.is_round() {
            let corner_speed = tracked.after.spin.to_radians().abs() * tracked.body.reach();
            top_speed = top_speed.max(tracked.after.velocity.length() + corner_speed);
        }
    }
    (top_speed * solver.time(1.0) / MOST_TRAVEL).min(MOST_PARTS)
}
