//! Where a contact is, for the rules that ask.

use carom_base::geom::Vec2;
use carom_model::Touch;

use super::state::Exact;
use super::surface::signed_gap;
use crate::solver::{ContactKind, ContactTarget};

impl Exact {
    /// To be called before the bounce. `piece` is only for an obstacle.
    pub fn touch(
        &self,
        slot: usize,
        other: ContactTarget,
        piece: usize,
        kind: ContactKind,
    ) -> Touch {
        let path = self.paths[slot].from(self.now);
        let (normal, other_velocity) = match other {
            ContactTarget::Body(other) => {
                let other = self.paths[other].from(self.now);
                ((path.position - other.position).direction(), other.velocity)
            }
            ContactTarget::Wall(side) => (side.inward(), Vec2::ZERO),
            ContactTarget::Obstacle(index) => {
                let obstacle = self.scenery.obstacle(index);
                let piece = self.scenery.arena().pieces[piece].1;
                let pose = obstacle.pose_at(self.now);
                let outward = signed_gap(
                    obstacle.piece_at(piece, self.now).0,
                    pose.to_local(path.position),
                )
                .0
                .normal
                .rotate(pose.turn);
                let normal = match kind {
                    ContactKind::Hit => obstacle.gap(piece, path.position, self.now).normal,
                    ContactKind::Exit => {
                        outward
                            * outward
                                .dot(path.velocity - obstacle.velocity_at(path.position, self.now))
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
}
