//! zlib's Adler-32 of filtered rows, from sums that vectors can take, and that can be kept for parts of a row.

use std::ops::{AddAssign, Sub};

use carom_base::pixels::LANES;
use fearless_simd::{prelude::*, u32x16};

/// The byte before each row: it holds differences from the row above.
pub const FILTER_UP: u8 = 2;
const MODULUS: u64 = 65521;

/// Of some of a row's bytes: their sum, and that with each times its offset in the row.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    plain: u64,
    by_offset: u64,
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Sums) {
        self.plain += other.plain;
        self.by_offset += other.by_offset;
    }
}

impl Sub for Sums {
    type Output = Sums;

    fn sub(self, other: Sums) -> Sums {
        Sums {
            plain: self.plain - other.plain,
            by_offset: self.by_offset - other.by_offset,
        }
    }
}

/// By lane: the sum of the bytes; that with each times its span's column; and times its place in its pixel, which has `BYTES`.
pub struct LaneSums<S: Simd, const BYTES: usize> {
    plain: u32x16<S>,
    by_column: u32x16<S>,
    by_channel: u32x16<S>,
}

impl<S: Simd, const BYTES: usize> LaneSums<S, BYTES> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = u32x16::splat(simd, 0);
        LaneSums {
            plain: zero,
            by_column: zero,
            by_channel: zero,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, column: usize, span: u32x16<S>) {
        let alpha = if BYTES == 4 {
            span >> 24
        } else {
            u32x16::splat(span.simd, 0)
        };
        let from_blue = (span >> 16 & 255) + alpha;
        let from_green = (span >> 8 & 255) + from_blue;
        let sum = (span & 255) + from_green;
        self.plain += sum;
        self.by_column += sum * column as u32;
        self.by_channel += from_green + from_blue + alpha;
    }

    #[inline(always)]
    pub fn total(self) -> Sums {
        let plain = self.plain.to_array();
        let by_column = self.by_column.to_array();
        let by_channel = self.by_channel.to_array();
        let mut sums = Sums::default();
        for lane in 0..LANES {
            let by_pixel =
                LANES as u64 * u64::from(by_column[lane]) + lane as u64 * u64::from(plain[lane]);
            sums.plain += u64::from(plain[lane]);
            sums.by_offset += BYTES as u64 * by_pixel + u64::from(by_channel[lane]);
        }
        sums
    }
}

pub struct Adler {
    low: u64,
    high: u64,
}

impl Adler {
    pub fn new() -> Adler {
        Adler { low: 1, high: 0 }
    }

    /// Adds a row of so many `bytes`, after its filter byte. The one at offset k goes `bytes` − k times into the second sum.
    #[inline(always)]
    pub fn add_row(&mut self, bytes: usize, sums: Sums) {
        let bytes = bytes as u64;
        let low = self.low + u64::from(FILTER_UP);
        self.high = (self.high + (bytes + 1) * low + bytes * sums.plain - sums.by_offset) % MODULUS;
        self.low = (low + sums.plain) % MODULUS;
    }

    pub fn checksum(&self) -> u32 {
        (self.high << 16 | self.low) as u32
    }
}
