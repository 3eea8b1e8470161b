//! PNG, JPEG, WebP and SVG, upright and in sRGB.

use file_format::FileFormat;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, Limits, RgbImage};
use std::fmt::Display;
use std::io::Cursor;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::profile::{self, Conversion};
use crate::decode::kind;
use crate::picture::Image;

const MAX_PIXELS: u64 = 1 << 26;

struct Decoded {
    pixels: DynamicImage,
    orientation: Orientation,
    profile: Option<Vec<u8>>,
    is_cut_short: bool,
}

pub fn picture(bytes: &[u8]) -> Result<Image, String> {
    let mut decoded = match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => decode(
            PngDecoder::with_limits(Cursor::new(bytes), Limits::default()).map_err(damaged)?,
        )?,
        Ok(ImageFormat::WebP) => decode(WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?)?,
        Ok(ImageFormat::Jpeg) => jpeg(bytes, false).or_else(|_| jpeg(bytes, true))?,
        _ if super::svg::is_svg(bytes) => return super::artwork::artwork(bytes),
        _ => {
            let known = [
                FileFormat::PortableNetworkGraphics,
                FileFormat::JointPhotographicExpertsGroup,
                FileFormat::Webp,
            ];
            return Err(match kind::other_than(&known, bytes) {
                Some(kind) => format!("it is {kind}: save it as PNG or JPEG"),
                None => "it is damaged, or not a PNG, JPEG, WebP or SVG file".to_owned(),
            });
        }
    };
    decoded.pixels.apply_orientation(decoded.orientation);
    let mut pixels = decoded.pixels.into_rgba8();
    if let Some(profile) = decoded.profile {
        profile::convert_to_srgb(&mut pixels, &profile);
    }
    let mut image = Image::of_pixels(pixels);
    image.is_cut_short = decoded.is_cut_short;
    Ok(image)
}

fn decode(mut decoder: impl ImageDecoder) -> Result<Decoded, String> {
    check_size(decoder.dimensions())?;
    Ok(Decoded {
        orientation: decoder.orientation().map_err(damaged)?,
        profile: decoder.icc_profile().unwrap_or_default(),
        pixels: DynamicImage::from_decoder(decoder).map_err(damaged)?,
        is_cut_short: false,
    })
}

/// `image` would use the same decoder, but tells neither of inks nor of what is missing. If the file `is_cut_short`, the
/// decoder fills in the rest.
fn jpeg(bytes: &[u8], is_cut_short: bool) -> Result<Decoded, String> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.set_incremental_mode(!is_cut_short);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder
        .dimensions()
        .map_or((0, 0), |(width, height)| (width as u32, height as u32));
    check_size((width, height))?;
    let profile = decoder.icc_profile();
    let from_inks = profile.as_ref().and_then(|bytes| Conversion::new(bytes, 4));
    let space = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => ColorSpace::Luma,
        Some(inks @ (ColorSpace::CMYK | ColorSpace::YCCK)) if from_inks.is_some() => inks,
        _ => ColorSpace::RGB,
    };
    decoder.set_options(options.jpeg_set_out_colorspace(space));
    let samples = decoder.decode().map_err(damaged)?;
    let pixels = match (space, from_inks) {
        (ColorSpace::Luma, _) => {
            GrayImage::from_raw(width, height, samples).map(DynamicImage::from)
        }
        (ColorSpace::CMYK | ColorSpace::YCCK, Some(conversion)) => {
            let stored = samples.as_chunks().0.iter();
            let colors = stored.flat_map(|&pixel| conversion.apply(&inks(pixel, space)));
            RgbImage::from_raw(width, height, colors.collect()).map(DynamicImage::from)
        }
        _ => RgbImage::from_raw(width, height, samples).map(DynamicImage::from),
    };
    let orientation = decoder
        .exif()
        .and_then(|exif| Orientation::from_exif_chunk(exif));
    Ok(Decoded {
        pixels: pixels.ok_or_else(|| damaged("it has too few pixels"))?,
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
        profile,
        is_cut_short,
    })
}

/// JPEG stores inks inverted. In YCCK, cyan, magenta and yellow are coded as red, green and blue are (ITU-T T.871).
fn inks(stored: [u8; 4], space: ColorSpace) -> [u8; 4] {
    if space == ColorSpace::CMYK {
        return stored.map(|level| 255 - level);
    }
    let [luma, blue, red, key] = stored.map(f32::from);
    let (blue, red) = (blue - 128.0, red - 128.0);
    [
        luma + 1.402 * red,
        luma - 0.344_136 * blue - 0.714_136 * red,
        luma + 1.772 * blue,
        255.0 - key,
    ]
    .map(|level| level.round() as u8)
}

fn check_size((width, height): (u32, u32)) -> Result<(), String> {
    if (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Ok(());
    }
    Err(format!(
        "it is {width}×{height}, and the limit is {MAX_PIXELS} pixels"
    ))
}

fn damaged(cause: impl Display) -> String {
    format!("it is damaged or cut short: {}", cause.to_string().trim())
}
