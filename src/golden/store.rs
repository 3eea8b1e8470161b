//! Goldens on disk.

use serde::{Deserialize, Serialize};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::hashes::Hashes;
use crate::encode::Numbering;
use crate::encode::files::{self, Prepared};
use crate::error::{Error, Result, describe_io};
use crate::frame::Frame;
use crate::scene::SceneFile;

const FORMAT: u32 = 1;
/// It holds TOML, but is not named so: it would be taken for a scene.
pub const MANIFEST: &str = "golden.txt";
pub const HEADING: &str =
    "# A carom golden. Each frame has a hash of its pixels and a hash of its motion.";
const LFS_POINTER: &str = "is a Git LFS pointer, not the file itself: run `git lfs pull`";

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// The version that wrote it.
    pub carom: String,
    /// The scene file, relative to this folder. It says whose golden this is, and is never compared.
    #[serde(default)]
    scene: String,
    pub width: u32,
    pub height: u32,
    /// The frames that have pictures.
    pub pictures: Vec<u32>,
    pub frames: Vec<Hashes>,
}

/// Why a golden, or one of its pictures, cannot be used.
#[derive(Clone, Debug)]
pub enum Flaw {
    Missing,
    Damaged(String),
    /// Updating would not be the cure, and might lose something.
    Untouchable(String),
}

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
        let text = fs::read_to_string(self.folder.join(MANIFEST)).ok()?;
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
            Err(Flaw::Missing) => Vec::new(),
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
        let path = self.folder.join(MANIFEST);
        let bytes = read(&path)?;
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}');
        let damaged =
            |cause: &str| Flaw::Damaged(format!("`{}` is damaged: {cause}", path.display()));
        if text.contains("\n<<<<<<<") {
            return Err(damaged("it has merge conflict markers"));
        }
        let Header { format, carom } =
            toml::from_str(text).map_err(|cause| damaged(cause.message()))?;
        if format > FORMAT {
            let writer = carom.unwrap_or_default();
            let path = path.display();
            let ours = format!("carom {} reads format {FORMAT}", crate::version::VERSION);
            return Err(Flaw::Untouchable(format!(
                "`{path}` needs a newer carom: it is format {format}, from carom {writer}, and {ours}"
            )));
        }
        let manifest: Manifest = toml::from_str(text).map_err(|cause| damaged(cause.message()))?;
        if manifest.frames.is_empty() || format != FORMAT {
            Err(damaged("it lists no frames, or has no known format"))
        } else {
            Ok(manifest)
        }
    }

    pub fn picture(&self, frame: u32) -> Result<Frame, Flaw> {
        let path = self.picture_path(frame);
        let decoded = image::load_from_memory_with_format(&read(&path)?, image::ImageFormat::Png);
        let picture = decoded
            .map_err(|cause| Flaw::Damaged(format!("`{}` is damaged: {cause}", path.display())))?
            .into_rgba8();
        // An optimiser may change the colour of pixels that cannot be seen.
        let pixels = picture
            .pixels()
            .map(|pixel| if pixel.0[3] == 0 { [0; 4] } else { pixel.0 })
            .collect();
        Ok(Frame {
            number: frame,
            width: picture.width(),
            height: picture.height(),
            pixels,
        })
    }

    /// Puts the `prepared` pictures and a new manifest in place, once all are written, and removes those of the
    /// previous pictures that are no longer kept.
    pub fn save(
        &self,
        scene: &SceneFile,
        size: (u32, u32),
        kept: &[u32],
        frames: Vec<Hashes>,
        mut prepared: Vec<Prepared>,
    ) -> Result<()> {
        let path = self.folder.join(MANIFEST);
        let previous = self.pictures();
        files::make_folder(&self.folder)?;
        let carom = crate::version::VERSION.to_owned();
        let scene = relative(&self.folder, &scene.path).unwrap_or_default();
        let manifest = Manifest {
            format: FORMAT,
            carom,
            scene,
            width: size.0,
            height: size.1,
            pictures: kept.to_vec(),
            frames,
        };
        let text = format!(
            "{HEADING}\n{}",
            toml::to_string_pretty(&manifest)
                .unwrap_or_default()
                .replace("\n    ", "\n")
        );
        if !fs::read_to_string(&path).is_ok_and(|old| old.lines().eq(text.lines())) {
            prepared.push(files::prepare(&path, text.as_bytes())?);
        }
        prepared
            .into_iter()
            .try_for_each(|file| file.commit().map(drop))?;
        previous
            .iter()
            .filter(|frame| !kept.contains(frame))
            .try_for_each(|&frame| remove(&self.picture_path(frame)))
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Flaw> {
    match fs::read(path) {
        Ok(bytes) if bytes.starts_with(b"version https://git-lfs") => {
            Err(Flaw::Damaged(format!("`{}` {LFS_POINTER}", path.display())))
        }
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
