//! Bounding boxes.

use super::vector::Vec2;

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub const EMPTY: Rect = Rect {
        min: Vec2::splat(f64::INFINITY),
        max: Vec2::splat(f64::NEG_INFINITY),
    };

    #[inline]
    pub fn around(centre: Vec2, reach: f64) -> Rect {
        Rect {
            min: centre,
            max: centre,
        }
        .grown(reach)
    }

    #[inline]
    pub fn of(points: impl IntoIterator<Item = Vec2>) -> Rect {
        points.into_iter().fold(Rect::EMPTY, |rect, point| {
            rect.union(Rect {
                min: point,
                max: point,
            })
        })
    }

    #[inline]
    pub fn grown(self, margin: f64) -> Rect {
        Rect {
            min: self.min - Vec2::splat(margin),
            max: self.max + Vec2::splat(margin),
        }
    }

    #[inline]
    pub fn shifted(self, shift: Vec2) -> Rect {
        Rect {
            min: self.min + shift,
            max: self.max + shift,
        }
    }

    #[inline]
    pub fn union(self, other: Rect) -> Rect {
        Rect {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    #[inline]
    pub fn meets(self, other: Rect) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    /// Clockwise from the top left.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        [
            self.min,
            Vec2 {
                x: self.max.x,
                ..self.min
            },
            self.max,
            Vec2 {
                x: self.min.x,
                ..self.max
            },
        ]
    }

    #[inline]
    pub fn centre(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }
}
