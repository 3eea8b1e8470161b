//! Encodes the part of a frame that differs from the one before.

use rayon::prelude::*;
use std::cell::RefCell;
use std::ops::Range;

use super::histogram::TRANSPARENT;
use super::indexed::{IndexedFrame, RowRun};
use super::lzw::{self, EntryRun};

thread_local!(static ENTRY_RUNS: RefCell<Vec<EntryRun>> = RefCell::default());

pub struct Patch {
    /// Left, top, width and height.
    pub area: [u16; 4],
    /// The size of LZW's first codes, and then the codes.
    pub data: Vec<u8>,
}

/// Which of these makes the smallest file depends on the picture, so they are tried.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    unchanged: Unchanged,
    /// Whether LZW starts again when its table is full.
    restarts: bool,
}

/// How pixels that stay as they were are written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Unchanged {
    /// In their colour, which suits trails on a plain background.
    #[default]
    Repainted,
    /// As transparent, which suits a busy picture that mostly stands still.
    Transparent,
    /// As transparent, unless their colour carries on the run before them, or there is only one.
    Either,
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

    /// A busy frame is judged by a quarter of its rows. `None` if they are the same as in the frame before.
    pub fn best_style(&self, before: Option<&IndexedFrame>, now: &IndexedFrame) -> Option<Style> {
        let period = if now.0.len() > 100_000 { 4 } else { 1 };
        let sample = |indexed: &IndexedFrame| {
            IndexedFrame(
                indexed
                    .rows(self.width)
                    .zip(0..)
                    .filter(|(_, y)| y / 32 % period == 0)
                    .flat_map(|(row, _)| row)
                    .copied()
                    .collect(),
            )
        };
        self.best_patch(before.map(sample).as_ref(), &sample(now))
            .map(|best| best.1)
    }

    /// The smallest patch of any style; `None` if the frame is the same as the one before.
    fn best_patch(
        &self,
        before: Option<&IndexedFrame>,
        now: &IndexedFrame,
    ) -> Option<(Patch, Style)> {
        /// LZW's table is full at about this size, before which starting again cannot come into it, bytes.
        const FULL_TABLE: usize = 5000;
        let best = |unchanged| {
            let attempt = |restarts| {
                let style = Style {
                    unchanged,
                    restarts,
                };
                Some((self.patch(before, now, style)?, style))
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
    pub fn smallest_patch(
        &self,
        before: Option<&IndexedFrame>,
        now: &IndexedFrame,
    ) -> Option<Patch> {
        Some(self.best_patch(before, now)?.0)
    }

    /// `None` if the frame is the same as the one before.
    pub fn patch(
        &self,
        before: Option<&IndexedFrame>,
        now: &IndexedFrame,
        style: Style,
    ) -> Option<Patch> {
        if before == Some(now) {
            return None;
        }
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
        let [left, top, right, bottom] = match before {
            Some(_) => changed_area(&rows),
            None => [0, 0, self.width, rows.len() as u16],
        };
        let changed = &rows[top.into()..bottom.into()];
        let data = ENTRY_RUNS.with_borrow_mut(|entry_runs| {
            entry_runs.clear();
            if style.unchanged == Unchanged::Repainted {
                list_repainted(changed, left..right, entry_runs);
            } else {
                list_changes(changed, left..right, style.unchanged, entry_runs);
            }
            lzw::compress(entry_runs, style.restarts)
        });
        Some(Patch {
            area: [left, top, right - left, bottom - top],
            data,
        })
    }
}

/// The left, top, right and bottom of the pixels that differ between pairs of rows; one pixel if none does.
fn changed_area(rows: &[(&[RowRun], &[RowRun])]) -> [u16; 4] {
    let mut area: Option<[u16; 4]> = None;
    for (&(old, new), y) in rows.iter().zip(0..) {
        let Some(first) = old.iter().zip(new).position(|(old, new)| old != new) else {
            continue;
        };
        let start = |row: &[RowRun], index: usize| if index == 0 { 0 } else { row[index - 1].end };
        let left = if old[first].entry == new[first].entry {
            old[first].end.min(new[first].end)
        } else {
            start(old, first)
        };
        let mut from_right = (0..old.len()).rev().zip((0..new.len()).rev());
        let right = from_right.find_map(|(a, b)| match (start(old, a), start(new, b)) {
            _ if old[a].entry != new[b].entry => Some(old[a].end),
            (one, other) => (one != other).then_some(one.max(other)),
        });
        let right = right.unwrap_or(left + 1);
        area = Some(area.map_or([left, y, right, y + 1], |all| {
            [all[0].min(left), all[1], all[2].max(right), y + 1]
        }));
    }
    area.unwrap_or([0, 0, 1, 1])
}

/// Lists the new runs of some `columns` of pairs of rows, old and new.
fn list_repainted(
    rows: &[(&[RowRun], &[RowRun])],
    columns: Range<u16>,
    entry_runs: &mut Vec<EntryRun>,
) {
    for &(_, new) in rows {
        let first = new.partition_point(|run| run.end <= columns.start);
        let last = new.partition_point(|run| run.end < columns.end);
        let mut x = columns.start;
        let mut within = new[first..=last].iter().map(|run| {
            let end = run.end.min(columns.end);
            EntryRun {
                entry: run.entry as u8,
                length: (end - std::mem::replace(&mut x, end)).into(),
            }
        });
        // Only a row's first run can carry on the one before it.
        match (within.next(), entry_runs.last_mut()) {
            (Some(run), Some(before)) if before.entry == run.entry => before.length += run.length,
            (run, _) => entry_runs.extend(run),
        }
        entry_runs.extend(within);
    }
}

/// Lists the runs of the new rows, with the pixels that stay as they were left transparent.
fn list_changes(
    rows: &[(&[RowRun], &[RowRun])],
    Range {
        start: left,
        end: right,
    }: Range<u16>,
    unchanged: Unchanged,
    entry_runs: &mut Vec<EntryRun>,
) {
    let mut push = |entry: u8, length: u16, is_unchanged: bool| {
        let last = entry_runs.last_mut();
        let is_kept = unchanged == Unchanged::Either
            && last.as_ref().is_some_and(|last| {
                last.entry == entry || length == 1 && last.entry != TRANSPARENT
            });
        let entry = if is_unchanged && !is_kept {
            TRANSPARENT
        } else {
            entry
        };
        match last {
            Some(last) if last.entry == entry => last.length += u32::from(length),
            _ => entry_runs.push(EntryRun {
                entry,
                length: length.into(),
            }),
        }
    };
    for &(old, new) in rows {
        let mut x = left;
        let mut old_index = old.partition_point(|run| run.end <= left);
        let mut new_index = new.partition_point(|run| run.end <= left);
        while x < right {
            let run = new[new_index];
            let under = old[old_index];
            let end = run.end.min(right).min(under.end);
            let is_unchanged = under.entry == run.entry;
            old_index += usize::from(under.end == end);
            new_index += usize::from(run.end == end);
            push(run.entry as u8, end - x, is_unchanged);
            x = end;
        }
    }
}
