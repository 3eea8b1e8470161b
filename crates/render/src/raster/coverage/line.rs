//! A long straight line. Between its ends, each row of a steep one is like any other but for a shift, and so is each column
//! of a flat one. So tiny-skia fills one cross-section, and the ends.

use std::ops::Range;

use carom_base::geom::{Vec2, vec2};
use carom_base::pixels::LANES;

use super::mask::{Rule, fill_mask};
use super::span::{BAND, Coverage};
use super::sprite::Sprite;

/// The places within a pixel that a cross-section is known at.
const STEPS: usize = 32;
/// The rows of cells that it is filled in.
const CELLS_DOWN: usize = 4;

/// How much of each pixel across a line is covered, for each place within a pixel at which the line's middle may be.
struct CrossSection {
    /// The pixels on each side of the one that has the middle.
    reach: usize,
    by_step: Vec<u8>,
}

impl CrossSection {
    /// The line moves `slope` across for each pixel along it. `half_width` is measured straight across too.
    fn new(slope: f64, half_width: f64) -> CrossSection {
        let reach = (half_width + slope.abs() / 2.0).ceil() as usize;
        let (pixels, middle) = (2 * reach + 2, (reach + 1) as f64);
        let corner = |side: f64, along: f64| {
            vec2(
                (middle + side * half_width + slope * (along - 0.5)) * STEPS as f64,
                along * CELLS_DOWN as f64,
            )
        };
        let outline = vec![
            corner(-1.0, 0.0),
            corner(1.0, 0.0),
            corner(1.0, 1.0),
            corner(-1.0, 1.0),
        ];
        let mask = fill_mask(vec![outline], Rule::Winding, pixels * STEPS, CELLS_DOWN);
        // The sum of all the cells before each column of them.
        let mut sums = vec![0; pixels * STEPS + 1];
        for column in 0..pixels * STEPS {
            let own: u32 = mask
                .iter()
                .skip(column)
                .step_by(pixels * STEPS)
                .map(|&cell| u32::from(cell))
                .sum();
            sums[column + 1] = sums[column] + own;
        }
        let cells = (STEPS * CELLS_DOWN) as u32;
        let covered = |step: usize, pixel: usize| {
            let first = (pixel + 1) * STEPS - step;
            ((sums[first + STEPS] - sums[first] + cells / 2) / cells) as u8
        };
        let by_step =
            (0..STEPS).flat_map(|step| (0..=2 * reach).map(move |pixel| covered(step, pixel)));
        CrossSection {
            reach,
            by_step: by_step.collect(),
        }
    }

    /// The first pixel, and the coverage from there on, where the line's middle is at `middle`.
    #[inline(always)]
    fn at(&self, middle: f64) -> (i64, &[u8]) {
        let steps = (middle * STEPS as f64 + 0.5).floor() as i64;
        let length = 2 * self.reach + 1;
        let step = steps.rem_euclid(STEPS as i64) as usize;
        (
            steps.div_euclid(STEPS as i64) - self.reach as i64,
            &self.by_step[step * length..][..length],
        )
    }
}

