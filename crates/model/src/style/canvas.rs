//! The size of the world, and how its picture is cleared and sampled.

use carom_base::color::Rgba;
use carom_base::error::{Error, Result, short};
use carom_base::geom::Vec2;

const MAX_SIDE: f64 = 16_384.0;
const MAX_PIXELS: f64 = 67_108_864.0;

#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    pub size: Vec2,
    /// The size of the picture at a scale of 1.
    pub view: Vec2,
    /// Where it is not one colour, this stands for it, and is opaque if all of it is.
    pub background: Rgba,
    pub clear: f64,

    pub samples: u32,
    pub shutter: f64,
    /// From 0 to 1.
    pub bloom: f64,
}

impl Canvas {
    /// Whether `samples` goes into the trails, and not into motion blur.
    pub fn has_streaks(&self) -> bool {
        self.samples > 1 && self.shutter == 0.0 && self.clear < 1.0
    }

    /// How many frames before a frame's own time each of its samples is, the earliest first. A streak starts from the
    /// frame before.
    pub fn sample_lags(&self) -> impl Iterator<Item = f64> {
        let stretch = if self.shutter > 0.0 {
            self.shutter
        } else {
            1.0
        };
        let count = self.samples + u32::from(self.has_streaks());
        (0..count)
            .rev()
            .map(move |earlier| stretch * f64::from(earlier) / f64::from(self.samples))
    }

    /// The picture's size in pixels, if it is within the limits.
    pub fn picture_size(&self, scale: f64) -> Result<(u32, u32)> {
        if !(scale > 0.0 && scale.is_finite()) {
            let error = Error::input(format!("the scale cannot be {scale}"));
            return Err(error.hint("use a number above 0, such as 0.5 or 2"));
        }
        let width = (self.view.x * scale).round().max(1.0);
        let height = (self.view.y * scale).round().max(1.0);
        if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
            let message = format!(
                "a picture of {}×{} is too large",
                short(width),
                short(height)
            );
            let hint =
                format!("the limit is {MAX_SIDE} a side and {MAX_PIXELS} pixels, after `--scale`");
            return Err(Error::input(message).hint(hint));
        }
        Ok((width as u32, height as u32))
    }
}
