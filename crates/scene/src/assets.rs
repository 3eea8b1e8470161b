//! The pictures, fonts, sounds, drawings and sheets that a scene names. Each file is read once.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use carom_base::error::describe_io;
use carom_base::geom::Contour;
use carom_media::decode::{self, Midi, Recording, Sheet};
use carom_media::files::Files;
use carom_media::font::Font;
use carom_media::picture::Image;

use crate::syntax::{Problems, Source};
use carom_base::span::Span;

use carom_base::hash::{Hasher64, Hasher128, hash_64};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_BYTES: u64 = 64 << 20;
const MAX_RECORDING_BYTES: u64 = 1 << 30;

type Cache<T> = BTreeMap<String, Result<Arc<T>, String>>;

pub struct Assets {
    reader: Reader,
    pictures: Cache<Image>,
    fonts: Cache<Font>,
    recordings: Cache<Recording>,
    tunes: Cache<Midi>,
    sheets: Cache<Sheet>,
    drawings: Cache<Vec<Contour>>,
}

/// Reads files, and keeps track of which.
struct Reader {
    files: Arc<dyn Files>,
    folder: PathBuf,
    named: Vec<PathBuf>,
    /// The folders that a pattern has been matched in.
    listed: BTreeSet<PathBuf>,
    hash: Hasher128,
    /// By name: the hash of each that was read whole.
    digests: BTreeMap<String, u64>,
}

impl Assets {
    /// For the files that `source` names.
    pub fn new(source: &Source) -> Assets {
        Assets {
            reader: Reader {
                files: source.files.clone(),
                folder: source.folder.clone(),
                named: Vec::new(),
                listed: BTreeSet::new(),
                hash: Hasher128::default(),
                digests: BTreeMap::new(),
            },
            pictures: Cache::new(),
            fonts: Cache::new(),
            recordings: Cache::new(),
            tunes: Cache::new(),
            sheets: Cache::new(),
            drawings: Cache::new(),
        }
    }

    pub fn picture(
        &mut self,
        name: &str,
        span: Span,
        problems: &mut Problems,
    ) -> Option<Arc<Image>> {
        let loaded = self.reader.load(&mut self.pictures, name, decode::picture);
        let picture = reported(loaded, "picture", name, span, problems)?;
        if picture.is_cut_short {
            let message = format!("`{name}` is damaged or cut short");
            problems.warn(span, message, "the part that it has is used");
        }
        Some(picture)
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
        let mut names: Vec<String> = self
            .reader
            .list(folder)
            .into_iter()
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
        let loaded = self
            .reader
            .load(&mut self.fonts, name, decode::font)
            .map_err(|cause| {
                if name.contains('.') {
                    cause
                } else {
                    format!(
                        "{cause}; name a .ttf or .otf file, since installed fonts are never used"
                    )
                }
            });
        reported(loaded, "font", name, span, problems)
    }

    pub fn recording(
        &mut self,
        name: &str,
        span: Span,
        problems: &mut Problems,
    ) -> Option<Arc<Recording>> {
        let open = || self.reader.open_recording(name).map(Arc::new);
        let loaded = self
            .recordings
            .entry(name.to_owned())
            .or_insert_with(open)
            .clone();
        let recording = reported(loaded, "sound", name, span, problems)?;
        if recording.is_silent {
            problems.warn(
                span,
                format!("`{name}` is silent"),
                "every sample in it is 0",
            );
        }
        if recording.is_cut_short {
            let hint = format!("the {:.2} s that it has are played", recording.seconds());
            problems.warn(span, format!("`{name}` is cut short"), hint);
        }
        Some(recording)
    }

    pub fn midi(&mut self, name: &str, span: Span, problems: &mut Problems) -> Option<Arc<Midi>> {
        reported(
            self.reader.load(&mut self.tunes, name, decode::midi),
            "tune",
            name,
            span,
            problems,
        )
    }

    pub fn sheet(&mut self, name: &str, span: Span, problems: &mut Problems) -> Option<Arc<Sheet>> {
        reported(
            self.reader.load(&mut self.sheets, name, decode::sheet),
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
            self.reader
                .load(&mut self.drawings, name, decode::svg_outlines),
            "drawing",
            name,
            span,
            problems,
        )
    }

    /// A hash of each file that can bear on the motion: sheets, and the outlines and fonts that obstacles are made of.
    pub fn motion_digests(&self) -> impl Iterator<Item = u64> {
        let names = self
            .sheets
            .keys()
            .chain(self.drawings.keys())
            .chain(self.fonts.keys());
        names.filter_map(|name| self.reader.digests.get(name).copied())
    }

    /// The folders in which a new file may change what a pattern matches.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.reader.listed.iter().cloned()
    }

    /// The paths of the files so far, and a hash of their bytes.
    pub fn files(&self) -> (Vec<PathBuf>, Hasher128) {
        (self.reader.named.clone(), self.reader.hash.clone())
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

impl Reader {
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
        let path = self.find(name, MAX_BYTES, "64 MiB")?;
        let mut bytes = Vec::new();
        self.files
            .open(&path)
            .and_then(|mut file| file.read_to_end(&mut bytes))
            .map_err(|cause| unreadable(&path, &cause))?;
        self.hash.update(&bytes);
        self.digests.insert(name.to_owned(), hash_64(&bytes));
        Ok(bytes)
    }

    fn open_recording(&mut self, name: &str) -> Result<Recording, String> {
        let path = self.find(name, MAX_RECORDING_BYTES, "1 GiB")?;
        let mut hash = Hasher64::default();
        self.files
            .open(&path)
            .and_then(|mut file| std::io::copy(&mut file, &mut hash))
            .map_err(|cause| unreadable(&path, &cause))?;
        self.hash.update(&hash.digest().to_le_bytes());
        Recording::open(self.files.clone(), &path, name, hash.digest())
    }

    /// `limit` is in bytes, and `limit_name` is that in words.
    fn find(&mut self, name: &str, limit: u64, limit_name: &str) -> Result<PathBuf, String> {
        let path = self.folder.join(name);
        self.named.push(path.clone());
        match self
            .files
            .size(&path)
            .map_err(|cause| unreadable(&path, &cause))?
        {
            None => Err("it is not a plain file".to_owned()),
            Some(size) if size > limit => {
                Err(format!("it is larger than the limit of {limit_name}"))
            }
            Some(_) => Ok(path),
        }
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        self.listed.insert(self.folder.join(folder));
        self.files.list(&self.folder.join(folder))
    }
}

fn unreadable(path: &Path, cause: &std::io::Error) -> String {
    format!(
        "{}: {} (a path is relative to the scene file)",
        path.display(),
        describe_io(cause)
    )
}
