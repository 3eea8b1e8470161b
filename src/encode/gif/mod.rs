//! Animated GIF, with one palette for the whole animation.
//!
//! Frames are first kept in a scratch file, as runs of colour, while their colours are counted. Once the palette is
//! known they are read back and encoded. So nothing flickers, a late colour is as true as an early one, and memory
//! does not grow with the length.

mod histogram;
mod lzw;
mod palette;
mod patch;
mod quantize;
mod runs;
mod writer;

use rayon::prelude::*;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use carom_base::error::{Diagnostic, Error, Result};
use carom_base::pixels::Frame;

use super::clip::{Clip, DEFAULT_QUALITY};
use super::files::Staged;
use super::records::{Assembler, RecordFile, RecordFormat, read_record};
use super::sink::{Written, format_size};
use histogram::Histogram;
use palette::Palette;
use patch::{IndexedFrame, Patcher, Style};
use quantize::PaletteSeries;
use writer::Writer;

pub const FORMAT: RecordFormat = RecordFormat {
    pack,
    assembler: |clip, path| Ok(Box::new(Gif::new(clip, path)?)),
};

/// Players slow down a frame that lasts less than two hundredths of a second.
const MAX_FPS: f64 = 50.0;

/// The share of the pixels that must be visibly off before a dither is suggested.
const STRONG_BANDING: f64 = 0.1;

/// How long frame `index` of the clip is shown, in hundredths of a second; 0 if it is left out.
fn delay(clip: &Clip, index: u32) -> u32 {
    let hundredths = |index: u32| (100.0 * f64::from(index) / clip.fps).round() as u32;
    if clip.fps <= MAX_FPS {
        return hundredths(index + 1) - hundredths(index);
    }
    // Each fiftieth of a second shows the nearest frame, and the last takes an odd hundredth.
    let total = hundredths(clip.frames).max(2);
    let slot = (f64::from(index) * MAX_FPS / clip.fps).round() as u32;
    let is_nearest = (f64::from(slot) * clip.fps / MAX_FPS).round() as u32 == index;
    let slots = total / 2;
    if !is_nearest || slot >= slots {
        0
    } else if slot + 1 == slots {
        2 + total % 2
    } else {
        2
    }
}

pub fn pack(clip: &Clip, frame: &Frame, record: &mut Vec<u8>) {
    if delay(clip, frame.number - clip.first) == 0 {
        record.clear();
    } else {
        runs::pack(frame, record);
    }
}

pub struct Gif<'a> {
    clip: &'a Clip,
    path: PathBuf,
    records: RecordFile,
    histogram: Histogram,
}

impl<'a> Gif<'a> {
    pub fn new(clip: &'a Clip, path: &Path) -> Result<Gif<'a>> {
        Ok(Gif {
            clip,
            path: path.to_owned(),
            records: RecordFile::new(path)?,
            histogram: Histogram::new(),
        })
    }
}

impl Assembler for Gif<'_> {
    fn add(&mut self, record: &[u8]) -> Result<()> {
        rayon::join(|| self.histogram.count(record), || self.records.add(record)).1
    }

    fn finish(self: Box<Self>) -> Result<Written> {
        let Gif {
            clip,
            path,
            records,
            mut histogram,
        } = *self;
        let records = records.into_staged()?;
        let best = clip.quality.unwrap_or(if clip.max_size.is_some() {
            100
        } else {
            DEFAULT_QUALITY
        });
        let series = PaletteSeries::new(&histogram, &clip.flat_colors, best);
        let mut banding = 0.0;
        let mut attempt = |palette: &Palette| {
            histogram.assign(palette);
            if clip.dithers {
                histogram.assign_blends(palette);
            } else {
                banding = histogram.banding(palette);
            }
            let staged = Staged::new(&path)?;
            let size = encode(clip, records.path(), &histogram, palette, staged.handle()?)
                .map_err(|cause| staged.error(cause))?;
            Ok((staged, size))
        };
        let staged = match clip.max_size {
            Some(limit) => fit(clip, series.up_to(best), limit, attempt)?,
            None => attempt(series.at(best))?.0,
        };
        let mut warnings = Vec::new();
        if clip.fps > MAX_FPS {
            let message = format!(
                "a GIF plays at most 50 frames a second, so `{}` drops some of the {}",
                path.display(),
                clip.fps
            );
            let hint = "its length is kept; use `fps = 50`, or video";
            warnings.push(Diagnostic::warning(message).hint(hint));
        }
        let advice = (banding > STRONG_BANDING).then(|| {
            format!(
                "`{}` has too few colours for its glows or gradients: `--dither` hides the bands",
                path.display()
            )
        });
        Ok(Written {
            advice,
            bytes: staged.commit()?,
            warnings,
        })
    }
}

