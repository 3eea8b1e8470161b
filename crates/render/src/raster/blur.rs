//! Blurs on a grid that is coarser than the picture, and spreads the result over the pixels again. tiny-skia has no blur.

use std::ops::Range;

use carom_base::pixels::LANES;
use carom_base::simd::vectorized;
use fearless_simd::{f32x16, prelude::*};

/// One value for each cell, row by row.
#[derive(Clone)]
pub struct Grid {
    pub width: usize,
    pub values: Vec<f32>,
}

/// The side of a cell, in pixels, for a blur with this standard deviation. A finer grid would show no more.
pub fn cell_for(deviation: f64) -> usize {
    1 << (deviation as usize).max(1).ilog2()
}

/// How many cells a blur with this standard deviation, in cells, spreads a value by.
pub fn reach_of(deviation: f64) -> usize {
    (3.0 * deviation).ceil() as usize
}

impl Grid {
    pub fn zeros(width: usize, height: usize) -> Grid {
        Grid {
            width,
            values: vec![0.0; width * height],
        }
    }

    /// By a Gaussian with this standard deviation, in cells. What lies outside the grid counts as 0.
    pub fn blurred(&self, deviation: f64) -> Grid {
        let reach = reach_of(deviation);
        let weight = |tap: usize| {
            let offset = tap.abs_diff(reach);
            libm::exp(-((offset * offset) as f64) / (2.0 * deviation * deviation).max(1e-9))
        };
        let total: f64 = (0..=2 * reach).map(weight).sum();
        let weights: Vec<f32> = (0..=2 * reach)
            .map(|tap| (weight(tap) / total) as f32)
            .collect();
        let (width, height) = (self.width, self.values.len() / self.width);
        let mut blurred = Grid::zeros(width, height);
        // The rows that are not all 0, and each of them blurred across.
        let mut filled = Vec::new();
        let mut across = vec![0.0; width * height + LANES];
        let mut padded = vec![0.0; width + 2 * reach + LANES];
        let mut terms: Vec<(usize, f32)> = weights.iter().copied().enumerate().rev().collect();
        vectorized!(simd => {
            for (y, row) in self.values.chunks(width).enumerate() {
                if row.iter().fold(0, |any, value| any | value.to_bits()) != 0 {
                    padded[reach..][..width].copy_from_slice(row);
                    weighted_sum(simd, &padded, &terms, &mut across[y * width..][..width]);
                    filled.push(y);
                }
            }
            for (y, row) in blurred.values.chunks_mut(width).enumerate() {
                let first = filled.partition_point(|&other| other + reach < y);
                let near = filled[first..].iter().take_while(|&&other| other <= y + reach);
                terms.clear();
                terms.extend(near.map(|&other| (other * width, weights[other + reach - y])));
                weighted_sum(simd, &across, &terms, row);
            }
        });
        blurred
    }
}

/// Each term is a place in `values` at which a row begins, and its weight. Up to `LANES` values are read past a row's end.
#[inline(always)]
fn weighted_sum<S: Simd>(simd: S, values: &[f32], terms: &[(usize, f32)], sums: &mut [f32]) {
    for (sums, x) in sums.chunks_mut(LANES).zip((0..).step_by(LANES)) {
        let mut sum = f32x16::splat(simd, 0.0);
        for &(first, weight) in terms {
            sum += f32x16::from_slice(simd, &values[first + x..][..LANES]) * weight;
        }
        match sums.first_chunk_mut() {
            Some(whole) => sum.store_array(whole),
            None => sums.copy_from_slice(&sum.to_array()[..sums.len()]),
        }
    }
}

/// Reads some grids of one size at the centres of pixels, between the four nearest cells.
pub struct Magnifier<'a, const N: usize> {
    grids: &'a [Grid; N],
    /// The side of a cell, and the pixel at which the first begins.
    cell: usize,
    corner: [i64; 2],
    /// The spans that are asked for.
    columns: Range<usize>,
    /// The two rows of cells about the last row of pixels, and the index of the upper.
    rows: [WideRow<N>; 2],
    upper: i64,
}

