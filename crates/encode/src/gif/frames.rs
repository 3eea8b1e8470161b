//! Compresses the spooled frames, a batch at a time, once the palette is known.

use rayon::prelude::*;
use std::io::{self, BufReader, Read, Write};

use super::histogram::Histogram;
use super::indexed::IndexedFrame;
use super::packing::split;
use super::palette::Palette;
use super::patch::{Patcher, Style};
use super::screen::Screen;
use super::timing::delay;
use super::writer::Writer;
use crate::clip::Clip;
use crate::record::read_record;

/// Frames that are compressed together.
struct Batch {
    frames: Vec<IndexedFrame>,
    befores: Vec<Before>,
    delays: Vec<u32>,
}

/// What a frame is a patch on.
enum Before {
    PreviousFrame,
    Given(IndexedFrame),
    Nothing,
}

/// Reads the frames back from the spool.
struct BatchReader<'a, R> {
    clip: &'a Clip,
    records: R,
    next: u32,
    /// While frames come as changes.
    screen: Option<Screen>,
    /// Memory to be used again.
    spare_records: Vec<Vec<u8>>,
    spare_frames: Vec<IndexedFrame>,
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
        let spare = |_| self.spare_frames.pop().unwrap_or_default();
        let mut frames: Vec<IndexedFrame> = (0..records.len()).map(spare).collect();
        let pairs = records.par_iter().zip(&mut frames).with_max_len(1);
        pairs.for_each(|(record, frame)| frame.index(split(record).1, patcher.width, histogram));
        let resolve =
            |(record, frame): (&Vec<u8>, _)| self.resolve(split(record).0, frame, patcher);
        let befores = records.iter().zip(&mut frames).map(resolve).collect();
        self.spare_records.append(&mut records);
        Ok(Batch {
            frames,
            befores,
            delays,
        })
    }

    /// Leaves `frame` in palette entries alone.
    fn resolve(&mut self, is_changes: bool, frame: &mut IndexedFrame, patcher: &Patcher) -> Before {
        let had_screen = self.screen.is_some();
        if !is_changes {
            self.screen = None;
            return if had_screen {
                Before::Nothing
            } else {
                Before::PreviousFrame
            };
        }
        let screen = self
            .screen
            .get_or_insert_with(|| Screen::new(self.clip.size));
        let [before, after] = screen.apply(frame);
        if had_screen && !patcher.has_transparency {
            *frame = after;
            return Before::Given(before);
        }
        *frame = screen.whole();
        Before::PreviousFrame
    }
}

/// Writes the GIF of `records` with one palette.
pub fn encode(
    clip: &Clip,
    records: impl Read + Send,
    histogram: &Histogram,
    palette: &Palette,
    file: impl Write + Send,
) -> io::Result<()> {
    /// The ways of encoding are compared again after this many frames.
    const TRIAL_PERIOD: usize = 64;
    let mut reader = BatchReader {
        clip,
        records: BufReader::with_capacity(1 << 16, records),
        next: 0,
        screen: None,
        spare_records: Vec::new(),
        spare_frames: Vec::new(),
    };
    let patcher = Patcher::new(clip.size, histogram.has_transparency);
    let mut writer = Writer::new(clip, palette, &patcher, file)?;
    let mut style = Style::default();
    let mut since_trial = TRIAL_PERIOD;
    let mut previous = None;
    let mut compressed = Vec::new();
    let mut batch = reader.read(&patcher, histogram)?;
    while !batch.frames.is_empty() {
        let Batch {
            mut frames,
            befores,
            delays,
        } = batch;
        let before = |index: usize| match &befores[index] {
            Before::PreviousFrame if index == 0 => previous.as_ref(),
            Before::PreviousFrame => Some(&frames[index - 1]),
            Before::Given(before) => Some(before),
            Before::Nothing => None,
        };
        let compress = || {
            if since_trial >= TRIAL_PERIOD {
                let middle = frames.len() / 2;
                style = patcher
                    .best_style(before(middle), &frames[middle])
                    .unwrap_or(style);
                since_trial = 0;
            }
            since_trial += frames.len();
            // With no colours to give up, the choice of style is all that can make the file smaller.
            let patch = |index: usize| {
                if palette.is_lossless() && frames[index].is_simple() {
                    patcher.smallest_patch(before(index), &frames[index])
                } else {
                    patcher.patch(before(index), &frames[index], style)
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
        reader
            .spare_frames
            .extend(std::mem::replace(&mut previous, frames.pop()));
        reader.spare_frames.append(&mut frames);
        batch = next?;
    }
    writer.add_all(compressed)?;
    writer.finish()
}
