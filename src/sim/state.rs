//! The world at one instant. Bodies come, change and go through here, which keeps its parts in step.

use super::exact::Exact;
use super::log::{Event, EventKind, Log, Record};
use super::population::Population;
use super::rigid::Rigid;
use super::scenery::Scenery;
use super::solver::{Other, Solver};
use super::tallies::{Tallies, Tally};
use super::timers::{Timer, Timers};
use super::watch::watch;
use crate::color::Rgba;
use crate::geom::Vec2;
use crate::model::{Body, LivePaint, Motion, Obstacle, Paint, Scene, SolverKind, TableId};

/// A body at the present time.
pub struct BodyState<'a> {
    pub id: usize,
    pub body: &'a Body,
    pub motion: Motion,
    pub color: Rgba,
}

#[derive(Clone)]
pub struct State<'a> {
    pub scene: &'a Scene,
    pub(super) time: f64,
    /// Has the motion of the bodies, and the scenery.
    pub(super) solver: Box<dyn Solver<'a> + 'a>,
    pub(super) population: Population,
    pub(super) tallies: Tallies,
    pub(super) timers: Timers,
    pub(super) log: Log,
    /// By paint, then by id: the colours that pictures give. Empty during the prepass that finds them.
    picture_colors: &'a [Vec<Rgba>],
}

