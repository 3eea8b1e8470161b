//! Lines through many points.

use super::vector::Vec2;

#[derive(Clone, Debug)]
pub struct Contour {
    pub points: Vec<Vec2>,
    /// Whether the last point is joined to the first.
    pub is_closed: bool,
}
