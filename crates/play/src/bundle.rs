//! A scene with all its files, as JSON that loads anywhere. A page holds one, and `web/src/project.ts` reads it.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use carom_base::error::{Error, Result};
use carom_media::files::MemoryFiles;
use carom_scene::{Cell, LoadOptions, Source};
use serde::{Deserialize, Serialize};

/// What a scene was loaded from.
#[derive(Clone)]
pub struct Inputs {
    pub source: Source,
    pub options: LoadOptions,
    /// The files that it names, by their paths from its folder.
    pub names: Vec<String>,
}

/// What a command has changed in a scene.
#[derive(Default, Serialize, Deserialize)]
pub struct Overrides {
    /// The seed is among them.
    settings: Vec<String>,
    cells: Vec<Cell>,
}

#[derive(Serialize)]
struct Bundle {
    format: u32,
    /// The scene's own file.
    entry: String,
    files: BTreeMap<String, Content>,
    overrides: Overrides,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Content {
    Text(String),
    Base64(String),
}

impl Overrides {
    pub fn into_options(self) -> LoadOptions {
        LoadOptions {
            settings: self.settings,
            cells: self.cells,
            ..LoadOptions::default()
        }
    }
}

impl Inputs {
    /// The name of the scene's own file, without the folders that lead to it.
    pub fn entry(&self) -> String {
        let name = Path::new(&self.source.name).file_name();
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn size_of_files(&self) -> u64 {
        let size = |name: &String| {
            self.source
                .files
                .size(&self.source.folder.join(name))
                .ok()?
        };
        self.names.iter().filter_map(size).sum()
    }

    /// Reads the files that the scene names. Their paths are from its folder.
    pub fn files_in_memory(&self) -> Result<MemoryFiles> {
        let mut files = MemoryFiles::default();
        for name in &self.names {
            let path = self.source.folder.join(name);
            let mut bytes = Vec::new();
            self.source
                .files
                .open(&path)
                .and_then(|mut file| file.read_to_end(&mut bytes))
                .map_err(|cause| Error::io("read", &path, cause))?;
            files.insert(Path::new(name), bytes.into());
        }
        Ok(files)
    }

    pub fn to_json(&self) -> Result<String> {
        let mut files: BTreeMap<String, Content> = self
            .files_in_memory()?
            .iter()
            .map(|(path, bytes)| {
                (
                    path.to_owned(),
                    Content::Base64(BASE64_STANDARD.encode(bytes)),
                )
            })
            .collect();
        files.insert(self.entry(), Content::Text(self.source.text.clone()));
        let bundle = Bundle {
            format: 1,
            entry: self.entry(),
            files,
            overrides: Overrides {
                settings: self.options.all_settings(),
                cells: self.options.cells.clone(),
            },
        };
        Ok(serde_json::json!(bundle).to_string())
    }
}
