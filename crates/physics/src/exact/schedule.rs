//! Finds each ball's next event, and keeps those in order of time.

use carom_base::geom::{Rect, Vec2};
use carom_model::Side;

use super::balls::Balls;
use super::budget::Budget;
use super::geometry::grid::Grid;
use super::geometry::path::{Path, time_of_touch, time_to_cross};
use super::geometry::search::Search;
use super::obstacles::{search_obstacles, window};
use super::queue::Queue;
use super::queue::{Prediction, PredictionKind};
use crate::collision::time_to_close;
use crate::scenery::Scenery;
use carom_base::error::Result;
use carom_model::SolverSetup;

/// One step of an iterative search costs about this many looks at a neighbour.
const LOOKS_PER_STEP: u64 = 10;

#[derive(Clone)]
pub struct Schedule {
    pub grid: Grid,
    pub queue: Queue,
    pub budget: Budget,
    /// The grid and queue are built when they are next needed.
    pub needs_rebuild: bool,
    /// An obstacle has changed, so every ball's next event may be wrong.
    pub needs_predicting: bool,
    /// The latest event so far. Events that leave the motion alone have happened if they are not after it.
    pub last_handled: Prediction,
    /// The most neighbours that a search has found touching its ball, since this was last set to 0.
    pub most_touching: u32,
    /// Kept for its memory.
    neighbours: Vec<u32>,
}

impl Schedule {
    pub fn new(setup: &SolverSetup) -> Schedule {
        Schedule {
            grid: Grid::new(Vec::new(), setup.size, setup.arena.wrap),
            queue: Queue::new(0),
            budget: Budget::new(setup.second),
            needs_rebuild: true,
            needs_predicting: false,
            last_handled: Prediction::new(0.0, PredictionKind::Crossing, 0, 0),
            most_touching: 0,
            neighbours: Vec::new(),
        }
    }

    /// Predicts all events afresh, if a change has made that necessary.
    pub fn refresh(&mut self, balls: &mut Balls, scenery: &Scenery) -> Result<()> {
        if self.needs_rebuild {
            self.rebuild_grid(balls);
            self.queue = Queue::new(balls.states.len() + balls.states.len() / 2 + 16);
        } else if !self.needs_predicting {
            return Ok(());
        }
        self.needs_rebuild = false;
        self.needs_predicting = false;
        for ball in 0..balls.states.len() {
            if balls.states[ball].is_alive {
                self.predict(balls, scenery, ball);
                let event = Prediction::new(balls.now, PredictionKind::Recheck, ball, 0);
                self.budget.check(balls, scenery, event)?;
            }
        }
        Ok(())
    }

    pub fn rebuild_grid(&mut self, balls: &Balls) {
        let members: Vec<usize> = (0..balls.states.len())
            .filter(|&ball| balls.is_in_grid(ball))
            .collect();
        self.grid = Grid::new(
            members
                .iter()
                .map(|&ball| balls.paths[ball].radius)
                .collect(),
            balls.setup.size,
            balls.wrap,
        );
        for ball in members {
            self.grid.insert(
                ball,
                balls.paths[ball].position_at(balls.now),
                balls.paths[ball].radius,
            );
        }
    }

    pub fn predict(&mut self, balls: &mut Balls, scenery: &Scenery, ball: usize) {
        let arena = scenery.arena();
        let path = balls.paths[ball];
        let mut next = Prediction::NEVER;
        for side in Side::ALL {
            let depth = arena.depth(side, path.position);
            let inward = side.inward();
            let rate = path.velocity.dot(inward);
            let press = -path.acceleration.dot(inward);
            if arena.walls[side as usize].is_some() {
                let time = path.since + time_to_close(depth - path.radius, rate, press);
                next = next.min(Prediction::new(
                    time.max(balls.now),
                    PredictionKind::Wall,
                    ball,
                    side as usize,
                ));
            } else if arena.is_open(side) {
                let time = path.since + time_to_cross(depth + path.radius, rate, press);
                let exit = Prediction::new(time, PredictionKind::LeavesCanvas, ball, side as usize);
                if exit > self.last_handled {
                    next = next.min(exit);
                }
            }
        }
        // Its path ends at the next kick, so there is no use in looking much further.
        if balls.states[ball].gets_kicks {
            next = next.min(Prediction::new(
                balls.now + 2.0 * balls.kick_time(),
                PredictionKind::Recheck,
                ball,
                0,
            ));
        }
        balls.states[ball].next = next;
        self.search_neighbours(balls, ball, None);
        if !scenery.arena().pieces.is_empty() && !balls.states[ball].is_fixed() {
            let steps = search_obstacles(balls, scenery, self.last_handled, ball);
            self.budget.effort = self.budget.effort.saturating_add(steps * LOOKS_PER_STEP);
        }
        self.enqueue(balls, ball);
    }

