//! A frame as runs of colour, which is how it waits for the palette. No run goes past the end of a row.
//!
//! A word is red, green, blue and the run's length. Length 255 means that the next word is the length, and length 0
//! that the run is transparent, with its length in place of the colour.

use carom_base::pixels::{Frame, ROWS_AHEAD};
use carom_base::simd::vectorized;

use crate::run_finder::{RunFinder, load_span, prefetch};

use fearless_simd::{prelude::*, u32x16};

/// A GIF has no partial transparency: pixels with less alpha than this are left out.
const LEAST_ALPHA: u8 = 128;

/// Writes over what `record` holds.
pub fn pack(frame: &Frame, record: &mut Vec<u8>) {
    let words = vectorized!(simd => pack_words(simd, frame, record));
    record.truncate(4 * words);
}

/// Returns how many it has written.
#[inline(always)]
fn pack_words<S: Simd>(simd: S, frame: &Frame, record: &mut Vec<u8>) -> usize {
    let mut finder = RunFinder::new(frame.width as usize);
    let mut count = 0;
    let mut ahead = frame.rows().zip(frame.varied_rows()).skip(ROWS_AHEAD);
    for (row, busy) in frame.rows().zip(frame.varied_rows()) {
        if let Some((row, busy)) = ahead.next() {
            prefetch(row, busy);
        }
        let mut before = u32x16::splat(simd, 0);
        for word in 0..finder.begin(busy.iter().copied()) {
            for column in finder.columns(word) {
                let span = load_span(simd, row, column).bitcast();
                finder.look(column, before, span);
                before = span;
            }
        }
        let bounds = finder.finish();
        record.resize(record.len().max(4 * (count + 2 * bounds.len())), 0);
        let (words, _) = record.as_chunks_mut();
        for run in bounds.windows(2) {
            let pixel = u32::from_le_bytes(row[run[0] as usize]);
            let length = run[1] - run[0];
            let is_visible = pixel >> 24 >= u32::from(LEAST_ALPHA);
            let word = if is_visible {
                pixel & 0xff_ffff | length.min(255) << 24
            } else {
                length
            };
            words[count] = word.to_le_bytes();
            words[count + 1] = length.to_le_bytes();
            count += 1 + usize::from(is_visible & (length >= 255));
        }
    }
    count
}

/// Each run's colour (`None` if transparent) and length.
#[inline(always)]
pub fn unpack(record: &[u8]) -> impl Iterator<Item = (Option<[u8; 3]>, u32)> {
    let mut words = record.as_chunks::<4>().0.iter();
    std::iter::from_fn(move || {
        Some(match *words.next()? {
            word @ [.., 0] => (None, u32::from_le_bytes(word)),
            [r, g, b, 255] => (Some([r, g, b]), u32::from_le_bytes(*words.next()?)),
            [r, g, b, length] => (Some([r, g, b]), length.into()),
        })
    })
}
