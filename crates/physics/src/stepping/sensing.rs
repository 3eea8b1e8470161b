//! Finds the contacts of the last step that deflect nothing: exits, and hits on what bodies pass through.

use carom_base::geom::{DiscIndex, Gap, Piece, Rect, Vec2};
use carom_model::SolverSetup;

use super::stepped::{StepMotion, Stepped};
use crate::scenery::Scenery;
use crate::solver::{Contact, ContactKind, ContactTarget, Watch};

/// Adds them to `contacts`.
pub fn sense(solver: &impl Stepped, contacts: &mut Vec<Contact>) {
    let (setup, scenery, watch) = solver.surroundings();
    Sensor {
        solver,
        setup,
        scenery,
        watch,
    }
    .sense(contacts);
}

struct Sensor<'a, S> {
    solver: &'a S,
    setup: &'a SolverSetup,
    scenery: &'a Scenery,
    watch: Watch,
}

impl<S: Stepped> Sensor<'_, S> {
    fn live(&self) -> impl Iterator<Item = (usize, StepMotion<'_>)> {
        let slots = (0..self.solver.slot_count()).filter(|&slot| self.solver.is_alive(slot));
        slots.map(|slot| (slot, self.solver.step_motion(slot)))
    }

    fn sense(&self, contacts: &mut Vec<Contact>) {
        let has_sensors = self.watch.hits
            && self
                .scenery
                .obstacles()
                .any(|(_, obstacle)| obstacle.passes);
        let needs_obstacles = has_sensors || self.watch.enclosures;
        if needs_obstacles || self.scenery.arena().open_sides().next().is_some() {
            for (slot, step_motion) in self.live() {
                self.sense_edges(slot, step_motion, contacts);
                if needs_obstacles {
                    self.sense_obstacles(slot, step_motion, contacts);
                }
            }
        }
        if self.watch.passing_pairs && self.live().any(|(_, step_motion)| step_motion.body.passes) {
            self.sense_pairs(contacts);
        }
    }

    fn sense_edges(&self, slot: usize, step_motion: StepMotion, contacts: &mut Vec<Contact>) {
        let arena = self.scenery.arena();
        for side in arena.open_sides() {
            let is_past = |fraction| {
                let motion = step_motion.at(fraction);
                arena.depth(side, motion.position)
                    + step_motion.body.extent(side.inward(), motion.angle)
                    <= 0.0
            };
            if let Some(fraction) = onset(1.0, is_past) {
                let speed = step_motion.at(fraction).velocity.dot(side.inward());
                contacts.push(self.solver.contact(
                    fraction,
                    ContactKind::Exit,
                    slot,
                    ContactTarget::Wall(side),
                    side.inward(),
                    speed,
                ));
            }
        }
    }

    fn sense_obstacles(&self, slot: usize, step_motion: StepMotion, contacts: &mut Vec<Contact>) {
        let arena = self.scenery.arena();
        let swept = Rect::of([step_motion.before.position, step_motion.after.position])
            .grown(step_motion.body.reach());
        let mut near = Vec::new();
        arena.pieces_near(swept, |piece| near.push(arena.pieces[piece]));
        near.retain(|&(owner, _)| self.scenery.can_touch(owner, step_motion.body.table_id()));
        near.sort_by_key(|&(owner, _)| owner);
        for pieces in near.chunk_by(|a, b| a.0 == b.0) {
            self.sense_obstacle(slot, pieces, contacts);
        }
    }

    /// `pieces` are those of one obstacle that are near the body, each with its owner.
    fn sense_obstacle(&self, slot: usize, pieces: &[(usize, Piece)], contacts: &mut Vec<Contact>) {
        let step_motion = self.solver.step_motion(slot);
        let other = ContactTarget::Obstacle(pieces[0].0);
        let obstacle = self.scenery.obstacle(pieces[0].0);
        let gap_at = |fraction: f64| {
            let motion = step_motion.at(fraction);
            let gap_to = |&(_, piece): &(usize, Piece)| {
                let gap = obstacle.gap(piece, motion.position, self.solver.time_within(fraction));
                gap.less(step_motion.body.extent(gap.normal, motion.angle))
            };
            Gap::least(pieces.iter().map(gap_to)).unwrap_or(Gap::to_point(Vec2::X))
        };
        let relative = step_motion.before.velocity
            - obstacle.velocity_at(step_motion.before.position, self.solver.time_within(0.5));
        let samples = relative.length() * self.solver.step_time() / step_motion.body.inner_radius();
        if self.watch.hits
            && obstacle.passes
            && let Some(fraction) = onset(samples, |fraction| gap_at(fraction).distance <= 0.0)
        {
            let normal = gap_at(fraction).normal;
            contacts.push(self.solver.contact(
                fraction,
                ContactKind::Hit,
                slot,
                other,
                normal,
                relative.dot(normal),
            ));
        }
        let is_outside = |fraction| {
            !obstacle.surrounds(
                step_motion.at(fraction).position,
                self.solver.time_within(fraction),
            )
        };
        if self.watch.enclosures
            && obstacle.shape.encloses()
            && let Some(fraction) = onset(samples, is_outside)
        {
            let normal = if obstacle.shape.is_ring() {
                (step_motion.before.position - obstacle.position_at(self.solver.time_within(0.0)))
                    .direction()
            } else {
                gap_at(fraction).normal
            };
            contacts.push(self.solver.contact(
                fraction,
                ContactKind::Exit,
                slot,
                other,
                normal * relative.dot(normal).signum(),
                relative.dot(normal),
            ));
        }
    }

    fn sense_pairs(&self, contacts: &mut Vec<Contact>) {
        let mut swept = DiscIndex::new(self.solver.slot_count());
        for (higher, step_motion) in self.live() {
            let travel = step_motion.travel();
            let centre = step_motion.before.position + travel / 2.0;
            let reach = step_motion.body.reach() + travel.length() / 2.0;
            swept.search(centre, reach, |lower| {
                contacts.extend(self.sense_pair(lower, higher))
            });
            swept.insert(higher, centre, reach);
        }
    }

    fn sense_pair(&self, lower: usize, higher: usize) -> Option<Contact> {
        let first = self.solver.step_motion(lower);
        let second = self.solver.step_motion(higher);
        if (!first.body.passes && !second.body.passes)
            || self
                .setup
                .ignores
                .has(first.body.table_id(), second.body.table_id())
        {
            return None;
        }
        let overlaps = |fraction| {
            first
                .body
                .clearance(&first.at(fraction), second.body, &second.at(fraction))
                .distance
                <= 0.0
        };
        let travel = first.travel() - second.travel();
        let samples =
            2.0 * travel.length() / first.body.inner_radius().min(second.body.inner_radius());
        let fraction = onset(samples, overlaps)?;
        let one = first.at(fraction);
        let other = second.at(fraction);
        let normal = (one.position - other.position).direction();
        let speed = (one.velocity - other.velocity).dot(normal);
        Some(self.solver.contact(
            fraction,
            ContactKind::Hit,
            lower,
            ContactTarget::Body(higher),
            normal,
            speed,
        ))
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
