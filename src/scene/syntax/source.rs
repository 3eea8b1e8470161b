//! The text of a scene.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, describe_io, printable};

const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug)]
pub struct Source {
    /// For messages.
    pub name: String,
    /// What paths in the scene are relative to.
    pub folder: PathBuf,
    pub text: String,
}

impl Source {
    pub fn from_file(path: &Path) -> Result<Source> {
        let name = printable(path.display());
        let file = std::fs::File::open(path).map_err(|cause| unreadable(&name, &cause))?;
        if file
            .metadata()
            .is_ok_and(|metadata| metadata.len() > MAX_BYTES)
        {
            return Err(too_large(&name));
        }
        Ok(Source {
            folder: path.parent().unwrap_or(path).to_owned(),
            ..Source::from_reader(&name, file)?
        })
    }

    pub fn from_reader(name: &str, reader: impl Read) -> Result<Source> {
        let mut bytes = Vec::new();
        reader
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| unreadable(name, &cause))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(too_large(name));
        }
        let mut text = decode(bytes).map_err(|line| {
            Error::input(format!("`{name}` is not UTF-8 text, from line {line} on"))
                .hint("save the scene as UTF-8")
        })?;
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        Ok(Source {
            name: name.to_owned(),
            folder: PathBuf::new(),
            text,
        })
    }
}

fn unreadable(name: &str, cause: &std::io::Error) -> Error {
    Error::input(format!("cannot read `{name}`: {}", describe_io(cause)))
}

fn too_large(name: &str) -> Error {
    Error::input(format!("`{name}` is larger than the limit of 64 MiB"))
        .hint("one table with a `count` makes many balls")
}

/// UTF-8, or UTF-16 with a byte order mark as PowerShell writes it. The error is the first bad line.
fn decode(bytes: Vec<u8>) -> Result<String, usize> {
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                error.as_bytes()[..error.utf8_error().valid_up_to()]
                    .split(|&byte| byte == b'\n')
                    .count()
            });
        }
    };
    char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit))
        .collect::<Result<_, _>>()
        .map_err(|_| 1)
}
