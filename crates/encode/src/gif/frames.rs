//! Compresses the spooled frames, a batch at a time, once the palette is known.

use rayon::prelude::*;
use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;

use super::histogram::Histogram;
use super::indexed::{IndexedFrame, OnGround};
use super::packing::split;
use super::palette::Palette;
use super::patch::{Patcher, Style};
use super::timing::delay;
use super::writer::Writer;
use crate::clip::Clip;
use crate::record::read_record;

/// Frames that are compressed together.
struct Batch {
    frames: Vec<OnGround>,
    delays: Vec<u32>,
}

/// Reads the frames back from the spool.
struct BatchReader<'a, R> {
    clip: &'a Clip,
    records: R,
    next: u32,
    /// The entries of the latest ground.
    ground: Option<Arc<[u8]>>,
    /// Memory to be used again.
    spare_records: Vec<Vec<u8>>,
    spare_frames: Vec<OnGround>,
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
        let mut frames = Vec::new();
        for record in &records {
            self.take_ground(split(record).0, patcher.width, histogram);
            frames.push(OnGround {
                ground: self.ground.clone(),
                ..self.spare_frames.pop().unwrap_or_default()
            });
        }
        let pairs = records.par_iter().zip(&mut frames).with_max_len(1);
        pairs.for_each(|(record, OnGround { frame, ground })| {
            let shows_ground = frame.index(split(record).1, patcher.width, histogram);
            ground.take_if(|_| !shows_ground);
        });
        self.spare_records.append(&mut records);
        Ok(Batch { frames, delays })
    }

    /// Each shard begins with its ground. One that is the same as the last stays that one, so shards change no byte.
    fn take_ground(&mut self, runs: &[u8], width: u16, histogram: &Histogram) {
        if !runs.is_empty() {
            let mut indexed = IndexedFrame::default();
            indexed.index(runs, width, histogram);
            let pixels = indexed.pixels(width);
            self.ground = self
                .ground
                .take()
                .filter(|last| *last == pixels)
                .or(Some(pixels));
        }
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
        ground: None,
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
        let Batch { mut frames, delays } = batch;
        let before = |index: usize| {
            if index == 0 {
                previous.as_ref()
            } else {
                Some(&frames[index - 1])
            }
        };
        let compress = || {
            if since_trial >= TRIAL_PERIOD {
                let middle = frames.len() / 2;
                style = patcher
                    .resolved(before(middle), &frames[middle], |before, now| {
                        patcher.best_style(before, now)
                    })
                    .unwrap_or(style);
                since_trial = 0;
            }
            since_trial += frames.len();
            // With no colours to give up, the choice of style is all that can make the file smaller.
            let patch = |index: usize| {
                patcher.resolved(before(index), &frames[index], |before, now| {
                    if palette.is_lossless() && now.is_simple() {
                        patcher.smallest_patch(before, now)
                    } else {
                        patcher.patch(before, now, style)
                    }
                })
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
