//! The parts that shards leave, and joining them.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

use super::job::{Job, Report, all_finished};
use super::output::{Format, Output};
use super::selection::Shard;
use crate::encode::png::{self, Numbering};
use crate::encode::records::read_record;
use crate::encode::{DEFAULT_QUALITY, Written, files};
use crate::error::{Error, Result, describe_io};
use crate::sim::Record;

/// One shard's work on a single-file output: a file of data, and a receipt that is written after it.
pub struct Part {
    folder: PathBuf,
    shard: Shard,
    frames: Range<u32>,
    /// False where there is only a receipt: for sound, and for a shard with no frames.
    has_data: bool,
    expected: Receipt,
}

#[derive(Clone, Serialize, Deserialize)]
struct Receipt {
    fingerprint: String,
    flags: String,
    /// Of the data.
    hash: String,
}

fn parts_folder(output: &Output) -> PathBuf {
    let mut name = output.path.clone().into_os_string();
    name.push(".parts");
    name.into()
}

impl Part {
    pub fn new(job: &Job, output: &Output, shard: Shard) -> Part {
        let frames = shard.share(&job.frames);
        let clip = &job.clip;
        let quality = clip.quality.unwrap_or(DEFAULT_QUALITY);
        let max_size = clip.max_size.map(|bytes| format!(" --max-size {bytes}"));
        let flags = format!(
            "--frames {}-{} --loops {} --quality {quality}{}",
            job.frames.start,
            job.frames.end - 1,
            clip.loops,
            max_size.unwrap_or_default()
        );
        let expected = Receipt {
            fingerprint: clip.fingerprint.clone(),
            flags,
            hash: String::new(),
        };
        Part {
            folder: parts_folder(output),
            shard,
            has_data: !frames.is_empty() && output.format != Format::Wav,
            frames,
            expected,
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

    /// The number of shards that a file with this name is one of.
    fn count_in_name(name: &str) -> Option<u32> {
        name.split_once("-of-")?
            .1
            .split_once('.')?
            .0
            .parse()
            .ok()
            .filter(|count| (1..=Shard::MAX_COUNT).contains(count))
    }

    fn hash(&self) -> io::Result<String> {
        let mut hash = Xxh3::new();
        if self.has_data {
            let mut file = BufReader::with_capacity(1 << 20, File::open(self.path())?);
            while let chunk @ [_, ..] = file.fill_buf()? {
                let length = chunk.len();
                hash.update(chunk);
                file.consume(length);
            }
        }
        Ok(format!(
            "{:04}:{:032x}",
            self.shard.number,
            hash.digest128()
        ))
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
        if self.hash().map_err(unreadable)? == receipt.hash {
            Ok(())
        } else {
            Err("is damaged".to_owned())
        }
    }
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

impl Job<'_> {
    /// The error says what is wrong with the file of frame `number`.
    pub(super) fn check_frame(&self, names: &Numbering, number: u32) -> Result<(), String> {
        let stamp = png::read_stamp(&names.path(number), true).map_err(unreadable)?;
        compare_fingerprints(
            &stamp.ok_or("was not written by carom")?,
            &png::stamp(&self.clip, number),
        )
    }

    /// Assembles every output from its parts. Nothing is written unless all are sound.
    pub fn join(&self, progress: &dyn Fn(u32, u32)) -> Result<Vec<Report>> {
        progress(0, self.clip.frames);
        let (parts, faults): (Vec<_>, Vec<_>) = self
            .outputs
            .iter()
            .map(|output| self.survey(output))
            .unzip();
        let faults = faults.concat();
        if !faults.is_empty() {
            let more = if faults.len() > 100 {
                format!("\nand {} more", faults.len() - 100)
            } else {
                String::new()
            };
            let message = format!(
                "cannot join {}:\n{}{more}",
                self.source.scene.name,
                faults[..faults.len().min(100)].join("\n")
            );
            return Err(Error::failed(message).hint(
                "run the shards again with `--resume`, and the same scene and flags as `join`",
            ));
        }
        let sound = match self.mixer()? {
            Some(mixer) => self.finish_sound(
                Some(mixer),
                &mut self.source.world(Record {
                    cues: true,
                    ..Record::default()
                }),
            )?,
            None => None,
        };
        let join = |(output, parts): (&Output, Vec<Part>)| {
            let sound = sound.as_ref().filter(|_| self.needs_sound(output));
            let parts: Vec<(PathBuf, u32)> = parts
                .iter()
                .filter(|part| part.has_data)
                .map(|part| (part.path(), part.frames.len() as u32))
                .collect();
            let written = match (&output.format, sound) {
                (Format::Png(names), _) => {
                    self.remove_stale_frames(output)?;
                    self.frames
                        .clone()
                        .filter_map(|number| names.path(number).metadata().ok())
                        .map(|file| file.len())
                        .sum::<u64>()
                        .into()
                }
                (Format::Video(container), _) => container.join(
                    &self.clip,
                    &parts,
                    sound.map(|sound| sound.path()),
                    &output.path,
                )?,
                (_, Some(sound)) => self.write_wav(sound, &output.path)?,
                (_, None) => self.assemble(output, &parts, progress)?,
            };
            Ok(Report {
                path: output.path.clone(),
                frames: self.clip.frames,
                kept: 0,
                written,
            })
        };
        all_finished(self.outputs.iter().zip(parts).map(join))
    }

    fn assemble(
        &self,
        output: &Output,
        parts: &[(PathBuf, u32)],
        progress: &dyn Fn(u32, u32),
    ) -> Result<Written> {
        let mut assembler = self.assembler(output)?;
        let mut done = 0;
        for (path, frames) in parts {
            let failed = |cause| Error::io("read", path, cause);
            let mut file = BufReader::new(File::open(path).map_err(failed)?);
            (0..*frames)
                .try_for_each(|_| assembler.add(&read_record(&mut file).map_err(failed)?))?;
            done += frames;
            progress(done, self.clip.frames);
        }
        assembler.finish()
    }

    /// An output's parts, and a line for each that is not sound.
    fn survey(&self, output: &Output) -> (Vec<Part>, Vec<String>) {
        if let Format::Png(names) = &output.format {
            let check = |number| Some((number, self.check_frame(names, number).err()?));
            let faults: Vec<(u32, String)> = self
                .frames
                .clone()
                .into_par_iter()
                .filter_map(check)
                .collect();
            let describe = |run: &[(u32, String)]| {
                let (first, fault) = &run[0];
                let last = run[run.len() - 1].0;
                let others = if last > *first {
                    format!("; so too each up to frame {last}")
                } else {
                    String::new()
                };
                format!(
                    "frame {first} (`{}`) {fault}{others}",
                    names.path(*first).display()
                )
            };
            return (
                Vec::new(),
                faults
                    .chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1)
                    .map(describe)
                    .collect(),
            );
        }
        // The folder may also hold parts from when the work was split another way; the most complete set counts.
        let folder = parts_folder(output);
        let surveys = counts_in(&folder).into_iter().map(|count| {
            let parts: Vec<Part> = (1..=count)
                .map(|number| Part::new(self, output, Shard { number, count }))
                .collect();
            let describe = |part: &Part| {
                Some(format!(
                    "shard {}/{count} (`{}`) {}",
                    part.shard.number,
                    part.path().display(),
                    part.check().err()?
                ))
            };
            let faults: Vec<String> = parts.par_iter().filter_map(describe).collect();
            (parts, faults)
        });
        let best = surveys.min_by_key(|(parts, faults)| faults.len() * 1_000_000 / parts.len());
        best.unwrap_or_else(|| {
            (
                Vec::new(),
                vec![format!(
                    "`{}` is missing, or holds no parts",
                    folder.display()
                )],
            )
        })
    }
}

fn counts_in(folder: &Path) -> BTreeSet<u32> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| Part::count_in_name(entry.ok()?.file_name().to_str()?))
        .collect()
}
