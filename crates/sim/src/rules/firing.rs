//! Whether a rule that is triggered does fire, and the count of its firings.

use carom_base::error::Result;
use std::sync::Arc;

use carom_base::formula::is_true;
use carom_model::{
    Evaluator, Facts, Formula, Item, ItemAction, Property, Scene, Subject, Target, Trigger,
    TriggerContext,
};

use super::conditions::Condition;
use super::effects::{Deferred, Firing, Run};
use super::memory::Memory;
use super::passing::PassingHits;
use super::schedules::Schedules;
use super::touching::Touches;
use super::uniting;
use crate::spawn::{Births, shatter};
use crate::state::State;

#[derive(Clone)]
pub struct Rules {
    /// By rule: how often it has matched, the firings that `after` skips included.
    matches: Vec<u64>,
    /// How often a rule that draws random values has been tested.
    pub(super) tests: Memory<u64>,
    /// When a `cooldown` is over.
    pub(super) cooldowns: Memory<f64>,
    pub(super) schedules: Schedules,
    pub(super) conditions: Vec<Condition>,
    pub(super) passing_hits: PassingHits,
    pub touches: Touches,
    pub(super) takes_colors: bool,
    /// The rules on a time or age that have been due in this simulated second, and when that is over.
    pub(super) timed_firings: (u64, f64),
    end: Option<f64>,
    /// Empty between firings, and kept for its memory.
    pub(super) runs: Vec<(usize, Run)>,
}

