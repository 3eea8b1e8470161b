//! How a body or obstacle gets its colour.

use std::sync::Arc;

use super::build::Builder;
use super::source::Span;
use super::tables::{ColorBy, ColorTable, ColorValue};
use super::value::{Key, OneOr};
use super::vary::Item;
use crate::color::{ColorMap, Rgba};
use crate::geom::{Rect, Vec2, vec2};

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
}

/// What a `color` key says, before it is applied to an item.
#[derive(Clone, Debug)]
pub enum Coloring {
    Same(Paint),
    Random(Arc<[Rgba]>),
    ByIndex(ColorMap),
}

impl Coloring {
    pub fn pick(&self, item: Item, count: u64) -> Paint {
        match self {
            Coloring::Same(paint) => *paint,
            Coloring::Random(colors) => Paint::Fixed(item.dice.named("color").pick(colors)),
            Coloring::ByIndex(map) => Paint::Fixed(map.spread(item.n, count)),
        }
    }

    /// The fixed colours that it gives a table of `count`; of a long map, the first few hundred.
    pub fn colors(&self, count: u64) -> Vec<Rgba> {
        match self {
            Coloring::Same(Paint::Fixed(color)) => vec![*color],
            Coloring::Same(Paint::Live(_)) => Vec::new(),
            Coloring::Random(colors) => colors.to_vec(),
            Coloring::ByIndex(map) => (0..if count == 0 { 32 } else { count.min(256) })
                .map(|n| map.spread(n, count))
                .collect(),
        }
    }
}

/// A picture scaled to cover an area of the canvas, and centred on it.
pub struct Picture {
    pixels: Arc<image::RgbaImage>,
    area: Rect,
}

impl Picture {
    /// Beyond the area, the colour at its nearest edge.
    pub fn color_at(&self, point: Vec2) -> Rgba {
        let (width, height) = self.pixels.dimensions();
        let size = vec2(width.into(), height.into());
        let pixels_per_px = (size.x / self.area.size().x).min(size.y / self.area.size().y);
        let at = (point.max(self.area.min).min(self.area.max) - self.area.centre()) * pixels_per_px
            + size / 2.0;
        let color = Rgba(
            self.pixels
                .get_pixel((at.x as u32).min(width - 1), (at.y as u32).min(height - 1))
                .0,
        );
        if color.alpha() == 0 {
            Rgba::default()
        } else {
            color
        }
    }
}

impl Builder<'_> {
    pub(super) fn coloring(&mut self, key: &ColorValue, is_obstacle: bool) -> Coloring {
        match key {
            ColorValue::Plain(OneOr::One(color)) => Coloring::Same(Paint::Fixed(*color)),
            ColorValue::Plain(OneOr::Many(colors)) => Coloring::Random(colors[..].into()),
            ColorValue::Table(table) => self
                .color_table(table, is_obstacle)
                .unwrap_or(Coloring::Same(Paint::Fixed(Rgba::BLACK))),
        }
    }

    fn color_table(&mut self, table: &ColorTable, is_obstacle: bool) -> Option<Coloring> {
        let (what, own): (_, &[_]) = match *table.by {
            _ if table.image.is_written() => ("a picture", &["at", "area"]),
            Some(ColorBy::Index) => ("a colour by index", &["by", "map"]),
            Some(ColorBy::Speed) => ("a colour by speed", &["by", "map", "min", "max"]),
            Some(ColorBy::Time) => ("a colour by time", &["by", "map", "period"]),
            None => {
                let hint = "for example `{ by = \"index\", map = \"rainbow\" }` or `{ image = \"cat.png\" }`";
                return self.problems.missing(
                    table.by.span,
                    table.span,
                    "a colour table needs `by` or `image`",
                    hint,
                );
            }
        };
        let ColorTable {
            by,
            map,
            min,
            max,
            period,
            at,
            area,
            ..
        } = table;
        let spans = [
            by.span,
            map.span,
            min.span,
            max.span,
            period.span,
            at.span,
            area.span,
        ];
        for (key, span) in ["by", "map", "min", "max", "period", "at", "area"]
            .into_iter()
            .zip(spans)
        {
            if span != Span::NONE && !own.contains(&key) {
                self.problems.reject(
                    span,
                    format!("`{key}` does not apply to {what}"),
                    "remove it",
                );
            }
        }
        if is_obstacle && !matches!(**by, Some(ColorBy::Index | ColorBy::Time)) {
            return self.problems.error(
                table.span,
                format!("an obstacle cannot take {what}"),
                "colour it by \"index\" or \"time\"",
            );
        }
        let map = map.value.clone();
        let paint = match (**by, **max) {
            _ if table.image.is_written() => self.picture(&table.image, at, area)?,
            (Some(ColorBy::Speed), Some(top)) if top > **min => LivePaint::Speed {
                map,
                min: **min,
                max: top,
            },
            (Some(ColorBy::Speed), Some(_)) => {
                return self
                    .problems
                    .error(max.span, "`max` must be above `min`", "raise it");
            }
            (Some(ColorBy::Speed), None) => {
                return self.problems.missing(
                    max.span,
                    table.span,
                    "a colour by speed needs `max`",
                    "add the speed at the end of the map",
                );
            }
            (Some(ColorBy::Time), _) => LivePaint::Time {
                map,
                period: period.unwrap_or(self.clock.time(self.clock.frames.into())),
            },
            _ => return Some(Coloring::ByIndex(map)),
        };
        self.paints.push(paint);
        Some(Coloring::Same(Paint::Live(self.paints.len() as u32 - 1)))
    }

    fn picture(
        &mut self,
        path: &Key<Option<String>>,
        at: &Key<Option<f64>>,
        area: &Key<Option<[f64; 4]>>,
    ) -> Option<LivePaint> {
        let pixels = self
            .assets
            .picture(path.as_ref()?, path.span, &mut self.problems);
        let [x, y, width, height] =
            area.unwrap_or([0.0, 0.0, self.canvas.size.x, self.canvas.size.y]);
        if width <= 0.0 || height <= 0.0 {
            return self.problems.error(
                area.span,
                "`area` is empty",
                "write [x, y, width, height], with a size above 0",
            );
        }
        let end = self.clock.time(self.clock.frames.into());
        if at.is_some_and(|at| at > end) {
            return self.problems.error(
                at.span,
                "`at` is after the end of the scene",
                format!("the scene ends at {end}"),
            );
        }
        let area = Rect {
            min: vec2(x, y),
            max: vec2(x + width, y + height),
        };
        Some(LivePaint::Picture {
            picture: Picture {
                pixels: pixels?,
                area,
            },
            at: **at,
        })
    }
}
