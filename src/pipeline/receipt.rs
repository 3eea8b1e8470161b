//! Tells whether a file of a series is already there from the same scene and flags.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use carom_base::hash::Hasher64;
use carom_base::version::VERSION;
use carom_model::Scene;

use super::job::Options;

/// Beside the outputs.
const FOLDER: &str = ".carom";

pub struct Receipt<'a> {
    pub output: &'a Path,
    pub scene: &'a Scene,
    pub options: &'a Options,
}

impl Receipt<'_> {
    fn path(&self) -> Option<PathBuf> {
        let mut name = self.output.file_name()?.to_owned();
        name.push(".txt");
        Some(self.output.parent()?.join(FOLDER).join(name))
    }

    /// `None` if the output cannot be read.
    fn text(&self) -> Option<String> {
        let mut hash = Hasher64::default();
        std::io::copy(&mut File::open(self.output).ok()?, &mut hash).ok()?;
        let options = Options {
            resume: false,
            ..self.options.clone()
        };
        hash.update(format!("{options:?}").as_bytes());
        Some(format!(
            "{VERSION} {:032x} {:016x}\n",
            self.scene.report.fingerprint,
            hash.digest()
        ))
    }

    pub fn is_done(&self) -> bool {
        let written = self.path().and_then(|path| fs::read_to_string(path).ok());
        written.is_some() && written == self.text()
    }

    /// If this fails, the output is only rendered again.
    pub fn write(&self) -> Option<()> {
        let path = self.path()?;
        fs::create_dir_all(path.parent()?).ok()?;
        fs::write(path, self.text()?).ok()
    }
}
