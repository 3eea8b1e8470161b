//! Spools the frames of a GIF, then chooses its palette and writes it.

use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use carom_base::error::{Error, Result};

use super::counter::Counter;
use super::frames::encode;
use super::palette::Palette;
use super::quantize::PaletteSeries;
use crate::clip::{Clip, DEFAULT_QUALITY};
use crate::record::write_record;
use crate::size::format_size;

/// The share of the pixels that must be visibly off before a dither is suggested.
const STRONG_BANDING: f64 = 0.1;

/// Takes the records of a `GifPacker`, in order. They wait in a spool, which may be a file or a `Cursor`.
pub struct Encoder<'a, S: Write> {
    clip: &'a Clip,
    /// The name of the output, for messages.
    name: PathBuf,
    spool: BufWriter<S>,
    counter: Counter,
}

/// A whole GIF.
pub struct Encoded<W> {
    pub file: W,
    /// How it could look better.
    pub advice: Option<String>,
}

impl<'a, S: Read + Write + Seek + Send> Encoder<'a, S> {
    pub fn new(clip: &'a Clip, name: &Path, spool: S) -> Self {
        Encoder {
            clip,
            name: name.to_owned(),
            spool: BufWriter::with_capacity(1 << 16, spool),
            counter: Counter::new(clip.size),
        }
    }

    pub fn add(&mut self, record: &[u8]) -> Result<()> {
        let (_, written) = rayon::join(
            || self.counter.add(record),
            || write_record(&mut self.spool, record),
        );
        written.map_err(|cause| Error::io("write", &self.name, cause))
    }

    /// Calls `new_file` once, or with a limit on the size, once for each palette that it tries.
    pub fn finish<W: Write + Send>(
        self,
        mut new_file: impl FnMut() -> Result<W>,
    ) -> Result<Encoded<W>> {
        let Encoder {
            clip,
            name,
            spool,
            counter,
        } = self;
        let mut histogram = counter.finish();
        let failed = |cause| Error::io("write", &name, cause);
        let mut spool = spool
            .into_inner()
            .map_err(|cause| failed(cause.into_error()))?;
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
            let mut out = Counted {
                file: new_file()?,
                bytes: 0,
            };
            spool.rewind().map_err(failed)?;
            encode(clip, &mut spool, &histogram, palette, &mut out).map_err(failed)?;
            Ok((out.file, out.bytes))
        };
        let file = match clip.max_size {
            Some(limit) => fit(clip, series.up_to(best), limit, attempt)?,
            None => attempt(series.at(best))?.0,
        };
        let advice = (banding > STRONG_BANDING).then(|| {
            format!(
                "`{}` has too few colours for its glows or gradients: `--dither` hides the bands",
                name.display()
            )
        });
        Ok(Encoded { file, advice })
    }
}

/// A file, and how many bytes have been written to it.
struct Counted<W> {
    file: W,
    bytes: u64,
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// The file from the last of `palettes` that makes one no larger than `limit`.
fn fit<W>(
    clip: &Clip,
    palettes: &[Palette],
    limit: u64,
    mut attempt: impl FnMut(&Palette) -> Result<(W, u64)>,
) -> Result<W> {
    let mut open = 0..palettes.len();
    let mut best = None;
    let mut smallest = u64::MAX;
    let mut next = palettes.len() - 1;
    while !open.is_empty() {
        let (file, size) = attempt(&palettes[next])?;
        smallest = smallest.min(size);
        if size <= limit {
            best = Some(file);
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
