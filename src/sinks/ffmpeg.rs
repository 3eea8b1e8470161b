//! Runs the `ffmpeg` program.

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;
use std::process::{ChildStdin, Command, Stdio};
use std::thread::JoinHandle;

use carom_base::error::{Error, Result, describe_io};
use carom_base::sync::lock;

use crate::disk::cleanup::Guarded;

pub const HOW_TO_GET: &str = "install a full build with `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`, \
    or set CAROM_FFMPEG to one; MP4, GIF, APNG and PNG can be written without it";

/// A running ffmpeg.
pub struct Ffmpeg {
    child: Guarded,
    /// Reads standard error as it comes, or both sides would wait for each other, and keeps the end of it.
    listener: Option<JoinHandle<Vec<u8>>>,
}

impl Ffmpeg {
    /// The program that the user has chosen, if any.
    pub fn named() -> Option<OsString> {
        std::env::var_os("CAROM_FFMPEG").filter(|path| !path.is_empty())
    }

    pub fn start(arguments: Vec<OsString>, stdin: Stdio, stdout: Stdio) -> Result<Ffmpeg> {
        let program = Ffmpeg::named().unwrap_or_else(|| "ffmpeg".into());
        let mut command = Command::new(&program);
        command
            .args(words("-hide_banner -nostdin -loglevel error"))
            .args(arguments)
            .stdin(stdin)
            .stdout(stdout)
            .stderr(Stdio::piped());
        let child = Guarded::spawn(&mut command).map_err(|cause| {
            Error::failed(format!(
                "this video needs ffmpeg, and `{}` cannot be run: {}",
                program.display(),
                describe_io(&cause)
            ))
            .hint(match Ffmpeg::named() {
                Some(_) => {
                    "that is what CAROM_FFMPEG names: install ffmpeg there, or unset the variable"
                }
                None => HOW_TO_GET,
            })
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

    /// What it prints for `arguments`, and its last lines on standard error.
    pub fn ask(arguments: &str) -> Result<(String, String)> {
        let mut ffmpeg = Ffmpeg::start(words(arguments), Stdio::null(), Stdio::piped())?;
        let mut stdout = lock(&ffmpeg.child.0)
            .stdout
            .take()
            .expect("standard output was piped");
        let mut answer = Vec::new();
        // A failure shows in the exit status.
        let _ = stdout.read_to_end(&mut answer);
        Ok((
            String::from_utf8_lossy(&answer).into_owned(),
            ffmpeg.wait()?,
        ))
    }

    pub fn take_stdin(&self) -> ChildStdin {
        lock(&self.child.0)
            .stdin
            .take()
            .expect("standard input was piped")
    }

    /// Returns its last lines, ready to follow a message.
    pub fn wait(&mut self) -> Result<String> {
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

pub fn words(line: &str) -> Vec<OsString> {
    line.split_whitespace().map(OsString::from).collect()
}

/// With this prefix, `-`, `:` and `%` in a name mean nothing to ffmpeg.
pub fn as_file(path: &Path) -> OsString {
    let mut name = OsString::from("file:");
    name.push(path);
    name
}
