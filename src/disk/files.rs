//! Files that appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};

use carom_base::error::{Error, Result};

use super::cleanup::Scratch;
use super::locks::{self, Lock};

use carom_base::hash::hash_64;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// A device or FIFO, which is written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = path == Path::new("/dev/stdout")
        || path.starts_with("/dev/fd")
        || path.starts_with("/proc/self/fd");
    is_descriptor
        || path
            .metadata()
            .is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("make the folder", folder, cause))
}

/// Makes `folder` if it is missing. `target` is for the error.
pub fn owner_lock(folder: &Path, target: &Path) -> Result<Arc<Lock>> {
    if let Ok(owner) = Lock::owner(folder) {
        return Ok(owner);
    }
    make_folder(folder)?;
    Lock::owner(folder).map_err(|cause| Error::io("write", target, cause))
}

/// Writes a whole file at once, and returns its size.
pub fn write(path: &Path, bytes: &[u8]) -> Result<u64> {
    prepare(path, bytes)?.commit()
}

/// Writes a whole file that is to appear later.
pub fn prepare(path: &Path, bytes: &[u8]) -> Result<Prepared> {
    let mut staged = Staged::new(path)?;
    staged
        .write_all(bytes)
        .map_err(|cause| staged.error(cause))?;
    Ok(staged.close())
}

/// What the names of scratch files say of their target.
fn target_hash(target: &Path) -> String {
    format!(
        "{:016x}",
        hash_64(target.file_name().unwrap_or_default().as_encoded_bytes())
    )
}

/// The file at the end of a chain of links, whether or not it exists.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match path.read_link() {
            Ok(next) => path = folder_of(&path).join(next),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// Removes the scratch files that runs which are gone have left in `folder` for any of `targets`.
///
/// Those of other targets are left: on some shared file systems one machine cannot see another's locks.
pub fn remove_leftovers(folder: &Path, targets: impl Iterator<Item = PathBuf>) {
    let leftovers = leftovers(folder);
    if leftovers.is_empty() {
        return;
    }
    let targets: BTreeSet<String> = targets.map(|target| target_hash(&target)).collect();
    for (_, path) in leftovers
        .iter()
        .filter(|(target, _)| targets.contains(target))
    {
        let _ = fs::remove_file(path);
    }
}

/// For a folder that only one run writes to at a time.
pub fn remove_all_leftovers(folder: &Path) {
    for (_, path) in leftovers(folder) {
        let _ = fs::remove_file(path);
    }
}

/// The scratch files in `folder` whose runs are gone, each with the hash of its target.
fn leftovers(folder: &Path) -> Vec<(String, PathBuf)> {
    let names = locks::hidden_files(folder);
    let held = locks::held_among(folder, &names);
    let mut leftovers = Vec::new();
    for name in names.iter().filter(|name| name.ends_with(".tmp")) {
        let mut fields = name.split(['-', '.']);
        let (Some(target), Some(owner)) = (fields.next(), fields.next()) else {
            continue;
        };
        if !held.contains(&owner) && !locks::is_held(folder, owner) {
            let path = folder.join(format!("{}{name}", locks::PREFIX));
            leftovers.push((target.to_owned(), path));
        }
    }
    leftovers
}

/// As [`remove_leftovers`], for one target, which may be a link.
pub fn remove_leftovers_of(target: &Path) {
    if let Ok(place) = follow_links(target) {
        remove_leftovers(folder_of(&place), [target.to_owned()].into_iter());
    }
}

/// A scratch file beside its target. It takes the target's place on [`Staged::commit`], and is removed otherwise.
pub struct Staged {
    /// Declared first, so that it is closed before it is removed.
    file: File,
    prepared: Prepared,
}

/// A staged file that is no longer open.
pub struct Prepared {
    /// As the user gave it.
    target: PathBuf,
    /// Where the target's links lead; `None` for a stream.
    place: Option<PathBuf>,
    /// The permissions of the file that is replaced.
    permissions: Option<Permissions>,
    scratch: Scratch,
    /// Tells other runs that the scratch file is in use. Declared last, so that it outlives that file.
    _owner: Arc<Lock>,
}

