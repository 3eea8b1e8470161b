//! Compresses a frame's ground once. Each frame then copies those bits, but for the spans in which something is drawn.
//!
//! No match goes past the end of a span, and all share one Huffman code. A match repeats the pixel before, or the one
//! 8 before, since a gradient's dither has that period.

use std::ops::Range;

use carom_base::pixels::{Frame, LANES, ROWS_AHEAD, load_span, spans};
use carom_base::simd::vectorized;
use fearless_simd::{prelude::*, u32x16};

use super::adler::{Adler, FILTER_UP, LaneSums, Sums};
use super::compress::{SAMPLING, length_symbol, write_end, write_header};
use super::huffman::{self, Code, SYMBOLS};
use crate::bits::{Bits, Cursor};
use crate::run_finder::prefetch;

const PERIOD: usize = 8;
/// A frame with more of its spans busy is better off with a code of its own.
const MOST_BUSY: f64 = 0.5;

/// A pixel has `BYTES` bytes in the file: 3, or 4 with its alpha.
pub struct CompressedGround<const BYTES: usize> {
    codes: Codes<BYTES>,
    bits: Vec<u8>,
    /// For each row: where each span begins, and then where the row ends.
    marks: Vec<Mark>,
}

#[derive(Clone, Copy)]
struct Mark {
    bit: usize,
    /// Of the row up to there.
    sums: Sums,
}

/// A row, and the one above it.
type RowPair<'a> = [&'a [[u8; 4]]; 2];

#[derive(Clone, Copy)]
enum Token {
    Pixel(u32),
    /// So many pixels repeat the one before them, or those a period before.
    Repeats(usize),
    Periods(usize),
}

struct Codes<const BYTES: usize> {
    symbols: [Code; SYMBOLS],
    /// By the number of pixels, with the code of the distance.
    repeats: [Code; LANES + 1],
    periods: [Code; LANES + 1],
}

impl<const BYTES: usize> Codes<BYTES> {
    /// The symbols for the distances of one pixel and of a period. The latter has three extra bits, all set (RFC 1951, 3.2.5).
    const DISTANCES: [u64; 2] = [BYTES as u64 - 1, BYTES as u64 + 5];

    fn fitted_to(ground: &Frame) -> Self {
        let mut counts = [0; SYMBOLS];
        let rows: Vec<_> = ground.rows().collect();
        vectorized!(simd => for pair in rows.windows(2).step_by(SAMPLING) {
            let all = 0..pair[0].len().div_ceil(LANES);
            tokens::<_, BYTES>(simd, [pair[1], pair[0]], all, &mut Sums::default(), |token| match token {
                Token::Pixel(pixel) => pixel.to_le_bytes()[..BYTES].iter().for_each(|&byte| counts[usize::from(byte)] += 1024),
                Token::Repeats(count) | Token::Periods(count) => counts[length_symbol(count * BYTES).0] += 1024,
            });
        });
        // What is drawn on it has edges, with differences of any size, and flat parts. It is taken to have as many bytes as
        // a third of the pixels.
        let drawn = 1024 * (ground.pixels().len() / SAMPLING / 3) as u64;
        for (byte, count) in counts[..256].iter_mut().enumerate() {
            *count += drawn / 10 / (1 + byte.min(256 - byte) as u64);
        }
        for pixels in 1..=LANES {
            counts[length_symbol(pixels * BYTES).0] += drawn / 100 / pixels as u64;
        }
        let symbols = huffman::fit(counts);
        let with_distance = |(distance, distance_bits): Code| {
            std::array::from_fn(|pixels| {
                let (symbol, value, extra) = length_symbol(pixels.max(1) * BYTES);
                let (bits, count) = symbols[symbol];
                (
                    bits | value << count | distance << (count + extra),
                    count + extra + distance_bits,
                )
            })
        };
        Codes {
            repeats: with_distance((0, 1)),
            periods: with_distance((0b1111, 4)),
            symbols,
        }
    }

    #[inline(always)]
    fn put<S: Simd>(
        &self,
        simd: S,
        rows: RowPair,
        columns: Range<usize>,
        out: &mut Bits,
        sums: &mut Sums,
    ) {
        tokens::<S, BYTES>(
            simd,
            rows,
            columns,
            sums,
            #[inline(always)]
            |token| {
                out.put(match token {
                    Token::Pixel(pixel) => {
                        pixel.to_le_bytes()[..BYTES]
                            .iter()
                            .fold((0, 0), |(bits, count), &byte| {
                                let code = self.symbols[usize::from(byte)];
                                (bits | code.0 << count, count + code.1)
                            })
                    }
                    Token::Repeats(pixels) => self.repeats[pixels],
                    Token::Periods(pixels) => self.periods[pixels],
                })
            },
        );
    }
}

