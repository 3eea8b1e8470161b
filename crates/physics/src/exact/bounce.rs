//! What a solid contact does to the motion.
//!
//! An ideal ball that loses energy bounces infinitely often in a finite time. Three remedies keep the count finite,
//! each too small to see: a resting ball hops; a ball squeezed among others bounces elastically until it has room;
//! and a ball with no room at all is let through a moving obstacle, or made a hair smaller.

use carom_base::geom::{Piece, Vec2};
use carom_model::{Side, SpeedLimits, Surface};

use super::balls::{Balls, HOP, SQUEEZED, taxicab};
use super::geometry::surface;
use super::pinches::{Pinches, STUCK, is_closed_in, is_pinched};
use crate::scenery::Scenery;
use crate::solver::{ContactTarget, RESTING_DROP};

/// A nudged ball stops creeping after this many undisturbed hops.
const CREEP_HOPS: u8 = 8;

/// A contact, along its normal.
struct Impact {
    closing: f64,
    restitution: f64,
    /// The larger acceleration of the bodies.
    acceleration: f64,
    /// The acceleration that brings the surfaces back together; negative if they are drawn apart.
    pressing: f64,
    /// The size of the velocities involved, which sets how finely `closing` is rounded.
    speed_scale: f64,
    tight_contacts: u32,
    is_settled: bool,
    /// The share of the contact's mobility that joints leave. A hop is scaled by it, to take the same energy.
    freedom: f64,
}

impl Impact {
    fn is_resting(&self) -> bool {
        let acceleration = self.acceleration.max(self.pressing);
        self.closing <= 1e-11 * self.speed_scale
            || self.closing * self.closing < acceleration * RESTING_DROP
    }

    /// The closing speed, if this is a hit.
    fn hit(&self) -> Option<f64> {
        (!self.is_resting() && self.tight_contacts <= SQUEEZED).then_some(self.closing)
    }

    /// How fast the surfaces part.
    fn parting(&self) -> f64 {
        // Less than this could be rounded away, and the same contact would be found again.
        let least = (1e-13 * self.speed_scale).max(-self.closing);
        let hop = |acceleration: f64| (2.0 * HOP * self.freedom * acceleration.max(0.0)).sqrt();
        if self.restitution == 1.0 {
            // A hop adds energy, so an elastic ball gets one only when it has all but stopped.
            let hop = if self.pressing > 0.0 {
                hop(self.pressing)
            } else {
                0.0
            };
            let parting = if self.closing < hop / 16.0 {
                hop
            } else {
                self.closing
            };
            return parting.max(least);
        }
        let kept = if self.tight_contacts > SQUEEZED {
            1.0
        } else {
            self.restitution
        };
        // In a pile, weight presses on contacts that face any way.
        let load = if self.is_settled && self.is_resting() {
            self.acceleration
        } else {
            0.0
        };
        (kept * self.closing)
            .max(hop(self.pressing.max(load)))
            .max(least)
    }
}

/// Returns the closing speed if the contact is a hit. `piece` is only for an obstacle, and `freedom` is 1 without joints.
#[inline]
pub fn bounce(
    balls: &mut Balls,
    scenery: &mut Scenery,
    pinches: &mut Pinches,
    slot: usize,
    other: ContactTarget,
    piece: usize,
    freedom: f64,
) -> Option<f64> {
    match other {
        ContactTarget::Body(other) => bounce_pair(balls, slot, other, freedom),
        ContactTarget::Wall(side) => bounce_off_wall(balls, scenery, slot, side, freedom),
        ContactTarget::Obstacle(_) => {
            bounce_off_piece(balls, scenery, pinches, slot, piece, freedom)
        }
    }
}

