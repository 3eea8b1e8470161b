//! The exact solver: it moves from one collision to the next, at its true time.
//!
//! Each ball has its own clock and one next event. An event with a partner whose path has since changed is stale,
//! and only causes a new search.

mod bounce;
mod foresee;
mod grid;
mod path;
mod predict;
mod queue;

use super::solver::{Contact, Other, Solver, Watch, retain_where};
use crate::error::{Error, Result};
use crate::geom::{TOUCHING, Vec2};
use crate::scene::{Body, Motion, Scene, Side, Trigger};
use grid::Grid;
use path::Path;
use queue::{Event, Kind, Queue};

/// Contacts allowed in one simulated second: this many, and more for each ball.
const BUDGET: u64 = 10_000_000;
const BUDGET_PER_BALL: u64 = 1000;
/// Searching is charged to the same budget: this many looks at a neighbour weigh as much as a contact.
const LOOKS_PER_CONTACT: u64 = 100;

pub struct Exact<'a> {
    scene: &'a Scene,
    watch: Watch,
    /// By slot, as are `balls` and `origins`.
    paths: Vec<Path>,
    balls: Vec<Ball>,
    origins: Vec<Origin>,
    grid: Grid,
    queue: Queue,
    /// The grid and queue are built when they are next needed.
    needs_rebuild: bool,
    is_removed: Vec<bool>,
    now: f64,
    /// The latest event so far. Events that leave the motion alone have happened if they are not after it.
    handled: Event,
    /// The last contact. A rule that leaves its bodies still closing makes them bounce again at once, which is
    /// not another hit.
    last_bounce: Event,
    /// Counts changes of path, of any ball.
    changes: u64,
    top_speed: f64,
    /// Effort spent, in looks, and the time at which the allowance is renewed.
    effort: u64,
    renewal: f64,
    first_pinch: Option<(usize, usize, f64)>,
    neighbours: Vec<u32>,
    /// Events that are due soon, and whose memory is being fetched.
    foreseen: [Event; 2],
}

/// What a collision reads of a ball besides its path, in one cache line.
#[repr(align(64))]
struct Ball {
    /// The next event other than a crossing.
    next: Event,
    mass: f64,
    restitution: f64,
    last_contact: f64,
    /// The solver's count of changes when this path last changed, and when the partner in `next` was found.
    changed_at: u64,
    paired_at: u64,
    /// Contacts in a row with next to no room between them.
    streak: u32,
    /// Hops on level ground since it was nudged by a resting neighbour; 0 if it was not.
    hops_since_nudge: u8,
    /// Its last contact was a resting one.
    is_settled: bool,
    passes: bool,
    is_alive: bool,
}

/// What is seldom read.
struct Origin {
    id: usize,
    born: f64,
    angle: f64,
    spin: f64,
    /// The piece that it is being let through, and until when touching that piece does not count.
    through: Option<(u32, f64)>,
    /// The kind, obstacle and time of its last event with a passable line, which a joint could repeat.
    last_sensed: Option<(Kind, u32, f64)>,
}

