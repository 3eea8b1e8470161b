//! Errors as data. Only the command line prints them.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;
use std::path::Path;
use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why carom could not do what was asked. Its `Display` form names the place and the cause.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
    is_of_file_system: bool,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The scene or an option is wrong. Nothing was written.
    Input,
    /// The work could not be finished: a full disk, a failing ffmpeg, too many collisions.
    Failed,
    /// Whatever was reading the output stopped reading.
    ClosedPipe,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Error {
        Error::from_diagnostics(vec![Diagnostic::error(message)])
    }

    #[doc(hidden)]
    pub fn failed(message: impl Into<String>) -> Error {
        Error {
            kind: ErrorKind::Failed,
            ..Error::input(message)
        }
    }

    #[doc(hidden)]
    pub fn from_diagnostics(diagnostics: Vec<Diagnostic>) -> Error {
        Error {
            kind: ErrorKind::Input,
            diagnostics,
            is_of_file_system: false,
        }
    }

    /// `action` is a verb, as in "cannot write".
    #[doc(hidden)]
    pub fn io(action: &str, path: &Path, cause: io::Error) -> Error {
        let message = format!(
            "cannot {action} `{}`: {}",
            path.display(),
            describe_io(&cause)
        );
        Error {
            kind: match cause.kind() {
                io::ErrorKind::BrokenPipe => ErrorKind::ClosedPipe,
                _ => ErrorKind::Failed,
            },
            is_of_file_system: true,
            ..Error::input(message)
        }
    }

    /// Whether it comes from [`Error::io`], and so is no fault of a scene's.
    #[doc(hidden)]
    pub fn is_of_file_system(&self) -> bool {
        self.is_of_file_system
    }

    #[doc(hidden)]
    pub fn hint(mut self, hint: impl Into<String>) -> Error {
        self.diagnostics[0].hint = hint.into();
        self
    }

    /// Adds a note to each of its messages.
    #[doc(hidden)]
    pub fn note(mut self, note: &str) -> Error {
        for diagnostic in &mut self.diagnostics {
            diagnostic.notes.push(printable(note));
        }
        self
    }

    /// For `--deny-warnings`: an error of `kind` if there is any.
    #[doc(hidden)]
    pub fn deny(warnings: &[Diagnostic], kind: ErrorKind) -> Result<()> {
        if warnings.is_empty() {
            return Ok(());
        }
        let as_error = |warning: &Diagnostic| Diagnostic {
            is_error: true,
            ..warning.clone()
        };
        let mut diagnostics: Vec<Diagnostic> = warnings.iter().map(as_error).collect();
        diagnostics.push(Diagnostic::error(format!(
            "`--deny-warnings` refuses {}",
            counted(warnings.len(), "warning", "warnings")
        )));
        Err(Error {
            kind,
            ..Error::from_diagnostics(diagnostics)
        })
    }

    #[doc(hidden)]
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// Takes a reader that has gone away for no failure.
pub fn despite_closed_pipe<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind == ErrorKind::ClosedPipe => Ok(None),
        other => other.map(Some),
    }
}

/// The system's words for a failure, without its error number.
pub fn describe_io(cause: &io::Error) -> String {
    let text = cause.to_string();
    text.split(" (os error")
        .next()
        .unwrap_or_default()
        .to_owned()
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<String> = self
            .diagnostics
            .iter()
            .map(|diagnostic| diagnostic.render(false))
            .collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

/// Shows what `Display` does, so that `unwrap` and a `main` that returns the error show the readable form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// One error or warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub is_error: bool,
    pub message: String,
    /// What to do about it; may be empty.
    pub hint: String,
    pub location: Option<Location>,
    /// How that place was reached, and what else is worth knowing.
    pub notes: Vec<String>,
}

/// A stretch of one line of a scene.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: String,
    /// From 1.
    pub line: usize,
    pub text: String,
    /// Bytes of `text`.
    pub marked: Range<usize>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            is_error: true,
            message: message.into(),
            hint: String::new(),
            location: None,
            notes: Vec::new(),
        }
    }

    pub fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            is_error: false,
            ..Diagnostic::error(message)
        }
    }

    pub fn hint(self, hint: impl Into<String>) -> Diagnostic {
        Diagnostic {
            hint: hint.into(),
            ..self
        }
    }

    pub fn render(&self, in_color: bool) -> String {
        let level = if self.is_error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(location) = &self.location {
            let mark = AnnotationKind::Primary
                .span(location.marked.clone())
                .label(&self.hint);
            group = group.element(
                Snippet::source(&location.text)
                    .line_start(location.line)
                    .path(&location.file)
                    .annotation(mark),
            );
        } else if !self.hint.is_empty() {
            group = group.element(Level::HELP.message(&self.hint));
        }
        for note in &self.notes {
            group = group.element(Level::NOTE.message(note));
        }
        let renderer = if in_color {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        without_ci_commands(&renderer.render(&[group]))
    }
}

/// "1 ball", "2 balls".
pub fn counted(count: impl fmt::Display, one: &str, many: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { one } else { many })
}

/// Users' text on one line, with nothing in it that a terminal would act on.
pub fn printable(text: impl fmt::Display) -> String {
    text.to_string()
        .chars()
        .map(|c| {
            if c.is_control() {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

/// A number as a person would write it: with an exponent only if it is very large or small.
pub fn short(number: f64) -> String {
    if number == 0.0 || (1e-4..1e9).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

/// `text` with a backslash in whatever a CI runner would act on: `##[error]`, `##vso[…]` or `##teamcity[…]` anywhere,
/// and `::` at the start of a line.
pub fn without_ci_commands(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        if line.trim_start().starts_with("::") {
            safe.push('\\');
        }
        safe += line;
    }
    for opening in ["##", "##vso", "##teamcity"] {
        safe = safe.replace(&format!("{opening}["), &format!("{opening}\\["));
    }
    safe
}
