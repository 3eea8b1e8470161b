//! Reads hits and pinches from what pushed on what in the last step.

use std::collections::BTreeMap;

use super::clusters::{Clusters, Scenery};
use super::engine::{Push, resting_speed};
use super::{LIVELY, ROLLING_MARGIN, Rigid, Tracked};
use crate::geom::{Piece, Vec2};
use crate::scene::Trigger;
use crate::sim::solver::{Contact, Other};

/// A body is pinched once a turning obstacle has gained on it for this many steps and is this deep in it, in radii.
const PINCH_STEPS: u32 = 3;
const PINCH_DEPTH: f64 = 0.12;

/// What is remembered from one step to the next, by body id.
#[derive(Default)]
pub struct Touches {
    /// The pairs, and their segments, that pushed in the last step.
    pushing: Vec<(usize, Other, u32)>,
    /// By body and obstacle: the gap, and for how many steps it has been forced shut.
    squeezes: BTreeMap<(usize, usize), (f64, u32)>,
    /// Bodies and the obstacles that they are being let through.
    through: Vec<(usize, usize)>,
}

impl Touches {
    pub fn lets_through(&self, id: usize, obstacle: usize) -> bool {
        self.through.contains(&(id, obstacle))
    }
}

impl Rigid<'_> {
    pub(super) fn solid_contacts(&mut self) -> Vec<Contact> {
        let is_lively = self
            .live()
            .any(|(_, tracked)| tracked.body.restitution > LIVELY);
        if !self.watch.hits
            && !is_lively
            && !self.engine.has_turning_obstacles()
            && !self.engine.has_rings()
        {
            return Vec::new();
        }
        let all: Vec<Push> = self.engine.pushes().collect();
        let by_pair = || all.chunk_by(|a, b| (a.slot, a.other) == (b.slot, b.other));
        let pushes: Vec<Push> = by_pair()
            .filter_map(|pair| pair.iter().copied().min_by(|a, b| a.gap.total_cmp(&b.gap)))
            .collect();
        let clusters = Clusters::new(self.bodies.len(), &pushes, &self.scene.arena.obstacles);
        self.follow_turning(&pushes, &clusters);
        for push in pushes.iter() {
            self.keep_rolling(push);
        }
        if is_lively {
            self.balance_energy(&pushes, &clusters);
        }
        if !self.watch.hits {
            return Vec::new();
        }
        let key = |push: &Push| {
            let other = if let Other::Body(slot) = push.other {
                Other::Body(self.bodies[slot].id)
            } else {
                push.other
            };
            (self.bodies[push.slot].id, other, push.segment)
        };
        // Segments that meet at a corner, and the chords of a ring, can each report the one contact.
        let is_same =
            |a: &Push, b: &Push| a.segment == b.segment || a.normal.dot(b.normal) > 0.9999;
        let mut hits = Vec::new();
        for pair in by_pair() {
            for (index, push) in pair.iter().enumerate() {
                if self.touches.pushing.binary_search(&key(push)).is_err()
                    && !pair[..index].iter().any(|earlier| is_same(earlier, push))
                {
                    hits.extend(self.hit(push));
                }
            }
        }
        let mut pushing: Vec<_> = all.iter().map(key).collect();
        pushing.sort_unstable();
        self.touches.pushing = pushing;
        hits
    }

    /// The closing speed that a step along the inside of a ring gives by itself; 0 for any other contact.
    fn rolling(&self, push: &Push) -> f64 {
        let Other::Obstacle(index) = push.other else {
            return 0.0;
        };
        let ring = &self.scene.arena.obstacles[index];
        let before = &self.bodies[push.slot].before;
        let arm = before.position - ring.position;
        let along = before.velocity.cross(push.normal);
        let is_inside = matches!(ring.pieces[0], Piece::Arc { .. })
            && -arm.dot(push.normal) > 0.9 * arm.length();
        if is_inside {
            along * along / arm.length() * self.time(1.0)
        } else {
            0.0
        }
    }

    /// Each step stops that closing, where the true ring would turn it. So its energy is given back.
    fn keep_rolling(&mut self, push: &Push) {
        let rolling = self.rolling(push);
        let tracked = &mut self.bodies[push.slot];
        let Tracked {
            handle: Some(handle),
            before,
            after,
            ..
        } = tracked
        else {
            return;
        };
        let is_fixed = matches!(push.other, Other::Obstacle(index) if self.scene.arena.obstacles[index].spin == 0.0);
        let closing = -before.velocity.dot(push.normal);
        let speed = after.velocity.length();
        let lost = closing.min(rolling);
        if is_fixed
            && lost > 0.0
            && lost < speed / 2.0
            && after.velocity.dot(push.normal) < lost / 2.0
        {
            after.velocity = after.velocity * ((speed * speed + lost * lost).sqrt() / speed);
            self.engine.set_velocity(*handle, after);
        }
    }

    /// `None` if the contact is resting, or was there at birth.
    fn hit(&self, push: &Push) -> Option<Contact> {
        let velocity_at = |tracked: &Tracked| match tracked.body.half_size {
            Some(_) => {
                tracked.before.velocity
                    + (push.point - tracked.after.position).perp()
                        * tracked.before.spin.to_radians()
            }
            None => tracked.before.velocity,
        };
        let tracked = &self.bodies[push.slot];
        let mut acceleration = tracked.body.acceleration.length();
        let mut first_step = tracked.first_step;
        let mut relative = velocity_at(tracked);
        match push.other {
            Other::Body(slot) => {
                let other = &self.bodies[slot];
                relative -= velocity_at(other);
                acceleration = acceleration.max(other.body.acceleration.length());
                first_step = other.first_step;
            }
            Other::Obstacle(index) => {
                // Along the normal, the surface moves as it would at a ball's centre. Its point may be a chord's end.
                let point = if tracked.body.half_size.is_some() {
                    push.point
                } else {
                    tracked.before.position
                };
                relative -= self.scene.arena.obstacles[index].velocity_at(point);
            }
            Other::Wall(_) => {}
        }
        let closing = -relative.dot(push.normal);
        let step = self.time(1.0);
        let is_from_birth = first_step == self.steps && push.gap <= crate::geom::TOUCHING;
        // Rapier turns the point of contact with a ball, so one that spins fast loses touch, and falls for a few steps.
        let spin = tracked.before.spin.to_radians();
        let wobble = (tracked.body.radius * spin * spin / 2.0).min(3.0 * acceleration) * step;
        let least = resting_speed(acceleration, step).max(1e-6 / step)
            + 2.0 * ROLLING_MARGIN * self.rolling(push)
            + wobble;
        if closing <= least || is_from_birth {
            return None;
        }
        let time = self.time_within((push.gap / (closing * step)).clamp(0.0, 0.999));
        Some(Contact {
            time,
            kind: Trigger::Hit,
            slot: push.slot,
            other: push.other,
            speed: closing,
        })
    }

    /// Holds what turning obstacles have pushed to `max_speed`, and lets through what they pinch.
    fn follow_turning(&mut self, pushes: &[Push], clusters: &Clusters) {
        let step = self.time(1.0);
        let now = self.time_within(1.0);
        let obstacles = &self.scene.arena.obstacles;
        let mut squeezes = BTreeMap::new();
        for push in pushes {
            let (Other::Obstacle(index), tracked) = (push.other, &mut self.bodies[push.slot])
            else {
                continue;
            };
            let Some(handle) = tracked.handle.filter(|_| obstacles[index].spin != 0.0) else {
                continue;
            };
            let allowed = tracked
                .after
                .velocity
                .capped(self.scene.max_speed.max(tracked.before.velocity.length()));
            if allowed != tracked.after.velocity {
                tracked.after.velocity = allowed;
                self.engine.set_velocity(handle, &tracked.after);
            }
            let advance = obstacles[index].velocity_at(push.point).dot(push.normal) * step;
            let steps = match self.touches.squeezes.get(&(tracked.id, index)) {
                Some(&(gap, steps)) if advance > 0.0 && gap - push.gap > 0.1 * advance => steps + 1,
                _ => 0,
            };
            squeezes.insert((tracked.id, index), (push.gap, steps));
            let resists = |other: &Push| match other.other {
                _ if other.slot == push.slot => {
                    other.other != push.other && other.normal.dot(push.normal) < -0.5
                }
                who => who == Other::Body(push.slot) && other.normal.dot(push.normal) > 0.5,
            };
            let is_deep = steps >= PINCH_STEPS && -push.gap > PINCH_DEPTH * tracked.body.core();
            // Loose bodies alone can only press it: a pinch needs something behind them that does not give.
            if is_deep
                && clusters.scenery(push.slot) == Scenery::Mixed
                && pushes.iter().any(resists)
            {
                self.engine.let_through(handle, index, true);
                self.touches.through.push((tracked.id, index));
                self.first_pinch.get_or_insert((tracked.id, index, now));
            }
        }
        self.touches.squeezes = squeezes;
        self.touches.through.retain(|&(id, index)| {
            let tracked = self
                .bodies
                .binary_search_by_key(&id, |tracked| tracked.id)
                .map(|slot| &self.bodies[slot]);
            let Ok(Tracked {
                handle: Some(handle),
                after,
                body,
                ..
            }) = tracked
            else {
                return false;
            };
            let gap = |centre: Vec2, &piece| obstacles[index].gap(piece, centre, now).distance;
            let overlaps = obstacles[index]
                .pieces
                .iter()
                .any(|piece| gap(after.position, piece) < body.reach());
            self.engine.let_through(*handle, index, overlaps);
            overlaps
        });
    }
}
