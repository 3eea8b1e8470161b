//! After an event: the rules on births, removals, times and conditions that it sets off, until none is left.

use std::collections::BTreeSet;
use std::sync::Arc;

use carom_base::error::{Error, Result};
use carom_base::formula::is_true;
use carom_model::{Evaluator, Formula, Item, Trigger, TriggerContext};

use super::effects::{Deferred, Run};
use super::firing::{Rules, holds};
use crate::spawn::Births;
use crate::state::{Change, State};
use crate::timers::{ItemId, Timer};

/// Rules may set each other off this many times in one instant.
const MAX_ROUNDS: usize = 1000;

/// They may also bear this many bodies more than can be alive at once.
const MAX_EXTRA_BIRTHS: usize = 100_000;

/// How often a condition that changes between events is tested, Hz.
const TICK_RATE: f64 = 200.0;

/// Rules on a time or an age may be due this often in a simulated second, and more for each item.
const TIMED_BUDGET: u64 = 1_000_000;
const TIMED_BUDGET_PER_ITEM: u64 = 10_000;

impl Rules {
    /// For the timers that are the rules' own.
    pub fn handle_timer(
        &mut self,
        state: &mut State,
        births: &mut Births,
        timer: Timer,
    ) -> Result<()> {
        match timer {
            Timer::Rule(index, id) => {
                self.check_budget(state, index)?;
                self.schedules.due.push((index, id));
            }
            Timer::Tick
                if self
                    .conditions
                    .iter()
                    .any(|condition| condition.needs_ticks()) =>
            {
                state.set_timer_for_tick(TICK_RATE, Timer::Tick)
            }
            Timer::Start => self.schedules.start(state, Item::None)?,
            _ => {}
        }
        self.settle(state, births, timer == Timer::Tick)
    }

    fn check_budget(&mut self, state: &State, index: usize) -> Result<()> {
        let (count, renewal) = &mut self.timed_firings;
        if state.time >= *renewal {
            *count = 0;
            *renewal = state.time + state.scene.clock.second;
        }
        *count += 1;
        let items = state.tally(None).count + state.obstacle_histories.len() as u64;
        let budget = TIMED_BUDGET + TIMED_BUDGET_PER_ITEM * items;
        if *count <= budget {
            return Ok(());
        }
        let message = state.describe(
            &format!(
                "the rule {} is due too often",
                state.scene.rules[index].title
            ),
            ItemId::Scene,
        );
        Err(Error::failed(message).hint(format!(
            "the budget is {budget} firings per simulated second: raise `at` or `every`"
        )))
    }

    #[inline]
    pub fn settle(&mut self, state: &mut State, births: &mut Births, is_tick: bool) -> Result<()> {
        if state.changes.is_none() {
            Ok(())
        } else {
            self.run_rounds(state, births, is_tick)
        }
    }

    fn run_rounds(&mut self, state: &mut State, births: &mut Births, is_tick: bool) -> Result<()> {
        let most_slots = state.population.slots().len() + state.scene.max_bodies + MAX_EXTRA_BIRTHS;
        let mut looping = BTreeSet::new();
        for round in 0..MAX_ROUNDS {
            let changes = state.changes.replace(Vec::new()).unwrap_or_default();
            let mut fired = Vec::new();
            for &change in &changes {
                self.follow(state, births, change, &mut fired)?;
            }
            for (index, id) in std::mem::take(&mut self.schedules.due) {
                if let Some(item) = state.item_of(id)
                    && self.schedules.take(state, index, id)
                {
                    self.trigger(state, births, index, item, &mut fired)?;
                }
            }
            for condition in 0..self.conditions.len() {
                self.test_condition(
                    state,
                    births,
                    condition,
                    &changes,
                    is_tick && round == 0,
                    &mut fired,
                )?;
            }
            if fired.is_empty() && self.schedules.due.is_empty() {
                return Ok(());
            }
            // What fires only in the first rounds has set the loop off, and is no part of it.
            if round == 10 {
                looping.clear();
            }
            looping.extend(fired);
            if round > 10 && state.population.slots().len() > most_slots {
                break;
            }
        }
        let titles: Vec<&str> = looping
            .into_iter()
            .map(|index| state.scene.rules[index].title.as_str())
            .collect();
        let message = state.describe(
            &format!(
                "rules set each other off without end: {}",
                titles.join(", ")
            ),
            ItemId::Scene,
        );
        Err(Error::failed(message).hint(format!("the limit is {MAX_ROUNDS} rounds in one instant: break the loop with `if`, `times` or `cooldown`")))
    }

