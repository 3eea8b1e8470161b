//! A palette, and finding its nearest entry to a colour.

use carom_base::simd::vectorized;
use fearless_simd::{i32x16, prelude::*};

#[derive(Clone, Debug)]
pub struct Palette {
    pub colors: Vec<[u8; 3]>,
    /// Peak signal-to-noise ratio, dB.
    pub fidelity: f64,
}

/// A palette laid out for searching: by channel, and padded with copies to a whole number of vectors.
pub struct Finder([Vec<i32>; 3]);

impl Palette {
    pub fn is_lossless(&self) -> bool {
        self.fidelity == f64::INFINITY
    }

    /// The entry that, mixed into the nearest one, comes closest to `color`; and its share of the mix, in 64ths.
    pub fn blend_for(&self, color: [u8; 3], finder: &Finder) -> (u8, u8) {
        /// Pixels that are farther off than this squared distance, and rarer than this share, are seen as specks.
        const FAR: i32 = 32 * 32;
        const RARE: i32 = 8;
        let nearest = finder.nearest(color).0;
        let from = self.colors[usize::from(nearest)].map(i32::from);
        let offset_of =
            |other: [u8; 3]| [0, 1, 2].map(|channel| i32::from(other[channel]) - from[channel]);
        let dot = |a: [i32; 3], b: [i32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let wanted = offset_of(color);
        let mut best = (nearest, 0);
        let mut least = i64::from(dot(wanted, wanted)) * 4096;
        // The candidates lie ever farther beyond the colour.
        for reach in [2, 3, 5, 9] {
            let entry =
                finder
                    .nearest([0, 1, 2].map(|channel| {
                        (from[channel] + reach * wanted[channel]).clamp(0, 255) as u8
                    }))
                    .0;
            let step = offset_of(self.colors[usize::from(entry)]);
            let length = dot(step, step).max(1);
            let share = ((64 * dot(wanted, step) + length / 2) / length).clamp(0, 32);
            let left = [0, 1, 2].map(|channel| 64 * wanted[channel] - share * step[channel]);
            // Two colours that are far apart make a coarse grain, which counts against them.
            let cost = i64::from(dot(left, left))
                + i64::from(length) * i64::from(share * (64 - share)) / 32;
            if cost < least && (length <= FAR || share >= RARE) {
                best = (entry, share as u8);
                least = cost;
            }
        }
        best
    }

    pub fn finder(&self) -> Finder {
        let padded = || {
            self.colors
                .iter()
                .cycle()
                .take(self.colors.len().next_multiple_of(16))
        };
        Finder([0, 1, 2].map(|channel| padded().map(|color| i32::from(color[channel])).collect()))
    }
}

impl Finder {
    /// The first of the nearest entries, and its squared distance.
    pub fn nearest(&self, color: [u8; 3]) -> (u8, i32) {
        let best = vectorized!(simd => self.search(simd, color.map(i32::from)));
        (best as u8, best >> 8)
    }

    /// The squared distance, above eight bits for the entry.
    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, [r, g, b]: [i32; 3]) -> i32 {
        let [reds, greens, blues] = self.0.each_ref().map(|levels| levels.chunks_exact(16));
        let mut best = i32x16::splat(simd, i32::MAX);
        let mut entries = i32x16::load_array(simd, std::array::from_fn(|lane| lane as i32));
        for ((reds, greens), blues) in reds.zip(greens).zip(blues) {
            let red = i32x16::from_slice(simd, reds) - r;
            let green = i32x16::from_slice(simd, greens) - g;
            let blue = i32x16::from_slice(simd, blues) - b;
            best = best.min((red * red + green * green + blue * blue) << 8 | entries);
            entries += 16;
        }
        simd.reduce_min_i32x16(best)
    }
}
