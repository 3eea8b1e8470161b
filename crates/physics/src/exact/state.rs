//! What the exact solver knows of its balls.

use std::sync::Arc;

use carom_base::geom::TOUCHING;
use carom_model::{KICKS_PER_SECOND, SolverSetup, TableId};

use super::driving::Driving;
use super::grid::Grid;
use super::path::Path;
use super::queue::{Prediction, PredictionKind, Queue};
use crate::scenery::Scenery;
use crate::solver::{Pinch, Watch};

#[derive(Clone)]
pub struct Exact {
    pub setup: Arc<SolverSetup>,
    pub watch: Watch,
    /// By slot, as are `balls` and `details`.
    pub paths: Vec<Path>,
    pub balls: Vec<Ball>,
    pub details: Vec<BallDetails>,
    pub driving: Driving,
    pub grid: Grid,
    pub queue: Queue,
    /// The grid and queue are built when they are next needed.
    pub needs_rebuild: bool,
    /// An obstacle has changed, so every ball's next event may be wrong.
    pub needs_predicting: bool,
    pub scenery: Scenery,
    pub now: f64,
    /// The latest event so far. Events that leave the motion alone have happened if they are not after it.
    pub last_handled: Prediction,
    /// The last contact. A rule that leaves its bodies still closing makes them bounce again at once, which is
    /// not another hit.
    pub last_bounce: Prediction,
    /// Counts changes of path, of any ball.
    pub changes: u64,
    pub top_speed: f64,
    /// Effort spent, in looks, and the time at which the allowance is renewed.
    pub effort: u64,
    pub renewal: f64,
    /// Contacts so far of balls that had no room.
    pub squeezed_contacts: u64,
    pub first_pinch: Option<Pinch>,
    pub neighbours: Vec<u32>,
    /// Events that are due soon, and whose memory is being fetched.
    pub prefetched: [Prediction; 2],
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
    /// Its last contact was a resting one.
    pub is_settled: bool,
    pub passes: bool,
    pub is_alive: bool,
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
    /// Its angle at the time `turned_at`.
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

impl Exact {
    pub fn new(setup: &Arc<SolverSetup>, watch: Watch) -> Exact {
        Exact {
            setup: setup.clone(),
            watch,
            paths: Vec::with_capacity(setup.body_count),
            balls: Vec::with_capacity(setup.body_count),
            details: Vec::with_capacity(setup.body_count),
            driving: Driving {
                kick: setup.second / (KICKS_PER_SECOND * f64::from(setup.precision)),
                ..Driving::default()
            },
            grid: Grid::new(Vec::new(), setup.size),
            queue: Queue::new(0),
            needs_rebuild: true,
            needs_predicting: false,
            scenery: Scenery::new(setup),
            now: 0.0,
            last_handled: Prediction::new(0.0, PredictionKind::Crossing, 0, 0),
            last_bounce: Prediction::NEVER,
            changes: 0,
            top_speed: 0.0,
            effort: 0,
            renewal: setup.second,
            squeezed_contacts: 0,
            first_pinch: None,
            neighbours: Vec::new(),
            prefetched: [Prediction::NEVER; 2],
        }
    }

    pub fn is_in_grid(&self, ball: usize) -> bool {
        self.balls[ball].is_alive && (!self.balls[ball].passes || self.watch.passing_pairs)
    }

    pub fn ignore_each_other(&self, ball: usize, other: usize) -> bool {
        !self.setup.ignores.is_empty()
            && self
                .setup
                .ignores
                .has(self.details[ball].table, self.details[other].table)
    }

    /// Makes the events that other balls have with this one stale.
    pub fn note_change(&mut self, ball: usize) {
        self.changes += 1;
        self.balls[ball].changed_at = self.changes;
    }

    pub fn rebuild_grid(&mut self) {
        let members: Vec<usize> = (0..self.balls.len())
            .filter(|&ball| self.is_in_grid(ball))
            .collect();
        self.grid = Grid::new(
            members
                .iter()
                .map(|&ball| self.paths[ball].radius)
                .collect(),
            self.setup.size,
        );
        for ball in members {
            self.grid.insert(
                ball,
                self.paths[ball].position_at(self.now),
                self.paths[ball].radius,
            );
        }
    }

    /// The deepest overlap that is an ordinary contact, px.
    pub fn slack(&self) -> f64 {
        // A contact's time is rounded, so fast balls meet less exactly late in a long run.
        TOUCHING + self.now * self.top_speed * 1e-15
    }
}
