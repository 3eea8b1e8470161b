//! Bodies that are born while the scene runs: from emitters, and from `spawn`.

use std::collections::VecDeque;

use super::log::EventKind;
use super::room;
use super::state::State;
use super::timers::Timer;
use crate::geom::Vec2;
use crate::model::{Body, Fit, Spawn, Template};

/// How often a body that waits for a free spot tries again, Hz.
const RETRY_RATE: f64 = 120.0;

/// Random positions drawn in one try.
const DRAWS: u64 = 200;

/// A round of retries ends after this many failures, so a long queue costs no more than a short one.
const MAX_FAILURES: usize = 4;

#[derive(Clone)]
pub struct Births {
    /// By emitter: its next body.
    emitters: Vec<Unborn>,
    /// By table: how many bodies have been spawned.
    spawned: Vec<u64>,
    /// Spawned bodies that have no spot yet.
    waiting: VecDeque<Unborn>,
    is_retry_planned: bool,
}

#[derive(Clone)]
struct Unborn {
    table: usize,
    /// Its place in that table.
    index: u64,
    /// Spots tried so far.
    attempts: u64,
    beside: Option<Parent>,
}

/// The body that a new one goes beside, and where it was last seen.
#[derive(Clone, Copy)]
struct Parent {
    id: usize,
    centre: Vec2,
    reach: f64,
    passes: bool,
}

impl Parent {
    fn at(state: &State, slot: usize) -> Parent {
        Parent {
            id: state.population.id(slot),
            centre: state.acting_motion(slot).position,
            reach: state.population.body(slot).reach(),
            passes: state.population.body(slot).passes,
        }
    }
}

impl Births {
    /// Also starts the emitters' timers.
    pub fn new(state: &mut State) -> Births {
        let mut emitters = Vec::new();
        for (index, emitter) in state.scene.emitters.iter().enumerate() {
            emitters.push(Unborn {
                table: emitter.table,
                index: emitter.first,
                attempts: 0,
                beside: None,
            });
            state.timers.set(0.0, Timer::Emitter(index));
        }
        Births {
            emitters,
            spawned: vec![0; state.scene.body_tables.len()],
            waiting: VecDeque::new(),
            is_retry_planned: false,
        }
    }

    /// Brings in the bodies of an emitter that are due, and sets its timer for the next.
    pub fn emit(&mut self, state: &mut State, index: usize) {
        let emitter = state.scene.emitters[index];
        let count = u64::from(state.scene.body_tables[emitter.table].count);
        let next = &mut self.emitters[index];
        while next.index < count {
            let due = emitter.start + next.index as f64 / emitter.rate;
            if due > state.time {
                return state.timers.set(due, Timer::Emitter(index));
            }
            if !next.try_birth(state) {
                return state.set_timer_for_tick(RETRY_RATE, Timer::Emitter(index));
            }
            next.index += 1;
            next.attempts = 0;
        }
    }

    /// `parent` is the slot of the body that the rule fired for.
    pub fn spawn(&mut self, state: &mut State, spawn: &Spawn, parent: usize) {
        let beside = spawn.here.then(|| Parent::at(state, parent));
        // Those that wait count too, or the queue could grow without end.
        let present = state.tally(None).count + self.waiting.len() as u64;
        let room = (state.scene.max_bodies as u64).saturating_sub(present);
        let written = u64::from(state.scene.body_tables[spawn.table].count);
        let mut has_failed = false;
        for _ in 0..spawn.count.min(room) {
            let index = written + self.spawned[spawn.table];
            self.spawned[spawn.table] += 1;
            let mut unborn = Unborn {
                table: spawn.table,
                index,
                attempts: 0,
                beside,
            };
            has_failed = has_failed || !unborn.try_birth(state);
            if has_failed {
                self.waiting.push_back(unborn);
            }
        }
        self.plan_retry(state);
    }

    pub fn retry_spawns(&mut self, state: &mut State) {
        self.is_retry_planned = false;
        let mut failures = 0;
        for _ in 0..self.waiting.len() {
            let is_full = state.tally(None).count >= state.scene.max_bodies as u64;
            if failures >= MAX_FAILURES || is_full {
                break;
            }
            let Some(mut unborn) = self.waiting.pop_front() else {
                break;
            };
            if !unborn.try_birth(state) {
                self.waiting.push_back(unborn);
                failures += 1;
            }
        }
        self.plan_retry(state);
    }

    /// The timer also runs when only the dead need clearing away, which happens after any timer.
    fn plan_retry(&mut self, state: &mut State) {
        let has_work = !self.waiting.is_empty() || state.population.has_many_dead();
        if has_work && !self.is_retry_planned {
            self.is_retry_planned = true;
            state.set_timer_for_tick(RETRY_RATE, Timer::Spawns);
        }
    }
}

impl Unborn {
    /// False if it found no free spot.
    fn try_birth(&mut self, state: &mut State) -> bool {
        let template = state
            .scene
            .template(self.table)
            .expect("a table that makes bodies later keeps its template");
        let mut body = template.body(self.index);
        let spot = match self.beside {
            Some(parent) => self.spot_beside(state, template, &body, parent),
            None => self.proposed_spot(state, template, &body),
        };
        let Some(position) = spot else { return false };
        body.start.position = position;
        let slot = state.add(body);
        state.log_event(EventKind::Spawn, slot, None, None);
        true
    }

    fn spot_beside(
        &mut self,
        state: &mut State,
        template: &Template,
        body: &Body,
        mut parent: Parent,
    ) -> Option<Vec2> {
        if let Some(slot) = state.population.slot_of(parent.id) {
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
        let mut fits = template.fits(true).iter();
        fits.find_map(|&fit| {
            room::spot_beside(state, body, parent.centre, parent.reach, first_angle, fit)
        })
    }

    fn proposed_spot(
        &mut self,
        state: &mut State,
        template: &Template,
        body: &Body,
    ) -> Option<Vec2> {
        let is_drawn = template.has_random_position();
        let attempts = self.attempts..self.attempts + if is_drawn { DRAWS } else { 1 };
        self.attempts = attempts.end;
        let mut try_spot = |attempt: u64, fit: Fit| {
            let position = template.propose(
                body,
                attempt,
                state.scenery().arena(),
                state.acting_time(),
                fit,
            )?;
            room::is_free(state, body, position, fit).then_some(position)
        };
        template
            .fits(is_drawn)
            .iter()
            .find_map(|&fit| attempts.clone().find_map(|attempt| try_spot(attempt, fit)))
    }
}
