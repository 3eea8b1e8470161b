//! The balls of the exact solver at the present time. The solver's other parts are handed them.

use std::sync::Arc;

use carom_base::geom::{TOUCHING, Vec2, Wrap};
use carom_model::{Arena, SolverSetup, TableId};

use super::geometry::path::Path;
use super::queue::{Prediction, PredictionKind};
use crate::solver::Watch;

/// The height of a resting ball's hop, px.
pub const HOP: f64 = 1e-4;

/// After this many contacts in a row with no room between, they are elastic and no longer hits.
pub const SQUEEZED: u32 = 32;

#[derive(Clone)]
pub struct Balls {
    pub setup: Arc<SolverSetup>,
    pub watch: Watch,
    pub wrap: Wrap,
    pub now: f64,
    /// By slot, as are `states` and `details`.
    pub paths: Vec<Path>,
    pub states: Vec<Ball>,
    pub details: Vec<BallDetails>,
    /// Counts changes of path, of any ball.
    pub changes: u64,
    pub top_speed: f64,
    /// Contacts so far of balls that had no room.
    pub squeezed_contacts: u64,
}

/// What a collision reads of a ball besides its path, in one cache line.
#[repr(align(64))]
#[derive(Clone)]
pub struct Ball {
    /// The next event other than a crossing.
    pub next: Prediction,
    /// Infinite if it is fixed.
    pub mass: f64,
    pub restitution: f64,
    pub last_contact: f64,
    /// The solver's count of changes when this path last changed, and when the partner in `next` was found.
    pub changed_at: u64,
    pub paired_at: u64,
    /// Contacts in a row with next to no room between them.
    pub tight_contacts: u32,
    /// Hops on level ground since it was nudged by a resting neighbour; 0 if it was not.
    pub hops_since_nudge: u8,
    /// The ball's last contact was a resting one.
    pub is_settled: bool,
    pub passes: bool,
    pub is_alive: bool,
    /// Links or forces give it a new path at each kick.
    pub gets_kicks: bool,
}

impl Ball {
    pub fn is_fixed(&self) -> bool {
        self.mass == f64::INFINITY
    }
}

/// What is seldom read.
#[derive(Clone)]
pub struct BallDetails {
    pub id: usize,
    pub table: TableId,
    pub born: f64,
    /// The ball's angle at the time `turned_at`.
    pub angle: f64,
    pub turned_at: f64,
    pub spin: f64,
    /// How much smaller than its body a jam has made it, px.
    pub shrinkage: f64,
    pub through: Option<Through>,
    /// Bounces in a row off a closing surface, at the speed limit and with next to no room.
    pub wound_up: u32,
    /// The kind, obstacle and time of its last event with a passable line, which a joint could repeat.
    pub last_sensed: Option<(PredictionKind, u32, f64)>,
}

/// A ball is being let through a moving obstacle.
#[derive(Clone)]
pub struct Through {
    /// More than one where it was pinched by a corner, or by two obstacles at once.
    pub pieces: Vec<usize>,
    /// Until this time, touching them does not count.
    pub until: f64,
}

impl Balls {
    pub fn new(setup: &Arc<SolverSetup>, watch: Watch) -> Balls {
        Balls {
            setup: setup.clone(),
            watch,
            wrap: setup.arena.wrap,
            now: 0.0,
            paths: Vec::with_capacity(setup.body_count),
            states: Vec::with_capacity(setup.body_count),
            details: Vec::with_capacity(setup.body_count),
            changes: 0,
            top_speed: 0.0,
            squeezed_contacts: 0,
        }
    }

    /// The time between two kicks.
    pub fn kick_time(&self) -> f64 {
        self.setup.second / (carom_model::KICKS_PER_SECOND * f64::from(self.setup.precision))
    }

    pub fn is_in_grid(&self, ball: usize) -> bool {
        self.states[ball].is_alive && (!self.states[ball].passes || self.watch.passing_pairs)
    }

    pub fn ignore_each_other(&self, ball: usize, other: usize) -> bool {
        !self.setup.ignores.is_empty()
            && self
                .setup
                .ignores
                .has(self.details[ball].table, self.details[other].table)
    }

    /// A ball's path from now, by whole laps to where it meets piece number `index`.
    pub fn path_at_piece(&self, slot: usize, arena: &Arena, index: usize) -> Path {
        let path = self.paths[slot].from(self.now);
        if !self.wrap.is_on() {
            return path;
        }
        let (owner, piece) = arena.pieces[index];
        let obstacle = &arena.obstacles[owner];
        // It may touch one piece on two sides of a seam, and then meets it on the side that it closes on.
        let misfit = |path: &Path| {
            let gap = obstacle.gap(piece, path.position, self.now);
            let opening =
                (path.velocity - obstacle.velocity_at(path.position, self.now)).dot(gap.normal);
            (gap.distance - path.radius).max(0.0) + if opening > 0.0 { TOUCHING } else { 0.0 }
        };
        let all = arena.shifts(path.position).map(|shift| path.shifted(shift));
        all.min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
            .unwrap_or(path)
    }

    /// Makes the events that other balls have with this one stale.
    pub fn note_change(&mut self, ball: usize) {
        self.changes += 1;
        self.states[ball].changed_at = self.changes;
    }

    /// The deepest overlap that is an ordinary contact, px.
    pub fn slack(&self) -> f64 {
        // A contact's time is rounded, so fast balls meet less exactly late in a long run.
        TOUCHING + self.now * self.top_speed * 1e-15
    }

    /// Brings a ball's path up to the present, and counts the contact.
    pub fn begin_contact(&mut self, slot: usize, closing: f64) {
        self.paths[slot] = self.paths[slot].from(self.now);
        let ball = &mut self.states[slot];
        ball.tight_contacts = if closing * (self.now - ball.last_contact) < TOUCHING {
            ball.tight_contacts.saturating_add(1)
        } else {
            0
        };
        ball.last_contact = self.now;
        self.squeezed_contacts += u64::from(ball.tight_contacts > SQUEEZED);
        self.note_change(slot);
    }

    pub fn end_contact(&mut self, slot: usize, velocity: Vec2, is_resting: bool) {
        self.paths[slot].velocity = velocity;
        self.states[slot].is_settled = is_resting;
        self.top_speed = self.top_speed.max(taxicab(velocity));
    }

    /// For a ball that has no room at all.
    pub fn shrink(&mut self, slot: usize) {
        let shrinkage = (2.0 * HOP).min(self.paths[slot].radius / 1000.0);
        self.paths[slot].radius -= shrinkage;
        self.details[slot].shrinkage += shrinkage;
    }

    /// The size of the normal impulse that has changed a ball's velocity from `before`.
    pub fn impulse(&self, slot: usize, before: Vec2, normal: Vec2) -> f64 {
        self.states[slot].mass * (self.paths[slot].velocity - before).dot(normal).abs()
    }
}

pub fn taxicab(vector: Vec2) -> f64 {
    vector.x.abs() + vector.y.abs()
}
