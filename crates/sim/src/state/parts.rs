//! Which bodies are parts of which.

use carom_model::{Body, Item};

use super::state::State;
use crate::timers::Timer;

impl State {
    /// [`Item::None`] unless it is a part.
    pub(crate) fn owner_of(&self, item: Item) -> Item {
        let Item::Body(slot) = item else {
            return Item::None;
        };
        let mount = self.population.body(slot).mount.as_ref();
        mount
            .and_then(|mount| self.population.slot_of(mount.owner))
            .map_or(Item::None, Item::Body)
    }

    /// The slots of a body's living parts.
    pub(crate) fn parts_of(&self, slot: usize) -> Vec<usize> {
        let id = self.population.id(slot);
        self.parts
            .range((id, 0)..=(id, usize::MAX))
            .filter_map(|&(_, part)| self.population.slot_of(part))
            .collect()
    }

    /// Whether two bodies are one, or an owner and its part, or parts of one owner.
    pub(crate) fn are_family(&self, slots: [usize; 2]) -> bool {
        let [first, second] = slots.map(|slot| {
            self.population
                .body(slot)
                .mount
                .as_ref()
                .map_or(self.population.id(slot), |mount| mount.owner)
        });
        first == second
    }

    pub(super) fn is_part(&self, item: Item) -> bool {
        matches!(item, Item::Body(slot) if self.population.body(slot).mount.is_some())
    }

    /// An owner gets its parts once all the bodies of this instant are born.
    pub(super) fn note_parts_at_birth(&mut self, id: usize, body: &Body) {
        if let Some(mount) = &body.mount {
            self.parts.insert((mount.owner, id));
        } else if self.scene.body_tables[body.origin as usize].has_parts {
            if self.awaiting_parts.is_empty() {
                self.timers.set(self.time, Timer::Parts);
            }
            self.awaiting_parts.push(id);
        }
    }
}