fn bounce_pair(balls: &mut Balls, first: usize, second: usize, freedom: f64) -> Option<f64> {
    let a = balls.paths[first].from(balls.now);
    let b = balls.paths[second].from(balls.now);
    let normal = balls.wrap.shortest(a.position - b.position).direction();
    let closing = (b.velocity - a.velocity).dot(normal);
    balls.begin_contact(first, closing);
    balls.begin_contact(second, closing);
    let one = &balls.states[first];
    let other = &balls.states[second];
    let impact = Impact {
        closing,
        restitution: one.restitution.min(other.restitution),
        acceleration: a
            .acceleration
            .length_squared()
            .max(b.acceleration.length_squared())
            .sqrt(),
        pressing: (b.acceleration - a.acceleration).dot(normal),
        speed_scale: taxicab(a.velocity) + taxicab(b.velocity),
        tight_contacts: one.tight_contacts.max(other.tight_contacts),
        is_settled: one.is_settled || other.is_settled,
        freedom,
    };
    let change = normal * (closing + impact.parting());
    let total = one.mass + other.mass;
    let shares = match (one.is_fixed(), other.is_fixed()) {
        (false, false) => [other.mass / total, one.mass / total],
        (true, _) => [0.0, 1.0],
        (_, true) => [1.0, 0.0],
    };
    let is_resting = impact.is_resting();
    let mut velocities = [
        a.velocity + change * shares[0],
        b.velocity - change * shares[1],
    ];
    if balls.setup.speeds.caps_collisions {
        velocities = held_pair(
            balls.setup.speeds,
            velocities,
            [a.velocity, b.velocity],
            normal,
        );
    }
    for (slot, velocity) in [first, second].into_iter().zip(velocities) {
        balls.end_contact(slot, velocity, is_resting);
        balls.states[slot].hops_since_nudge = u8::from(is_resting && impact.restitution < 1.0);
    }
    impact.hit()
}

fn bounce_off_wall(
    balls: &mut Balls,
    scenery: &mut Scenery,
    slot: usize,
    side: Side,
    freedom: f64,
) -> Option<f64> {
    let surface = scenery.arena().walls[side as usize]?;
    let pressing = -balls.paths[slot].acceleration.dot(side.inward());
    let before = balls.paths[slot].velocity_at(balls.now);
    let impact = bounce_off(
        balls,
        slot,
        side.inward(),
        surface,
        Vec2::ZERO,
        pressing,
        freedom,
    );
    if balls.watch.impulses {
        scenery.add_wall_impulse(side, balls.impulse(slot, before, side.inward()));
    }
    impact.hit()
}

fn bounce_off_piece(
    balls: &mut Balls,
    scenery: &mut Scenery,
    pinches: &mut Pinches,
    slot: usize,
    index: usize,
    freedom: f64,
) -> Option<f64> {
    let (owner, piece) = scenery.arena().pieces[index];
    let obstacle = &scenery.arena().obstacles[owner];
    let before = balls.path_at_piece(slot, scenery.arena(), index);
    let arm = before.position - obstacle.position;
    let normal = obstacle.gap(piece, before.position, balls.now).normal;
    let mut carried = obstacle.frame_velocity(before.position - normal * before.radius, balls.now);
    let mut pressing = -before.acceleration.dot(normal);
    let is_static = obstacle.is_static();
    let surface = obstacle.surface;
    if surface::applies(obstacle, piece) {
        carried += obstacle.swelling_velocity(piece, before.position, balls.now);
        pressing = surface::pressing(&before, obstacle, piece, normal, carried);
        if carried.dot(normal) > 0.0 && is_closed_in(balls, slot) {
            pinches.let_through(balls, scenery, slot, index, carried.length());
            return None;
        }
    } else if let Piece::Arc { .. } = piece {
        let along = before.velocity.cross(normal);
        pressing -= along * along / arm.dot(normal);
    } else if obstacle.sweeps(piece) {
        let spin = obstacle.spin.to_radians();
        let apparent = (before.velocity.perp() * 2.0 + arm * spin) * spin;
        // The least value keeps the search from creeping along a surface that neither presses nor parts.
        pressing = (pressing + apparent.dot(normal)).max(apparent.length() / 16.0);
        if is_pinched(balls, slot) && carried.dot(normal) > 0.0 {
            pinches.let_through(balls, scenery, slot, index, carried.length());
            return None;
        }
    }
    let impact = bounce_off(balls, slot, normal, surface, carried, pressing, freedom);
    let velocity = &mut balls.paths[slot].velocity;
    if !is_static {
        *velocity = balls.setup.speeds.hold(*velocity, before.velocity);
    } else if impact.restitution == 1.0 && impact.is_resting() && matches!(piece, Piece::Arc { .. })
    {
        // On a ring, the energy of an elastic ball's hop comes out of its speed along the ring.
        let across = velocity.dot(normal);
        let along = velocity.dot(normal.perp());
        let spare = before.velocity.length_squared() - across * across;
        if spare > 0.0 && across > impact.closing {
            *velocity = normal * across + normal.perp() * spare.sqrt().copysign(along);
        }
    }
    if balls.watch.impulses {
        scenery.add_obstacle_impulse(owner, balls.impulse(slot, before.velocity, normal));
    }
    impact.hit()
}

