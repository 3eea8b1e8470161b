//! The coverage of any outline, kept as the spans that it touches.

use fearless_simd::{f32x16, prelude::*};
use std::ops::Range;

use super::coverage::{Coverage, LANES, halo, pixels_within};
use super::mask::{Contour, Rule, fill_mask};
use crate::geom::{Rect, Vec2, vec2};
use crate::simd::vectorized;

/// Outlines are filled a tile at a time, so that a large hollow shape costs what its stroke does.
const TILE: usize = 4 * LANES;

#[derive(Debug, Default)]
pub struct Sprite {
    /// Row, column and coverage, in reading order.
    spans: Vec<(u16, u16, Coverage)>,
}

impl Sprite {
    /// tiny-skia takes 4×4 samples of a pixel; drawing it `FINE` times too large multiplies them.
    pub fn fill<const FINE: usize>(contours: &[Contour], size: (u32, u32)) -> Sprite {
        Sprite::fill_by::<FINE>(contours, Rule::Winding, size)
    }

    pub fn fill_by<const FINE: usize>(
        contours: &[Contour],
        rule: Rule,
        (width, height): (u32, u32),
    ) -> Sprite {
        let bounds: Vec<Rect> = contours
            .iter()
            .map(|contour| Rect::of(contour.iter().copied()))
            .collect();
        let (columns, rows) = pixel_ranges(
            bounds.iter().copied().fold(Rect::EMPTY, Rect::union),
            width,
            height,
        );
        let mut spans = Vec::new();
        for top in rows.clone().step_by(TILE) {
            let tall = TILE.min(rows.end - top);
            let strip = Rect {
                min: vec2(0.0, top as f64),
                max: vec2(width.into(), (top + tall) as f64),
            };
            let in_strip: Vec<usize> = (0..contours.len())
                .filter(|&index| bounds[index].meets(strip))
                .collect();
            for left in columns.clone().step_by(TILE) {
                let wide = TILE.min(columns.end - left);
                let corner = vec2(left as f64, top as f64);
                let tile = Rect {
                    min: corner,
                    max: corner + vec2(wide as f64, tall as f64),
                };
                let in_tile = in_strip.iter().filter(|&&index| bounds[index].meets(tile));
                let local: Vec<Contour> = in_tile
                    .map(|&index| {
                        contours[index]
                            .iter()
                            .map(|&at| (at - corner) * FINE as f64)
                            .collect()
                    })
                    .collect();
                let mask = fill_mask(&local, rule, wide * FINE, tall * FINE);
                for (y, fine_rows) in mask.chunks_exact(wide * FINE * FINE).enumerate() {
                    for column in 0..wide / LANES {
                        let coverage = shrink::<FINE>(fine_rows, column);
                        if coverage != [0; LANES] {
                            spans.push((
                                (top + y) as u16,
                                (left / LANES + column) as u16,
                                coverage,
                            ));
                        }
                    }
                }
            }
        }
        Sprite::sorted(spans)
    }

    /// A glow of `width` around the union of `parts`, given the `distance` to each. `bounds` holds the parts.
    pub fn glow<T>(
        parts: &[T],
        distance: impl Fn(&T, Vec2) -> f64,
        bounds: Rect,
        width: f64,
        size: (u32, u32),
    ) -> Sprite {
        // A wide glow is smooth enough to be measured at every few pixels.
        let stride = if width >= 12.0 { 4 } else { 1 };
        let (columns, rows) = pixel_ranges(bounds.grown(width), size.0, size.1);
        let inverse = (1.0 / width) as f32;
        let mut spans = Vec::new();
        let mut near = Vec::new();
        for (top, left) in rows
            .clone()
            .step_by(LANES)
            .flat_map(|top| columns.clone().step_by(LANES).map(move |left| (top, left)))
        {
            let corner = vec2(left as f64 + 0.5, top as f64 + 0.5);
            near.clear();
            near.extend(
                parts
                    .iter()
                    .filter(|part| distance(part, corner + Vec2::splat(8.0)) < width + 12.0),
            );
            if near.is_empty() {
                continue;
            }
            let measure = |y: usize| {
                let at = |x: usize| {
                    near.iter()
                        .map(|part| distance(part, corner + vec2(x as f64, y as f64)))
                        .fold(1e9, f64::min) as f32
                };
                let mut row = [0.0; LANES];
                let mut ends = [0.0, at(0)];
                for (step, stretch) in row.chunks_exact_mut(stride).enumerate() {
                    ends = [ends[1], at((step + 1) * stride)];
                    for (x, value) in stretch.iter_mut().enumerate() {
                        *value = ends[0] + (ends[1] - ends[0]) * (x as f32 / stride as f32)
                    }
                }
                row
            };
            let mut ends = [[0.0; LANES], measure(0)];
            for y in 0..LANES.min(rows.end - top) {
                if y % stride == 0 {
                    ends = [ends[1], measure(y + stride)];
                }
                let between = (y % stride) as f32 / stride as f32;
                let coverage = vectorized!(simd => {
                                    let upper = f32x16::load_array(simd, ends[0]);
                let lower = f32x16::load_array(simd, ends[1]);
                                    halo(upper + (lower - upper) * between, inverse)
                                });
                if coverage != [0; LANES] {
                    spans.push(((top + y) as u16, (left / LANES) as u16, coverage));
                }
            }
        }
        Sprite::sorted(spans)
    }

