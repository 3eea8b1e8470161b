//! The manifold of a body and a wall or a piece of an obstacle.

use carom_base::geom::{Gap, Piece};
use carom_model::{Arena, Obstacle, Side};

use carom_base::geom::convex::{ContactPoint, Hull, with_outline};

/// Visits a point for each corner of `hull`.
pub fn with_wall(
    hull: &Hull,
    arena: &Arena,
    side: Side,
    visit: &mut dyn FnMut(usize, ContactPoint),
) {
    for (number, corner) in hull.tips() {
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
    let is_hidden = obstacle.is_hidden(written, time);
    let mut in_world = |number: usize, local: ContactPoint| {
        let mut point = ContactPoint {
            positions: local.positions.map(|position| pose.to_world(position)),
            normal: local.normal.rotate(pose.turn),
            is_solid: local.is_solid && !is_hidden,
            ..local
        };
        if !obstacle.is_static() {
            let foot = local.positions[1] - local.normal * half_width;
            let swelling = obstacle.swelling(written, foot, local.normal, time);
            point.surface_velocity =
                obstacle.frame_velocity(point.positions[1], time) + point.normal * swelling;
        }
        if obstacle.belt != 0.0 {
            point.surface_velocity +=
                obstacle.belt_velocity(point.positions[1], point.normal, time);
        }
        visit(number, point);
    };
    with_outline(&hull.to_local(pose), piece, half_width, &mut in_world);
}
