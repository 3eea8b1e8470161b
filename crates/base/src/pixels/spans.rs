//! Sets of the spans of a row of pixels, as a bit for each.

/// Pixels in a span, which is the unit of all work: a vector register's worth.
pub const LANES: usize = 16;

/// The words that a row of so many spans takes.
pub fn words_for(columns: usize) -> usize {
    columns.div_ceil(64)
}

/// The word of this index, in the set of all of a row's `columns`.
#[inline(always)]
pub fn full_word(index: usize, columns: usize) -> u64 {
    u64::MAX >> (64 * (index + 1)).saturating_sub(columns)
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
