//! Finds a ball's next event.

use carom_base::geom::{Piece, Rect, TOUCHING};
use carom_model::{Obstacle, Shape, Side};

use super::path::{Path, time_of_touch, time_to_close, time_to_cross};
use super::queue::{Prediction, PredictionKind};
use super::search::Search;
use super::state::{BallDetails, Exact};
use super::surface::{self, Meeting};

/// The length of the windows that iterative searches are laid out in, seconds. It is no round number, so that a
/// window never ends on a contact that a scene has placed at a round time.
const WINDOW: f64 = std::f64::consts::E / 10.0;
/// One step of an iterative search costs about this many looks at a neighbour.
const LOOKS_PER_STEP: u64 = 10;

impl Exact {
    pub(super) fn predict(&mut self, ball: usize) {
        let arena = self.scenery.arena();
        let path = self.paths[ball];
        let mut next = Prediction::NEVER;
        for side in Side::ALL {
            let depth = arena.depth(side, path.position);
            let inward = side.inward();
            let rate = path.velocity.dot(inward);
            let press = -path.acceleration.dot(inward);
            if arena.walls[side as usize].is_some() {
                let time = path.since + time_to_close(depth - path.radius, rate, press);
                next = next.min(Prediction::new(
                    time.max(self.now),
                    PredictionKind::Wall,
                    ball,
                    side as usize,
                ));
            } else {
                let time = path.since + time_to_cross(depth + path.radius, rate, press);
                let exit = Prediction::new(time, PredictionKind::LeavesCanvas, ball, side as usize);
                if exit > self.last_handled {
                    next = next.min(exit);
                }
            }
        }
        // Its path ends at the next kick, so there is no use in looking much further.
        if self
            .driving
            .balls
            .get(ball)
            .is_some_and(|driven| driven.gets_kicks)
        {
            next = next.min(Prediction::new(
                self.now + 2.0 * self.driving.kick,
                PredictionKind::Recheck,
                ball,
                0,
            ));
        }
        self.balls[ball].next = next;
        self.search_neighbours(ball, None);
        if !self.scenery.arena().pieces.is_empty() && !self.balls[ball].is_fixed() {
            self.search_obstacles(ball);
        }
        self.schedule(ball);
    }

    pub(super) fn cross(&mut self, ball: usize, side: Side) {
        self.grid.cross(ball, side);
        self.search_neighbours(ball, Some(side));
        self.schedule(ball);
    }

    fn schedule(&mut self, ball: usize) {
        let (time, side) = self.grid.next_crossing(ball, &self.paths[ball], self.now);
        self.queue.set(
            ball,
            self.balls[ball].next.min(Prediction::new(
                time,
                PredictionKind::Crossing,
                ball,
                side as usize,
            )),
        );
    }

    /// The window that holds the present.
    fn window(&self) -> (f64, f64) {
        let length = WINDOW * self.setup.second;
        let mut index = (self.now / length).floor();
        // The division may have rounded across the edge of a window.
        if (index + 1.0) * length <= self.now {
            index += 1.0;
        } else if index * length > self.now {
            index -= 1.0;
        }
        (index * length, (index + 1.0) * length)
    }

    fn search_neighbours(&mut self, ball: usize, crossed: Option<Side>) {
        let path = self.paths[ball];
        let slack = self.slack();
        let mut neighbours = std::mem::take(&mut self.neighbours);
        neighbours.clear();
        self.grid
            .neighbours(ball, path.radius, crossed, &mut neighbours);
        self.effort += neighbours.len() as u64;
        let mut limit = self.balls[ball].next.time();
        for other in neighbours.iter().map(|&other| other as usize) {
            let relative = path.relative_to(&self.paths[other]);
            let time = if path.acceleration == self.paths[other].acceleration {
                time_of_touch(&relative, slack)
            } else {
                self.search_curved_pair(ball, other, &relative)
            };
            if time > limit || time == f64::INFINITY {
                continue;
            }
            let event = self.pair_event(ball, other, time);
            if event < self.balls[ball].next {
                self.balls[ball].next = event;
                self.balls[ball].paired_at = self.changes;
                limit = event.time();
            }
        }
        self.neighbours = neighbours;
    }

