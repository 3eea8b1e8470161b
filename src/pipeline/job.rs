//! One scene rendered to its outputs.

use rayon::prelude::*;
use std::ops::Range;
use std::path::Path;

use super::animation::Animation;
use super::frame_source::FrameSource;
use super::output::{Format, Output};
use super::selection::{Selection, Shard};
use super::shards::Part;

use crate::encode::files::{self, Staged};
use crate::encode::png::{self, Animated, Numbering, Sequence};
use crate::encode::records::{Assembler, RecordFile, RecordSink};
use crate::encode::sound::{self, Mixer};
use crate::encode::video::Video;
use crate::encode::{Clip, Sink, Written, gif};
use crate::error::{Diagnostic, Error, Result, despite_closed_pipe};
use crate::model::{SAMPLE_RATE, Sound};
use crate::sim::{Record, World};

#[derive(Clone, Debug)]
pub struct Options {
    pub scale: f64,
    pub frames: Selection,
    /// Times to play; 0 for ever.
    pub loops: u16,
    pub quality: Option<u8>,
    pub max_size: Option<u64>,
    pub shard: Option<Shard>,
    pub resume: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            scale: 1.0,
            frames: Selection::ALL,
            loops: 0,
            quality: None,
            max_size: None,
            shard: None,
            resume: false,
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
    shard: Option<Shard>,
    resume: bool,
}

/// An output while its frames are written.
struct Open<'a> {
    sink: Option<Box<dyn Sink + 'a>>,
    part: Option<Part>,
    /// The frames that it has already, in order.
    kept: Vec<u32>,
}

