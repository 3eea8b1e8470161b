//! Turns a span into the file, the line and the text that a message shows.

use std::ops::Range;
use std::sync::Arc;

use carom_base::error::{Location, printable};
use carom_base::span::{SourceId, Span};

use super::source::Source;

/// Part of a text value. Escapes may shift it in the file, so it is found again by how often it occurs before.
#[derive(Clone)]
pub struct Excerpt {
    pub text: String,
    pub earlier: usize,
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

/// A file of TOML that another names.
#[derive(Clone)]
pub struct NamedFile {
    /// From the scene's folder.
    pub path: String,
    pub text: Arc<String>,
    pub named_at: Span,
}

/// A cell of a spreadsheet that sets a key.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Cell {
    /// As `--set` takes it.
    pub key: String,
    pub text: String,
    /// As TOML writes it, if the cell is a number or a flag.
    pub literal: Option<String>,
    /// For messages.
    #[serde(skip)]
    pub file: String,
    pub row: u64,
}

/// All that spans may be in.
pub struct Texts<'a> {
    pub scene: &'a Source,
    pub files: &'a [NamedFile],
    pub cells: &'a [Cell],
    /// As they stand on the command line.
    pub options: Vec<String>,
}

/// Goes on from the last place, so that many messages in a long file do not each count it from the top.
#[derive(Default)]
pub struct LineCounter {
    last: Option<(SourceId, usize, usize)>,
}

impl LineCounter {
    fn line_at(&mut self, source: SourceId, text: &str, offset: usize) -> usize {
        let known = self
            .last
            .filter(|last| last.0 == source && last.1 <= offset);
        let (_, counted, line) = known.unwrap_or((source, 0, 1));
        let line = line + text[counted..offset].matches('\n').count();
        self.last = Some((source, offset, line));
        line
    }
}

impl Texts<'_> {
    pub fn locate(
        &self,
        span: Span,
        within: Option<Excerpt>,
        lines: &mut LineCounter,
    ) -> Option<Location> {
        let marked_in = |text: &str, value: Range<usize>| {
            within.map_or(value.clone(), |excerpt| excerpt.find(text, value))
        };
        let (file, text) = match span.source {
            SourceId::Scene => (self.scene.name.clone(), &self.scene.text),
            SourceId::File(index) => {
                let file = &self.files[index as usize];
                (
                    printable(self.scene.folder.join(&file.path).display()),
                    &*file.text,
                )
            }
            SourceId::Cell(index) => {
                let cell = &self.cells[index as usize];
                let heading = printable(format!("{}: ", cell.key));
                let text = heading.clone() + &printable(&cell.text);
                let marked = heading.len()..text.len();
                return Some(Location {
                    file: cell.file.clone(),
                    line: cell.row as usize,
                    text,
                    marked,
                });
            }
            SourceId::Option(index) => {
                let text = self.options.get(index as usize)?.replace('\n', " ");
                let marked = marked_in(
                    &text,
                    text.find(' ').map_or(0, |space| space + 1)..text.len(),
                );
                return Some(Location {
                    file: "command line".to_owned(),
                    line: 1,
                    text,
                    marked,
                });
            }
            SourceId::None => return None,
        };
        let start = boundary(text, span.range().start);
        let marked = marked_in(text, start..boundary(text, span.range().end).max(start));
        let line = lines.line_at(span.source, text, marked.start);
        Some(location(file, text, line, marked))
    }

    /// A line for each file that leads to the one that `span` is in, the nearest first.
    pub fn way_to(&self, mut span: Span) -> Vec<String> {
        let mut notes = Vec::new();
        while let SourceId::File(index) = span.source {
            span = self.files[index as usize].named_at;
            let place = self.locate(span, None, &mut LineCounter::default());
            notes.extend(place.map(|place| format!("reached from {}:{}", place.file, place.line)));
        }
        notes
    }
}

/// The last boundary between characters at or before `offset`.
fn boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len()))
        .rev()
        .find(|&at| text.is_char_boundary(at))
        .unwrap_or(0)
}

fn location(file: String, text: &str, line: usize, range: Range<usize>) -> Location {
    /// A scene may be one enormous line; this much is kept either side of the mark.
    const CONTEXT: usize = 10_000;
    let first = boundary(text, range.start.saturating_sub(CONTEXT));
    let first = text[first..range.start]
        .rfind('\n')
        .map_or(first, |newline| first + newline + 1);
    let rest = &text[range.start..boundary(text, range.start + CONTEXT)];
    let last = range.start + rest.find(['\r', '\n']).unwrap_or(rest.len());
    let marked = range.start - first..range.end.clamp(range.start, last) - first;
    Location {
        file,
        line,
        text: text[first..last].to_owned(),
        marked,
    }
}
