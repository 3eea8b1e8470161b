//! Counts the colours of each frame from its record. What stays as it was is counted later, once for all the frames that it has lasted.

use carom_base::pixels::LANES;
use prefetch_index::prefetch_index;

use super::changes::{self, Pixel};
use super::histogram::Histogram;
use super::packing::Record;
use super::runs;

pub struct Counter {
    histogram: Histogram,
    columns: usize,
    rows: usize,
    /// The frames so far.
    frames: u32,
    /// While frames come as runs: those of each band, and the frames since in which it has stayed the same.
    bands: Vec<(Vec<u8>, u32)>,
    /// While they come as changes, by span.
    shown: Vec<Shown>,
}

/// What each pixel shows and since which frame, which is not counted yet. It takes two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Shown {
    pixels: [Pixel; LANES],
    since: [u32; LANES],
}

/// In place of a frame: the pixel has shown nothing, as one past the edge never does.
const NEVER: u32 = u32::MAX;

impl Counter {
    pub fn new((width, height): (u32, u32)) -> Counter {
        Counter {
            histogram: Histogram::new(),
            columns: (width as usize).div_ceil(LANES),
            rows: height as usize,
            frames: 0,
            bands: Vec::new(),
            shown: Vec::new(),
        }
    }

    pub fn add(&mut self, record: &[u8]) {
        match Record::of(record) {
            Record::Runs(runs) => {
                self.count_shown();
                self.add_runs(runs);
            }
            Record::Changes(changes) => self.add_changes(changes),
        }
        self.frames += 1;
    }

    pub fn finish(mut self) -> Histogram {
        self.count_shown();
        for (runs, repeats) in &self.bands {
            count_runs(runs, *repeats, &mut self.histogram);
        }
        self.histogram
    }

    fn add_runs(&mut self, record: &[u8]) {
        for (band, runs) in runs::bands(record).enumerate() {
            if band == self.bands.len() {
                self.bands.push(Default::default());
            }
            let (kept, repeats) = &mut self.bands[band];
            if runs.is_empty() {
                *repeats += 1;
                continue;
            }
            count_runs(kept, std::mem::take(repeats), &mut self.histogram);
            count_runs(runs, 1, &mut self.histogram);
            runs.clone_into(kept);
        }
    }

    fn add_changes(&mut self, record: &[u8]) {
        /// The spans are far apart in a large table, so the one this far on is fetched ahead.
        const AHEAD: usize = 12;
        let nothing = Shown {
            pixels: [[0; 4]; LANES],
            since: [NEVER; LANES],
        };
        self.shown.resize(self.columns * self.rows, nothing);
        let now = self.frames;
        let mut ahead = changes::unpack(record).skip(AHEAD);
        for (span, pixels) in changes::unpack(record) {
            if let Some((later, _)) = ahead.next() {
                let later = &self.shown[later.index(self.columns)];
                prefetch_index(later.pixels.as_slice(), 0);
                prefetch_index(later.since.as_slice(), 0);
            }
            let shown = &mut self.shown[span.index(self.columns)];
            for (lane, &pixel) in span.lanes().zip(pixels) {
                let old = std::mem::replace(&mut shown.pixels[lane], pixel);
                let since = std::mem::replace(&mut shown.since[lane], now);
                if since != NEVER {
                    self.histogram.add(changes::fill_of(old), now - since);
                }
            }
        }
    }

    fn count_shown(&mut self) {
        for shown in std::mem::take(&mut self.shown) {
            for (pixel, since) in shown.pixels.into_iter().zip(shown.since) {
                if since != NEVER {
                    self.histogram
                        .add(changes::fill_of(pixel), self.frames - since);
                }
            }
        }
    }
}

fn count_runs(runs: &[u8], frames: u32, histogram: &mut Histogram) {
    if frames > 0 {
        for (fill, length) in runs::unpack(runs) {
            histogram.add(fill, length.saturating_mul(frames));
        }
    }
}
