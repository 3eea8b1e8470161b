//! Lock files, by which runs that share a folder know which others are still alive.
//!
//! The system releases a lock when its process ends, however that happens. What a lock stands for is in its name,
//! since on Windows nobody else can read a locked file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use carom_base::sync::lock;

use super::cleanup::Scratch;

pub const PREFIX: &str = ".carom-";
const SUFFIX: &str = ".lock";

/// By folder: the lock that this process's scratch files there are named after.
static OWNERS: Mutex<BTreeMap<PathBuf, Weak<Lock>>> = Mutex::new(BTreeMap::new());

/// Held until it is dropped.
pub struct Lock {
    /// Declared first, so that the file is gone before the lock is.
    _scratch: Scratch,
    _file: File,
    /// What its name says; it ends in a number that no other lock has.
    pub label: String,
}

impl Lock {
    pub fn new(folder: &Path, meaning: &str) -> io::Result<Lock> {
        loop {
            let unique = RandomState::new().hash_one(std::process::id());
            let label = format!("{meaning}{unique:016x}");
            let (scratch, file) = Scratch::create(&path(folder, &label))?;
            // Where the file system has no locks, nobody else can take this one either, so it counts as held.
            let _ = file.lock();
            // Until it was locked, another run could have taken it for a dead one and removed it.
            if scratch.path().exists() {
                return Ok(Lock {
                    _scratch: scratch,
                    _file: file,
                    label,
                });
            }
        }
    }

    /// The one that this process shares for its scratch files in `folder`.
    pub fn owner(folder: &Path) -> io::Result<Arc<Lock>> {
        let mut owners = lock(&OWNERS);
        if let Some(owner) = owners.get(folder).and_then(Weak::upgrade) {
            return Ok(owner);
        }
        let owner = Arc::new(Lock::new(folder, "")?);
        owners.retain(|_, owner| owner.strong_count() > 0);
        owners.insert(folder.to_owned(), Arc::downgrade(&owner));
        Ok(owner)
    }
}

fn path(folder: &Path, label: &str) -> PathBuf {
    folder.join(format!("{PREFIX}{label}{SUFFIX}"))
}

/// Whether the process that made a lock is still running. The file of one that is not is removed.
pub fn is_held(folder: &Path, label: &str) -> bool {
    let path = path(folder, label);
    let file = match File::options().read(true).write(true).open(&path) {
        Ok(file) => file,
        Err(cause) => return cause.kind() != io::ErrorKind::NotFound,
    };
    if file.try_lock().is_err() {
        return true;
    }
    let _ = fs::remove_file(&path);
    false
}

/// The names of carom's hidden files in `folder`, without their common beginning.
pub fn hidden_files(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let rest_of_name =
        |entry: fs::DirEntry| Some(entry.file_name().to_str()?.strip_prefix(PREFIX)?.to_owned());
    entries.filter_map(rest_of_name).collect()
}

/// The labels of those of `hidden_files` that are locks and are held.
pub fn held_among<'a>(folder: &Path, hidden_files: &'a [String]) -> Vec<&'a str> {
    let labels = hidden_files
        .iter()
        .filter_map(|name| name.strip_suffix(SUFFIX));
    labels.filter(|label| is_held(folder, label)).collect()
}
