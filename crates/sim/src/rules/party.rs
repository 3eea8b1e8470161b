//! Which rules a contact is for.

use carom_model::{Item, Partner, Rule, TableId, Trigger, TriggerContext, Unions};
use carom_physics::{Contact, ContactKind, ContactTarget};

use crate::state::State;

/// A contact from the side of one body.
#[derive(Clone, Copy)]
pub struct Party {
    slot: usize,
    pub table: TableId,
    other: ContactTarget,
    /// `None` for a wall.
    pub other_table: Option<TableId>,
}

impl Party {
    pub fn new(state: &State, slot: usize, other: ContactTarget) -> Party {
        Party {
            slot,
            table: state.population.body(slot).table_id(),
            other,
            other_table: state.table_of(other.item()),
        }
    }

    /// The lower id comes first. A wall or an obstacle is no party.
    pub fn both(state: &State, contact: &Contact) -> impl Iterator<Item = Party> + use<> {
        let second = match contact.other {
            ContactTarget::Body(slot) => {
                Some(Party::new(state, slot, ContactTarget::Body(contact.slot)))
            }
            ContactTarget::Wall(_) | ContactTarget::Obstacle(_) => None,
        };
        std::iter::once(Party::new(state, contact.slot, contact.other)).chain(second)
    }

    /// Whether a rule's `body` and `with` suit it.
    pub fn is_for(&self, rule: &Rule, unions: &Unions) -> bool {
        rule.body
            .is_none_or(|table| unions.is_in(self.table, table))
            && rule
                .trigger
                .partner()
                .is_some_and(|partner| self.met(partner, unions))
    }

    pub fn matches(&self, rule: &Rule, kind: ContactKind, unions: &Unions) -> bool {
        let is_triggered = match (&rule.trigger, kind) {
            // An exit from nothing in particular is one from the canvas.
            (Trigger::Exit(Partner::Anything), ContactKind::Exit) => {
                self.met(Partner::AnyWall, unions)
            }
            (Trigger::Hit(partner), ContactKind::Hit)
            | (Trigger::Exit(partner), ContactKind::Exit) => self.met(*partner, unions),
            _ => false,
        };
        is_triggered
            && rule
                .body
                .is_none_or(|table| unions.is_in(self.table, table))
    }

    fn met(&self, partner: Partner, unions: &Unions) -> bool {
        match partner {
            Partner::Anything => true,
            Partner::AnyBody => matches!(self.other, ContactTarget::Body(_)),
            Partner::AnyWall => matches!(self.other, ContactTarget::Wall(_)),
            Partner::AnyObstacle => matches!(self.other, ContactTarget::Obstacle(_)),
            Partner::Wall(side) => self.other == ContactTarget::Wall(side),
            Partner::Table(table) => self
                .other_table
                .is_some_and(|other| unions.is_in(other, table)),
        }
    }

    pub fn trigger(&self, contact: &Contact) -> TriggerContext {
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
