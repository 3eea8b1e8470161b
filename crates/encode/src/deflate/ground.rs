//! Compresses a frame's ground once. Each frame then copies those bits, but for the spans in which something is drawn.
//!
//! Every run begins with a literal pixel and all share one Huffman code, so the bits from any run to any other stand alone.

use std::ops::Range;

use carom_base::pixels::{Frame, LANES, spans};
use carom_base::simd::vectorized;

use super::compress::{
    END_OF_BLOCK, LONGEST_MATCH, count_symbols, length_symbol, match_codes, split, write_header,
};
use super::differences::{ADLER_MODULUS, Differences, FILTER_UP};
use super::huffman::{self, Code, SYMBOLS};
use crate::bits::{Bits, Cursor};

/// A frame that differs from its ground in more of its spans is better off with a code of its own.
const MOST_DRAWN: f64 = 0.4;

/// A pixel has `BYTES` bytes in the file: 3, or 4 with its alpha.
pub struct CompressedGround<const BYTES: usize> {
    coder: Coder<BYTES>,
    bits: Vec<u8>,
    /// For each row: the first run that begins at or after the start of each span, and then the row's end.
    cuts: Vec<Cut>,
}

/// A place in a row of the ground at which a run begins.
#[derive(Clone, Copy)]
struct Cut {
    x: usize,
    bit: usize,
    /// Of the row up to there.
    sums: Sums,
}

/// What Adler-32 needs of some of a row's bytes: their sum, and that with each times its offset in the row.
#[derive(Clone, Copy, Default)]
struct Sums {
    plain: u64,
    by_offset: u64,
}

struct Coder<const BYTES: usize> {
    codes: [Code; SYMBOLS],
    matches: [Code; 128],
}

/// A row, and the one above it.
type RowPair<'a> = [&'a [[u8; 4]]; 2];

impl<const BYTES: usize> Coder<BYTES> {
    /// Writes the run that begins at `x` and ends by `end`, and returns where it ends.
    #[inline(always)]
    fn put_run(
        &self,
        [row, above]: RowPair,
        Range { start: x, end }: Range<usize>,
        out: &mut Bits,
        sums: &mut Sums,
    ) -> usize {
        let difference = |x: usize| {
            // Each byte less the one above it, with no borrow from one byte to the next.
            let [own, above] = [row[x], above[x]].map(u32::from_le_bytes);
            ((own | 0x8080_8080) - (above & 0x7f7f_7f7f)) ^ ((own ^ !above) & 0x8080_8080)
        };
        let pixel = difference(x);
        let mut next = x + 1;
        while next < end && difference(next) == pixel {
            next += 1;
        }
        let (mut literals, mut sum, mut by_channel) = ((0, 0), 0, 0);
        for (channel, &byte) in pixel.to_le_bytes()[..BYTES].iter().enumerate() {
            let (bits, count) = self.codes[usize::from(byte)];
            literals = (literals.0 | bits << literals.1, literals.1 + count);
            sum += u64::from(byte);
            by_channel += channel as u64 * u64::from(byte);
        }
        out.put(literals);
        let (longest, rest) = split::<BYTES>((next - x - 1) as u32);
        for _ in 0..longest {
            out.put(self.matches[LONGEST_MATCH / BYTES]);
        }
        out.put(self.matches[rest % 128]);
        let length = (next - x) as u64;
        sums.plain += length * sum;
        sums.by_offset +=
            length * by_channel + BYTES as u64 * sum * (length * (x + next - 1) as u64 / 2);
        next
    }
}

impl<const BYTES: usize> CompressedGround<BYTES> {
    pub fn new(ground: &Frame) -> Self {
        let (width, height) = (ground.width as usize, ground.height as usize);
        let mut counts = vectorized!(simd => count_symbols(simd, &mut Differences::<BYTES>::new(ground), height));
        // What is drawn on it has flat parts, and edges with differences of any size.
        let total: u64 = counts.iter().sum();
        for (byte, count) in counts[..256].iter_mut().enumerate() {
            *count += total / 128 / (4 + byte.min(256 - byte) as u64);
        }
        for repeats in 1..=LONGEST_MATCH / BYTES {
            counts[length_symbol(repeats * BYTES).0] += total / 1024 / repeats as u64;
        }
        let codes = huffman::fit(counts);
        let coder = Coder {
            matches: match_codes::<BYTES>(&codes),
            codes,
        };
        let (mut bits, mut cuts, mut cursor) = (Vec::new(), Vec::new(), Cursor::default());
        let zeros = vec![[0; 4]; width];
        for (row, above) in ground
            .rows()
            .zip([&zeros[..]].into_iter().chain(ground.rows()))
        {
            let mut out = Bits::resume(&mut bits, cursor, 10 * width);
            let (mut x, mut sums) = (0, Sums::default());
            for column in 0..=width.div_ceil(LANES) {
                while x < width.min(column * LANES) {
                    x = coder.put_run([row, above], x..width, &mut out, &mut sums);
                }
                let bit = out.cursor.bits();
                cuts.push(Cut { x, bit, sums });
            }
            cursor = out.cursor;
        }
        CompressedGround { coder, bits, cuts }
    }

