//! What a test of one scene found.

use carom_base::error::Location;
use std::path::PathBuf;

use carom_base::error::{Diagnostic, Error};

pub struct Outcome {
    /// The golden's name.
    pub name: String,
    /// The scene file; for an orphan, the golden's folder.
    pub path: PathBuf,
    pub verdict: Verdict,
    /// Further lines on a failure.
    pub notes: Vec<String>,
    /// The edits to the scene's text, in the unified form.
    pub diff: Vec<String>,
    /// The command that would make the test pass.
    pub accept: Option<String>,
    /// By frame. Empty unless the frames were compared and the test failed.
    pub strip: Vec<Change>,
    /// The one to show first comes first.
    pub pictures: Vec<Pictures>,
    /// Empty unless the sound differs before the motion does.
    pub excerpts: Vec<Excerpt>,
    pub warnings: Vec<Diagnostic>,
    pub seconds: f64,
}

pub enum Verdict {
    Passed,
    /// The golden was written or removed; this says which.
    Changed(String),
    /// The golden differs, or is missing, damaged or orphaned.
    Failed(String),
    /// The scene is wrong, or could not be run.
    Broken(Error),
}

/// In rising order of what matters most to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    None,
    Sound,
    Drawing,
    Motion,
    /// Only one of the golden and the scene has this frame.
    Absent,
}

/// One frame, as PNG files.
pub struct Pictures {
    pub frame: u32,
    /// The size of the larger picture.
    pub size: (u32, u32),
    /// Round the pixels that differ: left, top, right and bottom.
    pub boxes: Vec<[u32; 4]>,
    /// By role: "expected", "actual" and "diff". Those that cannot be had are left out.
    pub files: Vec<(&'static str, Vec<u8>)>,
    pub note: String,
}

/// The sound around the first frame in which it differs.
pub struct Excerpt {
    /// "expected" or "actual".
    pub role: &'static str,
    /// When it starts, in seconds of the clip.
    pub start: f64,
    pub wav: Vec<u8>,
}

impl Outcome {
    pub fn new(name: String, path: PathBuf, verdict: Verdict) -> Outcome {
        Outcome {
            name,
            path,
            verdict,
            accept: None,
            notes: Vec::new(),
            diff: Vec::new(),
            strip: Vec::new(),
            pictures: Vec::new(),
            excerpts: Vec::new(),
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

    /// What follows the summary: more of what is wrong, and what to do.
    pub fn further_lines(&self) -> Vec<String> {
        let accept = self
            .accept
            .iter()
            .map(|command| format!("to accept: {command}"));
        self.notes.iter().cloned().chain(accept).collect()
    }

    /// All of that.
    pub fn explanation(&self) -> String {
        match &self.verdict {
            Verdict::Broken(error) => error.to_string(),
            _ => [vec![self.summary().to_owned()], self.further_lines()]
                .concat()
                .join("\n"),
        }
    }

    /// The place that is wrong, in the scene or in a file that it names.
    pub fn location(&self) -> Option<&Location> {
        let Verdict::Broken(error) = &self.verdict else {
            return None;
        };
        first_error(error).location.as_ref()
    }
}

fn first_error(error: &Error) -> &Diagnostic {
    error
        .diagnostics()
        .iter()
        .find(|diagnostic| diagnostic.is_error)
        .unwrap_or(&error.diagnostics()[0])
}
