//! The manifold of a body and a wall or a piece of an obstacle.

use carom_base::geom::{Gap, Piece, Pose, Vec2};
use carom_model::{Arena, Obstacle, Side};

use super::curves::with_curve;
use super::hull::Hull;
use super::point::ContactPoint;
use super::polygons::with_hull;

/// Visits a point for each corner of `hull`.
pub fn with_wall(
    hull: &Hull,
    arena: &Arena,
    side: Side,
    visit: &mut dyn FnMut(usize, ContactPoint),
) {
    for (number, &corner) in hull.corners().iter().enumerate() {
        let gap = Gap {
            distance: arena.depth(side, corner),
            normal: side.inward(),
        };
        visit(number, ContactPoint::of_disc(corner, hull.radius, gap));
    }
}

/// `written` is one of the obstacle's pieces, which is taken in the pose and the size that it has at `time`.
pub fn with_piece(
    hull: &Hull,
    obstacle: &Obstacle,
    written: Piece,
    time: f64,
    visit: &mut dyn FnMut(usize, ContactPoint),
) {
    let pose = obstacle.pose_at(time);
    let (piece, half_width) = obstacle.piece_at(written, time);
    // A ring that may open has ends even while it is shut.
    let is_hidden_end = obstacle.shape.is_ring()
        && matches!(piece, Piece::Segment(..))
        && obstacle.form_at(time).gap == 0.0;
    let mut in_world = |number: usize, local: ContactPoint| {
        let mut point = ContactPoint {
            positions: local.positions.map(|position| pose.to_world(position)),
            normal: local.normal.rotate(pose.turn),
            is_solid: local.is_solid && !is_hidden_end,
            ..local
        };
        if !obstacle.is_static() {
            let foot = local.positions[1] - local.normal * half_width;
            let swelling = obstacle.swelling(written, foot, local.normal, time);
            point.surface_velocity =
                obstacle.frame_velocity(point.positions[1], time) + point.normal * swelling;
        }
        visit(number, point);
    };
    let hull = hull.to_local(pose);
    match piece {
        Piece::Segment(start, end) => {
            with_hull(&hull, &Hull::capsule(start, end, half_width), &mut in_world)
        }
        Piece::Box(half_size) => {
            let unturned = Pose {
                position: Vec2::ZERO,
                turn: Vec2::X,
            };
            with_hull(
                &hull,
                &Hull::rectangle(unturned, half_size, half_width),
                &mut in_world,
            );
        }
        Piece::Arc { radius, .. } => {
            with_curve(&hull, piece, Vec2::splat(radius), half_width, &mut in_world)
        }
        Piece::Ellipse(semi) => with_curve(&hull, piece, semi, half_width, &mut in_world),
    }
}
