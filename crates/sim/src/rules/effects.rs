//! What a rule does when it fires. All its formulas are read first, and then their effects are carried out.

use carom_base::color::Rgba;
use carom_base::error::Result;
use carom_base::random::ItemSeed;
use carom_model::{
    Assignment, Evaluator, Facts, Fault, Formula, Item, ItemAction, LinkValue, Paint, Parameter,
    Property, Ramp, Role, Rule, SceneAction, Setting, Spawn, Subject, Target, TriggerContext,
};

use super::joining::join;
use super::motion::Edit;
use super::{cues, marks, uniting};
use crate::forces::update_motors;
use crate::log::Cue;
use crate::spawn::{Births, Presets, Shattering};
use crate::state::State;
use crate::visuals::{PlacedDrawing, SparkBurst};

use std::sync::Arc;

/// An obstacle cannot jump, so a change to it takes at least this long.
const SHORTEST_CHANGE: f64 = 1e-6;

/// A rule's turn for one body, or for the scene.
#[derive(Clone)]
pub struct Run {
    pub trigger: TriggerContext,
    /// The colours of the body and of the other before any rule acted, if a rule takes a colour.
    pub colors: [Option<Rgba>; 2],
    /// Whose names are bare in what a rule does once.
    pub lead: Item,
    /// Gives its formulas their random values.
    pub draw: u64,
    /// The members of its target table for which `if` held, where that reads them.
    pub chosen: Option<Vec<Item>>,
}

impl Run {
    pub fn subject(&self, item: Item) -> Subject<'_> {
        Subject {
            item,
            trigger: Some(&self.trigger),
            draw: self.draw,
            ..Subject::default()
        }
    }
}

/// An action with its formula worked out.
#[derive(Clone)]
pub enum Effect<'a> {
    /// `over` is how long it takes, for an obstacle or for the size of a body.
    Assign {
        target: Item,
        assignment: &'a Assignment,
        value: f64,
        over: f64,
    },
    Act {
        target: Item,
        run: usize,
        action: &'a ItemAction,
        value: f64,
        over: f64,
    },
    /// With the presets of each child, if it has any.
    Spawn {
        spawn: &'a Spawn,
        count: u64,
        presets: Vec<Presets>,
    },
    Play(Cue),
    Stick,
    /// With the slots of the older and the younger, and how long the older takes to swell.
    Merge([usize; 2], f64),
    Stop(f64),
    /// All the links of the `[[link]]` with this index.
    Cut(usize),
    /// Seconds.
    Pause(f64),
    /// The speed, and the seconds.
    Slow(f64, f64),
    /// Pixels.
    Shake(f64),
    Leave(Item, PlacedDrawing),
    Throw(Arc<SparkBurst>),
}

/// What takes effect once every rule has run.
#[derive(Default)]
pub struct Deferred {
    /// The body that the rule fired for, and what is to go.
    pub removals: Vec<(Item, Item)>,
    pub shatterings: Vec<Shattering>,
    pub end: Option<f64>,
}

pub struct Firing<'a, 'r> {
    pub rule: &'a Rule,
    pub index: usize,
    /// From 0, not counting those that `after` skips.
    pub number: u64,
    /// One, or two where both bodies of a collision match.
    pub runs: &'r [Run],
}

