//! Which part of the world the picture shows.

use carom_base::geom::Vec2;

use crate::eval::Formula;

pub struct Camera {
    /// Where a formula is `None` or gives no number, this holds.
    pub default: Framing,
    pub position: [Option<Formula>; 2],
    pub zoom: Option<Formula>,
    /// Seconds of the clip.
    pub smooth: f64,
    pub is_confined: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// The point of the world at the picture's centre.
    pub centre: Vec2,
    /// Pixels of the picture to one of the world.
    pub zoom: f64,
}

impl Camera {
    pub fn moves(&self) -> bool {
        self.position
            .iter()
            .chain([&self.zoom])
            .flatten()
            .any(|formula| formula.constant().is_none())
    }
}

impl Framing {
    /// Moved so that a picture of the size `view` shows nothing beyond the canvas. Where that is too small, it is centred.
    pub fn confined(self, view: Vec2, canvas: Vec2) -> Framing {
        let half = (view / self.zoom).min(canvas) / 2.0;
        Framing {
            centre: self.centre.max(half).min(canvas - half),
            ..self
        }
    }
}
