//! The colours of a gradient, a picture or a shine at each pixel.

use std::sync::Arc;

use carom_base::geom::{Vec2, vec2};
use carom_base::pixels::{LANES, dither};
use carom_base::simd::vectorized;

use super::buffer::PixelSpan;
use super::shine;
use crate::list::{Extent, Pattern, Shading, Squash};
use crate::view::View;

use image::RgbaImage;

#[derive(PartialEq)]
pub struct Shader {
    source: Source,
    /// A point of the picture is at `origin + across × x + down × y` in the source.
    origin: Vec2,
    across: Vec2,
    down: Vec2,
    pub opacity: f64,
}

#[derive(PartialEq)]
enum Source {
    /// Premultiplied levels, evenly spaced from x = 0 to 1; or if it is radial, from the origin to a distance of 1.
    Stops {
        colors: Vec<[f32; 4]>,
        is_radial: bool,
    },
    /// Premultiplied, with the centre of the first pixel at the origin.
    Pixels(Arc<RgbaImage>),
    /// On the unit disc, with its strength.
    Shine(f32),
}

impl Shader {
    pub fn new(shading: &Shading, view: View) -> Shader {
        let Extent {
            pose,
            half_size,
            is_round,
        } = shading.extent.through(view);
        let half = half_size.max(Vec2::splat(1e-6));
        // From a point about the extent's centre, along its own axes: what each axis of the source adds, and where that starts.
        let (source, rows, start) = match &shading.pattern {
            Pattern::Gradient(gradient) => {
                let premultiplied = |color: &carom_base::color::Rgba| {
                    let [r, g, b, alpha] = color.0.map(f32::from);
                    [
                        r * alpha / 255.0,
                        g * alpha / 255.0,
                        b * alpha / 255.0,
                        alpha,
                    ]
                };
                let source = Source::Stops {
                    colors: gradient.map.stops().iter().map(premultiplied).collect(),
                    is_radial: gradient.direction.is_none(),
                };
                match gradient.direction {
                    Some(along) if is_round => (
                        source,
                        [
                            along / (2.0 * vec2(along.x * half.x, along.y * half.y).length()),
                            Vec2::ZERO,
                        ],
                        vec2(0.5, 0.0),
                    ),
                    Some(along) => (
                        source,
                        [along / (2.0 * along.abs().dot(half)), Vec2::ZERO],
                        vec2(0.5, 0.0),
                    ),
                    None if is_round => (
                        source,
                        [vec2(1.0 / half.x, 0.0), vec2(0.0, 1.0 / half.y)],
                        Vec2::ZERO,
                    ),
                    None => (
                        source,
                        [Vec2::X / half.length(), Vec2::X.perp() / half.length()],
                        Vec2::ZERO,
                    ),
                }
            }
            Pattern::Shine(strength) => (
                Source::Shine(*strength as f32),
                [vec2(1.0 / half.x, 0.0), vec2(0.0, 1.0 / half.y)],
                Vec2::ZERO,
            ),
            Pattern::Image(image) => {
                let scale = 2.0 * (half.x / image.size.x).max(half.y / image.size.y);
                let pixels = image.scaled(scale);
                let count = vec2(pixels.width().into(), pixels.height().into());
                let shown = image.size * scale;
                (
                    Source::Pixels(pixels),
                    [vec2(count.x / shown.x, 0.0), vec2(0.0, count.y / shown.y)],
                    count / 2.0 - Vec2::splat(0.5),
                )
            }
        };
        let mapped = |offset: Vec2| {
            vec2(
                rows[0].dot(offset.unrotate(pose.turn)),
                rows[1].dot(offset.unrotate(pose.turn)),
            )
        };
        Shader {
            source,
            origin: start - mapped(pose.position),
            across: mapped(Vec2::X),
            down: mapped(Vec2::X.perp()),
            opacity: shading.opacity,
        }
    }

