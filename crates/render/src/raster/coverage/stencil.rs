//! The coverage of one shape in one band. A shape's rows are all worked out before any is painted, which is quicker
//! than taking turns.

use std::ops::Range;

use carom_base::pixels::LANES;

use super::span::{BAND, Coverage};

#[derive(Default)]
pub struct Stencil {
    spans: Vec<Coverage>,
    /// By row: the spans that the shape covers. The others hold whatever they held before.
    covered: [Range<usize>; BAND],
    columns: usize,
}

impl Stencil {
    pub fn resize(&mut self, columns: usize) {
        self.columns = columns;
        self.spans.resize(columns * BAND, [0; LANES]);
    }

    /// In pixels.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.columns * LANES
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> (&mut [Coverage], &mut Range<usize>) {
        (
            &mut self.spans[row * self.columns..][..self.columns],
            &mut self.covered[row],
        )
    }

    #[inline(always)]
    pub fn covered(&self, row: usize) -> Range<usize> {
        self.covered[row].clone()
    }

    /// One that is [covered](Stencil::covered).
    #[inline(always)]
    pub fn span(&self, row: usize, column: usize) -> &Coverage {
        &self.spans[row * self.columns + column]
    }

    #[inline(always)]
    pub fn any_span(&self, row: usize, column: usize) -> &Coverage {
        let covered = &self.covered[row];
        let is_covered = (covered.start <= column) & (column < covered.end);
        std::hint::select_unpredictable(is_covered, self.span(row, column), &[0; LANES])
    }
}
