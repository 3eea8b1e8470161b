//! Places in the texts that a scene is read from.

use std::ops::Range;

/// Which text something is in. They sort as they are listed here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SourceId {
    /// The file that is loaded.
    Scene,
    /// A file of TOML that another names. One that is named twice has two numbers.
    File(u32),
    /// A cell of the row of a series, which is never a formula.
    Cell(u32),
    /// Each `--set` in turn, then each formula that a command asks about.
    Option(u32),
    None,
}

/// Some bytes of one text. Spans sort in the order in which they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub source: SourceId,
    start: u32,
    end: u32,
}

impl Span {
    /// The span of a default, which is written nowhere.
    pub const NONE: Span = Span {
        source: SourceId::None,
        start: 0,
        end: 0,
    };

    pub fn new(source: SourceId, bytes: Range<usize>) -> Span {
        Span {
            source,
            start: bytes.start as u32,
            end: bytes.end as u32,
        }
    }

    /// The whole of the option with this index.
    pub fn of_option(index: usize) -> Span {
        Span::new(SourceId::Option(index as u32), 0..0)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The empty span where this one begins.
    pub fn start(self) -> Span {
        Span {
            end: self.start,
            ..self
        }
    }

    /// This span if it is somewhere, else `other`.
    pub fn or(self, other: Span) -> Span {
        if self == Span::NONE { other } else { self }
    }
}

impl Default for Span {
    fn default() -> Span {
        Span::NONE
    }
}
