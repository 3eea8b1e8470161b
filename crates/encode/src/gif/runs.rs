//! A frame as runs of colour, which is how one on a plain ground waits for the palette. No run goes past the end of a row.
//!
//! Each band begins with the number of its words, which is 0 if it is as in the frame before. A word is red, green, blue and the
//! run's length. Length 255 means that the next word is the length. With length 0 the run is transparent, and its length stands in
//! place of the colour.

use carom_base::pixels::{BAND, Frame, LANES, ROWS_AHEAD, Version, load_span};
use carom_base::simd::vectorized;

use crate::run_finder::{RunFinder, prefetch};

use fearless_simd::{prelude::*, u32x16};

/// `None` is transparent.
pub type Fill = Option<[u8; 3]>;

/// A GIF has no partial transparency: pixels with less than half of their alpha become 0.
#[inline(always)]
pub fn without_faint<S: Simd>(span: u32x16<S>) -> u32x16<S> {
    span.simd_lt(128 << 24)
        .select(u32x16::splat(span.simd, 0), span)
}

/// Writes over what `record` holds from the word `start` on. `before` has the versions of the frame before, or is empty.
pub fn pack(frame: &Frame, before: &[Version], record: &mut Vec<u8>, start: usize) {
    let rows: Vec<_> = frame.rows().zip(frame.busy_rows()).collect();
    let mut end = start;
    for (band, version) in frame.versions().iter().enumerate() {
        let first = end + 1;
        record.resize(record.len().max(4 * first), 0);
        end = match before.get(band) == Some(version) {
            true => first,
            false => vectorized!(simd => pack_band(simd, &rows[band * BAND..], record, first)),
        };
        record[4 * (first - 1)..4 * first].copy_from_slice(&((end - first) as u32).to_le_bytes());
    }
    record.truncate(4 * end);
}

/// `rows` are the band's and all below it, with their busy spans. Returns where its words end.
#[inline(always)]
fn pack_band<S: Simd>(
    simd: S,
    rows: &[(&[[u8; 4]], &[u64])],
    record: &mut Vec<u8>,
    start: usize,
) -> usize {
    let width = rows[0].0.len();
    let mut finder = RunFinder::new(width);
    // The row in hand. Every run begins in a span that was looked at.
    let mut pixels = vec![[0; LANES]; width.div_ceil(LANES)];
    let mut count = start;
    for (y, &(row, busy)) in rows.iter().enumerate().take(BAND) {
        if let Some(&(row, busy)) = rows.get(y + ROWS_AHEAD) {
            prefetch(row, busy);
        }
        let mut last_span = u32x16::splat(simd, 0);
        for word in 0..finder.begin(busy.iter().copied()) {
            for column in finder.columns(word) {
                let span = without_faint(load_span(simd, row, column).bitcast());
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
                length
            };
            words[count] = word.to_le_bytes();
            words[count + 1] = length.to_le_bytes();
            count += 1 + usize::from(has_color & (length >= 255));
        }
    }
    count
}

/// The runs of each band. There are none if it is as in the frame before.
pub fn bands(mut record: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (words, rest) = record.split_first_chunk()?;
        let runs;
        (runs, record) = rest.split_at(4 * u32::from_le_bytes(*words) as usize);
        Some(runs)
    })
}

/// Each run's fill and length.
#[inline(always)]
pub fn unpack(runs: &[u8]) -> impl Iterator<Item = (Fill, u32)> {
    let mut words = runs.as_chunks::<4>().0.iter();
    std::iter::from_fn(move || {
        Some(match *words.next()? {
            word @ [.., 0] => (None, u32::from_le_bytes(word)),
            [r, g, b, 255] => (Some([r, g, b]), u32::from_le_bytes(*words.next()?)),
            [r, g, b, length] => (Some([r, g, b]), length.into()),
        })
    })
}