impl<'a> Exact<'a> {
    pub fn new(scene: &'a Scene, watch: Watch) -> Exact<'a> {
        Exact {
            scene,
            watch,
            paths: Vec::with_capacity(scene.bodies.len()),
            balls: Vec::with_capacity(scene.bodies.len()),
            origins: Vec::with_capacity(scene.bodies.len()),
            grid: Grid::new(Vec::new(), scene.canvas.size),
            queue: Queue::new(0),
            needs_rebuild: true,
            is_removed: vec![false; scene.arena.obstacles.len()],
            now: 0.0,
            handled: Event::new(0.0, Kind::Crossing, 0, 0),
            last_bounce: Event::NEVER,
            changes: 0,
            top_speed: 0.0,
            effort: 0,
            renewal: scene.clock.second,
            first_pinch: None,
            neighbours: Vec::new(),
            foreseen: [Event::NEVER; 2],
        }
    }

    fn is_in_grid(&self, ball: usize) -> bool {
        self.balls[ball].is_alive && (!self.balls[ball].passes || self.watch.passing_pairs)
    }

    /// Makes the events that other balls have with this one stale.
    fn note_change(&mut self, ball: usize) {
        self.changes += 1;
        self.balls[ball].changed_at = self.changes;
    }

    fn rebuild_grid(&mut self) {
        let members: Vec<usize> = (0..self.balls.len())
            .filter(|&ball| self.is_in_grid(ball))
            .collect();
        self.grid = Grid::new(
            members
                .iter()
                .map(|&ball| self.paths[ball].radius)
                .collect(),
            self.scene.canvas.size,
        );
        for ball in members {
            self.grid.insert(
                ball,
                self.paths[ball].position_at(self.now),
                self.paths[ball].radius,
            );
        }
    }

    fn rebuild(&mut self) -> Result<()> {
        self.rebuild_grid();
        self.queue = Queue::new(self.balls.len() + self.balls.len() / 2 + 16);
        self.needs_rebuild = false;
        for ball in 0..self.balls.len() {
            if self.balls[ball].is_alive {
                self.predict(ball);
                self.check_budget(Event::new(self.now, Kind::Recheck, ball, 0))?;
            }
        }
        Ok(())
    }

    /// After the world has given a ball a new path at `time`.
    fn track(&mut self, ball: usize, time: f64) {
        self.now = time;
        self.handled = self.handled.max(Event::new(time, Kind::Crossing, 0, 0));
        self.top_speed = self.top_speed.max(self.paths[ball].velocity.length());
        self.needs_rebuild |= ball >= self.queue.capacity();
        // Until the first search, nothing asks what is near.
        if self.is_in_grid(ball) && self.queue.capacity() > 4 {
            self.grid
                .insert(ball, self.paths[ball].position, self.paths[ball].radius);
            if self.grid.is_outgrown() {
                self.rebuild_grid();
                self.needs_rebuild = true;
            }
        }
        if !self.needs_rebuild {
            self.predict(ball);
        }
    }

    fn handle(&mut self, event: Event) -> Option<Contact> {
        let (ball, second) = event.parties();
        let kind = event.kind();
        let is_stale = match kind {
            Kind::Pair | Kind::PassingPair => {
                self.balls[second].changed_at > self.balls[ball].paired_at
            }
            Kind::Piece | Kind::PassingPiece | Kind::LeavesEnclosure => {
                self.is_removed[self.scene.arena.pieces[second].0]
            }
            _ => false,
        } || kind >= Kind::PassingPair && event <= self.handled;
        self.now = event.time();
        self.effort += LOOKS_PER_CONTACT / 4;
        if is_stale {
            self.predict(ball);
            return None;
        }
        self.handled = self.handled.max(event.last_copy());
        let (lower, other) = match kind {
            Kind::Crossing => {
                self.cross(ball, Side::ALL[second]);
                return None;
            }
            Kind::Recheck => {
                self.predict(ball);
                return None;
            }
            Kind::Pair | Kind::PassingPair => (ball.min(second), Other::Body(ball.max(second))),
            Kind::Wall | Kind::LeavesCanvas => (ball, Other::Wall(Side::ALL[second])),
            _ => (ball, Other::Obstacle(self.scene.arena.pieces[second].0)),
        };
        self.effort += LOOKS_PER_CONTACT * 3 / 4;
        let speed = match kind {
            Kind::Pair => self.bounce_pair(lower, ball.max(second)),
            Kind::Wall => self.bounce_off_wall(ball, Side::ALL[second]),
            Kind::Piece => self.bounce_off_piece(ball, second),
            _ => self.sense(kind, ball, second),
        };
        self.predict(ball);
        if kind == Kind::Pair {
            self.predict(second);
        }
        if kind >= Kind::LeavesEnclosure {
            return Some(Contact {
                time: self.now,
                kind: Trigger::Exit,
                slot: lower,
                other,
                speed: speed?,
            });
        }
        let youngest = if let Other::Body(higher) = other {
            higher
        } else {
            lower
        };
        let is_repeat =
            std::mem::replace(&mut self.last_bounce, event.last_copy()) == event.last_copy();
        let is_hit = self.watch.hits && !is_repeat && self.origins[youngest].born < self.now;
        Some(Contact {
            time: self.now,
            kind: Trigger::Hit,
            slot: lower,
            other,
            speed: speed.filter(|_| is_hit)?,
        })
    }

    /// The speed across a contact that deflects nothing; `None` if it only continues one with the same obstacle.
    fn sense(&mut self, kind: Kind, ball: usize, second: usize) -> Option<f64> {
        let path = self.paths[ball].from(self.now);
        if kind == Kind::PassingPair {
            let relative = path.relative_to(&self.paths[second]);
            return Some(relative.velocity.dot(relative.position.direction()).abs());
        } else if kind == Kind::LeavesCanvas {
            return Some(path.velocity.dot(Side::ALL[second].inward()).abs());
        }
        let (index, piece) = self.scene.arena.pieces[second];
        let obstacle = &self.scene.arena.obstacles[index];
        let velocity = path.velocity - obstacle.velocity_at(path.position);
        let last = self.origins[ball]
            .last_sensed
            .replace((kind, index as u32, self.now));
        let is_repeat = last.is_some_and(|(last_kind, last_index, time)| {
            (last_kind, last_index) == (kind, index as u32)
                && (self.now - time) * velocity.length() < 100.0 * TOUCHING
        });
        let overlaps = |&piece| {
            obstacle.gap(piece, path.position, self.now).distance - path.radius < -TOUCHING
        };
        let is_new =
            !is_repeat && (kind == Kind::LeavesEnclosure || !obstacle.pieces.iter().any(overlaps));
        let normal = match piece {
            crate::geom::Piece::Arc { .. } => (path.position - obstacle.position).direction(),
            _ => obstacle.gap(piece, path.position, self.now).normal,
        };
        is_new.then(|| velocity.dot(normal).abs())
    }

    fn check_budget(&mut self, event: Event) -> Result<()> {
        let budget = BUDGET + BUDGET_PER_BALL * self.balls.len() as u64;
        if self.effort <= budget * LOOKS_PER_CONTACT {
            if self.now >= self.renewal {
                self.effort = 0;
                self.renewal = self.now + self.scene.clock.second;
            }
            return Ok(());
        }
        let (ball, second) = event.parties();
        let partner = match event.kind() {
            Kind::Pair | Kind::PassingPair => format!("body {}", self.origins[second].id),
            Kind::Wall => format!("the {} wall", Side::ALL[second].word()),
            Kind::Piece | Kind::PassingPiece => {
                format!("obstacle {}", self.scene.arena.pieces[second].0)
            }
            _ => "its neighbours".to_owned(),
        };
        let seconds = self.now / self.scene.clock.second;
        let id = self.origins[ball].id;
        let message = format!(
            "{}: too many collisions at {seconds:.6} s, between body {id} and {partner}",
            self.scene.name
        );
        Err(Error::failed(message).hint(format!(
            "the budget is {budget} per simulated second: lower the speeds, give the bodies more room, \
             or use `solver = \"rigid\"` for a heap"
        )))
    }
}

impl Solver for Exact<'_> {
    fn advance(&mut self, until: f64) -> Result<Option<Contact>> {
        if self.needs_rebuild {
            self.rebuild()?;
        }
        while self.queue.first().time() < until {
            let event = self.queue.first();
            let contact = self.handle(event);
            if self.balls.len() >= foresee::LARGE_CROWD {
                self.foresee(event);
            }
            self.check_budget(event)?;
            if contact.is_some() {
                return Ok(contact);
            }
        }
        Ok(None)
    }

