//! What a solid contact does to the motion.
//!
//! An ideal ball that loses energy bounces infinitely often in a finite time. Three remedies keep the count finite,
//! each too small to see: a resting ball hops; a ball squeezed among others bounces elastically until it has room;
//! and a ball with no room at all is let through a moving obstacle, or made a hair smaller.

use carom_base::geom::{Piece, TOUCHING, Vec2};
use carom_model::{Side, SpeedLimits, Surface};

use super::state::{Ball, Exact, Through};
use super::surface;
use crate::solver::{ContactTarget, Pinch, RESTING_DROP};

/// The height of a resting ball's hop, px.
const HOP: f64 = 1e-4;
/// After this many contacts in a row with no room between, they are elastic and no longer hits.
const SQUEEZED: u32 = 32;
/// After this many, the ball is stuck.
const STUCK: u32 = 10_000;
/// Balls that grow are pinched again and again. Once a scene with growth has had this many squeezed contacts, a
/// pinched ball is let through after the second number.
const MANY_SQUEEZED: u64 = 500_000;
const STUCK_AGAIN: u32 = 2 * SQUEEZED;
/// A ball at the speed limit is pinched once it has had less than this much room, px, for this many bounces in a row.
const NARROW: f64 = 0.01;
const WOUND_UP: u32 = 16;

/// Pinches of one ball that are this close in time are one, seconds.
const SAME_PINCH: f64 = 1e-6;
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

impl Exact {
    /// Brings a ball's path up to the present, and counts the contact.
    fn begin_contact(&mut self, slot: usize, closing: f64) {
        self.paths[slot] = self.paths[slot].from(self.now);
        let ball = &mut self.balls[slot];
        ball.tight_contacts = if closing * (self.now - ball.last_contact) < TOUCHING {
            ball.tight_contacts.saturating_add(1)
        } else {
            0
        };
        ball.last_contact = self.now;
        self.squeezed_contacts += u64::from(ball.tight_contacts > SQUEEZED);
        self.note_change(slot);
    }

    fn end_contact(&mut self, slot: usize, velocity: Vec2, is_resting: bool) {
        self.paths[slot].velocity = velocity;
        self.balls[slot].is_settled = is_resting;
        self.top_speed = self.top_speed.max(taxicab(velocity));
    }

    /// Returns the closing speed if the contact is a hit. `piece` is only for an obstacle, and `freedom` is 1 without joints.
    #[inline]
    pub(super) fn bounce(
        &mut self,
        slot: usize,
        other: ContactTarget,
        piece: usize,
        freedom: f64,
    ) -> Option<f64> {
        match other {
            ContactTarget::Body(other) => self.bounce_pair(slot, other, freedom),
            ContactTarget::Wall(side) => self.bounce_off_wall(slot, side, freedom),
            ContactTarget::Obstacle(_) => self.bounce_off_piece(slot, piece, freedom),
        }
    }

    /// For a ball that has no room at all.
    pub(super) fn shrink(&mut self, slot: usize) {
        let shrinkage = (2.0 * HOP).min(self.paths[slot].radius / 1000.0);
        self.paths[slot].radius -= shrinkage;
        self.details[slot].shrinkage += shrinkage;
    }

    fn bounce_pair(&mut self, first: usize, second: usize, freedom: f64) -> Option<f64> {
        let a = self.paths[first].from(self.now);
        let b = self.paths[second].from(self.now);
        let normal = (a.position - b.position).direction();
        let closing = (b.velocity - a.velocity).dot(normal);
        self.begin_contact(first, closing);
        self.begin_contact(second, closing);
        let one = &self.balls[first];
        let other = &self.balls[second];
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
        if self.setup.speeds.caps_collisions {
            velocities = held_pair(
                self.setup.speeds,
                velocities,
                [a.velocity, b.velocity],
                normal,
            );
        }
        for (slot, velocity) in [first, second].into_iter().zip(velocities) {
            self.end_contact(slot, velocity, is_resting);
            self.balls[slot].hops_since_nudge = u8::from(is_resting && impact.restitution < 1.0);
        }
        impact.hit()
    }

    fn bounce_off_wall(&mut self, slot: usize, side: Side, freedom: f64) -> Option<f64> {
        let surface = self.scenery.arena().walls[side as usize]?;
        let pressing = -self.paths[slot].acceleration.dot(side.inward());
        let before = self.paths[slot].velocity_at(self.now);
        let impact = self.bounce_off(slot, side.inward(), surface, Vec2::ZERO, pressing, freedom);
        if self.watch.impulses {
            self.scenery
                .add_wall_impulse(side, self.impulse(slot, before, side.inward()));
        }
        impact.hit()
    }

    /// The size of the normal impulse that has changed a ball's velocity from `before`.
    fn impulse(&self, slot: usize, before: Vec2, normal: Vec2) -> f64 {
        self.balls[slot].mass * (self.paths[slot].velocity - before).dot(normal).abs()
    }

