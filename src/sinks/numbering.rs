//! The names of numbered frames.

use std::path::{Path, PathBuf};

/// How the files of a sequence are named.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbering {
    pub folder: PathBuf,
    pub prefix: String,
    /// The least number of digits; `None` for a single still, which has no number.
    pub digits: Option<usize>,
    pub suffix: String,
}

impl Numbering {
    pub fn in_folder(folder: PathBuf) -> Numbering {
        Numbering {
            folder,
            prefix: "frame_".to_owned(),
            digits: Some(5),
            suffix: ".png".to_owned(),
        }
    }

    pub fn path(&self, number: u32) -> PathBuf {
        let number = self
            .digits
            .map_or_else(String::new, |digits| format!("{number:0digits$}"));
        self.folder
            .join(format!("{}{number}{}", self.prefix, self.suffix))
    }

    /// The number of the frame that has this very path.
    pub fn number_of(&self, path: &Path) -> Option<u32> {
        let name = path.file_name()?.to_str()?;
        let number = name
            .strip_prefix(&self.prefix)?
            .strip_suffix(&self.suffix)?
            .parse()
            .ok()?;
        (self.path(number).file_name() == path.file_name()).then_some(number)
    }

    /// The numbers of the files in the folder that are named in this way.
    pub fn existing(&self) -> Vec<u32> {
        let entries = std::fs::read_dir(self.folder.join("."))
            .into_iter()
            .flatten();
        let mut numbers: Vec<u32> = entries
            .filter_map(|entry| self.number_of(&entry.ok()?.path()))
            .collect();
        numbers.sort_unstable();
        numbers
    }
}
