//! What is wrong with a formula, and where.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Mistake {
    /// Bytes of the formula.
    pub place: Range<usize>,
    pub message: String,
    pub hint: String,
}

impl Mistake {
    pub fn new(
        place: &Range<usize>,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Mistake {
        Mistake {
            place: place.clone(),
            message: message.into(),
            hint: hint.into(),
        }
    }

    /// For a formula that starts `offset` bytes into a longer text.
    pub fn shifted(self, offset: usize) -> Mistake {
        Mistake {
            place: self.place.start + offset..self.place.end + offset,
            ..self
        }
    }
}
