//! Where a shape is, and how it is turned.

use super::vector::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec2,
    /// The unit vector along the shape's own x axis.
    pub turn: Vec2,
}

impl Pose {
    #[inline]
    pub fn new(position: Vec2, degrees: f64) -> Pose {
        Pose {
            position,
            turn: Vec2::from_degrees(degrees),
        }
    }

    #[inline]
    pub fn to_local(self, point: Vec2) -> Vec2 {
        (point - self.position).unrotate(self.turn)
    }

    #[inline]
    pub fn to_world(self, local: Vec2) -> Vec2 {
        self.position + local.rotate(self.turn)
    }
}
