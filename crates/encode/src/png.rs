//! PNG stills, and the stamp that marks them as frames of a clip.

use png::chunk;
use std::io::{self, BufRead, Seek, Write};

use carom_base::pixels::Frame;

use crate::clip::Clip;
pub use crate::deflate::compressor::Compressor;

/// The text chunk that marks a PNG as carom's, and holds its fingerprint and frame number.
const KEYWORD: &str = "carom";

pub fn start<W: Write>(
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

/// Writes a whole PNG file, quickly.
pub fn write_still(
    frame: &Frame,
    compressor: &Compressor,
    stamp: Option<String>,
    out: impl Write,
) -> io::Result<()> {
    let mut writer = start(
        out,
        (frame.width, frame.height),
        compressor.has_alpha(),
        stamp,
    )?;
    compressor.compress(frame, |data| writer.write_chunk(chunk::IDAT, data))?;
    Ok(writer.finish()?)
}

/// The same, for a frame on its own.
pub fn still(frame: &Frame, has_alpha: bool, stamp: Option<String>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_still(frame, &Compressor::new(has_alpha), stamp, &mut bytes)
        .expect("a picture within the limits can be written to memory");
    bytes
}

/// What the text chunk of a frame says.
pub fn stamp(clip: &Clip, number: u32) -> String {
    format!("{} frame {number}", clip.fingerprint)
}

/// The stamp of a PNG that carom wrote; `None` for another PNG. With `checks_all`, every chunk must be sound.
pub fn read_stamp(file: impl BufRead + Seek, checks_all: bool) -> io::Result<Option<String>> {
    let mut reader = png::Decoder::new(file).read_info()?;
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
