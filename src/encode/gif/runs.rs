//! A frame as runs of colour, which is how it waits for the palette. No run goes past the end of a row.
//!
//! A word is red, green, blue and the run's length. Length 255 means that the next word is the length, and length 0
//! that the run is transparent, with its length in place of the colour.

use crate::frame::Frame;
use crate::simd::{run_ends, vectorized};

/// A GIF has no partial transparency: pixels with less alpha than this are left out.
const LEAST_ALPHA: u8 = 128;

pub fn pack(frame: &Frame) -> Vec<u8> {
    let mut words: Vec<[u8; 4]> = Vec::with_capacity(frame.pixels.len() / 4);
    let mut ends = Vec::new();
    vectorized!(simd => for row in frame.rows() {
            let mut start = 0;
            for &end in run_ends(simd, row, &mut ends) {
                let [r, g, b, alpha] = row[start as usize];
    let length = end - start;
                start = end;
                match length {
                    _ if alpha < LEAST_ALPHA => words.push(length.to_le_bytes()),
                    0..255 => words.push([r, g, b, length as u8]),
                    _ => words.extend([[r, g, b, 255], length.to_le_bytes()]),
                }
            }
        });
    words.into_flattened()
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
