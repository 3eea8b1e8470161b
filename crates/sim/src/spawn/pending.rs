//! One body on its way to be born: its keys are worked out, and a free spot is found.

use carom_base::error::{Error, Result};
use carom_base::geom::{Vec2, vec2};
use carom_model::{Body, Item, KeyResolver, Property, Template};

use super::room;
use crate::log::EventKind;
use crate::state::State;
use crate::timers::ItemId;

#[derive(Clone)]
pub struct PendingSpawn {
    pub table: usize,
    /// The new body's place in its table.
    pub index: u64,
    /// Spots tried so far.
    pub attempts: u64,
    pub beside: Option<Parent>,
    pub presets: Presets,
}

/// What the `set` of a spawn gives one body.
pub type Presets = Vec<(Property, f64)>;

/// The body that a new one goes beside, and where it was last seen.
#[derive(Clone, Copy)]
pub struct Parent {
    /// `None` for an obstacle.
    id: Option<usize>,
    centre: Vec2,
    reach: f64,
    passes: bool,
}

impl Parent {
    /// One that is gone leaves its own spot free.
    fn at(state: &State, slot: usize) -> Parent {
        let body = state.population.body(slot);
        Parent {
            id: Some(state.population.id(slot)),
            centre: state.acting_motion(slot).position,
            reach: body.reach(),
            passes: body.passes || !state.population.is_alive(slot),
        }
    }

    pub fn of(state: &State, item: Item) -> Option<Parent> {
        match item {
            Item::Body(slot) => Some(Parent::at(state, slot)),
            Item::Obstacle(index) => Some(Parent {
                id: None,
                centre: state
                    .scenery()
                    .obstacle(index)
                    .position_at(state.acting_time()),
                reach: 0.0,
                passes: true,
            }),
            _ => None,
        }
    }
}

/// Random positions drawn in one try.
const DRAWS: u64 = 200;

impl PendingSpawn {
    /// False if it found no free spot.
    pub fn try_birth(&mut self, state: &mut State) -> Result<bool> {
        let scene = state.scene.clone();
        let template = scene
            .template(self.table)
            .expect("a table that makes bodies later keeps its template");
        // What reads the position is worked out again once that is known, and only then can it be wrong.
        let (mut body, mut vars) =
            self.work_out(state, template, !template.reads_position, |resolver| {
                (template.body(resolver), resolver.vars())
            })?;
        self.apply_presets(&mut body, state);
        let is_free_to_place = template.has_random_position() || self.beside.is_some();
        let room = body.with_room_for_parts(
            scene.body_tables[self.table]
                .part_reach
                .filter(|_| is_free_to_place),
        );
        let Some(position) = self.find_spot(state, template, &room)? else {
            return Ok(false);
        };
        body.start.position = state.wrap().on_canvas(position);
        if template.reads_position {
            (body, vars) = self.work_out_at(state, template, &body)?;
            self.apply_presets(&mut body, state);
        }
        if state.gravity != template.gravity {
            body.acceleration = body.acceleration - template.gravity + state.gravity;
        }
        let slot = state.add(body, &vars);
        for &(property, value) in &self.presets {
            if let Property::Var(var) = property {
                state.set_var(Item::Body(slot), var, value);
            }
        }
        state.log_event(EventKind::Spawn, slot, None, None);
        Ok(true)
    }

    fn resolver<'n>(&self, state: &'n State, template: &'n Template) -> KeyResolver<'n> {
        let resolver = template.resolver(self.index, state.population.next_id(), state);
        self.presets
            .iter()
            .for_each(|&(property, value)| resolver.preset(property, value));
        resolver
    }

    fn work_out<T>(
        &self,
        state: &State,
        template: &Template,
        is_checked: bool,
        work: impl FnOnce(&KeyResolver) -> T,
    ) -> Result<T> {
        let resolver = self.resolver(state, template);
        resolver.vars();
        let outcome = work(&resolver);
        if is_checked || resolver.outline_error.get().is_some() {
            check(state, &resolver)?
        }
        Ok(outcome)
    }

