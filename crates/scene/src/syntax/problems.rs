//! What is wrong with a scene, and where.

use std::collections::BTreeSet;

use carom_base::error::{Diagnostic, printable};
use carom_base::formula::FormulaError;
use carom_base::span::{SourceId, Span};
use carom_model::Fault;

use super::places::{Excerpt, LineCounter, Texts};
use crate::suggest::{did_you_mean, suggest};

/// Errors and warnings beyond this many of each are only counted.
const MAX_SHOWN: usize = 100;

#[derive(Clone)]
struct Problem {
    span: Span,
    within: Option<Excerpt>,
    /// Of the named formula that it is in.
    definition: Option<Span>,
    diagnostic: Diagnostic,
}

/// Collects what is wrong with a scene, so that all of it is reported at once.
#[derive(Clone, Default)]
pub struct Problems {
    found: Vec<Problem>,
    pub errors: usize,
    /// Where values start that were written but could not be read.
    unreadable: BTreeSet<Span>,
    /// How many errors and how many warnings there are, but for repeats.
    distinct: [usize; 2],
    /// Where the problems in other files than the scene's begin, and their messages.
    in_files: BTreeSet<(usize, String)>,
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
        self.add(span, Diagnostic::error(message).hint(hint));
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
        self.add(span, Diagnostic::warning(message).hint(hint));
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

    /// As `did_you_mean`, while the error will still be shown.
    pub fn did_you_mean<'a>(
        &self,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        (self.errors < MAX_SHOWN).then(|| did_you_mean(word, known))?
    }

    /// For a mistake in `text`, which is the value at `span`.
    pub fn mistake<T>(&mut self, span: Span, text: &str, mistake: FormulaError) -> Option<T> {
        let FormulaError {
            place,
            message,
            hint,
            definition,
        } = mistake;
        let problem = self.add(span, Diagnostic::error(message).hint(hint))?;
        let marked = text.get(place.clone()).filter(|marked| !marked.is_empty());
        problem.definition = definition;
        problem.within = marked.map(|marked| Excerpt {
            text: marked.to_owned(),
            earlier: text[..place.start].matches(marked).count(),
        });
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

    /// In the order of the files.
    pub fn into_diagnostics(mut self, texts: &Texts) -> Vec<Diagnostic> {
        self.found.sort_by_key(|problem| problem.span.start());
        let mut diagnostics = Vec::new();
        let mut lines = LineCounter::default();
        for Problem {
            span,
            within,
            definition,
            mut diagnostic,
        } in self.found
        {
            diagnostic.message = printable(&diagnostic.message);
            diagnostic.hint = printable(&diagnostic.hint);
            diagnostic.location = texts.locate(span, within, &mut lines);
            let written =
                definition.and_then(|span| texts.locate(span, None, &mut LineCounter::default()));
            let written = written
                .map(|place| format!("that formula is written at {}:{}", place.file, place.line));
            diagnostic.notes = written.into_iter().chain(texts.way_to(span)).collect();
            if diagnostic.location.is_none() {
                diagnostic.message = format!("{}: {}", texts.scene.name, diagnostic.message);
            }
            diagnostics.push(diagnostic);
        }
        let [errors, warnings] = self.distinct.map(|count| count.saturating_sub(MAX_SHOWN));
        diagnostics
            .extend((errors > 0).then(|| Diagnostic::error(format!("and {errors} more errors"))));
        diagnostics.extend(
            (warnings > 0).then(|| Diagnostic::warning(format!("and {warnings} more warnings"))),
        );
        diagnostics
    }

    /// Returns the problem, if it will be shown. One in a file that is used many times is shown once.
    fn add(&mut self, span: Span, diagnostic: Diagnostic) -> Option<&mut Problem> {
        self.errors += usize::from(diagnostic.is_error);
        let identity = || (span.range().start, diagnostic.message.clone());
        if matches!(span.source, SourceId::File(_)) && !self.in_files.insert(identity()) {
            return None;
        }
        let count = &mut self.distinct[usize::from(!diagnostic.is_error)];
        *count += 1;
        if *count > MAX_SHOWN {
            return None;
        }
        self.found.push(Problem {
            span,
            definition: None,
            within: None,
            diagnostic,
        });
        self.found.last_mut()
    }
}
