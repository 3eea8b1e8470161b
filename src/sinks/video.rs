//! MP4, WebM and MOV, through the `ffmpeg` program.
//!
//! Pictures are encoded without sound. Sound is added by a second run that copies them, which is also how the parts
//! of a sharded render are joined.

use rayon::prelude::*;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Stdio};

use carom_base::error::{Diagnostic, Error, Result};
use carom_base::pixels::Frame;
use carom_encode::{Clip, DEFAULT_QUALITY, yuv};

use super::ffmpeg::{Ffmpeg, HOW_TO_GET, as_file, words};
use super::sink::{Sink, Written};
use crate::disk::files::Staged;

/// BT.709 in limited range, with sRGB's transfer curve.
const COLOR_TAGS: &str =
    "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Container {
    Mp4,
    WebM,
    Mov,
}

/// ffmpeg's names for a container and its encoders.
struct Names {
    container: &'static str,
    video: &'static str,
    audio: &'static str,
}

impl Container {
    fn names(self) -> Names {
        let (container, video, audio) = match self {
            Container::Mp4 => ("mp4", "libx264", "aac"),
            Container::WebM => ("webm", "libvpx-vp9", "libopus"),
            Container::Mov => ("mov", "prores_ks", "pcm_s16le"),
        };
        Names {
            container,
            video,
            audio,
        }
    }

    /// Why ffmpeg cannot write this container, if it cannot. It fails if an ffmpeg that the user has named does not run.
    pub fn lack(self, with_sound: bool) -> Result<Option<Error>> {
        let (listing, complaints) = match Ffmpeg::ask("-encoders") {
            Err(error) if Ffmpeg::named().is_none() => return Ok(Some(error)),
            answer => answer?,
        };
        let Names {
            container,
            video,
            audio,
        } = self.names();
        let mut needed = [Some(video), with_sound.then_some(audio)]
            .into_iter()
            .flatten();
        let missing =
            needed.find(|&encoder| !listing.split_whitespace().any(|word| word == encoder));
        Ok(missing.map(|encoder| {
            Error::failed(format!(
                "this ffmpeg lacks the encoder {encoder}, which .{container} needs{complaints}"
            ))
            .hint(HOW_TO_GET)
        }))
    }

    /// The pixel format that frames are sent in, and the encoder's settings.
    fn settings(
        self,
        clip: &Clip,
        has_alpha: bool,
        shortest_part: Option<u32>,
    ) -> (&'static str, String) {
        let quality = clip.quality.unwrap_or(DEFAULT_QUALITY);
        let below_default = f64::from(DEFAULT_QUALITY) - f64::from(quality);
        let level = |at_default: f64, slope: f64| (at_default + slope * below_default).round();
        match self {
            Container::Mp4 => {
                // Parts join only if all are decoded with the same delay, and one of two frames is too short to have any.
                let order = if shortest_part.is_some_and(|frames| frames < 3) {
                    "-bf 0"
                } else {
                    ""
                };
                let crf = level(16.0, 0.35) + 0.7;
                let preset = if clip.is_draft {
                    "ultrafast"
                } else {
                    "superfast -x264-params mbtree=1:rc-lookahead=10:b-adapt=0:weightp=0:scenecut=0:qcomp=0.55:aq-strength=0.9"
                };
                ("yuv420p", format!("-preset {preset} -crf {crf} {order} "))
            }
            Container::WebM => {
                let pixels = if has_alpha { "yuva420p" } else { "yuv420p" };
                let crf = level(22.0, 0.5);
                let effort = if clip.is_draft {
                    "realtime -cpu-used 8"
                } else {
                    "good -cpu-used 4"
                };
                (
                    pixels,
                    format!("-crf {crf} -b:v 0 -deadline {effort} -row-mt 1 -auto-alt-ref 0"),
                )
            }
            Container::Mov => {
                let format = if has_alpha {
                    "yuva444p10le"
                } else {
                    "yuv444p10le"
                };
                let convert = format!("scale=out_color_matrix=bt709:out_range=tv,format={format}");
                let tag = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
                let qscale = level(4.0, 0.15);
                (
                    "rgba",
                    format!("-vf {convert},{tag} -profile:v 4444 -vendor apl0 -qscale:v {qscale}"),
                )
            }
        }
    }

    fn output(self, staged: &Staged) -> Vec<OsString> {
        let start = if self == Container::WebM {
            ""
        } else {
            "-movflags +faststart"
        };
        let mut arguments = words(&format!(
            "{start} -fflags +bitexact -f {} -y",
            self.names().container
        ));
        arguments.push(as_file(staged.path()));
        arguments
    }

    /// Copies the pictures that ffmpeg's `input` arguments open into `target`, with `sound`. Returns the file's size.
    fn finish(self, mut input: Vec<OsString>, sound: Option<&Path>, target: &Path) -> Result<u64> {
        let staged = Staged::new(target)?;
        if let Some(sound) = sound {
            input.extend(words("-f wav -i").into_iter().chain([as_file(sound)]));
            input.extend(words(&format!(
                "-map 1:a -c:a {} -b:a 192k",
                self.names().audio
            )));
            if matches!(self, Container::Mp4) {
                // The default coder can overshoot a peak by 2 dB, and this one by a quarter of that.
                input.extend(words("-aac_coder fast"));
            }
        }
        input.extend(
            words("-map 0:v -c:v copy")
                .into_iter()
                .chain(self.output(&staged)),
        );
        Ffmpeg::start(input, Stdio::null(), Stdio::null())?.wait()?;
        staged.commit()
    }

