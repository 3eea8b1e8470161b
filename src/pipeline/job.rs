//! One scene and its outputs, checked before anything is written.

use std::ops::Range;

use carom_base::error::{Diagnostic, Error, Result};
use carom_encode::Clip;
use carom_play::arrays::ArrayKind;
use carom_play::{Animation, FrameSource, Listener, Lossy};

use super::clashes;
use super::output::Output;
use super::selection::{Selection, Shard};
use crate::disk::files;
use crate::disk::files::Staged;
use crate::sinks::page::Page;
use crate::sinks::wav::WavWriter;
use crate::sinks::{Encoder, Written, sequence};

const MAX_SOUND_SECONDS: f64 = 20_000.0;

#[derive(Clone, Debug)]
pub struct Options {
    pub scale: f64,
    pub frames: Selection,
    /// Times to play; 0 for ever.
    pub loops: u16,
    pub quality: Option<u8>,
    pub max_size: Option<u64>,
    pub dithers: bool,
    pub is_draft: bool,
    /// For `.npz`. If it is empty, all that the scene has.
    pub arrays: Vec<ArrayKind>,
    pub shard: Option<Shard>,
    pub resume: bool,
    /// The caller has removed what earlier runs left beside single files, as a series does once for each folder.
    pub is_swept: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            scale: 1.0,
            frames: Selection::ALL,
            loops: 0,
            quality: None,
            max_size: None,
            dithers: false,
            is_draft: false,
            arrays: Vec::new(),
            shard: None,
            resume: false,
            is_swept: false,
        }
    }
}

/// What was done for one output.
pub struct Report {
    /// The output's path, or that of a shard's part of it.
    pub path: std::path::PathBuf,
    pub frames: u32,
    /// Frames that were there already.
    pub kept: u32,
    pub written: Written,
}

pub struct Job<'a> {
    pub(super) source: FrameSource<'a>,
    pub(super) clip: Clip,
    pub(super) outputs: Vec<Output>,
    /// The frames of the whole output, of which a shard does some.
    pub(super) frames: Range<u32>,
    pub(super) arrays: Vec<ArrayKind>,
    pub(super) shard: Option<Shard>,
    pub(super) resume: bool,
    pub(super) is_swept: bool,
}

