//! The frames that a report shows of a failure.

use std::collections::BTreeMap;

use carom_base::error::Result;
use carom_base::pixels::Frame;
use carom_encode::png;
use carom_play::FrameSource;
use carom_play::hashing::{Hashes, Hashing};

use super::comparison::Comparison;
use super::outcome::Pictures;
use super::pixels::{Tolerance, boxes, difference, highlight};
use super::tested::TestedScene;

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
    let expected_of = |number: u32| {
        let pixels = |hashes: &[Hashes]| hashes.get(number as usize).map(|frame| frame.pixels);
        let is_same = pixels(&comparison.manifest.frames) == pixels(&comparison.run.hashes);
        let known = if is_same { &actual } else { &redrawn };
        known
            .get(&number)
            .cloned()
            .or_else(|| comparison.expected_picture(number))
    };
    let mut shown: Vec<Pictures> = wanted
        .par_iter()
        .filter_map(|&number| compare(expected_of(number).as_ref(), actual.get(&number)))
        .collect();
    // A report opens on a frame that it can compare, where there is one that differs.
    if shown.first().is_some_and(|first| first.files.len() == 1)
        && let Some(place) = shown.iter().position(|pictures| !pictures.boxes.is_empty())
    {
        shown[..=place].rotate_right(1);
    }
    let mut bytes = 0;
    shown.retain(|pictures| {
        let is_first = bytes == 0;
        bytes += pictures
            .files
            .iter()
            .map(|file| file.1.len())
            .sum::<usize>();
        is_first || bytes <= MAX_BYTES
    });
    Ok(shown)
}

/// The most telling first.
fn wanted_frames(comparison: &Comparison) -> Vec<u32> {
    let length = comparison.source.length;
    let first_difference = comparison.first_difference;
    let kept: Vec<u32> = comparison
        .mismatches
        .iter()
        .map(|found| found.0)
        .take(MAX_KEPT)
        .collect();
    let old_length = comparison.manifest.frames.len() as u32;
    let first_in_only_one = (length != old_length).then_some(length.min(old_length));
    let seen = first_difference
        .pixels
        .or(first_difference.motion)
        .or(first_in_only_one);
    if let (None, Some(heard)) = (seen, first_difference.sound) {
        return vec![heard];
    }
    let first = seen.or(kept.first().copied()).unwrap_or(length - 1);
    let last = length.max(old_length) - 1;
    let neighbours = NEIGHBOURS.map(|distance| first.saturating_add_signed(distance).min(last));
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
        .filter(|&frame| frame < source.length)
        .collect();
    numbers.sort_unstable();
    let mut frames = BTreeMap::new();
    source.visit(&numbers, |frame| {
        frames.insert(frame.number, frame.clone());
        Ok(())
    })?;
    Ok(frames)
}

/// `None` if there is neither.
fn compare(expected: Option<&Frame>, actual: Option<&Frame>) -> Option<Pictures> {
    let note = match (expected, actual) {
        (Some(expected), Some(actual)) => difference(expected, actual, Tolerance::default())
            .unwrap_or("the pixels are the same".to_owned()),
        (None, _) => "the golden has no picture of this frame to compare".to_owned(),
        (_, None) => "the scene now ends before this frame".to_owned(),
    };
    let diff = expected
        .zip(actual)
        .map(|(expected, actual)| highlight(expected, actual));
    let roles = [
        ("expected", expected),
        ("actual", actual),
        ("diff", diff.as_ref()),
    ];
    let encode = |frame: &Frame| png::still(frame, true, Some(REPORT_STAMP.to_owned()));
    let any = actual.or(expected)?;
    let largest = diff.as_ref().unwrap_or(any);
    Some(Pictures {
        frame: any.number,
        size: (largest.width, largest.height),
        boxes: diff.as_ref().map(boxes).unwrap_or_default(),
        files: roles
            .into_iter()
            .filter_map(|(role, frame)| Some((role, encode(frame?))))
            .collect(),
        note,
    })
}
