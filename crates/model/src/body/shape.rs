//! The shapes that a body can have.

use carom_base::geom::convex::Hull;
use carom_base::geom::{Pose, Vec2};

/// Match it without a wildcard, so that the compiler finds every place that a new shape needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BodyShape {
    /// A disc of the body's radius.
    Ball,
    Block {
        half_size: Vec2,
    },
}

impl BodyShape {
    /// Whether turning leaves its outline where it is.
    #[inline]
    pub fn is_round(self) -> bool {
        match self {
            BodyShape::Ball => true,
            BodyShape::Block { .. } => false,
        }
    }

    #[inline]
    pub fn scaled(self, factor: f64) -> BodyShape {
        match self {
            BodyShape::Ball => BodyShape::Ball,
            BodyShape::Block { half_size } => BodyShape::Block {
                half_size: half_size * factor,
            },
        }
    }

    /// For a body of this `radius`, which is turned by `angle`.
    #[inline]
    pub fn hull(self, radius: f64, position: Vec2, angle: f64) -> Hull<'static> {
        match self {
            BodyShape::Ball => Hull::disc(position, radius),
            BodyShape::Block { half_size } => {
                Hull::rectangle(Pose::new(position, angle), half_size, 0.0)
            }
        }
    }

    /// Half the width and height of a body of this `radius`, before it is turned.
    #[inline]
    pub fn half_size(self, radius: f64) -> Vec2 {
        match self {
            BodyShape::Ball => Vec2::splat(radius),
            BodyShape::Block { half_size } => half_size,
        }
    }

    /// The radius of the smallest disc that holds a body of this `radius` at any angle.
    #[inline]
    pub fn reach(self, radius: f64) -> f64 {
        match self {
            BodyShape::Ball => radius,
            BodyShape::Block { half_size } => half_size.length(),
        }
    }
}
