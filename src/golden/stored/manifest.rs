//! What a golden of either format says, and why one cannot be used.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use carom_base::error::describe_io;
use carom_play::hashing::{Hashes, Hashing, Snapshot};
use carom_scene::LoadOptions;

use serde::{Deserialize, Serialize};

/// It holds TOML, but is not named so: it would be taken for a scene.
pub const SUMMARY: &str = "golden.txt";
/// How that file begins, in every format.
pub const HEADING: &str = "# A carom golden.";

pub struct Manifest {
    /// The version that wrote it.
    pub carom: String,
    pub size: (u32, u32),
    /// The frames that have pictures.
    pub pictures: Vec<u32>,
    pub frames: Vec<Hashes>,
    pub hashing: Hashing,
    /// `None` if the golden does not say what it was made from.
    pub origin: Option<Origin>,
}

/// What a golden was made from.
#[derive(Serialize, Deserialize)]
pub struct Origin {
    /// The scene, with plain line endings. It has a file of its own.
    #[serde(skip)]
    pub text: String,
    pub seed: Option<i64>,
    pub settings: Vec<String>,
    pub scale: f64,
    pub fps: f64,
    /// The files that the scene names, each with a hash.
    pub files: Vec<(String, u64)>,
    /// By frame.
    pub states: Vec<(u32, Snapshot)>,
}

impl Origin {
    /// A state keeps this many bodies, and as many obstacles.
    pub const MAX_ITEMS: usize = 10_000;

    pub fn options(&self) -> LoadOptions {
        LoadOptions {
            seed: self.seed,
            settings: self.settings.clone(),
            ..LoadOptions::default()
        }
    }
}

/// Why a golden, or one of its files, cannot be used.
#[derive(Clone, Debug)]
pub enum Flaw {
    Missing,
    Damaged(String),
    /// Updating would not be the cure, and might lose something.
    Untouchable(String),
}

impl Flaw {
    pub fn damaged(path: &Path, cause: impl std::fmt::Display) -> Flaw {
        Flaw::Damaged(format!("`{}` is damaged: {cause}", path.display()))
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>, Flaw> {
    match fs::read(path) {
        Ok(bytes) if bytes.starts_with(b"version https://git-lfs") => Err(Flaw::Damaged(format!(
            "`{}` is a Git LFS pointer, not the file itself: run `git lfs pull`",
            path.display()
        ))),
        Ok(bytes) => Ok(bytes),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(Flaw::Missing)
        }
        Err(cause) => Err(Flaw::Untouchable(format!(
            "`{}` cannot be read: {}",
            path.display(),
            describe_io(&cause)
        ))),
    }
}

/// Gives a text the same bytes however git checked it out.
pub fn plain_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}