impl Rules {
    pub fn new(scene: &Scene) -> Rules {
        let on_conditions = scene
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| matches!(rule.trigger, Trigger::Condition));
        Rules {
            matches: vec![0; scene.rules.len()],
            tests: Memory::default(),
            cooldowns: Memory::default(),
            schedules: Schedules::default(),
            conditions: on_conditions
                .filter_map(|(index, rule)| Some(Condition::new(index, rule.condition.as_ref()?)))
                .collect(),
            passing_hits: PassingHits::default(),
            touches: Touches::new(scene),
            takes_colors: scene
                .rules
                .iter()
                .flat_map(|rule| &rule.item_actions)
                .any(|action| matches!(action, ItemAction::TakeColor(_))),
            timed_firings: (0, 0.0),
            end: scene.ends_at,
            runs: Vec::new(),
        }
    }

    pub fn end(&self) -> Option<f64> {
        self.end
    }

    /// Counts a test of rule `index`.
    pub(super) fn new_run(&mut self, state: &State, index: usize, trigger: TriggerContext) -> Run {
        let mut draw = 0;
        if state.scene.rules[index].is_random {
            let id = state.id_of(trigger.body);
            let earlier = self.tests.get(id, index).copied().unwrap_or(0);
            self.tests.insert(id, index, earlier + 1);
            draw = earlier + ((state.property(trigger.body, Property::Id) as u64) << 32);
        }
        let color_of = |item: Item| {
            state
                .appearance()
                .color(state.paint_of(item).filter(|_| self.takes_colors)?, item)
        };
        Run {
            trigger,
            colors: [color_of(trigger.body), color_of(trigger.other)],
            lead: match state.scene.rules[index].target {
                Target::Other => trigger.other,
                Target::Owner => state.owner_of(trigger.body),
                Target::Body | Target::Table(..) => trigger.body,
            },
            draw,
            chosen: None,
        }
    }

    /// Whether neither `times` nor `cooldown` holds it back.
    pub(super) fn is_ready(&self, state: &State, index: usize, body: Item) -> bool {
        let rule = &state.scene.rules[index];
        let is_cool = || {
            self.cooldowns
                .get(state.id_of(body), index)
                .is_none_or(|&until| state.time >= until)
        };
        state.firings[index].count < rule.times && (rule.cooldown.is_none() || is_cool())
    }

    /// The run of a rule that is triggered, unless something holds it back.
    pub(super) fn admit(
        &mut self,
        evaluator: &Evaluator<State>,
        index: usize,
        trigger: TriggerContext,
    ) -> Result<Option<Run>> {
        if !self.is_ready(evaluator.facts, index, trigger.body) {
            return Ok(None);
        }
        self.test(evaluator, index, trigger)
    }

    /// The run of a rule, if its `if` holds.
    pub(super) fn test(
        &mut self,
        evaluator: &Evaluator<State>,
        index: usize,
        trigger: TriggerContext,
    ) -> Result<Option<Run>> {
        let state = evaluator.facts;
        let rule = &state.scene.rules[index];
        let mut run = self.new_run(state, index, trigger);
        let Some(condition) = &rule.condition else {
            return Ok(Some(run));
        };
        let Target::Table(table, only) = rule.target else {
            return Ok(holds(evaluator, condition, run.subject(run.lead))?.then_some(run));
        };
        if condition.reads.own.is_empty() {
            return Ok(holds(evaluator, condition, run.subject(Item::None))?.then_some(run));
        }
        let mut chosen = Vec::new();
        for member in state.targets(table, only) {
            chosen.extend(holds(evaluator, condition, run.subject(member))?.then_some(member));
        }
        run.chosen = Some(chosen).filter(|chosen| !chosen.is_empty());
        Ok(run.chosen.is_some().then_some(run))
    }

    pub(super) fn fire(
        &mut self,
        state: &mut State,
        births: &mut Births,
        index: usize,
        runs: &[Run],
        deferred: &mut Deferred,
    ) -> Result<()> {
        let scene = Arc::clone(&state.scene);
        let rule = &scene.rules[index];
        let merged;
        let runs = if rule.merges {
            let Some([older, _]) = uniting::mergeable(state, &runs[0].trigger) else {
                return Ok(());
            };
            merged = [Run {
                lead: Item::Body(older),
                ..runs[0].clone()
            }];
            &merged
        } else {
            runs
        };
        self.matches[index] += 1;
        let Some(number) = (self.matches[index] - 1).checked_sub(rule.after) else {
            return Ok(());
        };
        let firing = Firing {
            rule,
            index,
            number,
            runs,
        };
        let mut effects = Vec::new();
        firing.read(state, &mut effects)?;
        for (cooldown, run) in rule
            .cooldown
            .iter()
            .flat_map(|cooldown| runs.iter().map(move |run| (cooldown, run)))
        {
            let id = state.id_of(run.trigger.body);
            let length = Evaluator::new(state)
                .checked(cooldown, run.subject(run.lead))
                .map_err(|fault| state.failure(&fault, id))?;
            // The allowance lets a rule that is due every 0.1 keep a cooldown of 0.3.
            self.cooldowns.insert(id, index, state.time + length - 1e-9);
        }
        state.firings[index].count += 1;
        state.firings[index].first.get_or_insert(state.time);
        state.firings[index].last = Some(state.time);
        state.firings[index].last_clip = Some(state.clip());
        firing.write(effects.into_iter(), state, births, deferred)
    }

    pub(super) fn finish(
        &mut self,
        state: &mut State,
        births: &mut Births,
        deferred: Deferred,
    ) -> Result<()> {
        if let Some(end) = deferred.end {
            self.end = Some(self.end.map_or(end, |known| known.min(end)));
        }
        for shattering in &deferred.shatterings {
            shatter(state, births, shattering)?;
        }
        for (by, removed) in deferred.removals {
            match removed {
                Item::Body(slot) => state.remove(slot),
                Item::Obstacle(index) => state.remove_obstacle(index, by),
                _ => {}
            }
        }
        Ok(())
    }
}

pub fn holds(evaluator: &Evaluator<State>, condition: &Formula, subject: Subject) -> Result<bool> {
    let state = evaluator.facts;
    evaluator
        .checked(condition, subject)
        .map(is_true)
        .map_err(|fault| state.failure(&fault, state.id_of(subject.item)))
}
