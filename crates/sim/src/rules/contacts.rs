//! The rules that a hit or an exit fires.

use carom_base::error::Result;
use carom_model::{Evaluator, Item};
use carom_physics::{Contact, ContactKind};

use super::effects::Deferred;
use super::firing::Rules;
use super::party::Party;
use super::{marks, passing};
use crate::log::EventKind;
use crate::spawn::Births;
use crate::state::State;

impl Rules {
    pub fn handle_contact(
        &mut self,
        state: &mut State,
        births: &mut Births,
        contact: &Contact,
    ) -> Result<()> {
        let passing_hit = passing::identify(state, contact);
        if passing_hit.is_some_and(|hit| self.passing_hits.is_repeat(hit, state.time)) {
            return Ok(());
        }
        let is_hit = contact.kind == ContactKind::Hit;
        let items = [Item::Body(contact.slot), contact.other.item()];
        let first = Party::new(state, contact.slot, contact.other);
        let kind = if is_hit {
            EventKind::Hit
        } else {
            EventKind::Exit
        };
        if !state.log.record.is_brief || (is_hit && passing_hit.is_none()) {
            state.log_event(kind, contact.slot, Some(contact.other), Some(contact.speed));
        }
        if is_hit {
            state
                .tallies
                .count_hit(first.table, first.other_table, &state.scene.unions);
        }
        if is_hit && passing_hit.is_none() {
            items.into_iter().for_each(|item| state.count_bounce(item));
            marks::dent(state, contact);
        }
        self.find_runs(state, contact)?;
        let mut deferred = Deferred::default();
        let mut runs = std::mem::take(&mut self.runs);
        let mut left = runs.drain(..).peekable();
        while let Some((index, run)) = left.next() {
            match left.next_if(|next| next.0 == index) {
                Some((_, second)) => {
                    self.fire(state, births, index, &[run, second], &mut deferred)?
                }
                None => self.fire(state, births, index, &[run], &mut deferred)?,
            }
        }
        drop(left);
        self.runs = runs;
        if is_hit {
            items.into_iter().for_each(|item| state.note_hit(item));
        }
        if let Some(before) = passing_hit {
            self.passing_hits.note_shrinking(state, contact, before);
        }
        self.finish(state, births, deferred)?;
        if is_hit && self.touches.are_watched() {
            self.touch_at_hit(state, births, contact)?;
        }
        Ok(())
    }

    /// Before any rule acts. The lower id comes first.
    fn find_runs(&mut self, state: &State, contact: &Contact) -> Result<()> {
        let evaluator = Evaluator::new(state);
        for (index, rule) in state.scene.rules.iter().enumerate() {
            for party in Party::both(state, contact)
                .filter(|party| party.matches(rule, contact.kind, &state.scene.unions))
            {
                let run = self.admit(&evaluator, index, party.trigger(contact))?;
                self.runs.extend(run.map(|run| (index, run)));
            }
        }
        Ok(())
    }
}
