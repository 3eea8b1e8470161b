//! What is wrong with a formula, and where.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct FormulaError {
    /// Bytes of the formula.
    pub place: Range<usize>,
    pub message: String,
    pub hint: String,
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
