//! The search for a contact with a rect, an ellipse, or any obstacle that follows a trajectory.
//!
//! It works in the obstacle's own frame. There the distance to a convex piece is convex in the point and in the piece's
//! sizes, so its tangent bounds it from below. From inside a curve, the largest disc that touches it there does.

use carom_base::geom::{Piece, TOUCHING, Vec2};
use carom_model::Obstacle;

use super::path::Path;
use super::search::{APART, Probe, Search, top_speed};
use crate::collision::apparent_acceleration;
use carom_base::geom::convex::signed_gap;

/// What is looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meeting {
    FromOutside,
    /// The ball meets the inner face of a ring or an ellipse.
    FromInside,
    /// The ball's centre reaches the edge of the enclosed ground.
    Leaving,
}

/// Whether only this search can handle a piece of `obstacle`.
pub fn applies(obstacle: &Obstacle, piece: Piece) -> bool {
    obstacle.trajectory.is_some() || matches!(piece, Piece::Box(_) | Piece::Ellipse(_))
}

/// About the acceleration that brings a ball and the surface that it touches back together, and no less.
pub fn pressing(
    ball: &Path,
    obstacle: &Obstacle,
    piece: Piece,
    normal: Vec2,
    carried: Vec2,
) -> f64 {
    let time = ball.since;
    let local = obstacle.pose_at(time).to_local(ball.position);
    let relative = ball.velocity - carried;
    let mut pressing = -ball.acceleration.dot(normal);
    if let (gap, Some(to_curve_centre)) = signed_gap(obstacle.piece_at(piece, time).0, local)
        && gap.distance < 0.0
    {
        pressing += relative.cross(normal) * relative.cross(normal) / to_curve_centre.max(APART);
    }
    // A share is enough to keep the search from creeping along a surface that neither presses nor parts.
    let apparent = apparent_acceleration(
        &obstacle.motion_bounds(time),
        local.length(),
        relative.length() + carried.length(),
    );
    if apparent > 0.0 {
        pressing.max(0.0) + apparent / 4.0
    } else {
        pressing
    }
}

impl Search<'_> {
    pub fn surface(
        &mut self,
        path: &Path,
        obstacle: &Obstacle,
        piece: Piece,
        meeting: Meeting,
        accept: impl Fn(&Path) -> bool,
    ) -> f64 {
        self.walk(
            path,
            |here, left| probe(here, left, obstacle, piece, meeting),
            accept,
        )
    }
}

fn probe(here: &Path, left: f64, obstacle: &Obstacle, written: Piece, meeting: Meeting) -> Probe {
    let time = here.since;
    let pose = obstacle.pose_at(time);
    let local = pose.to_local(here.position);
    let (piece, half_width) = obstacle.piece_at(written, time);
    let (found, to_curve_centre) = signed_gap(piece, local);
    let (side, reach) = match (meeting, piece) {
        (Meeting::FromOutside, _) => (1.0, here.radius + half_width),
        (Meeting::FromInside, _) => (-1.0, here.radius + half_width),
        (Meeting::Leaving, Piece::Segment(..)) => (1.0, TOUCHING / 10.0),
        (Meeting::Leaving, Piece::Box(_)) => (-1.0, -half_width),
        (Meeting::Leaving, _) => (-1.0, 0.0),
    };
    let gap = side * found.distance - reach;
    let normal = found.normal.rotate(pose.turn) * side;
    let swelling = side
        * obstacle.swelling(
            written,
            local - found.normal * found.distance,
            found.normal,
            time,
        );
    let rate = normal.dot(here.velocity - obstacle.frame_velocity(here.position, time)) - swelling;

    let motion_bounds = obstacle.motion_bounds(time);
    let left = left.min(motion_bounds.lasts);
    let speed = top_speed(here, left) + motion_bounds.speed;
    let arm = local.length() + speed * left;
    let mut top_rate = speed + motion_bounds.spin * arm + motion_bounds.swell;
    let mut press = apparent_acceleration(&motion_bounds, arm, speed);
    press += if motion_bounds.spin == 0.0 {
        -normal.dot(here.acceleration)
    } else {
        here.acceleration.length()
    };
    // A time must pass the next key by more than its own rounding.
    let mut longest = motion_bounds.lasts.max(time * 1e-15);
    let mut sideways = top_rate;
    if let Piece::Ellipse(semi) = piece
        && motion_bounds.swell > 0.0
    {
        let shorter = semi.x.min(semi.y);
        press += 2.0 * motion_bounds.swell * motion_bounds.swell / shorter;
        sideways += 2.0 * motion_bounds.swell * semi.x.max(semi.y) / shorter;
        longest = longest.min((shorter / 2.0).max(APART) / motion_bounds.swell);
    }
    match (piece, to_curve_centre) {
        _ if side > 0.0 => {}
        (_, Some(distance)) => press += sideways * sideways / distance.max(1e-9),
        (Piece::Box(half_size), _) => {
            // The nearest side stays the nearest until another could have been reached.
            let inward = half_size - local.abs();
            longest = longest.min(inward.x.max(inward.y).max(gap.abs()).max(APART) / top_rate);
        }
        _ => {}
    }
    top_rate = top_rate.max(f64::MIN_POSITIVE);
    Probe {
        gap,
        rate,
        press,
        escape: (APART - gap.min(0.0)) / top_rate,
        steps: (gap.max(0.0) / top_rate, longest),
    }
}
