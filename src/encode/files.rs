//! Files that appear whole or not at all, and what must be undone if the program is interrupted.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, Weak};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Error, Result};

static SCRATCH_FILES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static CHILDREN: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());
/// Shared while a scratch file or child is made or let go, and taken for good by [`abandon_work`].
static RUNNING: RwLock<()> = RwLock::new(());

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every child and removes every scratch file. Threads that go on to touch either wait for ever, so the caller
/// must exit.
pub fn abandon_work() {
    std::mem::forget(RUNNING.write());
    for child in lock(&CHILDREN).iter().filter_map(Weak::upgrade) {
        end(&mut lock(&child));
    }
    for path in lock(&SCRATCH_FILES).iter() {
        let _ = fs::remove_file(path);
    }
}

fn end(child: &mut Child) {
    // Either fails only if the child has already gone.
    let _ = child.kill();
    let _ = child.wait();
}

/// A child process that is ended when this is dropped, or the program interrupted.
pub struct Guarded(pub Arc<Mutex<Child>>);

impl Guarded {
    pub fn spawn(command: &mut std::process::Command) -> io::Result<Guarded> {
        // In a group of its own the child does not get the terminal's Ctrl-C, and so cannot fail first.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let _running = RUNNING.read();
        let child = Arc::new(Mutex::new(command.spawn()?));
        let mut children = lock(&CHILDREN);
        children.retain(|child| child.strong_count() > 0);
        children.push(Arc::downgrade(&child));
        Ok(Guarded(child))
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        end(&mut lock(&self.0));
    }
}

/// A device or FIFO, which is written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        path == Path::new("/dev/stdout") || path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd");
    is_descriptor || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("make the folder", folder, cause))
}

/// Writes a whole file at once, and returns its size.
pub fn write(path: &Path, bytes: &[u8]) -> Result<u64> {
    let mut staged = Staged::new(path)?;
    staged.write_all(bytes).map_err(|cause| staged.error(cause))?;
    staged.commit()
}

/// How the scratch files for `target` begin.
fn scratch_prefix(target: &Path) -> String {
    format!(".carom-{:016x}", xxh3_64(target.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// Removes the scratch files that a killed run left in `folder` for any of `targets`.
pub fn remove_leftovers(folder: &Path, targets: impl Iterator<Item = PathBuf>) {
    let names =
        fs::read_dir(folder).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let leftovers: Vec<String> = names.filter(|name| name.starts_with(".carom-") && name.ends_with(".tmp")).collect();
    for prefix in targets.take_while(|_| !leftovers.is_empty()).map(|target| scratch_prefix(&target)) {
        for name in leftovers.iter().filter(|name| name.starts_with(&prefix)) {
            let _ = fs::remove_file(folder.join(name));
        }
    }
}

/// A scratch file beside its target. It takes the target's place on [`Staged::commit`], and is removed otherwise.
pub struct Staged {
    /// As the user gave it.
    target: PathBuf,
    /// Where the target's links lead; `None` for a stream.
    place: Option<PathBuf>,
    file: File,
    scratch: Scratch,
}

/// Declared after the file, so that it is removed after being closed.
struct Scratch(PathBuf);

impl Drop for Scratch {
    fn drop(&mut self) {
        let _running = RUNNING.read();
        if lock(&SCRATCH_FILES).contains(&self.0) {
            let _ = fs::remove_file(&self.0);
            lock(&SCRATCH_FILES).remove(&self.0);
        }
    }
}

impl Staged {
    /// Makes missing folders.
    pub fn new(target: &Path) -> Result<Staged> {
        let failed = |cause| Error::io("write", target, cause);
        let (place, permissions) = match target.symlink_metadata() {
            Err(_) => (Some(target.to_owned()), None),
            Ok(found) if found.is_file() => (Some(target.to_owned()), Some(found.permissions())),
            Ok(_) if is_stream(target) => (None, None),
            Ok(_) if target.is_dir() => return Err(failed(io::ErrorKind::IsADirectory.into())),
            Ok(_) => (
                Some(
                    target
                        .canonicalize()
                        .or_else(|_| Ok(folder_of(target).join(target.read_link()?)))
                        .map_err(failed)?,
                ),
                None,
            ),
        };
        let folder = place.as_ref().map_or_else(std::env::temp_dir, |place| folder_of(place).to_owned());
        let scratch = folder.join(format!(
            "{}-{:016x}.tmp",
            scratch_prefix(target),
            RandomState::new().hash_one(std::process::id())
        ));
        let _running = RUNNING.read();
        let create = || File::options().read(true).write(true).create_new(true).open(&scratch);
        let file = create().or_else(|_| make_folder(&folder).and_then(|()| create().map_err(failed)))?;
        lock(&SCRATCH_FILES).insert(scratch.clone());
        if let Some(permissions) = permissions.filter(|permissions| !permissions.readonly()) {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(permissions);
        }
        Ok(Staged { target: target.to_owned(), place, file, scratch: Scratch(scratch) })
    }

    /// Where the bytes are for now.
    pub fn path(&self) -> &Path {
        &self.scratch.0
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Another handle to the scratch file, which shares its position.
    pub fn handle(&self) -> Result<File> {
        self.file.try_clone().map_err(|cause| self.error(cause))
    }

    pub fn error(&self, cause: io::Error) -> Error {
        Error::io("write", &self.target, cause)
    }

    /// Returns the file's size.
    pub fn commit(self) -> Result<u64> {
        let Staged { target, place, file, scratch } = self;
        let failed = |cause| Error::io("write", &target, cause);
        let size = file.metadata().map_err(failed)?.len();
        drop(file);
        let Some(place) = place else {
            let mut stream = File::options().append(true).open(&target).map_err(failed)?;
            return File::open(&scratch.0).and_then(|mut whole| io::copy(&mut whole, &mut stream)).map_err(failed);
        };
        let running = RUNNING.read();
        let renamed = fs::rename(&scratch.0, place).map(|()| lock(&SCRATCH_FILES).remove(&scratch.0));
        drop(running);
        renamed.map(|_| size).map_err(failed)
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
