//! Which part of the world a picture shows, and how large.

use crate::error::Result;
use crate::geom::{Rect, Vec2, vec2};
use crate::model::Canvas;

#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Pixels of the picture to a pixel of the world.
    pub scale: f64,
    /// Of the picture.
    pub size: (u32, u32),
}

impl View {
    /// Of the whole canvas.
    pub fn new(canvas: &Canvas, scale: f64) -> Result<View> {
        Ok(View {
            scale,
            size: canvas.picture_size(scale)?,
        })
    }

    pub fn to_picture(self, point: Vec2) -> Vec2 {
        point * self.scale
    }

    pub fn to_world(self, point: Vec2) -> Vec2 {
        point / self.scale
    }

    /// A length of the world, in the picture.
    pub fn length(self, length: f64) -> f64 {
        length * self.scale
    }

    /// The edges of the picture.
    pub fn bounds(self) -> Rect {
        Rect {
            min: Vec2::ZERO,
            max: vec2(self.size.0.into(), self.size.1.into()),
        }
    }
}
