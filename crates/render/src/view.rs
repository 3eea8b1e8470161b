//! Which part of the world a picture shows, and how large.

use carom_base::error::Result;
use carom_base::geom::{Rect, Vec2, vec2};
use carom_model::{Canvas, Framing};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Pixels of the picture to a pixel of the world.
    pub scale: f64,
    /// Where the world's origin is in the picture.
    offset: Vec2,
    /// The size of the picture.
    pub size: (u32, u32),
}

impl View {
    /// Leaves everything as it is in the world.
    pub const WORLD: View = View {
        scale: 1.0,
        offset: Vec2::ZERO,
        size: (0, 0),
    };

    /// The view of what is placed in the picture; and without a camera, of the world too.
    pub fn new(canvas: &Canvas, scale: f64) -> Result<View> {
        Ok(View {
            scale,
            offset: Vec2::ZERO,
            size: canvas.picture_size(scale)?,
        })
    }

    /// Turns the view of the picture into the view of the world, as the camera's `framing` sees it.
    pub fn through(self, framing: Option<Framing>, canvas: &Canvas) -> View {
        let Some(Framing { centre, zoom }) = framing else {
            return self;
        };
        let scale = self.scale * zoom;
        View {
            scale,
            offset: canvas.view / 2.0 * self.scale - centre * scale,
            ..self
        }
    }

    /// At the same scale, with the world's origin at `offset` in a picture of this size.
    pub fn placed(self, offset: Vec2, size: (u32, u32)) -> View {
        View {
            offset,
            size,
            ..self
        }
    }

    pub fn to_picture(self, point: Vec2) -> Vec2 {
        point * self.scale + self.offset
    }

    pub fn to_world(self, point: Vec2) -> Vec2 {
        (point - self.offset) / self.scale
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

    /// What can reach into the picture, in the world.
    pub fn visible(self) -> Rect {
        let Rect { min, max } = self.bounds().grown(2.0);
        Rect {
            min: self.to_world(min),
            max: self.to_world(max),
        }
    }
}
