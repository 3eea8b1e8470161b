//! A frame's rows as PNG's "up" filter leaves them, in runs, and the Adler-32 of those bytes.

use carom_base::pixels::{Frame, LANES, ROWS_AHEAD, load_span};

use super::adler::{Adler, LaneSums};
use crate::run_finder::{RunFinder, prefetch};

use fearless_simd::{prelude::*, u32x16};

/// A pixel has `BYTES` bytes in the file: 3, or 4 with its alpha.
pub struct Differences<'a, const BYTES: usize> {
    rows: Vec<(&'a [[u8; 4]], &'a [u64])>,
    zeros: Vec<[u8; 4]>,
    finder: RunFinder,
    /// The differences of the row in hand. Only the spans that were looked at are true, and every run begins in one.
    pixels: Vec<[u32; LANES]>,
    adler: Adler,
}

impl<'a, const BYTES: usize> Differences<'a, BYTES> {
    pub fn new(frame: &'a Frame) -> Self {
        let width = frame.width as usize;
        Differences {
            rows: frame.rows().zip(frame.varied_rows()).collect(),
            zeros: vec![[0; 4]; width],
            finder: RunFinder::new(width),
            pixels: vec![[0; LANES]; width.div_ceil(LANES)],
            adler: Adler::new(),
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
        let mut before = u32x16::splat(simd, 0);
        let mut sums = LaneSums::<S, BYTES>::new(simd);
        for word in 0..words {
            for column in self.finder.columns(word) {
                let span: u32x16<S> =
                    (load_span(simd, row, column) - load_span(simd, above, column)).bitcast();
                span.store_array(&mut self.pixels[column]);
                self.finder.look(column, before, span);
                before = span;
                sums.add(column, span);
            }
        }
        self.adler.add_row(BYTES * row.len(), sums.total());
        (self.pixels.as_flattened(), self.finder.finish())
    }

    /// The checksum of the rows asked for since the last call.
    pub fn take_checksum(&mut self) -> u32 {
        std::mem::replace(&mut self.adler, Adler::new()).checksum()
    }
}