    /// With what `other` covers taken away.
    pub fn without(self, other: &Sprite) -> Sprite {
        self.combined(other, u8::saturating_sub)
    }

    /// Without the pixels that `other` covers wholly. Where that is laid over it, no seam shows.
    pub fn outside(self, other: &Sprite) -> Sprite {
        self.combined(other, |own, other| if other == u8::MAX { 0 } else { own })
    }

    fn combined(mut self, other: &Sprite, combine: fn(u8, u8) -> u8) -> Sprite {
        for (row, column, coverage) in &mut self.spans {
            if let Ok(found) = other
                .spans
                .binary_search_by_key(&(*row, *column), |span| (span.0, span.1))
            {
                *coverage =
                    std::array::from_fn(|lane| combine(coverage[lane], other.spans[found].2[lane]));
            }
        }
        self
    }

    /// Each row's spans must be in order already.
    fn sorted(mut spans: Vec<(u16, u16, Coverage)>) -> Sprite {
        spans.sort_by_key(|span| span.0);
        Sprite { spans }
    }

    pub fn rows(&self) -> Range<usize> {
        self.spans
            .first()
            .zip(self.spans.last())
            .map_or(0..0, |(first, last)| {
                first.0.into()..usize::from(last.0) + 1
            })
    }

    /// The row, column and coverage of the spans in some rows.
    pub fn spans_in(&self, rows: Range<usize>) -> &[(u16, u16, Coverage)] {
        let from = |row: usize| self.spans.partition_point(|span| usize::from(span.0) < row);
        &self.spans[from(rows.start)..from(rows.end)]
    }

    /// Writes the coverage of row `y` into the spans of `line` that it returns.
    pub fn cover(&self, y: usize, line: &mut [Coverage]) -> Range<usize> {
        let spans = self.spans_in(y..y + 1);
        let columns = spans
            .first()
            .zip(spans.last())
            .map_or(0..0, |(first, last)| {
                first.1.into()..usize::from(last.1) + 1
            });
        line[columns.clone()].fill([0; LANES]);
        for &(_, column, coverage) in spans.iter() {
            line[usize::from(column)] = coverage;
        }
        columns
    }
}

/// The columns, widened to whole spans, and the rows of the picture that `bounds` reaches into.
fn pixel_ranges(bounds: Rect, width: u32, height: u32) -> (Range<usize>, Range<usize>) {
    let centre = bounds.centre();
    let half = bounds.size() / 2.0;
    let columns = pixels_within(centre.x, half.x, width as usize);
    (
        columns.start / LANES * LANES..columns.end.next_multiple_of(LANES),
        pixels_within(centre.y, half.y, height as usize),
    )
}

/// Averages one span out of the `FINE` rows of a mask that make up a row of pixels.
fn shrink<const FINE: usize>(fine_rows: &[u8], column: usize) -> Coverage {
    let mut sums = [(FINE * FINE / 2) as u16; LANES];
    for row in fine_rows.chunks_exact(fine_rows.len() / FINE) {
        let cells = &row.as_chunks::<FINE>().0[column * LANES..][..LANES];
        for (sum, cell) in sums.iter_mut().zip(cells) {
            *sum += cell.iter().map(|&covered| u16::from(covered)).sum::<u16>();
        }
    }
    sums.map(|sum| (sum / (FINE * FINE) as u16) as u8)
}
