//! The edges of the canvas.

use carom_base::geom::{Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    pub const ALL: [Side; 4] = [Side::Left, Side::Right, Side::Top, Side::Bottom];

    #[inline]
    pub fn word(self) -> &'static str {
        match self {
            Side::Left => "left",
            Side::Right => "right",
            Side::Top => "top",
            Side::Bottom => "bottom",
        }
    }

    /// The unit vector from this edge into the canvas.
    #[inline]
    pub fn inward(self) -> Vec2 {
        match self {
            Side::Left => vec2(1.0, 0.0),
            Side::Right => vec2(-1.0, 0.0),
            Side::Top => vec2(0.0, 1.0),
            Side::Bottom => vec2(0.0, -1.0),
        }
    }
}
