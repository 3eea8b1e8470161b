//! Changes to an item that leave its motion alone: its vars, its looks and its count of hits.

use carom_model::{Force, History, Item, Paint};

use super::membership::place_of;
use super::state::{Change, State};

impl State {
    pub(crate) fn vars_of(&self, item: Item) -> &[f64] {
        match item {
            Item::Body(slot) => self.population.vars.row(slot),
            Item::Obstacle(index) => self.obstacle_vars.row(index),
            _ => &[],
        }
    }

    pub(crate) fn set_var(&mut self, item: Item, var: u32, value: f64) {
        let rows = if let Item::Body(_) = item {
            &mut self.population.vars
        } else {
            &mut self.obstacle_vars
        };
        rows.widen(var as usize + 1);
        let before = std::mem::replace(&mut rows.row_mut(place_of(item))[var as usize], value);
        if before != value {
            self.update_totals(item);
            self.note(Change::Var(item, var));
        }
    }

    pub(crate) fn set_paint(&mut self, item: Item, paint: Paint) {
        match item {
            Item::Body(slot) => self.population.body_mut(slot).paint = paint,
            _ => self.obstacle_mut(place_of(item)).paint = paint,
        }
    }

    pub(crate) fn set_opacity(&mut self, item: Item, opacity: f32) {
        match item {
            Item::Body(slot) => self.population.body_mut(slot).opacity = opacity,
            _ => self.obstacle_mut(place_of(item)).opacity = opacity,
        }
    }

    pub(super) fn history_mut(&mut self, item: Item) -> Option<&mut History> {
        match item {
            Item::Body(slot) => Some(self.population.history_mut(slot)),
            Item::Obstacle(index) => Some(&mut self.obstacle_histories[index]),
            _ => None,
        }
    }

    /// For each of the two items of a hit that deflects.
    pub(crate) fn count_bounce(&mut self, item: Item) {
        self.mark_track(item, false);
        self.note(Change::Moved(item));
        if let Item::Body(slot) = item
            && self.scene.physics.forces.iter().any(Force::reads_velocity)
        {
            self.mechanics.note_change(slot);
        }
        if self.scene.tracked.bounces
            && let Some(history) = self.history_mut(item)
        {
            history.bounces += 1;
            self.update_totals(item);
        }
    }

    /// For each of the two items of any hit, once the rules have acted.
    pub(crate) fn note_hit(&mut self, item: Item) {
        let time = self.time;
        if self.scene.tracked.since_hit
            && let Some(history) = self.history_mut(item)
        {
            history.last_hit = time;
        }
    }
}
