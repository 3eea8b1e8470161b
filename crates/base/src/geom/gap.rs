//! Distances to shapes.

use super::vector::{Vec2, vec2};

/// An overlap smaller than this is touching, px.
pub const TOUCHING: f64 = 1e-6;

/// How far a point is from a surface.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// px; negative inside.
    pub distance: f64,
    /// The unit vector in which the distance grows.
    pub normal: Vec2,
}

impl Gap {
    /// To a point that lies `offset` behind.
    #[inline]
    pub fn to_point(offset: Vec2) -> Gap {
        Gap {
            distance: offset.length(),
            normal: offset.direction(),
        }
    }

    /// From `point` to a rectangle about the origin, turned by `turn`.
    #[inline]
    pub fn to_block(point: Vec2, half_size: Vec2, turn: Vec2) -> Gap {
        let local = point.unrotate(turn);
        let beyond = local.abs() - half_size;
        let Gap { distance, normal } = if beyond.x > 0.0 || beyond.y > 0.0 {
            Gap::to_point(beyond.max(Vec2::ZERO))
        } else if beyond.x > beyond.y {
            Gap {
                distance: beyond.x,
                normal: Vec2::X,
            }
        } else {
            Gap {
                distance: beyond.y,
                normal: vec2(0.0, 1.0),
            }
        };
        Gap {
            distance,
            normal: vec2(normal.x.copysign(local.x), normal.y.copysign(local.y)).rotate(turn),
        }
    }

    /// The first of the smallest.
    #[inline]
    pub fn least(gaps: impl Iterator<Item = Gap>) -> Option<Gap> {
        gaps.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// As seen from the other side.
    #[inline]
    pub fn reversed(self) -> Gap {
        Gap {
            normal: -self.normal,
            ..self
        }
    }

    /// To a surface that is `reach` nearer.
    #[inline]
    pub fn less(self, reach: f64) -> Gap {
        Gap {
            distance: self.distance - reach,
            ..self
        }
    }
}
