//! The bodies that are alive, the timers that bring and take them, and what has happened so far.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use super::births::Waiting;
use super::exact::Exact;
use super::rigid::Rigid;
use super::solver::{Contact, Other, Solver, Watch};
use crate::color::Rgba;
use crate::error::{Diagnostic, Result};
use crate::geom::{TOUCHING, Vec2};
use crate::scene::{
    Body, Counted, LivePaint, Motion, Paint, Part, Scene, Side, SolverKind, Target, Trigger,
};

/// How often bodies that are gone for good without an exit of their own are looked for, Hz.
const SWEEP_RATE: f64 = 20.0;

/// What to keep for the caller.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub events: bool,
    pub cues: bool,
    /// Where each body was born or removed.
    pub places: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub time: f64,
    pub kind: EventKind,
    pub id: usize,
    pub other: Option<Other>,
    pub position: Vec2,
    pub speed: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    Hit,
    Exit,
    Spawn,
    Remove,
}

/// A sound to play.
#[derive(Clone, Copy, Debug)]
pub struct Cue {
    pub seconds: f64,
    /// Index into the scene's sounds.
    pub sound: usize,
    /// px/s.
    pub speed: f64,
}

/// A body at the world's present time.
pub struct Seen<'a> {
    pub id: usize,
    pub body: &'a Body,
    pub motion: Motion,
    pub color: Rgba,
}

pub(super) struct Member {
    pub id: usize,
    pub body: Body,
    pub is_alive: bool,
}

/// At one instant, timers run in this order, and before any contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Timer {
    /// Of the body with this id.
    Death(usize),
    Sweep,
    Emitter(usize),
    Spawns,
}

/// Live items and hits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub count: u64,
    pub hits: u64,
}

pub struct World<'a> {
    pub(super) scene: &'a Scene,
    pub(super) solver: Box<dyn Solver + 'a>,
    /// By slot, which is also the order of ids.
    pub(super) members: Vec<Member>,
    pub(super) time: f64,
    pub(super) is_removed: Vec<bool>,
    /// By the bits of their times, which sort as the times do.
    timers: BinaryHeap<Reverse<(u64, Timer)>>,
    next_id: usize,
    /// By emitter: the next body, and how many spots have been tried for it.
    pub(super) emitted: Vec<(u64, u64)>,
    /// By group.
    pub(super) spawned: Vec<u64>,
    pub(super) waiting: VecDeque<Waiting>,
    pub(super) is_retry_due: bool,
    /// By rule.
    pub(super) firings: Vec<u64>,
    /// Passing contacts, by id, that a body has shrunk out of. Until this time, touching again is the same hit.
    pub(super) reopened: BTreeMap<(usize, Other), f64>,
    pub(super) total: Tally,
    pub(super) group_tallies: Vec<Tally>,
    pub(super) obstacle_tallies: Vec<Tally>,
    /// By paint, then by id: the colours that pictures give.
    pictures: &'a [Vec<Rgba>],
    pub(super) record: Record,
    /// When a `stop` rule ends the scene, once one has fired.
    pub end: Option<f64>,
    pub events: Vec<Event>,
    pub cues: Vec<Cue>,
    pub(super) places: Vec<Vec2>,
}

