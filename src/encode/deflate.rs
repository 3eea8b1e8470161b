//! PNG's compressed image data, made for pictures that are mostly flat.
//!
//! Each row is stored as its difference from the row above, repeats of a pixel become matches, and one Huffman code
//! is fitted to the frame. A general compressor spends its time looking for longer matches that such pictures lack.

use fearless_simd::Simd;
use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::bits::Bits;
use crate::frame::Frame;
use crate::simd::{run_ends, vectorized};

const FILTER_UP: u8 = 2;
const END_OF_BLOCK: usize = 256;
const SYMBOLS: usize = 286;
const LONGEST_MATCH: usize = 258;
/// Four codes of this length fit the bit buffer at once.
const LONGEST_CODE: u8 = 14;

/// A frame's filtered rows, as runs: a pixel's bytes are literals, and its repeats are matches.
#[derive(Default)]
struct Runs {
    /// A pixel, and how many times it is repeated.
    runs: Vec<([u8; 4], u32)>,
    /// How many runs each row has.
    rows: Vec<usize>,
}

thread_local!(static RUNS: RefCell<Runs> = RefCell::default());

/// A zlib stream of the frame's filtered rows, as RGBA or RGB.
pub fn compress(frame: &Frame, has_alpha: bool) -> Vec<u8> {
    RUNS.with_borrow_mut(|runs| {
        if has_alpha {
            vectorized!(simd => deflate::<_, 4>(simd, frame, runs))
        } else {
            vectorized!(simd => deflate::<_, 3>(simd, frame, runs))
        }
    })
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

/// Returns how often each symbol occurs, and the Adler-32 of the bytes that the runs stand for.
#[inline(always)]
fn find_runs<S: Simd, const BYTES: usize>(
    simd: S,
    frame: &Frame,
    Runs { runs, rows }: &mut Runs,
) -> ([u64; SYMBOLS], u32) {
    let width = frame.width as usize;
    let zeros = vec![[0; 4]; width];
    let mut differences = vec![[0u8; 4]; width];
    let mut ends = Vec::new();
    let mut above = &zeros[..];
    let mut low = 1u64;
    let mut high = 0u64;
    // A table for each channel, so that equal bytes do not wait on one counter.
    let mut literals = [[0u32; 256]; BYTES];
    let mut matches = [0u32; 128];
    runs.clear();
    rows.clear();
    for row in frame.rows() {
        for ((difference, now), before) in differences
            .as_flattened_mut()
            .iter_mut()
            .zip(row.as_flattened())
            .zip(above.as_flattened())
        {
            *difference = now.wrapping_sub(*before);
        }
        above = row;
        low += u64::from(FILTER_UP);
        high += low;
        let ends = run_ends(simd, &differences, &mut ends);
        let mut start = 0;
        let first = runs.len();
        rows.push(ends.len());
        runs.extend(ends.iter().map(|&end| {
            (
                differences[end as usize - 1],
                end - std::mem::replace(&mut start, end) - 1,
            )
        }));
        for &(pixel, repeats) in &runs[first..] {
            let mut sum = 0;
            let mut weighted = 0;
            for channel in 0..BYTES {
                literals[channel][usize::from(pixel[channel])] += 1;
                sum += u64::from(pixel[channel]);
                weighted += sum;
            }
            // Adler's two sums over n pixels, in closed form.
            let n = u64::from(repeats) + 1;
            let bytes = BYTES as u64;
            high += n * (bytes * low + weighted) + sum * bytes * (n * (n - 1) / 2);
            low += n * sum;
            let (longest, rest) = split::<BYTES>(repeats);
            matches[rest % 128] += 1;
            if longest > 0 {
                matches[LONGEST_MATCH / BYTES] += longest as u32;
            }
        }
        low %= 65521;
        high %= 65521;
    }
    let mut counts = [0u64; SYMBOLS];
    for byte in 0..256 {
        counts[byte] = literals.iter().map(|tally| u64::from(tally[byte])).sum();
    }
    for repeats in 1..=LONGEST_MATCH / BYTES {
        counts[length_symbol(repeats * BYTES).0] += u64::from(matches[repeats])
    }
    counts[usize::from(FILTER_UP)] += rows.len() as u64;
    counts[END_OF_BLOCK] = 1;
    (counts, (high << 16 | low) as u32)
}

/// A match length's symbol, and the value and number of its extra bits (RFC 1951, 3.2.5).
fn length_symbol(length: usize) -> (usize, u64, u32) {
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

/// One block with its own Huffman code, in which every match is one pixel back.
#[inline(always)]
fn deflate<S: Simd, const BYTES: usize>(simd: S, frame: &Frame, runs: &mut Runs) -> Vec<u8> {
    let (counts, checksum) = find_runs::<S, BYTES>(simd, frame, runs);
    let distance = BYTES as u64;
    let codes = canonical_codes(code_lengths(counts));
    let mut match_codes = [(0, 0); 128];
    for (repeats, entry) in match_codes
        .iter_mut()
        .enumerate()
        .take(LONGEST_MATCH / BYTES + 1)
        .skip(1)
    {
        let (symbol, value, extra) = length_symbol(repeats * BYTES);
        // The distance has a code of its own: a single 0.
        *entry = (
            codes[symbol].0 | value << codes[symbol].1,
            codes[symbol].1 + extra + 1,
        );
    }

    let most_bits: u64 = (0..SYMBOLS)
        .map(|symbol| {
            counts[symbol] * u64::from(codes[symbol].1 + if symbol > 256 { 6 } else { 0 })
        })
        .sum();
    let mut buffer = vec![0; most_bits as usize / 8 + 256];
    let mut out = Bits::new(&mut buffer);
    // zlib's header; a last, dynamic block; the sizes of its three alphabets.
    for field in [
        (0x0178, 16),
        (0b101, 3),
        (SYMBOLS as u64 - 257, 5),
        (distance - 1, 5),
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
        .chain((1..=distance).map(|symbol| u32::from(symbol == distance)))
    {
        out.put((u64::from((length as u8).reverse_bits() >> 4), 4));
    }
    let mut rest = &runs.runs[..];
    for &length in &runs.rows {
        out.put(codes[usize::from(FILTER_UP)]);
        for &(pixel, repeats) in rest.split_off(..length).unwrap_or_default() {
            let mut literals = (0, 0);
            for &byte in &pixel[..BYTES] {
                let (bits, count) = codes[usize::from(byte)];
                literals = (literals.0 | bits << literals.1, literals.1 + count);
            }
            out.put(literals);
            let (longest, rest) = split::<BYTES>(repeats);
            for _ in 0..longest {
                out.put(match_codes[LONGEST_MATCH / BYTES]);
            }
            out.put(match_codes[rest % 128]);
        }
    }
    out.put(codes[END_OF_BLOCK]);
    let length = out.len();
    buffer.truncate(length);
    buffer.extend(checksum.to_be_bytes());
    buffer
}

/// Huffman's lengths. While any is too long, the counts are flattened and it is tried again.
fn code_lengths(mut counts: [u64; SYMBOLS]) -> [u8; SYMBOLS] {
    let floor = counts.iter().sum::<u64>() >> (LONGEST_CODE - 1);
    counts = counts.map(|count| if count > 0 { count.max(floor) } else { 0 });
    loop {
        let mut heap: BinaryHeap<_> = (0..SYMBOLS)
            .filter(|&s| counts[s] > 0)
            .map(|s| Reverse(counts[s] << 10 | s as u64))
            .collect();
        let mut parents = [0; 2 * SYMBOLS];
        let mut next = SYMBOLS;
        while let (Some(Reverse(first)), Some(Reverse(second))) = (heap.pop(), heap.pop()) {
            parents[first as usize & 1023] = next;
            parents[second as usize & 1023] = next;
            heap.push(Reverse(
                ((first >> 10) + (second >> 10)) << 10 | next as u64,
            ));
            next += 1;
        }
        let mut depths = [0u8; 2 * SYMBOLS];
        for node in (0..next).rev().filter(|&node| parents[node] > 0) {
            depths[node] = depths[parents[node]] + 1;
        }
        if depths.iter().all(|&depth| depth <= LONGEST_CODE) {
            return std::array::from_fn(|symbol| depths[symbol]);
        }
        counts = counts.map(|count| count.div_ceil(2));
    }
}

/// Each symbol's bits, in the order that they are written, and their number.
fn canonical_codes(lengths: [u8; SYMBOLS]) -> [(u64, u32); SYMBOLS] {
    let mut next = [0u16; LONGEST_CODE as usize + 2];
    for &length in lengths.iter().filter(|&&length| length > 0) {
        next[usize::from(length) + 1] += 1;
    }
    for length in 1..next.len() {
        next[length] = (next[length - 1] + next[length]) << 1;
    }
    lengths.map(|length| {
        let code = next[usize::from(length)];
        next[usize::from(length)] += 1;
        (
            u64::from(code.reverse_bits()) >> (16 - length),
            length.into(),
        )
    })
}