impl<'a> Job<'a> {
    /// Checks all that can be checked before anything is written.
    pub fn new(
        animation: &'a Animation,
        outputs: Vec<Output>,
        options: &Options,
    ) -> Result<Job<'a>> {
        let source = animation.frame_source(options.scale)?;
        let scene = &animation.scene;
        let frames = options.frames.resolve(&scene.name, source.prepass.frames)?;
        let clip = Clip {
            size: source.view.size,
            scale: source.view.scale,
            fps: scene.clock.fps,
            first: frames.start,
            frames: frames.len() as u32,
            background: scene.canvas.background,
            flat_colors: scene.flat_colors(),
            loops: options.loops,
            quality: options.quality,
            max_size: options.max_size,
            fingerprint: format!(
                "{} scene {:032x} scale {}",
                crate::VERSION,
                scene.fingerprint,
                source.view.scale
            ),
        };
        let job = Job {
            source,
            clip,
            outputs,
            frames,
            shard: options.shard,
            resume: options.resume,
        };
        for output in &job.outputs {
            let path = output.path.display();
            if matches!(output.format, Format::Png(Numbering { digits: None, .. }))
                && job.frames.len() > 1
            {
                return Err(Error::input(format!("`{path}` holds one frame, and {} are selected", job.frames.len())).hint(
                    "pick one with `--frames last`, number them with `-o frame_####.png` or a folder, or animate with .apng or .gif",
                ));
            } else if job.needs_sound(output) && job.seconds().end - job.seconds().start > 20_000.0
            {
                return Err(
                    Error::input(format!("the sound of `{path}` would be too long"))
                        .hint("the limit is 20000 seconds"),
                );
            } else if job.shard.is_some() && files::is_stream(&output.path) {
                return Err(
                    Error::input(format!("shards cannot write to the device `{path}`"))
                        .hint("name a file"),
                );
            } else if let Format::Video(container) = output.format {
                container.check(job.needs_sound(output))?;
            }
        }
        Ok(job)
    }

    /// Checks that no file would be written twice, or replace one that a scene reads.
    pub fn check_together(jobs: &[Job]) -> Result<()> {
        let outputs = jobs.iter().flat_map(|job| {
            job.outputs
                .iter()
                .map(|output| (output, job.frames.clone()))
        });
        Output::check_clashes(
            &outputs.collect::<Vec<_>>(),
            jobs.iter().flat_map(|job| &job.source.scene.assets),
        )
    }

    /// `progress` is told how many frames are done, out of how many.
    pub fn run(&self, progress: &(dyn Fn(u32, u32) + Sync)) -> Result<Vec<Report>> {
        let frames = self
            .shard
            .map_or(self.frames.clone(), |shard| shard.share(&self.frames));
        let mut open = self
            .outputs
            .iter()
            .map(|output| self.open(output, &frames))
            .collect::<Result<Vec<_>>>()?;
        let is_missing = |frame: &u32| {
            open.iter()
                .any(|open| open.sink.is_some() && open.kept.binary_search(frame).is_err())
        };
        let wanted: Vec<u32> = frames.clone().filter(is_missing).collect();
        let mut mixer = if self.shard.is_none() {
            self.mixer()?
        } else {
            None
        };
        let mut world = self.source.world(Record {
            cues: mixer.is_some(),
            ..Record::default()
        });
        let mut done = 0;
        let total = wanted.len() as u32;
        progress(done, total);
        let listen = |world: &mut World| mixer.iter_mut().try_for_each(|mixer| mix(mixer, world));
        self.source
            .stream(&mut world, wanted.into_iter(), listen, |frames, _| {
                let sinks = open.par_iter_mut().filter_map(|open| open.sink.as_mut());
                sinks
                    .map(|sink| sink.write(frames))
                    .collect::<Vec<_>>()
                    .into_iter()
                    .collect::<Result<()>>()?;
                done += frames.len() as u32;
                progress(done, total);
                Ok(())
            })?;
        let sound = self.finish_sound(mixer, &mut world)?;
        let mut warning = world.warnings();
        drop(world);
        let finish = |(output, Open { sink, part, kept }): (&Output, Open)| {
            let mut written = match sink {
                Some(sink) => sink.finish(
                    sound
                        .as_ref()
                        .map(Staged::path)
                        .filter(|_| self.needs_sound(output)),
                )?,
                None => sound.as_ref().map_or(Ok(Written::default()), |sound| {
                    self.write_wav(sound, &output.path)
                })?,
            };
            written.warnings.append(&mut warning);
            if let Some(part) = part.as_ref().filter(|_| kept.is_empty()) {
                part.seal()?;
            } else if self.shard.is_none() {
                self.remove_stale_frames(output)?;
            }
            let path = part.map_or(output.path.clone(), |part| part.path());
            Ok(Report {
                path,
                frames: frames.len() as u32,
                kept: kept.len() as u32,
                written,
            })
        };
        all_finished(self.outputs.iter().zip(open).map(finish))
    }

    fn open(&'a self, output: &'a Output, frames: &Range<u32>) -> Result<Open<'a>> {
        let clip = &self.clip;
        if let Format::Png(names) = &output.format {
            let mut kept = Vec::new();
            if self.resume {
                files::remove_leftovers(
                    files::folder_of(&names.path(0)),
                    frames.clone().map(|number| names.path(number)),
                );
                kept = frames
                    .clone()
                    .into_par_iter()
                    .filter(|&number| self.check_frame(names, number).is_ok())
                    .collect();
            }
            return Ok(Open {
                sink: Some(Box::new(Sequence {
                    clip,
                    names,
                    kept: kept.clone(),
                    bytes: 0,
                })),
                part: None,
                kept,
            });
        }
        let part = self.shard.map(|shard| Part::new(self, output, shard));
        let path = part.as_ref().map_or(output.path.clone(), Part::path);
        if self.resume {
            files::remove_leftovers(files::folder_of(&path), [path.clone()].into_iter());
            if part.as_ref().is_some_and(|part| part.check().is_ok()) {
                return Ok(Open {
                    sink: None,
                    part,
                    kept: frames.clone().collect(),
                });
            }
        }
        let sink: Option<Box<dyn Sink>> = match output.format {
            _ if frames.is_empty() => None,
            Format::Gif | Format::Apng => {
                let assembler = if part.is_some() {
                    Box::new(RecordFile::new(&path)?)
                } else {
                    self.assembler(output)?
                };
                Some(Box::new(RecordSink {
                    clip,
                    pack: if output.format == Format::Gif {
                        gif::pack
                    } else {
                        png::pack
                    },
                    assembler,
                }))
            }
            Format::Video(container) => {
                let shortest_part = self.shard.map(|shard| clip.frames / shard.count);
                Some(Box::new(Video::new(clip, container, shortest_part, &path)?))
            }
            Format::Png(_) | Format::Wav => None,
        };
        Ok(Open {
            sink,
            part,
            kept: Vec::new(),
        })
    }

    /// For a GIF or an APNG.
    pub(super) fn assembler(&self, output: &Output) -> Result<Box<dyn Assembler + '_>> {
        Ok(match output.format {
            Format::Gif => Box::new(gif::Gif::new(&self.clip, &output.path)?),
            _ => Box::new(Animated::new(&self.clip, &output.path)?),
        })
    }

    /// After a full render, frames past the end are from a longer scene.
    pub(super) fn remove_stale_frames(&self, output: &Output) -> Result<()> {
        match &output.format {
            Format::Png(names)
                if names.digits.is_some() && self.frames == (0..self.source.prepass.frames) =>
            {
                names.remove_from(self.frames.end)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn needs_sound(&self, output: &Output) -> bool {
        output.format == Format::Wav
            || matches!(output.format, Format::Video(_)) && !self.source.scene.sounds.is_empty()
    }

    /// The stretch of time that the frames fill.
    fn seconds(&self) -> Range<f64> {
        f64::from(self.frames.start) / self.clip.fps..f64::from(self.frames.end) / self.clip.fps
    }

    pub(super) fn mixer(&self) -> Result<Option<Mixer>> {
        let Some(output) = self.outputs.iter().find(|output| self.needs_sound(output)) else {
            return Ok(None);
        };
        let samples = |sound: &Sound| match sound {
            Sound::Note(frequency) => sound::note(*frequency, SAMPLE_RATE),
            Sound::Recording(samples) => sound::recording(samples, SAMPLE_RATE),
        };
        Mixer::new(
            self.source.scene.sounds.par_iter().map(samples).collect(),
            SAMPLE_RATE,
            self.seconds(),
            &output.path,
        )
        .map(Some)
    }

    /// Runs `world` on to the end of the last frame, and returns the finished sound.
    pub(super) fn finish_sound(
        &self,
        mixer: Option<Mixer>,
        world: &mut World,
    ) -> Result<Option<Staged>> {
        let Some(mut mixer) = mixer else {
            return Ok(None);
        };
        let clock = self.source.scene.clock;
        let end = clock.time(self.frames.end.into());
        while world.state().time() < end && !self.source.scene.sounds.is_empty() {
            world.advance(end.min(world.state().time() + clock.second))?;
            mix(&mut mixer, world)?;
        }
        mixer.finish().map(Some)
    }

    pub(super) fn write_wav(&self, sound: &Staged, path: &Path) -> Result<Written> {
        let mut copy = Staged::new(path)?;
        let copied = std::fs::File::open(sound.path())
            .and_then(|mut file| std::io::copy(&mut file, &mut copy));
        copied.map_err(|cause| copy.error(cause))?;
        let silence = Diagnostic::warning(format!(
            "`{}` is silent: no rule of the scene has `play`",
            path.display()
        ));
        Ok(Written {
            bytes: copy.commit()?,
            warnings: self
                .source
                .scene
                .sounds
                .is_empty()
                .then_some(silence)
                .into_iter()
                .collect(),
        })
    }
}

/// An output whose reader has gone away has no report, and does not keep the others from being finished.
pub(super) fn all_finished(reports: impl Iterator<Item = Result<Report>>) -> Result<Vec<Report>> {
    reports
        .filter_map(|report| despite_closed_pipe(report).transpose())
        .collect()
}

/// Mixes the sounds since the last call.
fn mix(mixer: &mut Mixer, world: &mut World) -> Result<()> {
    for cue in world.take_cues() {
        mixer.settle(cue.seconds)?;
        mixer.play(cue.seconds, cue.sound, cue.speed);
    }
    mixer.settle(world.state().time() / world.state().scene.clock.second)
}
