//! What is wrong with a formula, and where.

use std::ops::Range;

use crate::span::Span;

#[derive(Clone, Debug)]
pub struct FormulaError {
    /// Bytes of the formula.
    pub place: Range<usize>,
    pub message: String,
    pub hint: String,
    /// Where the named formula is written that has the mistake, if `place` only uses it.
    pub definition: Option<Span>,
}

impl FormulaError {
    pub fn new(
        place: &Range<usize>,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> FormulaError {
        FormulaError {
            place: place.clone(),
            message: message.into(),
            hint: hint.into(),
            definition: None,
        }
    }

    /// For a formula that starts `offset` bytes into a longer text.
    pub fn shifted(self, offset: usize) -> FormulaError {
        FormulaError {
            place: self.place.start + offset..self.place.end + offset,
            ..self
        }
    }
}
