//! A filled circle.

use super::vector::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    pub centre: Vec2,
    pub radius: f64,
}
