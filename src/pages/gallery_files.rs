//! The files that a gallery's page names. The page has a hash of each, by which a later run knows that it may replace it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use carom_base::error::{Error, Result};
use carom_base::hash::Hasher64;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Serialize;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.');

#[derive(Serialize)]
pub struct Link {
    url: String,
    hash: String,
}

impl Link {
    /// `name` is below the page's folder. The file's bytes are at `staged` for now.
    pub fn new(name: &str, staged: &Path) -> Link {
        Link {
            url: utf8_percent_encode(name, ESCAPED).to_string(),
            hash: hash_of(staged).unwrap_or_default(),
        }
    }
}

fn hash_of(path: &Path) -> Option<String> {
    let mut hash = Hasher64::default();
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    std::io::copy(&mut file, &mut hash).ok()?;
    Some(format!("{:016x}", hash.digest()))
}

/// The files that a page names and that are still as it describes them.
pub struct OwnFiles {
    /// By path below the page's folder: its true path, since on some systems two spellings name one file.
    files: BTreeMap<PathBuf, PathBuf>,
}

impl OwnFiles {
    pub fn of(page: &Path) -> OwnFiles {
        let html = fs::read_to_string(page).unwrap_or_default();
        let tags = [r#"<img class="picture" src=""#, r#"<audio src=""#];
        let own_file = |rest: &str| {
            let (url, rest) = rest.split_once('"')?;
            let name = PathBuf::from(&*percent_decode_str(url).decode_utf8_lossy());
            let is_below = name
                .components()
                .all(|step| matches!(step, Component::Normal(_)));
            let is_media = name
                .extension()
                .is_some_and(|end| end == "gif" || end == "wav");
            let path = page.parent()?.join(&name).canonicalize().ok()?;
            let is_unchanged = || {
                let stated = rest.strip_prefix(r#" data-hash=""#);
                stated.is_none_or(|stated| {
                    hash_of(&path).is_some_and(|hash| stated.starts_with(&hash))
                })
            };
            (is_below && is_media && is_unchanged()).then_some((name, path))
        };
        let links = tags.iter().flat_map(|tag| html.split(tag).skip(1));
        OwnFiles {
            files: links.filter_map(own_file).collect(),
        }
    }

    fn has(&self, true_path: &Path) -> bool {
        self.files.values().any(|own| own == true_path)
    }

    /// The error is that the user has another file at `path`.
    pub fn check_replaceable(&self, path: &Path) -> Result<()> {
        match path.canonicalize() {
            Ok(found) if !self.has(&found) => {
                let message = format!(
                    "`{}` is not the gallery's, and would be overwritten",
                    path.display()
                );
                Err(Error::input(message).hint("choose another folder, or remove that file"))
            }
            _ => Ok(()),
        }
    }

    /// Removes those that are not among the `later` ones, and the folders below `folder` that this leaves empty.
    pub fn remove_all_but(&self, later: &OwnFiles, folder: &Path) -> Result<()> {
        for (name, _) in self.files.iter().filter(|(_, path)| !later.has(path)) {
            let path = folder.join(name);
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
            let _ = path
                .ancestors()
                .skip(1)
                .take(name.iter().count() - 1)
                .try_for_each(fs::remove_dir);
        }
        Ok(())
    }
}
