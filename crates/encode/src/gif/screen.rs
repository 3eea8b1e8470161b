//! The picture that a player has, for frames that come as changes.

use carom_base::pixels::{BAND, LANES};
use carom_base::simd::vectorized;
use fearless_simd::{mask8x16, prelude::*, u8x16};

use super::changes::{self, SpanPixels};
use super::histogram::{Histogram, TRANSPARENT};
use super::indexed::{IndexedFrame, band_of};

/// The pixels of a span that change, and palette entries by lane.
#[derive(Clone, Copy)]
pub struct ChangedSpan {
    pub pixels: SpanPixels,
    pub entries: [u8; LANES],
}

/// The entries of pixels that do not change are not known yet.
pub fn index_changes(record: &[u8], histogram: &Histogram) -> Vec<ChangedSpan> {
    let index = |(pixels, colors): (SpanPixels, &[changes::Pixel])| {
        let mut entries = [TRANSPARENT; LANES];
        let left = LANES * usize::from(pixels.column);
        for (lane, &color) in pixels.lanes().zip(colors) {
            entries[lane] =
                histogram.entry_at(changes::fill_of(color), left + lane, pixels.row.into());
        }
        ChangedSpan { pixels, entries }
    };
    changes::unpack(record).map(index).collect()
}

pub struct Screen {
    width: u16,
    columns: usize,
    /// By span.
    entries: Vec<[u8; LANES]>,
}

impl Screen {
    pub fn new((width, height): (u32, u32)) -> Screen {
        let columns = (width as usize).div_ceil(LANES);
        Screen {
            width: width as u16,
            columns,
            entries: vec![[TRANSPARENT; LANES]; columns * height as usize],
        }
    }

    /// Shows `changes`. It leaves in them only the pixels whose entries change, and the entries of whole spans.
    pub fn apply(&mut self, changes: &mut Vec<ChangedSpan>) {
        let mut count = 0;
        vectorized!(simd => for index in 0..changes.len() {
            let mut span = changes[index];
            let shown = &mut self.entries[span.pixels.index(self.columns)];
            let old = u8x16::load_array_ref(simd, shown);
            let new = mask8x16::from_bitmask(simd, span.pixels.mask.into()).select(u8x16::load_array(simd, span.entries), old);
            new.store_array(shown);
            span.entries = new.to_array();
            span.pixels.mask = !new.simd_eq(old).to_bitmask() as u16;
            changes[count] = span;
            count += usize::from(span.pixels.mask != 0);
        });
        changes.truncate(count);
    }

    pub fn whole(&self) -> IndexedFrame {
        let index = |band: &[[u8; LANES]]| {
            let pixels = band
                .chunks(self.columns)
                .flat_map(|row| &row.as_flattened()[..self.width.into()]);
            band_of(pixels.map(|&entry| (entry, 1)), self.width)
        };
        IndexedFrame(
            self.entries
                .chunks(BAND * self.columns)
                .map(index)
                .collect(),
        )
    }
}
