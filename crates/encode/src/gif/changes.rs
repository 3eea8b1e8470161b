//! A frame as the pixels that differ from the frame before, which is how one on a picture waits for the palette.
//!
//! First come the colours of those pixels. Then each span that has any has its row, its column and a bit for each of its
//! pixels. The last word counts the spans.

use carom_base::pixels::{BAND, Frame, LANES, ROWS_AHEAD, load_span, spans};
use carom_base::simd::vectorized;
use fearless_simd::{prelude::*, u32x16};

use super::runs::{Fill, without_faint};
use crate::run_finder::prefetch;

/// Red, green, blue, and an alpha that is 0 if the pixel is transparent.
pub type Pixel = [u8; 4];

#[inline(always)]
pub fn fill_of([r, g, b, alpha]: Pixel) -> Fill {
    (alpha > 0).then_some([r, g, b])
}

/// Some pixels of one span.
#[derive(Clone, Copy)]
pub struct SpanPixels {
    pub row: u16,
    pub column: u16,
    /// A bit for each lane.
    pub mask: u16,
}

impl SpanPixels {
    #[inline(always)]
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        spans::columns_in(0, self.mask.into())
    }

    /// The span's place in reading order, in a picture that is so many `columns` wide.
    #[inline(always)]
    pub fn index(self, columns: usize) -> usize {
        usize::from(self.row) * columns + usize::from(self.column)
    }
}

/// Writes over what `record` holds from the word `start` on. `before` must have the same ground; without it, all pixels count.
pub fn pack(frame: &Frame, before: Option<&Frame>, record: &mut Vec<u8>, start: usize) {
    let mut listed = Vec::new();
    let end = vectorized!(simd => pack_colors(simd, frame, before, record, start, &mut listed));
    record.truncate(4 * end);
    record.extend_from_slice(listed.as_flattened().as_flattened());
    record.extend((listed.len() as u32).to_le_bytes());
}

/// Returns where its words end.
#[inline(always)]
fn pack_colors<S: Simd>(
    simd: S,
    frame: &Frame,
    before: Option<&Frame>,
    record: &mut Vec<u8>,
    start: usize,
    listed: &mut Vec<[[u8; 2]; 3]>,
) -> usize {
    let width = frame.width as usize;
    let columns = width.div_ceil(LANES);
    let rows: Vec<_> = frame.rows().zip(frame.busy_rows()).collect();
    let rows_before: Vec<_> = before
        .iter()
        .flat_map(|before| before.rows().zip(before.busy_rows()))
        .collect();
    let mut count = start;
    for (y, &(row, busy)) in rows.iter().enumerate() {
        if before.is_some_and(|before| before.versions()[y / BAND] == frame.versions()[y / BAND]) {
            continue;
        }
        if let (Some(&(own, busy)), Some(&(earlier, _))) =
            (rows.get(y + ROWS_AHEAD), rows_before.get(y + ROWS_AHEAD))
        {
            prefetch(own, busy);
            prefetch(earlier, busy);
        }
        record.resize(record.len().max(4 * (count + LANES * columns + 1)), 0);
        let (words, _) = record.as_chunks_mut();
        let earlier = rows_before.get(y);
        for (index, &busy) in busy.iter().enumerate() {
            let either = earlier.map_or(spans::full_word(index, columns), |earlier| {
                busy | earlier.1[index]
            });
            for column in spans::columns_in(index, either) {
                let own: u32x16<S> = load_span(simd, row, column).bitcast();
                let mask = match earlier {
                    Some(earlier) => !own
                        .simd_eq(load_span(simd, earlier.0, column).bitcast::<u32x16<S>>())
                        .to_bitmask() as u16,
                    None => u16::MAX >> (LANES * (column + 1)).saturating_sub(width),
                };
                if mask == 0 {
                    continue;
                }
                listed.push([y as u16, column as u16, mask].map(u16::to_le_bytes));
                // Without a branch: which pixels have changed is past the processor's guessing.
                let room = &mut words[count..count + LANES];
                let mut kept = 0;
                for (lane, pixel) in without_faint(own).to_array().into_iter().enumerate() {
                    room[kept % LANES] = pixel.to_le_bytes();
                    kept += usize::from(mask >> lane & 1);
                }
                count += kept;
            }
        }
    }
    count
}

/// Each span that has changed, with the colours of its pixels that have.
#[inline(always)]
pub fn unpack(record: &[u8]) -> impl Iterator<Item = (SpanPixels, &[Pixel])> + Clone {
    let (rest, count) = record.split_last_chunk().unwrap_or((&[], &[0; 4]));
    let (colors, listed) = rest.split_at(rest.len() - 6 * u32::from_le_bytes(*count) as usize);
    let mut colors = colors.as_chunks().0;
    listed
        .as_chunks::<2>()
        .0
        .as_chunks::<3>()
        .0
        .iter()
        .map(move |numbers| {
            let [row, column, mask] = numbers.map(u16::from_le_bytes);
            let own;
            (own, colors) = colors.split_at(mask.count_ones() as usize);
            (SpanPixels { row, column, mask }, own)
        })
}