    fn work_out_at(
        &self,
        state: &State,
        template: &Template,
        placed: &Body,
    ) -> Result<(Body, Vec<f64>)> {
        let resolver = self.resolver(state, template);
        let body = template.body_at(placed, &resolver);
        check(state, &resolver)?;
        Ok((body, resolver.vars()))
    }

    fn preset(&self, wanted: Property) -> Option<f64> {
        self.presets
            .iter()
            .find(|preset| preset.0 == wanted)
            .map(|preset| preset.1)
    }

    fn apply_presets(&self, body: &mut Body, state: &State) {
        let mut motion = body.start;
        for &(property, value) in &self.presets {
            match property {
                Property::Radius => body.resize(value, state.scene.physics.mass_law),
                _ => body.set(&mut motion, property, value),
            }
        }
        body.start = motion;
    }

    fn find_spot(
        &mut self,
        state: &mut State,
        template: &Template,
        body: &Body,
    ) -> Result<Option<Vec2>> {
        let x = self.preset(Property::X);
        let y = self.preset(Property::Y);
        let spot = match (x.zip(y), self.beside) {
            (Some((x, y)), _) => Some(vec2(x, y)),
            (None, Some(parent)) => self.spot_beside(state, template, body, parent),
            (None, None) => self.proposed_spot(state, template, body)?,
        };
        if x.is_none() && y.is_none() {
            return Ok(spot);
        }
        Ok(spot.and_then(|spot| {
            room::spot_near(
                state,
                body,
                vec2(x.unwrap_or(spot.x), y.unwrap_or(spot.y)),
                None,
            )
        }))
    }

    fn spot_beside(
        &mut self,
        state: &mut State,
        template: &Template,
        body: &Body,
        mut parent: Parent,
    ) -> Option<Vec2> {
        let Some(id) = parent.id else {
            return room::spot_near(state, body, parent.centre, None);
        };
        if let Some(slot) = state.population.slot_of(id) {
            parent = Parent::at(state, slot);
            self.beside = Some(parent);
        }
        self.attempts += 1;
        let seed = template.item(self.index).redrawn(self.attempts).seed;
        let first_angle = 360.0 * seed.named("here").fraction();
        if (body.passes || parent.passes)
            && let Some(spot) = room::spot_at(state, body, parent.centre)
        {
            return Some(spot);
        }
        room::spot_beside(state, body, parent.centre, parent.reach, first_angle)
    }

    fn proposed_spot(
        &mut self,
        state: &mut State,
        template: &Template,
        body: &Body,
    ) -> Result<Option<Vec2>> {
        let is_drawn = template.has_random_position();
        let attempts = self.attempts..self.attempts + if is_drawn { DRAWS } else { 1 };
        self.attempts = attempts.end;
        for attempt in attempts {
            let proposed = self.propose(state, template, body, attempt)?;
            if proposed.is_some_and(|position| room::is_free(state, body, position)) {
                return Ok(proposed);
            }
        }
        Ok(None)
    }

    fn propose(
        &self,
        state: &State,
        template: &Template,
        body: &Body,
        attempt: u64,
    ) -> Result<Option<Vec2>> {
        let propose = |resolver: &KeyResolver| {
            template.propose(
                resolver,
                body,
                attempt,
                state.scenery().arena(),
                state.acting_time(),
            )
        };
        self.work_out(state, template, !template.reads_position, propose)
    }
}

/// Whether the keys of the next body to be born have been worked out without a fault.
pub fn check(state: &State, resolver: &KeyResolver) -> Result<()> {
    if let Some(error) = resolver.outline_error.get() {
        let id = ItemId::Body(state.population.next_id());
        return Err(Error::failed(state.describe(error.message(), id)).hint(error.hint()));
    }
    match resolver.take_fault() {
        Some(fault) => Err(state.failure(&fault, ItemId::Body(state.population.next_id()))),
        None => Ok(()),
    }
}