    /// `NEVER` for a meeting of passing balls that has been handled, and for balls that ignore each other.
    fn pair_event(&self, ball: usize, other: usize, time: f64) -> Prediction {
        if self.ignore_each_other(ball, other) {
            return Prediction::NEVER;
        }
        if !(self.watch.passing_pairs && (self.balls[ball].passes || self.balls[other].passes)) {
            return Prediction::pair(time.max(self.now), PredictionKind::Pair, ball, other);
        }
        let event = Prediction::pair(time, PredictionKind::PassingPair, ball, other);
        if event > self.last_handled {
            event
        } else {
            Prediction::NEVER
        }
    }

    #[inline(never)]
    fn search_curved_pair(&mut self, ball: usize, other: usize, relative: &Path) -> f64 {
        let (start, end) = self.window();
        let mut steps = 0;
        let next =
            self.balls[ball]
                .next
                .min(Prediction::new(end, PredictionKind::Recheck, ball, 0));
        let mut search = Search {
            start,
            end,
            limit: next.time(),
            slack: self.slack(),
            lets_through: false,
            steps: &mut steps,
        };
        let time = search.pair(relative, |at| {
            self.pair_event(ball, other, at.since) != Prediction::NEVER
        });
        self.balls[ball].next = next;
        self.effort = self.effort.saturating_add(steps * LOOKS_PER_STEP);
        time
    }

    /// Looks only as far ahead as the obstacles are apart, so the cost does not grow with their number.
    fn search_obstacles(&mut self, ball: usize) {
        let arena = self.scenery.arena();
        let here = self.paths[ball].from(self.now);
        let (start, end) = self.window();
        let mut steps = 0;
        let range = (arena.size.x * arena.size.y / arena.pieces.len() as f64)
            .sqrt()
            .max(4.0 * here.radius);
        let pull = here.acceleration.length();
        let time_to_range = time_to_close(range, -here.velocity.length(), pull);
        let horizon = (self.now + time_to_range).max(self.now.next_up()).min(end);
        let mut next =
            self.balls[ball]
                .next
                .min(Prediction::new(horizon, PredictionKind::Recheck, ball, 0));
        let duration = next.time() - self.now;
        let sag = pull * duration * duration / 8.0;
        let swept = Rect::of([here.position, here.position_at(next.time())])
            .grown(here.radius + sag + 100.0 * TOUCHING);
        let slack = self.slack();
        let BallDetails { through, table, .. } = &self.details[ball];
        let through = through.as_ref();
        arena.pieces_near(swept, |index| {
            let (owner, piece) = arena.pieces[index];
            if !self.scenery.can_touch(owner, *table) {
                return;
            }
            let start = start.max(arena.obstacles[owner].changed_at);
            let lets_through = through.is_some_and(|through| {
                through.pieces.contains(&index)
                    && start.max(self.paths[ball].since) <= through.until
            });
            let mut search = Search {
                start,
                end,
                limit: next.time(),
                slack,
                lets_through,
                steps: &mut steps,
            };
            let obstacle = &arena.obstacles[owner];
            next = next.min(if surface::applies(obstacle, piece) {
                self.search_surface(&mut search, ball, obstacle, piece, index)
            } else {
                self.search_piece(&mut search, ball, obstacle, piece, index)
            });
        });
        self.balls[ball].next = next;
        self.effort = self.effort.saturating_add(steps * LOOKS_PER_STEP);
    }

    /// Whether crossing piece number `index` can be an exit that is watched.
    fn watches_leaving(&self, obstacle: &Obstacle, index: usize) -> bool {
        if !(self.watch.enclosures && obstacle.shape.encloses()) {
            return false;
        }
        let pieces = &self.scenery.arena().pieces;
        let (owner, piece) = pieces[index];
        match obstacle.shape {
            Shape::Ring { .. } => matches!(piece, Piece::Arc { .. }),
            Shape::Outline { .. } => {
                index - pieces.partition_point(|other| other.0 < owner) < obstacle.closed_pieces
            }
            _ => true,
        }
    }

