//! Promises that Rapier alone does not keep at high speed or in tight places: nothing passes through a stroke or
//! sinks through a wall.

use super::{Rigid, Tracked};
use crate::geom::{Gap, Rect, Vec2};
use crate::scene::{Motion, Trigger};
use crate::sim::solver::{Contact, Other};

/// A body that is taken back is put this share of its radius from the obstacle.
const CLEAR: f64 = 0.9;

impl Rigid<'_> {
    /// A contact is a spring, which a great enough weight would press a body right through.
    pub(super) fn hold_within_walls(&mut self) {
        let arena = &self.scene.arena;
        for (tracked, side) in self.bodies.iter_mut().filter_map(|tracked| {
            let is_sunk =
                |&side: &_| arena.depth(side, tracked.after.position) < tracked.body.core() / 2.0;
            arena
                .solid_sides()
                .find(is_sunk)
                .map(|side| (tracked, side))
        }) {
            let Tracked {
                body,
                after,
                handle: Some(handle),
                ..
            } = tracked
            else {
                continue;
            };
            after.position +=
                side.inward() * (body.core() / 2.0 - arena.depth(side, after.position));
            self.engine.update(*handle, body, *after);
        }
    }

    /// Follows each fast body through the step. One that went deep into an obstacle is taken back and bounced.
    pub(super) fn stop_leaks(&mut self, contacts: &mut Vec<Contact>) {
        let has_turning = self.engine.has_turning_obstacles();
        for slot in 0..self.bodies.len() {
            let tracked = &self.bodies[slot];
            let is_fast = (tracked.after.position - tracked.before.position).length()
                > tracked.body.core() / 2.0;
            let Some(handle) = tracked.handle.filter(|_| is_fast || has_turning) else {
                continue;
            };
            let Some((fraction, index, gap)) = self.first_breach(tracked) else {
                continue;
            };
            let obstacle = &self.scene.arena.obstacles[index];
            let time = self.time_within(fraction);
            // Where it touched, carried round with the obstacle to the end of the step.
            let end = self.time_within(1.0);
            let room = CLEAR * tracked.body.core();
            let turn = obstacle.turn(end).unrotate(obstacle.turn(time));
            let mut position = obstacle.position
                + (tracked.at(fraction).position - obstacle.position).rotate(turn);
            let closing_on = |position, velocity, normal| {
                Vec2::dot(obstacle.velocity_at(position) - velocity, normal).max(0.0)
            };
            let normal = gap.normal.rotate(turn);
            let restitution = tracked.body.restitution.min(obstacle.surface.restitution);
            let closing = closing_on(position, tracked.after.velocity, normal);
            let mut velocity = tracked.after.velocity + normal * (closing * (1.0 + restitution));
            // In a corner, the way out of one side leads into the next.
            for _ in 0..16 {
                let gaps = obstacle
                    .pieces
                    .iter()
                    .map(|&piece| obstacle.gap(piece, position, end));
                let nearest = gaps.min_by(|a, b| a.distance.total_cmp(&b.distance));
                let Some(Gap { distance, normal }) =
                    nearest.filter(|gap| gap.distance < 0.999 * room)
                else {
                    break;
                };
                position += normal * (room - distance);
                velocity += normal * closing_on(position, velocity, normal);
            }
            let velocity =
                velocity.capped(self.scene.max_speed.max(tracked.before.velocity.length()));
            let other = Other::Obstacle(index);
            if self.watch.hits
                && closing > 0.0
                && !contacts
                    .iter()
                    .any(|known| (known.slot, known.other) == (slot, other))
            {
                contacts.push(Contact {
                    time,
                    kind: Trigger::Hit,
                    slot,
                    other,
                    speed: closing,
                });
            }
            let motion = Motion {
                position,
                velocity,
                ..tracked.after
            };
            self.engine.update(handle, &tracked.body, motion);
            self.bodies[slot].after = motion;
        }
    }

    /// The last fraction of the step at which a body was still clear of the first obstacle that it went deep into,
    /// with that obstacle and the gap to it.
    fn first_breach(&self, tracked: &Tracked) -> Option<(f64, usize, Gap)> {
        let arena = &self.scene.arena;
        let core = tracked.body.core();
        let from = tracked.before.position;
        let to = tracked.after.position;
        let mut first: Option<(f64, usize, Gap)> = None;
        arena.pieces_near(Rect::of([from, to]), |piece| {
            let (index, piece) = arena.pieces[piece];
            let obstacle = &arena.obstacles[index];
            if obstacle.passes
                || self.is_removed[index]
                || self.touches.lets_through(tracked.id, index)
            {
                return;
            }
            let gap_at = |fraction: f64| {
                obstacle.gap(
                    piece,
                    tracked.at(fraction).position,
                    self.time_within(fraction),
                )
            };
            let travel = (to - from).length();
            // No gap can close faster than this, in px per step.
            let pace = travel
                + (obstacle.velocity_at(from).length() + obstacle.spin.to_radians().abs() * travel)
                    * self.time(1.0);
            let mut fraction = 0.0;
            let mut clear = (0.0, gap_at(0.0));
            // Rapier's own sweeps stop a fast body at a gap that is too narrow, but only in a fixed obstacle.
            let is_unswept = obstacle.spin != 0.0 && travel > core / 2.0;
            let deep = match clear.1.distance {
                start if is_unswept && start > core / 2.0 => 0.85 * core,
                start => (core / 8.0).min(start / 2.0),
            };
            // One whose centre starts in the stroke was written there, and is being eased out.
            while fraction <= 1.0 && deep > 0.0 {
                let gap = gap_at(fraction);
                if gap.distance < deep {
                    first = first
                        .filter(|first| first.0 <= clear.0)
                        .or(Some((clear.0, index, clear.1)));
                    return;
                } else if gap.distance >= CLEAR * core {
                    clear = (fraction, gap);
                }
                let room = if gap.distance > 1.05 * core {
                    gap.distance - core
                } else {
                    gap.distance - 0.9 * deep
                };
                fraction += (room / pace).max(1e-5);
            }
        });
        first
    }
}
