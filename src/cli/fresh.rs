//! Writes files that must not exist yet.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use carom_base::error::{Diagnostic, Error, Result, printable};

use super::console::Console;
use crate::disk::files::{folder_of, make_folder};

/// Writes all of `files`, or none.
pub fn create_all(files: &[(PathBuf, &[u8])]) -> Result<()> {
    refuse_existing(files.iter().map(|(path, _)| path.as_path()))?;
    for (index, (path, bytes)) in files.iter().enumerate() {
        if let Err(error) = make_folder(folder_of(path)).and_then(|()| create(path, bytes)) {
            for (written, _) in &files[..index] {
                let _ = fs::remove_file(written);
            }
            return Err(error);
        }
    }
    Ok(())
}

pub fn refuse_existing<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let existing = paths
        .into_iter()
        .find(|path| path.symlink_metadata().is_ok());
    existing.map_or(Ok(()), |path| Err(exists(path)))
}

pub fn refuse_folder(file: &Path) -> Result<()> {
    if file.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(Error::input(format!("`{}` names a folder", file.display()))
            .hint("name a file, such as balls.toml"));
    }
    Ok(())
}

pub fn warn_unless_toml(file: &Path, console: &Console) {
    if !file
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    {
        let name = printable(file.display());
        let warning = Diagnostic::warning(format!(
            "`{name}` does not end in .toml, so a run over its folder will skip it"
        ));
        console.report(&[warning.hint(format!("rename it to `{name}.toml`"))]);
    }
}

fn exists(path: &Path) -> Error {
    Error::input(format!("`{}` already exists", path.display()))
        .hint("carom never overwrites it: choose another name")
}

fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let failed = |cause: std::io::Error| {
        if cause.kind() == ErrorKind::AlreadyExists {
            exists(path)
        } else {
            Error::io("write", path, cause)
        }
    };
    let written = File::create_new(path).map_err(failed)?.write_all(bytes);
    written
        .map_err(failed)
        .inspect_err(|_| drop(fs::remove_file(path)))
}
