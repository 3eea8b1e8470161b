//! Encodes the part of a frame that differs from the one before.

use rayon::prelude::*;
use std::cell::RefCell;

use carom_base::pixels::BAND;

use super::histogram::TRANSPARENT;
use super::indexed::{IndexedFrame, RowRun};
use super::listing::{self, Area, Unchanged};
use super::lzw::{self, EntryRun};
use super::screen::ChangedSpan;

thread_local!(static ENTRY_RUNS: RefCell<Vec<EntryRun>> = RefCell::default());

pub struct Patch {
    /// Left, top, width and height.
    pub area: [u16; 4],
    /// The size of LZW's first codes, and then the codes.
    pub data: Vec<u8>,
}

/// What a patch is to make of the picture.
#[derive(Clone, Copy)]
pub enum Update<'a> {
    /// `before` is `None` if it is not known.
    Frame {
        before: Option<&'a IndexedFrame>,
        now: &'a IndexedFrame,
    },
    Spans(&'a [ChangedSpan]),
}

impl Update<'_> {
    /// About how many runs it has.
    fn size(self) -> usize {
        match self {
            Update::Frame { now, .. } => now.run_count(),
            Update::Spans(spans) => 8 * spans.len(),
        }
    }

    /// Whether it has so few runs that every style can be tried on it at little cost.
    pub fn is_simple(self) -> bool {
        self.size() < 6000
    }
}

/// Which of these makes the smallest file depends on the picture, so they are tried.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    unchanged: Unchanged,
    /// Whether LZW starts again when its table is full.
    restarts: bool,
}

pub struct Patcher {
    pub width: u16,
    /// Whether the animation has transparent pixels. Each frame then stands alone, and is erased before the next.
    pub has_transparency: bool,
}

impl Patcher {
    pub fn new(size: (u32, u32), has_transparency: bool) -> Patcher {
        Patcher {
            width: size.0 as u16,
            has_transparency,
        }
    }

    /// A large update is judged by a quarter of its bands. `None` if nothing changes in them.
    pub fn best_style(&self, update: Update) -> Option<Style> {
        let period = if update.size() > 100_000 { 4 } else { 1 };
        let best = match update {
            Update::Frame { before, now } => {
                let sample = |frame: &IndexedFrame| {
                    IndexedFrame(frame.0.iter().step_by(period).cloned().collect())
                };
                self.best_patch(Update::Frame {
                    before: before.map(sample).as_ref(),
                    now: &sample(now),
                })
            }
            Update::Spans(spans) => {
                let is_sampled = |span: &&ChangedSpan| {
                    (usize::from(span.pixels.row) / BAND).is_multiple_of(period)
                };
                self.best_patch(Update::Spans(
                    &spans.iter().filter(is_sampled).copied().collect::<Vec<_>>(),
                ))
            }
        };
        best.map(|best| best.1)
    }

    /// The smallest patch of any style; `None` if nothing changes.
    fn best_patch(&self, update: Update) -> Option<(Patch, Style)> {
        /// LZW's table is full at about this size, before which starting again cannot come into it, bytes.
        const FULL_TABLE: usize = 5000;
        let best = |unchanged| {
            let attempt = |restarts| {
                let style = Style {
                    unchanged,
                    restarts,
                };
                Some((self.patch(update, style)?, style))
            };
            let first = attempt(true)?;
            if first.0.data.len() < FULL_TABLE {
                Some(first)
            } else {
                Some(std::cmp::min_by_key(first, attempt(false)?, |found| {
                    found.0.data.len()
                }))
            }
        };
        let ways = [
            Unchanged::Repainted,
            Unchanged::Transparent,
            Unchanged::Either,
        ];
        ways.into_par_iter()
            .filter_map(best)
            .collect::<Vec<_>>()
            .into_iter()
            .min_by_key(|found| found.0.data.len())
    }

    /// Tries every style.
    pub fn smallest_patch(&self, update: Update) -> Option<Patch> {
        Some(self.best_patch(update)?.0)
    }

    /// `None` if nothing changes.
    pub fn patch(&self, update: Update, style: Style) -> Option<Patch> {
        ENTRY_RUNS.with_borrow_mut(|entry_runs| {
            entry_runs.clear();
            let [left, top, right, bottom] = match update {
                Update::Frame { before, now } if before == Some(now) => return None,
                Update::Frame { before, now } => {
                    self.list_frame(before, now, style.unchanged, entry_runs)
                }
                Update::Spans([]) => return None,
                Update::Spans(spans) => {
                    let area = listing::area_of(spans);
                    listing::list_spans(spans, area, style.unchanged, entry_runs);
                    area
                }
            };
            Some(Patch {
                area: [left, top, right - left, bottom - top],
                data: lzw::compress(entry_runs, style.restarts),
            })
        })
    }

    fn list_frame(
        &self,
        before: Option<&IndexedFrame>,
        now: &IndexedFrame,
        unchanged: Unchanged,
        entry_runs: &mut Vec<EntryRun>,
    ) -> Area {
        // A see-through frame is compared with an empty one. The first is whole, as players size the picture by it.
        let empty = vec![
            RowRun {
                end: self.width,
                entry: TRANSPARENT.into()
            };
            usize::from(self.has_transparency || before.is_none())
        ];
        let rows_before = before
            .filter(|_| empty.is_empty())
            .into_iter()
            .flat_map(|indexed| indexed.rows(self.width));
        let rows: Vec<(&[RowRun], &[RowRun])> = rows_before
            .chain(std::iter::repeat(&empty[..]))
            .zip(now.rows(self.width))
            .collect();
        let area = match before {
            Some(_) => listing::changed_area(&rows),
            None => [0, 0, self.width, rows.len() as u16],
        };
        listing::list_rows(&rows, area, unchanged, entry_runs);
        area
    }
}
