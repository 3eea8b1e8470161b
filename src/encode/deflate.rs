//! PNG's compressed image data, made for pictures that are mostly flat.
//!
//! Each row is stored as its difference from the row above, repeats of a pixel become matches, and one Huffman code
//! is fitted to the frame. A general compressor spends its time looking for longer matches that such pictures lack.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::frame::Frame;
use crate::simd::{run_length, vectorized};

const FILTER_UP: u8 = 2;
const END_OF_BLOCK: usize = 256;
const SYMBOLS: usize = 286;
const LONGEST_MATCH: usize = 258;
/// Three codes of this length, or two matches, fit the bit buffer at once.
const LONGEST_CODE: u8 = 14;

#[derive(Default)]
struct Tokens {
    literals: Vec<u8>,
    /// For each run: how many literals come before it, and its length in bytes.
    runs: Vec<(u32, u32)>,
}

thread_local!(static TOKENS: RefCell<Tokens> = RefCell::default());

/// A zlib stream of the frame's filtered rows, as RGBA or RGB.
pub fn compress(frame: &Frame, has_alpha: bool) -> Vec<u8> {
    TOKENS.with_borrow_mut(|tokens| {
        let (count, checksum) = vectorized(
            #[inline(always)]
            || if has_alpha { tokenize::<4>(frame, tokens) } else { tokenize::<3>(frame, tokens) },
        );
        let mut stream = vectorized(
            #[inline(always)]
            || code(&tokens.literals[..count], &tokens.runs, 3 + u64::from(has_alpha)),
        );
        stream.extend(checksum.to_be_bytes());
        stream
    })
}

/// Returns the number of literals, and the Adler-32 of the bytes that the tokens stand for.
#[inline(always)]
fn tokenize<const BYTES: usize>(frame: &Frame, Tokens { literals, runs }: &mut Tokens) -> (usize, u32) {
    let width = frame.width as usize;
    let (zeros, mut differences) = (vec![[0; 4]; width], vec![[0u8; 4]; width]);
    let (mut above, mut count, mut low, mut high) = (&zeros[..], 0, 1u64, 0u64);
    runs.clear();
    for row in frame.rows() {
        for ((difference, now), before) in
            differences.as_flattened_mut().iter_mut().zip(row.as_flattened()).zip(above.as_flattened())
        {
            *difference = now.wrapping_sub(*before);
        }
        above = row;
        literals.resize(literals.len().max(count + 4 * width + 8), 0);
        literals[count] = FILTER_UP;
        count += 1;
        low += u64::from(FILTER_UP);
        high += low;
        let mut rest = &differences[..];
        while let Some(pixel) = rest.first() {
            // A match of one pixel saves little or nothing.
            let length = Some(run_length(rest)).filter(|&length| length > 2).unwrap_or(1);
            rest = &rest[length..];
            literals[count..count + 4].copy_from_slice(pixel);
            count += BYTES;
            let (mut sum, mut weighted) = (0, 0);
            for &byte in &pixel[..BYTES] {
                sum += u64::from(byte);
                weighted += sum;
            }
            let (n, bytes) = (length as u64, BYTES as u64);
            if length == 1 {
                (low, high) = (low + sum, high + bytes * low + weighted);
            } else {
                // Adler's two sums over n repeats, in closed form.
                (low, high) = (low + n * sum, high + n * (bytes * low + weighted) + sum * bytes * (n * (n - 1) / 2));
                runs.push((count as u32, ((length - 1) * BYTES) as u32));
            }
        }
        (low, high) = (low % 65521, high % 65521);
    }
    (count, (high << 16 | low) as u32)
}

/// A run's bytes as matches: a number of the longest, and then one or two that are long enough to be matches.
#[inline(always)]
fn split(run: u32) -> (usize, [usize; 2]) {
    match (run as usize / LONGEST_MATCH, run as usize % LONGEST_MATCH) {
        (whole, rest @ 1..3) => (whole - 1, [LONGEST_MATCH + rest - 3, 3]),
        (whole, rest) => (whole, [rest, 0]),
    }
}

/// A match length's symbol, and the value and number of its extra bits (RFC 1951, 3.2.5).
fn length_symbol(length: usize) -> (usize, u64, u32) {
    let offset = length - 3;
    let extra = (offset | 4).ilog2() - 2;
    match length {
        LONGEST_MATCH => (285, 0, 0),
        _ => (257 + 4 * extra as usize + (offset >> extra), offset as u64 & ((1 << extra) - 1), extra),
    }
}

