//! The world at one instant. The other files of this folder change it, and keep its parts in step.

use super::slow_motion::SlowMotion;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::OnceLock;

use carom_base::error::{Diagnostic, Error};
use carom_base::geom::{Vec2, Wrap};
use carom_model::{
    Aggregate, Dimension, Fault, History, Item, Motion, Obstacle, Scene, TableId, VarRows,
};
use carom_physics::{ContactTarget, Scenery, Solver};

use super::loads::Mechanics;
use super::pauses::Pauses;
use super::population::Population;
use super::swelling::Swelling;
use super::tallies::{Tallies, Tally};
use super::totals::RunningTotal;
use crate::log::{Event, EventKind, Log, Record};
use crate::prepass_results::PrepassResults;
use crate::rosters::Rosters;
use crate::timers::{ItemId, Timer, Timers};
use crate::visuals::Visuals;

/// Something that a rule may be waiting for.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Born(Item),
    /// It has become a member of another table.
    Joined(Item),
    Removed(Item),
    Var(Item, u32),
    /// It has bounced, or a rule has changed something of it but a var.
    Moved(Item),
}

/// How often one rule has fired, and when it first and last did.
#[derive(Clone, Copy, Default)]
pub struct Firings {
    pub count: u64,
    pub first: Option<f64>,
    pub last: Option<f64>,
    /// The last firing, in the time of the clip.
    pub last_clip: Option<f64>,
}

#[derive(Clone)]
pub struct State {
    pub scene: Arc<Scene>,
    pub(crate) time: f64,
    /// The time of the clip that it was last advanced to.
    pub(crate) shown_clip: f64,
    pub(crate) pauses: Pauses,
    pub(crate) slow_motion: SlowMotion,
    /// `None` unless it is to be drawn.
    pub(crate) visuals: Option<Box<Visuals>>,
    /// While rules and births act, formulas read the motion at the acting time.
    pub(crate) is_acting: bool,
    /// Has the motion of the bodies, and the scenery.
    pub(crate) solver: Box<dyn Solver>,
    /// For the forces at time 0: a copy of the solver that has begun to run, and its number of slots.
    pub(crate) started_solver: OnceLock<(Box<dyn Solver>, usize)>,
    pub(crate) population: Population,
    pub(crate) mechanics: Mechanics,
    /// By id: the radius that a body is to take once there is room for it in place.
    pub(crate) waiting_growth: BTreeMap<usize, f64>,
    pub(crate) is_growth_planned: bool,
    /// By id.
    pub(crate) swellings: BTreeMap<usize, Swelling>,
    pub(crate) is_swelling_planned: bool,
    /// The ids of each owner and part; and of the owners that have still to get theirs.
    pub(crate) parts: BTreeSet<(usize, usize)>,
    pub(crate) awaiting_parts: Vec<usize>,
    pub(crate) tallies: Tallies,
    pub(crate) timers: Timers,
    pub(crate) log: Log,
    pub(crate) gravity: Vec2,
    /// The values of the scene's vars.
    pub(crate) vars: Vec<f64>,
    pub(crate) obstacle_vars: VarRows,
    pub(crate) obstacle_histories: Vec<History>,
    /// By rule.
    pub(crate) firings: Vec<Firings>,
    pub(crate) rosters: Rosters,
    /// By the id of the aggregate.
    pub(crate) totals: BTreeMap<usize, RunningTotal>,
    /// Those among them that are kept only for an instant.
    pub(crate) held_totals: Vec<Arc<Aggregate>>,
    /// The changes that the rules have not seen yet; `None` if no rule waits for any.
    pub(crate) changes: Option<Vec<Change>>,
    pub(crate) prepass_results: Arc<PrepassResults>,
    /// The warning about the first live value that was not finite.
    pub(crate) hidden_warning: OnceLock<Diagnostic>,
}

