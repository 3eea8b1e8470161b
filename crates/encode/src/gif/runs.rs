//! A frame as runs of colour, which is how it waits for the palette. No run goes past the end of a row.
//!
//! A word is red, green, blue and the run's length. Length 255 means that the next word is the length. With length 0 the
//! run's length stands in place of the colour: it is transparent, or with [`ON_GROUND`] it shows the frame's ground.

use carom_base::pixels::{Frame, Ground, LANES, ROWS_AHEAD};
use carom_base::simd::vectorized;

use crate::run_finder::{RunFinder, load_span, prefetch};

use fearless_simd::{prelude::*, u32x16};

/// A GIF has no partial transparency: pixels with less alpha than this are left out.
const LEAST_ALPHA: u32 = 128;
/// A bit above those of any length.
const ON_GROUND: u32 = 1 << 23;

#[derive(Clone, Copy)]
pub enum Fill {
    Color([u8; 3]),
    Transparent,
    /// The pixels of the picture that the frame is drawn on.
    Ground,
}

/// Writes over what `record` holds from the word `start` on.
pub fn pack(frame: &Frame, record: &mut Vec<u8>, start: usize) {
    let end = vectorized!(simd => pack_words(simd, frame, record, start));
    record.truncate(4 * end);
}

/// Returns where its words end.
#[inline(always)]
fn pack_words<S: Simd>(simd: S, frame: &Frame, record: &mut Vec<u8>, start: usize) -> usize {
    let width = frame.width as usize;
    let mut ground_rows = match frame.ground() {
        Ground::Picture(picture) => Some(picture.rows()),
        Ground::Plain(_) => None,
    };
    let mut finder = RunFinder::new(width);
    // The row in hand, with 0 or `ON_GROUND` for those pixels. Every run begins in a span that was looked at.
    let mut pixels = vec![[0; LANES]; width.div_ceil(LANES)];
    let zero = u32x16::splat(simd, 0);
    let mut count = start;
    let mut ahead = frame.rows().zip(frame.busy_rows()).skip(ROWS_AHEAD);
    for (row, busy) in frame.rows().zip(frame.busy_rows()) {
        if let Some((row, busy)) = ahead.next() {
            prefetch(row, busy);
        }
        let ground_row = ground_rows.as_mut().and_then(Iterator::next);
        let mut before = zero;
        for word in 0..finder.begin(busy.iter().copied()) {
            for column in finder.columns(word) {
                let own: u32x16<S> = load_span(simd, row, column).bitcast();
                let mut span = own.simd_lt(LEAST_ALPHA << 24).select(zero, own);
                if let Some(ground_row) = ground_row {
                    let ground: u32x16<S> = load_span(simd, ground_row, column).bitcast();
                    span = own
                        .simd_eq(ground)
                        .select(u32x16::splat(simd, ON_GROUND), span);
                }
                span.store_array(&mut pixels[column]);
                finder.look(column, before, span);
                before = span;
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
            word @ [.., 0] => (Fill::Ground, u32::from_le_bytes(word) & !ON_GROUND),
            [r, g, b, 255] => (Fill::Color([r, g, b]), u32::from_le_bytes(*words.next()?)),
            [r, g, b, length] => (Fill::Color([r, g, b]), length.into()),
        })
    })
}
