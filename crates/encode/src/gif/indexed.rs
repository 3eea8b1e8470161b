//! Frames as runs of palette entries.

use std::sync::Arc;

use carom_base::pixels::dither;

use super::histogram::{Histogram, TRANSPARENT};
use super::runs::{self, Fill};

/// In place of an entry: the pixels are those of the ground.
const GROUND: u16 = 256;

/// No run goes past the end of a row, and no two that follow each other in one have the same entry.
#[derive(Default, PartialEq)]
pub struct IndexedFrame(pub Vec<RowRun>);

#[derive(Clone, Copy, PartialEq)]
pub struct RowRun {
    /// The column after its last pixel.
    pub end: u16,
    pub entry: u16,
}

/// A frame, and if its runs refer to a ground, that ground's entry for each pixel.
#[derive(Default)]
pub struct OnGround {
    pub frame: IndexedFrame,
    pub ground: Option<Arc<[u8]>>,
}

impl IndexedFrame {
    /// Whether it has so few runs that every style can be tried on it at little cost.
    pub fn is_simple(&self) -> bool {
        self.0.len() < 6000
    }

    pub fn rows(&self, width: u16) -> impl Iterator<Item = &[RowRun]> {
        self.0.split_inclusive(move |run| run.end == width)
    }

    /// Writes the entries of `runs` over what it holds. Returns whether any of them shows the ground.
    pub fn index(&mut self, runs: &[u8], width: u16, histogram: &Histogram) -> bool {
        if histogram.is_dithered() {
            self.index_dithered(runs, width, histogram);
            return self.0.iter().any(|run| run.entry == GROUND);
        }
        self.0
            .resize(runs.len() / 4 + 1, RowRun { end: 0, entry: 0 });
        let indexed = &mut self.0[..];
        let mut count = 0;
        let mut all_bits = 0;
        let mut last = RowRun {
            end: width,
            entry: 0,
        };
        for (fill, length) in runs::unpack(runs) {
            let entry = entry_of(fill, histogram);
            let starts_row = last.end == width;
            // Without a branch: whether two colours share an entry is past the processor's guessing.
            count += usize::from(starts_row | (entry != last.entry));
            all_bits |= entry;
            last = RowRun {
                end: if starts_row { 0 } else { last.end } + length as u16,
                entry,
            };
            indexed[count - 1] = last;
        }
        self.0.truncate(count);
        all_bits & GROUND != 0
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

    /// The entry of each pixel.
    pub fn pixels(&self, width: u16) -> Arc<[u8]> {
        let mut pixels = Vec::new();
        for row in self.rows(width) {
            let start = pixels.len();
            row.iter()
                .for_each(|run| pixels.resize(start + usize::from(run.end), run.entry as u8));
        }
        pixels.into()
    }

    #[inline(always)]
    fn push(&mut self, start: u16, end: u16, entry: u16) {
        match self
            .0
            .last_mut()
            .filter(|last| start > 0 && last.entry == entry)
        {
            Some(last) => last.end = end,
            None => self.0.push(RowRun { end, entry }),
        }
    }

    /// As `push`, with the ground's own entries in place of a reference to it.
    #[inline(always)]
    fn push_filled(&mut self, start: u16, end: u16, entry: u16, ground_row: &[u8]) {
        if entry != GROUND {
            return self.push(start, end, entry);
        }
        for x in start..end {
            self.push(x, x + 1, ground_row[usize::from(x)].into());
        }
    }
}

#[inline(always)]
fn entry_of(fill: Fill, histogram: &Histogram) -> u16 {
    match fill {
        Fill::Color(color) => histogram.entry(color).into(),
        Fill::Transparent => TRANSPARENT.into(),
        Fill::Ground => GROUND,
    }
}

impl OnGround {
    /// With every reference to the ground filled in.
    pub fn filled(&self, width: u16) -> IndexedFrame {
        let mut filled = IndexedFrame::default();
        for (y, row) in self.frame.rows(width).enumerate() {
            let ground_row = self
                .ground
                .as_ref()
                .map_or(&[][..], |ground| &ground[y * usize::from(width)..]);
            let mut x = 0;
            for run in row {
                filled.push_filled(
                    std::mem::replace(&mut x, run.end),
                    run.end,
                    run.entry,
                    ground_row,
                );
            }
        }
        filled
    }
}

/// Two frames on one `ground`, with it filled in only where one of them covers it. Where both show it, and in rows that
/// are the same, both are made transparent, which is how a GIF says that nothing has changed.
pub fn differing(frames: [&IndexedFrame; 2], ground: &[u8], width: u16) -> [IndexedFrame; 2] {
    let [mut before, mut now] = frames.map(|frame| IndexedFrame(Vec::with_capacity(frame.0.len())));
    let unchanged = u16::from(TRANSPARENT);
    let rows = frames[0].rows(width).zip(frames[1].rows(width));
    for ((mut old, mut new), ground_row) in rows.zip(ground.chunks(width.into())) {
        if old == new {
            before.push(0, width, unchanged);
            now.push(0, width, unchanged);
            continue;
        }
        let mut x = 0;
        while x < width {
            let end = old[0].end.min(new[0].end);
            if old[0].entry == GROUND && new[0].entry == GROUND {
                before.push(x, end, unchanged);
                now.push(x, end, unchanged);
            } else {
                before.push_filled(x, end, old[0].entry, ground_row);
                now.push_filled(x, end, new[0].entry, ground_row);
            }
            old = &old[usize::from(old[0].end == end)..];
            new = &new[usize::from(new[0].end == end)..];
            x = end;
        }
    }
    [before, now]
}
