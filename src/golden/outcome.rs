//! What a test of one scene found.

use std::path::PathBuf;

use crate::error::{Diagnostic, Error};

pub struct Outcome {
    /// The golden's name.
    pub name: String,
    /// The scene file; for an orphan, the golden's folder.
    pub path: PathBuf,
    pub verdict: Verdict,
    /// The command that would make the test pass.
    pub accept: Option<String>,
    /// By frame. Empty unless the frames were compared and the test failed.
    pub strip: Vec<Change>,
    pub pictures: Vec<Pictures>,
    pub warnings: Vec<Diagnostic>,
    pub seconds: f64,
}

pub enum Verdict {
    Passed,
    /// The golden was written or removed; this says which.
    Changed(&'static str),
    /// The golden differs, or is missing, damaged or orphaned.
    Failed(String),
    /// The scene is wrong, or could not be run.
    Broken(Error),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    None,
    Drawing,
    Motion,
    /// Only one of the golden and the scene has this frame.
    Absent,
}

/// One frame, as PNG files.
pub struct Pictures {
    pub frame: u32,
    pub actual: Vec<u8>,
    /// The golden's picture and the difference, if it has one for this frame.
    pub expected_and_diff: Option<[Vec<u8>; 2]>,
    pub note: String,
}

impl Outcome {
    pub fn new(name: String, path: PathBuf, verdict: Verdict) -> Outcome {
        Outcome {
            name,
            path,
            verdict,
            accept: None,
            strip: Vec::new(),
            pictures: Vec::new(),
            warnings: Vec::new(),
            seconds: 0.0,
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self.verdict, Verdict::Failed(_) | Verdict::Broken(_))
    }

    /// One line.
    pub fn summary(&self) -> &str {
        match &self.verdict {
            Verdict::Passed => "passed",
            Verdict::Changed(what) => what,
            Verdict::Failed(why) => why,
            Verdict::Broken(error) => &first_error(error).message,
        }
    }

    /// What is wrong, and what to do.
    pub fn explanation(&self) -> String {
        match (&self.verdict, &self.accept) {
            (Verdict::Broken(error), _) => error.to_string(),
            (_, Some(command)) => format!("{}\nto accept: {command}", self.summary()),
            (_, None) => self.summary().to_owned(),
        }
    }

    /// The line of the scene that is wrong.
    pub fn line(&self) -> Option<usize> {
        let Verdict::Broken(error) = &self.verdict else {
            return None;
        };
        first_error(error)
            .location
            .as_ref()
            .map(|location| location.line)
    }
}

fn first_error(error: &Error) -> &Diagnostic {
    error
        .diagnostics()
        .iter()
        .find(|diagnostic| diagnostic.is_error)
        .unwrap_or(&error.diagnostics()[0])
}