    /// A zlib stream of the filtered rows of a frame that is drawn on this `ground`; `None` if little of that shows.
    pub fn compress(&self, frame: &Frame, ground: &Frame, buffer: &mut Vec<u8>) -> Option<Vec<u8>> {
        let width = frame.width as usize;
        let columns = width.div_ceil(LANES);
        let drawn = drawn_spans(frame, ground);
        let count: u32 = drawn.iter().map(|word| word.count_ones()).sum();
        if f64::from(count) > MOST_DRAWN * columns as f64 * f64::from(frame.height) {
            return None;
        }
        let zeros = vec![[0; 4]; width];
        let none = vec![0; spans::words_for(columns)];
        let mut above = (&zeros[..], &none[..]);
        let mut cursor = write_header(buffer, &self.coder.codes, BYTES as u64);
        let (mut low, mut high) = (1, 0);
        for ((row, drawn), cuts) in frame
            .rows()
            .zip(drawn.chunks(none.len()))
            .zip(self.cuts.chunks(columns + 1))
        {
            let mut out = Bits::resume(buffer, cursor, 10 * width);
            out.put(self.coder.codes[usize::from(FILTER_UP)]);
            let words = drawn.iter().zip(above.1).enumerate();
            let clean = words
                .map(|(index, (own, above))| !(own | above) & spans::full_word(index, columns));
            let sums = self.put_row([row, above.0], clean, cuts, &mut out);
            cursor = out.cursor;
            // In a run of n bytes, the one at offset k goes n − k times into Adler's second sum.
            let bytes = (BYTES * width) as u64;
            low += u64::from(FILTER_UP);
            high = (high + (bytes + 1) * low + bytes * sums.plain - sums.by_offset) % ADLER_MODULUS;
            low = (low + sums.plain) % ADLER_MODULUS;
            above = (row, drawn);
        }
        let mut out = Bits::resume(buffer, cursor, 2);
        out.put(self.coder.codes[END_OF_BLOCK]);
        let length = out.cursor.len();
        Some(
            [
                &buffer[..length],
                &((high << 16 | low) as u32).to_be_bytes(),
            ]
            .concat(),
        )
    }

    /// In the `clean` spans, both rows are the ground's.
    fn put_row(
        &self,
        rows: RowPair,
        clean: impl Iterator<Item = u64>,
        cuts: &[Cut],
        out: &mut Bits,
    ) -> Sums {
        let width = rows[0].len();
        let (mut x, mut sums) = (0, Sums::default());
        for columns in spans::runs_in(clean) {
            let first = cuts[columns.start];
            let within = &cuts[columns.start..=columns.end];
            let Some(last) = within.iter().rfind(|cut| cut.x <= columns.end * LANES) else {
                continue;
            };
            while x < first.x {
                x = self.coder.put_run(rows, x..first.x, out, &mut sums);
            }
            out.copy(&self.bits, first.bit..last.bit);
            sums.plain += last.sums.plain - first.sums.plain;
            sums.by_offset += last.sums.by_offset - first.sums.by_offset;
            x = last.x;
        }
        while x < width {
            x = self.coder.put_run(rows, x..width, out, &mut sums);
        }
        sums
    }
}

/// Row by row, the spans that differ from the ground. Unlike those that are busy, they depend on the pixels alone.
fn drawn_spans(frame: &Frame, ground: &Frame) -> Vec<u64> {
    let mut drawn = Vec::new();
    vectorized!(_ => for ((row, ground_row), busy) in frame.rows().zip(ground.rows()).zip(frame.busy_rows()) {
        for (index, &word) in busy.iter().enumerate() {
            let mut differing = 0;
            for column in spans::columns_in(index, word) {
                let pixels = column * LANES..row.len().min((column + 1) * LANES);
                differing |= u64::from(row[pixels.clone()] != ground_row[pixels]) << (column % 64);
            }
            drawn.push(differing);
        }
    });
    drawn
}
