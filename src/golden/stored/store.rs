//! A golden's folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use carom_base::error::{Error, Result};
use carom_base::pixels::Frame;

use super::format1;
use super::format2::{self, DATA, FORMAT, SCENE};
use super::manifest::{Flaw, Manifest, SUMMARY, plain_text, read};
use crate::disk::SceneFile;
use crate::disk::files::{self, Prepared};
use crate::sinks::Numbering;

use serde::Deserialize;

/// One scene's folder.
pub struct Golden {
    pub folder: PathBuf,
}

impl Golden {
    /// The golden of `file` below `root`. A scene that has one under a longer name, from a run over a folder above
    /// it, keeps that one. It also takes the longer name if the short one belongs to a scene in such a folder.
    pub fn of(root: &Path, file: &SceneFile) -> Golden {
        let folders = file
            .path
            .ancestors()
            .skip(file.name.iter().count())
            .filter_map(Path::file_name);
        let longer = folders.scan(file.name.clone(), |name, folder| {
            *name = Path::new(folder).join(&*name);
            Some(name.clone())
        });
        let mut candidates = [file.name.clone()]
            .into_iter()
            .chain(longer)
            .map(|name| Golden {
                folder: root.join(name),
            });
        let path = file.path.canonicalize().ok();
        let own = candidates.find(|golden| path.is_some() && golden.scene() == path);
        let short = Golden {
            folder: root.join(&file.name),
        };
        let below_namesake = || {
            let namesake = short.scene()?;
            let path = path?;
            let folder = namesake.ancestors().nth(file.name.iter().count())?;
            path.starts_with(folder).then(|| Golden {
                folder: root.join(SceneFile::below(folder, &path).name),
            })
        };
        own.or_else(below_namesake).unwrap_or(short)
    }

    /// The scene that it was made from, if that still exists. It is found even in a manifest that cannot be used.
    pub fn scene(&self) -> Option<PathBuf> {
        let text = fs::read_to_string(self.folder.join(SUMMARY)).ok()?;
        let line: toml::Table = text
            .lines()
            .find(|line| line.starts_with("scene = "))?
            .parse()
            .ok()?;
        let path = self.folder.join(line.get("scene")?.as_str()?);
        path.canonicalize()
            .ok()
            .filter(|found| found.is_file() && path.file_stem() == self.folder.file_name())
    }

    /// The frames that it has pictures of, by its manifest or, if that is damaged, by their names.
    pub fn pictures(&self) -> Vec<u32> {
        match self.manifest() {
            Ok(manifest) => manifest.pictures,
            Err(_) if !self.folder.join(SUMMARY).exists() => Vec::new(),
            Err(_) => Numbering::in_folder(self.folder.clone()).existing(),
        }
    }

    pub fn picture_path(&self, frame: u32) -> PathBuf {
        Numbering::in_folder(self.folder.clone()).path(frame)
    }

