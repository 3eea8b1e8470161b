//! Writes files that must not exist yet.

use std::fs;
use std::path::{Path, PathBuf};

use carom_base::error::{Diagnostic, Error, Result, printable};

use super::console::Console;
use crate::disk::files;

/// Each file appears whole. The last is the scene: a file before it that is there already with just these bytes is left alone, so
/// a run that was killed between the two can be repeated.
pub fn create_all(files: &[(PathBuf, &[u8])]) -> Result<()> {
    let mut prepared = Vec::new();
    for (index, (path, bytes)) in files.iter().enumerate() {
        let has_them = || path.is_file() && fs::read(path).is_ok_and(|found| found == *bytes);
        if index + 1 == files.len() || !has_them() {
            refuse_existing([path.as_path()])?;
            files::remove_leftovers_of(path);
            prepared.push((path, files::prepare(path, bytes)?));
        }
    }
    for (path, file) in prepared {
        refuse_existing([path.as_path()])?;
        file.commit()?;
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
