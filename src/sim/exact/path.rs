//! Parabolic paths, and when they first touch things.
//!
//! Every time here is worked out from the paths alone, never from when the question is asked. That keeps the
//! motion independent of the spatial grid and of what is being watched.

use crate::geom::{Piece, Vec2};
use crate::scene::Obstacle;

/// A gap this small at the start of a path is already closed, px.
const CLOSED: f64 = 1e-9;
/// The iterative search aims this far past a contact, so that it arrives, px.
const OVERSHOOT: f64 = 1e-10;
/// Overlapping shapes count as apart after moving at most this much too far, px.
pub const APART: f64 = 0.01;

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

    /// The same path, described from `time`.
    pub fn from(&self, time: f64) -> Path {
        Path {
            position: self.position_at(time),
            velocity: self.velocity_at(time),
            since: time,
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

/// The first s ≥ 0 at which gap + rate·s − press·s²/2 falls through zero; infinite if it never does.
///
/// A gap that is closed and closing gives 0. One that is closed, and opens too slowly to clear, gives its apex.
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

/// As [`time_to_close`], for a line that can be crossed: from beyond it, only a return and a new crossing count.
pub fn time_to_cross(gap: f64, rate: f64, press: f64) -> f64 {
    if gap < -CLOSED && (rate < 0.0 || rate * rate + 2.0 * press * gap <= 0.0) {
        f64::INFINITY
    } else {
        time_to_close(if gap.abs() < CLOSED { 0.0 } else { gap }, rate, press)
    }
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

/// A gap at one instant.
struct Probe {
    gap: f64,
    rate: f64,
    /// At least the gap's deceleration, for as long as the step that it allows.
    press: f64,
    /// While the gap is negative, a step that cannot miss its opening.
    escape: f64,
}

/// Finds contacts that have no closed form, by steps that a bound on the gap's second derivative proves safe.
pub struct Search<'a> {
    /// The window that the steps are laid out in; the clock fixes it, so that asking again gives the same steps.
    pub start: f64,
    pub end: f64,
    /// Contacts after this are not wanted.
    pub limit: f64,
    /// Shapes that start overlapping by more than this ignore each other until they have come apart.
    pub slack: f64,
    /// So do those that merely touch, if this is set.
    pub lets_through: bool,
    pub steps: &'a mut u64,
}

impl Search<'_> {
    /// The first time that the gap closes and `accept` agrees. `probe` is given the path from the time in question,
    /// and the time left in the window.
    fn walk(
        &mut self,
        path: &Path,
        probe: impl Fn(&Path, f64) -> Probe,
        accept: impl Fn(&Path) -> bool,
    ) -> f64 {
        const MAX_STEPS: u32 = 1 << 24;
        let start = self.start.max(path.since);
        // Steps count from the window's start, where small ones are not lost to rounding.
        let local = Path {
            since: 0.0,
            ..path.from(start)
        };
        let mut elapsed = 0.0;
        let mut is_inside = self.lets_through;
        for _ in 0..MAX_STEPS {
            if start + elapsed > self.limit.min(self.end) {
                return f64::INFINITY;
            }
            *self.steps += 1;
            let here = Path {
                since: start + elapsed,
                ..local.from(elapsed)
            };
            let Probe {
                gap,
                rate,
                press,
                escape,
            } = probe(&here, self.end - here.since);
            is_inside |= elapsed == 0.0 && gap < -self.slack;
            is_inside &= gap <= if self.lets_through { APART } else { 0.0 };
            if !is_inside && rate < 0.0 && gap <= if elapsed == 0.0 { CLOSED } else { 0.0 } {
                if accept(&here) {
                    return here.since;
                }
                is_inside = true;
            }
            let step = match is_inside {
                true => escape,
                false if gap <= 0.0 => time_to_close(gap + OVERSHOOT, rate, press)
                    .max(time_to_close(OVERSHOOT, 0.0, press)),
                false => time_to_close(gap + OVERSHOOT, rate, press),
            };
            elapsed = (elapsed + step).max(elapsed.next_up());
        }
        // Far past the budget for one second, which the caller is about to find.
        *self.steps = u64::MAX / 1024;
        f64::INFINITY
    }

    /// For two balls with unequal accelerations.
    pub fn pair(&mut self, relative: &Path, accept: impl Fn(&Path) -> bool) -> f64 {
        let probe = |here: &Path, left: f64| {
            let gap = here.position.length() - here.radius;
            let normal = here.position.direction();
            // The distance to a convex shape is never less than that to its tangent line.
            let press = -normal.dot(here.acceleration);
            Probe {
                gap,
                rate: normal.dot(here.velocity),
                press,
                escape: (APART - gap.min(0.0)) / top_speed(here, left),
            }
        };
        self.walk(relative, probe, accept)
    }

    /// For the centre of `path` coming within `reach` of a segment or point of `obstacle`.
    pub fn segment(
        &mut self,
        path: &Path,
        obstacle: &Obstacle,
        piece: Piece,
        reach: f64,
        accept: impl Fn(&Path) -> bool,
    ) -> f64 {
        let spin = if obstacle.sweeps(piece) {
            obstacle.spin.to_radians()
        } else {
            0.0
        };
        let still = (spin == 0.0).then(|| obstacle.turn(0.0));
        let probe = |here: &Path, left: f64| {
            let arm = here.position - obstacle.position;
            let turn = still.unwrap_or_else(|| obstacle.turn(here.since));
            let found = piece.gap(arm.unrotate(turn));
            let gap = found.distance - reach;
            let normal = found.normal.rotate(turn);
            let speed = top_speed(here, left);
            let sweep = spin.abs() * (arm.length() + speed * left);
            // In the obstacle's frame, the Coriolis and centrifugal terms add to the acceleration.
            let press = if spin == 0.0 {
                -normal.dot(here.acceleration)
            } else {
                here.acceleration.length() + spin.abs() * (2.0 * speed + sweep)
            };
            let rate = normal.dot(here.velocity - arm.perp() * spin);
            Probe {
                gap,
                rate,
                press,
                escape: (APART - gap.min(0.0)) / (speed + sweep),
            }
        };
        self.walk(path, probe, accept)
    }

    /// For the centre of `path` reaching a circle, from outside (`side` 1) or from inside (`side` −1).
    pub fn circle(
        &mut self,
        path: &Path,
        centre: Vec2,
        radius: f64,
        side: f64,
        accept: impl Fn(&Path) -> bool,
    ) -> f64 {
        let opening = if self.lets_through { APART } else { OVERSHOOT };
        let probe = |here: &Path, left: f64| {
            // side·(|x|² − R²) / 2R is a quartic in time, and equals the gap near the circle.
            let Path {
                velocity: v,
                acceleration: a,
                ..
            } = *here;
            let x = here.position - centre;
            let scale = side / radius;
            let gap = 0.5 * scale * (x.length_squared() - radius * radius);
            let rate = scale * x.dot(v);
            let bend = scale * (v.dot(v) + x.dot(a));
            let cubic = scale * v.dot(a);
            let quartic = 0.25 * scale * a.dot(a);
            // The higher terms can add this much to the bend, over the step that the bend alone would allow.
            let bound = |sign: f64| {
                let first = time_to_close(
                    (sign * gap).max(0.0) + 2.0 * opening,
                    sign * rate,
                    -sign * bend,
                )
                .min(left);
                -sign * bend
                    + (-sign * cubic).max(0.0) * first
                    + (-sign * quartic).max(0.0) * first * first
            };

            let escape = if gap <= opening {
                time_to_close(2.0 * opening - gap, -rate, bound(-1.0))
            } else {
                0.0
            };
            Probe {
                gap,
                rate,
                press: bound(1.0),
                escape,
            }
        };
        self.walk(path, probe, accept)
    }
}

fn top_speed(path: &Path, duration: f64) -> f64 {
    path.velocity.length() + path.acceleration.length() * duration
}
