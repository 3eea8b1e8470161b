//! MP4, WebM and MOV, through the `ffmpeg` program.
//!
//! Pictures are encoded without sound. Sound is added by a second run that copies them, which is also how the parts
//! of a sharded render are joined.

use rayon::prelude::*;
use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::thread::JoinHandle;

use super::cleanup::Guarded;
use super::files::Staged;
use super::{Clip, DEFAULT_QUALITY, Sink, Written, yuv};
use crate::error::{Diagnostic, Error, Result, describe_io};
use crate::frame::Frame;
use crate::sync::lock;

const HOW_TO_GET: &str = "install a full build with `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`, \
    or set CAROM_FFMPEG to one; GIF, APNG and PNG need no ffmpeg";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Container {
    Mp4,
    WebM,
    Mov,
}

impl Container {
    /// ffmpeg's names for the container, and for its video and audio encoders.
    fn names(self) -> [&'static str; 3] {
        match self {
            Container::Mp4 => ["mp4", "libx264", "aac"],
            Container::WebM => ["webm", "libvpx-vp9", "libopus"],
            Container::Mov => ["mov", "prores_ks", "pcm_s16le"],
        }
    }

    /// Fails unless ffmpeg is there and can write this container.
    pub fn check(self, with_sound: bool) -> Result<()> {
        let mut ffmpeg = Ffmpeg::start(words("-encoders"), Stdio::null(), Stdio::piped())?;
        let mut listing = Vec::new();
        let stdout = lock(&ffmpeg.child.0).stdout.take();
        stdout.map(|mut stdout| stdout.read_to_end(&mut listing));
        let complaints = ffmpeg.wait()?;
        let listing = String::from_utf8_lossy(&listing);
        let [container, video, audio] = self.names();
        match [video, audio]
            .into_iter()
            .take(1 + usize::from(with_sound))
            .find(|&name| !listing.split_whitespace().any(|word| word == name))
        {
            Some(name) => Err(Error::failed(format!(
                "this ffmpeg lacks the encoder {name}, which .{container} needs{complaints}"
            ))
            .hint(HOW_TO_GET)),
            None => Ok(()),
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
            self.names()[0]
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
                self.names()[2]
            )));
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
        let (mut frames, microseconds) = (0, |frames: u32| {
            (f64::from(frames) / clip.fps * 1e6).round()
        });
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

pub struct Video<'a> {
    clip: &'a Clip,
    container: Container,
    /// With padding.
    size: (usize, usize),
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
        let worse = f64::from(DEFAULT_QUALITY) - f64::from(clip.quality.unwrap_or(DEFAULT_QUALITY));
        let level = |standard: f64, slope: f64| (standard + slope * worse).round();
        let (pixels, settings) = match container {
            Container::Mp4 => {
                // Parts join only if all are decoded with the same delay, and one of two frames is too short to have any.
                let order = if shortest_part.is_some_and(|frames| frames < 3) {
                    "-bf 0"
                } else {
                    ""
                };
                (
                    "yuv420p",
                    format!(
                        "-preset veryfast -crf {} {order} -chroma_sample_location center",
                        level(18.0, 0.35)
                    ),
                )
            }
            Container::WebM => (
                if has_alpha { "yuva420p" } else { "yuv420p" },
                format!(
                    "-crf {} -b:v 0 -deadline good -cpu-used 4 -row-mt 1 -auto-alt-ref 0",
                    level(22.0, 0.5)
                ),
            ),
            Container::Mov => {
                let format = if has_alpha {
                    "yuva444p10le"
                } else {
                    "yuv444p10le"
                };
                let convert = format!("scale=out_color_matrix=bt709:out_range=tv,format={format}");
                let tag = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
                (
                    "rgba",
                    format!(
                        "-vf {convert},{tag} -profile:v 4444 -vendor apl0 -qscale:v {}",
                        level(4.0, 0.15)
                    ),
                )
            }
        };
        let tags =
            "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
        // Planes are tagged on the way in too, or ffmpeg would convert them to match the tags on the way out.
        let input_tags = if container == Container::Mov {
            ""
        } else {
            tags
        };
        let (frames, seconds) = clip.rate(1_001_000);
        let encoder = container.names()[1];
        let mut arguments = words(&format!(
            "-f rawvideo -pixel_format {pixels} -video_size {width}x{height} -framerate {frames}/{seconds} {input_tags} \
             -i pipe:0 -c:v {encoder} {settings} {tags}"
        ));
        arguments.extend(container.output(&staged));
        let ffmpeg = Ffmpeg::start(arguments, Stdio::piped(), Stdio::null())?;
        let pipe = lock(&ffmpeg.child.0)
            .stdin
            .take()
            .expect("standard input was piped");
        Ok(Video {
            clip,
            container,
            size: (width as usize, height as usize),
            has_alpha,
            pipe,
            ffmpeg,
            staged,
        })
    }
}