/// A row of cells at every pixel, by span.
struct WideRow<const N: usize> {
    values: Vec<[[f32; LANES]; N]>,
    /// Where it is false, the values are 0.
    is_seen: Vec<bool>,
}

impl<'a, const N: usize> Magnifier<'a, N> {
    /// A value below this is not seen.
    const FAINTEST: f32 = 0.5;

    pub fn new(grids: &'a [Grid; N], cell: usize, corner: [i64; 2], columns: Range<usize>) -> Self {
        Magnifier {
            grids,
            cell,
            corner,
            rows: [(); 2].map(|()| WideRow {
                values: vec![[[0.0; LANES]; N]; columns.len()],
                is_seen: vec![false; columns.len()],
            }),
            columns,
            upper: i64::MIN,
        }
    }

    /// The cell whose centre is at or before that of a pixel, and how far on the pixel's is, in cells.
    #[inline(always)]
    fn locate(&self, pixel: usize, axis: usize) -> (i64, f32) {
        let halves = 2 * (pixel as i64 - self.corner[axis]) + 1 - self.cell as i64;
        (
            halves >> (self.cell.ilog2() + 1),
            (halves & (2 * self.cell as i64 - 1)) as f32 * (0.5 / self.cell as f32),
        )
    }

    /// Calls `visit` with the column and the values of each span of row `y` in which any can be seen.
    #[inline(always)]
    pub fn row<S: Simd>(
        &mut self,
        simd: S,
        y: usize,
        mut visit: impl FnMut(usize, [f32x16<S>; N]),
    ) {
        let (upper, share) = self.locate(y, 1);
        if upper != self.upper {
            if upper - 1 != self.upper {
                self.widen_next(simd, upper);
            }
            self.widen_next(simd, upper + 1);
            self.upper = upper;
        }
        let [upper, lower] = &self.rows;
        for (index, column) in self.columns.clone().enumerate() {
            if upper.is_seen[index] || lower.is_seen[index] {
                let mut values = [f32x16::splat(simd, 0.0); N];
                for (grid, value) in values.iter_mut().enumerate() {
                    let upper = f32x16::load_array_ref(simd, &upper.values[index][grid]);
                    let lower = f32x16::load_array_ref(simd, &lower.values[index][grid]);
                    *value = upper + (lower - upper) * share;
                }
                visit(column, values);
            }
        }
    }

    /// The lower row becomes the upper, and this row of cells the lower. Past its edges, a grid goes on as it ends.
    #[inline(always)]
    fn widen_next<S: Simd>(&mut self, simd: S, row: i64) {
        self.rows.swap(0, 1);
        let width = self.grids[0].width;
        let row = row.clamp(0, (self.grids[0].values.len() / width) as i64 - 1) as usize;
        let cells = self
            .grids
            .each_ref()
            .map(|grid| &grid.values[row * width..][..width]);
        let within = |cell: i64| cell.clamp(0, width as i64 - 1) as usize;
        let steps = f32x16::load_array(simd, std::array::from_fn(|lane| lane as f32))
            * (1.0 / self.cell as f32);
        for (index, column) in self.columns.clone().enumerate() {
            let (first, share) = self.locate(column * LANES, 0);
            let last = self.locate(column * LANES + LANES - 1, 0).0;
            let mut is_seen = false;
            for cells in cells {
                for &value in &cells[within(first)..=within(last + 1)] {
                    is_seen |= value >= Self::FAINTEST;
                }
            }
            let wide = &mut self.rows[1];
            let was_seen = std::mem::replace(&mut wide.is_seen[index], is_seen);
            if !is_seen {
                if was_seen {
                    wide.values[index] = [[0.0; LANES]; N];
                }
                continue;
            }
            for (values, cells) in wide.values[index].iter_mut().zip(cells) {
                // Each cell in turn takes over the pixels at or past its centre.
                let mut span = f32x16::splat(simd, 0.0);
                for cell in first..=last {
                    let shares = steps + (share - (cell - first) as f32);
                    let (left, right) = (cells[within(cell)], cells[within(cell + 1)]);
                    span = shares
                        .simd_ge(0.0)
                        .select(shares * (right - left) + left, span);
                }
                span.store_array(values);
            }
        }
    }
}
