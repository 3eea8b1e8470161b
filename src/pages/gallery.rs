//! The cards of the gallery, and the files that its page names.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use base64::prelude::*;
use carom_base::error::{Error, Result};
use carom_base::pixels::Frame;
use carom_encode::png;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Serialize;

/// Characters.
const MAX_SOURCE: usize = 20_000;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.');

#[derive(Default, Serialize)]
pub struct Card {
    pub name: String,
    about: String,
    source: String,
    pub error: Option<String>,
    pub facts: Vec<String>,
    pub note: String,
    url: String,
    /// A PNG in Base64.
    still: String,
    width: u32,
    height: u32,
}

impl Card {
    /// For the scene with this text.
    pub fn new(name: String, text: &str) -> Card {
        let mut source: String = text.chars().take(MAX_SOURCE).collect();
        let about = opening_comment(&source);
        if source.len() < text.len() {
            source += "\n… (cut short)";
        }
        Card {
            name,
            about,
            source,
            ..Card::default()
        }
    }

    /// `file` is the animation, below the page's folder.
    pub fn show(&mut self, file: &str, still: &Frame) {
        self.url = utf8_percent_encode(file, ESCAPED).to_string();
        self.still = BASE64_STANDARD.encode(png::still(still, true, None));
        self.width = still.width;
        self.height = still.height;
    }
}

/// The comment at the top of a scene. Its lines run on, and an empty one starts a paragraph. Lines for editors, such as
/// `#:schema`, are left out.
fn opening_comment(text: &str) -> String {
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("#:"))
        .skip_while(|line| line.is_empty());
    let comment: Vec<&str> = lines
        .map_while(|line| Some(line.strip_prefix('#')?.trim_start_matches('#').trim()))
        .collect();
    let paragraphs = comment
        .split(|line| line.is_empty())
        .filter(|lines| !lines.is_empty());
    paragraphs
        .map(|lines| lines.join(" "))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The GIFs that a gallery's page shows, as paths below its folder.
pub fn animations_of(page: &Path) -> BTreeSet<PathBuf> {
    let html = fs::read_to_string(page).unwrap_or_default();
    let urls = html
        .split(r#"<img class="picture" src=""#)
        .skip(1)
        .filter_map(|rest| rest.split('"').next());
    let paths = urls.map(|url| PathBuf::from(&*percent_decode_str(url).decode_utf8_lossy()));
    let is_below = |path: &PathBuf| {
        path.components()
            .all(|step| matches!(step, Component::Normal(_)))
    };
    paths
        .filter(|path| is_below(path) && path.extension().is_some_and(|end| end == "gif"))
        .collect()
}

/// Removes the `earlier` animations that are no longer `shown`, and the folders that this leaves empty.
pub fn remove_stale(
    folder: &Path,
    earlier: BTreeSet<PathBuf>,
    shown: &BTreeSet<PathBuf>,
) -> Result<()> {
    // On some systems two spellings name one file.
    let in_use: Vec<PathBuf> = shown
        .iter()
        .filter_map(|name| folder.join(name).canonicalize().ok())
        .collect();
    for name in earlier {
        let path = folder.join(&name);
        if path
            .canonicalize()
            .is_ok_and(|found| !in_use.contains(&found))
        {
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
            let _ = path
                .ancestors()
                .skip(1)
                .take(name.iter().count() - 1)
                .try_for_each(fs::remove_dir);
        }
    }
    Ok(())
}
