//! A frame's rows as PNG's "up" filter leaves them, in runs, and the Adler-32 of those bytes.

use carom_base::pixels::{Frame, LANES, ROWS_AHEAD};

use crate::run_finder::{RunFinder, load_span, prefetch};

use fearless_simd::{prelude::*, u32x16};

pub const FILTER_UP: u8 = 2;
pub const ADLER_MODULUS: u64 = 65521;

/// A pixel has `BYTES` bytes in the file: 3, or 4 with its alpha.
pub struct Differences<'a, const BYTES: usize> {
    rows: Vec<(&'a [[u8; 4]], &'a [u64])>,
    zeros: Vec<[u8; 4]>,
    finder: RunFinder,
    /// The differences of the row in hand. Only the spans that were looked at are true, and every run begins in one.
    pixels: Vec<[u32; LANES]>,
    adler: (u64, u64),
}

impl<'a, const BYTES: usize> Differences<'a, BYTES> {
    pub fn new(frame: &'a Frame) -> Self {
        let width = frame.width as usize;
        Differences {
            rows: frame.rows().zip(frame.varied_rows()).collect(),
            zeros: vec![[0; 4]; width],
            finder: RunFinder::new(width),
            pixels: vec![[0; LANES]; width.div_ceil(LANES)],
            adler: (1, 0),
        }
    }

    /// Row `y` less the one above it, and where its runs begin and the last one ends.
    #[inline(always)]
    pub fn row<S: Simd>(&mut self, simd: S, y: usize) -> (&[u32], &[u32]) {
        let (row, busy) = self.rows[y];
        let (above, words) = match y.checked_sub(1).map(|y| self.rows[y]) {
            Some((above, busy_above)) => {
                let either = busy.iter().zip(busy_above).map(|(one, other)| one | other);
                (above, self.finder.begin(either))
            }
            None => (
                &self.zeros[..],
                self.finder.begin(std::iter::repeat(u64::MAX)),
            ),
        };
        if let Some(&(ahead, busy)) = self.rows.get(y + ROWS_AHEAD) {
            prefetch(ahead, busy);
        }
        let zero = u32x16::splat(simd, 0);
        let mut before = zero;
        // By lane: the sum of the bytes; that with each times its span's column; and times its place in its pixel.
        let mut sums = zero;
        let mut by_column = zero;
        let mut by_channel = zero;
        for word in 0..words {
            for column in self.finder.columns(word) {
                let span: u32x16<S> =
                    (load_span(simd, row, column) - load_span(simd, above, column)).bitcast();
                span.store_array(&mut self.pixels[column]);
                self.finder.look(column, before, span);
                before = span;
                let alpha = if BYTES == 4 { span >> 24 } else { zero };
                let from_blue = (span >> 16 & 255) + alpha;
                let from_green = (span >> 8 & 255) + from_blue;
                let sum = (span & 255) + from_green;
                sums += sum;
                by_column += sum * column as u32;
                by_channel += from_green + from_blue + alpha;
            }
        }
        self.add_to_checksum(sums.to_array(), by_column.to_array(), by_channel.to_array());
        (self.pixels.as_flattened(), self.finder.finish())
    }

    /// In a run of n bytes, the one at offset k goes n − k times into Adler's second sum.
    #[inline(always)]
    fn add_to_checksum(
        &mut self,
        sums: [u32; LANES],
        by_column: [u32; LANES],
        by_channel: [u32; LANES],
    ) {
        let mut sum = 0;
        let mut by_offset = 0;
        for lane in 0..LANES {
            let by_pixel =
                LANES as u64 * u64::from(by_column[lane]) + lane as u64 * u64::from(sums[lane]);
            sum += u64::from(sums[lane]);
            by_offset += BYTES as u64 * by_pixel + u64::from(by_channel[lane]);
        }
        let bytes = (BYTES * self.zeros.len()) as u64;
        let low = self.adler.0 + u64::from(FILTER_UP);
        let high = self.adler.1 + (bytes + 1) * low + bytes * sum - by_offset;
        self.adler = ((low + sum) % ADLER_MODULUS, high % ADLER_MODULUS);
    }

    /// The checksum of the rows asked for since the last call.
    pub fn take_checksum(&mut self) -> u32 {
        let (low, high) = std::mem::replace(&mut self.adler, (1, 0));
        (high << 16 | low) as u32
    }
}
