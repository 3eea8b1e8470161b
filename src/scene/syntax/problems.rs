//! What is wrong with a scene, and where.

use std::collections::BTreeSet;
use std::ops::Range;

use super::source::Source;
use crate::error::{Diagnostic, Location, printable};

/// Errors and warnings beyond this many of each are only counted.
const MAX_SHOWN: usize = 100;

/// Bytes of the scene's text. Offsets past its end stand for the `--set` options, one each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The span of a default.
    pub const NONE: Span = Span {
        start: u32::MAX,
        end: u32::MAX,
    };

    /// This span if it is somewhere, else `other`.
    pub fn or(self, other: Span) -> Span {
        if self == Span::NONE { other } else { self }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span {
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

struct Problem {
    span: Span,
    diagnostic: Diagnostic,
}

/// Collects what is wrong with a scene, so that all of it is reported at once.
#[derive(Default)]
pub struct Problems {
    found: Vec<Problem>,
    pub errors: usize,
    /// Where values start that were written but could not be read.
    unreadable: BTreeSet<u32>,
    warnings: usize,
    advisor: Option<Advisor>,
}

/// Given a table's heading and a key that is wrong there, it may know what was meant.
pub type Advisor = fn(&str, &str) -> Option<String>;

impl Problems {
    pub fn with_advisor(advisor: Advisor) -> Problems {
        Problems {
            advisor: Some(advisor),
            ..Problems::default()
        }
    }

    pub fn advice(&self, heading: &str, key: &str) -> Option<String> {
        self.advisor.filter(|_| self.errors < MAX_SHOWN)?(heading, key)
    }

    /// Returns `None`, for the reader that gives up on a value.
    pub fn error<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Option<T> {
        self.reject(span, message, hint);
        None
    }

    pub fn reject(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.errors += 1;
        if self.errors <= MAX_SHOWN {
            let diagnostic = Diagnostic::error(message).hint(hint);
            self.found.push(Problem { span, diagnostic });
        }
    }

    /// A required key is absent, unless something unreadable is written at `key` and has its own error.
    pub fn missing<T>(&mut self, key: Span, table: Span, message: &str, hint: &str) -> Option<T> {
        if key == Span::NONE {
            self.error(table, message, hint)
        } else {
            None
        }
    }

    pub fn note_unreadable(&mut self, span: Span) {
        self.unreadable.insert(span.start);
    }

    pub fn any_unreadable(&self, spans: &[Span]) -> bool {
        spans
            .iter()
            .any(|span| self.unreadable.contains(&span.start))
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.warnings += 1;
        if self.warnings <= MAX_SHOWN {
            let diagnostic = Diagnostic::warning(message).hint(hint);
            self.found.push(Problem { span, diagnostic });
        }
    }

    /// A key that is allowed where it stands, but that other values leave without effect.
    pub fn no_effect(&mut self, span: Span, key: &str, because: &str) {
        if span != Span::NONE {
            self.warn(span, format!("`{key}` has no effect"), because);
        }
    }

    /// "did you mean", if one of `known` is close to `word`, else a list of them.
    pub fn suggest<'a>(&self, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
        if self.errors >= MAX_SHOWN {
            return String::new();
        }
        let known: Vec<&str> = known.into_iter().collect();
        let word: String = word.to_lowercase().chars().take(64).collect();
        let distance = |name: &str| strsim::osa_distance(&word, &name.to_lowercase());
        match known
            .iter()
            .map(|name| (distance(name), name))
            .min_by_key(|found| found.0)
        {
            Some((distance, name)) if distance <= (word.chars().count() + 1) / 3 => {
                format!("did you mean `{name}`?")
            }
            Some(_) => {
                let more = if known.len() > 32 { ", …" } else { "" };
                format!(
                    "expected one of: {}{more}",
                    known[..known.len().min(32)].join(", ")
                )
            }
            None => "there is none to choose from".to_owned(),
        }
    }

    /// In the order of the file. `options` are the command-line options that later offsets stand for.
    pub fn into_diagnostics(mut self, source: &Source, options: &[String]) -> Vec<Diagnostic> {
        self.found.sort_by_key(|problem| problem.span.start);
        let mut line = 1;
        let mut counted_to = 0;
        let mut diagnostics = Vec::new();
        for Problem {
            span,
            mut diagnostic,
        } in self.found
        {
            diagnostic.message = printable(&diagnostic.message);
            diagnostic.hint = printable(&diagnostic.hint);
            let start = span.start as usize;
            let text = &source.text;
            if start <= text.len() {
                let start = boundary(text, start);
                line += text[counted_to..start]
                    .bytes()
                    .filter(|&byte| byte == b'\n')
                    .count();
                counted_to = start;
                diagnostic.location = Some(location(
                    source,
                    line,
                    start..boundary(text, span.end as usize),
                ));
            } else if let Some(option) = options.get(start - text.len() - 1) {
                let text = option.replace('\n', " ");
                let marked = text.find(' ').map_or(0, |space| space + 1)..text.len();
                diagnostic.location = Some(Location {
                    file: "command line".to_owned(),
                    line: 1,
                    text,
                    marked,
                });
            } else {
                diagnostic.message = format!("{}: {}", source.name, diagnostic.message);
            }
            diagnostics.push(diagnostic);
        }
        if self.errors > MAX_SHOWN {
            diagnostics.push(Diagnostic::error(format!(
                "and {} more errors",
                self.errors - MAX_SHOWN
            )));
        }
        if self.warnings > MAX_SHOWN {
            diagnostics.push(Diagnostic::warning(format!(
                "and {} more warnings",
                self.warnings - MAX_SHOWN
            )));
        }
        diagnostics
    }
}

/// The last boundary between characters at or before `offset`.
fn boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len()))
        .rev()
        .find(|&at| text.is_char_boundary(at))
        .unwrap_or(0)
}

fn location(source: &Source, line: usize, range: Range<usize>) -> Location {
    /// A scene may be one enormous line; this much is kept either side of the mark.
    const CONTEXT: usize = 10_000;
    let text = &source.text;
    let first = boundary(text, range.start.saturating_sub(CONTEXT));
    let first = text[first..range.start]
        .rfind('\n')
        .map_or(first, |newline| first + newline + 1);
    let rest = &text[range.start..boundary(text, range.start + CONTEXT)];
    let last = range.start + rest.find(['\r', '\n']).unwrap_or(rest.len());
    let marked = range.start - first..range.end.clamp(range.start, last) - first;
    Location {
        file: source.name.clone(),
        line,
        text: text[first..last].to_owned(),
        marked,
    }
}
