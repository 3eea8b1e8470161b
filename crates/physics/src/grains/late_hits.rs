//! What a rule removes partway through a step has already thrown back the grains that reached it later in that step.

use super::state::Grains;
use crate::solver::{Contact, ContactKind, ContactTarget};

fn involves(hit: &Contact, who: ContactTarget) -> bool {
    hit.kind == ContactKind::Hit && (hit.other == who || ContactTarget::Body(hit.slot) == who)
}

impl Grains {
    /// Lets the grains that hit `removed` later in this step fly on, unless they have hit something else since.
    pub fn undo_late_hits(&mut self, removed: ContactTarget) {
        let now = self.now();
        let late: Vec<Contact> = self
            .contacts
            .iter()
            .filter(|hit| involves(hit, removed))
            .copied()
            .collect();
        // From the last to the first, so that a grain ends with what it had before any of them.
        for hit in late.iter().rev() {
            let (slot, velocity) = match hit.other {
                other if other == removed => (hit.slot, hit.touch.before[0]),
                ContactTarget::Body(slot) => (slot, hit.touch.before[1]),
                ContactTarget::Wall(_) | ContactTarget::Obstacle(_) => continue,
            };
            let is_since = |next: &Contact| {
                next.time >= hit.time
                    && involves(next, ContactTarget::Body(slot))
                    && !involves(next, removed)
            };
            if self.contacts.iter().any(is_since) {
                continue;
            }
            let Some(grain) = self.grain_mut(slot).filter(|grain| !grain.passes) else {
                continue;
            };
            let left = now - hit.time;
            let free = velocity + grain.acceleration * left;
            grain.after.position += (free - grain.after.velocity) * left;
            grain.after.velocity = free;
            grain.after.spin = grain.before.spin;
        }
    }
}
