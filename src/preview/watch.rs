//! Loads a scene again when one of its files changes, or another value is to be tried.
//!
//! The files are polled by name. That sees an editor replace a file, and works on network and container mounts,
//! where change events do not arrive.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use carom_base::error::Result;
use carom_scene::LoadOptions;

use super::workspace::Workspace;
use crate::disk::SceneFile;

const POLL: Duration = Duration::from_millis(25);

/// What tells that a file was written. Some file systems keep times only to the second, so small files are read.
#[derive(PartialEq)]
enum Stamp {
    Missing,
    File(u64, Option<SystemTime>, Option<Vec<u8>>),
    /// The names in it, but for hidden ones.
    Folder(BTreeSet<OsString>),
}

fn stamp(path: &PathBuf) -> Stamp {
    match path.metadata() {
        Ok(file) if file.is_file() => {
            let bytes = (file.len() < 1 << 16).then(|| std::fs::read(path).ok());
            Stamp::File(file.len(), file.modified().ok(), bytes.flatten())
        }
        Ok(folder) if folder.is_dir() => {
            let entries = path.read_dir().into_iter().flatten().flatten();
            let names = entries.map(|entry| entry.file_name());
            Stamp::Folder(
                names
                    .filter(|name| !name.as_encoded_bytes().starts_with(b"."))
                    .collect(),
            )
        }
        _ => Stamp::Missing,
    }
}

/// Returns after the first load. The error is that the file cannot be read.
pub fn start(file: SceneFile, options: LoadOptions) -> Result<Arc<Workspace>> {
    let workspace = Arc::new(Workspace::new(file.path.clone(), options));
    let mut seen = vec![stamp(&file.path)];
    let mut source = Ok(file.read()?);
    let mut paths = workspace.load(&source);
    let shared = workspace.clone();
    std::thread::spawn(move || {
        loop {
            // The scene's own stamp is from before it was read, so a save during the reading is not missed.
            seen.truncate(1);
            seen.extend(paths[1..].iter().map(stamp));
            wait_for_change(&shared, &paths, &mut seen);
            if !file.is_stdin() {
                source = file.read();
            }
            paths = shared.load(&source);
        }
    });
    Ok(workspace)
}

/// Returns only once the files have stopped changing, so that half a save is not shown as an error.
fn wait_for_change(workspace: &Workspace, paths: &[PathBuf], seen: &mut Vec<Stamp>) {
    let mut is_changed = false;
    loop {
        std::thread::sleep(POLL);
        let now: Vec<Stamp> = paths.iter().map(stamp).collect();
        if now == *seen && (is_changed || workspace.has_new_trial()) {
            return;
        }
        is_changed |= now != *seen;
        *seen = now;
    }
}
