//! Finds the contacts of the last step that deflect nothing: exits, and hits on what bodies pass through.

use super::{Rigid, Tracked};
use crate::geom::{Crowd, Gap, Rect, Vec2};
use crate::scene::{Obstacle, Trigger};
use crate::sim::solver::{Contact, Other};

impl Rigid<'_> {
    pub(super) fn sense(&self, contacts: &mut Vec<Contact>) {
        let arena = &self.scene.arena;
        let has_sensors = self.watch.hits && arena.obstacles.iter().any(|obstacle| obstacle.passes);
        for (slot, tracked) in self.live() {
            for side in arena.open_sides() {
                let is_past = |fraction| {
                    let motion = tracked.at(fraction);
                    arena.depth(side, motion.position)
                        + tracked.body.extent(side.inward(), motion.angle)
                        <= 0.0
                };
                if let Some(fraction) = onset(1.0, is_past) {
                    let speed = tracked.at(fraction).velocity.dot(side.inward()).abs();
                    contacts.push(Contact {
                        time: self.time_within(fraction),
                        kind: Trigger::Exit,
                        slot,
                        other: Other::Wall(side),
                        speed,
                    });
                }
            }
            if has_sensors || self.watch.enclosures {
                self.sense_obstacles(slot, tracked, contacts);
            }
        }
        if self.watch.passing_pairs && self.live().any(|(_, tracked)| tracked.body.passes) {
            self.sense_pairs(contacts);
        }
    }

    fn sense_obstacles(&self, slot: usize, tracked: &Tracked, contacts: &mut Vec<Contact>) {
        let arena = &self.scene.arena;
        let Tracked {
            body,
            before,
            after,
            ..
        } = tracked;
        let mut near = Vec::new();
        arena.pieces_near(
            Rect::of([before.position, after.position]).grown(body.reach()),
            |piece| near.push(arena.pieces[piece]),
        );
        near.sort_by_key(|&(index, _)| index);
        for pieces in near
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|pieces| !self.is_removed[pieces[0].0])
        {
            let (index, obstacle): (usize, &Obstacle) =
                (pieces[0].0, &arena.obstacles[pieces[0].0]);
            let gap = |fraction: f64| {
                let motion = tracked.at(fraction);
                let gaps = pieces.iter().map(|&(_, piece)| {
                    obstacle.gap(piece, motion.position, self.time_within(fraction))
                });
                let gaps = gaps.map(|gap| gap.less(body.extent(gap.normal, motion.angle)));
                gaps.min_by(|a, b| a.distance.total_cmp(&b.distance))
                    .unwrap_or(Gap::to_point(Vec2::X))
            };
            let relative = before.velocity - obstacle.velocity_at(before.position);
            let samples = relative.length() * self.time(1.0) / body.core();
            let is_outside = |fraction| {
                !obstacle.surrounds(tracked.at(fraction).position, self.time_within(fraction))
            };
            let hit = (self.watch.hits && obstacle.passes)
                .then(|| onset(samples, |fraction| gap(fraction).distance <= 0.0));
            let exit =
                (self.watch.enclosures && obstacle.encloses).then(|| onset(samples, is_outside));
            for (kind, fraction) in [(Trigger::Hit, hit), (Trigger::Exit, exit)] {
                let Some(fraction) = fraction.flatten() else {
                    continue;
                };
                let normal = match obstacle.pieces[0] {
                    crate::geom::Piece::Arc { .. } if kind == Trigger::Exit => {
                        (before.position - obstacle.position).direction()
                    }
                    _ => gap(fraction).normal,
                };
                let speed = relative.dot(normal).abs();
                contacts.push(Contact {
                    time: self.time_within(fraction),
                    kind,
                    slot,
                    other: Other::Obstacle(index),
                    speed,
                });
            }
        }
    }

    fn sense_pairs(&self, contacts: &mut Vec<Contact>) {
        let mut crowd = Crowd::new(self.bodies.len());
        for (higher, second) in self.live() {
            let travel = second.after.position - second.before.position;
            let centre = second.before.position + travel / 2.0;
            let reach = second.body.reach() + travel.length() / 2.0;
            crowd.search(centre, reach, |slot| {
                let first = &self.bodies[slot];
                let closing = first.after.position - first.before.position - travel;
                let overlaps = |fraction| {
                    first
                        .body
                        .clearance(&first.at(fraction), &second.body, &second.at(fraction))
                        .distance
                        <= 0.0
                };
                let samples = 2.0 * closing.length() / first.body.core().min(second.body.core());
                if let Some(fraction) = (first.body.passes || second.body.passes)
                    .then(|| onset(samples, overlaps))
                    .flatten()
                {
                    let one = first.at(fraction);
                    let other = second.at(fraction);
                    let speed = (one.velocity - other.velocity)
                        .dot((one.position - other.position).direction())
                        .abs();
                    contacts.push(Contact {
                        time: self.time_within(fraction),
                        kind: Trigger::Hit,
                        slot,
                        other: Other::Body(higher),
                        speed,
                    });
                }
            });
            crowd.insert(higher, centre, reach);
        }
    }
}

/// The fraction of the step at which `holds` turns true, looking at about `samples` points; `None` if it held at the
/// start or never does.
fn onset(samples: f64, holds: impl Fn(f64) -> bool) -> Option<f64> {
    if holds(0.0) {
        return None;
    }
    let samples = samples.ceil().clamp(1.0, 256.0);
    let mut high = (1..=samples as u32)
        .map(|n| f64::from(n) / samples)
        .find(|&fraction| holds(fraction))?;
    let mut low = high - 1.0 / samples;
    for _ in 0..32 {
        let middle = (low + high) / 2.0;
        (low, high) = if holds(middle) {
            (low, middle)
        } else {
            (middle, high)
        };
    }
    Some(high)
}
