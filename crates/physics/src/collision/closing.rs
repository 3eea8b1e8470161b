//! Bounds on when a gap can close.

use carom_model::MotionBounds;

/// The first s ≥ 0 at which gap + rate·s − press·s²/2 falls through zero; infinite if it never does.
///
/// A gap that is closed and closing gives 0. One that is closed, and opens too slowly to clear, gives its apex.
#[inline]
pub fn time_to_close(gap: f64, rate: f64, press: f64) -> f64 {
    let discriminant = rate * rate + 2.0 * press * gap;
    if rate >= 0.0 {
        if press > 0.0 {
            (rate + discriminant.max(0.0).sqrt()) / press
        } else {
            f64::INFINITY
        }
    } else if gap <= 0.0 {
        0.0
    } else if discriminant >= 0.0 {
        2.0 * gap / (discriminant.sqrt() - rate)
    } else {
        f64::INFINITY
    }
}

/// The most that an obstacle's own motion adds to the acceleration of a point that is `arm` from its position and moves
/// at `speed` past it: its own acceleration, and the Euler, Coriolis and centrifugal terms.
pub fn apparent_acceleration(motion_bounds: &MotionBounds, arm: f64, speed: f64) -> f64 {
    motion_bounds.acceleration
        + motion_bounds.swell_change
        + motion_bounds.spin_change * arm
        + motion_bounds.spin * (2.0 * speed + motion_bounds.spin * arm)
}
