//! What has been ignored, and is overlapped when it turns solid, is passed until they are apart.

use carom_model::TableId;

use super::state::{Rigid, Tracked};
use crate::solver::ContactTarget;

impl Rigid {
    pub fn regroup(&mut self, who: ContactTarget, from: TableId, to: TableId) {
        let setup = self.setup.clone();
        let ignores = &setup.ignores;
        let turns_solid = |table: TableId| ignores.has(from, table) && !ignores.has(to, table);
        match who {
            ContactTarget::Body(slot) => {
                let Tracked {
                    handle: Some(handle),
                    after,
                    body,
                    ..
                } = self.bodies[slot]
                else {
                    return;
                };
                if let TableId::Bodies(table) = to {
                    self.bodies[slot].body.table = table as u32;
                }
                self.engine.set_table(self.engine.collider(handle), to);
                let obstacles: Vec<usize> = self
                    .scenery
                    .obstacles()
                    .filter(|(_, obstacle)| turns_solid(obstacle.table_id()))
                    .map(|(index, _)| index)
                    .collect();
                obstacles
                    .into_iter()
                    .for_each(|index| self.pass_obstacle_if_overlapping(slot, index));
                for other in self.slots_near(after.position, body.reach()) {
                    if other != slot && turns_solid(self.bodies[other].body.table_id()) {
                        self.pass_body_if_overlapping(slot.min(other), slot.max(other));
                    }
                }
            }
            ContactTarget::Obstacle(index) => {
                let Some(collider) = self.engine.obstacle_collider(index) else {
                    return;
                };
                self.engine.set_table(collider, to);
                let slots: Vec<usize> = self
                    .live()
                    .filter(|(_, tracked)| turns_solid(tracked.body.table_id()))
                    .map(|(slot, _)| slot)
                    .collect();
                slots
                    .into_iter()
                    .for_each(|slot| self.pass_obstacle_if_overlapping(slot, index));
            }
            ContactTarget::Wall(_) => {}
        }
    }

    fn pass_obstacle_if_overlapping(&mut self, slot: usize, index: usize) {
        let Tracked {
            id,
            handle: Some(handle),
            after,
            body,
            ..
        } = self.bodies[slot]
        else {
            return;
        };
        let gap = self
            .scenery
            .obstacle(index)
            .nearest(after.position, self.time(self.elapsed))
            .1;
        if gap.distance < body.extent(gap.normal, after.angle)
            && !self.pinches.through.contains(&(id, index))
        {
            self.engine.let_through(handle, index, true);
            self.pinches.through.push((id, index));
        }
    }

    fn pass_body_if_overlapping(&mut self, first: usize, second: usize) {
        let ids = (self.bodies[first].id, self.bodies[second].id);
        if self.update_passing(first, second) && !self.passing.contains(&ids) {
            self.passing.push(ids);
        }
    }

    /// Returns whether they overlap, and so pass.
    fn update_passing(&mut self, first: usize, second: usize) -> bool {
        let one = &self.bodies[first];
        let other = &self.bodies[second];
        let Some((one_handle, other_handle)) = one.handle.zip(other.handle) else {
            return false;
        };
        let overlaps = one
            .body
            .clearance(&one.after, &other.body, &other.after)
            .distance
            < 0.0;
        self.engine.let_past(one_handle, other_handle, overlaps);
        overlaps
    }

    /// After a step.
    pub fn end_passing_when_apart(&mut self) {
        for (first, second) in std::mem::take(&mut self.passing) {
            let slot_of = |id: usize| {
                self.bodies
                    .binary_search_by_key(&id, |tracked| tracked.id)
                    .ok()
            };
            if let Some((one, other)) = slot_of(first).zip(slot_of(second))
                && self.update_passing(one, other)
            {
                self.passing.push((first, second));
            }
        }
    }
}
