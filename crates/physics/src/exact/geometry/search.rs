//! Contacts whose time has no closed form.

use carom_base::geom::{Piece, Vec2};
use carom_model::Obstacle;

use super::path::{CLOSED, Path};
use crate::collision::time_to_close;

/// The iterative search aims this far past a contact, so that it arrives, px.
const OVERSHOOT: f64 = 1e-10;

/// Overlapping shapes count as apart after moving at most this much too far, px.
pub const APART: f64 = 0.01;

/// A gap at one instant.
pub struct Probe {
    pub gap: f64,
    pub rate: f64,
    /// At least the gap's deceleration, for as long as the step that it allows.
    pub press: f64,
    /// While the gap is negative, a step that cannot miss its opening.
    pub escape: f64,
    /// A step that is safe whatever `press` says, and the longest for which the others hold.
    pub steps: (f64, f64),
}

const ANY_STEP: (f64, f64) = (0.0, f64::INFINITY);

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
    pub fn walk(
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
                steps: (shortest, longest),
            } = probe(&here, self.end - here.since);
            is_inside |= elapsed == 0.0 && gap < -self.slack;
            let opening = if self.lets_through { APART } else { 0.0 };
            is_inside &= gap <= opening;
            let closed = if elapsed == 0.0 { CLOSED } else { 0.0 };
            if !is_inside && rate < 0.0 && gap <= closed {
                if accept(&here) {
                    return here.since;
                }
                is_inside = true;
            }
            let step = if is_inside {
                escape
            } else if gap <= 0.0 {
                time_to_close(gap + OVERSHOOT, rate, press)
                    .max(time_to_close(OVERSHOOT, 0.0, press))
            } else {
                time_to_close(gap + OVERSHOOT, rate, press)
            };
            elapsed = (elapsed + step.max(shortest).min(longest)).max(elapsed.next_up());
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
                steps: ANY_STEP,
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
        let still = (spin == 0.0).then(|| obstacle.pose_at(0.0).turn);
        let probe = |here: &Path, left: f64| {
            let arm = here.position - obstacle.position;
            let turn = still.unwrap_or_else(|| obstacle.pose_at(here.since).turn);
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
                steps: ANY_STEP,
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
                steps: ANY_STEP,
            }
        };
        self.walk(path, probe, accept)
    }
}

pub fn top_speed(path: &Path, duration: f64) -> f64 {
    path.velocity.length() + path.acceleration.length() * duration
}