impl<'a> Job<'a> {
    pub fn new(
        animation: &'a Animation,
        mut outputs: Vec<Output>,
        options: &Options,
    ) -> Result<Job<'a>> {
        let source = FrameSource::new(animation, options.scale)?;
        let scene = &animation.scene;
        let frames = options.frames.resolve(&scene.name, source.length)?;
        let clip = Clip {
            loops: options.loops,
            quality: options.quality,
            max_size: options.max_size,
            dithers: options.dithers,
            is_draft: options.is_draft,
            ..source.clip(&frames)
        };
        for output in &mut outputs {
            output.format = output.format.available(scene.has_sound())?;
        }
        let mut arrays = options.arrays.clone();
        if arrays.is_empty() {
            arrays.extend(
                ArrayKind::ALL
                    .into_iter()
                    .filter(|kind| kind.check(scene).is_ok()),
            );
        }
        let job = Job {
            source,
            clip,
            outputs,
            frames,
            arrays,
            shard: options.shard,
            resume: options.resume,
            is_swept: options.is_swept,
        };
        for output in &job.outputs {
            job.check(output)?;
        }
        Ok(job)
    }

    fn check(&self, output: &Output) -> Result<()> {
        let path = output.path.display();
        let frames = self.frames.len();
        if frames > 1
            && output
                .numbering
                .as_ref()
                .is_some_and(|names| names.digits.is_none())
        {
            let hint = "pick one with `--frames last`, number them with `-o frame_####.png` or a folder, \
                or animate with .apng or .gif";
            return Err(Error::input(format!(
                "`{path}` holds one frame, and {frames} are selected"
            ))
            .hint(hint));
        }
        if self.needs_sound(output) && frames as f64 / self.clip.fps > MAX_SOUND_SECONDS {
            let error = Error::input(format!("the sound of `{path}` would be too long"));
            return Err(error.hint(format!("the limit is {MAX_SOUND_SECONDS} seconds")));
        }
        if self.shard.is_some() && files::is_stream(&output.path) {
            return Err(
                Error::input(format!("shards cannot write to the device `{path}`"))
                    .hint("name a file"),
            );
        }
        match output.format.encoder {
            Encoder::Page if self.frames != (0..self.source.length) || self.clip.scale != 1.0 => {
                Err(Error::input(format!(
                    "`{path}` plays the whole clip, at the size of its window"
                ))
                .hint("write it without `--frames`, `--scale` and `--draft`"))
            }
            Encoder::Arrays if self.shard.is_some() => Err(Job::unsharded(output)),
            Encoder::Arrays => self
                .arrays
                .iter()
                .try_for_each(|kind| kind.check(self.source.scene)),
            Encoder::Page => self.page(output).check().map(drop),
            Encoder::Stills | Encoder::Records(_) | Encoder::Video(_) | Encoder::Sound => Ok(()),
        }
    }

    pub(super) fn unsharded(output: &Output) -> Error {
        Error::input(format!("`{}` is not made in shards", output.path.display())).hint(
            "with `--seeds` or `--each`, a shard writes whole files, and there is nothing to join",
        )
    }

    pub(super) fn page<'b>(&'b self, output: &'b Output) -> Page<'b> {
        Page {
            inputs: self.source.animation.inputs(),
            path: &output.path,
        }
    }

    /// Checks that no file would be written twice, or replace one that a scene reads.
    pub fn check_together(jobs: &[Job]) -> Result<()> {
        let mut outputs = Vec::new();
        for job in jobs {
            outputs.extend(
                job.outputs
                    .iter()
                    .map(|output| (output, job.frames.clone())),
            );
        }
        clashes::check_outputs(&outputs)?;
        clashes::check_assets(
            &outputs,
            jobs.iter().flat_map(|job| &job.source.scene.report.assets),
        )
    }

    /// After a full render, frames past the end are from a longer scene.
    pub(super) fn remove_stale_frames(&self, output: &Output) -> Result<()> {
        let is_full = self.frames == (0..self.source.length);
        match &output.numbering {
            Some(names) if names.digits.is_some() && is_full => {
                sequence::remove_from(names, self.frames.end)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn needs_sound(&self, output: &Output) -> bool {
        match output.format.encoder {
            Encoder::Sound => true,
            Encoder::Video(_) => self.source.scene.has_sound(),
            Encoder::Records(format) => format.has_sound && self.source.scene.has_sound(),
            Encoder::Stills | Encoder::Page | Encoder::Arrays => false,
        }
    }

    /// Calls `play` with a listener if any output has sound, and returns the scratch file that this has written.
    pub(super) fn with_sound<T>(
        &self,
        play: impl FnOnce(Option<Listener>) -> Result<T>,
    ) -> Result<(T, Option<Staged>)> {
        let Some(output) = self.outputs.iter().find(|output| self.needs_sound(output)) else {
            return Ok((play(None)?, None));
        };
        let mut writer = WavWriter::beside(&output.path)?;
        let write = &mut |samples: &[i16]| writer.write(samples);
        let outcome = play(Some(Listener {
            frames: self.frames.clone(),
            lossy: Lossy::Decoded,
            write,
        }))?;
        Ok((outcome, Some(writer.finish()?)))
    }

    pub(super) fn silence_warning(&self, output: &Output) -> Option<Diagnostic> {
        let is_silent = self.needs_sound(output) && !self.source.scene.has_sound();
        let path = output.path.display();
        is_silent.then(|| {
            Diagnostic::warning(format!(
                "`{path}` is silent: no rule of the scene has `play`, and it has no [[audio]]"
            ))
        })
    }
}