    pub fn manifest(&self) -> Result<Manifest, Flaw> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
            carom: Option<String>,
        }
        let path = self.folder.join(SUMMARY);
        let bytes = match read(&path) {
            Err(Flaw::Missing)
                if !Numbering::in_folder(self.folder.clone())
                    .existing()
                    .is_empty()
                    || self.folder.join(DATA).exists() =>
            {
                return Err(Flaw::Damaged(format!(
                    "`{}` is missing, so the golden is half-written",
                    path.display()
                )));
            }
            outcome => outcome?,
        };
        let text = plain_text(&String::from_utf8_lossy(&bytes));
        if text.contains("\n<<<<<<<") {
            return Err(Flaw::damaged(&path, "it has merge conflict markers"));
        }
        let Header { format, carom } =
            toml::from_str(&text).map_err(|cause| Flaw::damaged(&path, cause.message()))?;
        match format {
            0 => Err(Flaw::damaged(&path, "it has no known format")),
            1 => format1::read(&text).map_err(|cause| Flaw::damaged(&path, cause)),
            FORMAT => format2::read(&self.folder, &text),
            _ => {
                let writer = carom.unwrap_or_default();
                let ours = format!(
                    "carom {} reads format {FORMAT}",
                    carom_base::version::VERSION
                );
                Err(Flaw::Untouchable(format!(
                    "`{}` needs a newer carom: it is format {format}, from carom {writer}, and {ours}",
                    path.display()
                )))
            }
        }
    }

    pub fn picture(&self, frame: u32) -> Result<Frame, Flaw> {
        let path = self.picture_path(frame);
        let decoded = image::load_from_memory_with_format(&read(&path)?, image::ImageFormat::Png);
        let picture = decoded
            .map_err(|cause| Flaw::damaged(&path, cause))?
            .into_rgba8();
        // An optimiser may change the colour of pixels that cannot be seen.
        let mut stored = Frame::blank(picture.dimensions());
        stored.number = frame;
        for (pixel, read) in stored.pixels_mut().iter_mut().zip(picture.pixels()) {
            *pixel = if read.0[3] == 0 { [0; 4] } else { read.0 };
        }
        Ok(stored)
    }

    /// From this folder, which must exist, to a scene; empty if there is none.
    pub fn way_to(&self, scene: &SceneFile) -> String {
        relative(&self.folder, &scene.path).unwrap_or_default()
    }

    /// Puts the `prepared` pictures and the `other` files in place, once all are written, and removes those of the
    /// previous pictures that are not `kept`. A file that is as it should be is left alone.
    pub fn save(
        &self,
        mut prepared: Vec<Prepared>,
        other: impl IntoIterator<Item = (&'static str, Vec<u8>)>,
        kept: &[u32],
    ) -> Result<()> {
        let previous = self.pictures();
        for (name, bytes) in other {
            let path = self.folder.join(name);
            if !fs::read(&path).is_ok_and(|old| old == bytes) {
                prepared.push(files::prepare(&path, &bytes)?);
            }
        }
        prepared
            .into_iter()
            .try_for_each(|file| file.commit().map(drop))?;
        previous
            .iter()
            .filter(|frame| !kept.contains(frame))
            .try_for_each(|&frame| remove(&self.picture_path(frame)))
    }

    /// The files that carom wrote, with the summary last.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self
            .pictures()
            .into_iter()
            .map(|frame| self.picture_path(frame))
            .collect();
        if self.folder.join(DATA).exists() {
            paths.extend([SCENE, DATA].map(|name| self.folder.join(name)));
        }
        paths.push(self.folder.join(SUMMARY));
        paths
    }

    /// Writes the files of another golden here, as the golden of `scene`.
    pub fn adopt(&self, other: &Golden, scene: &SceneFile) -> Result<()> {
        files::make_folder(&self.folder)?;
        let mut prepared = Vec::new();
        for path in other.own_files() {
            let mut bytes = fs::read(&path).map_err(|cause| Error::io("read", &path, cause))?;
            if path.ends_with(SUMMARY) {
                let way = format!("scene = {}", toml::Value::from(self.way_to(scene)));
                let text = plain_text(&String::from_utf8_lossy(&bytes));
                let lines = text.lines().map(|line| {
                    if line.starts_with("scene = ") {
                        &way
                    } else {
                        line
                    }
                });
                bytes = lines
                    .flat_map(|line| [line, "\n"])
                    .collect::<String>()
                    .into_bytes();
            }
            prepared.push(files::prepare(
                &self.folder.join(path.file_name().unwrap_or_default()),
                &bytes,
            )?);
        }
        prepared
            .into_iter()
            .try_for_each(|file| file.commit().map(drop))
    }
}

pub fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).or_else(|cause| {
        if cause.kind() == ErrorKind::NotFound {
            Ok(())
        } else {
            Err(Error::io("remove", path, cause))
        }
    })
}

/// The way from a folder to a file, with `/` on every system.
fn relative(folder: &Path, file: &Path) -> Option<String> {
    let folder = folder.canonicalize().ok()?;
    let file = files::folder_of(file)
        .canonicalize()
        .ok()?
        .join(file.file_name()?);
    let shared = folder.iter().zip(&file).take_while(|(a, b)| a == b).count();
    let steps: Option<Vec<&str>> = folder
        .iter()
        .skip(shared)
        .map(|_| Some(".."))
        .chain(file.iter().skip(shared).map(|step| step.to_str()))
        .collect();
    Some(steps.filter(|_| shared > 0 && file.is_file())?.join("/"))
}
