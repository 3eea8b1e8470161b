//! The spans of a row of pixels, and sets of them, as a bit for each.

use fearless_simd::{prelude::*, u8x64};

/// Pixels in a span, which is the unit of all work: a vector register's worth.
pub const LANES: usize = 16;

/// One span of a row. Past the row's end it is 0.
#[inline(always)]
pub fn load_span<S: Simd>(simd: S, row: &[[u8; 4]], column: usize) -> u8x64<S> {
    let rest = row[column * LANES..].as_flattened();
    match rest.first_chunk() {
        Some(whole) => u8x64::load_array_ref(simd, whole),
        None => u8x64::load_array(simd, padded(rest)),
    }
}

#[cold]
fn padded(rest: &[u8]) -> [u8; 64] {
    let mut whole = [0; 64];
    whole[..rest.len()].copy_from_slice(rest);
    whole
}

/// The words that a row of so many spans takes.
pub fn words_for(columns: usize) -> usize {
    columns.div_ceil(64)
}

/// The word of this index, in the set of all of a row's `columns`.
#[inline(always)]
pub fn full_word(index: usize, columns: usize) -> u64 {
    u64::MAX >> (64 * (index + 1)).saturating_sub(columns)
}

/// Adds a `column` to the set that `words` begin with.
#[inline(always)]
pub fn insert(words: &mut [u64], column: usize) {
    words[column / 64] |= 1 << (column % 64);
}

/// The columns whose bits are set in the word of this index.
#[inline(always)]
pub fn columns_in(index: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let column = (word != 0).then_some(64 * index + word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(column)
    })
}

/// The runs of columns whose bits are set. One that goes on into the next word comes in two parts.
#[inline(always)]
pub fn runs_in(words: impl Iterator<Item = u64>) -> impl Iterator<Item = std::ops::Range<usize>> {
    words.enumerate().flat_map(|(index, mut word)| {
        std::iter::from_fn(move || {
            let first = (word != 0).then_some(word.trailing_zeros())?;
            let end = first + (word >> first).trailing_ones();
            word &= u64::MAX.checked_shl(end).unwrap_or(0);
            Some(64 * index + first as usize..64 * index + end as usize)
        })
    })
}
