//! Points and vectors.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// Degrees. Multiples of it spread evenly round a circle.
pub const GOLDEN_ANGLE: f64 = 137.507_764_050_037_85;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    pub x: f64,
    pub y: f64,
}

#[inline]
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
    #[inline]
    pub fn from_degrees(degrees: f64) -> Vec2 {
        // The remainder is a slow call, and most angles need none.
        let turned = if degrees.abs() < 360.0 {
            degrees
        } else {
            degrees % 360.0
        };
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

    #[inline]
    pub fn dot(self, other: Vec2) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn cross(self, other: Vec2) -> f64 {
        self.x * other.y - self.y * other.x
    }

    #[inline]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The unit vector along this one; +x for the zero vector.
    #[inline]
    pub fn direction(self) -> Vec2 {
        let length = self.length();
        if length > 0.0 { self / length } else { Vec2::X }
    }

    /// This vector, shortened to `limit` if it is longer.
    #[inline]
    pub fn capped(self, limit: f64) -> Vec2 {
        let length = self.length();
        if length > limit {
            self * (limit / length)
        } else {
            self
        }
    }

    /// Turned a quarter clockwise.
    #[inline]
    pub fn perp(self) -> Vec2 {
        vec2(-self.y, self.x)
    }

    /// Turned by the angle of the unit vector `turn`.
    #[inline]
    pub fn rotate(self, turn: Vec2) -> Vec2 {
        vec2(
            self.x * turn.x - self.y * turn.y,
            self.x * turn.y + self.y * turn.x,
        )
    }

    #[inline]
    pub fn unrotate(self, turn: Vec2) -> Vec2 {
        self.rotate(vec2(turn.x, -turn.y))
    }

    #[inline]
    pub fn abs(self) -> Vec2 {
        vec2(self.x.abs(), self.y.abs())
    }

    #[inline]
    pub fn min(self, other: Vec2) -> Vec2 {
        vec2(self.x.min(other.x), self.y.min(other.y))
    }

    #[inline]
    pub fn max(self, other: Vec2) -> Vec2 {
        vec2(self.x.max(other.x), self.y.max(other.y))
    }
}

impl From<[f64; 2]> for Vec2 {
    #[inline]
    fn from([x, y]: [f64; 2]) -> Vec2 {
        vec2(x, y)
    }
}

impl Add for Vec2 {
    type Output = Vec2;
    #[inline]
    fn add(self, other: Vec2) -> Vec2 {
        vec2(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Vec2;
    #[inline]
    fn sub(self, other: Vec2) -> Vec2 {
        vec2(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Vec2;
    #[inline]
    fn mul(self, factor: f64) -> Vec2 {
        vec2(self.x * factor, self.y * factor)
    }
}

impl Div<f64> for Vec2 {
    type Output = Vec2;
    #[inline]
    fn div(self, divisor: f64) -> Vec2 {
        vec2(self.x / divisor, self.y / divisor)
    }
}

impl Neg for Vec2 {
    type Output = Vec2;
    #[inline]
    fn neg(self) -> Vec2 {
        vec2(-self.x, -self.y)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Vec2) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    #[inline]
    fn sub_assign(&mut self, other: Vec2) {
        *self = *self - other;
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
