//! The frames that a report shows of a failure.

use std::collections::BTreeMap;

use carom_base::error::Result;
use carom_base::pixels::Frame;
use carom_encode::png;

use super::comparison::Comparison;
use super::outcome::Pictures;
use super::pixels::{Tolerance, boxes, difference, highlight};
use super::stored::manifest::Hashing;
use super::tested::TestedScene;
use crate::pipeline::FrameSource;

use rayon::prelude::*;

/// The stamp on a report's pictures, by which they are later known to be carom's.
pub const REPORT_STAMP: &str = "report";
/// The frames that are shown besides the first that differs, by their distance from it, the most telling first.
const NEIGHBOURS: [i32; 11] = [1, -1, 2, 3, -2, 4, 5, 6, 8, 12, 25];
const MAX_KEPT: usize = 6;
/// For one scene: the pixels that are drawn, and the bytes that are written. The first frame is shown in any case.
const MAX_PIXELS: u64 = 40_000_000;
const MAX_BYTES: usize = 6_000_000;

/// The one to open on comes first. `accepted` is the golden's own scene, if that can be drawn again.
pub fn pictures(comparison: &Comparison, accepted: Option<&TestedScene>) -> Result<Vec<Pictures>> {
    let (width, height) = comparison.source.view.size;
    let mut wanted = wanted_frames(comparison);
    wanted.truncate((MAX_PIXELS / (u64::from(width) * u64::from(height))).max(1) as usize);
    let actual = draw(comparison.source, &wanted)?;
    let redrawn = match accepted {
        Some(accepted) => draw(accepted.frames(Hashing::CURRENT)?, &wanted)?,
        None => BTreeMap::new(),
    };
    let expected_of = |frame: &Frame| {
        let is_same = comparison
            .manifest
            .frames
            .get(frame.number as usize)
            .is_some_and(|old| old.pixels == comparison.run.hashes[frame.number as usize].pixels);
        let known = if is_same {
            Some(frame)
        } else {
            redrawn.get(&frame.number)
        };
        known
            .cloned()
            .or_else(|| comparison.expected_picture(frame.number))
    };
    let mut shown: Vec<Pictures> = wanted
        .par_iter()
        .map(|frame| compare(expected_of(&actual[frame]), &actual[frame]))
        .collect();
    // A report opens on a frame that it can compare, where there is one that differs.
    if shown[0].expected_and_diff.is_none()
        && let Some(place) = shown.iter().position(|pictures| !pictures.boxes.is_empty())
    {
        shown[..=place].rotate_right(1);
    }
    let mut bytes = 0;
    shown.retain(|pictures| {
        let is_first = bytes == 0;
        bytes += pictures.actual.len()
            + pictures
                .expected_and_diff
                .iter()
                .flatten()
                .map(Vec::len)
                .sum::<usize>();
        is_first || bytes <= MAX_BYTES
    });
    Ok(shown)
}

/// The most telling first.
fn wanted_frames(comparison: &Comparison) -> Vec<u32> {
    let length = comparison.source.prepass.frames;
    let first_difference = comparison.first_difference;
    let kept: Vec<u32> = comparison
        .mismatches
        .iter()
        .map(|found| found.0)
        .take(MAX_KEPT)
        .collect();
    let shared_end = length.min(comparison.manifest.frames.len() as u32) - 1;
    let first = first_difference
        .pixels
        .or(first_difference.motion)
        .or(first_difference.sound)
        .or(kept.first().copied())
        .unwrap_or(shared_end);
    let neighbours =
        NEIGHBOURS.map(|distance| first.saturating_add_signed(distance).min(length - 1));
    let (near, far) = neighbours.split_at(2);
    let mut wanted = vec![first];
    for frame in near.iter().chain(&kept).chain(far) {
        if !wanted.contains(frame) {
            wanted.push(*frame);
        }
    }
    wanted
}

/// Draws the frames of `wanted` that the scene has.
fn draw(source: FrameSource, wanted: &[u32]) -> Result<BTreeMap<u32, Frame>> {
    let mut numbers: Vec<u32> = wanted
        .iter()
        .copied()
        .filter(|&frame| frame < source.prepass.frames)
        .collect();
    numbers.sort_unstable();
    let mut frames = BTreeMap::new();
    source.visit(&numbers, |frame| {
        frames.insert(frame.number, frame.clone());
        Ok(())
    })?;
    Ok(frames)
}

fn compare(expected: Option<Frame>, actual: &Frame) -> Pictures {
    let encode = |frame: &Frame| png::still(frame, true, Some(REPORT_STAMP.to_owned()));
    let note = match &expected {
        Some(expected) => difference(expected, actual, Tolerance::default())
            .unwrap_or("the pixels are the same".to_owned()),
        None => "the golden has no picture of this frame to compare".to_owned(),
    };
    let diff = expected
        .as_ref()
        .map(|expected| highlight(expected, actual));
    Pictures {
        frame: actual.number,
        size: diff.as_ref().map_or((actual.width, actual.height), |diff| {
            (diff.width, diff.height)
        }),
        actual: encode(actual),
        boxes: diff.as_ref().map(boxes).unwrap_or_default(),
        expected_and_diff: expected
            .zip(diff)
            .map(|(expected, diff)| [encode(&expected), encode(&diff)]),
        note,
    }
}
