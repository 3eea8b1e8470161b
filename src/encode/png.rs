//! PNG stills and sequences.

use png::chunk;
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use carom_base::error::{Error, Result};
use carom_base::pixels::Frame;

use super::clip::Clip;
use super::numbering::Numbering;
use super::sink::{Sink, Written};
use super::{deflate, files};

/// The text chunk that marks a PNG as carom's, and holds its fingerprint and frame number.
const KEYWORD: &str = "carom";

pub(super) fn start<W: Write>(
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

/// Removes the frames from number `end` on that carom wrote.
pub fn remove_from(names: &Numbering, end: u32) -> Result<()> {
    for number in names.existing().into_iter().filter(|&number| number >= end) {
        let path = names.path(number);
        let is_ours = |stamp: String| stamp.ends_with(&format!(" frame {number}"));
        if path.is_file() && read_stamp(&path, false).is_ok_and(|stamp| stamp.is_some_and(is_ours))
        {
            std::fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
        }
    }
    Ok(())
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
        let sizes: Vec<Result<u64>> = missing.map(save).collect();
        for size in sizes {
            self.bytes += size?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: Option<&Path>) -> Result<Written> {
        Ok(self.bytes.into())
    }
}

/// A whole PNG file that is as small as `image` can make it, for pictures that are kept.
pub fn compact(frame: &Frame) -> Vec<u8> {
    use image::codecs::png::{CompressionType, FilterType, PngEncoder};
    use image::{ExtendedColorType, ImageEncoder};
    let rgb: Option<Vec<[u8; 3]>> = frame
        .pixels()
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
