//! What an output's name asks for.

use std::ffi::OsString;
use std::path::{Path, PathBuf, is_separator};

use carom_base::error::{Error, Result};

use crate::disk::files::is_stream;
use crate::sinks::{Encoder, Format, Numbering};

const SCENE: &str = "{scene}";

/// Gives what stands in place of `{name}`.
pub type Placeholders<'a> = &'a dyn Fn(&str) -> Option<OsString>;

#[derive(Clone)]
pub struct Output {
    /// As given, with its placeholders filled in.
    pub path: PathBuf,
    pub format: &'static Format,
    /// How its files are named, if it has one for each frame.
    pub numbering: Option<Numbering>,
}

impl Output {
    pub fn names_scene(pattern: &Path) -> bool {
        pattern.to_string_lossy().contains(SCENE)
    }

    pub fn gif(path: PathBuf) -> Output {
        Output {
            path,
            format: Format::gif(),
            numbering: None,
        }
    }

    pub fn wav(path: PathBuf) -> Output {
        Output {
            path,
            format: Format::with_extension("wav").expect("the table has WAV"),
            numbering: None,
        }
    }

    pub fn new(pattern: &Path, scene: &Path) -> Result<Output> {
        Output::filled(pattern, &|name| (name == "scene").then(|| scene.into()))
    }

    /// The format is read before the placeholders are filled in, so a dot, `#` or `%d` in a value means nothing.
    pub fn filled(pattern: &Path, values: Placeholders) -> Result<Output> {
        let path = pattern
            .to_str()
            .map_or_else(|| pattern.to_owned(), |text| fill_in(text, values).into());
        let name = pattern.file_name().unwrap_or_default().to_string_lossy();
        if pattern.as_os_str().is_empty() || pattern == Path::new("-") {
            return Err(refusal(
                &path,
                "that is not a file name",
                "for standard output, use /dev/stdout",
            ));
        }
        if pattern.to_string_lossy().ends_with(is_separator) {
            return Output::folder(path);
        }
        if name
            .strip_prefix('.')
            .and_then(Format::with_extension)
            .is_some()
        {
            return Err(refusal(
                &path,
                "there is no name before the extension",
                "add one",
            ));
        }
        let Some(extension) = pattern.extension() else {
            return if is_stream(&path) {
                Ok(Output::gif(path))
            } else {
                Output::folder(path)
            };
        };
        let format = match (
            Format::with_extension(&extension.to_string_lossy()),
            path.is_dir(),
        ) {
            (Some(format), false) => format,
            (None, true) => return Output::folder(path),
            (Some(_), true) => {
                let hint = "choose another name, or end it with / for frames in that folder";
                return Err(refusal(&path, "it is a folder", hint));
            }
            (None, false) => {
                let hint = format!("use {}; end a folder with /", Format::list());
                return Err(refusal(&path, "carom does not know that format", &hint));
            }
        };
        let numbering = match format.encoder {
            Encoder::Stills => Some(numbering(&name, values, &path)?),
            Encoder::Records(_)
            | Encoder::Video(_)
            | Encoder::Sound
            | Encoder::Page
            | Encoder::Arrays => None,
        };
        Ok(Output {
            path,
            format,
            numbering,
        })
    }

    fn folder(path: PathBuf) -> Result<Output> {
        let without_final_slash = path.components().as_path();
        if without_final_slash
            .metadata()
            .is_ok_and(|found| !found.is_dir())
        {
            let why = "a name with no extension means a folder of frames, and this is a file";
            return Err(refusal(&path, why, "choose another name"));
        }
        Ok(Output {
            numbering: Some(Numbering::in_folder(path.clone())),
            format: Format::png(),
            path,
        })
    }

    /// The file that holds a frame.
    pub fn file(&self, frame: u32) -> PathBuf {
        match &self.numbering {
            Some(names) => names.path(frame),
            None => self.path.clone(),
        }
    }
}

/// The names between braces in a pattern.
pub fn placeholders(pattern: &str) -> impl Iterator<Item = &str> {
    pattern
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// Braces that hold no placeholder stay.
fn fill_in(pattern: &str, values: Placeholders) -> OsString {
    let mut pieces = pattern.split('{');
    let mut filled = OsString::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece
            .split_once('}')
            .and_then(|(name, rest)| Some((values(name)?, rest)))
        {
            Some((value, rest)) => filled.extend([value, rest.into()]),
            None => filled.push(format!("{{{piece}")),
        }
    }
    filled
}

fn refusal(path: &Path, why: &str, hint: &str) -> Error {
    Error::input(format!("cannot write `{}`: {why}", path.display())).hint(hint)
}

/// `name` is the pattern's file name, and `path` the whole pattern with its placeholders filled in.
fn numbering(name: &str, values: Placeholders, path: &Path) -> Result<Numbering> {
    let (before, digits, after) = split_number(name);
    let before = fill_in(before, values).to_string_lossy().into_owned();
    let suffix = fill_in(after, values).to_string_lossy().into_owned();
    // A scene's name may bring folders with it.
    let prefix = before
        .rsplit(is_separator)
        .next()
        .unwrap_or_default()
        .to_owned();
    if suffix.contains(is_separator) {
        return Err(refusal(
            path,
            "the scene's folder would come after the frame's number",
            "put {scene} first",
        ));
    }
    Ok(Numbering {
        folder: path.parent().unwrap_or(path).to_owned(),
        prefix,
        digits,
        suffix,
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
