//! What is wrong with a scene, and where.

use std::collections::BTreeSet;
use std::ops::Range;

use carom_base::error::{Diagnostic, Location, printable};
use carom_base::formula::FormulaError;
use carom_base::span::{SourceId, Span};
use carom_model::Fault;

use super::source::Source;
use crate::suggest::suggest;

/// Errors and warnings beyond this many of each are only counted.
const MAX_SHOWN: usize = 100;

/// Part of a text value. Escapes may shift it in the file, so it is found again by how often it occurs before.
struct Excerpt {
    text: String,
    earlier: usize,
}

impl Excerpt {
    /// The excerpt's place in `file`, if it is within `value`; or else `value`.
    fn find(&self, file: &str, value: Range<usize>) -> Range<usize> {
        match file[value.clone()]
            .match_indices(&self.text)
            .nth(self.earlier)
        {
            Some((offset, text)) => value.start + offset..value.start + offset + text.len(),
            None => value,
        }
    }
}

struct Problem {
    span: Span,
    within: Option<Excerpt>,
    diagnostic: Diagnostic,
}

/// Collects what is wrong with a scene, so that all of it is reported at once.
#[derive(Default)]
pub struct Problems {
    found: Vec<Problem>,
    pub errors: usize,
    /// Where values start that were written but could not be read.
    unreadable: BTreeSet<Span>,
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
            self.found.push(Problem {
                span,
                within: None,
                diagnostic,
            });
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
        self.unreadable.insert(span.start());
    }

    pub fn any_unreadable(&self, spans: &[Span]) -> bool {
        spans
            .iter()
            .any(|span| self.unreadable.contains(&span.start()))
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.warnings += 1;
        if self.warnings <= MAX_SHOWN {
            let diagnostic = Diagnostic::warning(message).hint(hint);
            self.found.push(Problem {
                span,
                within: None,
                diagnostic,
            });
        }
    }

    /// A key that is allowed where it stands, but that other values leave without effect.
    pub fn no_effect(&mut self, span: Span, key: &str, because: &str) {
        if span != Span::NONE {
            self.warn(span, format!("`{key}` has no effect"), because);
        }
    }

    /// As `suggest`, while the error will still be shown.
    pub fn suggest<'a>(&self, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
        if self.errors < MAX_SHOWN {
            suggest(word, known)
        } else {
            String::new()
        }
    }

    /// For a mistake in `text`, which is the value at `span`.
    pub fn mistake<T>(&mut self, span: Span, text: &str, mistake: FormulaError) -> Option<T> {
        let FormulaError {
            place,
            message,
            hint,
        } = mistake;
        self.reject(span, message, hint);
        if let Some(marked) = text.get(place.clone()).filter(|marked| !marked.is_empty())
            && let Some(problem) = self.found.last_mut().filter(|_| self.errors <= MAX_SHOWN)
        {
            problem.within = Some(Excerpt {
                text: marked.to_owned(),
                earlier: text[..place.start].matches(marked).count(),
            });
        }
        None
    }

    /// For a formula that gave a wrong value; `whom` is empty, or says for which item.
    pub fn fault<T>(&mut self, fault: &Fault, whom: &str) -> Option<T> {
        self.error(
            fault.formula.source.place,
            fault.message() + whom,
            fault.hint(),
        )
    }

    /// In the order of the file. `options` are the texts of the command line that spans may be in.
    pub fn into_diagnostics(mut self, source: &Source, options: &[String]) -> Vec<Diagnostic> {
        self.found.sort_by_key(|problem| problem.span.start());
        let mut line = 1;
        let mut counted_to = 0;
        let mut diagnostics = Vec::new();
        for Problem {
            span,
            within,
            mut diagnostic,
        } in self.found
        {
            diagnostic.message = printable(&diagnostic.message);
            diagnostic.hint = printable(&diagnostic.hint);
            let text = &source.text;
            if span.source == SourceId::SCENE {
                let start = boundary(text, span.range().start);
                line += text[counted_to..start].matches('\n').count();
                counted_to = start;
                let value = start..boundary(text, span.range().end).max(start);
                let marked = within.map_or(value.clone(), |excerpt| excerpt.find(text, value));
                let lines_down = text[start..marked.start].matches('\n').count();
                diagnostic.location = Some(location(source, line + lines_down, marked));
            } else if let Some(option) = span
                .source
                .option_index()
                .and_then(|index| options.get(index))
            {
                let text = option.replace('\n', " ");
                let value = text.find(' ').map_or(0, |space| space + 1)..text.len();
                let marked = within.map_or(value.clone(), |excerpt| excerpt.find(&text, value));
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
