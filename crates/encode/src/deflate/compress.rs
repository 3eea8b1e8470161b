//! PNG's compressed image data, made for pictures that are mostly flat.
//!
//! Each row is stored as its difference from the row above, repeats of a pixel become matches, and one Huffman code
//! is fitted to the frame. A general compressor spends its time looking for longer matches that such pictures lack.

use fearless_simd::Simd;

use carom_base::pixels::Frame;
use carom_base::simd::vectorized;

use super::adler::FILTER_UP;
use super::differences::Differences;
use super::huffman::{self, Code, SYMBOLS};
use crate::bits::{Bits, Cursor};

const END_OF_BLOCK: usize = 256;
const LONGEST_MATCH: usize = 258;
/// The code is fitted to one row in this many. It is a prime, so that no regular pattern in a picture misleads it.
pub(super) const SAMPLING: usize = 11;
/// The most bits that can be put at once.
const MOST_BITS: u32 = 56;

/// Writes a zlib stream of the frame's filtered rows, as RGBA or RGB, over the start of `buffer`. Returns its length.
pub fn compress(frame: &Frame, has_alpha: bool, buffer: &mut Vec<u8>) -> usize {
    if has_alpha {
        vectorized!(simd => deflate::<_, 4>(simd, frame, buffer))
    } else {
        vectorized!(simd => deflate::<_, 3>(simd, frame, buffer))
    }
}

/// Repeats of a pixel of `BYTES` bytes, as matches: a number of the longest, and one of the repeats that are left.
/// Every match is of whole pixels, so none is too short.
#[inline(always)]
fn split<const BYTES: usize>(repeats: u32) -> (usize, usize) {
    let longest = LONGEST_MATCH / BYTES;
    if (repeats as usize) < longest {
        (0, repeats as usize)
    } else {
        (repeats as usize / longest, repeats as usize % longest)
    }
}

/// A match length's symbol, and the value and number of its extra bits (RFC 1951, 3.2.5).
pub(super) fn length_symbol(length: usize) -> (usize, u64, u32) {
    let offset = length - 3;
    let extra = (offset | 4).ilog2() - 2;
    match length {
        LONGEST_MATCH => (285, 0, 0),
        _ => (
            257 + 4 * extra as usize + (offset >> extra),
            offset as u64 & ((1 << extra) - 1),
            extra,
        ),
    }
}

/// About how often each symbol occurs, in quarters, so that one that was not seen can count for less than once.
#[inline(always)]
fn count_symbols<S: Simd, const BYTES: usize>(
    simd: S,
    differences: &mut Differences<BYTES>,
    height: usize,
) -> [u64; SYMBOLS] {
    // A table for each channel, so that equal bytes do not wait on one counter.
    let mut literals = [[0u32; 256]; BYTES];
    let mut matches = [0u32; 128];
    for y in (SAMPLING / 2 % height..height).step_by(SAMPLING) {
        literals[0][usize::from(FILTER_UP)] += 1;
        let (pixels, bounds) = differences.row(simd, y);
        for run in bounds.windows(2) {
            let pixel = pixels[run[0] as usize].to_le_bytes();
            for (tally, byte) in literals.iter_mut().zip(pixel) {
                tally[usize::from(byte)] += 1;
            }
            let (longest, rest) = split::<BYTES>(run[1] - run[0] - 1);
            matches[rest % 128] += 1;
            if longest > 0 {
                matches[LONGEST_MATCH / BYTES] += longest as u32;
            }
        }
    }
    differences.take_checksum();
    let mut counts = [0u64; SYMBOLS];
    for byte in 0..256 {
        counts[byte] = literals.iter().map(|tally| u64::from(tally[byte])).sum();
    }
    for repeats in 1..=LONGEST_MATCH / BYTES {
        counts[length_symbol(repeats * BYTES).0] += u64::from(matches[repeats])
    }
    counts.map(|count| 4 * count)
}

