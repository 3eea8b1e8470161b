//! Goldens whose scene is gone.

use std::fs;
use std::path::{Path, PathBuf};

use carom_base::error::Result;

use super::stored::manifest::{HEADING, SUMMARY};
use super::stored::store::{Golden, remove};
use crate::disk::{SceneFile, files_below};

pub struct Orphan {
    pub name: PathBuf,
    pub golden: Golden,
}

/// The goldens below `root` that belong to none of `scenes`, nor to any other scene that is still where it was.
pub fn find_orphans(root: &Path, scenes: &[SceneFile]) -> Result<Vec<Orphan>> {
    let files = if root.is_dir() {
        files_below(root)?
    } else {
        Vec::new()
    };
    let orphan = |file: PathBuf| {
        let golden = Golden {
            folder: file.parent()?.to_owned(),
        };
        let name = golden.folder.strip_prefix(root).ok()?.to_owned();
        // On some systems two spellings name one folder.
        let is_same = |scene: &SceneFile| {
            root.join(&scene.name).canonicalize().ok() == golden.folder.canonicalize().ok()
        };
        if scenes.iter().any(|scene| scene.name == name) || scenes.iter().any(is_same) {
            return None;
        }
        // A file that does not even begin as carom's may be anyone's.
        let is_ours = golden.manifest().is_ok()
            || fs::read(&file).is_ok_and(|bytes| bytes.starts_with(HEADING.as_bytes()));
        (is_ours && golden.scene().is_none()).then_some(Orphan { name, golden })
    };
    Ok(files
        .into_iter()
        .filter(|file| file.ends_with(SUMMARY))
        .filter_map(orphan)
        .collect())
}

impl Orphan {
    /// Makes it the golden of `scene`, below `root`.
    pub fn give_to(&self, scene: &SceneFile, root: &Path) -> Result<()> {
        Golden::of(root, scene).adopt(&self.golden, scene)?;
        self.prune()
    }

    /// Removes carom's own files, and the folders that this leaves empty.
    pub fn prune(&self) -> Result<()> {
        self.golden
            .own_files()
            .iter()
            .try_for_each(|path| remove(path))?;
        let _ = self
            .golden
            .folder
            .ancestors()
            .take(self.name.iter().count())
            .try_for_each(fs::remove_dir);
        Ok(())
    }
}
