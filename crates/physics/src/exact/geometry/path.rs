//! Parabolic paths, and when they first touch things.
//!
//! Every time here is worked out from the paths alone, never from when the question is asked. That keeps the
//! motion independent of the spatial grid and of what is being watched.

use carom_base::geom::Vec2;

use crate::collision::time_to_close;

/// A gap this small at the start of a path is already closed, px.
pub const CLOSED: f64 = 1e-9;

/// All that a search for collisions reads of a ball, in one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Path {
    pub position: Vec2,
    pub velocity: Vec2,
    pub acceleration: Vec2,
    /// When `position` and `velocity` held.
    pub since: f64,
    pub radius: f64,
}

impl Path {
    pub fn position_at(&self, time: f64) -> Vec2 {
        let elapsed = time - self.since;
        self.position + (self.velocity + self.acceleration * (0.5 * elapsed)) * elapsed
    }

    pub fn velocity_at(&self, time: f64) -> Vec2 {
        self.velocity + self.acceleration * (time - self.since)
    }

    /// This path, described from `time`.
    pub fn from(&self, time: f64) -> Path {
        Path {
            position: self.position_at(time),
            velocity: self.velocity_at(time),
            since: time,
            ..*self
        }
    }

    #[inline]
    pub fn shifted(&self, shift: Vec2) -> Path {
        Path {
            position: self.position + shift,
            ..*self
        }
    }

    /// This path as seen from `other`, with the sum of their radii.
    pub fn relative_to(&self, other: &Path) -> Path {
        let since = self.since.max(other.since);
        Path {
            position: self.position_at(since) - other.position_at(since),
            velocity: self.velocity_at(since) - other.velocity_at(since),
            acceleration: self.acceleration - other.acceleration,
            since,
            radius: self.radius + other.radius,
        }
    }
}

/// As [`time_to_close`], for a line that can be crossed: from beyond it, only a return and a new crossing count.
pub fn time_to_cross(gap: f64, rate: f64, press: f64) -> f64 {
    let is_beyond = gap < -CLOSED;
    let returns = rate >= 0.0 && rate * rate + 2.0 * press * gap > 0.0;
    if is_beyond && !returns {
        return f64::INFINITY;
    }
    let gap = if gap.abs() < CLOSED { 0.0 } else { gap };
    time_to_close(gap, rate, press)
}

/// When a straight `relative` path first comes within its radius of the origin; infinite if it never does.
///
/// Discs that are moving apart never touch, so a pair cannot stick. Nor do those that overlap by more than `slack`.
#[inline(always)]
pub fn time_of_touch(relative: &Path, slack: f64) -> f64 {
    let Path {
        position,
        velocity,
        radius,
        ..
    } = *relative;
    let approach = -position.dot(velocity);
    let miss = position.cross(velocity);
    // b² − (v·v)c, in a form that does not cancel for distant pairs.
    let discriminant = velocity.length_squared() * radius * radius - miss * miss;
    // One branch, and a rare one: whether a neighbour approaches is a coin toss that the processor cannot guess.
    if approach.min(discriminant) <= 0.0 {
        return f64::INFINITY;
    }
    match position.length_squared() - radius * radius {
        excess if excess < -2.0 * radius * slack => f64::INFINITY,
        excess if excess < 2.0 * radius * CLOSED => relative.since,
        excess => relative.since + excess / (approach + discriminant.sqrt()),
    }
}