    fn follow(
        &mut self,
        state: &mut State,
        births: &mut Births,
        change: Change,
        fired: &mut Vec<usize>,
    ) -> Result<()> {
        let (Change::Born(item) | Change::Joined(item) | Change::Removed(item)) = change else {
            return Ok(());
        };
        let id = state.id_of(item);
        for condition in &mut self.conditions {
            condition.holding.remove(&id);
        }
        let scene = Arc::clone(&state.scene);
        for (index, rule) in scene.rules.iter().enumerate() {
            let is_triggered = matches!(
                (&rule.trigger, change),
                (Trigger::Birth, Change::Born(_)) | (Trigger::Removal, Change::Removed(_))
            );
            if is_triggered && rule.is_for(state.table_of(item), &state.scene.unions) {
                self.trigger(state, births, index, item, fired)?;
            }
        }
        if let Change::Removed(_) = change {
            self.schedules.forget(id);
            self.tests.forget(id);
            self.cooldowns.forget(id);
        } else if state.is_present(item) {
            self.schedules.start(state, item)?;
        }
        Ok(())
    }

    fn trigger(
        &mut self,
        state: &mut State,
        births: &mut Births,
        index: usize,
        body: Item,
        fired: &mut Vec<usize>,
    ) -> Result<()> {
        match self.admit(
            &Evaluator::new(state),
            index,
            TriggerContext {
                body,
                ..TriggerContext::default()
            },
        )? {
            Some(run) => self.fire_alone(state, births, index, run, fired),
            None => Ok(()),
        }
    }

    fn fire_alone(
        &mut self,
        state: &mut State,
        births: &mut Births,
        index: usize,
        run: Run,
        fired: &mut Vec<usize>,
    ) -> Result<()> {
        let mut deferred = Deferred::default();
        self.fire(state, births, index, &[run], &mut deferred)?;
        self.finish(state, births, deferred)?;
        fired.push(index);
        Ok(())
    }

    fn test_condition(
        &mut self,
        state: &mut State,
        births: &mut Births,
        condition: usize,
        changes: &[Change],
        is_tick: bool,
        fired: &mut Vec<usize>,
    ) -> Result<()> {
        let index = self.conditions[condition].index;
        let scene = Arc::clone(&state.scene);
        let Some(formula) = &scene.rules[index].condition else {
            return Ok(());
        };
        let mut turned = Vec::new();
        let evaluator = Evaluator::new(&*state);
        for body in self.conditions[condition].items_to_test(state, changes, is_tick) {
            let run = self.new_run(
                state,
                index,
                TriggerContext {
                    body,
                    ..TriggerContext::default()
                },
            );
            let holding = &mut self.conditions[condition].holding;
            if !holds(&evaluator, formula, run.subject(body))? {
                holding.remove(&state.id_of(body));
            } else if !holding.contains(&state.id_of(body)) {
                turned.push(run);
            }
        }
        drop(evaluator);
        // Each firing is followed by a test, which would otherwise go through a whole table for each total.
        if turned.len() > 1 {
            state.hold_totals(&self.conditions[condition].totals_of_motion);
        }
        let outcome = self.fire_turned(state, births, condition, formula, turned, fired);
        state.release_totals();
        outcome
    }

    /// `turned` has a run for each item for which the condition has just become true.
    fn fire_turned(
        &mut self,
        state: &mut State,
        births: &mut Births,
        condition: usize,
        formula: &Formula,
        turned: Vec<Run>,
        fired: &mut Vec<usize>,
    ) -> Result<()> {
        let index = self.conditions[condition].index;
        for (place, run) in turned.into_iter().enumerate() {
            let body = run.trigger.body;
            // A firing for an earlier item may have changed it again.
            let is_member = || {
                state.is_present(body)
                    && state.scene.rules[index].is_for(state.table_of(body), &state.scene.unions)
            };
            if place > 0
                && !(is_member() && holds(&Evaluator::new(state), formula, run.subject(body))?)
            {
                self.conditions[condition].forget_shared_values();
                continue;
            }
            self.conditions[condition].holding.insert(state.id_of(body));
            if !self.is_ready(state, index, body) {
                continue;
            }
            self.fire_alone(state, births, index, run.clone(), fired)?;
            // What its own actions have made false can turn true again before it is next tested.
            if !is_true(Evaluator::new(&*state).value(formula, run.subject(body))) {
                self.conditions[condition].release(state, body);
            }
        }
        Ok(())
    }
}
