//! Frames as the planes that video encoders take: BT.709, limited range, colour at half resolution.
//!
//! Converting here is several times quicker than in ffmpeg, and leaves less than half as much to send it.

use carom_base::color::Rgba;
use carom_base::pixels::{BAND, Frame, Ground, LANES, Version, spans};
use carom_base::simd::vectorized;
use rayon::prelude::*;

/// Y, U, V and perhaps A of the latest frame. Only bands that have changed are converted, and of those only the spans that are
/// busy, or were in the frame before.
pub struct Planes {
    /// It may be a pixel larger than the frames: their last row and column are then repeated.
    size: (usize, usize),
    is_opaque: bool,
    /// Without alpha, translucent pixels are laid over black.
    has_alpha: bool,
    bytes: Vec<u8>,
    /// Those of the last frame, with its busy spans for each pair of rows.
    ground: Option<Ground>,
    busy: Vec<u64>,
    versions: Vec<Version>,
}

impl Planes {
    pub fn new((width, height): (usize, usize), background: Rgba, has_alpha: bool) -> Planes {
        let chroma = width.div_ceil(2) * height.div_ceil(2);
        Planes {
            size: (width, height),
            is_opaque: background.is_opaque(),
            has_alpha,
            bytes: vec![0; width * height * (1 + usize::from(has_alpha)) + 2 * chroma],
            ground: None,
            versions: Vec::new(),
            busy: vec![0; spans::words_for(width.div_ceil(LANES)) * height.div_ceil(2)],
        }
    }

    /// Returns the planes of `frame`, one after another.
    pub fn of(&mut self, frame: &Frame) -> &[u8] {
        let (width, height) = self.size;
        let (half_width, columns) = (width.div_ceil(2), width.div_ceil(LANES));
        let words = spans::words_for(columns);
        if self.ground.replace(frame.ground().clone()).as_ref() != Some(frame.ground()) {
            for (index, word) in self.busy.iter_mut().enumerate() {
                *word = spans::full_word(index % words, columns);
            }
        }
        let (luma, rest) = self.bytes.split_at_mut(width * height);
        let (blue, rest) = rest.split_at_mut(half_width * height.div_ceil(2));
        let (red, alpha) = rest.split_at_mut(blue.len());
        for (alpha, pixel) in alpha.iter_mut().zip(frame.pixels()) {
            *alpha = pixel[3];
        }
        let rows: Vec<_> = frame.rows().zip(frame.busy_rows()).collect();
        let is_over_black = !self.has_alpha && !self.is_opaque;
        let pairs = (
            luma.par_chunks_mut(2 * width),
            blue.par_chunks_mut(half_width),
            red.par_chunks_mut(half_width),
            self.busy.par_chunks_mut(words),
            rows.par_chunks(2),
        );
        let versions = std::mem::replace(&mut self.versions, frame.versions().to_vec());
        let has_changed = |band: usize| versions.get(band) != Some(&frame.versions()[band]);
        let pairs = pairs
            .into_par_iter()
            .enumerate()
            .with_min_len(BAND)
            .filter(|(pair, _)| has_changed(2 * pair / BAND));
        let room = || [(); 2].map(|()| Vec::with_capacity(width + 1));
        pairs.for_each_init(room, |pair, (_, (luma, blue, red, busy, rows))| {
            let changed = busy.iter_mut().enumerate().map(|(index, before)| {
                let now = rows.iter().fold(0, |now, row| now | row.1[index]);
                now | std::mem::replace(before, now)
            });
            for columns in spans::runs_in(changed) {
                let (left, right) = (
                    columns.start * LANES,
                    (2 * half_width).min(columns.end * LANES),
                );
                for (index, line) in pair.iter_mut().enumerate() {
                    let row = rows.get(index).unwrap_or(&rows[0]).0;
                    line.clear();
                    line.extend(&row[left..row.len().min(right)]);
                    line.resize(right - left, row[row.len() - 1]);
                }
                if is_over_black {
                    for pixel in pair.iter_mut().flatten() {
                        *pixel = pixel.map(|level| {
                            ((u32::from(level) * u32::from(pixel[3]) + 127) / 255) as u8
                        });
                    }
                }
                let luma = luma.chunks_mut(width).map(|row| &mut row[left..]);
                vectorized!(_ => convert(pair, luma, &mut blue[left / 2..], &mut red[left / 2..]));
            }
        });
        &self.bytes
    }
}

#[inline(always)]
fn convert<'a>(
    pair: &[Vec<[u8; 4]>; 2],
    luma: impl Iterator<Item = &'a mut [u8]>,
    blue: &mut [u8],
    red: &mut [u8],
) {
    // The weights are in 65536ths; red and blue are summed in the two halves of one word.
    let mix = |weights: [i32; 3], [r, g, b]: [u32; 3]| {
        weights[0]
            .wrapping_mul(r as i32)
            .wrapping_add(weights[1].wrapping_mul(g as i32))
            .wrapping_add(weights[2].wrapping_mul(b as i32))
    };
    for (luma, line) in luma.zip(pair) {
        for (luma, pixel) in luma.iter_mut().zip(line) {
            let word = u32::from_le_bytes(*pixel);
            *luma = (mix(
                [11966, 40254, 4064],
                [word & 255, word >> 8 & 255, word >> 16 & 255],
            )
            .wrapping_add(33 << 15)
                >> 16) as u8;
        }
    }
    let squares = pair[0]
        .as_chunks::<2>()
        .0
        .iter()
        .zip(pair[1].as_chunks::<2>().0);
    for ((blue, red), (upper, lower)) in blue.iter_mut().zip(red).zip(squares) {
        let mut outer = 0u32;
        let mut green = 0u32;
        for pixel in [upper[0], upper[1], lower[0], lower[1]] {
            outer = outer.wrapping_add(u32::from_le_bytes(pixel) & 0x00ff_00ff);
            green = green.wrapping_add(u32::from_le_bytes(pixel) >> 8 & 255);
        }
        let sums = [outer & 0xffff, green, outer >> 16];
        *blue = (mix([-6596, -22188, 28784], sums).wrapping_add(257 << 17) >> 18) as u8;
        *red = (mix([28784, -26145, -2639], sums).wrapping_add(257 << 17) >> 18) as u8;
    }
}

/// Gives invisible pixels the colour of visible ones nearby. A lossy encoder smears colour across an edge, and the
/// black of transparent pixels would show as a dark fringe.
pub fn bleed(frame: &Frame) -> Frame {
    const REACH: usize = 8;
    let mut bled = frame.clone();
    let width = frame.width as usize;
    // How many pixels each colour has been carried; out of reach where there is none yet.
    let mut carried: Vec<u8> = frame
        .pixels()
        .iter()
        .map(|pixel| if pixel[3] > 0 { 0 } else { REACH as u8 })
        .collect();
    let pixels = bled.pixels_mut();
    let mut take = |to: usize, from: usize| {
        if carried[from] + 1 < carried[to] {
            let [r, g, b, _] = pixels[from];
            pixels[to] = [r, g, b, 0];
            carried[to] = carried[from] + 1;
        }
    };
    let count = frame.pixels().len();
    for start in (0..count).step_by(width) {
        for at in start + 1..start + width {
            take(at, at - 1);
        }
        for at in (start + 1..start + width).rev() {
            take(at - 1, at);
        }
    }
    for at in width..count {
        take(at, at - width);
    }
    for at in (width..count).rev() {
        take(at - width, at);
    }
    bled
}