/// In pixels of the picture. `fill` fills a short line with round ends. `None` if this one is too short or too thick to gain.
pub fn long(
    [start, end]: [Vec2; 2],
    half_width: f64,
    size: (u32, u32),
    fill: impl Fn(&[[Vec2; 2]]) -> Sprite,
) -> Option<Sprite> {
    const SHORTEST: f64 = 48.0;
    const THICKEST: f64 = 8.0;
    let is_steep = (end.y - start.y).abs() >= (end.x - start.x).abs();
    // With y along it.
    let upright = |point: Vec2| {
        if is_steep {
            point
        } else {
            vec2(point.y, point.x)
        }
    };
    let (mut top, mut bottom) = (upright(start), upright(end));
    if top.y > bottom.y {
        std::mem::swap(&mut top, &mut bottom);
    }
    if !(SHORTEST..1e6).contains(&(bottom.y - top.y)) || half_width > THICKEST {
        return None;
    }
    let slope = (bottom.x - top.x) / (bottom.y - top.y);
    let x_at = |y: f64| top.x + slope * (y - top.y);
    let section = CrossSection::new(slope, half_width * (1.0 + slope * slope).sqrt());
    // No round end reaches into the middle, and the short lines that hold the ends reach past where it begins.
    let margin = half_width + 1.0;
    let middle = (top.y + margin).ceil()..(bottom.y - margin).floor();
    let on_line = |y: f64| upright(vec2(x_at(y), y));
    let ends = fill(&[
        [on_line(top.y), on_line(middle.start + margin)],
        [on_line(middle.end - margin), on_line(bottom.y)],
    ]);

    let limit = upright(vec2(size.0.into(), size.1.into()));
    let middle = middle.start.clamp(0.0, limit.y) as usize..middle.end.clamp(0.0, limit.y) as usize;
    if is_steep {
        let section_at = |y: usize| section.at(x_at(y as f64 + 0.5));
        return Some(steep_sprite(&ends, middle, section_at, size.0));
    }
    let mut pixels: Vec<(u16, u16, u8)> = Vec::new();
    for &(y, column, coverage) in ends.spans_in(0..size.1 as usize) {
        let all = coverage
            .into_iter()
            .zip(column * LANES as u16..)
            .map(|(covered, x)| (y, x, covered));
        pixels.extend(all.filter(|&(_, x, covered)| covered > 0 && !middle.contains(&x.into())));
    }
    for along in middle {
        let (first, coverage) = section.at(x_at(along as f64 + 0.5));
        let visible = coverage
            .iter()
            .zip(first..)
            .filter(|&(&covered, across)| covered > 0 && (0..limit.x as i64).contains(&across));
        pixels.extend(visible.map(|(&covered, across)| (across as u16, along as u16, covered)));
    }
    // They are in a few sorted stretches, which this sort is quick with.
    pixels.sort_by_key(|&(y, x, _)| u32::from(y) << 16 | u32::from(x));
    Some(sprite_of(&pixels))
}

/// In the `middle` rows it has a cross-section each, and elsewhere what `ends` has.
fn steep_sprite<'a>(
    ends: &Sprite,
    middle: Range<usize>,
    section_at: impl Fn(usize) -> (i64, &'a [u8]),
    width: u32,
) -> Sprite {
    let lanes = LANES as i64;
    let parts = [ends.rows(), middle.clone()]
        .into_iter()
        .filter(|rows| !rows.is_empty());
    let rows = parts.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end));
    Sprite::from_strips(rows.unwrap_or_default(), BAND, |strip| {
        for (row, y) in strip.rows.clone().enumerate() {
            if !middle.contains(&y) {
                for &(_, column, coverage) in ends.spans_in(y..y + 1) {
                    strip.add(row, column.into(), coverage);
                }
                continue;
            }
            let (first, section) = section_at(y);
            let (mut x, end) = (
                first.max(0),
                (first + section.len() as i64).min(width.into()),
            );
            while x < end {
                let count = (end - x).min(lanes - x % lanes) as usize;
                let mut coverage: Coverage = [0; LANES];
                coverage[(x % lanes) as usize..][..count]
                    .copy_from_slice(&section[(x - first) as usize..][..count]);
                strip.add(row, (x / lanes) as usize, coverage);
                x += count as i64;
            }
        }
    })
}

/// Each has its row, its column and its coverage, in reading order.
fn sprite_of(pixels: &[(u16, u16, u8)]) -> Sprite {
    let rows = pixels
        .first()
        .zip(pixels.last())
        .map_or(0..0, |(first, last)| {
            usize::from(first.0)..usize::from(last.0) + 1
        });
    let mut spans = pixels
        .chunk_by(|one, other| {
            (one.0, usize::from(one.1) / LANES) == (other.0, usize::from(other.1) / LANES)
        })
        .peekable();
    Sprite::from_strips(rows, BAND, |strip| {
        while let Some(span) = spans.next_if(|span| usize::from(span[0].0) < strip.rows.end) {
            let mut coverage: Coverage = [0; LANES];
            span.iter()
                .for_each(|&(_, x, covered)| coverage[usize::from(x) % LANES] = covered);
            strip.add(
                usize::from(span[0].0) - strip.rows.start,
                usize::from(span[0].1) / LANES,
                coverage,
            );
        }
    })
}
