//! The pictures, fonts and sounds that a scene names. Each file is read once.

use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};
use std::collections::BTreeMap;

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

use super::syntax::{Problems, Span};
use crate::audio::{self, Stereo};
use crate::error::describe_io;
use crate::font::Font;

const MAX_BYTES: u64 = 64 << 20;
const MAX_PIXELS: u64 = 1 << 26;

type Cache<T> = BTreeMap<String, Result<Arc<T>, String>>;

#[derive(Default)]
pub struct Assets {
    files: Files,
    pictures: Cache<RgbaImage>,
    fonts: Cache<Font>,
    sounds: Cache<Vec<Stereo>>,
}

#[derive(Default)]
struct Files {
    folder: PathBuf,
    named: Vec<PathBuf>,
    hash: Xxh3,
}

impl Assets {
    pub fn new(folder: &Path) -> Assets {
        Assets {
            files: Files {
                folder: folder.to_owned(),
                ..Files::default()
            },
            ..Assets::default()
        }
    }

    pub fn picture(
        &mut self,
        name: &str,
        span: Span,
        problems: &mut Problems,
    ) -> Option<Arc<RgbaImage>> {
        let loaded = self.files.load(&mut self.pictures, name, decode_picture);
        reported(loaded, "picture", name, span, problems)
    }

    pub fn font(&mut self, name: &str, span: Span, problems: &mut Problems) -> Option<Arc<Font>> {
        let decode = |bytes: &[u8]| {
            Font::new(bytes).ok_or_else(|| "it is damaged, or not a TTF or OTF file".to_owned())
        };
        reported(
            self.files.load(&mut self.fonts, name, decode),
            "font",
            name,
            span,
            problems,
        )
    }

    pub fn sound(
        &mut self,
        name: &str,
        span: Span,
        problems: &mut Problems,
    ) -> Option<Arc<Vec<Stereo>>> {
        reported(
            self.files.load(&mut self.sounds, name, audio::decode),
            "sound",
            name,
            span,
            problems,
        )
    }

    /// The paths of the files, and a hash of their bytes.
    pub fn finish(self) -> (Vec<PathBuf>, Xxh3) {
        (self.files.named, self.files.hash)
    }
}

fn reported<T>(
    loaded: Result<T, String>,
    kind: &str,
    name: &str,
    span: Span,
    problems: &mut Problems,
) -> Option<T> {
    loaded
        .map_err(|cause| problems.reject(span, format!("cannot use the {kind} `{name}`"), cause))
        .ok()
}

impl Files {
    fn load<T>(
        &mut self,
        cache: &mut Cache<T>,
        name: &str,
        decode: fn(&[u8]) -> Result<T, String>,
    ) -> Result<Arc<T>, String> {
        cache
            .entry(name.to_owned())
            .or_insert_with(|| decode(&self.read(name)?).map(Arc::new))
            .clone()
    }

    fn read(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let path = self.folder.join(name);
        self.named.push(path.clone());
        let failed = |cause| {
            format!(
                "{}: {} (a path is relative to the scene file)",
                path.display(),
                describe_io(&cause)
            )
        };
        let metadata = path.metadata().map_err(failed)?;
        if !metadata.is_file() {
            return Err("it is not a plain file".to_owned());
        } else if metadata.len() > MAX_BYTES {
            return Err("it is larger than the limit of 64 MiB".to_owned());
        }
        let bytes = std::fs::read(&path).map_err(failed)?;
        self.hash.update(&bytes);
        Ok(bytes)
    }
}

fn decode_picture(bytes: &[u8]) -> Result<RgbaImage, String> {
    let damaged =
        |cause: image::ImageError| format!("it is damaged, or not a PNG or JPEG file: {cause}");
    let reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(|cause| damaged(cause.into()))?;
    // The JPEG decoder fills in what is missing from a file that was cut short.
    let has_end = || {
        bytes
            .windows(2)
            .rev()
            .find(|pair| matches!(pair, [0xff, 0xd9 | 0xda]))
            == Some(&[0xff, 0xd9])
    };
    if reader.format() == Some(image::ImageFormat::Jpeg) && !has_end() {
        return Err("it is damaged: the JPEG file is cut short".to_owned());
    }
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Err(format!(
            "it is {width}×{height}, and the limit is {MAX_PIXELS} pixels"
        ));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}