/// The file from the last of `palettes` that makes one no larger than `limit`.
fn fit(
    clip: &Clip,
    palettes: &[Palette],
    limit: u64,
    mut attempt: impl FnMut(&Palette) -> Result<(Staged, u64)>,
) -> Result<Staged> {
    let mut open = 0..palettes.len();
    let mut best = None;
    let mut smallest = u64::MAX;
    let mut next = palettes.len() - 1;
    while !open.is_empty() {
        let (staged, size) = attempt(&palettes[next])?;
        smallest = smallest.min(size);
        if size <= limit {
            best = Some(staged);
            open.start = next + 1;
        } else {
            open.end = next
        }
        next = open.start + open.len() / 2;
    }
    best.ok_or_else(|| {
        // A file grows with the length of the edges in it, so in proportion to the scale, or somewhat faster.
        // Its palette and the head of each frame do not shrink.
        let share = |fixed: u64| {
            0.9 * limit.saturating_sub(fixed) as f64 / smallest.saturating_sub(fixed).max(1) as f64
        };
        let frames =
            (f64::from(clip.frames) * share(smallest / u64::from(clip.frames) + 800)) as u32;
        let scale = (clip.scale * share(800 + 40 * u64::from(clip.frames)) * 100.0).floor() / 100.0;
        let options = [
            (scale > 0.0).then(|| format!("`--scale {scale}`")),
            (frames > 0).then(|| format!("`--frames {}-{}`", clip.first, clip.first + frames - 1)),
        ];
        let options: Vec<String> = options.into_iter().flatten().collect();
        let message = format!(
            "the GIF does not fit in {}: at the lowest quality it is {}",
            format_size(limit),
            format_size(smallest)
        );
        Error::failed(message).hint(if options.is_empty() {
            "no `--scale` or length would fit: allow more".to_owned()
        } else {
            format!("it should fit with {}", options.join(", or with "))
        })
    })
}

/// Frames that are compressed together.
struct Batch {
    frames: Vec<IndexedFrame>,
    delays: Vec<u32>,
}

/// Reads the frames back from the scratch file.
struct BatchReader<'a> {
    clip: &'a Clip,
    records: BufReader<File>,
    next: u32,
    /// Memory to be used again.
    spare_records: Vec<Vec<u8>>,
    spare_frames: Vec<IndexedFrame>,
}

impl BatchReader<'_> {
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
            let mut record = self.spare_records.pop().unwrap_or_default();
            read_record(&mut self.records, &mut record)?;
            bytes += record.len();
            if record.is_empty() {
                self.spare_records.push(record);
            } else {
                records.push(record);
                delays.push(delay(self.clip, self.next));
            }
            self.next += 1;
        }
        let spare = |_| self.spare_frames.pop().unwrap_or_default();
        let mut frames: Vec<IndexedFrame> = (0..records.len()).map(spare).collect();
        let pairs = records.par_iter().zip(&mut frames).with_max_len(1);
        pairs.for_each(|(record, frame)| patcher.index(record, histogram, frame));
        self.spare_records.append(&mut records);
        Ok(Batch { frames, delays })
    }
}

/// Returns the size of the file.
fn encode(
    clip: &Clip,
    records: &Path,
    histogram: &Histogram,
    palette: &Palette,
    file: File,
) -> io::Result<u64> {
    /// The ways of encoding are compared again after this many frames.
    const TRIAL_PERIOD: usize = 64;
    let mut reader = BatchReader {
        clip,
        records: BufReader::with_capacity(1 << 16, File::open(records)?),
        next: 0,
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
