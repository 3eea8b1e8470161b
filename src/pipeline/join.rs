//! Assembles outputs from the parts that shards have left.

use rayon::prelude::*;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use carom_base::error::{Error, Result, despite_closed_pipe};
use carom_encode::record::read_record;

use super::job::{Job, Report};
use super::output::Output;
use super::parts::{ShardPart, check_frame, parts_folder, shard_counts};
use super::selection::Shard;
use crate::disk::files::{self, Staged};
use crate::sinks::records::RecordFormat;
use crate::sinks::wav::Wav;
use crate::sinks::{Encoder, Numbering, Sink, Written};

const MAX_FAULTS_SHOWN: usize = 100;

/// An output's parts, and a line for each that is not sound.
#[derive(Default)]
struct Survey {
    parts: Vec<ShardPart>,
    faults: Vec<String>,
}

impl Job<'_> {
    /// Nothing is written unless all the parts are sound.
    pub fn join(&self, progress: &dyn Fn(u32, u32)) -> Result<Vec<Report>> {
        progress(0, self.clip.frames);
        let (outputs, surveys): (Vec<Output>, Vec<Survey>) = self
            .outputs
            .iter()
            .map(|output| self.as_sharded(output))
            .unzip();
        self.refuse_faults(&surveys)?;
        let ((), sound) = self.with_sound(|listener| {
            listener.map_or(Ok(()), |listener| self.source.listen(listener))
        })?;
        let mut reports = Vec::new();
        for (output, survey) in outputs.iter().zip(surveys) {
            let sound = sound
                .as_ref()
                .map(Staged::path)
                .filter(|_| self.needs_sound(output));
            let joined = self.join_output(output, &survey.parts, sound, progress);
            let Some(mut written) = despite_closed_pipe(joined)? else {
                continue;
            };
            written.warnings.extend(self.silence_warning(output));
            reports.push(Report {
                path: output.path.clone(),
                frames: self.clip.frames,
                kept: 0,
                written,
            });
        }
        Ok(reports)
    }

    fn refuse_faults(&self, surveys: &[Survey]) -> Result<()> {
        let faults: Vec<&String> = surveys.iter().flat_map(|survey| &survey.faults).collect();
        if faults.is_empty() {
            return Ok(());
        }
        let mut message = format!("cannot join {}:", self.source.scene.name);
        for fault in faults.iter().take(MAX_FAULTS_SHOWN) {
            message += &format!("\n{fault}");
        }
        if faults.len() > MAX_FAULTS_SHOWN {
            message += &format!("\nand {} more", faults.len() - MAX_FAULTS_SHOWN);
        }
        let hint = "run the shards again with `--resume`, and the same scene and flags as `join`";
        Err(Error::failed(message).hint(hint))
    }

    fn join_output(
        &self,
        output: &Output,
        parts: &[ShardPart],
        sound: Option<&Path>,
        progress: &dyn Fn(u32, u32),
    ) -> Result<Written> {
        files::remove_leftovers_of(&output.path);
        let with_data = parts.iter().filter(|part| part.has_data);
        let parts: Vec<(PathBuf, u32)> = with_data
            .map(|part| (part.path(), part.frames.len() as u32))
            .collect();
        match output.format.encoder {
            Encoder::Stills => {
                self.remove_stale_frames(output)?;
                let found = self
                    .frames
                    .clone()
                    .filter_map(|number| output.file(number).metadata().ok());
                Ok(found.map(|file| file.len()).sum::<u64>().into())
            }
            Encoder::Records(format) => {
                self.assemble(format, &output.path, &parts, sound, progress)
            }
            Encoder::Video(container) => container.join(&self.clip, &parts, sound, &output.path),
            Encoder::Page => Box::new(self.page(output)).finish(None),
            Encoder::Arrays => Err(Job::unsharded(output)),
            Encoder::Sound => Box::new(Wav { path: &output.path }).finish(sound),
        }
    }

    fn assemble(
        &self,
        format: RecordFormat,
        target: &Path,
        parts: &[(PathBuf, u32)],
        sound: Option<&Path>,
        progress: &dyn Fn(u32, u32),
    ) -> Result<Written> {
        let mut assembler = (format.assembler)(&self.clip, target)?;
        let mut done = 0;
        for (path, frames) in parts {
            let failed = |cause| Error::io("read", path, cause);
            let mut file = BufReader::new(File::open(path).map_err(failed)?);
            let mut record = Vec::new();
            for _ in (done..done + frames).filter(|&index| (format.keeps)(&self.clip, index)) {
                read_record(&mut file, &mut record).map_err(failed)?;
                assembler.add(&record)?;
            }
            done += frames;
            progress(done, self.clip.frames);
        }
        assembler.finish(sound)
    }

    /// An output as its shards have made it, since they may have had no ffmpeg.
    fn as_sharded(&self, output: &Output) -> (Output, Survey) {
        let formats = [output.format]
            .into_iter()
            .chain(output.format.without_ffmpeg());
        let surveyed = formats.map(|format| {
            let output = Output {
                format,
                ..output.clone()
            };
            let survey = self.survey(&output);
            (output, survey)
        });
        surveyed
            .min_by_key(|(_, survey)| survey.faults.len())
            .expect("it has a format")
    }

    fn survey(&self, output: &Output) -> Survey {
        if let Some(names) = &output.numbering {
            return Survey {
                parts: Vec::new(),
                faults: self.faulty_frames(names),
            };
        }
        // The folder may also hold parts from when the work was split another way; the most complete set counts.
        let folder = parts_folder(output);
        let surveys = shard_counts(&folder)
            .into_iter()
            .map(|count| self.survey_parts(output, count));
        let best =
            surveys.min_by_key(|survey| survey.faults.len() * 1_000_000 / survey.parts.len());
        best.unwrap_or_else(|| Survey {
            parts: Vec::new(),
            faults: vec![format!(
                "`{}` is missing, or holds no parts",
                folder.display()
            )],
        })
    }

    fn survey_parts(&self, output: &Output, count: u32) -> Survey {
        let part = |number| ShardPart::new(&self.clip, output, Shard { number, count });
        let parts: Vec<ShardPart> = (1..=count).map(part).collect();
        let describe = |part: &ShardPart| {
            let fault = part.check().err()?;
            let number = part.shard.number;
            Some(format!(
                "shard {number}/{count} (`{}`) {fault}",
                part.path().display()
            ))
        };
        let faults = parts.par_iter().filter_map(describe).collect();
        Survey { parts, faults }
    }

    /// A line for each run of frames that have the same fault.
    fn faulty_frames(&self, names: &Numbering) -> Vec<String> {
        let check = |number| Some((number, check_frame(&self.clip, names, number).err()?));
        let faults: Vec<(u32, String)> = self
            .frames
            .clone()
            .into_par_iter()
            .filter_map(check)
            .collect();
        let mut lines = Vec::new();
        for run in faults.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1) {
            let (first, fault) = &run[0];
            let mut line = format!("frame {first} (`{}`) {fault}", names.path(*first).display());
            if let [_, .., (last, _)] = run {
                line += &format!("; so too each up to frame {last}");
            }
            lines.push(line);
        }
        lines
    }
}