impl Sink for Video<'_> {
    fn write(&mut self, frames: &[Frame]) -> Result<()> {
        let container = self.container;
        let size = self.size;
        let background = self.clip.background;
        let has_alpha = self.has_alpha;
        let convert = |frame: &Frame| {
            let bled = has_alpha.then(|| yuv::bleed(frame));
            let frame = bled.as_ref().unwrap_or(frame);
            if container == Container::Mov {
                frame.rgba().to_vec()
            } else {
                yuv::planes(frame, size, background, has_alpha)
            }
        };
        for bytes in frames.par_iter().map(convert).collect::<Vec<_>>() {
            if self.pipe.write_all(&bytes).is_err() {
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
        let mut warnings = Vec::new();
        if !has_alpha && !clip.background.is_opaque() {
            let hint = "WebM, MOV and APNG keep it".to_owned();
            warnings.push(Diagnostic {
                hint,
                ..Diagnostic::warning("MP4 has no transparency, so the picture is laid over black")
            });
        }
        let bytes = match sound {
            Some(_) => container.finish(
                vec!["-i".into(), as_file(staged.path())],
                sound,
                staged.target(),
            )?,
            None => staged.commit()?,
        };
        Ok(Written { bytes, warnings })
    }
}

/// A running ffmpeg.
struct Ffmpeg {
    child: Guarded,
    /// Reads standard error as it comes, or both sides would wait for each other, and keeps the end of it.
    listener: Option<JoinHandle<Vec<u8>>>,
}

impl Ffmpeg {
    fn start(arguments: Vec<OsString>, stdin: Stdio, stdout: Stdio) -> Result<Ffmpeg> {
        let program = std::env::var_os("CAROM_FFMPEG")
            .filter(|path| !path.is_empty())
            .unwrap_or_else(|| "ffmpeg".into());
        let mut command = Command::new(&program);
        command
            .args(words("-hide_banner -nostdin -loglevel error"))
            .args(arguments)
            .stdin(stdin)
            .stdout(stdout)
            .stderr(Stdio::piped());
        let child = Guarded::spawn(&mut command).map_err(|cause| {
            Error::failed(format!(
                "video needs ffmpeg, and `{}` cannot be run: {}",
                program.display(),
                describe_io(&cause)
            ))
            .hint(HOW_TO_GET)
        })?;
        let mut stderr = lock(&child.0)
            .stderr
            .take()
            .expect("standard error was piped");
        let listener = std::thread::spawn(move || {
            let mut tail = Vec::new();
            let mut chunk = [0; 8192];
            while let Ok(count @ 1..) = stderr.read(&mut chunk) {
                tail.extend(&chunk[..count]);
                tail.drain(..tail.len().saturating_sub(2000));
            }
            tail
        });
        Ok(Ffmpeg {
            child,
            listener: Some(listener),
        })
    }

    /// Returns its last lines, ready to follow a message.
    fn wait(&mut self) -> Result<String> {
        let tail = self
            .listener
            .take()
            .and_then(|listener| listener.join().ok())
            .unwrap_or_default();
        let tail = String::from_utf8_lossy(&tail);
        let lines: Vec<&str> = tail
            .split(['\n', '\r'])
            .filter(|line| !line.trim().is_empty())
            .collect();
        let last = if lines.is_empty() {
            String::new()
        } else {
            format!(
                "; it said:\n{}",
                lines[lines.len().saturating_sub(8)..].join("\n")
            )
        };
        loop {
            // Polled, so that an interruption can always reach the child.
            let status = lock(&self.child.0).try_wait();
            match status {
                Ok(None) => std::thread::sleep(std::time::Duration::from_millis(1)),
                Ok(Some(status)) if status.success() => return Ok(last),
                Ok(Some(status)) => {
                    return Err(Error::failed(format!("ffmpeg failed ({status}){last}")));
                }
                Err(cause) => {
                    return Err(Error::failed(format!(
                        "ffmpeg was lost: {}",
                        describe_io(&cause)
                    )));
                }
            }
        }
    }
}

fn words(line: &str) -> Vec<OsString> {
    line.split_whitespace().map(OsString::from).collect()
}

/// With this prefix, `-`, `:` and `%` in a name mean nothing to ffmpeg.
fn as_file(path: &Path) -> OsString {
    let mut name = OsString::from("file:");
    name.push(path);
    name
}