    pub fn cross(&mut self, balls: &mut Balls, ball: usize, side: Side) {
        self.grid.cross(ball, side);
        self.search_neighbours(balls, ball, Some(side));
        self.enqueue(balls, ball);
    }

    fn enqueue(&mut self, balls: &Balls, ball: usize) {
        let (time, side) = self.grid.next_crossing(ball, &balls.paths[ball], balls.now);
        self.queue.set(
            ball,
            balls.states[ball].next.min(Prediction::new(
                time,
                PredictionKind::Crossing,
                ball,
                side as usize,
            )),
        );
    }

    fn search_neighbours(&mut self, balls: &mut Balls, ball: usize, crossed: Option<Side>) {
        let path = balls.paths[ball];
        let mut neighbours = std::mem::take(&mut self.neighbours);
        neighbours.clear();
        self.grid
            .neighbours(ball, path.radius, crossed, &mut neighbours);
        self.budget.effort += neighbours.len() as u64;
        let own = path.position_at(balls.now);
        let relative_to = |balls: &Balls, other: usize| path.relative_to(&balls.paths[other]);
        let nearest = |balls: &Balls, other: usize| {
            let offset = own - balls.paths[other].position_at(balls.now);
            relative_to(balls, other).shifted(balls.wrap.shortening(offset))
        };
        if !balls.wrap.is_on() {
            self.search_pairs(balls, ball, &neighbours, relative_to);
        } else if !self.grid.is_coarse() {
            self.search_pairs(balls, ball, &neighbours, nearest);
        } else {
            neighbours.retain(|&other| other as usize != ball);
            let wrap = balls.wrap;
            for laps in wrap.laps_into(
                Rect::around(Vec2::ZERO, 0.0),
                Rect::of([wrap.periods * -1.5, wrap.periods * 1.5]),
            ) {
                self.search_pairs(balls, ball, &neighbours, |balls, other| {
                    nearest(balls, other).shifted(wrap.shift(laps))
                });
            }
        }
        self.neighbours = neighbours;
    }

    /// `relative_to` gives the ball's path as seen from a neighbour.
    #[inline(always)]
    fn search_pairs(
        &mut self,
        balls: &mut Balls,
        ball: usize,
        neighbours: &[u32],
        relative_to: impl Fn(&Balls, usize) -> Path,
    ) {
        let acceleration = balls.paths[ball].acceleration;
        let slack = balls.slack();
        let mut limit = balls.states[ball].next.time();
        let mut touching = 0;
        for other in neighbours.iter().map(|&other| other as usize) {
            let relative = relative_to(balls, other);
            let reach_squared = relative.radius * (relative.radius + 2.0 * slack);
            touching +=
                u32::from((relative.position.length_squared() < reach_squared) & (other != ball));
            let time = if acceleration == balls.paths[other].acceleration {
                time_of_touch(&relative, slack)
            } else {
                self.search_curved_pair(balls, ball, other, &relative)
            };
            if time > limit || time == f64::INFINITY {
                continue;
            }
            let event = self.pair_event(balls, ball, other, time);
            if event < balls.states[ball].next {
                balls.states[ball].next = event;
                balls.states[ball].paired_at = balls.changes;
                limit = event.time();
            }
        }
        self.most_touching = self.most_touching.max(touching);
    }

    /// `NEVER` for a meeting of passing balls that has been handled, and for balls that ignore each other.
    fn pair_event(&self, balls: &Balls, ball: usize, other: usize, time: f64) -> Prediction {
        if balls.ignore_each_other(ball, other) {
            return Prediction::NEVER;
        }
        if !(balls.watch.passing_pairs && (balls.states[ball].passes || balls.states[other].passes))
        {
            return Prediction::pair(time.max(balls.now), PredictionKind::Pair, ball, other);
        }
        let event = Prediction::pair(time, PredictionKind::PassingPair, ball, other);
        if event > self.last_handled {
            event
        } else {
            Prediction::NEVER
        }
    }

    #[inline(never)]
    fn search_curved_pair(
        &mut self,
        balls: &mut Balls,
        ball: usize,
        other: usize,
        relative: &Path,
    ) -> f64 {
        let (start, end) = window(balls);
        let mut steps = 0;
        let next =
            balls.states[ball]
                .next
                .min(Prediction::new(end, PredictionKind::Recheck, ball, 0));
        let mut search = Search {
            start,
            end,
            limit: next.time(),
            slack: balls.slack(),
            lets_through: false,
            steps: &mut steps,
        };
        let time = search.pair(relative, |at| {
            self.pair_event(balls, ball, other, at.since) != Prediction::NEVER
        });
        balls.states[ball].next = next;
        self.budget.effort = self.budget.effort.saturating_add(steps * LOOKS_PER_STEP);
        time
    }
}
