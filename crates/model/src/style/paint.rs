//! How a body or obstacle gets its colour.

use std::sync::Arc;

use carom_base::color::{ColorMap, Rgba};
use carom_base::geom::{Rect, Vec2, vec2};
use carom_base::random::ItemSeed;
use carom_media::picture::Image;

use crate::eval::Formula;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    Fixed(Rgba),
    /// Index into the scene's paints.
    Live(u32),
}

/// A colour that depends on the motion.
pub enum LivePaint {
    Speed {
        map: ColorMap,
        min: f64,
        max: f64,
    },
    Time {
        map: ColorMap,
        period: f64,
    },
    /// `at` is `None` for the last frame.
    Picture {
        picture: Picture,
        at: Option<f64>,
    },
    Formula(Formula),
    Gradient(Arc<Gradient>),
}

#[derive(Debug)]
pub struct Gradient {
    pub map: ColorMap,
    /// The unit vector from the first colour to the last; `None` if it is radial.
    pub direction: Option<Vec2>,
}

/// What lies behind everything.
pub enum Backdrop {
    Paint(Paint),
    Image(Arc<Image>),
}

/// What a `color` key says, before it is applied to an item.
#[derive(Clone, Debug)]
pub enum Coloring {
    Same(Paint),
    Random(Arc<[Rgba]>),
    ByIndex(ColorMap),
    /// Worked out once: at birth, or when a rule fires.
    Formula(Formula),
}

impl Paint {
    /// As formulas read it; 0 for a live one.
    pub fn to_number(self) -> f64 {
        match self {
            Paint::Fixed(color) => color.to_number(),
            Paint::Live(_) => 0.0,
        }
    }
}

impl Coloring {
    pub fn formula(&self) -> Option<&Formula> {
        if let Coloring::Formula(formula) = self {
            Some(formula)
        } else {
            None
        }
    }

    pub fn is_live(&self) -> bool {
        matches!(self, Coloring::Same(Paint::Live(_)))
    }

    pub fn pick(
        &self,
        item: ItemSeed,
        count: u64,
        work_out: impl FnOnce(&Formula) -> f64,
    ) -> Paint {
        match self {
            Coloring::Same(paint) => *paint,
            Coloring::Formula(formula) => Paint::Fixed(Rgba::from_number(work_out(formula))),
            Coloring::Random(colors) => Paint::Fixed(item.seed.named("color").pick(colors)),
            Coloring::ByIndex(map) => Paint::Fixed(map.spread(item.index, count)),
        }
    }

    /// The fixed colours that it gives a table of `count`; of a long map, the first few hundred.
    pub fn colors(&self, count: u64) -> Vec<Rgba> {
        match self {
            Coloring::Same(Paint::Fixed(color)) => vec![*color],
            Coloring::Same(Paint::Live(_)) | Coloring::Formula(_) => Vec::new(),
            Coloring::Random(colors) => colors.to_vec(),
            Coloring::ByIndex(map) => (0..if count == 0 { 32 } else { count.min(256) })
                .map(|n| map.spread(n, count))
                .collect(),
        }
    }
}
#[derive(Clone, Copy, Debug, Default)]
pub struct Outline {
    pub color: Rgba,
    pub width: f32,
}

/// A picture scaled to cover an area of the canvas, and centred on it.
pub struct Picture {
    pub pixels: Arc<image::RgbaImage>,
    pub area: Rect,
}

impl Picture {
    /// Beyond the area, the colour at its nearest edge.
    pub fn color_at(&self, point: Vec2) -> Rgba {
        let (width, height) = self.pixels.dimensions();
        let size = vec2(width.into(), height.into());
        let pixels_per_px = (size.x / self.area.size().x).min(size.y / self.area.size().y);
        let within = point.max(self.area.min).min(self.area.max);
        let pixel = (within - self.area.centre()) * pixels_per_px + size / 2.0;
        let column = (pixel.x as u32).min(width - 1);
        let row = (pixel.y as u32).min(height - 1);
        let color = Rgba(self.pixels.get_pixel(column, row).0);
        if color.alpha() == 0 {
            Rgba::default()
        } else {
            color
        }
    }
}
