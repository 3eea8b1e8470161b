//! The flattening of a body, which keeps its area.

use carom_base::geom::Vec2;

#[derive(Clone, Copy)]
pub struct Squash {
    pub normal: Vec2,
    /// Lengths along the normal are multiplied by this, and those across it divided.
    pub factor: f64,
}

impl Squash {
    /// Of an offset from the body's centre.
    #[inline(always)]
    pub fn apply(self, offset: Vec2) -> Vec2 {
        let across = self.normal.perp();
        self.normal * (offset.dot(self.normal) * self.factor)
            + across * (offset.dot(across) / self.factor)
    }

    pub fn inverse(self) -> Squash {
        Squash {
            factor: 1.0 / self.factor,
            ..self
        }
    }

    /// The most that it multiplies a length by.
    pub fn stretch(self) -> f64 {
        self.factor.max(1.0 / self.factor)
    }
}
