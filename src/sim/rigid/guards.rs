//! Promises that Rapier alone does not keep at high speed or in tight places: nothing passes through a stroke or
//! sinks through a wall, and bouncing makes no energy.

use super::engine::{Push, resting_speed};
use super::{Rigid, Tracked};
use crate::geom::{Gap, Rect, Vec2};
use crate::scene::{Motion, Trigger};
use crate::sim::solver::{Contact, Other};

/// The sums over a group of bodies that pushed on each other in one step.
#[derive(Clone, Copy, Default)]
struct Cluster {
    mass: f64,
    momentum: Vec2,
    /// The kinetic energy that it has, and the most that it may have.
    found: f64,
    allowed: f64,
    pushes: u32,
    touches_scenery: bool,
    is_driven: bool,
    /// Whether anything in it is meant to lose energy.
    is_lossy: bool,
}

impl Rigid<'_> {
    /// Rapier bounces each contact of a cluster as if it were the only one, which can make energy; and it bounces a
    /// lone body as if from a little higher up, which loses some.
    pub(super) fn balance_energy(&mut self, pushes: &[Push]) {
        let mut leaders: Vec<usize> = (0..self.bodies.len()).collect();
        let leader = |leaders: &mut [usize], mut slot: usize| {
            while leaders[slot] != slot {
                leaders[slot] = leaders[leaders[slot]];
                slot = leaders[slot];
            }
            slot
        };
        for (slot, other) in pushes
            .iter()
            .filter_map(|push| if let Other::Body(other) = push.other { Some((push.slot, other)) } else { None })
        {
            let follower = leader(&mut leaders, other);
            leaders[follower] = leader(&mut leaders, slot);
        }
        let (arena, step, mut clusters) =
            (&self.scene.arena, self.time(1.0), vec![Cluster::default(); self.bodies.len()]);
        for push in pushes {
            let cluster = &mut clusters[leader(&mut leaders, push.slot)];
            let surface = match push.other {
                Other::Body(_) => None,
                Other::Wall(side) => arena.walls[side as usize],
                Other::Obstacle(index) => Some(arena.obstacles[index].surface),
            };
            let Tracked { body, before, .. } = &self.bodies[push.slot];
            cluster.pushes += 1;
            cluster.touches_scenery |= surface.is_some();
            cluster.is_driven |= matches!(push.other, Other::Obstacle(index) if arena.obstacles[index].spin != 0.0);
            cluster.is_lossy |= surface.is_some_and(|surface| surface.restitution < 1.0 || surface.friction > 0.0)
                || before.velocity.length() < 2.0 * resting_speed(body.acceleration.length(), step);
        }
        for (slot, Tracked { body, before, after, .. }) in self.live() {
            let cluster = &mut clusters[leader(&mut leaders, slot)];
            cluster.mass += body.mass;
            cluster.momentum += after.velocity * body.mass;
            cluster.found += body.kinetic_energy(after);
            cluster.allowed +=
                body.kinetic_energy(before) + body.mass * body.acceleration.dot(after.position - before.position);
            cluster.is_lossy |= body.restitution < 1.0 || body.friction > 0.0 || body.drag > 0.0;
        }
        for (slot, tracked) in self.bodies.iter_mut().enumerate() {
            let cluster = clusters[leader(&mut leaders, slot)];
            // A free cluster keeps its momentum, so only the motion within it is scaled.
            let drift = if cluster.touches_scenery { Vec2::ZERO } else { cluster.momentum / cluster.mass };
            let carried = cluster.mass * drift.length_squared() / 2.0;
            let share = ((cluster.allowed - carried) / (cluster.found - carried)).sqrt();
            let is_off = share < 1.0 - 1e-6 || !cluster.is_lossy && (1.0 + 1e-6..4.0).contains(&share);
            if let Some(handle) = tracked.handle.filter(|_| cluster.pushes > 0 && !cluster.is_driven && is_off) {
                let after = &mut tracked.after;
                (after.velocity, after.spin) = (drift + (after.velocity - drift) * share, after.spin * share);
                self.engine.set_velocity(handle, after);
            }
        }
    }

    /// A contact is a spring, which a great enough weight would press a body right through.
    pub(super) fn hold_within_walls(&mut self) {
        let arena = &self.scene.arena;
        for (tracked, side) in self.bodies.iter_mut().filter_map(|tracked| {
            let is_sunk = |&side: &_| arena.depth(side, tracked.after.position) < tracked.body.core() / 2.0;
            arena.solid_sides().find(is_sunk).map(|side| (tracked, side))
        }) {
            let Tracked { body, after, handle: Some(handle), .. } = tracked else { continue };
            after.position += side.inward() * (body.core() / 2.0 - arena.depth(side, after.position));
            self.engine.update(*handle, body, *after);
        }
    }

    /// Follows each fast body through the step. One whose centre reached an obstacle is taken back and bounced.
    pub(super) fn stop_leaks(&mut self, contacts: &mut Vec<Contact>) {
        let has_turning = self.engine.has_turning_obstacles();
        for slot in 0..self.bodies.len() {
            let tracked = &self.bodies[slot];
            let is_fast = (tracked.after.position - tracked.before.position).length() > tracked.body.core() / 2.0;
            let Some(handle) = tracked.handle.filter(|_| is_fast || has_turning) else { continue };
            let Some((fraction, index, gap)) = self.first_breach(tracked) else { continue };
            let (obstacle, time) = (&self.scene.arena.obstacles[index], self.time_within(fraction));
            // Where it touched, carried round with the obstacle to the end of the step.
            let at = tracked.at(fraction).position + gap.normal * (0.9 * tracked.body.core() - gap.distance).max(0.0);
            let turn = obstacle.turn(self.time_within(1.0)).unrotate(obstacle.turn(time));
            let (position, normal) =
                (obstacle.position + (at - obstacle.position).rotate(turn), gap.normal.rotate(turn));
            let closing = (obstacle.velocity_at(position) - tracked.after.velocity).dot(normal).max(0.0);
            let restitution = tracked.body.restitution.min(obstacle.surface.restitution);
            let limit = self.scene.max_speed.max(tracked.before.velocity.length());
            let velocity = (tracked.after.velocity + normal * (closing * (1.0 + restitution))).capped(limit);
            let other = Other::Obstacle(index);
            if self.watch.hits
                && closing > 0.0
                && !contacts.iter().any(|known| (known.slot, known.other) == (slot, other))
            {
                contacts.push(Contact { time, kind: Trigger::Hit, slot, other, speed: closing });
            }
            let motion = Motion { position, velocity, ..tracked.after };
            self.engine.update(handle, &tracked.body, motion);
            self.bodies[slot].after = motion;
        }
    }

    /// The last fraction of the step at which a body was still clear of the first obstacle that its centre reached,
    /// with that obstacle and the gap to it.
    fn first_breach(&self, tracked: &Tracked) -> Option<(f64, usize, Gap)> {
        let (arena, core, (from, to)) =
            (&self.scene.arena, tracked.body.core(), (tracked.before.position, tracked.after.position));
        let mut first: Option<(f64, usize, Gap)> = None;
        arena.pieces_near(Rect::of([from, to]), |piece| {
            let (index, piece) = arena.pieces[piece];
            let obstacle = &arena.obstacles[index];
            if obstacle.passes || self.is_removed[index] || self.touches.lets_through(tracked.id, index) {
                return;
            }
            let gap_at = |fraction: f64| obstacle.gap(piece, tracked.at(fraction).position, self.time_within(fraction));
            let travel = (to - from).length();
            // No gap can close faster than this, in px per step.
            let pace = travel
                + (obstacle.velocity_at(from).length() + obstacle.spin.to_radians().abs() * travel) * self.time(1.0);
            let (mut fraction, mut clear) = (0.0, (0.0, gap_at(0.0)));
            let deep = (core / 8.0).min(clear.1.distance / 2.0);
            // One whose centre starts in the stroke was written there, and is being eased out.
            while fraction <= 1.0 && deep > 0.0 {
                let gap = gap_at(fraction);
                if gap.distance < deep {
                    first = first.filter(|first| first.0 <= clear.0).or(Some((clear.0, index, clear.1)));
                    return;
                } else if gap.distance >= 0.9 * core {
                    clear = (fraction, gap);
                }
                let room = if gap.distance > 1.05 * core { gap.distance - core } else { gap.distance - deep / 2.0 };
                fraction += (room / pace).max(1e-5);
            }
        });
        first
    }
}
