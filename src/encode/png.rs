//! PNG stills and sequences, and animated PNG.

use png::chunk;
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::files::{self, Staged};
use super::records::Assembler;
use super::{Clip, Sink, Written, deflate};
use crate::error::Result;
use crate::frame::Frame;

/// The text chunk that marks a PNG as carom's, and holds its fingerprint and frame number.
const KEYWORD: &str = "carom";

pub fn pack(clip: &Clip, frame: &Frame) -> Vec<u8> {
    deflate::compress(frame, !clip.background.is_opaque())
}

fn start<W: Write>(
    out: W,
    (width, height): (u32, u32),
    has_alpha: bool,
    stamp: Option<String>,
) -> io::Result<png::Writer<W>> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(if has_alpha {
        png::ColorType::Rgba
    } else {
        png::ColorType::Rgb
    });
    if let Some(stamp) = stamp {
        encoder.add_text_chunk(KEYWORD.to_owned(), stamp)?;
    }
    Ok(encoder.write_header()?)
}

/// A whole PNG file, made quickly.
pub fn still(frame: &Frame, has_alpha: bool, stamp: Option<String>) -> Vec<u8> {
    let data = deflate::compress(frame, has_alpha);
    let mut bytes = Vec::with_capacity(data.len() + 256);
    // Dropping the writer ends the file.
    start(&mut bytes, (frame.width, frame.height), has_alpha, stamp)
        .and_then(|mut writer| Ok(writer.write_chunk(chunk::IDAT, &data)?))
        .expect("a picture within the limits can be written to memory");
    bytes
}

/// What the text chunk of a frame says.
pub fn stamp(clip: &Clip, number: u32) -> String {
    format!("{} frame {number}", clip.fingerprint)
}

/// The stamp of a PNG that carom wrote; `None` for another PNG. With `checks_all`, every chunk must be sound.
pub fn read_stamp(path: &Path, checks_all: bool) -> io::Result<Option<String>> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
    if checks_all {
        reader.finish()?;
    }
    Ok(reader
        .info()
        .uncompressed_latin1_text
        .iter()
        .find(|text| text.keyword == KEYWORD)
        .map(|text| text.text.clone()))
}

/// How the files of a sequence are named.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbering {
    pub folder: PathBuf,
    pub prefix: String,
    /// The least number of digits; `None` for a single still, which has no number.
    pub digits: Option<usize>,
    pub suffix: String,
}

impl Numbering {
    pub fn in_folder(folder: PathBuf) -> Numbering {
        Numbering {
            folder,
            prefix: "frame_".to_owned(),
            digits: Some(5),
            suffix: ".png".to_owned(),
        }
    }

    pub fn path(&self, number: u32) -> PathBuf {
        let number = self
            .digits
            .map_or_else(String::new, |digits| format!("{number:0digits$}"));
        self.folder
            .join(format!("{}{number}{}", self.prefix, self.suffix))
    }

    /// The number of the frame that has this very path.
    pub fn number_of(&self, path: &Path) -> Option<u32> {
        let name = path.file_name()?.to_str()?;
        let number = name
            .strip_prefix(&self.prefix)?
            .strip_suffix(&self.suffix)?
            .parse()
            .ok()?;
        (self.path(number).file_name() == path.file_name()).then_some(number)
    }

    /// The numbers of the files in the folder that are named in this way.
    pub fn existing(&self) -> Vec<u32> {
        let entries = std::fs::read_dir(self.folder.join("."))
            .into_iter()
            .flatten();
        let mut numbers: Vec<u32> = entries
            .filter_map(|entry| self.number_of(&entry.ok()?.path()))
            .collect();
        numbers.sort_unstable();
        numbers
    }

    /// Removes the frames from number `end` on that carom wrote.
    pub fn remove_from(&self, end: u32) -> Result<()> {
        for number in self.existing().into_iter().filter(|&number| number >= end) {
            let path = self.path(number);
            let is_ours = |stamp: String| stamp.ends_with(&format!(" frame {number}"));
            if path.is_file()
                && read_stamp(&path, false).is_ok_and(|stamp| stamp.is_some_and(is_ours))
            {
                std::fs::remove_file(&path)
                    .map_err(|cause| crate::Error::io("remove", &path, cause))?;
            }
        }
        Ok(())
    }
}