impl State {
    /// A state that the scene's obstacles and bodies have still to join.
    pub(crate) fn empty(
        scene: &Arc<Scene>,
        prepass_results: &Arc<PrepassResults>,
        record: Record,
        solver: Box<dyn Solver>,
    ) -> State {
        let running = scene.tracked.running.iter();
        State {
            scene: scene.clone(),
            time: 0.0,
            shown_clip: scene.pacing.clip_at(0.0),
            pauses: Pauses::default(),
            slow_motion: SlowMotion::default(),
            visuals: record.visuals.then(|| Box::new(Visuals::new(scene))),
            is_acting: false,
            solver,
            started_solver: OnceLock::new(),
            population: Population::with_capacity(scene.bodies.len()),
            mechanics: Mechanics::new(scene),
            waiting_growth: BTreeMap::new(),
            is_growth_planned: false,
            swellings: BTreeMap::new(),
            is_swelling_planned: false,
            parts: BTreeSet::new(),
            awaiting_parts: Vec::new(),
            tallies: Tallies::new(scene),
            timers: Timers::default(),
            log: Log {
                record,
                ..Log::default()
            },
            gravity: scene.physics.gravity,
            vars: scene.vars.clone(),
            obstacle_vars: scene.obstacle_vars.clone(),
            obstacle_histories: vec![History::starting(0.0); scene.arena.obstacles.len()],
            firings: vec![Firings::default(); scene.rules.len()],
            rosters: Rosters::new(scene),
            held_totals: Vec::new(),
            totals: running
                .map(|aggregate| (aggregate.id, RunningTotal::new(aggregate.clone())))
                .collect(),
            changes: scene
                .rules
                .iter()
                .any(|rule| rule.trigger.partner().is_none())
                .then(Vec::new),
            prepass_results: prepass_results.clone(),
            hidden_warning: OnceLock::new(),
        }
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    /// The simulated time as formulas and commands give it.
    pub fn time_in_units(&self) -> f64 {
        self.scene.units.to_scene(Dimension::TIME, self.time)
    }

    /// The time of the clip, in the scene's unit.
    pub fn clip(&self) -> f64 {
        if self.is_acting {
            self.running_clip()
        } else {
            self.shown_clip
        }
    }

    pub(crate) fn running_clip(&self) -> f64 {
        self.unpaused_clip() + self.pauses.total
    }

    fn unpaused_clip(&self) -> f64 {
        self.slow_motion
            .clip_at(self.scene.pacing.clip_at(self.time))
    }

    /// The clock of sparks, and of the drawings that rules leave. It keeps the world's pace, but runs on in a pause.
    pub fn effect_time(&self) -> f64 {
        let simulated = self.time - self.scene.pacing.time_at(0.0);
        self.clip() - (self.unpaused_clip() - simulated)
    }

    /// A time between two frames is a sample of the later one.
    pub fn frame(&self) -> f64 {
        (self.clip() * self.scene.clock.frames_per_unit() - 1e-6).ceil() + 0.0
    }

    /// The obstacles that are still there, with their indexes.
    pub fn obstacles(&self) -> impl Iterator<Item = (usize, &Obstacle)> {
        self.scenery().obstacles()
    }

    /// The direction of gravity, or with none the bottom of the canvas.
    pub fn down(&self) -> Vec2 {
        if self.gravity == Vec2::ZERO {
            Vec2::X.perp()
        } else {
            self.gravity.direction()
        }
    }

    /// So far, in a run that records them.
    pub fn hits(&self) -> u64 {
        self.log.hits
    }

    /// By rule: how often it has fired.
    pub fn firing_counts(&self) -> impl Iterator<Item = u64> {
        self.firings.iter().map(|firings| firings.count)
    }

    /// The tally of one table, or of all bodies.
    pub fn tally(&self, table: Option<TableId>) -> Tally {
        self.tallies.get(table)
    }

    pub(crate) fn scenery(&self) -> &Scenery {
        self.solver.scenery()
    }

    #[inline]
    pub fn wrap(&self) -> Wrap {
        self.scene.arena.wrap
    }

    /// Where the canvas wraps, its position may be laps away.
    pub(crate) fn motion(&self, slot: usize) -> Motion {
        self.solver.motion(slot, self.time)
    }

    /// The instant at which a change made now takes hold.
    pub(crate) fn acting_time(&self) -> f64 {
        self.solver.acting_time(self.time)
    }

    /// The instant that formulas read.
    pub(crate) fn reading_time(&self) -> f64 {
        if self.is_acting {
            self.acting_time()
        } else {
            self.time
        }
    }

    /// A body's motion at the acting time.
    pub(crate) fn acting_motion(&self, slot: usize) -> Motion {
        self.solver.motion(slot, self.acting_time())
    }

    /// Sets a timer for the next tick, after the present, of a clock that ticks `rate` times a second.
    pub(crate) fn set_timer_for_tick(&mut self, rate: f64, timer: Timer) {
        let ticks_per_unit = rate / self.scene.clock.second;
        let tick = (self.time * ticks_per_unit + 1e-3).floor() + 1.0;
        self.timers.set(tick / ticks_per_unit, timer);
    }

    /// `other` with a body named by its id, and not by its slot.
    pub(crate) fn by_id(&self, other: ContactTarget) -> ContactTarget {
        match other {
            ContactTarget::Body(slot) => ContactTarget::Body(self.population.id(slot)),
            ContactTarget::Wall(_) | ContactTarget::Obstacle(_) => other,
        }
    }

    pub(crate) fn id_of(&self, item: Item) -> ItemId {
        match item {
            Item::Body(slot) => ItemId::Body(self.population.id(slot)),
            Item::Obstacle(index) => ItemId::Obstacle(index),
            _ => ItemId::Scene,
        }
    }

    /// `None` if it is gone.
    pub(crate) fn item_of(&self, id: ItemId) -> Option<Item> {
        match id {
            ItemId::Scene => Some(Item::None),
            ItemId::Body(id) => self.population.slot_of(id).map(Item::Body),
            ItemId::Obstacle(index) => {
                Some(Item::Obstacle(index)).filter(|&item| self.is_present(item))
            }
        }
    }

    pub(crate) fn is_present(&self, item: Item) -> bool {
        match item {
            Item::Body(slot) => self.population.is_alive(slot),
            Item::Obstacle(index) => !self.scenery().is_removed(index),
            _ => false,
        }
    }

    /// `None` for a wall.
    pub(crate) fn table_of(&self, item: Item) -> Option<TableId> {
        match item {
            Item::Body(slot) => Some(self.population.body(slot).table_id()),
            Item::Obstacle(index) => Some(self.scenery().obstacle(index).table_id()),
            _ => None,
        }
    }

    pub(crate) fn log_event(
        &mut self,
        kind: EventKind,
        slot: usize,
        other: Option<ContactTarget>,
        speed: Option<f64>,
    ) {
        if self.log.record.events {
            let event = Event {
                time: self.time,
                kind,
                id: Some(self.population.id(slot)),
                other: other.map(|other| self.by_id(other)),
                position: self.wrap().on_canvas(self.motion(slot).position),
                speed,
            };
            self.log.events.push(event);
        }
    }

    /// The scene's name, the time and `what`, and then for whom.
    pub(crate) fn describe(&self, what: &str, id: ItemId) -> String {
        let whom = match id {
            ItemId::Scene => String::new(),
            ItemId::Body(id) => format!(", for body {id}"),
            ItemId::Obstacle(index) => format!(", for obstacle {index}"),
        };
        format!(
            "{}: at {}, {what}{whom}",
            self.scene.name,
            self.scene
                .units
                .spell_time(self.time / self.scene.clock.second, 3)
        )
    }

    pub(crate) fn failure(&self, fault: &Fault, id: ItemId) -> Error {
        Error::failed(self.describe(&fault.message(), id)).hint(fault.hint())
    }
}
