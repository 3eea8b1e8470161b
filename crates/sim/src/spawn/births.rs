//! Bodies that are born while the scene runs: from emitters, and from `spawn`.

use std::collections::VecDeque;

use carom_base::error::{Diagnostic, Result};
use carom_model::{Item, Scene, Spawn, TableId};

use super::pending::{Parent, PendingSpawn, Presets};
use crate::state::State;
use crate::timers::{ItemId, Timer};

/// How often a body that waits for a free spot tries again, Hz.
const RETRY_RATE: f64 = 120.0;

/// A round of retries ends after this many failures, so a long queue costs no more than a short one.
const MAX_FAILURES: usize = 4;
/// An emitter whose next body is this late has fallen behind, seconds.
const MAX_DELAY: f64 = 1.0;

#[derive(Clone)]
pub struct Births {
    /// By emitter: its next body.
    emitters: Vec<PendingSpawn>,
    /// By table: how many bodies have been spawned.
    spawned: Vec<u64>,
    /// Spawned bodies that have no spot yet.
    waiting: VecDeque<PendingSpawn>,
    is_retry_planned: bool,
    /// Of the first emitter that has fallen behind.
    pub warning: Option<Diagnostic>,
}

impl Births {
    /// Also starts the emitters' timers.
    pub fn new(state: &mut State) -> Births {
        let mut emitters = Vec::new();
        for (index, emitter) in state.scene.emitters.iter().enumerate() {
            emitters.push(PendingSpawn {
                table: emitter.table,
                index: emitter.first,
                attempts: 0,
                beside: None,
                presets: Vec::new(),
            });
            state.timers.set(0.0, Timer::Emitter(index));
        }
        Births {
            emitters,
            spawned: vec![0; state.scene.body_tables.len()],
            waiting: VecDeque::new(),
            is_retry_planned: false,
            warning: None,
        }
    }

    /// Brings in the bodies of an emitter that are due, and sets its timer for the next.
    pub fn emit(&mut self, state: &mut State, index: usize) -> Result<()> {
        let emitter = state.scene.emitters[index];
        let count = u64::from(state.scene.body_tables[emitter.table].count);
        let next = &mut self.emitters[index];
        while next.index < count {
            let due = emitter.start + next.index as f64 / emitter.rate;
            if due > state.time {
                state.timers.set(due, Timer::Emitter(index));
                break;
            }
            if !next.try_birth(state)? {
                if self.warning.is_none() && state.time - due > MAX_DELAY * state.scene.clock.second
                {
                    self.warning = Some(fallen_behind(state, emitter.table, next.index, count));
                }
                state.set_timer_for_tick(RETRY_RATE, Timer::Emitter(index));
                break;
            }
            next.index += 1;
            next.attempts = 0;
        }
        Ok(())
    }

    /// `parent` is the item that the rule fired for. `presets` are by child, or empty.
    pub fn spawn(
        &mut self,
        state: &mut State,
        spawn: &Spawn,
        count: u64,
        presets: Vec<Presets>,
        parent: Item,
    ) -> Result<()> {
        let beside = Parent::of(state, parent).filter(|_| spawn.here);
        let mut presets = presets.into_iter();
        // Those that wait count too, or the queue could grow without end.
        let present = state.tally(None).count + self.waiting.len() as u64;
        let room = (state.scene.max_bodies as u64).saturating_sub(present);
        let mut has_failed = false;
        for _ in 0..count.min(room) {
            let index = self.next_index(&state.scene, spawn.table);
            let mut pending_spawn = PendingSpawn {
                table: spawn.table,
                index,
                attempts: 0,
                beside,
                presets: presets.next().unwrap_or_default(),
            };
            has_failed = has_failed || !pending_spawn.try_birth(state)?;
            if has_failed {
                self.waiting.push_back(pending_spawn);
            }
        }
        self.plan_retry(state);
        Ok(())
    }

    /// Takes the next `i` of a table, after those that are written.
    pub fn next_index(&mut self, scene: &Scene, table: usize) -> u64 {
        self.spawned[table] += 1;
        u64::from(scene.body_tables[table].count) + self.spawned[table] - 1
    }

    pub fn retry_spawns(&mut self, state: &mut State) -> Result<()> {
        self.is_retry_planned = false;
        let mut failures = 0;
        for _ in 0..self.waiting.len() {
            let is_full = state.tally(None).count >= state.scene.max_bodies as u64;
            if failures >= MAX_FAILURES || is_full {
                break;
            }
            let Some(mut pending_spawn) = self.waiting.pop_front() else {
                break;
            };
            if !pending_spawn.try_birth(state)? {
                self.waiting.push_back(pending_spawn);
                failures += 1;
            }
        }
        self.plan_retry(state);
        Ok(())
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

/// Of the `count` bodies of `table`, so many are `born`.
fn fallen_behind(state: &State, table: usize, born: u64, count: u64) -> Diagnostic {
    let names = &state.scene.inspection.naming.tables;
    let emitter = match names.get(&TableId::Bodies(table)) {
        Some(name) => format!("the emitter `{name}`"),
        None => "an emitter".to_owned(),
    };
    let message = format!("{emitter} has fallen behind, with {born} of its {count} bodies born");
    Diagnostic::warning(state.describe(&message, ItemId::Scene))
        .hint("each waits for a free spot: lower `rate`, raise `speed`, or give `position` a range")
}
