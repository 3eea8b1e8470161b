//! An ordered dither: a threshold for each pixel, spread evenly over every 8 × 8.

/// From 0 to 63, by Bayer's matrix.
#[inline]
pub fn threshold(x: usize, y: usize) -> u8 {
    let pair = |bit: usize| ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    (pair(0) << 4 | pair(1) << 2 | pair(2)) as u8
}
