//! The shapes that a body can have.

use std::sync::Arc;

use carom_base::geom::{Compound, Rect, Vec2};

/// Match it without a wildcard, so that the compiler finds every place that a new shape needs.
#[derive(Clone, Debug)]
pub enum BodyShape {
    /// A disc of the body's radius.
    Ball,
    Block {
        half_size: Vec2,
    },
    /// Any other shape, `scale` times as large as it was made.
    Compound {
        compound: Arc<Compound>,
        scale: f64,
    },
}

impl BodyShape {
    /// Whether turning leaves its outline where it is.
    #[inline]
    pub fn is_round(&self) -> bool {
        matches!(self, BodyShape::Ball)
    }

    #[inline]
    pub fn is_compound(&self) -> bool {
        matches!(self, BodyShape::Compound { .. })
    }

    #[inline]
    pub fn piece_count(&self) -> usize {
        match self {
            BodyShape::Ball | BodyShape::Block { .. } => 1,
            BodyShape::Compound { compound, .. } => compound.pieces.len(),
        }
    }

    #[inline]
    pub fn scaled(&self, factor: f64) -> BodyShape {
        match self {
            BodyShape::Ball => BodyShape::Ball,
            BodyShape::Block { half_size } => BodyShape::Block {
                half_size: *half_size * factor,
            },
            BodyShape::Compound { compound, scale } => BodyShape::Compound {
                compound: compound.clone(),
                scale: scale * factor,
            },
        }
    }

    /// Half the width and height of a body of this `radius`, before it is turned.
    #[inline]
    pub fn half_size(&self, radius: f64) -> Vec2 {
        match self {
            BodyShape::Ball => Vec2::splat(radius),
            BodyShape::Block { half_size } => *half_size,
            BodyShape::Compound { compound, scale } => compound.bounds.size() * (scale / 2.0),
        }
    }

    /// The box that a picture or a gradient covers, about the centre of mass.
    pub fn picture_box(&self, radius: f64) -> Rect {
        match self {
            BodyShape::Ball | BodyShape::Block { .. } => Rect {
                min: -self.half_size(radius),
                max: self.half_size(radius),
            },
            BodyShape::Compound { compound, scale } => Rect {
                min: compound.picture_box.min * *scale,
                max: compound.picture_box.max * *scale,
            },
        }
    }

    /// From the centre of mass to the origin of the shape as it was written, before it is turned.
    pub fn origin(&self) -> Vec2 {
        match self {
            BodyShape::Ball | BodyShape::Block { .. } => Vec2::ZERO,
            BodyShape::Compound { compound, scale } => compound.origin * *scale,
        }
    }

    /// The radius of the smallest disc about the centre of mass that holds a body of this `radius`.
    #[inline]
    pub fn reach(&self, radius: f64) -> f64 {
        match self {
            BodyShape::Ball => radius,
            BodyShape::Block { half_size } => half_size.length(),
            BodyShape::Compound { compound, scale } => compound.reach * scale,
        }
    }

    /// How deep a body of this `radius` is. For a ball or a block, it is the radius of the largest disc that it holds.
    #[inline]
    pub fn inner_radius(&self, radius: f64) -> f64 {
        match self {
            BodyShape::Ball => radius,
            BodyShape::Block { half_size } => half_size.x.min(half_size.y),
            BodyShape::Compound { compound, scale } => compound.half_thickness * scale,
        }
    }

    /// The radius of the ball whose area is that of a body of this `radius`.
    pub fn equal_radius(&self, radius: f64) -> f64 {
        match self {
            BodyShape::Ball | BodyShape::Block { .. } => radius,
            BodyShape::Compound { compound, scale } => {
                (compound.area / std::f64::consts::PI).sqrt() * scale
            }
        }
    }

    /// The moment of inertia of a uniform plate of mass 1.
    pub fn gyration_squared(&self, radius: f64) -> f64 {
        match self {
            BodyShape::Ball => radius * radius / 2.0,
            BodyShape::Block { half_size } => half_size.length_squared() / 3.0,
            BodyShape::Compound { compound, scale } => compound.gyration_squared * scale * scale,
        }
    }

    /// The number of corners of a convex piece, and the least angle by which its outline turns at one, in radians.
    #[inline]
    pub fn corners(&self, piece: usize) -> (usize, f64) {
        match self {
            BodyShape::Ball => (1, std::f64::consts::PI),
            BodyShape::Block { .. } => (4, std::f64::consts::FRAC_PI_2),
            BodyShape::Compound { compound, .. } => {
                let piece = &compound.pieces[piece];
                (piece.hull.corners().len(), piece.least_turn)
            }
        }
    }
}
