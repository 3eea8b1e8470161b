//! Compresses the spooled frames, a batch at a time, once the palette is known.

use rayon::prelude::*;
use std::io::{self, BufReader, Read, Write};

use carom_base::pixels::BAND;

use super::histogram::Histogram;
use super::indexed::{IndexedFrame, index_band};
use super::packing::Record;
use super::palette::Palette;
use super::patch::{Patcher, Style, Update};
use super::runs;
use super::screen::{ChangedSpan, Screen, index_changes};
use super::timing::delay;
use super::writer::Writer;
use crate::clip::Clip;
use crate::record::read_record;

/// Frames that are compressed together.
struct Batch {
    frames: Vec<Indexed>,
    delays: Vec<u32>,
}

/// A frame in palette entries.
enum Indexed {
    Whole(IndexedFrame),
    Changes(Vec<ChangedSpan>),
}

impl Indexed {
    /// A band that is as in the frame before is left empty.
    fn of(record: &[u8], width: u16, histogram: &Histogram) -> Indexed {
        match Record::of(record) {
            Record::Runs(runs) => {
                let bands = runs::bands(runs).zip((0..).step_by(BAND));
                Indexed::Whole(IndexedFrame(
                    bands
                        .map(|(runs, top)| index_band(runs, top, width, histogram))
                        .collect(),
                ))
            }
            Record::Changes(changes) => Indexed::Changes(index_changes(changes, histogram)),
        }
    }

    fn after<'a>(&'a self, before: Option<&'a Indexed>) -> Update<'a> {
        match (before, self) {
            (_, Indexed::Changes(spans)) => Update::Spans(spans),
            (Some(Indexed::Whole(before)), Indexed::Whole(now)) => Update::Frame {
                before: Some(before),
                now,
            },
            (_, Indexed::Whole(now)) => Update::Frame { before: None, now },
        }
    }
}

/// Reads the frames back from the spool.
struct BatchReader<'a, R> {
    clip: &'a Clip,
    records: R,
    next: u32,
    /// The last frame that came as runs.
    last_whole: IndexedFrame,
    /// While frames come as changes.
    screen: Option<Screen>,
    /// Memory to be used again.
    spare_records: Vec<Vec<u8>>,
}

impl<R: Read> BatchReader<'_, R> {
    /// A batch ends at this many frames, or at this many bytes of runs.
    const MAX_FRAMES: usize = 32;
    const MAX_BYTES: usize = 12 << 20;

    /// Empty once there are no more.
    fn read(&mut self, patcher: &Patcher, histogram: &Histogram) -> io::Result<Batch> {
        let mut records = Vec::new();
        let mut delays = Vec::new();
        let mut bytes = 0;
        while self.next < self.clip.frames {
            // A multiple of four keeps the threads evenly busy.
            let is_large = bytes >= Self::MAX_BYTES && records.len() % 4 == 0;
            if is_large || records.len() >= Self::MAX_FRAMES {
                break;
            }
            let delay = delay(self.clip, self.next);
            self.next += 1;
            if delay > 0 {
                let mut record = self.spare_records.pop().unwrap_or_default();
                read_record(&mut self.records, &mut record)?;
                bytes += record.len();
                records.push(record);
                delays.push(delay);
            }
        }
        let index = |record: &Vec<u8>| Indexed::of(record, patcher.width, histogram);
        let mut frames: Vec<Indexed> = records.par_iter().with_max_len(1).map(index).collect();
        frames
            .iter_mut()
            .for_each(|frame| self.complete(frame, patcher));
        self.spare_records.append(&mut records);
        Ok(Batch { frames, delays })
    }

    /// Adds to `frame` what it needs of the frames before it.
    fn complete(&mut self, frame: &mut Indexed, patcher: &Patcher) {
        match frame {
            Indexed::Whole(whole) => {
                self.screen = None;
                for (band, earlier) in whole.0.iter_mut().zip(&self.last_whole.0) {
                    if band.is_empty() {
                        band.clone_from(earlier);
                    }
                }
                self.last_whole.clone_from(whole);
            }
            Indexed::Changes(changes) => {
                let is_first = self.screen.is_none();
                let screen = self
                    .screen
                    .get_or_insert_with(|| Screen::new(self.clip.size));
                screen.apply(changes);
                if is_first || patcher.has_transparency {
                    *frame = Indexed::Whole(screen.whole());
                }
            }
        }
    }
}

/// Writes the GIF of `records` with one palette.
pub fn encode(
    clip: &Clip,
    records: &mut (dyn Read + Send),
    histogram: &Histogram,
    palette: &Palette,
    file: &mut (dyn Write + Send),
) -> io::Result<()> {
    /// The ways of encoding are compared again after this many frames.
    const TRIAL_PERIOD: usize = 64;
    let mut reader = BatchReader {
        clip,
        records: BufReader::with_capacity(1 << 16, records),
        next: 0,
        screen: None,
        spare_records: Vec::new(),
        last_whole: IndexedFrame::default(),
    };
    let patcher = Patcher::new(clip.size, histogram.has_transparency);
    let mut writer = Writer::new(clip, palette, &patcher, file)?;
    let mut style = Style::default();
    let mut since_trial = TRIAL_PERIOD;
    let mut previous = None;
    let mut compressed = Vec::new();
    let mut batch = reader.read(&patcher, histogram)?;
    while !batch.frames.is_empty() {
        let Batch { mut frames, delays } = batch;
        let update = |index: usize| {
            frames[index].after(
                index
                    .checked_sub(1)
                    .map_or(previous.as_ref(), |index| frames.get(index)),
            )
        };
        let compress = || {
            if since_trial >= TRIAL_PERIOD {
                style = patcher
                    .best_style(update(frames.len() / 2))
                    .unwrap_or(style);
                since_trial = 0;
            }
            since_trial += frames.len();
            // With no colours to give up, the choice of style is all that can make the file smaller.
            let patch = |index: usize| {
                if palette.is_lossless() && update(index).is_simple() {
                    patcher.smallest_patch(update(index))
                } else {
                    patcher.patch(update(index), style)
                }
            };
            let indexes = (0..frames.len()).into_par_iter().with_max_len(1);
            indexes.map(patch).zip(delays).collect()
        };
        let write_and_read = || {
            writer.add_all(compressed)?;
            reader.read(&patcher, histogram)
        };
        let next;
        (next, compressed) = rayon::join(write_and_read, compress);
        previous = frames.pop();
        batch = next?;
    }
    writer.add_all(compressed)?;
    writer.finish()
}
