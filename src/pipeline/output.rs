//! What an output's name asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use xxhash_rust::xxh3::xxh3_128;

use crate::encode::files::{folder_of, is_stream};
use crate::encode::png::Numbering;
use crate::encode::video::Container;
use crate::error::{Error, Result};

const SCENE: &str = "{scene}";

#[derive(Clone, Debug, PartialEq)]
pub enum Format {
    Gif,
    /// A sequence, or one still.
    Png(Numbering),
    Apng,
    Video(Container),
    Wav,
}

#[derive(Clone, Debug)]
pub struct Output {
    /// As given, with the scene's name filled in.
    pub path: PathBuf,
    pub format: Format,
}

impl Output {
    pub fn names_scene(pattern: &Path) -> bool {
        pattern.to_string_lossy().contains(SCENE)
    }

    /// The format is read before `{scene}` is filled in, so a dot, `#` or `%d` in a scene's name means nothing.
    pub fn new(pattern: &Path, scene: &Path) -> Result<Output> {
        let fill = |text: &str| {
            text.split(SCENE)
                .map(OsString::from)
                .collect::<Vec<_>>()
                .join(scene.as_os_str())
        };
        let path = pattern
            .to_str()
            .map_or_else(|| pattern.to_owned(), |text| fill(text).into());
        let refuse = |why: &str, hint: &str| {
            Err(Error::input(format!("cannot write `{}`: {why}", path.display())).hint(hint))
        };
        let extension = pattern
            .extension()
            .map(|extension| extension.to_string_lossy().to_ascii_lowercase());
        let folder = || Format::Png(Numbering::in_folder(path.clone()));
        let format = match extension.as_deref() {
            _ if pattern.as_os_str().is_empty() || pattern == Path::new("-") => {
                return refuse(
                    "that is not a file name",
                    "for standard output, use /dev/stdout",
                );
            }
            _ if pattern.to_string_lossy().ends_with(std::path::is_separator) => folder(),
            None if pattern.file_name().is_some_and(|name| {
                [".gif", ".png", ".apng", ".mp4", ".webm", ".mov", ".wav"]
                    .iter()
                    .any(|end| name == *end)
            }) =>
            {
                return refuse("there is no name before the extension", "add one");
            }
            Some("gif") => Format::Gif,
            Some("png") => {
                let name = pattern.file_name().unwrap_or_default().to_string_lossy();
                let (before, digits, after) = split_number(&name);
                // A scene's name may bring folders with it.
                let prefix = fill(before).to_string_lossy().into_owned();
                let suffix = fill(after).to_string_lossy().into_owned();
                let prefix = prefix
                    .rsplit(std::path::is_separator)
                    .next()
                    .unwrap_or_default()
                    .to_owned();
                if suffix.contains(std::path::is_separator) {
                    return refuse(
                        "the scene's folder would come after the frame's number",
                        "put {scene} first",
                    );
                }
                Format::Png(Numbering {
                    folder: path.parent().unwrap_or(&path).to_owned(),
                    prefix,
                    digits,
                    suffix,
                })
            }
            Some("apng") => Format::Apng,
            Some("mp4") => Format::Video(Container::Mp4),
            Some("webm") => Format::Video(Container::WebM),
            Some("mov") => Format::Video(Container::Mov),
            Some("wav") => Format::Wav,
            None if is_stream(&path) => Format::Gif,
            None => folder(),
            Some(_) if path.is_dir() => folder(),
            Some(_) => {
                return refuse(
                    "carom does not know that format",
                    "use .gif, .png, .apng, .mp4, .webm, .mov or .wav; end a folder with /",
                );
            }
        };
        if format == folder()
            && path
                .components()
                .as_path()
                .metadata()
                .is_ok_and(|found| !found.is_dir())
        {
            return refuse(
                "a name with no extension means a folder of frames, and this is a file",
                "choose another name",
            );
        } else if format != folder() && path.is_dir() {
            return refuse(
                "it is a folder",
                "choose another name, or end it with / for frames in that folder",
            );
        }
        Ok(Output { path, format })
    }

    /// The file that holds a frame.
    fn file(&self, frame: u32) -> PathBuf {
        match &self.format {
            Format::Png(names) => names.path(frame),
            _ => self.path.clone(),
        }
    }

    /// Each output comes with its frames. `assets` are the files that the scenes read.
    pub fn check_clashes<'a>(
        outputs: &[(&Output, Range<u32>)],
        assets: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<()> {
        let twice = |path: &Path| {
            Err(Error::input(format!(
                "two outputs would be written to `{}`",
                path.display()
            ))
            .hint("give each its own name"))
        };
        let mut firsts = BTreeMap::new();
        let mut sequences: BTreeMap<PathBuf, Vec<(&Numbering, &Range<u32>)>> = BTreeMap::new();
        for (output, frames) in outputs {
            let first = output.file(frames.start);
            if firsts.insert(resolved(&first), &output.path).is_some() {
                return twice(&output.path);
            }
            if let Format::Png(names) = &output.format {
                sequences
                    .entry(resolved(folder_of(&first)))
                    .or_default()
                    .push((names, frames));
            }
        }
        if let Some(file) = firsts.keys().find_map(|first| {
            first
                .ancestors()
                .skip(1)
                .find_map(|folder| firsts.get(folder))
        }) {
            return twice(file);
        }
        // `{scene}##.png` gives frame 0 of scene `a1` the name of frame 100 of scene `a`.
        for neighbours in sequences.values().filter(|neighbours| neighbours.len() > 1) {
            let mut taken = BTreeSet::new();
            let mut paths = neighbours
                .iter()
                .flat_map(|&(names, frames)| frames.clone().map(|frame| names.path(frame)));
            if let Some(path) = paths.find(|path| {
                !taken.insert(xxh3_128(
                    path.file_name().unwrap_or_default().as_encoded_bytes(),
                ))
            }) {
                return twice(&path);
            }
        }
        let mut assets =
            assets.filter(|asset| outputs.iter().any(|(output, _)| output.replaces(asset)));
        assets.next().map_or(Ok(()), |asset| {
            Err(Error::input(format!(
                "`{}` is used by the scene, and would be overwritten",
                asset.display()
            ))
            .hint("choose another output"))
        })
    }

    /// Whether writing this would replace the file at `path`.
    fn replaces(&self, path: &Path) -> bool {
        let frame = if let Format::Png(names) = &self.format {
            names.number_of(path)
        } else {
            None
        };
        resolved(&self.file(frame.unwrap_or(0))) == resolved(path)
    }
}

/// One spelling for every way of naming a file, whether or not it exists yet.
fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.components().fold(PathBuf::new(), |so_far, step| {
        let next = if step == Component::ParentDir {
            folder_of(&so_far).to_owned()
        } else {
            so_far.join(step)
        };
        next.canonicalize().unwrap_or(next)
    })
}

/// What comes before and after the place for a frame's number, `####` or `%04d`, and the least number of digits.
fn split_number(name: &str) -> (&str, Option<usize>, &str) {
    let printf = name.match_indices('%').find_map(|(at, _)| {
        let (width, after) = name[at + 1..].split_once('d')?;
        let digits = if width.is_empty() {
            1
        } else {
            width.strip_prefix('0')?.parse::<u8>().ok()?
        };
        Some((&name[..at], Some(digits.into()), after))
    });
    // In `C#.png` the sign is part of the name.
    let hashes = name.rsplit_once("##").map(|(run, after)| {
        let before = run.trim_end_matches('#');
        (before, Some(run.len() - before.len() + 2), after)
    });
    printf.or(hashes).unwrap_or((name, None, ""))
}
