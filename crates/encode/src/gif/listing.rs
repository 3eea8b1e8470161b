//! Lists the runs of entries in the rectangle of a frame that has changed.

use std::ops::Range;

use carom_base::pixels::LANES;
use carom_base::simd::vectorized;
use fearless_simd::{mask8x16, prelude::*, u8x16};

use super::histogram::TRANSPARENT;
use super::indexed::RowRun;
use super::lzw::EntryRun;
use super::screen::ChangedSpan;

/// Left, top, right and bottom.
pub type Area = [u16; 4];

/// How pixels that stay as they were are written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Unchanged {
    /// In their colour, which suits trails on a plain background.
    #[default]
    Repainted,
    /// As transparent, which suits a busy picture that mostly stands still.
    Transparent,
    /// As transparent, unless their colour carries on the run before them, or there is only one.
    Either,
}

/// Lists an `area` of pairs of rows, old and new.
pub fn list_rows(
    rows: &[(&[RowRun], &[RowRun])],
    [left, top, right, bottom]: Area,
    unchanged: Unchanged,
    entry_runs: &mut Vec<EntryRun>,
) {
    let rows = &rows[top.into()..bottom.into()];
    if unchanged == Unchanged::Repainted {
        list_repainted(rows, left..right, entry_runs);
    } else {
        list_changes(rows, left..right, unchanged, entry_runs);
    }
}

/// The bounds of the pixels that differ between pairs of rows; one pixel if none does.
pub fn changed_area(rows: &[(&[RowRun], &[RowRun])]) -> Area {
    let mut area: Option<Area> = None;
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

/// The bounds of the pixels that change. There must be some.
pub fn area_of(spans: &[ChangedSpan]) -> Area {
    let (mut left, mut right) = (u16::MAX, 0);
    for ChangedSpan { pixels, .. } in spans {
        let first = LANES as u16 * pixels.column;
        left = left.min(first + pixels.mask.trailing_zeros() as u16);
        right = right.max(first + (u16::BITS - pixels.mask.leading_zeros()) as u16);
    }
    [
        left,
        spans[0].pixels.row,
        right,
        spans[spans.len() - 1].pixels.row + 1,
    ]
}

/// Lists the [`area_of`] some spans. Pixels that stay as they were are painted again only in short gaps within a span.
pub fn list_spans(
    spans: &[ChangedSpan],
    [left, top, right, bottom]: Area,
    unchanged: Unchanged,
    entry_runs: &mut Vec<EntryRun>,
) {
    let width = u32::from(right - left);
    // The pixels of the area that are listed, in reading order.
    let mut done = 0;
    vectorized!(simd => for ChangedSpan { pixels, entries } in spans {
        let changed = u32::from(pixels.mask);
        let painted = match unchanged {
            Unchanged::Repainted => with_gaps_closed(changed, 4),
            Unchanged::Either => with_gaps_closed(changed, 1),
            Unchanged::Transparent => changed,
        };
        let clear = u8x16::splat(simd, TRANSPARENT);
        let written = mask8x16::from_bitmask(simd, painted.into()).select(u8x16::load_array_ref(simd, entries), clear);
        let repeats = simd.slide_u8x16::<{ LANES - 1 }>(clear, written).simd_eq(written).to_bitmask() as u32;
        let written = written.to_array();
        let (first, end) = (changed.trailing_zeros(), u32::BITS - changed.leading_zeros());
        let start = u32::from(pixels.row - top) * width + LANES as u32 * u32::from(pixels.column) + first - u32::from(left);
        if done < start {
            entry_runs.push(EntryRun { entry: TRANSPARENT, length: start - done });
        }
        // A bit after each run.
        let mut ends = (!repeats & ((1 << end) - 1) | 1 << end) & !(1 << first);
        let mut lane = first;
        while ends != 0 {
            let next = ends.trailing_zeros();
            entry_runs.push(EntryRun { entry: written[lane as usize % LANES], length: next - lane });
            lane = next;
            ends &= ends - 1;
        }
        done = start + end - first;
    });
    let rest = u32::from(bottom - top) * width - done;
    entry_runs.extend((rest > 0).then_some(EntryRun {
        entry: TRANSPARENT,
        length: rest,
    }));
}

/// Sets the bits in each gap of up to `longest` between two that are set.
#[inline(always)]
fn with_gaps_closed(bits: u32, longest: u32) -> u32 {
    let widened = (0..=longest).fold(0, |all, shift| all | bits << shift);
    (0..=longest).fold(u32::MAX, |all, shift| all & widened >> shift)
}