    /// Flattened about a point of the picture.
    pub fn squashed(self, centre: Vec2, squash: Squash) -> Shader {
        let mapped = |offset: Vec2| self.across * offset.x + self.down * offset.y;
        let unsquashed = |offset: Vec2| mapped(squash.inverse().apply(offset));
        Shader {
            origin: self.origin + mapped(centre) - unsquashed(centre),
            across: unsquashed(Vec2::X),
            down: unsquashed(Vec2::X.perp()),
            ..self
        }
    }

    /// Premultiplied, for one span of row `y`.
    pub fn span(&self, y: usize, column: usize) -> PixelSpan {
        vectorized!(_ => self.colors(y, column))
    }

    #[inline(always)]
    fn colors(&self, y: usize, column: usize) -> PixelSpan {
        let row = self.origin + self.down * (y as f64 + 0.5);
        let point = |x: usize| row + self.across * (x as f64 + 0.5);
        match &self.source {
            Source::Stops { colors, is_radial } => span_of(
                column,
                #[inline(always)]
                |x| {
                    dithered(
                        between(
                            colors,
                            if *is_radial {
                                point(x).length()
                            } else {
                                point(x).x
                            },
                        ),
                        x,
                        y,
                    )
                },
            ),
            Source::Pixels(pixels) => span_of(
                column,
                #[inline(always)]
                |x| sample(pixels, point(x)),
            ),
            Source::Shine(strength) => shine::span(point(column * LANES), self.across, *strength),
        }
    }
}

/// `color_at` gives the premultiplied levels in a column of pixels.
#[inline(always)]
fn span_of(column: usize, color_at: impl Fn(usize) -> [f32; 4]) -> PixelSpan {
    let mut span = [[0; LANES]; 4];
    for (lane, x) in (column * LANES..).take(LANES).enumerate() {
        let color = color_at(x);
        for (channel, level) in span.iter_mut().zip(color) {
            channel[lane] = (level.min(color[3]) * 256.0 + 0.5) as u16;
        }
    }
    span
}

#[inline(always)]
fn mix(from: [f32; 4], to: [f32; 4], share: f32) -> [f32; 4] {
    let mut mixed = from;
    for (level, to) in mixed.iter_mut().zip(to) {
        *level += (to - *level) * share;
    }
    mixed
}

#[inline(always)]
fn between(colors: &[[f32; 4]], share: f64) -> [f32; 4] {
    let last = colors.len() - 1;
    let place = share.clamp(0.0, 1.0) as f32 * last as f32;
    let before = (place as usize).min(last);
    mix(
        colors[before],
        colors[(before + 1).min(last)],
        place - before as f32,
    )
}

/// Less than half a level either way, so that rounding leaves no bands, and a whole level stays what it is.
#[inline(always)]
fn dithered([r, g, b, alpha]: [f32; 4], x: usize, y: usize) -> [f32; 4] {
    let nudge = (f32::from(dither::threshold(x, y)) - 31.5) / 68.0;
    [
        r + nudge,
        g + nudge,
        b + nudge,
        if alpha == 255.0 {
            alpha
        } else {
            (alpha + nudge).min(255.0)
        },
    ]
}

/// Between the four nearest pixels.
#[inline(always)]
fn sample(pixels: &RgbaImage, point: Vec2) -> [f32; 4] {
    let (width, height) = pixels.dimensions();
    let x = point.x.clamp(0.0, f64::from(width - 1));
    let y = point.y.clamp(0.0, f64::from(height - 1));
    let left = x as u32;
    let top = y as u32;
    let (all, _) = pixels.as_raw().as_chunks::<4>();
    let right = (left + 1).min(width - 1);
    let mut rows = [[0.0; 4]; 2];
    for (mixed, y) in rows.iter_mut().zip([top, (top + 1).min(height - 1)]) {
        let row = &all[y as usize * width as usize..];
        *mixed = mix(
            levels(row[left as usize]),
            levels(row[right as usize]),
            (x - f64::from(left)) as f32,
        );
    }
    mix(rows[0], rows[1], (y - f64::from(top)) as f32)
}

#[inline(always)]
fn levels([r, g, b, alpha]: [u8; 4]) -> [f32; 4] {
    [r.into(), g.into(), b.into(), alpha.into()]
}
