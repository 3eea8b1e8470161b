//! Blurs on a grid that is coarser than the picture, and spreads the result over the pixels again. tiny-skia has no blur.

use std::ops::Range;

use carom_base::pixels::LANES;
use carom_base::simd::vectorized;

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
        let reach = reach_of(deviation) as isize;
        let weight = |offset: isize| {
            libm::exp(-(offset * offset) as f64 / (2.0 * deviation * deviation).max(1e-9))
        };
        let total: f64 = (-reach..=reach).map(weight).sum();
        let taps: Vec<(isize, f32)> = (-reach..=reach)
            .map(|offset| (offset, (weight(offset) / total) as f32))
            .collect();
        let (width, height) = (self.width, self.values.len() / self.width);
        let mut blurred = Grid::zeros(width, height);
        // A row that has been blurred across, which is then shared out among the rows about it.
        let mut across = vec![0.0; width + 2 * reach as usize];
        vectorized!(_ => for (y, row) in self.values.chunks(width).enumerate() {
            if row.iter().fold(0, |any, value| any | value.to_bits()) == 0 {
                continue;
            }
            across.fill(0.0);
            for &(offset, weight) in &taps {
                add(&mut across[(reach + offset) as usize..], row, weight);
            }
            for &(offset, weight) in &taps {
                if let Some(y) = y.checked_add_signed(offset).filter(|&y| y < height) {
                    add(&mut blurred.values[y * width..][..width], &across[reach as usize..], weight);
                }
            }
        });
        blurred
    }
}

#[inline(always)]
fn add(sums: &mut [f32], values: &[f32], weight: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * weight;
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
    /// The two rows of cells about the last row of pixels: the index of the upper, and the values of each at every pixel. A span
    /// is `None` if all of it is 0 but for rounding.
    upper: i64,
    rows: [Vec<Option<[[f32; LANES]; N]>>; 2],
}

impl<'a, const N: usize> Magnifier<'a, N> {
    /// A value below this is not seen.
    const FAINTEST: f32 = 0.5;

    pub fn new(grids: &'a [Grid; N], cell: usize, corner: [i64; 2], columns: Range<usize>) -> Self {
        Magnifier {
            grids,
            cell,
            corner,
            columns,
            upper: i64::MIN,
            rows: Default::default(),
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
    pub fn row(&mut self, y: usize, mut visit: impl FnMut(usize, [[f32; LANES]; N])) {
        let (upper, share) = self.locate(y, 1);
        if upper != self.upper {
            self.rows.swap(0, 1);
            if upper - 1 != self.upper {
                self.rows[0] = self.widened(upper);
            }
            (self.upper, self.rows[1]) = (upper, self.widened(upper + 1));
        }
        let zeros = [[0.0; LANES]; N];
        for (column, (upper, lower)) in self
            .columns
            .clone()
            .zip(self.rows[0].iter().zip(&self.rows[1]))
        {
            if upper.is_some() || lower.is_some() {
                let mut values = *upper.as_ref().unwrap_or(&zeros);
                for (value, lower) in values
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(lower.as_ref().unwrap_or(&zeros).as_flattened())
                {
                    *value += (lower - *value) * share;
                }
                visit(column, values);
            }
        }
    }

    /// A row of cells at every pixel. Past its edges, a grid goes on as it ends.
    fn widened(&self, row: i64) -> Vec<Option<[[f32; LANES]; N]>> {
        let width = self.grids[0].width;
        let row = row.clamp(0, (self.grids[0].values.len() / width) as i64 - 1) as usize;
        let cells = self
            .grids
            .each_ref()
            .map(|grid| &grid.values[row * width..][..width]);
        let within = |cell: i64| cell.clamp(0, width as i64 - 1) as usize;
        let span = |column: usize| {
            let [first, last] = [0, LANES - 1].map(|lane| self.locate(column * LANES + lane, 0).0);
            let near = within(first)..=within(last + 1);
            if cells.iter().all(|cells| {
                cells[near.clone()]
                    .iter()
                    .all(|&value| value < Self::FAINTEST)
            }) {
                return None;
            }
            let mut span = [[0.0; LANES]; N];
            for lane in 0..LANES {
                let (left, share) = self.locate(column * LANES + lane, 0);
                let (left, right) = (within(left), within(left + 1));
                for (values, cells) in span.iter_mut().zip(cells) {
                    values[lane] = cells[left] + (cells[right] - cells[left]) * share;
                }
            }
            Some(span)
        };
        self.columns.clone().map(span).collect()
    }
}
