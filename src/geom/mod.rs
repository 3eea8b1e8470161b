//! Plane geometry and spatial indexes. The y axis points down, so positive angles turn clockwise on screen.

mod bvh;
mod crowd;
mod piece;

pub use bvh::Bvh;
pub use crowd::Crowd;
pub use piece::{Gap, Piece, arc_directions, polygon_contains};
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// An overlap smaller than this is touching, px.
pub const TOUCHING: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    pub x: f64,
    pub y: f64,
}

pub const fn vec2(x: f64, y: f64) -> Vec2 {
    Vec2 { x, y }
}

impl Vec2 {
    pub const ZERO: Vec2 = vec2(0.0, 0.0);
    pub const X: Vec2 = vec2(1.0, 0.0);

    pub const fn splat(value: f64) -> Vec2 {
        vec2(value, value)
    }

    /// The unit vector at an angle. Right angles are exact, and diagonals have equal parts.
    pub fn from_degrees(degrees: f64) -> Vec2 {
        let turned = degrees % 360.0;
        let quarters = (turned / 90.0).round();
        let rest = turned - 90.0 * quarters;
        let (sin, cos) = libm::sincos(rest.to_radians());
        let sin = if rest.abs() == 45.0 {
            cos.copysign(rest)
        } else {
            sin
        };
        let (x, y) =
            [(cos, sin), (-sin, cos), (-cos, -sin), (sin, -cos)][(quarters as i32 & 3) as usize];
        vec2(x + 0.0, y + 0.0)
    }

    pub fn dot(self, other: Vec2) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Vec2) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The unit vector along this one; +x for the zero vector.
    pub fn direction(self) -> Vec2 {
        let length = self.length();
        if length > 0.0 { self / length } else { Vec2::X }
    }

    /// This vector, shortened to `limit` if it is longer.
    pub fn capped(self, limit: f64) -> Vec2 {
        let length = self.length();
        if length > limit {
            self * (limit / length)
        } else {
            self
        }
    }

    /// Turned a quarter clockwise.
    pub fn perp(self) -> Vec2 {
        vec2(-self.y, self.x)
    }

    /// Turned by the angle of the unit vector `turn`.
    pub fn rotate(self, turn: Vec2) -> Vec2 {
        vec2(
            self.x * turn.x - self.y * turn.y,
            self.x * turn.y + self.y * turn.x,
        )
    }

    pub fn unrotate(self, turn: Vec2) -> Vec2 {
        self.rotate(vec2(turn.x, -turn.y))
    }

    pub fn abs(self) -> Vec2 {
        vec2(self.x.abs(), self.y.abs())
    }

    pub fn min(self, other: Vec2) -> Vec2 {
        vec2(self.x.min(other.x), self.y.min(other.y))
    }

    pub fn max(self, other: Vec2) -> Vec2 {
        vec2(self.x.max(other.x), self.y.max(other.y))
    }
}

impl From<[f64; 2]> for Vec2 {
    fn from([x, y]: [f64; 2]) -> Vec2 {
        vec2(x, y)
    }
}

impl Add for Vec2 {
    type Output = Vec2;
    fn add(self, other: Vec2) -> Vec2 {
        vec2(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Vec2;
    fn sub(self, other: Vec2) -> Vec2 {
        vec2(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Vec2;
    fn mul(self, factor: f64) -> Vec2 {
        vec2(self.x * factor, self.y * factor)
    }
}

impl Div<f64> for Vec2 {
    type Output = Vec2;
    fn div(self, divisor: f64) -> Vec2 {
        vec2(self.x / divisor, self.y / divisor)
    }
}

impl Neg for Vec2 {
    type Output = Vec2;
    fn neg(self) -> Vec2 {
        vec2(-self.x, -self.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Vec2) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    fn sub_assign(&mut self, other: Vec2) {
        *self = *self - other;
    }
}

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

    pub fn around(centre: Vec2, reach: f64) -> Rect {
        Rect {
            min: centre,
            max: centre,
        }
        .grown(reach)
    }

    pub fn of(points: impl IntoIterator<Item = Vec2>) -> Rect {
        points.into_iter().fold(Rect::EMPTY, |rect, point| {
            rect.union(Rect {
                min: point,
                max: point,
            })
        })
    }

    pub fn grown(self, margin: f64) -> Rect {
        Rect {
            min: self.min - Vec2::splat(margin),
            max: self.max + Vec2::splat(margin),
        }
    }

    pub fn union(self, other: Rect) -> Rect {
        Rect {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn meets(self, other: Rect) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    pub fn centre(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn right_angles_and_diagonals_are_exact() {
        assert_eq!(Vec2::from_degrees(90.0), vec2(0.0, 1.0));
        assert_eq!(Vec2::from_degrees(-540.0), vec2(-1.0, 0.0));
        for diagonal in [45.0, 135.0, 225.0, -45.0] {
            let turn = Vec2::from_degrees(diagonal);
            assert_eq!(turn.x.abs(), turn.y.abs());
        }
        assert!((Vec2::from_degrees(210.0) - vec2(-0.75f64.sqrt(), -0.5)).length() < 1e-15);
    }
}
