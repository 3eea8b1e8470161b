//! Finds a ball's next event with an obstacle.

use carom_base::geom::{Piece, Rect, TOUCHING};
use carom_model::{Obstacle, Shape};

use super::balls::{BallDetails, Balls};
use super::geometry::path::Path;
use super::geometry::search::Search;
use super::geometry::surface::{self, Meeting};
use super::queue::{Prediction, PredictionKind};
use crate::collision::time_to_close;
use crate::scenery::Scenery;

/// The length of the windows that iterative searches are laid out in, seconds. It is no round number, so that a
/// window never ends on a contact that a scene has placed at a round time.
const WINDOW: f64 = std::f64::consts::E / 10.0;

/// The window that holds the present.
pub fn window(balls: &Balls) -> (f64, f64) {
    let length = WINDOW * balls.setup.second;
    let mut index = (balls.now / length).floor();
    // The division may have rounded across the edge of a window.
    if (index + 1.0) * length <= balls.now {
        index += 1.0;
    } else if index * length > balls.now {
        index -= 1.0;
    }
    (index * length, (index + 1.0) * length)
}

/// Looks only as far ahead as the obstacles are apart, so the cost does not grow with their number.
/// Returns the number of steps that the searches took.
pub fn search_obstacles(
    balls: &mut Balls,
    scenery: &Scenery,
    last_handled: Prediction,
    ball: usize,
) -> u64 {
    let arena = scenery.arena();
    let here = balls.paths[ball].from(balls.now);
    let (start, end) = window(balls);
    let mut steps = 0;
    let range = (arena.size.x * arena.size.y / arena.pieces.len() as f64)
        .sqrt()
        .max(4.0 * here.radius);
    let pull = here.acceleration.length();
    let time_to_range = time_to_close(range, -here.velocity.length(), pull);
    let horizon = (balls.now + time_to_range)
        .max(balls.now.next_up())
        .min(end);
    let mut next =
        balls.states[ball]
            .next
            .min(Prediction::new(horizon, PredictionKind::Recheck, ball, 0));
    let duration = next.time() - balls.now;
    let sag = pull * duration * duration / 8.0;
    let swept = Rect::of([here.position, here.position_at(next.time())])
        .grown(here.radius + sag + 100.0 * TOUCHING);
    let slack = balls.slack();
    let BallDetails { through, table, .. } = &balls.details[ball];
    let through = through.as_ref();
    arena.pieces_laps_away(swept, |index, laps| {
        let (owner, piece) = arena.pieces[index];
        if !scenery.can_touch(owner, *table) {
            return;
        }
        let start = start.max(arena.obstacles[owner].changed_at);
        let lets_through = through.is_some_and(|through| {
            through.pieces.contains(&index) && start.max(balls.paths[ball].since) <= through.until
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
        let path = &balls.paths[ball].shifted(arena.wrap.shift(laps));
        next = next.min(if surface::applies(obstacle, piece) {
            search_surface(
                balls,
                last_handled,
                &mut search,
                (ball, path),
                scenery,
                index,
            )
        } else {
            search_piece(
                balls,
                last_handled,
                &mut search,
                (ball, path),
                scenery,
                index,
            )
        });
    });
    balls.states[ball].next = next;
    steps
}

/// Whether crossing piece number `index` can be an exit that is watched.
fn watches_leaving(balls: &Balls, scenery: &Scenery, obstacle: &Obstacle, index: usize) -> bool {
    if !(balls.watch.enclosures && obstacle.shape.encloses()) {
        return false;
    }
    let pieces = &scenery.arena().pieces;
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
    balls: &Balls,
    last_handled: Prediction,
    search: &mut Search,
    (ball, path): (usize, &Path),
    scenery: &Scenery,
    index: usize,
) -> Prediction {
    let (owner, piece) = scenery.arena().pieces[index];
    let obstacle = scenery.obstacle(owner);
    let kind = if obstacle.passes {
        PredictionKind::PassingPiece
    } else {
        PredictionKind::Piece
    };
    let is_new = |kind, at: &Path| {
        kind == PredictionKind::Piece || Prediction::new(at.since, kind, ball, index) > last_handled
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
    let touch = Prediction::new(touch.max(balls.now), kind, ball, index);
    if !watches_leaving(balls, scenery, obstacle, index) {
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
    balls: &Balls,
    last_handled: Prediction,
    search: &mut Search,
    (ball, path): (usize, &Path),
    scenery: &Scenery,
    index: usize,
) -> Prediction {
    /// A ball that exactly fills a ring is given this much room, px.
    const LEAST_ROOM: f64 = 1e-3;
    let (owner, piece) = scenery.arena().pieces[index];
    let obstacle = scenery.obstacle(owner);
    let reach = path.radius + obstacle.half_width;
    let kind = if obstacle.passes {
        PredictionKind::PassingPiece
    } else {
        PredictionKind::Piece
    };
    let is_new = |kind, at: &Path| {
        kind == PredictionKind::Piece || Prediction::new(at.since, kind, ball, index) > last_handled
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
            let from_outside = search.circle(path, obstacle.position, radius + reach, 1.0, accept);
            from_inside.min(from_outside)
        }
    };
    let touch = Prediction::new(touch.max(balls.now), kind, ball, index);
    if !watches_leaving(balls, scenery, obstacle, index) {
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