    fn acting_time(&self, time: f64) -> f64 {
        time
    }

    fn motion(&self, slot: usize, time: f64) -> Motion {
        let path = &self.paths[slot];
        let Origin {
            born, angle, spin, ..
        } = &self.origins[slot];
        Motion {
            position: path.position_at(time),
            velocity: path.velocity_at(time),
            angle: angle + spin * (time - born),
            spin: *spin,
        }
    }

    fn insert(&mut self, id: usize, body: &Body, time: f64) {
        let Motion {
            position,
            velocity,
            angle,
            spin,
        } = body.start;
        self.paths.push(Path {
            position,
            velocity,
            acceleration: body.acceleration,
            since: time,
            radius: body.radius,
        });
        self.origins.push(Origin {
            id,
            born: time,
            angle,
            spin,
            through: None,
            last_sensed: None,
        });
        self.balls.push(Ball {
            next: Event::NEVER,
            mass: body.mass,
            restitution: body.restitution,
            last_contact: f64::NEG_INFINITY,
            changed_at: 0,
            paired_at: 0,
            streak: 0,
            hops_since_nudge: 0,
            is_settled: false,
            passes: body.passes,
            is_alive: true,
        });
        self.track(self.balls.len() - 1, time);
    }

    fn update(&mut self, slot: usize, body: &Body, motion: Motion, time: f64) {
        let Motion {
            position, velocity, ..
        } = motion;
        self.paths[slot] = Path {
            position,
            velocity,
            acceleration: body.acceleration,
            since: time,
            radius: body.radius,
        };
        self.balls[slot].mass = body.mass;
        self.note_change(slot);
        self.grid.remove(slot);
        self.track(slot, time);
    }

    fn remove(&mut self, slot: usize) {
        self.balls[slot].is_alive = false;
        self.note_change(slot);
        self.grid.remove(slot);
        if slot < self.queue.capacity() {
            self.queue.set(slot, Event::NEVER);
        }
    }

    fn remove_obstacle(&mut self, index: usize) {
        self.is_removed[index] = true;
    }

    fn compact(&mut self) {
        let is_alive: Vec<bool> = self.balls.iter().map(|ball| ball.is_alive).collect();
        retain_where(&mut self.paths, &is_alive);
        retain_where(&mut self.balls, &is_alive);
        retain_where(&mut self.origins, &is_alive);
        self.rebuild_grid();
        self.needs_rebuild = true;
    }

    fn near(&mut self, centre: Vec2, radius: f64) -> Vec<usize> {
        self.neighbours.clear();
        self.grid.near(centre, radius, &mut self.neighbours);
        self.neighbours.iter().map(|&ball| ball as usize).collect()
    }

    fn contact_depth(&self) -> f64 {
        // A contact's time is rounded, so fast balls meet less exactly late in a long run.
        TOUCHING + self.now * self.top_speed * 1e-15
    }

    fn first_pinch(&self) -> Option<(usize, usize, f64)> {
        self.first_pinch
    }
}
