//! The pictures, fonts, sounds, drawings, sheets and other scenes that a scene names. Each file is read once, for any number of loads.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use carom_base::error::{Error, describe_io, printable};
use carom_base::geom::Contour;
use carom_media::decode::{self, Midi, Recording, Sheet};
use carom_media::files::Files;
use carom_media::font::Font;
use carom_media::picture::Image;

use crate::syntax::{NamedFile, Problems, Source, toml_text};
use carom_base::span::{SourceId, Span};

use carom_base::hash::{Hasher64, Hasher128, hash_64};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_BYTES: u64 = 64 << 20;
const MAX_RECORDING_BYTES: u64 = 1 << 30;

const RELATIVE: &str = " (a path is relative to the file that has it)";

type Cache<T> = BTreeMap<String, Result<Arc<T>, String>>;

pub struct Assets {
    reader: Reader,
    pictures: Cache<Image>,
    fonts: Cache<Font>,
    recordings: Cache<Recording>,
    tunes: Cache<Midi>,
    sheets: Cache<Sheet>,
    drawings: Cache<Vec<Contour>>,
    scenes: Cache<String>,
    /// The files of TOML that this load has opened, by the numbers that their spans have.
    pub opened: Vec<NamedFile>,
}

/// Reads files, and keeps track of which.
struct Reader {
    files: Arc<dyn Files>,
    folder: PathBuf,
    /// By their paths from `folder`: those that this load has named.
    named: BTreeSet<String>,
    /// The folders that a pattern has been matched in.
    listed: BTreeSet<PathBuf>,
    /// The hash of each that has been read.
    digests: BTreeMap<String, u64>,
}

impl Assets {
    /// For the files that `source` names.
    pub fn new(source: &Source) -> Assets {
        Assets {
            reader: Reader {
                files: source.files.clone(),
                folder: source.folder.clone(),
                named: BTreeSet::new(),
                listed: BTreeSet::new(),
                digests: BTreeMap::new(),
            },
            pictures: Cache::new(),
            fonts: Cache::new(),
            recordings: Cache::new(),
            tunes: Cache::new(),
            sheets: Cache::new(),
            drawings: Cache::new(),
            scenes: Cache::new(),
            opened: Vec::new(),
        }
    }

    /// Forgets which files the last load named, but not what was in them.
    pub fn begin_load(&mut self) {
        self.reader.named.clear();
        self.opened.clear();
    }

    /// From the scene's folder to the file that is called `name` at `span`.
    pub fn path_of(&self, name: &str, span: Span) -> String {
        let SourceId::File(index) = span.source else {
            return name.to_owned();
        };
        let folder = Path::new(&self.opened[index as usize].path).parent();
        folder
            .unwrap_or(Path::new(""))
            .join(name)
            .to_string_lossy()
            .into_owned()
    }

    pub fn scene_text(
        &mut self,
        name: &str,
        span: Span,
        problems: &mut Problems,
    ) -> Option<Arc<String>> {
        let path = self.path_of(name, span);
        let decode = |bytes: &[u8]| {
            toml_text(bytes).map_err(|line| format!("it is not UTF-8 text, from line {line} on"))
        };
        reported(
            self.reader.load(&mut self.scenes, &path, decode),
            "file",
            name,
            span,
            problems,
        )
    }

    pub fn picture(
        &mut self,
        name: &str,
        span: Span,
        problems: &mut Problems,
    ) -> Option<Arc<Image>> {
        let path = self.path_of(name, span);
        let loaded = self.reader.load(&mut self.pictures, &path, decode::picture);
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
        let path = self.path_of(folder, span);
        let mut names: Vec<String> = self
            .reader
            .list(&path)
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
        let path = self.path_of(name, span);
        // A user's file of that name comes first.
        if name.eq_ignore_ascii_case("inter") && self.reader.find(&path, u64::MAX, "").is_err() {
            return Some(Font::inter());
        }
        let loaded = self
            .reader
            .load(&mut self.fonts, &path, decode::font)
            .map_err(|cause| {
                if name.contains('.') {
                    cause
                } else {
                    format!(
                        "{cause}; name a .ttf or .otf file, or the built-in \"inter\", since installed fonts are never used"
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
        let path = self.path_of(name, span);
        self.reader.named.insert(path.clone());
        let open = || self.reader.open_recording(&path).map(Arc::new);
        let loaded = self
            .recordings
            .entry(path.clone())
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
        let path = self.path_of(name, span);
        reported(
            self.reader.load(&mut self.tunes, &path, decode::midi),
            "tune",
            name,
            span,
            problems,
        )
    }

    pub fn sheet(&mut self, name: &str, span: Span, problems: &mut Problems) -> Option<Arc<Sheet>> {
        let path = self.path_of(name, span);
        reported(
            self.reader.load(&mut self.sheets, &path, decode::sheet),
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
        let path = self.path_of(name, span);
        reported(
            self.reader
                .load(&mut self.drawings, &path, decode::svg_outlines),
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

    /// The files that this load has named, by their paths from the scene's folder.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.reader.named.iter().map(String::as_str)
    }

    /// The paths of the files that this load has named, and a hash of their bytes.
    pub fn files(&self) -> (Vec<PathBuf>, Hasher128) {
        let Reader {
            named,
            digests,
            folder,
            ..
        } = &self.reader;
        let mut hash = Hasher128::default();
        for digest in named.iter().filter_map(|name| digests.get(name)) {
            hash.update(&digest.to_le_bytes());
        }
        (named.iter().map(|name| folder.join(name)).collect(), hash)
    }
}

/// For a sheet that a command names.
pub fn load_sheet(files: Arc<dyn Files>, path: &Path) -> carom_base::error::Result<Arc<Sheet>> {
    let Assets {
        mut reader,
        mut sheets,
        ..
    } = Assets::new(&Source {
        files,
        ..Source::from_text("")
    });
    let sheet = reader.load(&mut sheets, &path.to_string_lossy(), decode::sheet);
    sheet.map_err(|cause| {
        let cause = cause.replace(RELATIVE, "");
        Error::input(printable(format!(
            "cannot use the sheet `{}`",
            path.display()
        )))
        .hint(printable(cause))
    })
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
        self.named.insert(name.to_owned());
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
        self.digests.insert(name.to_owned(), hash.digest());
        Recording::open(self.files.clone(), &path, name, hash.digest())
    }

    /// `limit` is in bytes, and `limit_name` is that in words.
    fn find(&mut self, name: &str, limit: u64, limit_name: &str) -> Result<PathBuf, String> {
        let path = self.folder.join(name);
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
    format!("{}: {}{RELATIVE}", path.display(), describe_io(cause))
}
