//! The rules that a hit or an exit fires.

use carom_base::error::Result;
use carom_model::{Evaluator, Item, Partner, Rule, TableId, Trigger, TriggerContext};
use carom_physics::{Contact, ContactKind, ContactTarget};

use super::effects::Deferred;
use super::firing::Rules;
use super::passing;
use crate::log::EventKind;
use crate::spawn::Births;
use crate::state::State;

/// A contact from the side of one body.
#[derive(Clone, Copy)]
struct Party {
    slot: usize,
    table: TableId,
    other: ContactTarget,
    /// `None` for a wall.
    other_table: Option<TableId>,
}

impl Party {
    fn new(state: &State, slot: usize, other: ContactTarget) -> Party {
        Party {
            slot,
            table: state.population.body(slot).table_id(),
            other,
            other_table: state.table_of(other.item()),
        }
    }

    fn matches(&self, rule: &Rule, kind: ContactKind) -> bool {
        let is_triggered = match (&rule.trigger, kind) {
            // An exit from nothing in particular is one from the canvas.
            (Trigger::Exit(Partner::Anything), ContactKind::Exit) => self.met(Partner::AnyWall),
            (Trigger::Hit(partner), ContactKind::Hit)
            | (Trigger::Exit(partner), ContactKind::Exit) => self.met(*partner),
            _ => false,
        };
        is_triggered && rule.body.is_none_or(|table| table == self.table)
    }

    fn met(&self, partner: Partner) -> bool {
        match partner {
            Partner::Anything => true,
            Partner::AnyBody => matches!(self.other, ContactTarget::Body(_)),
            Partner::AnyWall => matches!(self.other, ContactTarget::Wall(_)),
            Partner::AnyObstacle => matches!(self.other, ContactTarget::Obstacle(_)),
            Partner::Wall(side) => self.other == ContactTarget::Wall(side),
            Partner::Table(table) => self.other_table == Some(table),
        }
    }

    fn trigger(&self, contact: &Contact) -> TriggerContext {
        let touch = if self.slot == contact.slot {
            contact.touch
        } else {
            contact.touch.reversed()
        };
        TriggerContext {
            body: Item::Body(self.slot),
            other: self.other.item(),
            touch,
            speed: contact.speed,
        }
    }
}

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
            state.tallies.count_hit(first.table, first.other_table);
        }
        if is_hit && passing_hit.is_none() {
            items.into_iter().for_each(|item| state.count_bounce(item));
        }
        self.find_runs(state, first, contact)?;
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
        self.finish(state, deferred);
        Ok(())
    }

    /// Before any rule acts. The lower id comes first.
    fn find_runs(&mut self, state: &State, first: Party, contact: &Contact) -> Result<()> {
        let second = match contact.other {
            ContactTarget::Body(slot) => {
                Some(Party::new(state, slot, ContactTarget::Body(contact.slot)))
            }
            ContactTarget::Wall(_) | ContactTarget::Obstacle(_) => None,
        };
        let evaluator = Evaluator::new(state);
        for (index, rule) in state.scene.rules.iter().enumerate() {
            for party in std::iter::once(first)
                .chain(second)
                .filter(|party| party.matches(rule, contact.kind))
            {
                let run = self.admit(&evaluator, index, party.trigger(contact))?;
                self.runs.extend(run.map(|run| (index, run)));
            }
        }
        Ok(())
    }
}
