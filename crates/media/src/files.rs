//! The one way in which the core reads input. The program gives it the disk; a browser or a test gives it memory.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub trait Files: Debug + Send + Sync {
    /// A recording is opened again for each stretch that is played, so that it need not be held in memory.
    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>>;

    /// The size in bytes; `None` for a folder, a pipe or a device.
    fn size(&self, path: &Path) -> io::Result<Option<u64>>;

    /// The names of the plain files in a folder, in any order. A folder that cannot be read has none.
    fn list(&self, folder: &Path) -> Vec<String>;
}

pub trait OpenFile: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> OpenFile for T {}

/// The bytes of files, by path.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(pub BTreeMap<PathBuf, Arc<[u8]>>);

impl MemoryFiles {
    fn bytes(&self, path: &Path) -> io::Result<&Arc<[u8]>> {
        self.0.get(path).ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Files for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        Ok(Box::new(Cursor::new(self.bytes(path)?.clone())))
    }

    fn size(&self, path: &Path) -> io::Result<Option<u64>> {
        Ok(Some(self.bytes(path)?.len() as u64))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.0
            .keys()
            .filter(|path| path.parent() == Some(folder))
            .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
            .collect()
    }
}
