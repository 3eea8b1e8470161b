//! The pictures, fonts, sounds, drawings and sheets that a scene names. Each file is read once.

use std::collections::BTreeMap;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

use super::syntax::{Problems, Span};
use crate::audio::Stereo;
use crate::decode;
use crate::decode::Sheet;
use crate::error::describe_io;
use crate::font::Font;
use crate::geom::Contour;
use crate::picture::Image;

const MAX_BYTES: u64 = 64 << 20;

type Cache<T> = BTreeMap<String, Result<Arc<T>, String>>;

#[derive(Default)]
pub struct Assets {
    files: Files,
    pictures: Cache<Image>,
    fonts: Cache<Font>,
    sounds: Cache<Vec<Stereo>>,
    sheets: Cache<Sheet>,
    drawings: Cache<Vec<Contour>>,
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
    ) -> Option<Arc<Image>> {
        let loaded = self.files.load(&mut self.pictures, name, decode::picture);
        reported(loaded, "picture", name, span, problems)
    }

    /// The files that a name with `*` in its last part stands for, sorted; or else the name itself.
    pub fn matching(
        &mut self,
        name: &str,
        span: Span,
        problems: &mut Problems,
    ) -> Option<Vec<String>> {
        let (folder, last) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        if !last.contains('*') {
            return Some(vec![name.to_owned()]);
        }
        let literals: Vec<String> = last.split('*').map(glob::Pattern::escape).collect();
        let pattern = glob::Pattern::new(&literals.join("*")).unwrap_or_default();
        let options = glob::MatchOptions {
            case_sensitive: false,
            require_literal_separator: true,
            require_literal_leading_dot: true,
        };
        let entries = self
            .files
            .folder
            .join(folder)
            .join(".")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        let files = entries
            .filter(|entry| entry.path().is_file())
            .filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<String> = files
            .filter(|file| pattern.matches_with(file, options))
            .map(|file| format!("{folder}{file}"))
            .collect();
        names.sort();
        if names.is_empty() {
            return problems.error(
                span,
                format!("no file matches `{name}`"),
                "a path is relative to the scene file, and only its last part may have a `*`",
            );
        }
        Some(names)
    }

    pub fn font(&mut self, name: &str, span: Span, problems: &mut Problems) -> Option<Arc<Font>> {
        reported(
            self.files.load(&mut self.fonts, name, decode::font),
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
        let loaded = self.files.load(&mut self.sounds, name, |bytes| {
            decode::recording(bytes, name)
        });
        let samples = reported(loaded, "sound", name, span, problems)?;
        if samples.as_flattened().iter().all(|&sample| sample == 0.0) {
            problems.warn(
                span,
                format!("the first two channels of `{name}` are silent"),
                "only those are played: mix surround sound down with ffmpeg's `-ac 2`",
            );
        }
        Some(samples)
    }

    pub fn sheet(&mut self, name: &str, span: Span, problems: &mut Problems) -> Option<Arc<Sheet>> {
        reported(
            self.files.load(&mut self.sheets, name, decode::sheet),
            "data",
            name,
            span,
            problems,
        )
    }

    pub fn drawing(
        &mut self,
        name: &str,
        span: Span,
        problems: &mut Problems,
    ) -> Option<Arc<Vec<Contour>>> {
        reported(
            self.files.load(&mut self.drawings, name, decode::svg),
            "drawing",
            name,
            span,
            problems,
        )
    }

    /// The paths of the files so far, and a hash of their bytes.
    pub fn files(&self) -> (Vec<PathBuf>, Xxh3) {
        (self.files.named.clone(), self.files.hash.clone())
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
        decode: impl FnOnce(&[u8]) -> Result<T, String>,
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
