//! The coverage of any outline, kept as the spans that it touches.

use std::cell::RefCell;
use std::ops::Range;

use carom_base::geom::Rect;
use carom_base::pixels::LANES;

use super::span::{Coverage, pixels_within};

/// Row, column and coverage.
type Span = (u16, u16, Coverage);

#[derive(Debug, Default)]
pub struct Sprite {
    /// In reading order.
    spans: Vec<Span>,
}

/// Some rows of a sprite that is being made.
pub struct Strip<'a> {
    pub rows: Range<usize>,
    spans: &'a mut [Vec<Span>],
}

impl Strip<'_> {
    /// `row` counts from its first. Within a row, columns must come in order.
    #[inline(always)]
    pub fn add(&mut self, row: usize, column: usize, coverage: Coverage) {
        // As one number, since in WebAssembly two arrays are compared a byte at a time.
        if u128::from_ne_bytes(coverage) != 0 {
            self.spans[row].push(((self.rows.start + row) as u16, column as u16, coverage));
        }
    }
}

/// The rows of a strip, and the sprite so far.
#[derive(Default)]
struct Scratch {
    rows: Vec<Vec<Span>>,
    all: Vec<Span>,
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

impl Sprite {
    /// `fill` is given `rows` in strips that are so `tall`.
    pub fn from_strips(
        rows: Range<usize>,
        tall: usize,
        mut fill: impl FnMut(&mut Strip),
    ) -> Sprite {
        SCRATCH.with_borrow_mut(|scratch| {
            scratch
                .rows
                .resize_with(scratch.rows.len().max(tall), Vec::new);
            scratch.all.clear();
            for top in rows.clone().step_by(tall) {
                let rows = top..rows.end.min(top + tall);
                let spans = &mut scratch.rows[..rows.len()];
                fill(&mut Strip { rows, spans });
                for row in spans {
                    scratch.all.append(row);
                }
            }
            Sprite {
                spans: scratch.all.clone(),
            }
        })
    }

    /// With what `other` covers taken away.
    pub fn without(self, other: &Sprite) -> Sprite {
        self.combined(other, u8::saturating_sub)
    }

    /// Without the pixels that `other` covers wholly. Where that is laid over it, no seam shows.
    pub fn outside(self, other: &Sprite) -> Sprite {
        self.combined(other, |own, other| if other == u8::MAX { 0 } else { own })
    }

    fn combined(mut self, other: &Sprite, combine: fn(u8, u8) -> u8) -> Sprite {
        for (row, column, coverage) in &mut self.spans {
            if let Ok(found) = other
                .spans
                .binary_search_by_key(&(*row, *column), |span| (span.0, span.1))
            {
                *coverage =
                    std::array::from_fn(|lane| combine(coverage[lane], other.spans[found].2[lane]));
            }
        }
        self
    }

    /// Moved right and down by whole pixels, in a picture of this size.
    pub fn shifted(&self, [across, down]: [i64; 2], (width, height): (u32, u32)) -> Sprite {
        let lanes = LANES as i64;
        let (columns, bits) = (
            across.div_euclid(lanes),
            8 * across.rem_euclid(lanes) as u32,
        );
        let visible = 0..i64::from(width.div_ceil(LANES as u32));
        let [top, bottom] = [-down, i64::from(height) - down].map(|row| row.max(0) as usize);
        let own = self.spans_in(top..bottom);
        let mut spans: Vec<Span> = Vec::with_capacity(own.len() + own.len() / 2);
        for &(row, column, coverage) in own {
            let (row, column) = ((i64::from(row) + down) as u16, i64::from(column) + columns);
            let whole = u128::from_le_bytes(coverage);
            let parts = [
                (column, whole << bits),
                (column + 1, whole.checked_shr(128 - bits).unwrap_or(0)),
            ];
            for (column, part) in parts
                .into_iter()
                .filter(|(column, part)| *part != 0 && visible.contains(column))
            {
                match spans
                    .last_mut()
                    .filter(|last| (last.0, i64::from(last.1)) == (row, column))
                {
                    Some(last) => last.2 = (u128::from_le_bytes(last.2) | part).to_le_bytes(),
                    None => spans.push((row, column as u16, part.to_le_bytes())),
                }
            }
        }
        Sprite { spans }
    }

    /// With some pixels replaced by `window`, whose origin is the first of them. The `columns` are of whole spans.
    pub fn with_window(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
        window: &Sprite,
    ) -> Sprite {
        let (left, right) = ((columns.start / LANES) as u16, (columns.end / LANES) as u16);
        let mut spans = Vec::with_capacity(self.spans.len() + window.spans.len());
        spans.extend(self.spans_in(0..rows.start));
        for (row, y) in rows.clone().enumerate() {
            let own = self.spans_in(y..y + 1);
            spans.extend(own.iter().filter(|span| span.1 < left));
            spans.extend(
                window
                    .spans_in(row..row + 1)
                    .iter()
                    .map(|span| (y as u16, left + span.1, span.2)),
            );
            spans.extend(own.iter().filter(|span| span.1 >= right));
        }
        spans.extend(self.spans_in(rows.end..usize::MAX));
        Sprite { spans }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.spans[..])
    }

    pub fn rows(&self) -> Range<usize> {
        self.spans
            .first()
            .zip(self.spans.last())
            .map_or(0..0, |(first, last)| {
                first.0.into()..usize::from(last.0) + 1
            })
    }

    /// The row, column and coverage of the spans in some rows.
    pub fn spans_in(&self, rows: Range<usize>) -> &[Span] {
        let from = |row: usize| self.spans.partition_point(|span| usize::from(span.0) < row);
        &self.spans[from(rows.start)..from(rows.end)]
    }

    /// Writes the coverage of row `y` into the spans of `line` that it returns.
    pub fn cover(&self, y: usize, line: &mut [Coverage]) -> Range<usize> {
        let spans = self.spans_in(y..y + 1);
        let columns = spans
            .first()
            .zip(spans.last())
            .map_or(0..0, |(first, last)| {
                first.1.into()..usize::from(last.1) + 1
            });
        line[columns.clone()].fill([0; LANES]);
        for &(_, column, coverage) in spans.iter() {
            line[usize::from(column)] = coverage;
        }
        columns
    }
}

/// The columns, widened to whole spans, and the rows of the picture that `bounds` reaches into.
pub fn pixel_ranges(bounds: Rect, width: u32, height: u32) -> (Range<usize>, Range<usize>) {
    let centre = bounds.centre();
    let half = bounds.size() / 2.0;
    let columns = pixels_within(centre.x, half.x, width as usize);
    (
        columns.start / LANES * LANES..columns.end.next_multiple_of(LANES),
        pixels_within(centre.y, half.y, height as usize),
    )
}
