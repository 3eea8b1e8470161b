//! The parts that shards leave, and telling whether they are whole.

use carom_base::error::{Error, Result, describe_io};
use carom_encode::{Clip, DEFAULT_QUALITY, png};

use super::output::Output;
use super::selection::Shard;
use crate::disk::files;
use crate::sinks::{Encoder, Numbering, sequence};

use carom_base::hash::Hasher128;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// One shard's work on a single-file output: a file of data, and a receipt that is written after it.
pub struct ShardPart {
    folder: PathBuf,
    pub shard: Shard,
    pub frames: Range<u32>,
    /// False where there is only a receipt: for sound, and for a shard with no frames.
    pub has_data: bool,
    expected: Receipt,
}

#[derive(Clone, Serialize, Deserialize)]
struct Receipt {
    fingerprint: String,
    flags: String,
    /// Parts from ffmpeg and from the built-in encoder cannot be joined.
    #[serde(default)]
    is_without_ffmpeg: bool,
    /// The hash of the part's data.
    hash: String,
}

pub fn parts_folder(output: &Output) -> PathBuf {
    let mut name = output.path.clone().into_os_string();
    name.push(".parts");
    name.into()
}

impl ShardPart {
    pub fn new(clip: &Clip, output: &Output, shard: Shard) -> ShardPart {
        let all = clip.first..clip.first + clip.frames;
        let frames = shard.share(&all);
        let quality = clip.quality.unwrap_or(DEFAULT_QUALITY);
        let mut flags = format!(
            "--frames {}-{} --loops {} --quality {quality}",
            all.start,
            all.end - 1,
            clip.loops
        );
        flags.extend(clip.max_size.map(|bytes| format!(" --max-size {bytes}")));
        flags.extend(clip.is_draft.then_some(" --draft"));
        let has_pictures = match output.format.encoder {
            Encoder::Stills | Encoder::Records(_) | Encoder::Video(_) => true,
            Encoder::Sound | Encoder::Page | Encoder::Arrays => false,
        };
        ShardPart {
            folder: parts_folder(output),
            shard,
            has_data: has_pictures && !frames.is_empty(),
            frames,
            expected: Receipt {
                fingerprint: clip.fingerprint.clone(),
                flags,
                is_without_ffmpeg: output.format.is_without_ffmpeg(),
                hash: String::new(),
            },
        }
    }

    /// The data, if there is any, else the receipt.
    pub fn path(&self) -> PathBuf {
        self.file(if self.has_data { "part" } else { "json" })
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.folder.join(format!(
            "{:04}-of-{:04}.{extension}",
            self.shard.number, self.shard.count
        ))
    }

    fn hash(&self) -> io::Result<String> {
        let mut hash = Hasher128::default();
        if self.has_data {
            let mut file = BufReader::with_capacity(1 << 20, File::open(self.path())?);
            while let chunk @ [_, ..] = file.fill_buf()? {
                let length = chunk.len();
                hash.update(chunk);
                file.consume(length);
            }
        }
        Ok(format!("{:04}:{:032x}", self.shard.number, hash.digest()))
    }

    /// Marks the data as complete.
    pub fn seal(&self) -> Result<()> {
        let hash = self
            .hash()
            .map_err(|cause| Error::io("read", &self.path(), cause))?;
        let receipt = serde_json::to_string_pretty(&Receipt {
            hash,
            ..self.expected.clone()
        })
        .unwrap_or_default();
        files::write(&self.file("json"), receipt.as_bytes()).map(drop)
    }

    /// The error says what is wrong with it, as in "is missing".
    pub fn check(&self) -> Result<(), String> {
        let receipt = fs::read(self.file("json")).map_err(unreadable)?;
        let receipt: Receipt =
            serde_json::from_slice(&receipt).map_err(|_| "is damaged".to_owned())?;
        compare_fingerprints(&receipt.fingerprint, &self.expected.fingerprint)?;
        if receipt.flags != self.expected.flags {
            return Err(format!(
                "was made with other flags (`{}`, not `{}`)",
                receipt.flags, self.expected.flags
            ));
        }
        match (receipt.is_without_ffmpeg, self.expected.is_without_ffmpeg) {
            (true, false) => {
                return Err(
                    "was made without ffmpeg, which all shards must have, or none".to_owned(),
                );
            }
            (false, true) => {
                return Err(
                    "was made with ffmpeg, which `join` and all other shards then need too"
                        .to_owned(),
                );
            }
            _ => {}
        }
        if self.hash().map_err(unreadable)? == receipt.hash {
            Ok(())
        } else {
            Err("is damaged".to_owned())
        }
    }
}

/// The numbers of shards that the files in a folder of parts were made with.
pub fn shard_counts(folder: &Path) -> BTreeSet<u32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| count_in_name(entry.file_name().to_str()?))
        .collect()
}

fn count_in_name(name: &str) -> Option<u32> {
    let (_, rest) = name.split_once("-of-")?;
    let (count, _) = rest.split_once('.')?;
    count
        .parse()
        .ok()
        .filter(|count| (1..=Shard::MAX_COUNT).contains(count))
}

/// The error says what is wrong with the file of frame `number`.
pub fn check_frame(clip: &Clip, names: &Numbering, number: u32) -> Result<(), String> {
    let stamp = sequence::stamp_of(&names.path(number), true).map_err(unreadable)?;
    compare_fingerprints(
        &stamp.ok_or("was not written by carom")?,
        &png::stamp(clip, number),
    )
}

fn unreadable(cause: io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound => "is missing".to_owned(),
        io::ErrorKind::PermissionDenied => format!("cannot be read: {}", describe_io(&cause)),
        _ => "is damaged".to_owned(),
    }
}

/// Both read "VERSION scene HASH scale SCALE", and a frame's goes on "frame NUMBER".
fn compare_fingerprints(found: &str, expected: &str) -> Result<(), String> {
    let words = found
        .split(' ')
        .chain(std::iter::repeat("?"))
        .zip(expected.split(' '));
    match words
        .enumerate()
        .find(|(_, (found, expected))| found != expected)
    {
        None => Ok(()),
        Some((0, (found, expected))) => Err(format!(
            "is from another carom version ({found}, not {expected})"
        )),
        Some((4, (found, expected))) => Err(format!(
            "was made with other flags (`--scale {found}`, not `--scale {expected}`)"
        )),
        Some((6, _)) => Err("holds another frame".to_owned()),
        Some(_) => Err("is from another scene, or another `--seed` or `--set`".to_owned()),
    }
}
