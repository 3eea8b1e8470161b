//! What an output's name asks for.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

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
        let fill = |text: &str| text.split(SCENE).map(OsString::from).collect::<Vec<_>>().join(scene.as_os_str());
        let path = pattern.to_str().map_or_else(|| pattern.to_owned(), |text| fill(text).into());
        let refuse =
            |why: &str, hint: &str| Err(Error::input(format!("cannot write `{}`: {why}", path.display())).hint(hint));
        let extension = pattern.extension().map(|extension| extension.to_string_lossy().to_ascii_lowercase());
        let folder = || Format::Png(Numbering::in_folder(path.clone()));
        let format = match extension.as_deref() {
            _ if pattern.as_os_str().is_empty() || pattern == Path::new("-") => {
                return refuse("that is not a file name", "for standard output, use /dev/stdout");
            }
            _ if pattern.to_string_lossy().ends_with(std::path::is_separator) => folder(),
            None if pattern.file_name().is_some_and(|name| {
                [".gif", ".png", ".apng", ".mp4", ".webm", ".mov", ".wav"].iter().any(|end| name == *end)
            }) =>
            {
                return refuse("there is no name before the extension", "add one");
            }
            Some("gif") => Format::Gif,
            Some("png") => {
                let name = pattern.file_name().unwrap_or_default().to_string_lossy();
                let (before, digits, after) = split_number(&name);
                // A scene's name may bring folders with it.
                let (prefix, suffix) =
                    (fill(before).to_string_lossy().into_owned(), fill(after).to_string_lossy().into_owned());
                let prefix = prefix.rsplit(std::path::is_separator).next().unwrap_or_default().to_owned();
                if suffix.contains(std::path::is_separator) {
                    return refuse("the scene's folder would come after the frame's number", "put {scene} first");
                }
                Format::Png(Numbering { folder: path.parent().unwrap_or(&path).to_owned(), prefix, digits, suffix })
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
        if format == folder() && path.components().as_path().metadata().is_ok_and(|found| !found.is_dir()) {
            return refuse(
                "a name with no extension means a folder of frames, and this is a file",
                "choose another name",
            );
        } else if format != folder() && path.is_dir() {
            return refuse("it is a folder", "choose another name, or end it with / for frames in that folder");
        }
        Ok(Output { path, format })
    }

    /// The file that it writes; for a sequence, the one for frame 0.
    fn first_file(&self) -> PathBuf {
        match &self.format {
            Format::Png(names) => names.path(0),
            _ => self.path.clone(),
        }
    }

    pub fn check_distinct<'a>(outputs: impl IntoIterator<Item = &'a Output>) -> Result<()> {
        let mut taken = std::collections::BTreeSet::new();
        let outputs: Vec<&Output> = outputs.into_iter().collect();
        // `{scene}##.png` gives frame 0 of scene `a1` the name of frame 100 of scene `a`.
        let is_anothers_frame = |output: &Output| {
            let first = output.first_file();
            let could_name = |other: &&&Output| {
                !std::ptr::eq(**other, output)
                    && matches!(&other.format, Format::Png(names) if names.number_of(&first).is_some_and(|number| number > 0))
            };
            outputs.iter().filter(could_name).any(|sequence| sequence.replaces(&first))
        };
        match outputs.iter().find(|output| !taken.insert(resolved(&output.first_file())) || is_anothers_frame(output)) {
            Some(output) => Err(Error::input(format!("two outputs would be written to `{}`", output.path.display()))
                .hint("give each its own name")),
            None => Ok(()),
        }
    }

    /// Whether writing this would replace the file at `path`.
    pub fn replaces(&self, path: &Path) -> bool {
        let written = match &self.format {
            Format::Png(names) => names.path(names.number_of(path).unwrap_or(0)),
            _ => self.path.clone(),
        };
        resolved(&written) == resolved(path)
    }
}

/// One spelling for every way of naming a file, whether or not it exists yet.
fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.components().fold(PathBuf::new(), |so_far, step| {
        let next = if step == Component::ParentDir { folder_of(&so_far).to_owned() } else { so_far.join(step) };
        next.canonicalize().unwrap_or(next)
    })
}

/// What comes before and after the place for a frame's number, `####` or `%04d`, and the least number of digits.
fn split_number(name: &str) -> (&str, Option<usize>, &str) {
    let printf = name.match_indices('%').find_map(|(at, _)| {
        let (width, after) = name[at + 1..].split_once('d')?;
        let digits = if width.is_empty() { 1 } else { width.strip_prefix('0')?.parse::<u8>().ok()? };
        Some((&name[..at], Some(digits.into()), after))
    });
    // In `C#.png` the sign is part of the name.
    let hashes = name.rsplit_once("##").map(|(run, after)| {
        let before = run.trim_end_matches('#');
        (before, Some(run.len() - before.len() + 2), after)
    });
    printf.or(hashes).unwrap_or((name, None, ""))
}
