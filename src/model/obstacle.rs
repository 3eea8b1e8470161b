//! Scenery that nothing can push: a shape, and a pose at each time.

use std::sync::Arc;

use super::paint::Paint;
use super::shape::Shape;
use crate::geom::{Gap, Piece, Pose, Rect, Vec2, polygon_contains};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub restitution: f64,
    pub slip: f64,
    pub friction: f64,
}

#[derive(Clone, Debug)]
pub struct Obstacle {
    /// Which `[[obstacle]]` made it.
    pub table: usize,
    pub shape: Shape,
    /// The shape's centre line.
    pub pieces: Arc<[Piece]>,
    /// How far the surface is from the pieces, px.
    pub half_width: f64,
    pub position: Vec2,
    /// Degrees at time 0.
    pub angle: f64,
    /// Degrees per unit of time.
    pub spin: f64,
    pub surface: Surface,
    pub passes: bool,
    pub paint: Paint,
    pub glow: f64,
}

impl Obstacle {
    pub fn pose_at(&self, time: f64) -> Pose {
        Pose::new(self.position, self.angle + self.spin * time)
    }

    /// Whether no part of it ever moves.
    pub fn is_static(&self) -> bool {
        self.spin == 0.0
    }

    /// Whether its motion changes the ground that `piece` covers. A disc or a whole ring turns within itself.
    pub fn sweeps(&self, piece: Piece) -> bool {
        let is_round = match piece {
            Piece::Segment(start, end) => start == Vec2::ZERO && end == Vec2::ZERO,
            Piece::Arc { tip, .. } => tip == Vec2::X,
        };
        !self.is_static() && !is_round
    }

    /// The velocity of the obstacle's material at `point`.
    pub fn velocity_at(&self, point: Vec2) -> Vec2 {
        (point - self.position).perp() * self.spin.to_radians()
    }

    /// The greatest speed of its material within `distance` of `point`.
    pub fn top_speed_near(&self, point: Vec2, distance: f64) -> f64 {
        self.velocity_at(point).length() + self.spin.to_radians().abs() * distance
    }

    /// From `point` to the surface around one of the pieces.
    pub fn gap(&self, piece: Piece, point: Vec2, time: f64) -> Gap {
        let pose = self.pose_at(time);
        let local = piece.gap(pose.to_local(point));
        Gap {
            distance: local.distance - self.half_width,
            normal: local.normal.rotate(pose.turn),
        }
    }

    /// All the ground that the surface around `piece` ever covers.
    pub fn swept_bounds(&self, piece: Piece) -> Rect {
        let bounds = if self.is_static() {
            piece.bounds(self.pose_at(0.0))
        } else {
            Rect::around(self.position, piece.radial_span().1)
        };
        bounds.grown(self.half_width)
    }

    /// False if `piece` never comes within `reach` of `point`. The bounds of a ring or of a turning piece are mostly
    /// hollow, and this tells what is in the hollow.
    pub fn may_reach(&self, piece: Piece, point: Vec2, reach: f64) -> bool {
        if self.is_static() && matches!(piece, Piece::Segment(..)) {
            return true;
        }
        let distance = (point - self.position).length();
        let (inner, outer) = piece.radial_span();
        (inner - distance).max(distance - outer) <= reach + self.half_width
    }

    /// The distance from `position` to the farthest point of the centre line.
    pub fn extent(&self) -> f64 {
        self.pieces
            .iter()
            .map(|piece| piece.radial_span().1)
            .fold(0.0, f64::max)
    }

    /// Whether a disc lies wholly inside this ring or polygon, clear of its stroke; a ring's gap counts as closed.
    pub fn contains(&self, centre: Vec2, radius: f64, time: f64) -> bool {
        let local = self.pose_at(time).to_local(centre);
        let clearance = radius + self.half_width;
        if let Shape::Ring { radius, .. } = self.shape {
            return local.length() + clearance <= radius;
        }
        let is_clear = |piece: &Piece| piece.gap(local).distance >= clearance;
        polygon_contains(&self.pieces, local)
            && (clearance <= 0.0 || self.pieces.iter().all(is_clear))
    }

    /// Whether `point` is inside the centre line of this ring or polygon.
    pub fn surrounds(&self, point: Vec2, time: f64) -> bool {
        self.contains(point, -self.half_width, time)
    }
}
