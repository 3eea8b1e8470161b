//! How much of each pixel a shape covers, a span of pixels at a time.

use fearless_simd::{f32x16, prelude::*};
use std::ops::Range;

pub use carom_base::pixels::BAND;
use carom_base::pixels::LANES;
use carom_base::simd::low_bytes;

/// How much of each pixel of a span a shape covers, 0 to 255.
pub type Coverage = [u8; LANES];

/// Adding 2^23 rounds a float to a whole number in its low bits.
pub const ROUND: f32 = 8_388_608.0;

/// The pixels, out of `count`, that reach into the stretch from `centre − half` to `centre + half`.
#[inline(always)]
pub fn pixels_within(centre: f64, half: f64, count: usize) -> Range<usize> {
    let clamped = |at: f64| (at as i32).clamp(0, count as i32) as usize;
    clamped(centre - half)..clamped(centre + half + 1.0)
}

/// The strength of a glow at `distances` outside a shape. It stops just inside, so a hollow shape stays hollow.
#[inline(always)]
pub fn halo<S: Simd>(distances: f32x16<S>, inverse_width: f32) -> Coverage {
    const AT_EDGE: f32 = 150.0;
    let left = (distances * -inverse_width + 1.0).max(0.0).min(1.0);
    low_bytes(
        (left * left * left * (distances + 1.5).max(0.0).min(1.0) * AT_EDGE + ROUND).bitcast(),
    )
}
