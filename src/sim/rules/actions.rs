//! What a rule does when it fires.

use super::triggers::Party;
use crate::model::{
    Body, BodyAction, Coloring, ItemSeed, Motion, Paint, Removal, Rule, SceneAction, SpeedLimits,
};
use crate::sim::births::Births;
use crate::sim::log::Cue;
use crate::sim::room::room_to_grow;
use crate::sim::solver::Other;
use crate::sim::state::State;

/// `grow` takes no body below this radius, px.
const LEAST_RADIUS: f64 = 0.5;

/// How often a body that is wedged looks for room to grow, Hz.
const WEDGED_RATE: f64 = 50.0;

pub struct Firing<'a> {
    pub rule: &'a Rule,
    /// From 0, not counting those that `after` skips.
    pub number: u64,
    /// Across the contact.
    pub speed: f64,
}

/// What takes effect once every rule has run.
#[derive(Default)]
pub struct Deferred {
    /// The slot of the body that the rule fired for, and what is to go.
    pub removals: Vec<(usize, Other)>,
    pub end: Option<f64>,
}

/// A body's size and motion while actions change them. The solver is told once, at the end.
struct Change {
    body: Body,
    motion: Motion,
}

impl Firing<'_> {
    pub fn act_on_body(&self, state: &mut State, party: &Party, deferred: &mut Deferred) {
        let slot = party.slot;
        let mut change = None;
        for action in self.rule.body_actions() {
            match action {
                BodyAction::Become(table) => join_table(state, slot, *table),
                BodyAction::Color(coloring) => self.recolor(state, slot, coloring),
                BodyAction::TakeColor => {
                    if let Some(color) = party.other_color {
                        state.population.body_mut(slot).paint = Paint::Fixed(color);
                    }
                }
                BodyAction::Grow(growth) => change
                    .get_or_insert_with(|| Change::of(state, slot))
                    .grow(state, slot, *growth),
                BodyAction::Boost(factor) => change
                    .get_or_insert_with(|| Change::of(state, slot))
                    .boost(*factor, state.scene.speeds),
                BodyAction::Remove(Removal::Body) => {
                    deferred.removals.push((slot, Other::Body(slot)))
                }
                BodyAction::Remove(Removal::Other) => deferred.removals.push((slot, party.other)),
            }
        }
        if let Some(Change { body, motion }) = change {
            state.update(slot, body, motion);
        }
    }

    /// `party` is the first that matched.
    pub fn act_on_scene(
        &self,
        state: &mut State,
        births: &mut Births,
        party: &Party,
        deferred: &mut Deferred,
    ) {
        for action in self.rule.scene_actions() {
            match action {
                SceneAction::Spawn(spawn) => births.spawn(state, spawn, party.slot),
                SceneAction::Play(sounds) => self.play(state, sounds),
                SceneAction::Stop(delay) => {
                    let end = state.time + delay;
                    deferred.end = Some(deferred.end.map_or(end, |known| known.min(end)));
                }
            }
        }
    }

    fn recolor(&self, state: &mut State, slot: usize, coloring: &Coloring) {
        let id = state.population.id(slot) as u64;
        let body = state.population.body_mut(slot);
        let item = ItemSeed {
            index: body.index.into(),
            seed: self.rule.seed.nth(self.number).nth(id),
        };
        let count = state.scene.body_tables[body.table as usize].count;
        body.paint = coloring.pick(item, count.into());
    }

    fn play(&self, state: &mut State, sounds: &[usize]) {
        if state.log.record.cues {
            let second = state.scene.clock.second;
            let sound = sounds[(self.number % sounds.len() as u64) as usize];
            state.log.cues.push(Cue {
                seconds: state.time / second,
                sound,
                speed: self.speed * second,
            });
        }
    }
}

fn join_table(state: &mut State, slot: usize, table: usize) {
    state.move_to_table(slot, table);
    let template = state
        .scene
        .template(table)
        .expect("a named table keeps its template");
    let id = state.population.id(slot) as u64;
    let body = state.population.body_mut(slot);
    let item = ItemSeed {
        index: body.index.into(),
        ..template.item(id)
    };
    body.paint = template.coloring.pick(item, template.count);
}

impl Change {
    fn of(state: &State, slot: usize) -> Change {
        Change {
            body: *state.population.body(slot),
            motion: state.acting_motion(slot),
        }
    }

    fn grow(&mut self, state: &mut State, slot: usize, growth: f64) {
        let present = self.body.radius;
        let least = LEAST_RADIUS.min(present);
        let most = self.body.max_radius.max(present);
        let mut radius = (present + growth).clamp(least, most);
        if radius > present {
            if !state.population.wedging(slot).is_worth_trying(state.time) {
                return;
            }
            let wanted = radius;
            (radius, self.motion.position) =
                room_to_grow(state, slot, &self.body, &self.motion, wanted);
            if radius < wanted {
                state.solver.note_wedged(slot);
            }
            let next_try = state.time + state.scene.clock.second / WEDGED_RATE;
            state
                .population
                .wedging(slot)
                .note(radius > present, next_try);
        }
        let mass = self.body.mass;
        self.body.resize(radius, state.scene.mass_law);
        if self.body.mass > mass && self.motion.velocity.length() > state.scene.speeds.runaway {
            self.motion.velocity = self.motion.velocity * (mass / self.body.mass).sqrt();
        }
    }

    fn boost(&mut self, factor: f64, limits: SpeedLimits) {
        self.motion.velocity = limits.hold(self.motion.velocity * factor, self.motion.velocity);
    }
}
