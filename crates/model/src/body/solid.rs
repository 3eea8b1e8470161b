//! The geometry of a body: how far it reaches, and how far it is from other things.

use carom_base::geom::{Gap, Vec2};

use super::body::{Body, Motion};
use super::posed::PosedShape;
use super::shape::BodyShape;

impl Body {
    /// The radius of the smallest disc that holds it at any angle.
    pub fn reach(&self) -> f64 {
        self.shape.reach(self.radius)
    }

    pub fn inner_radius(&self) -> f64 {
        self.shape.inner_radius(self.radius)
    }

    pub fn posed(&self, motion: &Motion) -> PosedShape<'_> {
        PosedShape::new(&self.shape, self.radius, motion.position, motion.angle)
    }

    /// How far it reaches from its centre along a unit vector, when turned by `angle`.
    pub fn extent(&self, direction: Vec2, angle: f64) -> f64 {
        match &self.shape {
            BodyShape::Ball => self.radius,
            BodyShape::Block { half_size } => direction
                .unrotate(Vec2::from_degrees(angle))
                .abs()
                .dot(*half_size),
            BodyShape::Compound { compound, scale } => {
                compound.extent(direction.unrotate(Vec2::from_degrees(angle))) * scale
            }
        }
    }

    /// From `point` to its surface.
    pub fn gap(&self, motion: &Motion, point: Vec2) -> Gap {
        match &self.shape {
            BodyShape::Block { half_size } => Gap::to_block(
                point - motion.position,
                *half_size,
                Vec2::from_degrees(motion.angle),
            ),
            BodyShape::Compound { compound, scale } => {
                let pose = self.posed(motion).pose;
                let Gap { distance, normal } = compound.gap(pose.to_local(point) / *scale);
                Gap {
                    distance: distance * scale,
                    normal: normal.rotate(pose.turn),
                }
            }
            BodyShape::Ball => Gap::to_point(point - motion.position).less(self.radius),
        }
    }

    /// Between its surface and that of `other`, with the normal toward this body. For shapes with corners that are
    /// apart, it may be less than their distance.
    pub fn clearance(&self, motion: &Motion, other: &Body, other_motion: &Motion) -> Gap {
        match (&self.shape, &other.shape) {
            (BodyShape::Compound { .. }, _) | (_, BodyShape::Compound { .. }) => {
                let nearest = self.posed(motion).nearest(&other.posed(other_motion), 1.0);
                Gap {
                    distance: nearest.gap,
                    normal: nearest.normal,
                }
            }
            (BodyShape::Ball, _) => other.gap(other_motion, motion.position).less(self.radius),
            (_, BodyShape::Ball) => other.clearance(other_motion, self, motion).reversed(),
            (BodyShape::Block { .. }, BodyShape::Block { .. }) => {
                self.widest_gap(motion, other, other_motion)
            }
        }
    }

    /// The widest gap between two blocks along a side of either.
    fn widest_gap(&self, motion: &Motion, other: &Body, other_motion: &Motion) -> Gap {
        let offset = motion.position - other_motion.position;
        let gap_along = |angle: f64| {
            let axis = Vec2::from_degrees(angle);
            let distance = offset.dot(axis).abs()
                - self.extent(axis, motion.angle)
                - other.extent(axis, other_motion.angle);
            Gap {
                distance,
                normal: axis * offset.dot(axis).signum(),
            }
        };
        let mut widest = gap_along(motion.angle);
        for angle in [
            motion.angle + 90.0,
            other_motion.angle,
            other_motion.angle + 90.0,
        ] {
            let gap = gap_along(angle);
            if gap.distance > widest.distance {
                widest = gap;
            }
        }
        widest
    }
}