    /// Joins silent videos. Each comes with its number of frames.
    pub fn join(
        self,
        clip: &Clip,
        parts: &[(PathBuf, u32)],
        sound: Option<&Path>,
        target: &Path,
    ) -> Result<Written> {
        let mut list = Staged::new(&parts[0].0.with_file_name("list"))?;
        let microseconds = |frames: u32| (f64::from(frames) / clip.fps * 1e6).round();
        let mut frames = 0;
        for (path, count) in parts {
            // In full: ffmpeg would resolve a relative name as part of a URL, in which `#` and `?` have meanings.
            let name = as_file(&std::path::absolute(path).map_err(|cause| list.error(cause))?);
            let quoted = name
                .as_encoded_bytes()
                .split(|&byte| byte == b'\'')
                .collect::<Vec<_>>()
                .join(&br"'\''"[..]);
            let duration = format!(
                "'\nduration {}us\n",
                microseconds(frames + count) - microseconds(frames)
            );
            list.write_all(&[b"file '", &quoted[..], duration.as_bytes()].concat())
                .map_err(|cause| list.error(cause))?;
            frames += count;
        }

        let mut command = words("-f concat -safe 0 -auto_convert 0 -i");
        command.push(as_file(list.path()));
        self.finish(command, sound, target).map(Written::from)
    }
}

/// For an MP4, if the clip has any transparency.
pub fn transparency_warning(clip: &Clip) -> Option<Diagnostic> {
    let warning = Diagnostic::warning("MP4 has no transparency, so the picture is laid over black");
    (!clip.background.is_opaque()).then(|| warning.hint("WebM, MOV and APNG keep it"))
}

pub struct Video<'a> {
    clip: &'a Clip,
    container: Container,
    planes: yuv::Planes,
    has_alpha: bool,
    pipe: ChildStdin,
    ffmpeg: Ffmpeg,
    staged: Staged,
}

impl<'a> Video<'a> {
    /// If this is one of several parts, none has fewer frames than `shortest_part`.
    pub fn new(
        clip: &'a Clip,
        container: Container,
        shortest_part: Option<u32>,
        path: &Path,
    ) -> Result<Video<'a>> {
        let staged = Staged::new(path)?;
        let has_alpha = !clip.background.is_opaque() && container != Container::Mp4;
        let multiple = if container == Container::Mp4 { 2 } else { 1 };
        let width = clip.size.0.next_multiple_of(multiple);
        let height = clip.size.1.next_multiple_of(multiple);

        let (pixels, settings) = container.settings(clip, has_alpha, shortest_part);
        // Planes are tagged on the way in too, or ffmpeg would convert them to match the tags on the way out.
        // Each colour sample of ours is the mean of four pixels, so it lies at their centre.
        let tags = match container {
            Container::Mp4 | Container::WebM => {
                format!("{COLOR_TAGS} -chroma_sample_location center")
            }
            Container::Mov => COLOR_TAGS.to_owned(),
        };
        let input_tags = if container == Container::Mov {
            ""
        } else {
            &tags
        };
        let (frames, seconds) = clip.rate(1_001_000);
        let encoder = container.names().video;
        let mut arguments = words(&format!(
            "-f rawvideo -pixel_format {pixels} -video_size {width}x{height} -framerate {frames}/{seconds} {input_tags} \
             -i pipe:0 -c:v {encoder} {settings} {tags}"
        ));
        arguments.extend(container.output(&staged));
        let ffmpeg = Ffmpeg::start(arguments, Stdio::piped(), Stdio::null())?;
        let pipe = ffmpeg.take_stdin();
        // The usual 64 kB makes the two programs take turns 50 times for each frame.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&pipe, 1 << 20);
        Ok(Video {
            clip,
            container,
            planes: yuv::Planes::new(
                (width as usize, height as usize),
                clip.background,
                has_alpha,
            ),
            has_alpha,
            pipe,
            ffmpeg,
            staged,
        })
    }
}

impl Sink for Video<'_> {
    fn write(&mut self, frames: &[Frame]) -> Result<()> {
        let bled: Vec<Frame> = frames
            .par_iter()
            .filter(|_| self.has_alpha)
            .map(yuv::bleed)
            .collect();
        for frame in if self.has_alpha { &bled } else { frames } {
            let bytes = match self.container {
                Container::Mov => frame.rgba(),
                Container::Mp4 | Container::WebM => self.planes.of(frame),
            };
            if self.pipe.write_all(bytes).is_err() {
                return Err(Error::failed(format!(
                    "ffmpeg stopped before the last frame{}",
                    self.ffmpeg.wait()?
                )));
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>, sound: Option<&Path>) -> Result<Written> {
        let Video {
            clip,
            container,
            has_alpha,
            pipe,
            mut ffmpeg,
            staged,
            ..
        } = *self;
        drop(pipe);
        let complaints = ffmpeg.wait()?;
        if !staged.path().metadata().is_ok_and(|found| found.len() > 0) {
            return Err(Error::failed(format!("ffmpeg wrote nothing{complaints}")));
        }
        let warnings = Vec::from_iter(transparency_warning(clip).filter(|_| !has_alpha));
        let bytes = match sound {
            Some(_) => container.finish(
                vec!["-i".into(), as_file(staged.path())],
                sound,
                staged.target(),
            )?,
            None => staged.commit()?,
        };
        Ok(Written {
            advice: None,
            bytes,
            warnings,
        })
    }
}
