//! A regular polygon whose number of sides changes.
//!
//! With s sides, corner k stands k / s of the way round. So as s rises, a new side opens out of the first corner. The polygon
//! is made with the most sides that it can have, and those that it lacks for now are shrunk into that corner.

use std::f64::consts::TAU;

use carom_base::geom::Vec2;

use crate::time::Track;

/// A rule can give a polygon this many sides.
pub const MAX_CHANGING_SIDES: u32 = 360;
const FEWEST_SIDES: f64 = 3.0;

pub fn within_limits(sides: f64) -> f64 {
    sides.clamp(FEWEST_SIDES, MAX_CHANGING_SIDES.into())
}

/// Of a polygon with the most sides: the number of the side that begins at `start`.
pub fn side_number(start: Vec2) -> f64 {
    let share = libm::atan2(start.y, start.x) / TAU;
    let count = f64::from(MAX_CHANGING_SIDES);
    let number = (share * count).round();
    if number < 0.0 { number + count } else { number }
}

/// On the unit circle.
pub fn corner(number: f64, sides: f64) -> Vec2 {
    if number < sides {
        Vec2::from_degrees(360.0 * number / sides)
    } else {
        Vec2::X
    }
}

/// The velocity of the point of a side that is nearest to `point`, in a polygon of radius 1 that gains one side in a unit of time.
pub fn side_velocity(number: f64, sides: f64, point: Vec2) -> Vec2 {
    let velocity = |number: f64| {
        let turning = if number < sides {
            -TAU * number / (sides * sides)
        } else {
            0.0
        };
        corner(number, sides).perp() * turning
    };
    let start = corner(number, sides);
    let along = corner(number + 1.0, sides) - start;
    let share = ((point - start).dot(along) / along.length_squared().max(f64::MIN_POSITIVE))
        .clamp(0.0, 1.0);
    velocity(number) * (1.0 - share) + velocity(number + 1.0) * share
}

/// Bounds on how the corners go round, in radians, for as long as it `lasts`.
pub struct CornerBounds {
    pub spin: f64,
    pub spin_change: f64,
    pub lasts: f64,
}

/// `track` is smooth from `time` on for `lasts`. The corners are smooth only until it passes a whole number, where one of
/// them starts or stops.
pub fn corner_bounds(track: &Track, time: f64, lasts: f64) -> CornerBounds {
    /// A whole number that is passed this near either end counts as passed at that end: a share of `lasts`.
    const MARGIN: f64 = 1e-6;

    let whole_at = |share: f64| track.at(time + share * lasts).floor();
    let first = whole_at(MARGIN);
    let [mut low, mut high] = [MARGIN, 1.0];
    if whole_at(1.0 - MARGIN) != first {
        while high - low > MARGIN {
            let middle = (low + high) / 2.0;
            if whole_at(middle) == first {
                low = middle
            } else {
                high = middle
            }
        }
    }
    let trend = track.trend(time);
    let fewest = first.max(FEWEST_SIDES);
    let growth = trend.top_rate / fewest;
    CornerBounds {
        spin: TAU * growth,
        spin_change: TAU * (trend.top_bend / fewest + 2.0 * growth * growth),
        lasts: high * lasts,
    }
}