impl<'a> Firing<'a, '_> {
    pub fn read(&self, state: &State, effects: &mut Vec<Effect<'a>>) -> Result<()> {
        let rule = self.rule;
        let evaluator = Evaluator::new(state);
        let value_for = |formula: &Formula, subject: Subject| {
            evaluator
                .checked(formula, subject)
                .map_err(|fault| state.failure(&fault, state.id_of(subject.item)))
        };
        if let Some(slots) =
            uniting::mergeable(state, &self.runs[0].trigger).filter(|_| rule.merges)
        {
            effects.push(Effect::Merge(
                slots,
                value_for(&rule.over, self.runs[0].subject(self.runs[0].lead))?,
            ));
        }
        for (index, run) in self.runs.iter().enumerate() {
            let Target::Table(table, only) = rule.target else {
                let changes_scene = |_: &Formula| index == 0;
                self.read_for(index, run.lead, changes_scene, &value_for, effects)?;
                self.read_marks(state, run.subject(run.lead), effects);
                continue;
            };
            // A table as target changes the scene once, or once for each member whose values are read.
            if index == 0 {
                self.read_for(
                    index,
                    Item::None,
                    |formula| formula.reads.own.is_empty(),
                    &value_for,
                    effects,
                )?;
            }
            for target in run
                .chosen
                .clone()
                .unwrap_or_else(|| state.targets(table, only))
            {
                self.read_for(
                    index,
                    target,
                    |formula| index == 0 && !formula.reads.own.is_empty(),
                    &value_for,
                    effects,
                )?;
                self.read_marks(state, run.subject(target), effects);
            }
        }
        let subject = self.runs[0].subject(self.runs[0].lead);
        for action in &rule.scene_actions {
            effects.push(match action {
                SceneAction::Play(play) => {
                    let second = state.scene.clock.second;
                    let value_of = |formula: &Formula| value_for(formula, subject);
                    Effect::Play(Cue {
                        seconds: state.clip() / second,
                        rule: self.index,
                        choice: cues::choice(&play.music, self.number, value_of)?,
                        level: cues::level(play, rule, &self.runs[0].trigger, second, value_of)?,
                    })
                }
                SceneAction::Stick => Effect::Stick,
                SceneAction::Cut(table) => Effect::Cut(*table),
                SceneAction::Pause(length) => Effect::Pause(value_for(length, subject)?),
                SceneAction::Slow { speed, duration } => {
                    Effect::Slow(value_for(speed, subject)?, value_for(duration, subject)?)
                }
                SceneAction::Shake(pixels) => Effect::Shake(value_for(pixels, subject)?),
                SceneAction::Stop(delay) => Effect::Stop(value_for(delay, subject)?),
                SceneAction::Spawn(spawn) => {
                    let room =
                        (state.scene.max_bodies as u64).saturating_sub(state.tally(None).count);
                    let count = (value_for(&spawn.count, subject)? as u64).min(room);
                    let mut presets = Vec::new();
                    for child in (0..count).filter(|_| !spawn.presets.is_empty()) {
                        let subject = Subject {
                            draw: subject.draw.wrapping_mul(1_000_003).wrapping_add(child),
                            ..subject
                        };
                        let values = spawn.presets.iter().map(|(property, formula)| {
                            Ok((*property, value_for(formula, subject)?))
                        });
                        presets.push(values.collect::<Result<_>>()?);
                    }
                    Effect::Spawn {
                        spawn,
                        count,
                        presets,
                    }
                }
            });
        }
        Ok(())
    }

    /// A world that is not drawn has no need of these.
    fn read_marks(&self, state: &State, subject: Subject, effects: &mut Vec<Effect<'a>>) {
        for action in self
            .rule
            .item_actions
            .iter()
            .filter(|_| state.visuals.is_some())
        {
            match action {
                ItemAction::Draw(drawing) => effects.push(Effect::Leave(
                    subject.item,
                    marks::leave(state, *drawing, self.index, subject),
                )),
                ItemAction::Burst(burst) => effects.push(Effect::Throw(Arc::new(marks::throw(
                    state,
                    burst,
                    self.rule,
                    self.rule.seed.nth(self.number),
                    subject,
                )))),
                _ => {}
            }
        }
    }

    fn read_for(
        &self,
        run: usize,
        target: Item,
        changes_scene: impl Fn(&Formula) -> bool,
        value_for: &impl Fn(&Formula, Subject) -> Result<f64>,
        effects: &mut Vec<Effect<'a>>,
    ) -> Result<()> {
        let rule = self.rule;
        let subject = self.runs[run].subject(target);
        let over = match target {
            Item::Obstacle(_) => value_for(&rule.over, subject)?.max(SHORTEST_CHANGE),
            Item::Body(_) if rule.swells => value_for(&rule.over, subject)?,
            _ => 0.0,
        };
        for assignment in &rule.assignments {
            let applies = if let Setting::Own(_) = assignment.setting {
                target != Item::None
            } else {
                changes_scene(&assignment.value)
            };
            if applies {
                effects.push(Effect::Assign {
                    target,
                    assignment,
                    value: value_for(&assignment.value, subject)?,
                    over,
                });
            }
        }
        for action in &rule.item_actions {
            let formula = match action {
                ItemAction::Remove(Role::Body | Role::Other) => None,
                ItemAction::Draw(_) | ItemAction::Burst(_) => continue,
                _ if target == Item::None => continue,
                ItemAction::Color(coloring) => coloring.formula(),
                ItemAction::Shatter(shatter) => Some(&shatter.count),
                ItemAction::Grow(formula) | ItemAction::Boost(formula) => Some(formula),
                _ => None,
            };
            let value = formula.map_or(Ok(0.0), |formula| value_for(formula, subject))?;
            effects.push(Effect::Act {
                target,
                run,
                action,
                value,
                over,
            });
        }
        Ok(())
    }

    pub fn write(
        &self,
        effects: impl Iterator<Item = Effect<'a>>,
        state: &mut State,
        births: &mut Births,
        deferred: &mut Deferred,
    ) -> Result<()> {
        let mut edit: Option<Edit> = None;
        for effect in effects {
            let target = match effect {
                Effect::Assign { target, .. } | Effect::Act { target, .. } => target,
                _ => Item::None,
            };
            if let Some(finished) = edit.take_if(|edit| Item::Body(edit.slot) != target) {
                finished.finish(state);
            }
            match effect {
                Effect::Assign {
                    assignment,
                    value,
                    over,
                    ..
                } => {
                    let outcome = self.assign(state, target, &mut edit, assignment, value, over);
                    outcome.map_err(|fault| state.failure(&fault, state.id_of(target)))?;
                    if let Setting::Motor(..) = assignment.setting {
                        update_motors(state)?;
                    }
                }
                Effect::Act {
                    run,
                    action: ItemAction::Remove(role),
                    ..
                } => {
                    let TriggerContext { body, other, .. } = self.runs[run].trigger;
                    deferred.removals.push((
                        body,
                        match role {
                            Role::Body => body,
                            Role::Other => other,
                            Role::Target => target,
                        },
                    ));
                }
                Effect::Act { .. } if !state.is_present(target) => {}
                Effect::Act {
                    run,
                    action: ItemAction::Shatter(shatter),
                    value,
                    ..
                } => {
                    let trigger = &self.runs[run].trigger;
                    deferred.shatterings.push(Shattering {
                        target,
                        by: trigger.body,
                        table: shatter.table,
                        count: value as u64,
                        impact: self.rule.trigger.partner().map(|_| trigger.touch.point),
                        seed: self
                            .rule
                            .seed
                            .nth(self.number)
                            .nth(state.property(target, Property::Id) as u64),
                    });
                }
                Effect::Act {
                    action: ItemAction::Cut(table),
                    ..
                } => {
                    state.cut_links(|link| {
                        link.table == Some(*table)
                            && link.slots().any(|slot| Item::Body(slot) == target)
                    });
                }
                Effect::Act {
                    action: ItemAction::Become(table),
                    ..
                } => join(state, target, *table)?,
                Effect::Act {
                    action: ItemAction::Grow(_),
                    value,
                    over,
                    ..
                } => self.grow(state, target, &mut edit, value, over),
                Effect::Act {
                    action: ItemAction::Boost(_),
                    value,
                    ..
                } => {
                    if let Item::Body(slot) = target {
                        edit.get_or_insert_with(|| Edit::of(state, slot))
                            .boost(state, value);
                    }
                }
                Effect::Act {
                    run, action, value, ..
                } => self.recolor(state, target, run, action, value),
                Effect::Spawn {
                    spawn,
                    count,
                    presets,
                } => births.spawn(state, spawn, count, presets, self.runs[0].trigger.body)?,
                Effect::Play(cue) if state.log.record.cues => state.log.cues.push(cue),
                Effect::Play(_) => {}
                Effect::Stick => uniting::stick(state, &self.runs[0].trigger),
                Effect::Merge(slots, over) => uniting::merge(state, slots, over, self.rule.ease),
                Effect::Cut(table) => state.cut_links(|link| link.table == Some(table)),
                Effect::Pause(seconds) => pause(state, seconds),
                Effect::Slow(speed, seconds) => slow(state, speed, seconds),
                Effect::Shake(pixels) => {
                    let now = state.clip() / state.scene.clock.second;
                    state
                        .visuals
                        .iter_mut()
                        .for_each(|visuals| visuals.shake.add(now, pixels));
                }
                Effect::Leave(item, left) => {
                    state
                        .visuals
                        .iter_mut()
                        .for_each(|visuals| visuals.placed.add(left.clone()));
                    if !state.is_present(item) && item != Item::None {
                        state.release_visuals(item);
                    }
                }
                Effect::Throw(spark_burst) => state
                    .visuals
                    .iter_mut()
                    .for_each(|visuals| visuals.sparks.add(spark_burst.clone())),
                Effect::Stop(delay) => {
                    let end = state.time + delay;
                    deferred.end = Some(deferred.end.map_or(end, |known| known.min(end)));
                }
            }
        }
        edit.into_iter().for_each(|edit| edit.finish(state));
        Ok(())
    }

    fn assign(
        &self,
        state: &mut State,
        target: Item,
        edit: &mut Option<Edit>,
        assignment: &Assignment,
        value: f64,
        over: f64,
    ) -> Result<(), Fault> {
        let Assignment {
            setting, is_added, ..
        } = *assignment;
        let result_of = |present: f64| {
            let value = if is_added { present + value } else { value };
            let bounds = setting.bounds(matches!(target, Item::Body(_)));
            if bounds.holds(value) {
                Ok(value)
            } else {
                Err(Fault {
                    formula: assignment.value.clone(),
                    value,
                    bounds,
                })
            }
        };
        let mut gravity = state.gravity;
        match (setting, target) {
            (Setting::SceneVar(var), _) => {
                state.vars[var as usize] = result_of(state.vars[var as usize])?
            }
            (Setting::GravityX, _) => gravity.x = result_of(gravity.x)?,
            (Setting::GravityY, _) => gravity.y = result_of(gravity.y)?,
            (Setting::Motor(table, part), _) => {
                let value = result_of(state.link_value(table, None, LinkValue::Motor(part)))?;
                state.mechanics.motor_settings.insert((table, part), value);
            }
            (Setting::Own(_), _) if !state.is_present(target) => {}
            (Setting::Own(property @ Property::Var(var)), _) => {
                state.set_var(target, var, result_of(state.property(target, property))?)
            }
            (
                Setting::Own(Property::Gap | Property::Width | Property::Height | Property::Sides),
                Item::Body(_),
            ) => {}
            (Setting::Own(property), Item::Body(slot)) => {
                let edit = edit.get_or_insert_with(|| Edit::of(state, slot)).swelling(
                    state,
                    over,
                    self.rule.ease,
                );
                edit.set(property, result_of(edit.get(property))?);
            }
            (Setting::Own(property), Item::Obstacle(index)) => {
                result_of(state.property(target, property))?;
                if let Some(parameter) = Parameter::of(property) {
                    state.change_obstacle(
                        index,
                        parameter,
                        self.ramp(state, value, over),
                        !is_added,
                    );
                }
            }
            (Setting::Own(_), _) => {}
        }
        state.set_gravity(gravity);
        Ok(())
    }

    fn ramp(&self, state: &State, amount: f64, over: f64) -> Ramp {
        let start = state.acting_time();
        Ramp {
            start,
            over,
            end: start + over,
            amount,
            ease: self.rule.ease,
        }
    }

    /// A rect or an ellipse grows on every side.
    fn grow(
        &self,
        state: &mut State,
        target: Item,
        edit: &mut Option<Edit>,
        growth: f64,
        over: f64,
    ) {
        match target {
            Item::Body(slot) => edit
                .get_or_insert_with(|| Edit::of(state, slot))
                .swelling(state, over, self.rule.ease)
                .grow(state, growth),
            Item::Obstacle(index) => {
                for (parameter, amount) in [
                    (Parameter::Radius, growth),
                    (Parameter::Width, 2.0 * growth),
                    (Parameter::Height, 2.0 * growth),
                ] {
                    state.change_obstacle(index, parameter, self.ramp(state, amount, over), false);
                }
            }
            _ => {}
        }
    }

    /// `value` is that of the colour's formula, if it has one.
    fn recolor(
        &self,
        state: &mut State,
        target: Item,
        run: usize,
        action: &ItemAction,
        value: f64,
    ) {
        let paint = match action {
            ItemAction::TakeColor(role) => {
                self.runs[run].colors[usize::from(*role == Role::Other)].map(Paint::Fixed)
            }
            ItemAction::Color(coloring) => {
                let id = state.property(target, Property::Id) as u64;
                let item = ItemSeed {
                    index: state.property(target, Property::Index) as u64,
                    seed: self.rule.seed.nth(self.number).nth(id),
                };
                state
                    .table_of(target)
                    .map(|table| coloring.pick(item, state.scene.written_count(table), |_| value))
            }
            _ => None,
        };
        paint
            .into_iter()
            .for_each(|paint| state.set_paint(target, paint));
    }
}

/// What happens before the clip begins holds nothing up.
fn pause(state: &mut State, seconds: f64) {
    if state.clip() >= 0.0 && seconds > 0.0 {
        let acting_time = state.acting_time();
        state
            .pauses
            .ask(seconds * state.scene.clock.second, state.time, acting_time);
    }
}

fn slow(state: &mut State, speed: f64, seconds: f64) {
    if state.clip() >= 0.0 {
        let paced = state.scene.pacing.clip_at(state.time);
        state
            .slow_motion
            .begin(paced, speed, seconds * state.scene.clock.second);
        // A pause of no length has the world ask again how far it is to run.
        let acting_time = state.acting_time();
        state.pauses.ask(0.0, state.time, acting_time);
    }
}