/// Calls `visit` with the tokens of some spans of a row, after PNG's "up" filter, and adds their bytes to `sums`.
#[inline(always)]
fn tokens<S: Simd, const BYTES: usize>(
    simd: S,
    [row, above]: RowPair,
    columns: Range<usize>,
    sums: &mut Sums,
    mut visit: impl FnMut(Token),
) {
    let zero = u32x16::splat(simd, 0);
    let mut before = match columns.start {
        0 => zero,
        start => (load_span(simd, row, start - 1) - load_span(simd, above, start - 1)).bitcast(),
    };
    let mut lane_sums = LaneSums::<S, BYTES>::new(simd);
    for column in columns {
        let span: u32x16<S> =
            (load_span(simd, row, column) - load_span(simd, above, column)).bitcast();
        let width = LANES.min(row.len() - column * LANES);
        let within = (1 << width) - 1;
        let mut repeats = simd
            .slide_u32x16::<{ LANES - 1 }>(before, span)
            .simd_eq(span)
            .to_bitmask()
            & within;
        let mut periods = simd
            .slide_u32x16::<{ LANES - PERIOD }>(before, span)
            .simd_eq(span)
            .to_bitmask()
            & within;
        if column == 0 {
            repeats &= !1;
            periods &= u64::MAX << PERIOD;
        }
        // One pixel alone is shorter as itself than as a match a period back.
        periods &= periods >> 1;
        periods |= periods << 1;
        let pixels = span.to_array();
        let mut lane = 0;
        while lane < width {
            let literals = (((repeats | periods | !within) >> lane).trailing_zeros()) as usize;
            pixels[lane..lane + literals]
                .iter()
                .for_each(|&pixel| visit(Token::Pixel(pixel)));
            lane += literals;
            let [repeated, periodic] =
                [repeats, periods].map(|mask| (mask >> lane).trailing_ones() as usize);
            if periodic > repeated {
                visit(Token::Periods(periodic));
            } else if repeated > 0 {
                visit(Token::Repeats(repeated));
            }
            lane += repeated.max(periodic);
        }
        lane_sums.add(column, span);
        before = span;
    }
    *sums += lane_sums.total();
}

impl<const BYTES: usize> CompressedGround<BYTES> {
    pub fn new(ground: &Frame) -> Self {
        let width = ground.width as usize;
        let codes = Codes::fitted_to(ground);
        let (mut bits, mut marks, mut cursor) = (Vec::new(), Vec::new(), Cursor::default());
        let zeros = vec![[0; 4]; width];
        vectorized!(simd => for (row, above) in ground.rows().zip([&zeros[..]].into_iter().chain(ground.rows())) {
            let mut out = Bits::resume(&mut bits, cursor, 10 * width);
            let mut sums = Sums::default();
            for column in 0..width.div_ceil(LANES) {
                marks.push(Mark { bit: out.cursor.bits(), sums });
                codes.put(simd, [row, above], column..column + 1, &mut out, &mut sums);
            }
            marks.push(Mark { bit: out.cursor.bits(), sums });
            cursor = out.cursor;
        });
        CompressedGround { codes, bits, marks }
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.marks.last().map_or(0, |end| end.bit / 8)
    }

    /// As `compress::compress`, for a frame on this ground. `None` if little of that shows.
    pub fn compress(&self, frame: &Frame, buffer: &mut Vec<u8>) -> Option<usize> {
        let busy: u32 = frame
            .busy_rows()
            .flatten()
            .map(|word| word.count_ones())
            .sum();
        let is_worth_it = f64::from(busy) <= MOST_BUSY * self.marks.len() as f64;
        is_worth_it.then(|| vectorized!(simd => self.put_rows(simd, frame, buffer)))
    }

    #[inline(always)]
    fn put_rows<S: Simd>(&self, simd: S, frame: &Frame, buffer: &mut Vec<u8>) -> usize {
        let width = frame.width as usize;
        let columns = width.div_ceil(LANES);
        let (zeros, none) = (vec![[0; 4]; width], vec![0; spans::words_for(columns)]);
        let (mut above, mut busy_above) = (&zeros[..], &none[..]);
        let mut cursor = write_header(buffer, &self.codes.symbols, &Codes::<BYTES>::DISTANCES);
        let mut adler = Adler::new();
        let mut ahead = frame.rows().zip(frame.busy_rows()).skip(ROWS_AHEAD);
        for ((row, busy), marks) in frame
            .rows()
            .zip(frame.busy_rows())
            .zip(self.marks.chunks(columns + 1))
        {
            if let Some((row, busy)) = ahead.next() {
                prefetch(row, busy);
            }
            let mut out = Bits::resume(buffer, cursor, 10 * width);
            out.put(self.codes.symbols[usize::from(FILTER_UP)]);
            // The matches of the span after a busy one reach back into that.
            let mut carried = 0;
            let clean = busy
                .iter()
                .zip(busy_above)
                .enumerate()
                .map(|(index, (own, above))| {
                    let either = own | above;
                    !(either | either << 1 | std::mem::replace(&mut carried, either >> 63))
                        & spans::full_word(index, columns)
                });
            let (mut done, mut sums) = (0, Sums::default());
            for clean in spans::runs_in(clean).chain(std::iter::once(columns..columns)) {
                if done < clean.start {
                    self.codes
                        .put(simd, [row, above], done..clean.start, &mut out, &mut sums);
                }
                let (first, last) = (marks[clean.start], marks[clean.end]);
                out.copy(&self.bits, first.bit..last.bit);
                sums += last.sums - first.sums;
                done = clean.end;
            }
            cursor = out.cursor;
            adler.add_row(BYTES * width, sums);
            (above, busy_above) = (row, busy);
        }
        write_end(buffer, cursor, &self.codes.symbols, adler.checksum())
    }
}
