//! Two promises that Rapier alone does not keep at high speed or in tight places: no body passes through a stroke,
//! and none gains energy from scenery that stands still.

use super::engine::Push;
use super::{Rigid, Tracked};
use crate::geom::{Gap, Rect};
use crate::scene::{Motion, Trigger};
use crate::sim::solver::{Contact, Other};

impl Rigid<'_> {
    /// A ring is many short chords to Rapier, and it bounces a body off each one that it touches.
    pub(super) fn remove_gains(&mut self, pushes: &[Push]) {
        // By slot: whether it touched a fixed obstacle, and whether it touched anything that can give it energy.
        let mut touched = vec![(false, false); self.bodies.len()];
        for push in pushes {
            match push.other {
                Other::Obstacle(index) if self.scene.arena.obstacles[index].spin == 0.0 => touched[push.slot].0 = true,
                Other::Obstacle(_) => touched[push.slot].1 = true,
                Other::Body(other) => (touched[push.slot].1, touched[other].1) = (true, true),
                Other::Wall(_) => {}
            }
        }
        for (tracked, _) in self.bodies.iter_mut().zip(touched).filter(|(_, touched)| *touched == (true, false)) {
            let Tracked { body, before, after, handle: Some(handle), .. } = tracked else { continue };
            let fallen = body.mass * body.acceleration.dot(after.position - before.position);
            let (allowed, found) = (body.kinetic_energy(before) + fallen, body.kinetic_energy(after));
            if allowed > 0.0 && found > 1.0001 * allowed {
                let share = (allowed / found).sqrt();
                (after.velocity, after.spin) = (after.velocity * share, after.spin * share);
                self.engine.set_velocity(*handle, after);
            }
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
            let at = tracked.at(fraction).position;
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
            // One that starts this deep was written there, and is being eased out.
            while fraction <= 1.0 && clear.1.distance > core / 4.0 {
                let gap = gap_at(fraction);
                if gap.distance < core / 8.0 {
                    first = first.filter(|first| first.0 <= clear.0).or(Some((clear.0, index, clear.1)));
                    return;
                } else if gap.distance >= 0.9 * core {
                    clear = (fraction, gap);
                }
                let room = if gap.distance > 1.05 * core { gap.distance - core } else { gap.distance - core / 16.0 };
                fraction += (room / pace).max(1e-5);
            }
        });
        first
    }
}