    fn bounce_off_piece(&mut self, slot: usize, index: usize, freedom: f64) -> Option<f64> {
        let (owner, piece) = self.scenery.arena().pieces[index];
        let obstacle = &self.scenery.arena().obstacles[owner];
        let before = self.paths[slot].from(self.now);
        let arm = before.position - obstacle.position;
        let normal = obstacle.gap(piece, before.position, self.now).normal;
        let mut carried =
            obstacle.frame_velocity(before.position - normal * before.radius, self.now);
        let mut pressing = -before.acceleration.dot(normal);
        let is_static = obstacle.is_static();
        let surface = obstacle.surface;
        if surface::applies(obstacle, piece) {
            carried += obstacle.swelling_velocity(piece, before.position, self.now);
            pressing = surface::pressing(&before, obstacle, piece, normal, carried);
            if carried.dot(normal) > 0.0 && self.is_closed_in(slot) {
                self.let_through(slot, index, carried.length());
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
            if self.is_pinched(slot) && carried.dot(normal) > 0.0 {
                self.let_through(slot, index, carried.length());
                return None;
            }
        }
        let impact = self.bounce_off(slot, normal, surface, carried, pressing, freedom);
        let velocity = &mut self.paths[slot].velocity;
        if !is_static {
            *velocity = self.setup.speeds.hold(*velocity, before.velocity);
        } else if impact.restitution == 1.0
            && impact.is_resting()
            && matches!(piece, Piece::Arc { .. })
        {
            // On a ring, the energy of an elastic ball's hop comes out of its speed along the ring.
            let across = velocity.dot(normal);
            let along = velocity.dot(normal.perp());
            let spare = before.velocity.length_squared() - across * across;
            if spare > 0.0 && across > impact.closing {
                *velocity = normal * across + normal.perp() * spare.sqrt().copysign(along);
            }
        }
        if self.watch.impulses {
            self.scenery
                .add_obstacle_impulse(owner, self.impulse(slot, before.velocity, normal));
        }
        impact.hit()
    }

    /// Off something that cannot be pushed, and whose surface moves at `carried`.
    fn bounce_off(
        &mut self,
        slot: usize,
        normal: Vec2,
        surface: Surface,
        carried: Vec2,
        pressing: f64,
        freedom: f64,
    ) -> Impact {
        let relative = self.paths[slot].velocity_at(self.now) - carried;
        let closing = -relative.dot(normal);
        self.begin_contact(slot, closing);
        let ball = &mut self.balls[slot];
        let path = &self.paths[slot];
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
            self.shrink(slot);
            parting = 0.0;
        }
        self.end_contact(
            slot,
            carried + along + normal * parting,
            impact.is_resting(),
        );
        impact
    }

    fn is_pinched(&self, slot: usize) -> bool {
        let is_stalling = self.squeezed_contacts > MANY_SQUEEZED && self.setup.has_growth;
        self.balls[slot].tight_contacts >= if is_stalling { STUCK_AGAIN } else { STUCK }
    }

    /// For a ball that a surface is closing on. It is wound up to the speed limit long before it has no room at all.
    fn is_closed_in(&mut self, slot: usize) -> bool {
        let speed = self.paths[slot].velocity_at(self.now).length();
        let free_path = speed * (self.now - self.balls[slot].last_contact);
        let is_wound_up = speed >= self.setup.speeds.max / 2.0 && free_path < NARROW;
        let wound_up = &mut self.details[slot].wound_up;
        *wound_up = if is_wound_up { *wound_up + 1 } else { 0 };
        *wound_up >= WOUND_UP
            || self.balls[slot].tight_contacts >= STUCK / 2
            || self.is_pinched(slot)
    }

    /// The pinch has wound up this ball and those jammed with it, so they are slowed to the obstacle's `speed`.
    pub(super) fn let_through(&mut self, slot: usize, piece: usize, speed: f64) {
        let second = self.setup.second;
        let until = self.now + 0.05 * second;
        match &mut self.details[slot].through {
            Some(through) if until - through.until < SAME_PINCH * second => {
                through.pieces.push(piece)
            }
            through => {
                *through = Some(Through {
                    pieces: vec![piece],
                    until,
                })
            }
        }
        self.first_pinch.get_or_insert(Pinch {
            id: self.details[slot].id,
            obstacle: self.scenery.owner(piece),
            time: self.now,
        });
        let is_jammed = |ball: &Ball| {
            ball.is_alive
                && ball.tight_contacts > SQUEEZED
                && self.now - ball.last_contact < 1e-3 * second
        };
        let jammed: Vec<usize> = (0..self.balls.len())
            .filter(|&other| other == slot || is_jammed(&self.balls[other]))
            .collect();
        for &ball in &jammed {
            self.begin_contact(ball, f64::INFINITY);
            self.paths[ball].velocity = self.paths[ball]
                .velocity
                .capped(speed.min(self.setup.speeds.max));
        }
        for ball in jammed.into_iter() {
            self.predict(ball);
        }
    }
}

fn taxicab(vector: Vec2) -> f64 {
    vector.x.abs() + vector.y.abs()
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
