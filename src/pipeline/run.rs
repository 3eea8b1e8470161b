//! Renders a job's frames and sound to its outputs, or one shard of them to parts.

use rayon::prelude::*;
use std::ops::Range;
use std::path::Path;

use carom_base::error::{Result, despite_closed_pipe};
use carom_base::pixels::Frame;
use carom_encode::png::Compressor;
use carom_play::Listener;

use super::claim::Claim;
use super::job::{Job, Report};
use super::output::Output;
use super::parts::{ShardPart, check_frame};
use crate::disk::files::{self, Staged};
use crate::sinks::npz::Npz;
use crate::sinks::records::{RecordFile, RecordSink};
use crate::sinks::sequence::Sequence;
use crate::sinks::video::Video;
use crate::sinks::wav::Wav;
use crate::sinks::{Encoder, Numbering, Sink, Written};

/// An output while its frames are written.
struct Open<'a> {
    output: &'a Output,
    /// `None` if there is nothing to write but a receipt, or nothing at all.
    sink: Option<Box<dyn Sink + 'a>>,
    part: Option<ShardPart>,
    /// The frames that it has already, in order.
    kept: Vec<u32>,
}

impl Open<'_> {
    fn needs(&self, frame: u32) -> bool {
        self.sink.as_ref().is_some_and(|sink| sink.takes(frame))
            && self.kept.binary_search(&frame).is_err()
    }
}

impl Job<'_> {
    /// `progress` is told how many frames are done, out of how many.
    pub fn run(&self, progress: &(dyn Fn(u32, u32) + Sync)) -> Result<Vec<Report>> {
        let frames = self
            .shard
            .map_or(self.frames.clone(), |shard| shard.share(&self.frames));
        let mut claims = Vec::new();
        for names in self
            .outputs
            .iter()
            .filter_map(|output| output.numbering.as_ref())
        {
            if names.digits.is_some() {
                claims.push(Claim::new(&self.clip, names)?);
            }
        }
        let mut all_open = Vec::new();
        for output in &self.outputs {
            all_open.push(self.open(output, &frames)?);
        }
        let is_needed = |&frame: &u32| all_open.iter().any(|open| open.needs(frame));
        let mut wanted: Vec<u32> = frames.clone().filter(is_needed).collect();
        // Some warnings come only with the last frame, which a GIF may leave out.
        let has_records = |output: &Output| matches!(output.format.encoder, Encoder::Records(_));
        if self.outputs.iter().any(has_records)
            && wanted.last().is_some_and(|last| last + 1 < frames.end)
        {
            wanted.push(frames.end - 1);
        }
        let total = wanted.len() as u32;
        let mut done = 0;
        progress(done, total);
        let mut play = |listener: Option<Listener>| {
            self.source.play(
                &wanted,
                listener,
                |_| (),
                |batch, _| {
                    write_to_all(&mut all_open, batch)?;
                    done += batch.len() as u32;
                    progress(done, total);
                    Ok(())
                },
            )
        };
        // `join` mixes the sound of shards, in one piece.
        let (mut warnings, sound) = match self.shard {
            Some(_) => (play(None)?, None),
            None => self.with_sound(play)?,
        };
        let mut reports = Vec::new();
        for open in all_open {
            let finished = self.finish(open, frames.len() as u32, sound.as_ref().map(Staged::path));
            // An output whose reader has gone away does not keep the others from being finished.
            let Some(mut report) = despite_closed_pipe(finished)? else {
                continue;
            };
            report.written.warnings.append(&mut warnings);
            reports.push(report);
        }
        Ok(reports)
    }

    fn open<'a>(&'a self, output: &'a Output, frames: &Range<u32>) -> Result<Open<'a>> {
        if let Some(names) = &output.numbering {
            let paths = frames.clone().map(|number| names.path(number));
            files::remove_leftovers(files::folder_of(&names.path(0)), paths);
            let kept = if self.resume {
                self.frames_to_keep(names, frames)
            } else {
                Vec::new()
            };
            let sink = Sequence {
                clip: &self.clip,
                names,
                kept: kept.clone(),
                compressor: Compressor::new(!self.clip.background.is_opaque()),
                bytes: 0,
            };
            return Ok(Open {
                output,
                sink: Some(Box::new(sink)),
                part: None,
                kept,
            });
        }
        let part = self
            .shard
            .map(|shard| ShardPart::new(&self.clip, output, shard));
        let path = part.as_ref().map_or(output.path.clone(), ShardPart::path);
        if !self.is_swept {
            files::remove_leftovers_of(&path);
        }
        let mut open = Open {
            output,
            sink: None,
            part,
            kept: Vec::new(),
        };
        match &open.part {
            Some(part) if self.resume && part.check().is_ok() => {
                open.kept = frames.clone().collect()
            }
            Some(part) if !part.has_data => {}
            _ => open.sink = Some(self.single_file_sink(output, &path)?),
        }
        Ok(open)
    }

    fn frames_to_keep(&self, names: &Numbering, frames: &Range<u32>) -> Vec<u32> {
        let is_sound = |&number: &u32| check_frame(&self.clip, names, number).is_ok();
        frames.clone().into_par_iter().filter(is_sound).collect()
    }

    /// `path` is the output's own, or that of a shard's part.
    fn single_file_sink<'a>(
        &'a self,
        output: &'a Output,
        path: &Path,
    ) -> Result<Box<dyn Sink + 'a>> {
        let clip = &self.clip;
        Ok(match output.format.encoder {
            Encoder::Stills => unreachable!("stills have a numbering"),
            Encoder::Records(format) => {
                let assembler = match self.shard {
                    Some(_) => Box::new(RecordFile::new(path)?),
                    None => (format.assembler)(clip, path)?,
                };
                Box::new(RecordSink {
                    clip,
                    keeps: format.keeps,
                    packer: (format.packer)(clip)?,
                    records: Vec::new(),
                    assembler,
                })
            }
            Encoder::Video(container) => {
                let shortest_part = self.shard.map(|shard| clip.frames / shard.count);
                Box::new(Video::new(clip, container, shortest_part, path)?)
            }
            Encoder::Page => Box::new(self.page(output)),
            Encoder::Arrays => Box::new(Npz::new(
                self.source,
                self.frames.clone(),
                &self.arrays,
                path,
            )?),
            Encoder::Sound => Box::new(Wav { path: &output.path }),
        })
    }

    fn finish(&self, open: Open, frames: u32, sound: Option<&Path>) -> Result<Report> {
        let Open {
            output,
            sink,
            part,
            kept,
        } = open;
        let mut written = match sink {
            Some(sink) => sink.finish(sound.filter(|_| self.needs_sound(output)))?,
            None => Written::default(),
        };
        if let Some(part) = &part
            && kept.is_empty()
        {
            part.seal()?;
        }
        if self.shard.is_none() {
            self.remove_stale_frames(output)?;
            written.warnings.extend(self.silence_warning(output));
        }
        Ok(Report {
            path: part.map_or(output.path.clone(), |part| part.path()),
            frames,
            kept: kept.len() as u32,
            written,
        })
    }
}

/// The error is that of the first output that has one, however the threads run.
fn write_to_all(all_open: &mut [Open], batch: &[Frame]) -> Result<()> {
    let sinks = all_open
        .par_iter_mut()
        .filter_map(|open| open.sink.as_mut());
    let results: Vec<Result<()>> = sinks.map(|sink| sink.write(batch)).collect();
    results.into_iter().collect()
}