/// One block with its own Huffman code, in which every match is `distance` back.
#[inline(always)]
fn code(literals: &[u8], runs: &[(u32, u32)], distance: u64) -> Vec<u8> {
    // Four tables, so that equal neighbours do not wait on one counter.
    let (mut tallies, mut matches) = ([[0u32; 256]; 4], [0u64; LONGEST_MATCH + 1]);
    let (quads, rest) = literals.as_chunks::<4>();
    for quad in quads {
        (0..4).for_each(|lane| tallies[lane][usize::from(quad[lane])] += 1);
    }
    rest.iter().for_each(|&byte| tallies[0][usize::from(byte)] += 1);
    for (whole, rest) in runs.iter().map(|run| split(run.1)) {
        matches[LONGEST_MATCH] += whole as u64;
        rest.into_iter().for_each(|length| matches[length] += 1);
    }
    let mut counts = [0u64; SYMBOLS];
    (0..256).for_each(|byte| counts[byte] = tallies.iter().map(|tally| u64::from(tally[byte])).sum());
    (3..=LONGEST_MATCH).for_each(|length| counts[length_symbol(length).0] += matches[length]);
    counts[END_OF_BLOCK] = 1;
    let codes = canonical_codes(code_lengths(counts));
    let mut match_codes = [(0, 0); LONGEST_MATCH + 1];
    for (length, entry) in match_codes.iter_mut().enumerate().skip(3) {
        let (symbol, value, extra) = length_symbol(length);
        // The distance has a code of its own: a single 0.
        *entry = (codes[symbol].0 | value << codes[symbol].1, codes[symbol].1 + extra + 1);
    }

    let most_bits: u64 =
        (0..SYMBOLS).map(|symbol| counts[symbol] * u64::from(codes[symbol].1 + if symbol > 256 { 6 } else { 0 })).sum();
    let mut buffer = vec![0; most_bits as usize / 8 + 256];
    let mut out = Bits::new(&mut buffer);
    // zlib's header; a last, dynamic block; the sizes of its three alphabets.
    for field in [(0x0178, 16), (0b101, 3), (SYMBOLS as u64 - 257, 5), (distance - 1, 5), (15, 4)] {
        out.put(field);
    }
    // Code lengths are written plainly, in four bits each: the three symbols for repeats are unused.
    (0..19).for_each(|place| out.put((if place < 3 { 0 } else { 4 }, 3)));
    for length in codes.iter().map(|code| code.1).chain((1..=distance).map(|symbol| u32::from(symbol == distance))) {
        out.put((u64::from((length as u8).reverse_bits() >> 4), 4));
    }
    let mut written = 0;
    for &(before, run) in runs.iter().chain(&[(literals.len() as u32, 0)]) {
        let (triples, rest) = literals[written..before as usize].as_chunks::<3>();
        for triple in triples {
            let [a, b, c] =
                [codes[usize::from(triple[0])], codes[usize::from(triple[1])], codes[usize::from(triple[2])]];
            out.put((a.0 | (b.0 | c.0 << b.1) << a.1, a.1 + b.1 + c.1));
        }
        rest.iter().for_each(|&byte| out.put(codes[usize::from(byte)]));
        let (whole, [first, second]) = split(run);
        (0..whole).for_each(|_| out.put(match_codes[LONGEST_MATCH]));
        let (first, second) = (match_codes[first], match_codes[second]);
        out.put((first.0 | second.0 << first.1, first.1 + second.1));
        written = before as usize;
    }
    out.put(codes[END_OF_BLOCK]);
    let length = out.len();
    buffer.truncate(length);
    buffer
}

/// Huffman's lengths. While any is too long, the counts are flattened and it is tried again.
fn code_lengths(mut counts: [u64; SYMBOLS]) -> [u8; SYMBOLS] {
    let floor = counts.iter().sum::<u64>() >> (LONGEST_CODE - 1);
    counts = counts.map(|count| if count > 0 { count.max(floor) } else { 0 });
    loop {
        let mut heap: BinaryHeap<_> =
            (0..SYMBOLS).filter(|&s| counts[s] > 0).map(|s| Reverse(counts[s] << 10 | s as u64)).collect();
        let (mut parents, mut next) = ([0; 2 * SYMBOLS], SYMBOLS);
        while let (Some(Reverse(first)), Some(Reverse(second))) = (heap.pop(), heap.pop()) {
            (parents[first as usize & 1023], parents[second as usize & 1023]) = (next, next);
            heap.push(Reverse(((first >> 10) + (second >> 10)) << 10 | next as u64));
            next += 1;
        }
        let mut depths = [0u8; 2 * SYMBOLS];
        (0..next).rev().filter(|&node| parents[node] > 0).for_each(|node| depths[node] = depths[parents[node]] + 1);
        if depths.iter().all(|&depth| depth <= LONGEST_CODE) {
            return std::array::from_fn(|symbol| depths[symbol]);
        }
        counts = counts.map(|count| count.div_ceil(2));
    }
}

/// Each symbol's bits, in the order that they are written, and their number.
fn canonical_codes(lengths: [u8; SYMBOLS]) -> [(u64, u32); SYMBOLS] {
    let mut next = [0u16; LONGEST_CODE as usize + 2];
    lengths.iter().filter(|&&length| length > 0).for_each(|&length| next[usize::from(length) + 1] += 1);
    (1..next.len()).for_each(|length| next[length] = (next[length - 1] + next[length]) << 1);
    lengths.map(|length| {
        let code = next[usize::from(length)];
        next[usize::from(length)] += 1;
        (u64::from(code.reverse_bits()) >> (16 - length), length.into())
    })
}

/// Writes bits from the lowest up, into a buffer that has eight bytes to spare.
pub struct Bits<'a> {
    buffer: &'a mut [u8],
    position: usize,
    pending: u64,
    count: u32,
}

impl<'a> Bits<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Bits<'a> {
        Bits { buffer, position: 0, pending: 0, count: 0 }
    }

    /// At most 56 bits.
    #[inline(always)]
    pub fn put(&mut self, (bits, count): (u64, u32)) {
        self.pending |= bits << self.count;
        self.count += count;
        self.buffer[self.position..self.position + 8].copy_from_slice(&self.pending.to_le_bytes());
        self.position += self.count as usize / 8;
        self.pending >>= self.count & !7;
        self.count &= 7;
    }

    /// Bytes used so far.
    pub fn len(&self) -> usize {
        self.position + usize::from(self.count > 0)
    }
}
