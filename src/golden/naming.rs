//! The name of the golden of a scene file that is given alone.

use std::path::{Path, PathBuf};

use super::stored::manifest::SUMMARY;
use super::stored::store::Golden;
use crate::disk::{SceneFile, files_below};

/// Finds the name that a run over the scene's folder would give.
pub struct Naming<'a> {
    /// Where the goldens are.
    root: &'a Path,
    /// The folders of scenes that the goldens mirror, the outermost first.
    folders: Vec<PathBuf>,
}

impl<'a> Naming<'a> {
    pub fn new(root: &'a Path) -> Naming<'a> {
        let mirrored_folder = |summary: PathBuf| {
            let folder = summary.parent()?.to_owned();
            let depth = folder.strip_prefix(root).ok()?.iter().count();
            Some(
                Golden { folder }
                    .scene()?
                    .ancestors()
                    .nth(depth)?
                    .to_owned(),
            )
        };
        let files = files_below(root).unwrap_or_default().into_iter();
        let summaries = files.filter(|file| file.ends_with(SUMMARY));
        let mut folders: Vec<PathBuf> = summaries.filter_map(mirrored_folder).collect();
        folders.sort();
        folders.dedup();
        folders.extend(Path::new("scenes").canonicalize());
        Naming { root, folders }
    }

    pub fn name(&self, file: &SceneFile) -> Option<PathBuf> {
        let path = file.path.canonicalize().ok()?;
        let short = Golden {
            folder: self.root.join(&file.name),
        };
        if short.folder.join(SUMMARY).exists() && short.scene().is_none_or(|scene| scene == path) {
            return None;
        }
        let folder = crate::disk::files::folder_of(&file.path)
            .canonicalize()
            .ok()?;
        let between = self
            .folders
            .iter()
            .find_map(|top| folder.strip_prefix(top).ok())?;
        // `--golden` may name the subfolder itself, as the command that accepts a failure does.
        (!self.root.ends_with(between)).then(|| between.join(&file.name))
    }
}
