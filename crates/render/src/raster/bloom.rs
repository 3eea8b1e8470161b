//! Lets what is brighter than the ground spill its light, as it does in a lens.

use carom_base::pixels::{BAND, Frame, LANES, Version, load_span, spans};
use carom_base::simd::vectorized;
use fearless_simd::{f32x16, prelude::*, u8x64, u32x16};

use super::blur::{Grid, Magnifier, cell_for};
use super::buffer::store;
use super::coverage::ROUND;

/// A tight halo and a wide one. Each has its standard deviation as a share of the picture's shorter side, and its strength.
const HALOS: [(f64, f32); 2] = [(0.008, 1.0), (0.03, 1.8)];

/// The level that the light levels off toward, so that dark letters on a large bright area can still be read.
const BRIGHTEST: f32 = 128.0;

/// `amount` is from 0 to 1.
pub fn bloom(frame: &mut Frame, amount: f64) {
    let side = f64::from(frame.width.min(frame.height));
    let cell = cell_for(HALOS[0].0 * side);
    let light = vectorized!(simd => gather(simd, frame, cell)).map(|grid| {
        let mut sum = Grid::zeros(grid.width, grid.values.len() / grid.width);
        for (deviation, strength) in HALOS {
            let gain = strength * amount as f32 / (cell * cell) as f32;
            let blurred = grid.blurred(deviation * side / cell as f64);
            sum.values
                .iter_mut()
                .zip(blurred.values)
                .for_each(|(sum, value)| *sum += value * gain);
        }
        for value in &mut sum.values {
            *value /= 1.0 + *value / BRIGHTEST;
        }
        sum
    });
    vectorized!(simd => add_light(simd, frame, &light, cell));
}

/// Red, green, blue and alpha, from 0 to 255. The colours are premultiplied. Past the row's end they are 0.
#[inline(always)]
fn load<S: Simd>(simd: S, row: &[[u8; 4]], column: usize) -> [f32x16<S>; 4] {
    let pixels: u32x16<S> = load_span(simd, row, column).bitcast();
    let alpha = simd.cvt_f32_i32x16((pixels >> 24).bitcast());
    let share = alpha * (1.0 / 255.0);
    [
        simd.cvt_f32_i32x16((pixels & 255).bitcast()) * share,
        simd.cvt_f32_i32x16((pixels >> 8 & 255).bitcast()) * share,
        simd.cvt_f32_i32x16((pixels >> 16 & 255).bitcast()) * share,
        alpha,
    ]
}

/// For red, green and blue: the sum of the pixels in each cell. A pixel counts by its brightness, and by how much brighter than the ground it is.
#[inline(always)]
fn gather<S: Simd>(simd: S, frame: &Frame, cell: usize) -> [Grid; 3] {
    let (width, height) = (frame.width as usize, frame.height as usize);
    let columns = width.div_ceil(LANES);
    let mut grids =
        [(); 3].map(|()| Grid::zeros((columns * LANES).div_ceil(cell), height.div_ceil(cell)));
    // For the row of cells in hand: the sum down each column of pixels, and the spans that have any.
    let mut sums = vec![[[0.0; LANES]; 3]; columns];
    let mut summed = vec![0; spans::words_for(columns)];
    let mut ground_row = Vec::new();
    for (y, (row, busy)) in frame.rows().zip(frame.busy_rows()).enumerate() {
        let under = frame.ground().row(y, width, &mut ground_row);
        for (word, (&busy, summed)) in busy.iter().zip(&mut summed).enumerate() {
            *summed |= busy;
            for column in spans::columns_in(word, busy) {
                let (own, under) = (load(simd, row, column), load(simd, under, column));
                let brightness = own[0].max(own[1]).max(own[2]) * (1.0 / 255.0);
                let excess = (own[0] - under[0])
                    .max(own[1] - under[1])
                    .max(own[2] - under[2]);
                let weight = excess.max(0.0) * (1.0 / 255.0) * brightness;
                for (c, sum) in sums[column].iter_mut().enumerate() {
                    (f32x16::load_array_ref(simd, sum) + own[c] * weight).store_array(sum);
                }
            }
            if (y + 1) % cell != 0 && y + 1 != height {
                continue;
            }
            for column in spans::columns_in(word, std::mem::take(summed)) {
                for (grid, sums) in grids.iter_mut().zip(std::mem::take(&mut sums[column])) {
                    let cells = &mut grid.values[y / cell * grid.width..];
                    for (sum, x) in sums.into_iter().zip(column * LANES..) {
                        cells[x >> cell.ilog2()] += sum;
                    }
                }
            }
        }
    }
    grids
}

/// By the "screen" blend, which never clips. On what is not opaque, the light brings its own alpha.
#[inline(always)]
fn add_light<S: Simd>(simd: S, frame: &mut Frame, light: &[Grid; 3], cell: usize) {
    let width = frame.width as usize;
    let columns = width.div_ceil(LANES);
    let mut magnifier = Magnifier::new(light, cell, [0; 2], 0..columns);
    let ground = frame.ground().clone();
    for (band, top) in frame.bands(ground).zip((0..).step_by(BAND)) {
        let mut is_lit = false;
        let rows = band
            .pixels
            .chunks_mut(width)
            .zip(band.busy.chunks_mut(spans::words_for(columns)));
        for ((row, busy), y) in rows.zip(top..) {
            magnifier.row(
                y,
                #[inline(always)]
                |column, [red, green, blue]| {
                    let shares = [red, green, blue].map(
                        #[inline(always)]
                        |levels| f32x16::load_array(simd, levels) * (1.0 / 255.0),
                    );
                    let old = load(simd, row, column);
                    let alpha =
                        old[3] + (old[3] * -1.0 + 255.0) * shares[0].max(shares[1]).max(shares[2]);
                    let straightening = f32x16::splat(simd, 255.0) / alpha.max(1e-3);
                    let mut pixels = (alpha + ROUND).bitcast::<u32x16<S>>() << 24;
                    let is_clear = pixels.simd_eq(0);
                    for c in 0..3 {
                        let level = ((old[c] + (old[c] * -1.0 + 255.0) * shares[c])
                            * straightening)
                            .min(255.0);
                        pixels |= ((level + ROUND).bitcast::<u32x16<S>>() & 255) << (8 * c as u32);
                    }
                    let bytes = is_clear
                        .select(u32x16::splat(simd, 0), pixels)
                        .bitcast::<u8x64<S>>();
                    store(bytes, row, column);
                    spans::insert(busy, column);
                    is_lit = true;
                },
            );
        }
        if is_lit {
            *band.version = Version::unique();
        }
    }
}
