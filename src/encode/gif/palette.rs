//! A palette, and finding its nearest entry to a colour.

use fearless_simd::{i32x16, prelude::*};

use crate::simd::vectorized;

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