pub struct Sequence<'a> {
    pub clip: &'a Clip,
    pub names: &'a Numbering,
    /// Frames that are there already, in order.
    pub kept: Vec<u32>,
    pub bytes: u64,
}

impl Sink for Sequence<'_> {
    fn write(&mut self, frames: &[Frame]) -> Result<()> {
        let save = |frame: &Frame| {
            let bytes = still(
                frame,
                !self.clip.background.is_opaque(),
                Some(stamp(self.clip, frame.number)),
            );
            files::write(&self.names.path(frame.number), &bytes)
        };
        let missing = frames
            .par_iter()
            .with_max_len(1)
            .filter(|frame| self.kept.binary_search(&frame.number).is_err());
        self.bytes += missing
            .map(save)
            .collect::<Vec<_>>()
            .into_iter()
            .sum::<Result<u64>>()?;
        Ok(())
    }

    fn finish(self: Box<Self>, _: Option<&Path>) -> Result<Written> {
        Ok(self.bytes.into())
    }
}

pub struct Animated<'a> {
    clip: &'a Clip,
    writer: png::Writer<BufWriter<File>>,
    staged: Staged,
    /// APNG numbers its control and data chunks in one series.
    chunks: u32,
}

impl<'a> Animated<'a> {
    pub fn new(clip: &'a Clip, path: &Path) -> Result<Animated<'a>> {
        let staged = Staged::new(path)?;
        let out = BufWriter::new(staged.handle()?);
        let stamp = Some(clip.fingerprint.clone());
        let mut writer = start(out, clip.size, !clip.background.is_opaque(), stamp)
            .map_err(|cause| staged.error(cause))?;
        let control = [clip.frames, clip.loops.into()].map(u32::to_be_bytes);
        writer
            .write_chunk(chunk::acTL, control.as_flattened())
            .map_err(|cause| staged.error(cause.into()))?;
        Ok(Animated {
            clip,
            writer,
            staged,
            chunks: 0,
        })
    }
}

impl Assembler for Animated<'_> {
    fn add(&mut self, record: &[u8]) -> Result<()> {
        let (width, height) = self.clip.size;
        let (frames, seconds) = self.clip.rate(u16::MAX.into());
        let delay_num = seconds as u16;
        let delay_den = frames as u16;
        let sequence_number = self.chunks;
        let mut control = Vec::new();
        let _ = png::FrameControl {
            sequence_number,
            width,
            height,
            delay_num,
            delay_den,
            ..Default::default()
        }
        .encode(&mut control);
        // What was encoded is a whole chunk: its length and name come before the fields, and its checksum after.
        let written = self
            .writer
            .write_chunk(chunk::fcTL, &control[8..control.len() - 4])
            .and_then(|()| match self.chunks {
                0 => self.writer.write_chunk(chunk::IDAT, record),
                number => self
                    .writer
                    .write_chunk(chunk::fdAT, &[&(number + 1).to_be_bytes(), record].concat()),
            });
        self.chunks += 1 + u32::from(self.chunks > 0);
        written.map_err(|cause| self.staged.error(cause.into()))
    }

    fn finish(self: Box<Self>) -> Result<Written> {
        self.writer
            .finish()
            .map_err(|cause| self.staged.error(cause.into()))?;
        self.staged.commit().map(Written::from)
    }
}

/// A whole PNG file that is as small as `image` can make it, for pictures that are kept.
pub fn compact(frame: &Frame) -> Vec<u8> {
    use image::codecs::png::{CompressionType, FilterType, PngEncoder};
    use image::{ExtendedColorType, ImageEncoder};
    let rgb: Option<Vec<[u8; 3]>> = frame
        .pixels
        .iter()
        .map(|&[r, g, b, a]| (a == 255).then_some([r, g, b]))
        .collect();
    let (data, kind) = rgb
        .as_ref()
        .map_or((frame.rgba(), ExtendedColorType::Rgba8), |rgb| {
            (rgb.as_flattened(), ExtendedColorType::Rgb8)
        });
    let encode = |filter| {
        let mut bytes = Vec::new();
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, filter)
            .write_image(data, frame.width, frame.height, kind)
            .expect("a picture within the limits can be written to memory");
        bytes
    };
    std::cmp::min_by_key(
        encode(FilterType::NoFilter),
        encode(FilterType::Adaptive),
        Vec::len,
    )
}
