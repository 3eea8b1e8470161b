//! Which rules a contact fires.

use crate::color::Rgba;
use crate::model::{Partner, Rule, TableId, Trigger};
use crate::sim::solver::{Contact, ContactKind, Other};
use crate::sim::state::State;

/// A contact from the side of one body, as things were before any rule acted.
#[derive(Clone, Copy)]
pub struct Party {
    pub slot: usize,
    table: usize,
    pub other: Other,
    /// These two are `None` for a wall.
    other_table: Option<TableId>,
    pub other_color: Option<Rgba>,
}

impl Party {
    /// One for each body in the contact, the lower id first.
    pub fn all_of(state: &State, contact: Contact) -> [Option<Party>; 2] {
        let first = Party::new(state, contact.slot, contact.other);
        let second = match contact.other {
            Other::Body(slot) => Some(Party::new(state, slot, Other::Body(contact.slot))),
            Other::Wall(_) | Other::Obstacle(_) => None,
        };
        [Some(first), second]
    }

    fn new(state: &State, slot: usize, other: Other) -> Party {
        let other_color = match other {
            Other::Body(slot) => Some(state.body_color(slot)),
            Other::Obstacle(index) => Some(state.obstacle_color(index)),
            Other::Wall(_) => None,
        };
        Party {
            slot,
            table: state.population.body(slot).table as usize,
            other,
            other_table: state.table_of(other),
            other_color,
        }
    }

    pub fn matches(&self, rule: &Rule, kind: ContactKind) -> bool {
        let is_triggered = match (rule.trigger, kind) {
            // An exit from nothing in particular is one from the canvas.
            (Trigger::Exit(Partner::Anything), ContactKind::Exit) => self.met(Partner::AnyWall),
            (Trigger::Hit(partner), ContactKind::Hit)
            | (Trigger::Exit(partner), ContactKind::Exit) => self.met(partner),
            _ => false,
        };
        is_triggered && rule.body.is_none_or(|table| table == self.table)
    }

    fn met(&self, partner: Partner) -> bool {
        match partner {
            Partner::Anything => true,
            Partner::AnyBody => matches!(self.other, Other::Body(_)),
            Partner::AnyWall => matches!(self.other, Other::Wall(_)),
            Partner::AnyObstacle => matches!(self.other, Other::Obstacle(_)),
            Partner::Wall(side) => self.other == Other::Wall(side),
            Partner::Table(table) => self.other_table == Some(table),
        }
    }
}