impl<'a> World<'a> {
    pub(super) fn new(scene: &'a Scene, pictures: &'a [Vec<Rgba>], record: Record) -> World<'a> {
        let watch = watch(scene, record);
        let tables = scene
            .arena
            .obstacles
            .last()
            .map_or(0, |last| last.table + 1);
        let mut world = World {
            scene,
            solver: match scene.solver {
                SolverKind::Exact => Box::new(Exact::new(scene, watch)),
                SolverKind::Rigid => Box::new(Rigid::new(scene, watch)),
            },
            members: Vec::with_capacity(scene.bodies.len()),
            time: 0.0,
            is_removed: vec![false; scene.arena.obstacles.len()],
            timers: BinaryHeap::new(),
            next_id: 0,
            emitted: scene
                .emitters
                .iter()
                .map(|emitter| (emitter.first, 0))
                .collect(),
            spawned: vec![0; scene.groups.len()],
            waiting: VecDeque::new(),
            is_retry_due: false,
            firings: vec![0; scene.rules.len()],
            reopened: BTreeMap::new(),
            total: Tally::default(),
            group_tallies: vec![Tally::default(); scene.groups.len()],
            obstacle_tallies: vec![Tally::default(); tables],
            pictures,
            record,
            end: None,
            events: Vec::new(),
            cues: Vec::new(),
            places: Vec::new(),
        };
        for obstacle in scene.arena.obstacles.iter() {
            world.obstacle_tallies[obstacle.table].count += 1;
        }
        for body in scene.bodies.iter() {
            world.add(*body);
        }
        for emitter in 0..scene.emitters.len() {
            world.set_timer(0.0, Timer::Emitter(emitter));
        }
        if scene.arena.open_sides().next().is_some() {
            world.set_timer(world.next_tick(SWEEP_RATE), Timer::Sweep);
        }
        world
    }

    /// Runs to `until`: through the births and deaths at that very time, but not its contacts.
    pub fn advance(&mut self, until: f64) -> Result<()> {
        loop {
            let timer = self
                .timers
                .peek()
                .map(|&Reverse((bits, timer))| (f64::from_bits(bits), timer));
            let timer = timer.filter(|&(time, _)| time <= until);
            if let Some(contact) = self.solver.advance(timer.map_or(until, |timer| timer.0))? {
                self.time = contact.time;
                self.meet(contact);
            } else if let Some((time, timer)) = timer {
                self.timers.pop();
                self.time = time;
                self.ring(timer);
            } else {
                self.time = until;
                return Ok(());
            }
        }
    }

    pub fn scene(&self) -> &'a Scene {
        self.scene
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    /// In order of id.
    pub fn bodies(&self) -> impl Iterator<Item = Seen<'_>> {
        self.members
            .iter()
            .enumerate()
            .filter(|(_, member)| member.is_alive)
            .map(|(slot, Member { id, body, .. })| {
                let motion = self.solver.motion(slot, self.time);
                Seen {
                    id: *id,
                    body,
                    motion,
                    color: self.color(body.paint, *id, motion.velocity),
                }
            })
    }

    /// The index and colour of each obstacle that is still there.
    pub fn obstacles(&self) -> impl Iterator<Item = (usize, Rgba)> {
        let all = self.scene.arena.obstacles.iter().enumerate();
        all.filter(|&(index, _)| !self.is_removed[index])
            .map(|(index, one)| (index, self.color(one.paint, 0, Vec2::ZERO)))
    }

    /// How many bodies are alive, or items of one table.
    pub fn count(&self, of: Option<Counted>) -> u64 {
        self.tally(of).count
    }

    pub fn hits(&self, of: Option<Counted>) -> u64 {
        self.tally(of).hits
    }

    /// What the user should know about the run so far.
    pub fn warning(&self) -> Option<Diagnostic> {
        let (id, obstacle, time) = self.solver.first_pinch()?;
        let name = &self.scene.name;
        let seconds = time / self.scene.clock.second;
        let message = format!(
            "{name}: obstacle {obstacle} pinched body {id} at {seconds:.3} s, and let it through"
        );
        Some(Diagnostic {
            hint: "leave room for a body between a turning obstacle and what it passes".to_owned(),
            ..Diagnostic::warning(message)
        })
    }

    fn tally(&self, of: Option<Counted>) -> Tally {
        match of {
            None => self.total,
            Some(Counted::Group(group)) => self.group_tallies[group],
            Some(Counted::Obstacles(table)) => self
                .obstacle_tallies
                .get(table)
                .copied()
                .unwrap_or_default(),
        }
    }

    pub(super) fn color(&self, paint: Paint, id: usize, velocity: Vec2) -> Rgba {
        let index = match paint {
            Paint::Fixed(color) => return color,
            Paint::Live(index) => index as usize,
        };
        match &self.scene.paints[index] {
            LivePaint::Speed { map, min, max } => map.at((velocity.length() - min) / (max - min)),
            LivePaint::Time { map, period } => map.cycle(self.time / period),
            // Pictures are empty during the rehearsal that finds their colours.
            LivePaint::Picture { .. } => self
                .pictures
                .get(index)
                .and_then(|by_id| by_id.get(id))
                .copied()
                .unwrap_or_default(),
        }
    }

    /// A body's motion at the instant that changes to it take hold.
    pub(super) fn acting_motion(&self, slot: usize) -> Motion {
        self.solver.motion(slot, self.solver.acting_time(self.time))
    }

    pub(super) fn slot_of(&self, id: usize) -> Option<usize> {
        self.members
            .binary_search_by_key(&id, |member| member.id)
            .ok()
            .filter(|&slot| self.members[slot].is_alive)
    }

    pub(super) fn set_timer(&mut self, time: f64, timer: Timer) {
        self.timers.push(Reverse((time.to_bits(), timer)));
    }

    /// The next tick, after the present, of a clock that ticks `rate` times a second.
    pub(super) fn next_tick(&self, rate: f64) -> f64 {
        let per_unit = rate / self.scene.clock.second;
        ((self.time * per_unit + 1e-3).floor() + 1.0) / per_unit
    }

    pub(super) fn log(
        &mut self,
        kind: EventKind,
        slot: usize,
        other: Option<Other>,
        speed: Option<f64>,
    ) {
        if self.record.events {
            let other = other.map(|other| {
                if let Other::Body(slot) = other {
                    Other::Body(self.members[slot].id)
                } else {
                    other
                }
            });
            let id = self.members[slot].id;
            let position = self.solver.motion(slot, self.time).position;
            self.events.push(Event {
                time: self.time,
                kind,
                id,
                other,
                position,
                speed,
            });
        }
    }

    pub(super) fn add(&mut self, body: Body) {
        let id = self.next_id;
        self.next_id += 1;
        self.solver.insert(id, &body, self.time);
        self.total.count += 1;
        self.group_tallies[body.group as usize].count += 1;
        if body.lifetime.is_finite() {
            self.set_timer(self.time + body.lifetime, Timer::Death(id));
        }
        if self.record.places {
            self.places.push(body.start.position);
        }
        self.members.push(Member {
            id,
            body,
            is_alive: true,
        });
    }

    pub(super) fn remove(&mut self, slot: usize) {
        if !std::mem::take(&mut self.members[slot].is_alive) {
            return;
        }
        self.log(EventKind::Remove, slot, None, None);
        if self.record.places {
            self.places[self.members[slot].id] = self.solver.motion(slot, self.time).position;
        }
        self.total.count -= 1;
        self.group_tallies[self.members[slot].body.group as usize].count -= 1;
        self.solver.remove(slot);
    }

    pub(super) fn has_many_dead(&self) -> bool {
        self.members.len() as u64 > 2 * self.total.count + 256
    }

    fn ring(&mut self, timer: Timer) {
        match timer {
            Timer::Death(id) => self
                .slot_of(id)
                .into_iter()
                .for_each(|slot| self.remove(slot)),
            Timer::Sweep => {
                // Not one that is only just out: its exit, at this same instant, is still to come.
                for slot in 0..self.members.len() {
                    self.remove_if_gone(slot, -0.001);
                }
                self.set_timer(self.next_tick(SWEEP_RATE), Timer::Sweep);
            }
            Timer::Emitter(emitter) => self.emit(emitter),
            Timer::Spawns => self.retry_spawns(),
        }
        // Only between instants, since the order of events within one depends on the slots.
        if self.has_many_dead() {
            self.members.retain(|member| member.is_alive);
            self.solver.compact();
            let members = &self.members;
            let is_alive = |id| {
                members
                    .binary_search_by_key(&id, |member| member.id)
                    .is_ok()
            };
            self.timers
                .retain(|Reverse((_, timer))| !matches!(*timer, Timer::Death(id) if !is_alive(id)));
        }
    }

    fn meet(&mut self, contact: Contact) {
        let (Trigger::Exit, Other::Wall(side)) = (contact.kind, contact.other) else {
            return self.apply_rules(contact);
        };
        // Past one edge a body has left already; through a corner it leaves once.
        let motion = self.solver.motion(contact.slot, self.time);
        let is_first = self
            .scene
            .arena
            .open_sides()
            .filter(|&other| other != side)
            .all(|other| {
                let allowance = if (other as usize) < side as usize {
                    TOUCHING
                } else {
                    -TOUCHING
                };
                self.showing(contact.slot, &motion, other) > allowance
            });
        if is_first {
            self.apply_rules(contact);
        }
        self.remove_if_gone(contact.slot, TOUCHING);
    }

    /// How far a body still reaches over an edge into the canvas.
    fn showing(&self, slot: usize, motion: &Motion, side: Side) -> f64 {
        self.scene.arena.depth(side, motion.position)
            + self.members[slot].body.extent(side.inward(), motion.angle)
    }

    /// Gone means showing no more than `showing` at an open edge, and not coming back.
    fn remove_if_gone(&mut self, slot: usize, showing: f64) {
        if !self.members[slot].is_alive {
            return;
        }
        let motion = self.solver.motion(slot, self.time);
        let acceleration = self.members[slot].body.acceleration;
        if self.scene.arena.open_sides().any(|side| {
            let returns =
                motion.velocity.dot(side.inward()) > 0.0 || acceleration.dot(side.inward()) > 0.0;
            !returns && self.showing(slot, &motion, side) <= showing
        }) {
            self.remove(slot);
        }
    }
}

/// Contacts cost time, so the solver reports only those that something asks for.
fn watch(scene: &Scene, record: Record) -> Watch {
    let counters = || scene.captions.iter().flat_map(|caption| &caption.parts);
    let targets = |trigger| {
        scene
            .rules
            .iter()
            .filter(move |rule| rule.on == trigger)
            .map(|rule| rule.with)
    };
    Watch {
        hits: record.events
            || targets(Trigger::Hit).next().is_some()
            || counters().any(|part| matches!(part, Part::Hits(_))),
        passing_pairs: record.events
            || targets(Trigger::Hit)
                .any(|with| matches!(with, Target::Anything | Target::AnyBody | Target::Group(_)))
            || counters().any(|part| matches!(part, Part::Hits(None | Some(Counted::Group(_))))),
        enclosures: record.events
            || targets(Trigger::Exit)
                .any(|with| matches!(with, Target::AnyObstacle | Target::Obstacles(_))),
    }
}
