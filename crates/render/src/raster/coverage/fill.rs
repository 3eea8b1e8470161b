//! Turns polygons into a sprite, a tile at a time, so that a large hollow shape costs what its stroke does.

use carom_base::geom::{Rect, vec2};
use carom_base::pixels::LANES;
use carom_base::simd::vectorized;

use super::mask::{Contour, Rule, fill_mask};
use super::sprite::{Sprite, Strip, pixel_ranges};

const TILE: usize = 4 * LANES;

impl Sprite {
    /// tiny-skia takes 4×4 samples of a cell, and a pixel is `FINE` × `FINE` cells, so that edges are smoother.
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
        Sprite::from_strips(rows, TILE, |strip| {
            let top = strip.rows.start as f64;
            let tall = strip.rows.len() as f64;
            let area = Rect {
                min: vec2(0.0, top),
                max: vec2(width.into(), top + tall),
            };
            let in_strip: Vec<usize> = (0..contours.len())
                .filter(|&index| bounds[index].meets(area))
                .collect();
            for left in columns.clone().step_by(TILE) {
                let corner = vec2(left as f64, top);
                let tile = Rect {
                    min: corner,
                    max: corner + vec2(TILE.min(columns.end - left) as f64, tall),
                };
                let in_cells = |&index: &usize| -> Contour {
                    contours[index]
                        .iter()
                        .map(|&at| (at - corner) * FINE as f64)
                        .collect()
                };
                let in_tile: Vec<Contour> = in_strip
                    .iter()
                    .filter(|&&index| bounds[index].meets(tile))
                    .map(in_cells)
                    .collect();
                if in_tile.is_empty() {
                    continue;
                }
                let cells = tile.size() * FINE as f64;
                let mask = fill_mask(in_tile, rule, cells.x as usize, cells.y as usize);
                vectorized!(_ => add_averages::<FINE>(&mask, cells.x as usize, strip, left / LANES));
            }
        })
    }
}

/// Adds the pixels of a tile, each the mean of its cells in `mask`. `first` is the column of the tile's first span.
#[inline(always)]
fn add_averages<const FINE: usize>(mask: &[u8], width: usize, strip: &mut Strip, first: usize) {
    let count = (FINE * FINE) as u16;
    let (cells, _) = mask.as_chunks::<FINE>();
    let (spans, _) = cells.as_chunks::<LANES>();
    let across = width / (FINE * LANES);
    for (row, cell_rows) in spans.chunks_exact(FINE * across).enumerate() {
        for span in 0..across {
            let cells: [&[[u8; FINE]; LANES]; FINE] =
                std::array::from_fn(|line| &cell_rows[line * across + span]);
            let words = cells
                .iter()
                .flat_map(|line| line.as_flattened().as_chunks::<8>().0);
            if words.fold(0, |any, word| any | u64::from_ne_bytes(*word)) == 0 {
                continue;
            }
            let mut sums = [count / 2; LANES];
            for line in cells {
                for (sum, pixel) in sums.iter_mut().zip(line) {
                    *sum += pixel.iter().map(|&covered| u16::from(covered)).sum::<u16>();
                }
            }
            strip.add(row, first + span, sums.map(|sum| (sum / count) as u8));
        }
    }
}