/// Bounces a ball off something that cannot be pushed, and whose surface moves at `carried`.
fn bounce_off(
    balls: &mut Balls,
    slot: usize,
    normal: Vec2,
    surface: Surface,
    carried: Vec2,
    pressing: f64,
    freedom: f64,
) -> Impact {
    let relative = balls.paths[slot].velocity_at(balls.now) - carried;
    let closing = -relative.dot(normal);
    balls.begin_contact(slot, closing);
    let ball = &mut balls.states[slot];
    let path = &balls.paths[slot];
    let impact = Impact {
        closing,
        restitution: ball.restitution.min(surface.restitution),
        acceleration: path.acceleration.length(),
        pressing,
        speed_scale: taxicab(relative) + taxicab(carried),
        tight_contacts: ball.tight_contacts,
        is_settled: ball.is_settled,
        freedom,
    };
    let mut along = relative + normal * closing;
    let mut parting = impact.parting();
    let is_level = pressing > 0.0 && path.acceleration.cross(normal).abs() < 1e-9 * pressing;
    if impact.hit().is_some() {
        along = along * surface.slip;
        ball.hops_since_nudge = 0;
    } else if !is_level {
        ball.hops_since_nudge =
            u8::from(impact.restitution < 1.0 && impact.is_settled && parting > closing);
    } else if ball.hops_since_nudge > 0 {
        // Hops knock neighbours sideways. With no friction they would creep for ever, so the knock is taken back.
        ball.hops_since_nudge = (ball.hops_since_nudge + 1) % CREEP_HOPS;
        if ball.hops_since_nudge == 0 && along.length_squared() < 32.0 * HOP * pressing {
            along = Vec2::ZERO;
        }
    }
    if ball.tight_contacts > STUCK {
        ball.tight_contacts = 0;
        balls.shrink(slot);
        parting = 0.0;
    }
    balls.end_contact(
        slot,
        carried + along + normal * parting,
        impact.is_resting(),
    );
    impact
}

/// The velocities of a pair after a bounce, within the limit. `normal` points toward the first.
fn held_pair(limits: SpeedLimits, after: [Vec2; 2], before: [Vec2; 2], normal: Vec2) -> [Vec2; 2] {
    let mut first = limits.hold(after[0], before[0]);
    let mut second = limits.hold(after[1], before[1]);
    if [first, second] == after {
        return after;
    }
    // Holding back the one in front may leave the other still closing, so that one falls in just behind it.
    let first_speed = first.dot(normal);
    let second_speed = second.dot(normal);
    let excess = second_speed - first_speed + 1e-9 * first_speed.abs().min(second_speed.abs());
    if excess > 0.0 && first_speed > 0.0 {
        second -= normal * excess;
    } else if excess > 0.0 {
        first += normal * excess;
    }
    [first, second]
}
