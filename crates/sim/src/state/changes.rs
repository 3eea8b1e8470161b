//! Items come, change and go through here, which keeps the parts of the state in step.

use std::sync::Arc;

use carom_base::geom::Vec2;
use carom_model::{
    Body, Dimension, Evaluator, Facts, Force, Group, History, Item, Motion, Obstacle, PROPERTIES,
    Paint, Property, Quantity, Ramp, Scene, Subject, TableId,
};
use carom_physics::{ContactTarget, Solver};

use super::state::{Change, State};
use crate::log::{Event, EventKind, Record};
use crate::prepass_results::PrepassResults;
use crate::rosters::LastValues;
use crate::timers::{ItemId, Timer};
use crate::visuals::{TrackPoint, Tracks};

/// A body's slot, or an obstacle's index.
fn place_of(item: Item) -> usize {
    match item {
        Item::Body(place) | Item::Obstacle(place) | Item::Departed(place) => place,
        Item::None | Item::KeyResolver => 0,
    }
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
            state.add(*body, scene.body_vars.row(id));
        }
        state
    }

    pub(crate) fn note(&mut self, change: Change) {
        if let Some(changes) = &mut self.changes {
            changes.push(change);
        }
    }

    fn enter(&mut self, item: Item, group: Group) {
        self.tallies.join(group);
        self.rosters.join(
            group,
            place_of(item),
            self.property(item, Property::Index) as u32,
        );
        self.update_totals(item);
        self.mark_track(item, false);
    }

    /// Adds a point to an item's track, if that is drawn.
    pub(crate) fn mark_track(&mut self, item: Item, is_jump: bool) {
        let Some(visuals) = self
            .visuals
            .as_ref()
            .filter(|visuals| !visuals.tracks.groups.is_empty())
        else {
            return;
        };
        if !self
            .table_of(item)
            .is_some_and(|table| visuals.tracks.follows(table))
        {
            return;
        }
        let point = TrackPoint {
            time: self.acting_time(),
            position: self.position_of(item),
            is_jump,
        };
        let id = self.id_of(item);
        self.visuals
            .iter_mut()
            .for_each(|visuals| visuals.tracks.add(id, point));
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
            values
                .into_iter()
                .for_each(|values| visuals.placed.keep_values(id, values));
        }
    }

    fn leave(&mut self, item: Item, group: Group) {
        let values = self
            .scene
            .tracked
            .groups
            .contains(&group)
            .then(|| self.last_values(item));
        self.tallies.leave(group);
        self.rosters.leave(group, place_of(item), values);
    }

    fn last_values(&self, item: Item) -> LastValues {
        let vars = (0..self.obstacle_vars.width() as u32).map(Property::Var);
        let properties = PROPERTIES
            .map(|known| known.1)
            .into_iter()
            .chain([Property::Origin])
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
    fn update_totals(&mut self, item: Item) {
        for aggregate in &self.scene.tracked.running {
            let table = self.table_of(item);
            if aggregate.group.is_none_or(TableId::is_bodies) != matches!(item, Item::Body(_)) {
                continue;
            }
            let is_member =
                self.is_present(item) && (aggregate.group.is_none() || aggregate.group == table);
            let value = is_member.then(|| {
                Evaluator::new(self).term(&aggregate.inner, self.seed(), Subject::of(item))
            });
            if let Some(total) = self.totals.get_mut(&aggregate.id) {
                total.set(place_of(item), value);
            }
        }
    }

    /// Returns its slot.
    pub(crate) fn add(&mut self, mut body: Body, vars: &[f64]) -> usize {
        let mut start = body.start;
        body.restrain(&mut start);
        body.start = start;
        let slot = self.population.add(body, vars, self.time);
        let id = self.population.id(slot);
        self.solver.insert(id, &body, self.time);
        if self.scene.has_mechanics() {
            self.mechanics.note_birth(slot, &body, &self.scene);
        }
        self.enter(Item::Body(slot), None);
        self.enter(Item::Body(slot), Some(body.table_id()));
        self.note(Change::Born(Item::Body(slot)));
        if body.lifetime.is_finite() {
            self.timers.set(self.time + body.lifetime, Timer::Death(id));
        }
        if self.log.record.positions {
            self.log.positions.push(body.start.position);
        }
        slot
    }

    /// Gives a body another size, mass or motion.
    pub(crate) fn update(&mut self, slot: usize, mut body: Body, mut motion: Motion) {
        body.restrain(&mut motion);
        if self.scene.has_mechanics() {
            self.mechanics.note_change(slot);
            if self.mechanics.loads[slot].has_joint {
                let present = self.acting_motion(slot);
                if (present.position, present.angle) != (motion.position, motion.angle) {
                    self.mechanics.pending.displaced.push(slot);
                }
                self.release_joints();
            }
        }
        // Growth shifts a body by less than this.
        let is_jump = self.visuals.is_some()
            && (motion.position - self.acting_motion(slot).position).length() > body.reach();
        self.mark_track(Item::Body(slot), false);
        *self.population.body_mut(slot) = body;
        self.solver.update(slot, &body, motion, self.time);
        self.mark_track(Item::Body(slot), is_jump);
        self.update_totals(Item::Body(slot));
        self.note(Change::Moved(Item::Body(slot)));
    }

    /// Before a change to a linked body. The solver is given its joints again before time moves on.
    pub(crate) fn release_joints(&mut self) {
        if !std::mem::replace(&mut self.mechanics.pending.needs_joining, true) {
            self.solver.release_joints(self.time);
        }
    }

    pub(crate) fn set_gravity(&mut self, gravity: Vec2) {
        let before = std::mem::replace(&mut self.gravity, gravity);
        for slot in self.population.slots().filter(|_| gravity != before) {
            if self.population.is_alive(slot) {
                let body = *self.population.body(slot);
                self.update(
                    slot,
                    Body {
                        acceleration: body.acceleration - before + gravity,
                        ..body
                    },
                    self.acting_motion(slot),
                );
            }
        }
    }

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

    fn obstacle_mut(&mut self, index: usize) -> &mut Obstacle {
        self.solver.scenery_mut().obstacle_mut(index)
    }

    fn history_mut(&mut self, item: Item) -> Option<&mut History> {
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
            && self.scene.forces.iter().any(Force::reads_velocity)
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
        if !self.scene.ignores.is_empty() {
            let who = if table.is_bodies() {
                ContactTarget::Body(place_of(item))
            } else {
                ContactTarget::Obstacle(place_of(item))
            };
            self.solver.change_table(who, before, table, time);
        }
    }

    /// Changes a dimension of an obstacle by the ramp's amount; or with `is_absolute`, to it.
    pub(crate) fn change_obstacle(
        &mut self,
        index: usize,
        dimension: Dimension,
        ramp: Ramp,
        is_absolute: bool,
    ) {
        let time = self.time;
        let obstacle = self.obstacle_mut(index);
        if obstacle.has(dimension) {
            obstacle
                .trajectory_mut()
                .change(dimension, ramp, is_absolute, time);
            self.solver.change_trajectory(index, time);
            self.plan_vanishing(index);
            self.note(Change::Moved(Item::Obstacle(index)));
        }
    }

    fn plan_vanishing(&mut self, index: usize) {
        let obstacle = self.scenery().obstacle(index);
        let due = obstacle
            .trajectory
            .as_ref()
            .and_then(|trajectory| trajectory.vanishing_time(self.time));
        if due != obstacle.vanishes_at {
            self.obstacle_mut(index).vanishes_at = due;
            due.into_iter()
                .for_each(|due| self.timers.set(due, Timer::Vanishing(index)));
        }
    }

    /// Does nothing to a body that is gone already.
    pub(crate) fn remove(&mut self, slot: usize) {
        if self.population.is_alive(slot) {
            self.retire(slot);
            self.solver.take_back(ContactTarget::Body(slot));
            self.solver.remove(slot);
        }
    }

    /// For a living body that has left the canvas. What it last touched out there is left as it is.
    pub(crate) fn remove_at_edge(&mut self, slot: usize) {
        self.retire(slot);
        self.solver.remove(slot);
    }

    fn retire(&mut self, slot: usize) {
        let item = Item::Body(slot);
        self.release_visuals(item);
        self.leave(item, None);
        self.leave(item, self.table_of(item));
        self.population.remove(slot);
        if self.scene.has_mechanics() {
            self.mechanics.note_removal(self.population.body(slot));
            if self.mechanics.loads[slot].has_link {
                self.release_joints();
            }
        }
        self.update_totals(item);
        self.note(Change::Removed(item));
        self.log_event(EventKind::Remove, slot, None, None);
        if self.log.record.positions {
            self.log.positions[self.population.id(slot)] = self.motion(slot).position;
        }
    }

    /// `by` is the item that caused it.
    pub(crate) fn remove_obstacle(&mut self, index: usize, by: Item) {
        let item = Item::Obstacle(index);
        if !self.is_present(item) {
            return;
        }
        self.release_visuals(item);
        self.leave(item, self.table_of(item));
        self.solver.take_back(ContactTarget::Obstacle(index));
        self.solver.remove_obstacle(index);
        self.update_totals(item);
        self.note(Change::Removed(item));
        let other = Some(ContactTarget::Obstacle(index));
        if let Item::Body(slot) = by {
            self.log_event(EventKind::Remove, slot, other, None);
        } else if self.log.record.events {
            let position = self.scenery().obstacle(index).position_at(self.time);
            self.log.events.push(Event {
                time: self.time,
                kind: EventKind::Remove,
                id: None,
                other,
                position,
                speed: None,
            });
        }
    }

    /// Closes up the slots of removed bodies. The order of events within an instant depends on the slots, so this is
    /// only for between instants.
    pub(crate) fn compact(&mut self) {
        if !self.scene.links.is_empty() {
            self.release_joints();
        }
        let kept = self.population.compact();
        if self.scene.has_mechanics() {
            self.mechanics.compact(&kept);
        }
        self.solver.compact();
        self.rosters.compact(&kept);
        for total in self.totals.values_mut() {
            if total.aggregate.group.is_none_or(TableId::is_bodies) {
                total.compact(&kept);
            }
        }
        self.timers.retain(|timer| match timer {
            Timer::Death(id) | Timer::Rule(_, ItemId::Body(id)) => {
                self.population.slot_of(id).is_some()
            }
            _ => true,
        });
    }
}
