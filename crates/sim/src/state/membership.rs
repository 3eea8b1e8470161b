//! Items join and leave tables through here, which keeps the counts and the running totals in step.

use std::sync::Arc;

use carom_model::{
    Aggregate, Evaluator, Facts, Group, Item, PROPERTIES, Property, Quantity, Scene, Subject,
    TableId, YIELDING_PROPERTIES,
};
use carom_physics::{ContactTarget, Solver};

use super::state::{Change, State};
use super::totals::RunningTotal;
use crate::log::Record;
use crate::prepass_results::PrepassResults;
use crate::rosters::LastValues;

/// A body's slot, or an obstacle's index.
pub(super) fn place_of(item: Item) -> usize {
    match item {
        Item::Body(place) | Item::Obstacle(place) | Item::Departed(place) => place,
        Item::None | Item::KeyResolver => 0,
    }
}

fn with_unions(scene: &Scene, group: Group) -> impl Iterator<Item = Group> {
    let unions = group
        .into_iter()
        .flat_map(|table| scene.unions.holding(table).skip(1));
    std::iter::once(group).chain(unions.map(Some))
}

impl State {
    pub(crate) fn new(
        scene: &Arc<Scene>,
        prepass_results: &Arc<PrepassResults>,
        record: Record,
        solver: Box<dyn Solver>,
    ) -> State {
        let mut state = State::empty(scene, prepass_results, record, solver);
        for (index, obstacle) in scene.arena.obstacles.iter().enumerate() {
            state.enter(Item::Obstacle(index), Some(obstacle.table_id()));
            state.note(Change::Born(Item::Obstacle(index)));
            state.plan_vanishing(index);
        }
        for (id, body) in scene.bodies.iter().enumerate() {
            state.add(body.clone(), scene.body_vars.row(id));
        }
        state
    }

    pub(crate) fn note(&mut self, change: Change) {
        if let Some(changes) = &mut self.changes {
            changes.push(change);
        }
    }

    /// Whether the item's table is `group`, or is in it.
    pub(crate) fn is_member(&self, item: Item, group: Group) -> bool {
        group.is_none_or(|group| {
            self.table_of(item)
                .is_some_and(|table| self.scene.unions.is_in(table, group))
        })
    }

    pub(super) fn enter(&mut self, item: Item, group: Group) {
        let index = self.property(item, Property::Index) as u32;
        // Parts count in their table, and not among all bodies.
        let is_counted = group.is_some() || !self.is_part(item);
        for group in with_unions(&self.scene, group) {
            if is_counted {
                self.tallies.join(group);
            }
            self.rosters.join(group, place_of(item), index);
        }
        self.update_totals(item);
        self.mark_track(item, false);
    }

    pub(super) fn leave(&mut self, item: Item, group: Group) {
        let is_read = |group: Group| self.scene.tracked.groups.contains(&group);
        let values = with_unions(&self.scene, group)
            .any(is_read)
            .then(|| self.last_values(item));
        let is_counted = group.is_some() || !self.is_part(item);
        for group in with_unions(&self.scene, group) {
            if is_counted {
                self.tallies.leave(group);
            }
            self.rosters.leave(group, place_of(item), values.clone());
        }
    }

    pub(super) fn last_values(&self, item: Item) -> LastValues {
        let vars = (0..self.obstacle_vars.width() as u32).map(Property::Var);
        let properties = PROPERTIES
            .map(|known| known.1)
            .into_iter()
            .chain(
                YIELDING_PROPERTIES
                    .map(|known| known.1)
                    .into_iter()
                    .filter(|&property| property != Property::Owner),
            )
            .chain([Property::Origin])
            .chain(Property::of_forces().filter(|_| self.scene.tracked.forces))
            .chain(vars);
        let evaluator = Evaluator::new(self);
        properties
            .map(|property| {
                (
                    property,
                    evaluator.term(&Quantity::own(property), self.seed(), Subject::of(item)),
                )
            })
            .collect()
    }

    /// After anything of an item has changed that only events change.
    pub(super) fn update_totals(&mut self, item: Item) {
        for aggregate in self.scene.tracked.running.iter().chain(&self.held_totals) {
            if aggregate.group.is_none_or(TableId::is_bodies) != matches!(item, Item::Body(_)) {
                continue;
            }
            let is_member = self.is_present(item) && self.is_member(item, aggregate.group);
            let value = is_member.then(|| {
                Evaluator::new(self).term(&aggregate.inner, self.seed(), Subject::of(item))
            });
            if let Some(total) = self.totals.get_mut(&aggregate.id) {
                total.set(place_of(item), value);
            }
        }
    }

    /// Keeps these totals up to date too, until [`State::release_totals`]. They read motion, so time must not move meanwhile.
    pub(crate) fn hold_totals(&mut self, aggregates: &[Arc<Aggregate>]) {
        for aggregate in aggregates {
            let mut total = RunningTotal::new(aggregate.clone());
            let evaluator = Evaluator::new(self);
            for item in self.members(aggregate.group) {
                let value = evaluator.term(&aggregate.inner, self.seed(), Subject::of(item));
                total.set(place_of(item), Some(value));
            }
            self.totals.insert(aggregate.id, total);
        }
        self.held_totals = aggregates.to_vec();
    }

    pub(crate) fn release_totals(&mut self) {
        for aggregate in self.held_totals.drain(..) {
            self.totals.remove(&aggregate.id);
        }
    }

    /// The members of a table, or `only` the one with that `i` if it is alive.
    pub(crate) fn targets(&self, table: TableId, only: Option<u32>) -> Vec<Item> {
        match only.map(|index| self.nth(Some(table), index.into())) {
            None => self.members(Some(table)),
            Some(Item::None | Item::Departed(_)) => Vec::new(),
            Some(item) => vec![item],
        }
    }

    /// `table` must be of the item's kind.
    pub(crate) fn move_to_table(&mut self, item: Item, table: TableId) {
        let Some(before) = self.table_of(item).filter(|&before| before != table) else {
            return;
        };
        self.leave(item, Some(before));
        let time = self.time;
        match table {
            TableId::Bodies(table) => self.population.body_mut(place_of(item)).table = table as u32,
            TableId::Obstacles(table) => self.obstacle_mut(place_of(item)).table = table,
        }
        self.history_mut(item)
            .into_iter()
            .for_each(|history| history.joined = time);
        self.enter(item, Some(table));
        self.note(Change::Joined(item));
        if table.is_bodies() && self.scene.has_mechanics() {
            self.mechanics.note_change(place_of(item));
        }
        if !self.scene.physics.ignores.is_empty() {
            let who = if table.is_bodies() {
                ContactTarget::Body(place_of(item))
            } else {
                ContactTarget::Obstacle(place_of(item))
            };
            self.solver.change_table(who, before, table, time);
        }
    }
}
