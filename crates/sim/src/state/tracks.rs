//! Keeps the tracks and the placed drawings in step with their items.

use carom_model::{Facts, Item};

use super::state::State;
use crate::timers::Timer;
use crate::visuals::{TrackPoint, Tracks};

impl State {
    /// Adds a point to an item's track, if that is drawn.
    pub(crate) fn mark_track(&mut self, item: Item, is_jump: bool) {
        let Some(visuals) = self
            .visuals
            .as_ref()
            .filter(|visuals| !visuals.tracks.groups.is_empty())
        else {
            return;
        };
        if !self.table_of(item).is_some_and(|table| {
            self.scene
                .unions
                .holding(table)
                .any(|table| visuals.tracks.follows(table))
        }) {
            return;
        }
        let point = TrackPoint {
            time: self.acting_time(),
            position: self.unwrapped_position(item),
            is_jump,
        };
        let id = self.id_of(item);
        self.visuals
            .iter_mut()
            .for_each(|visuals| visuals.tracks.add(id, point));
    }

    /// Whether a rule that shifts a body by `distance` breaks its track. Moves that follow each other quickly make a path.
    pub(super) fn breaks_track(&mut self, slot: usize, distance: f64) -> bool {
        /// Seconds.
        const LONGEST_STEP: f64 = 0.1 + 1e-9;
        let id = self.id_of(Item::Body(slot));
        let Some(visuals) = self.visuals.as_mut().filter(|_| distance > 0.0) else {
            return false;
        };
        let since_last = visuals.tracks.note_move(id, self.time);
        let longest = LONGEST_STEP * self.scene.clock.second;
        let is_step = since_last.is_some_and(|since| since > 0.0 && since <= longest);
        // Growth shifts a body by less than its reach.
        !is_step && distance > self.population.body(slot).reach()
    }

    /// Takes a point of each track, and sets the timer for the next.
    pub(crate) fn sample_tracks(&mut self) {
        let groups = self
            .visuals
            .as_ref()
            .map_or(Vec::new(), |visuals| visuals.tracks.groups.clone());
        for &group in &groups {
            self.members(group)
                .into_iter()
                .for_each(|item| self.mark_track(item, false));
        }
        if !groups.is_empty() {
            self.set_timer_for_tick(Tracks::RATE, Timer::Track);
        }
    }

    /// For an item that goes, or has just gone. The drawings that follow it keep its values.
    pub(crate) fn release_visuals(&mut self, item: Item) {
        let id = self.id_of(item);
        let values = self
            .visuals
            .as_ref()
            .filter(|visuals| visuals.placed.follows(id))
            .map(|_| self.last_values(item));
        if let Some(visuals) = &mut self.visuals {
            visuals.tracks.forget(id);
            visuals.dents.remove(&id);
            values
                .into_iter()
                .for_each(|values| visuals.placed.keep_values(id, values));
        }
    }
}
