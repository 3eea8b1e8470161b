//! When rules on a time or an age are due.

use std::sync::Arc;

use carom_base::error::Result;
use carom_model::{Evaluator, Formula, Item, Schedule, Subject, Trigger, TriggerContext};

use super::memory::Memory;
use crate::state::State;
use crate::timers::{ItemId, Timer};

/// Times are rounded to this many parts of a unit, so that 3 × 0.1 falls on the frame at 0.3.
const PARTS: f64 = 1e9;

#[derive(Clone)]
enum Times {
    /// The latest first.
    Listed(Vec<f64>),
    /// `next` counts periods from `first`.
    Repeated { first: f64, period: f64, next: f64 },
}

impl Times {
    fn next(&self) -> Option<f64> {
        let time = match self {
            Times::Listed(times) => *times.last()?,
            Times::Repeated {
                first,
                period,
                next,
            } => first + period * next,
        };
        Some((time * PARTS).round() / PARTS)
    }

    fn advance(&mut self) {
        match self {
            Times::Listed(times) => drop(times.pop()),
            Times::Repeated { next, .. } => *next += 1.0,
        }
    }
}

#[derive(Clone, Default)]
pub struct Schedules {
    times: Memory<Times>,
    /// The rules that are due at this very instant, and for whom.
    pub due: Vec<(usize, ItemId)>,
}

impl Schedules {
    /// For an item that is born or joins a table; or with [`Item::None`], for the scene at its start.
    pub fn start(&mut self, state: &mut State, item: Item) -> Result<()> {
        let id = state.id_of(item);
        let scene = Arc::clone(&state.scene);
        for (index, rule) in scene.rules.iter().enumerate() {
            let (schedule, birth) = match &rule.trigger {
                Trigger::Time(schedule) => (schedule, None),
                Trigger::Age(schedule) => (schedule, Some(state.time)),
                _ => continue,
            };
            self.times.remove(id, index);
            if rule.is_for(state.table_of(item), &state.scene.unions) {
                let times = work_out(schedule, birth, state, item)?;
                self.plan(state, index, id, times);
            }
        }
        Ok(())
    }

    pub fn forget(&mut self, id: ItemId) {
        self.times.forget(id);
    }

    fn plan(&mut self, state: &mut State, rule: usize, id: ItemId, times: Times) {
        let Some(next) = times.next() else { return };
        if next <= state.time {
            self.due.push((rule, id));
        } else {
            state.timers.set(next, Timer::Rule(rule, id));
        }
        self.times.insert(id, rule, times);
    }

    /// Whether the rule is still due for that item, which may have left its table. If so, its next time is planned.
    pub fn take(&mut self, state: &mut State, rule: usize, id: ItemId) -> bool {
        let is_due = self
            .times
            .get(id, rule)
            .and_then(Times::next)
            .is_some_and(|next| next <= state.time);
        let is_spent = state.firings[rule].count >= state.scene.rules[rule].times;
        if is_due && let Some(mut times) = self.times.remove(id, rule).filter(|_| !is_spent) {
            times.advance();
            self.plan(state, rule, id, times);
        }
        is_due
    }
}

/// `birth` is what an age counts from. Times that are past are left out.
fn work_out(schedule: &Schedule, birth: Option<f64>, state: &State, item: Item) -> Result<Times> {
    let origin = birth.unwrap_or(0.0);
    let evaluator = Evaluator::new(state);
    let trigger = TriggerContext {
        body: item,
        ..TriggerContext::default()
    };
    let subject = Subject {
        item,
        trigger: Some(&trigger),
        ..Subject::default()
    };
    let value = |formula: &Formula| {
        evaluator
            .checked(formula, subject)
            .map_err(|fault| state.failure(&fault, state.id_of(item)))
    };
    let earliest = state.time - 1.0 / PARTS;
    let mut times = Vec::new();
    for at in &schedule.at {
        times.push(origin + value(at)?);
    }
    if let Some(every) = &schedule.every {
        let period = value(every)?;
        // What fired at the age of 0 could give birth to what fires again, all in one instant.
        let first = times
            .first()
            .copied()
            .unwrap_or(birth.map_or(0.0, |birth| birth + period));
        return Ok(Times::Repeated {
            first,
            period,
            next: ((earliest - first) / period).ceil().max(0.0),
        });
    }
    times.retain(|&time| time >= earliest);
    times.sort_by(|a, b| b.total_cmp(a));
    Ok(Times::Listed(times))
}
