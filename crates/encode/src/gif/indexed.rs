//! Frames as runs of palette entries.

use carom_base::pixels::dither;

use super::histogram::{Histogram, TRANSPARENT};
use super::runs::{self, Fill};

/// In place of an entry: the pixels are as in the frame before.
pub const UNCHANGED: u16 = 256;

/// No run goes past the end of a row, and no two that follow each other in one have the same entry.
#[derive(Default, PartialEq)]
pub struct IndexedFrame(pub Vec<RowRun>);

#[derive(Clone, Copy, PartialEq)]
pub struct RowRun {
    /// The column after its last pixel.
    pub end: u16,
    pub entry: u16,
}

impl IndexedFrame {
    /// Whether it has so few runs that every style can be tried on it at little cost.
    pub fn is_simple(&self) -> bool {
        self.0.len() < 6000
    }

    pub fn rows(&self, width: u16) -> impl Iterator<Item = &[RowRun]> {
        self.0.split_inclusive(move |run| run.end == width)
    }

    /// Writes the entries of `runs` over what it holds.
    pub fn index(&mut self, runs: &[u8], width: u16, histogram: &Histogram) {
        if histogram.is_dithered() {
            return self.index_dithered(runs, width, histogram);
        }
        self.0
            .resize(runs.len() / 4 + 1, RowRun { end: 0, entry: 0 });
        let indexed = &mut self.0[..];
        let mut count = 0;
        let mut last = RowRun {
            end: width,
            entry: 0,
        };
        for (fill, length) in runs::unpack(runs) {
            let entry = entry_of(fill, histogram);
            let starts_row = last.end == width;
            // Without a branch: whether two colours share an entry is past the processor's guessing.
            count += usize::from(starts_row | (entry != last.entry));
            last = RowRun {
                end: if starts_row { 0 } else { last.end } + length as u16,
                entry,
            };
            indexed[count - 1] = last;
        }
        self.0.truncate(count);
    }

    /// The pattern goes by the place in the picture, so it stands still.
    fn index_dithered(&mut self, runs: &[u8], width: u16, histogram: &Histogram) {
        self.0.clear();
        let (mut x, mut y) = (0, 0);
        for (fill, length) in runs::unpack(runs) {
            let first = entry_of(fill, histogram);
            let end = x + length as u16;
            if let Fill::Color(color) = fill {
                let (second, share) = histogram.blend(color);
                for x in x..end {
                    let is_second = dither::threshold(x.into(), y) < share;
                    self.push(x, x + 1, if is_second { second.into() } else { first });
                }
            } else {
                self.push(x, end, first);
            }
            (x, y) = if end == width { (0, y + 1) } else { (end, y) };
        }
    }

    /// Adds the columns from `start` to `end` of the last row, or with a `start` of 0, of a new one.
    #[inline(always)]
    pub fn push(&mut self, start: u16, end: u16, entry: u16) {
        match self
            .0
            .last_mut()
            .filter(|last| start > 0 && last.entry == entry)
        {
            Some(last) => last.end = end,
            None => self.0.push(RowRun { end, entry }),
        }
    }
}

#[inline(always)]
fn entry_of(fill: Fill, histogram: &Histogram) -> u16 {
    match fill {
        Fill::Color(color) => histogram.entry(color).into(),
        Fill::Transparent => TRANSPARENT.into(),
        Fill::Unchanged => UNCHANGED,
    }
}
