//! A frame as runs of colour, which is how it waits for the palette. No run goes past the end of a row.
//!
//! A word is red, green, blue and the run's length. Length 255 means that the next word is the length. With length 0 the
//! run's length stands in place of the colour: it is transparent, or with [`UNCHANGED`] it is as in the frame before.

use carom_base::pixels::{Frame, LANES, ROWS_AHEAD};
use carom_base::simd::vectorized;

use crate::run_finder::{RunFinder, load_span, prefetch};

use fearless_simd::{prelude::*, u32x16};

/// A GIF has no partial transparency: pixels with less alpha than this are left out.
const LEAST_ALPHA: u32 = 128;
/// A bit above those of any length.
const UNCHANGED: u32 = 1 << 23;

#[derive(Clone, Copy)]
pub enum Fill {
    Color([u8; 3]),
    Transparent,
    Unchanged,
}

/// Writes over what `record` holds from the word `start` on. `before` must have the same ground.
pub fn pack(frame: &Frame, before: Option<&Frame>, record: &mut Vec<u8>, start: usize) {
    let end = vectorized!(simd => pack_words(simd, frame, before, record, start));
    record.truncate(4 * end);
}

/// Returns where its words end.
#[inline(always)]
fn pack_words<S: Simd>(
    simd: S,
    frame: &Frame,
    before: Option<&Frame>,
    record: &mut Vec<u8>,
    start: usize,
) -> usize {
    let width = frame.width as usize;
    let busy_rows = if before.is_some() {
        frame.busy_rows()
    } else {
        frame.varied_rows()
    };
    let mut rows_before = before.map(|before| before.rows().zip(before.busy_rows()));
    let mut finder = RunFinder::new(width);
    // The row in hand, with 0 or `UNCHANGED` for those pixels. Every run begins in a span that was looked at.
    let mut pixels = vec![[0; LANES]; width.div_ceil(LANES)];
    let zero = u32x16::splat(simd, 0);
    let mut count = start;
    let mut ahead = frame.rows().zip(busy_rows.clone()).skip(ROWS_AHEAD);
    let mut ahead_before = before.map(|before| before.rows().skip(ROWS_AHEAD));
    for (row, busy) in frame.rows().zip(busy_rows) {
        if let Some((row, busy)) = ahead.next() {
            prefetch(row, busy);
            if let Some(row) = ahead_before.as_mut().and_then(Iterator::next) {
                prefetch(row, busy);
            }
        }
        let (row_before, busy_before) = rows_before.as_mut().and_then(Iterator::next).unzip();
        let either = busy
            .iter()
            .zip(busy_before.unwrap_or(busy))
            .map(|(one, other)| one | other);
        let mut last_span = zero;
        for word in 0..finder.begin(either) {
            for column in finder.columns(word) {
                let own: u32x16<S> = load_span(simd, row, column).bitcast();
                let mut span = own.simd_lt(LEAST_ALPHA << 24).select(zero, own);
                if let Some(row_before) = row_before {
                    let earlier: u32x16<S> = load_span(simd, row_before, column).bitcast();
                    span = own
                        .simd_eq(earlier)
                        .select(u32x16::splat(simd, UNCHANGED), span);
                }
                span.store_array(&mut pixels[column]);
                finder.look(column, last_span, span);
                last_span = span;
            }
        }
        let bounds = finder.finish();
        record.resize(record.len().max(4 * (count + 2 * bounds.len())), 0);
        let (words, _) = record.as_chunks_mut();
        for run in bounds.windows(2) {
            let pixel = pixels.as_flattened()[run[0] as usize];
            let length = run[1] - run[0];
            let has_color = pixel >> 24 != 0;
            let word = if has_color {
                pixel & 0xff_ffff | length.min(255) << 24
            } else {
                pixel | length
            };
            words[count] = word.to_le_bytes();
            words[count + 1] = length.to_le_bytes();
            count += 1 + usize::from(has_color & (length >= 255));
        }
    }
    count
}

/// Each run's fill and length.
#[inline(always)]
pub fn unpack(runs: &[u8]) -> impl Iterator<Item = (Fill, u32)> {
    let mut words = runs.as_chunks::<4>().0.iter();
    std::iter::from_fn(move || {
        Some(match *words.next()? {
            word @ [_, _, 0, 0] => (Fill::Transparent, u32::from_le_bytes(word)),
            word @ [.., 0] => (Fill::Unchanged, u32::from_le_bytes(word) & !UNCHANGED),
            [r, g, b, 255] => (Fill::Color([r, g, b]), u32::from_le_bytes(*words.next()?)),
            [r, g, b, length] => (Fill::Color([r, g, b]), length.into()),
        })
    })
}
