//! Files that appear whole or not at all.

use std::fs::{self, File, Permissions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

use super::cleanup::Scratch;
use crate::error::{Error, Result};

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

/// How the scratch files for `target` begin.
fn scratch_prefix(target: &Path) -> String {
    format!(
        ".carom-{:016x}",
        xxh3_64(target.file_name().unwrap_or_default().as_encoded_bytes())
    )
}

/// Removes the scratch files that a killed run left in `folder` for any of `targets`.
pub fn remove_leftovers(folder: &Path, targets: impl Iterator<Item = PathBuf>) {
    let names = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let leftovers: Vec<String> = names
        .filter(|name| name.starts_with(".carom-") && name.ends_with(".tmp"))
        .collect();
    for prefix in targets
        .take_while(|_| !leftovers.is_empty())
        .map(|target| scratch_prefix(&target))
    {
        for name in leftovers.iter().filter(|name| name.starts_with(&prefix)) {
            let _ = fs::remove_file(folder.join(name));
        }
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
    /// Those of the file that it replaces.
    permissions: Option<Permissions>,
    scratch: Scratch,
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
            Ok(_) => {
                let linked = target
                    .canonicalize()
                    .or_else(|_| Ok(folder_of(target).join(target.read_link()?)));
                (
                    Some(linked.map_err(failed)?),
                    target.metadata().ok().map(|found| found.permissions()),
                )
            }
        };
        let folder = place
            .as_ref()
            .map_or_else(std::env::temp_dir, |place| folder_of(place).to_owned());
        let unique = RandomState::new().hash_one(std::process::id());
        let create = || {
            Scratch::create(&folder.join(format!("{}-{unique:016x}.tmp", scratch_prefix(target))))
        };
        let (scratch, file) =
            create().or_else(|_| make_folder(&folder).and_then(|()| create().map_err(failed)))?;
        Ok(Staged {
            file,
            prepared: Prepared {
                target: target.to_owned(),
                place,
                permissions,
                scratch,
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
    /// Returns the file's size.
    pub fn commit(self) -> Result<u64> {
        let Prepared {
            target,
            place,
            permissions,
            scratch,
        } = self;
        let failed = |cause| Error::io("write", &target, cause);
        let Some(place) = place else {
            let mut stream = File::options().append(true).open(&target).map_err(failed)?;
            return File::open(scratch.path())
                .and_then(|mut whole| io::copy(&mut whole, &mut stream))
                .map_err(failed);
        };
        let size = scratch.path().metadata().map_err(failed)?.len();
        // Windows cannot remove a read-only scratch file, and some file systems have no permissions to keep.
        if let Some(permissions) =
            permissions.filter(|permissions| cfg!(unix) || !permissions.readonly())
        {
            let _ = fs::set_permissions(scratch.path(), permissions);
        }
        scratch.keep_as(&place).map(|()| size).map_err(failed)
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
