//! Lets what is brighter than the ground spill its light, as it does in a lens.

use carom_base::pixels::{BAND, Frame, Ground, LANES, ROWS_AHEAD, Version, load_span, spans};
use carom_base::simd::vectorized;
use fearless_simd::{f32x16, prelude::*, u8x64, u32x16};
use prefetch_index::prefetch_index;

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

/// Red, green, blue and alpha, from 0 to 255. The colours are premultiplied.
#[inline(always)]
fn channels<S: Simd>(simd: S, bytes: u8x64<S>) -> [f32x16<S>; 4] {
    let pixels: u32x16<S> = bytes.bitcast();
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
    let ground = match frame.ground() {
        Ground::Picture(picture) => picture.pixels(),
        Ground::Plain(_) => &[],
    };
    for (y, (row, busy)) in frame.rows().zip(frame.busy_rows()).enumerate() {
        let under = frame.ground().row(y, width, &mut ground_row);
        let ahead = [frame.pixels(), ground]
            .map(|pixels| &pixels[pixels.len().min((y + ROWS_AHEAD) * width)..]);
        for (word, &busy) in busy.iter().enumerate() {
            for column in spans::columns_in(word, busy) {
                for pixels in ahead {
                    prefetch_index(pixels, column * LANES);
                }
                let (own, under) = (load_span(simd, row, column), load_span(simd, under, column));
                // Shadows are much of what is drawn, and give no light.
                if own.simd_le(under).all_true() {
                    continue;
                }
                spans::insert(&mut summed, column);
                let (own, under) = (channels(simd, own), channels(simd, under));
                let brightness = own[0].max(own[1]).max(own[2]) * (1.0 / 255.0);
                let excess = (own[0] - under[0])
                    .max(own[1] - under[1])
                    .max(own[2] - under[2]);
                let weight = excess.max(0.0) * (1.0 / 255.0) * brightness;
                for (c, sum) in sums[column].iter_mut().enumerate() {
                    (f32x16::load_array_ref(simd, sum) + own[c] * weight).store_array(sum);
                }
            }
        }
        if (y + 1) % cell != 0 && y + 1 != height {
            continue;
        }
        for (word, summed) in summed.iter_mut().enumerate() {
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

#[inline(always)]
fn add_light<S: Simd>(simd: S, frame: &mut Frame, light: &[Grid; 3], cell: usize) {
    let width = frame.width as usize;
    let columns = width.div_ceil(LANES);
    let mut magnifier = Magnifier::new(light, cell, [0; 2], 0..columns);
    let ground = frame.ground().clone();
    for (band, top) in frame.bands(ground).zip((0..).step_by(BAND)) {
        let mut is_lit = false;
        for (index, busy) in band.busy.chunks_mut(spans::words_for(columns)).enumerate() {
            let (row, rest) = band.pixels[index * width..].split_at_mut(width);
            let ahead = &rest[rest.len().min((ROWS_AHEAD - 1) * width)..];
            magnifier.row(
                simd,
                top + index,
                #[inline(always)]
                |column, light| {
                    prefetch_index(ahead, column * LANES);
                    store(
                        screened(simd, load_span(simd, row, column), light),
                        row,
                        column,
                    );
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

/// By the "screen" blend, which never clips. On what is not opaque, the light brings its own alpha.
#[inline(always)]
fn screened<S: Simd>(simd: S, bytes: u8x64<S>, light: [f32x16<S>; 3]) -> u8x64<S> {
    let shares = [
        light[0] * (1.0 / 255.0),
        light[1] * (1.0 / 255.0),
        light[2] * (1.0 / 255.0),
    ];
    let old = channels(simd, bytes);
    let alpha = old[3] + (old[3] * -1.0 + 255.0) * shares[0].max(shares[1]).max(shares[2]);
    let straightening = if old[3].simd_eq(255.0).all_true() {
        f32x16::splat(simd, 1.0)
    } else {
        f32x16::splat(simd, 255.0) / alpha.max(1e-3)
    };
    let mut pixels = (alpha + ROUND).bitcast::<u32x16<S>>() << 24;
    let is_clear = pixels.simd_eq(0);
    for c in 0..3 {
        let level = ((old[c] + (old[c] * -1.0 + 255.0) * shares[c]) * straightening).min(255.0);
        pixels |= ((level + ROUND).bitcast::<u32x16<S>>() & 255) << (8 * c as u32);
    }
    is_clear.select(u32x16::splat(simd, 0), pixels).bitcast()
}
