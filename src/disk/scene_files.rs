//! Finds scene files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use carom_base::error::{Error, Result, describe_io};
use carom_scene::syntax::Source;

use super::inputs::Disk;

#[derive(Clone, Debug)]
pub struct SceneFile {
    /// `-` for standard input.
    pub path: PathBuf,
    /// Without its extension: the path below the folder that it was found in, or else the file's name.
    pub name: PathBuf,
}

impl SceneFile {
    pub fn new(path: &Path) -> SceneFile {
        let name = if path == Path::new("-") {
            "stdin".as_ref()
        } else {
            path.file_stem().unwrap_or_default()
        };
        SceneFile {
            path: path.to_owned(),
            name: safe(name.as_ref()),
        }
    }

    /// Named by its path below `folder`, if it is there.
    pub fn below(folder: &Path, path: &Path) -> SceneFile {
        let file = SceneFile::new(path);
        let between = path
            .parent()
            .and_then(|parent| parent.strip_prefix(folder).ok())
            .unwrap_or(Path::new(""));
        SceneFile {
            name: between.join(&file.name),
            ..file
        }
    }

    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    /// With `/` on every system.
    pub fn title(&self) -> String {
        self.name
            .iter()
            .map(|step| step.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/")
    }

    pub fn read(&self) -> Result<Source> {
        if self.is_stdin() {
            Source::from_reader(Arc::new(Disk), "stdin", std::io::stdin())
        } else {
            Source::from_file(Arc::new(Disk), &self.path)
        }
    }

    /// A folder stands for every `.toml` below it, in sorted order, and must have one.
    pub fn find(paths: &[PathBuf]) -> Result<Vec<SceneFile>> {
        let mut found = Vec::new();
        for path in paths {
            if path == Path::new("-") || !path.is_dir() {
                found.push(SceneFile::new(path));
                continue;
            }
            let is_scene = |file: &PathBuf| {
                file.extension()
                    .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
            };
            let before = found.len();
            found.extend(
                files_below(path)?
                    .into_iter()
                    .filter(is_scene)
                    .map(|file| SceneFile::below(path, &file)),
            );
            if found.len() == before {
                return Err(
                    Error::input(format!("there is no scene in `{}`", path.display()))
                        .hint("scenes are files that end in .toml"),
                );
            }
        }
        Ok(found)
    }

    /// For commands that name a file or folder after each scene.
    pub fn check_distinct(files: &[SceneFile]) -> Result<()> {
        let mut taken = std::collections::BTreeMap::new();
        match files
            .iter()
            .find_map(|file| Some((taken.insert(&file.name, file)?, file)))
        {
            Some((first, second)) => {
                let message = format!(
                    "`{}` and `{}` are both named `{}`",
                    first.path.display(),
                    second.path.display(),
                    first.title()
                );
                Err(Error::input(message)
                    .hint("rename one, or give the folder that holds them both"))
            }
            None => Ok(()),
        }
    }
}

/// The stem of `...toml` would lead out of any folder that it is joined to.
fn safe(stem: &Path) -> PathBuf {
    if stem.file_name().is_some() {
        stem.to_owned()
    } else {
        PathBuf::from("scene")
    }
}

/// Sorted. Hidden entries, such as an editor's lock files, are left out, and a link to a folder is followed once.
pub fn files_below(root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = std::collections::BTreeSet::from([root.to_owned()]);
    let mut visited = std::collections::BTreeSet::new();
    while let Some(folder) = folders.pop_first() {
        let failed = |cause| {
            Error::input(format!(
                "cannot read `{}`: {}",
                folder.display(),
                describe_io(&cause)
            ))
        };
        if !visited.insert(folder.canonicalize().map_err(failed)?) {
            continue;
        }
        for entry in folder.read_dir().map_err(failed)? {
            let entry = entry.map_err(failed)?;
            match entry.path() {
                _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                path if path.is_dir() => drop(folders.insert(path)),
                path => files.push(path),
            }
        }
    }
    files.sort();
    Ok(files)
}
