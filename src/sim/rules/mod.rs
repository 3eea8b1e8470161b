//! Runs the scene's rules, whichever solver found the contact.

mod actions;
mod passing;
mod triggers;

use super::births::Births;
use super::log::EventKind;
use super::solver::{Contact, ContactKind, Other};
use super::state::State;
use crate::model::Scene;
use actions::{Deferred, Firing};
use passing::PassingHits;
use triggers::Party;

#[derive(Clone)]
pub struct Rules {
    /// By rule: how often it has matched, the firings that `after` skips included.
    matches: Vec<u64>,
    passing_hits: PassingHits,
    end: Option<f64>,
}

impl Rules {
    pub fn new(scene: &Scene) -> Rules {
        Rules {
            matches: vec![0; scene.rules.len()],
            passing_hits: PassingHits::default(),
            end: None,
        }
    }

    pub fn end(&self) -> Option<f64> {
        self.end
    }

    pub fn handle_contact(&mut self, state: &mut State, births: &mut Births, contact: Contact) {
        let passing_hit = passing::identify(state, contact);
        if passing_hit.is_some_and(|hit| self.passing_hits.is_repeat(hit, state.time)) {
            return;
        }
        record(state, contact);
        let parties = Party::all_of(state, contact);
        let mut deferred = Deferred::default();
        for (rule, matches) in state.scene.rules.iter().zip(&mut self.matches) {
            let matching = parties
                .iter()
                .flatten()
                .filter(|party| party.matches(rule, contact.kind));
            let Some(first) = matching.clone().next() else {
                continue;
            };
            *matches += 1;
            let Some(number) = (*matches - 1).checked_sub(rule.after) else {
                continue;
            };
            let firing = Firing {
                rule,
                number,
                speed: contact.speed,
            };
            for party in matching {
                firing.act_on_body(state, party, &mut deferred);
            }
            firing.act_on_scene(state, births, first, &mut deferred);
        }
        if let Some(before) = passing_hit {
            self.passing_hits.note_shrinking(state, contact, before);
        }
        if let Some(end) = deferred.end {
            self.end = Some(self.end.map_or(end, |known| known.min(end)));
        }
        for (by, removed) in deferred.removals {
            match removed {
                Other::Body(slot) => state.remove(slot),
                Other::Obstacle(index) => state.remove_obstacle(index, by),
                Other::Wall(_) => {}
            }
        }
    }
}

fn record(state: &mut State, contact: Contact) {
    let kind = match contact.kind {
        ContactKind::Hit => EventKind::Hit,
        ContactKind::Exit => EventKind::Exit,
    };
    state.log_event(kind, contact.slot, Some(contact.other), Some(contact.speed));
    if contact.kind == ContactKind::Hit {
        let table = state.population.body(contact.slot).table_id();
        let other = state.table_of(contact.other);
        state.tallies.count_hit(table, other);
    }
}
