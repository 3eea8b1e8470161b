//! Places in the texts that a scene is read from.

use std::ops::Range;

/// Which text something is in. The scene's file is the first, and each option of the command line is one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceId(u32);

impl SourceId {
    pub const SCENE: SourceId = SourceId(0);

    /// The option with this index: each `--set` in turn, then each formula that a command asks about.
    pub fn option(index: usize) -> SourceId {
        SourceId(index as u32 + 1)
    }

    /// The inverse of [`SourceId::option`]; `None` for the scene's file.
    pub fn option_index(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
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
        source: SourceId(u32::MAX),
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
        Span::new(SourceId::option(index), 0..0)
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
