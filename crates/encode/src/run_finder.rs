//! Finds where the runs of equal pixels in a row begin. It looks only at the spans that may hold a change.

use carom_base::pixels::{LANES, spans};
use fearless_simd::{prelude::*, u32x16};
use prefetch_index::prefetch_index;

pub struct RunFinder {
    width: usize,
    /// The spans to look at.
    wanted: Vec<u64>,
    /// A bit for each pixel that differs from the one before it, four spans to a word.
    changes: Vec<u64>,
    starts: Vec<u32>,
}

impl RunFinder {
    pub fn new(width: usize) -> RunFinder {
        RunFinder {
            width,
            wanted: vec![0; spans::words_for(width.div_ceil(LANES))],
            changes: vec![0; width.div_ceil(64)],
            starts: vec![0; width + 2 * LANES + 64],
        }
    }

    /// Begins a row in which all spans but the `busy` ones are alike and of one colour. [`RunFinder::look`] is then
    /// to be given the first span, the busy ones and the one after each of those: the `columns` of so many words.
    #[inline(always)]
    pub fn begin(&mut self, busy: impl Iterator<Item = u64>) -> usize {
        let columns = self.width.div_ceil(LANES);
        let mut carried = 1;
        for ((index, wanted), busy) in self.wanted.iter_mut().enumerate().zip(busy) {
            let own = if index == 0 { busy | 1 } else { busy };
            *wanted = (own | own << 1 | carried) & spans::full_word(index, columns);
            carried = own >> 63;
        }
        self.wanted.len()
    }

    #[inline(always)]
    pub fn columns(&self, word: usize) -> impl Iterator<Item = usize> + use<> {
        spans::columns_in(word, self.wanted[word])
    }

    /// `before` is the span that was looked at last; for the first, any will do.
    #[inline(always)]
    pub fn look<S: Simd>(&mut self, column: usize, before: u32x16<S>, span: u32x16<S>) {
        let shifted = span.simd.slide_u32x16::<15>(before, span);
        let changes = !shifted.simd_eq(span).to_bitmask() & 0xffff;
        self.changes[column / 4] |= changes << (LANES * (column % 4));
    }

    /// Where each run begins, and then the width.
    #[inline(always)]
    pub fn finish(&mut self) -> &[u32] {
        let last = self.changes.len() - 1;
        self.changes[0] |= 1;
        self.changes[last] &= u64::MAX >> (64 * (last + 1) - self.width);
        let mut count = 0;
        for (word, first) in self.changes.iter_mut().zip((0..).step_by(64)) {
            let mut changes = std::mem::take(word);
            let total = count + changes.count_ones() as usize;
            // Eight at a time, wanted or not: how many there are is past the processor's guessing.
            while changes != 0 {
                for start in &mut self.starts[count..count + 8] {
                    *start = first + changes.trailing_zeros();
                    changes &= changes.wrapping_sub(1);
                }
                count += 8;
            }
            count = total;
        }
        self.starts[count] = self.width as u32;
        &self.starts[..=count]
    }
}

/// Asks for the `busy` spans of a row that will soon be read.
#[inline(always)]
pub fn prefetch(row: &[[u8; 4]], busy: &[u64]) {
    for (index, &word) in busy.iter().enumerate() {
        for column in spans::columns_in(index, word) {
            prefetch_index(row, column * LANES);
            // A span mostly lies across two cache lines.
            prefetch_index(row, column * LANES + LANES - 1);
        }
    }
}
