//! The one way in which the core reads input. The program gives it the disk; a browser or a test gives it memory.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;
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
pub struct MemoryFiles(BTreeMap<String, Arc<[u8]>>);

impl MemoryFiles {
    /// The one spelling of a path: with `/` between its steps, no `.`, and `..` only at its start.
    pub fn key(path: &Path) -> String {
        path_clean::clean(path).to_string_lossy().replace('\\', "/")
    }

    pub fn insert(&mut self, path: &Path, bytes: Arc<[u8]>) {
        self.0.insert(MemoryFiles::key(path), bytes);
    }

    pub fn remove(&mut self, path: &Path) {
        self.0.remove(&MemoryFiles::key(path));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(path, bytes)| (&**path, &**bytes))
    }

    fn bytes(&self, path: &Path) -> io::Result<&Arc<[u8]>> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "the scene has no such file");
        self.0.get(&MemoryFiles::key(path)).ok_or_else(missing)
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
        let folder = MemoryFiles::key(folder);
        self.0
            .keys()
            .map(Path::new)
            .filter(|path| path.parent().map(MemoryFiles::key).as_ref() == Some(&folder))
            .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_in_memory_is_found_by_any_spelling_of_its_path() {
        let mut files = MemoryFiles::default();
        for path in ["./a.svg", "parts/b.toml", "../c.csv"] {
            files.insert(Path::new(path), path.as_bytes().into());
        }
        for path in ["a.svg", "race/../parts//b.toml", "parts/../../c.csv"] {
            assert!(files.size(Path::new(path)).is_ok(), "{path}");
        }
        assert!(files.size(Path::new("c.csv")).is_err());
        assert_eq!(files.list(Path::new("")), ["a.svg"]);
        assert_eq!(files.list(Path::new("./parts/")), ["b.toml"]);
    }
}
