//! The disk, as the core reads it.

use std::fs::File;
use std::io;
use std::path::Path;

use carom_media::files::{Files, OpenFile};

/// The file system.
#[derive(Debug)]
pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        Ok(Box::new(File::open(path)?))
    }

    fn size(&self, path: &Path) -> io::Result<Option<u64>> {
        let metadata = path.metadata()?;
        Ok(metadata.is_file().then_some(metadata.len()))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        // An empty path stands for the working directory.
        let entries = folder.join(".").read_dir().into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.path().is_file())
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect()
    }
}
