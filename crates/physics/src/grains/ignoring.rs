//! What has been ignored, and is overlapped when it turns solid, is passed until they are apart.

use carom_model::TableId;

use super::state::Grains;
use crate::solver::ContactTarget;

impl Grains {
    /// It notes more than it must. What does not overlap is forgotten before the next step.
    pub fn regroup(&mut self, who: ContactTarget, from: TableId, to: TableId) {
        let setup = self.setup.clone();
        let ignores = &setup.ignores;
        let turns_solid = |table: TableId| ignores.has(from, table) && !ignores.has(to, table);
        match (who, to) {
            (ContactTarget::Body(slot), TableId::Bodies(table)) => {
                self.slots[slot].body.table = table as u32;
                let Some(grain) = self.grain_mut(slot) else {
                    return;
                };
                grain.table = table as u32;
                let grain = *grain;
                for (index, obstacle) in self.scenery.obstacles() {
                    if turns_solid(obstacle.table_id()) {
                        self.passing.add(grain.id, ContactTarget::Obstacle(index));
                    }
                }
                for other in self.slots_near(grain.after.position, grain.radius.into()) {
                    if other != slot && turns_solid(self.slots[other].body.table_id()) {
                        self.passing
                            .add(grain.id, ContactTarget::Body(self.slots[other].id));
                    }
                }
            }
            (ContactTarget::Obstacle(_), _) => {
                for grain in self
                    .grains
                    .iter()
                    .filter(|grain| turns_solid(grain.table_id()))
                {
                    self.passing.add(grain.id, who);
                }
            }
            _ => {}
        }
    }
}