impl<'a> State<'a> {
    pub(super) fn new(
        scene: &'a Scene,
        picture_colors: &'a [Vec<Rgba>],
        record: Record,
    ) -> State<'a> {
        let watch = watch(scene, record);
        let mut state = State {
            scene,
            time: 0.0,
            solver: match scene.solver {
                SolverKind::Exact => Box::new(Exact::new(scene, watch)),
                SolverKind::Rigid => Box::new(Rigid::new(scene, watch)),
            },
            population: Population::with_capacity(scene.bodies.len()),
            tallies: Tallies::new(scene),
            timers: Timers::default(),
            log: Log {
                record,
                ..Log::default()
            },
            picture_colors,
        };
        for body in &scene.bodies {
            state.add(*body);
        }
        state
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    /// In order of id.
    pub fn bodies(&self) -> impl Iterator<Item = BodyState<'_>> {
        self.population.living().map(|(slot, member)| {
            let motion = self.motion(slot);
            let color = self.color(member.body.paint, member.id, motion.velocity);
            BodyState {
                id: member.id,
                body: &member.body,
                motion,
                color,
            }
        })
    }

    /// Those that are still there, with their indexes.
    pub fn obstacles(&self) -> impl Iterator<Item = (usize, &Obstacle)> {
        self.scenery().obstacles()
    }

    pub fn obstacle_color(&self, index: usize) -> Rgba {
        self.color(self.scenery().obstacle(index).paint, 0, Vec2::ZERO)
    }

    /// That of one table, or of all bodies.
    pub fn tally(&self, table: Option<TableId>) -> Tally {
        self.tallies.get(table)
    }

    pub(super) fn scenery(&self) -> &Scenery<'a> {
        self.solver.scenery()
    }

    pub(super) fn body_color(&self, slot: usize) -> Rgba {
        let paint = self.population.body(slot).paint;
        self.color(paint, self.population.id(slot), self.motion(slot).velocity)
    }

    fn color(&self, paint: Paint, id: usize, velocity: Vec2) -> Rgba {
        let index = match paint {
            Paint::Fixed(color) => return color,
            Paint::Live(index) => index as usize,
        };
        match &self.scene.paints[index] {
            LivePaint::Speed { map, min, max } => map.at((velocity.length() - min) / (max - min)),
            LivePaint::Time { map, period } => map.cycle(self.time / period),
            LivePaint::Picture { .. } => {
                let color = self
                    .picture_colors
                    .get(index)
                    .and_then(|by_id| by_id.get(id));
                color.copied().unwrap_or_default()
            }
        }
    }

    pub(super) fn motion(&self, slot: usize) -> Motion {
        self.solver.motion(slot, self.time)
    }

    /// The instant at which a change made now takes hold.
    pub(super) fn acting_time(&self) -> f64 {
        self.solver.acting_time(self.time)
    }

    /// A body's motion at the acting time.
    pub(super) fn acting_motion(&self, slot: usize) -> Motion {
        self.solver.motion(slot, self.acting_time())
    }

    /// Sets a timer for the next tick, after the present, of a clock that ticks `rate` times a second.
    pub(super) fn set_timer_for_tick(&mut self, rate: f64, timer: Timer) {
        let ticks_per_unit = rate / self.scene.clock.second;
        let tick = (self.time * ticks_per_unit + 1e-3).floor() + 1.0;
        self.timers.set(tick / ticks_per_unit, timer);
    }

    /// `other` with a body named by its id, and not by its slot.
    pub(super) fn by_id(&self, other: Other) -> Other {
        match other {
            Other::Body(slot) => Other::Body(self.population.id(slot)),
            Other::Wall(_) | Other::Obstacle(_) => other,
        }
    }

    /// `None` for a wall.
    pub(super) fn table_of(&self, other: Other) -> Option<TableId> {
        match other {
            Other::Body(slot) => Some(self.population.body(slot).table_id()),
            Other::Obstacle(index) => {
                Some(TableId::Obstacles(self.scenery().obstacle(index).table))
            }
            Other::Wall(_) => None,
        }
    }

    pub(super) fn log_event(
        &mut self,
        kind: EventKind,
        slot: usize,
        other: Option<Other>,
        speed: Option<f64>,
    ) {
        if self.log.record.events {
            let event = Event {
                time: self.time,
                kind,
                id: self.population.id(slot),
                other: other.map(|other| self.by_id(other)),
                position: self.motion(slot).position,
                speed,
            };
            self.log.events.push(event);
        }
    }

    /// Returns its slot.
    pub(super) fn add(&mut self, body: Body) -> usize {
        let slot = self.population.add(body);
        let id = self.population.id(slot);
        self.solver.insert(id, &body, self.time);
        self.tallies.join(body.table_id());
        if body.lifetime.is_finite() {
            self.timers.set(self.time + body.lifetime, Timer::Death(id));
        }
        if self.log.record.positions {
            self.log.positions.push(body.start.position);
        }
        slot
    }

    /// Gives a body another size, mass or motion.
    pub(super) fn update(&mut self, slot: usize, body: Body, motion: Motion) {
        *self.population.body_mut(slot) = body;
        self.solver.update(slot, &body, motion, self.time);
    }

    pub(super) fn move_to_table(&mut self, slot: usize, table: usize) {
        let body = self.population.body_mut(slot);
        self.tallies.leave(body.table_id());
        body.table = table as u32;
        self.tallies.join(body.table_id());
    }

    /// Does nothing to a body that is gone already.
    pub(super) fn remove(&mut self, slot: usize) {
        if !self.population.is_alive(slot) {
            return;
        }
        self.population.remove(slot);
        self.log_event(EventKind::Remove, slot, None, None);
        if self.log.record.positions {
            self.log.positions[self.population.id(slot)] = self.motion(slot).position;
        }
        self.tallies.leave(self.population.body(slot).table_id());
        self.solver.remove(slot);
    }

    /// `by` is the slot of the body that caused it.
    pub(super) fn remove_obstacle(&mut self, index: usize, by: usize) {
        if self.scenery().is_removed(index) {
            return;
        }
        self.tallies
            .leave(TableId::Obstacles(self.scenery().obstacle(index).table));
        self.solver.remove_obstacle(index);
        self.log_event(EventKind::Remove, by, Some(Other::Obstacle(index)), None);
    }

    /// Closes up the slots of removed bodies. The order of events within an instant depends on the slots, so this is
    /// only for between instants.
    pub(super) fn compact(&mut self) {
        self.population.compact();
        self.solver.compact();
        self.timers.retain(|timer| match timer {
            Timer::Death(id) => self.population.slot_of(id).is_some(),
            _ => true,
        });
    }
}
