//! Turns polygons into a sprite, a tile at a time, so that a large hollow shape costs what its stroke does.

use std::cell::RefCell;

use carom_base::geom::{Rect, Vec2, vec2};
use carom_base::pixels::LANES;

use super::mask::{Contour, Rule, clip, fill_mask};
use super::scan::Scanner;
use super::sprite::{Sprite, Strip, pixel_ranges};

const TILE: usize = 4 * LANES;

/// What a thread uses again from sprite to sprite.
struct Scratch {
    scanner: Scanner,
    corners: [Contour; 2],
    /// By row of the tile: the sum of each pixel's cells, and a bit for each span that has any. All 0 between tiles.
    sums: [[u16; TILE]; TILE],
    touched: [u8; TILE],
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch {
    scanner: Scanner::default(),
    corners: Default::default(),
    sums: [[0; TILE]; TILE],
    touched: [0; TILE],
}));

impl Sprite {
    /// A pixel is `FINE` × `FINE` cells, and a cell 4×4 samples.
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
            SCRATCH.with_borrow_mut(|scratch| {
                for left in columns.clone().step_by(TILE) {
                    let corner = vec2(left as f64, top);
                    let tile = Rect {
                        min: corner,
                        max: corner + vec2(TILE.min(columns.end - left) as f64, tall),
                    };
                    let in_tile = in_strip.iter().filter(|&&index| bounds[index].meets(tile));
                    if in_tile.clone().next().is_some() {
                        scratch.sum_cells::<FINE>(
                            in_tile.map(|&index| &contours[index]),
                            rule,
                            tile,
                        );
                        scratch.take_spans::<FINE>(strip, left / LANES);
                    }
                }
            });
        })
    }
}

/// In cells from the tile's corner.
fn in_cells<const FINE: usize>(contour: &Contour, tile: Rect) -> impl Iterator<Item = Vec2> {
    contour.iter().map(move |&at| (at - tile.min) * FINE as f64)
}

impl Scratch {
    fn sum_cells<'a, const FINE: usize>(
        &mut self,
        contours: impl Iterator<Item = &'a Contour> + Clone,
        rule: Rule,
        tile: Rect,
    ) {
        let size = tile.size() * FINE as f64;
        let cells = [size.x as usize, size.y as usize];
        let [corners, spare] = &mut self.corners;
        self.scanner.clear();
        for contour in contours.clone() {
            corners.clear();
            corners.extend(in_cells::<FINE>(contour, tile));
            clip(corners, spare, size);
            self.scanner.add(corners);
        }
        let scanned = self.scanner.scan(rule, cells, |row, first, coverage| {
            let sums = &mut self.sums[row / FINE];
            for (&covered, cell) in coverage.iter().zip(first..) {
                sums[cell / FINE % TILE] += covered as u16;
            }
            let spans = [first, first + coverage.len() - 1].map(|cell| cell / FINE / LANES);
            self.touched[row / FINE] |= (2 << spans[1]) - (1 << spans[0]);
        });
        if scanned.is_err() {
            let local: Vec<Contour> = contours
                .map(|contour| in_cells::<FINE>(contour, tile).collect())
                .collect();
            self.sum_mask::<FINE>(&fill_mask(&local, rule, cells[0], cells[1]), cells[0]);
        }
    }

    fn sum_mask<const FINE: usize>(&mut self, mask: &[u8], width: usize) {
        self.sums = [[0; TILE]; TILE];
        for (row, cells) in mask.chunks_exact(width).enumerate() {
            self.touched[row / FINE] = (1 << (TILE / LANES)) - 1;
            for (sum, pixel) in self.sums[row / FINE]
                .iter_mut()
                .zip(cells.as_chunks::<FINE>().0)
            {
                *sum += pixel.iter().map(|&covered| u16::from(covered)).sum::<u16>();
            }
        }
    }

    /// `first` is the column of the tile's first span.
    fn take_spans<const FINE: usize>(&mut self, strip: &mut Strip, first: usize) {
        let cells = (FINE * FINE) as u16;
        for (row, touched) in self.touched.iter_mut().enumerate() {
            for span in carom_base::pixels::columns_in(0, std::mem::take(touched).into()) {
                let sums = std::mem::take(&mut self.sums[row].as_chunks_mut::<LANES>().0[span]);
                strip.add(
                    row,
                    first + span,
                    sums.map(|sum| ((sum + cells / 2) / cells) as u8),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Polygons that abut, overlap, cross themselves and leave the tile, with corners on a coarse grid or anywhere.
    fn polygons(seed: u64) -> Vec<Contour> {
        let mut draws =
            (0_u64..).map(|n| xxhash_rust::xxh3::xxh3_64_with_seed(&n.to_le_bytes(), seed));
        let mut below = |limit: u64| draws.next().unwrap_or(0) % limit;
        let grid = [1, 2, 8, 16, 1 << 20][below(5) as usize];
        let reach = [10, 70, 200][below(3) as usize];
        let mut contours: Vec<Contour> = Vec::new();
        for _ in 0..=below(5) {
            let mut contour = match contours.last() {
                Some(last) if below(2) == 0 => vec![last[last.len() - 1], last[last.len() - 2]],
                _ => Vec::new(),
            };
            for _ in 0..2 + below(5) {
                let [x, y] =
                    [0; 2].map(|_| below(reach * grid) as f64 / grid as f64 - reach as f64 / 4.0);
                contour.push(match (contour.last(), below(6)) {
                    (Some(last), 0) => vec2(last.x, y),
                    (Some(last), 1) => vec2(x, last.y),
                    _ => vec2(x, y),
                });
            }
            contours.push(contour);
        }
        contours
    }

    fn compare<const FINE: usize>(seed: u64) {
        let contours = polygons(seed);
        let rule = if seed.is_multiple_of(4) {
            Rule::EvenOdd
        } else {
            Rule::Winding
        };
        let tile = Rect {
            min: Vec2::ZERO,
            max: vec2(48.0, 37.0),
        };
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.sums = [[0; TILE]; TILE];
            scratch.sum_cells::<FINE>(contours.iter(), rule, tile);
            let ours = scratch.sums;
            let local: Vec<Contour> = contours
                .iter()
                .map(|contour| in_cells::<FINE>(contour, tile).collect())
                .collect();
            scratch.sum_mask::<FINE>(&fill_mask(&local, rule, 48 * FINE, 37 * FINE), 48 * FINE);
            assert!(
                ours == scratch.sums,
                "seed {seed}, {FINE} cells: {contours:?}"
            );
        });
    }

    /// `SCAN_SEEDS` runs more of them.
    #[test]
    fn the_coverage_is_that_of_tiny_skia() {
        let seeds = std::env::var("SCAN_SEEDS").map_or(3000, |count| count.parse().unwrap());
        for seed in 0..seeds {
            compare::<1>(seed);
            compare::<2>(seed);
            compare::<4>(seed);
        }
    }
}