/// By the number of repeats: a match one pixel back.
fn match_codes<const BYTES: usize>(codes: &[Code; SYMBOLS]) -> [Code; 128] {
    std::array::from_fn(|repeats| {
        if repeats == 0 || repeats > LONGEST_MATCH / BYTES {
            return (0, 0);
        }
        let (symbol, value, extra) = length_symbol(repeats * BYTES);
        let (bits, count) = codes[symbol];
        // The distance has a code of its own: a single 0.
        (bits | value << count, count + extra + 1)
    })
}

/// `distances` are the one or two symbols for distances that matches have, in rising order. Each has a code of one bit.
pub(super) fn write_header(
    buffer: &mut Vec<u8>,
    codes: &[Code; SYMBOLS],
    distances: &[u64],
) -> Cursor {
    let last_distance = distances[distances.len() - 1];
    let mut out = Bits::resume(buffer, Cursor::default(), SYMBOLS);
    // zlib's header; a last, dynamic block; the sizes of its three alphabets.
    for field in [
        (0x0178, 16),
        (0b101, 3),
        (SYMBOLS as u64 - 257, 5),
        (last_distance, 5),
        (15, 4),
    ] {
        out.put(field);
    }
    // Code lengths are written plainly, in four bits each: the three symbols for repeats are unused.
    for place in 0..19 {
        out.put((if place < 3 { 0 } else { 4 }, 3));
    }
    for length in codes
        .iter()
        .map(|code| code.1)
        .chain((0..=last_distance).map(|symbol| u32::from(distances.contains(&symbol))))
    {
        out.put((u64::from((length as u8).reverse_bits() >> 4), 4));
    }
    out.cursor
}

/// One block with its own Huffman code.
#[inline(always)]
fn deflate<S: Simd, const BYTES: usize>(simd: S, frame: &Frame, buffer: &mut Vec<u8>) -> usize {
    let height = frame.height as usize;
    let mut differences = Differences::<BYTES>::new(frame);
    let codes = huffman::fit(count_symbols(simd, &mut differences, height));
    let matches = match_codes::<BYTES>(&codes);
    let mut cursor = write_header(buffer, &codes, &[BYTES as u64 - 1]);
    for y in 0..height {
        let (pixels, bounds) = differences.row(simd, y);
        let mut out = Bits::resume(buffer, cursor, 10 * bounds.len() + pixels.len());
        out.put(codes[usize::from(FILTER_UP)]);
        for run in bounds.windows(2) {
            let pixel = pixels[run[0] as usize].to_le_bytes();
            let mut literals = (0, 0);
            for &byte in &pixel[..BYTES] {
                let (bits, count) = codes[usize::from(byte)];
                literals = (literals.0 | bits << literals.1, literals.1 + count);
            }
            let repeats = run[1] - run[0] - 1;
            let (bits, count) = matches[repeats as usize % 128];
            if repeats as usize <= LONGEST_MATCH / BYTES && literals.1 + count <= MOST_BITS {
                out.put((literals.0 | bits << literals.1, literals.1 + count));
                continue;
            }
            out.put(literals);
            let (longest, rest) = split::<BYTES>(repeats);
            for _ in 0..longest {
                out.put(matches[LONGEST_MATCH / BYTES]);
            }
            out.put(matches[rest % 128]);
        }
        cursor = out.cursor;
    }
    write_end(buffer, cursor, &codes, differences.take_checksum())
}

/// Returns the length of the stream.
pub(super) fn write_end(
    buffer: &mut Vec<u8>,
    cursor: Cursor,
    codes: &[Code; SYMBOLS],
    checksum: u32,
) -> usize {
    let mut out = Bits::resume(buffer, cursor, 6);
    out.put(codes[END_OF_BLOCK]);
    let length = out.cursor.len();
    buffer[length..][..4].copy_from_slice(&checksum.to_be_bytes());
    length + 4
}