impl Staged {
    /// Makes missing folders.
    pub fn new(target: &Path) -> Result<Staged> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let failed = |cause| Error::io("write", target, cause);
        let (place, permissions) = match target.symlink_metadata() {
            Err(_) => (Some(target.to_owned()), None),
            Ok(found) if found.is_file() => (Some(target.to_owned()), Some(found.permissions())),
            Ok(_) if is_stream(target) => (None, None),
            Ok(_) if target.is_dir() => return Err(failed(io::ErrorKind::IsADirectory.into())),
            Ok(_) => {
                let permissions = target.metadata().ok().map(|found| found.permissions());
                (Some(follow_links(target).map_err(failed)?), permissions)
            }
        };
        let folder = match &place {
            Some(place) => folder_of(place).to_owned(),
            None => std::env::temp_dir(),
        };
        let owner = owner_lock(&folder, target)?;
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        let name = format!(
            "{}{}-{}-{serial}.tmp",
            locks::PREFIX,
            target_hash(target),
            owner.label
        );
        let (scratch, file) = Scratch::create(&folder.join(name)).map_err(failed)?;
        Ok(Staged {
            file,
            prepared: Prepared {
                target: target.to_owned(),
                place,
                permissions,
                scratch,
                _owner: owner,
            },
        })
    }

    /// Where the bytes are for now.
    pub fn path(&self) -> &Path {
        self.prepared.scratch.path()
    }

    pub fn target(&self) -> &Path {
        &self.prepared.target
    }

    /// Another handle to the scratch file, which shares its position.
    pub fn handle(&self) -> Result<File> {
        self.file.try_clone().map_err(|cause| self.error(cause))
    }

    pub fn error(&self, cause: io::Error) -> Error {
        Error::io("write", self.target(), cause)
    }

    /// Returns the file's size.
    pub fn commit(self) -> Result<u64> {
        self.close().commit()
    }

    fn close(self) -> Prepared {
        self.prepared
    }
}

impl Prepared {
    /// Where the bytes are for now.
    pub fn path(&self) -> &Path {
        self.scratch.path()
    }

    /// Returns the file's size.
    pub fn commit(self) -> Result<u64> {
        let Prepared {
            target,
            place,
            permissions,
            scratch,
            ..
        } = &self;
        let failed = |cause| Error::io("write", target, cause);
        let Some(place) = place else {
            let mut stream = File::options().append(true).open(target).map_err(failed)?;
            return File::open(scratch.path())
                .and_then(|mut whole| io::copy(&mut whole, &mut stream))
                .map_err(failed);
        };
        let size = scratch.path().metadata().map_err(failed)?.len();
        // Windows cannot remove a read-only scratch file, and some file systems have no permissions to keep.
        if let Some(permissions) = permissions
            .clone()
            .filter(|permissions| cfg!(unix) || !permissions.readonly())
        {
            let _ = fs::set_permissions(scratch.path(), permissions);
        }
        match retry_while(is_open_elsewhere, || scratch.keep_as(place)) {
            Ok(()) => Ok(size),
            Err(cause) if is_open_elsewhere(&cause) => Err(failed(cause)
                .hint("another program may have it open: close that, or choose another name")),
            Err(cause) => Err(failed(cause)),
        }
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Windows refuses to replace a file that a viewer or a virus scanner has open.
fn is_open_elsewhere(cause: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && matches!(
            cause.raw_os_error(),
            Some(ACCESS_DENIED | SHARING_VIOLATION)
        )
}

/// For about two seconds.
fn retry_while(
    may_pass: fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for milliseconds in [10, 30, 100, 300, 500, 1000] {
        match attempt() {
            Err(cause) if may_pass(&cause) => {
                std::thread::sleep(Duration::from_millis(milliseconds))
            }
            outcome => return outcome,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_failure_that_may_pass_is_tried_again() {
        for (kind, expected_attempts) in [
            (io::ErrorKind::ResourceBusy, 3),
            (io::ErrorKind::StorageFull, 1),
        ] {
            let mut attempts = 0;
            let outcome = retry_while(
                |cause| cause.kind() == io::ErrorKind::ResourceBusy,
                || {
                    attempts += 1;
                    if attempts < 3 {
                        Err(kind.into())
                    } else {
                        Ok(())
                    }
                },
            );
            assert_eq!(
                (attempts, outcome.is_ok()),
                (expected_attempts, expected_attempts == 3)
            );
        }
    }
}
