//! The text of a scene.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use carom_base::error::{Error, Result, describe_io, printable};
use carom_media::decode;
use carom_media::files::{Files, MemoryFiles};

const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug)]
pub struct Source {
    /// For messages.
    pub name: String,
    /// What paths in the scene are relative to.
    pub folder: PathBuf,
    pub text: String,
    /// Where the files that it names are read from.
    pub files: Arc<dyn Files>,
}

impl Source {
    /// A scene that names no other file.
    pub fn from_text(text: &str) -> Source {
        Source {
            name: "scene".to_owned(),
            folder: PathBuf::new(),
            text: text.to_owned(),
            files: Arc::new(MemoryFiles::default()),
        }
    }

    pub fn from_file(files: Arc<dyn Files>, path: &Path) -> Result<Source> {
        let name = printable(path.display());
        let file = files
            .open(path)
            .map_err(|cause| unreadable(&name, &cause))?;
        if files.size(path).is_ok_and(|size| size > Some(MAX_BYTES)) {
            return Err(too_large(&name));
        }
        Ok(Source {
            folder: path.parent().unwrap_or(path).to_owned(),
            ..Source::from_reader(files, &name, file)?
        })
    }

    pub fn from_reader(files: Arc<dyn Files>, name: &str, reader: impl Read) -> Result<Source> {
        let mut bytes = Vec::new();
        reader
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| unreadable(name, &cause))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(too_large(name));
        }
        let text = toml_text(&bytes).map_err(|line| {
            Error::input(format!("`{name}` is not UTF-8 text, from line {line} on"))
                .hint("save the scene as UTF-8")
        })?;
        Ok(Source {
            name: name.to_owned(),
            folder: PathBuf::new(),
            text,
            files,
        })
    }
}

/// The error is the first line that is not text.
pub fn toml_text(bytes: &[u8]) -> Result<String, usize> {
    let text = decode::text(bytes)?;
    Ok(if text.contains('\n') {
        text
    } else {
        text.replace('\r', "\n")
    })
}

fn unreadable(name: &str, cause: &std::io::Error) -> Error {
    Error::input(format!("cannot read `{name}`: {}", describe_io(cause)))
}

fn too_large(name: &str) -> Error {
    Error::input(format!("`{name}` is larger than the limit of 64 MiB"))
        .hint("one table with a `count` makes many balls")
}