    fn search_surface(
        &self,
        search: &mut Search,
        ball: usize,
        obstacle: &Obstacle,
        piece: Piece,
        index: usize,
    ) -> Prediction {
        let path = &self.paths[ball];
        let kind = if obstacle.passes {
            PredictionKind::PassingPiece
        } else {
            PredictionKind::Piece
        };
        let is_new = |kind, at: &Path| {
            kind == PredictionKind::Piece
                || Prediction::new(at.since, kind, ball, index) > self.last_handled
        };
        let accept = |at: &Path| match obstacle.piece_at(piece, at.since).0 {
            Piece::Arc { tip, .. }
                if !Piece::faces_arc(obstacle.pose_at(at.since).to_local(at.position), tip) =>
            {
                false
            }
            _ => is_new(kind, at),
        };
        let mut touch = search.surface(path, obstacle, piece, Meeting::FromOutside, accept);
        if let Piece::Arc { .. } | Piece::Ellipse(_) = piece {
            touch = touch.min(search.surface(path, obstacle, piece, Meeting::FromInside, accept));
        }
        let touch = Prediction::new(touch.max(self.now), kind, ball, index);
        if !self.watches_leaving(obstacle, index) {
            return touch;
        }
        let kind = PredictionKind::LeavesEnclosure;
        let is_leaving = |at: &Path| {
            !matches!(piece, Piece::Segment(..)) || obstacle.surrounds(at.position, at.since)
        };
        let exit = search.surface(path, obstacle, piece, Meeting::Leaving, |at| {
            is_new(kind, at) && is_leaving(at)
        });
        touch.min(Prediction::new(exit, kind, ball, index))
    }

    fn search_piece(
        &self,
        search: &mut Search,
        ball: usize,
        obstacle: &Obstacle,
        piece: Piece,
        index: usize,
    ) -> Prediction {
        /// A ball that exactly fills a ring is given this much room, px.
        const LEAST_ROOM: f64 = 1e-3;
        let path = &self.paths[ball];
        let reach = path.radius + obstacle.half_width;
        let kind = if obstacle.passes {
            PredictionKind::PassingPiece
        } else {
            PredictionKind::Piece
        };
        let is_new = |kind, at: &Path| {
            kind == PredictionKind::Piece
                || Prediction::new(at.since, kind, ball, index) > self.last_handled
        };
        let touch = match piece {
            Piece::Segment(..) | Piece::Box(_) | Piece::Ellipse(_) => {
                search.segment(path, obstacle, piece, reach, |at| is_new(kind, at))
            }
            Piece::Arc { radius, tip } => {
                let accept = |at: &Path| {
                    let local = obstacle.pose_at(at.since).to_local(at.position);
                    Piece::faces_arc(local, tip) && is_new(kind, at)
                };
                let mut from_inside = f64::INFINITY;
                if radius - reach >= -TOUCHING {
                    let room = (radius - reach).max(LEAST_ROOM);
                    from_inside = search.circle(path, obstacle.position, room, -1.0, accept);
                }
                let from_outside =
                    search.circle(path, obstacle.position, radius + reach, 1.0, accept);
                from_inside.min(from_outside)
            }
        };
        let touch = Prediction::new(touch.max(self.now), kind, ball, index);
        if !self.watches_leaving(obstacle, index) {
            return touch;
        }
        let kind = PredictionKind::LeavesEnclosure;

        let exit = match piece {
            Piece::Arc { radius, .. } => {
                search.circle(path, obstacle.position, radius, -1.0, |at| is_new(kind, at))
            }
            _ => search.segment(path, obstacle, piece, TOUCHING / 10.0, |at| {
                is_new(kind, at) && obstacle.surrounds(at.position, at.since)
            }),
        };
        touch.min(Prediction::new(exit, kind, ball, index))
    }
}
