//! One point of a contact manifold.

use super::hull::MAX_CORNERS;
use crate::geom::gap::Gap;
use crate::geom::vector::Vec2;

/// The points of a manifold are numbered below this. A point keeps its number while the shapes slide or rock.
pub const MAX_POINTS: usize = MAX_CORNERS + 1;

/// A place where two shapes touch, or would if they came closer.
#[derive(Clone, Copy, Debug)]
pub struct ContactPoint {
    /// On the surface of the first shape, and on that of the second.
    pub positions: [Vec2; 2],
    /// From the second shape toward the first.
    pub normal: Vec2,
    /// Negative where they overlap, px.
    pub gap: f64,
    /// Where a hollow surface turns the first shape's path: 1 over the radius of that turn. Otherwise 0.
    pub curvature: f64,
    /// The velocity of an obstacle's surface. That of a body follows from its motion.
    pub surface_velocity: Vec2,
    /// False if the point only bounds the distance, and nothing can push there.
    pub is_solid: bool,
}

impl ContactPoint {
    /// For a disc of `radius` about `centre`, which is `gap` from the second shape.
    #[inline]
    pub fn of_disc(centre: Vec2, radius: f64, gap: Gap) -> ContactPoint {
        ContactPoint {
            positions: [
                centre - gap.normal * radius,
                centre - gap.normal * gap.distance,
            ],
            normal: gap.normal,
            gap: gap.distance - radius,
            curvature: 0.0,
            surface_velocity: Vec2::ZERO,
            is_solid: true,
        }
    }

    /// With the two shapes exchanged.
    pub fn reversed(self) -> ContactPoint {
        ContactPoint {
            positions: [self.positions[1], self.positions[0]],
            normal: -self.normal,
            ..self
        }
    }
}
