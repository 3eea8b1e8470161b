//! Where a contact is, for the rules that ask.

use carom_base::geom::Vec2;
use carom_model::Touch;

use super::balls::Balls;
use crate::scenery::Scenery;
use crate::solver::{ContactKind, ContactTarget};
use carom_base::geom::convex::signed_gap;

/// To be called before the bounce. `piece` is only for an obstacle.
pub fn touch(
    balls: &Balls,
    scenery: &Scenery,
    slot: usize,
    other: ContactTarget,
    piece: usize,
    kind: ContactKind,
) -> Touch {
    let path = match other {
        ContactTarget::Obstacle(_) => balls.path_at_piece(slot, scenery.arena(), piece),
        _ => balls.paths[slot].from(balls.now),
    };
    let (normal, other_velocity) = match other {
        ContactTarget::Body(other) => {
            let other = balls.paths[other].from(balls.now);
            (
                balls
                    .wrap
                    .shortest(path.position - other.position)
                    .direction(),
                other.velocity,
            )
        }
        ContactTarget::Wall(side) => (side.inward(), Vec2::ZERO),
        ContactTarget::Obstacle(index) => {
            let obstacle = scenery.obstacle(index);
            let piece = scenery.arena().pieces[piece].1;
            let pose = obstacle.pose_at(balls.now);
            let outward = signed_gap(
                obstacle.piece_at(piece, balls.now).0,
                pose.to_local(path.position),
            )
            .0
            .normal
            .rotate(pose.turn);
            let normal = match kind {
                ContactKind::Hit => obstacle.gap(piece, path.position, balls.now).normal,
                ContactKind::Exit => {
                    outward
                        * outward
                            .dot(path.velocity - obstacle.velocity_at(path.position, balls.now))
                            .signum()
                }
            };
            (normal, Vec2::ZERO)
        }
    };
    let point = if kind == ContactKind::Hit {
        path.position - normal * path.radius
    } else {
        path.position
    };
    Touch {
        point,
        normal,
        before: [path.velocity, other_velocity],
    }
}
