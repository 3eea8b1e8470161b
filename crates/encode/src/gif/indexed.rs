//! Frames as runs of palette entries.

use std::cell::RefCell;
use std::sync::Arc;

use carom_base::pixels::BAND;

use super::histogram::Histogram;
use super::runs;

thread_local!(static RUNS: RefCell<Vec<RowRun>> = RefCell::default());

/// No run goes past the end of a row, and no two that follow each other in one have the same entry.
pub type IndexedBand = Arc<[RowRun]>;

#[derive(Clone, Default, PartialEq)]
pub struct IndexedFrame(pub Vec<IndexedBand>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RowRun {
    /// The column after its last pixel.
    pub end: u16,
    pub entry: u16,
}

impl IndexedFrame {
    pub fn run_count(&self) -> usize {
        self.0.iter().map(|band| band.len()).sum()
    }

    pub fn rows(&self, width: u16) -> impl Iterator<Item = &[RowRun]> {
        self.0
            .iter()
            .flat_map(move |band| band.split_inclusive(move |run| run.end == width))
    }
}

/// `top` is the band's first row.
pub fn index_band(runs: &[u8], top: usize, width: u16, histogram: &Histogram) -> IndexedBand {
    if histogram.is_dithered() {
        let fills = runs::unpack(runs)
            .flat_map(|(fill, length)| std::iter::repeat_n(fill, length as usize));
        let places = (top..).flat_map(|y| (0..width.into()).map(move |x| (x, y)));
        return band_of(
            fills
                .zip(places)
                .map(|(fill, (x, y))| (histogram.entry_at(fill, x, y), 1)),
            width,
        );
    }
    band_of(
        runs::unpack(runs).map(|(fill, length)| (histogram.entry(fill), length as u16)),
        width,
    )
}

/// Joins stretches of pixels, each with its entry and its length, none of which goes past the end of a row.
#[inline(always)]
pub fn band_of(stretches: impl Iterator<Item = (u8, u16)>, width: u16) -> IndexedBand {
    RUNS.with_borrow_mut(|runs| {
        let mut last = RowRun {
            end: width,
            entry: 0,
        };
        runs.resize(runs.len().max(BAND * usize::from(width)), last);
        let runs = &mut runs[..];
        let mut count = 0;
        for (entry, length) in stretches {
            let starts_row = last.end == width;
            // Without a branch: whether two colours share an entry is past the processor's guessing.
            count += usize::from(starts_row | (u16::from(entry) != last.entry));
            last = RowRun {
                end: if starts_row { 0 } else { last.end } + length,
                entry: entry.into(),
            };
            runs[count - 1] = last;
        }
        runs[..count].into()
    })
}
