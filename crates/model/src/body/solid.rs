//! The geometry of a body: how far it reaches, and how far it is from other things.

use carom_base::geom::{Gap, Vec2};

use super::body::{Body, Motion};

impl Body {
    /// The radius of the smallest disc that holds it at any angle.
    pub fn reach(&self) -> f64 {
        self.half_size.map_or(self.radius, Vec2::length)
    }

    /// The radius of the largest disc that it holds.
    pub fn inner_radius(&self) -> f64 {
        self.half_size
            .map_or(self.radius, |half| half.x.min(half.y))
    }

    /// How far it reaches from its centre along a unit vector, when turned by `angle`.
    pub fn extent(&self, direction: Vec2, angle: f64) -> f64 {
        self.half_size.map_or(self.radius, |half| {
            direction
                .unrotate(Vec2::from_degrees(angle))
                .abs()
                .dot(half)
        })
    }

    /// From `point` to its surface.
    pub fn gap(&self, motion: &Motion, point: Vec2) -> Gap {
        match self.half_size {
            Some(half) => Gap::to_block(
                point - motion.position,
                half,
                Vec2::from_degrees(motion.angle),
            ),
            None => Gap::to_point(point - motion.position).less(self.radius),
        }
    }

    /// Between its surface and that of `other`, with the normal toward this body. For two blocks that are apart, it is
    /// the widest gap along a side of either, which may be less than their distance.
    pub fn clearance(&self, motion: &Motion, other: &Body, other_motion: &Motion) -> Gap {
        if self.half_size.is_none() {
            return other.gap(other_motion, motion.position).less(self.radius);
        }
        if other.half_size.is_none() {
            return other.clearance(other_motion, self, motion).reversed();
        }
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
