//! How much of each pixel some straight lines with round ends cover, from their distances.

use std::ops::Range;

use carom_base::geom::Vec2;
use carom_base::pixels::LANES;
use carom_base::simd::low_bytes;

use super::span::{Coverage, ROUND, pixels_within};

use fearless_simd::{f32x16, prelude::*, u8x16};

/// In pixels of the picture.
pub struct Lines {
    pub segments: Vec<Segment>,
    half_width: f64,
}

pub struct Segment {
    start: Vec2,
    along: Vec2,
    length: f64,
    /// Those of the picture that it reaches into.
    pub rows: Range<usize>,
}

impl Lines {
    pub fn new(ends: impl Iterator<Item = [Vec2; 2]>, half_width: f64, height: usize) -> Lines {
        let segment = |[start, end]: [Vec2; 2]| Segment {
            start,
            along: (end - start).direction(),
            length: (end - start).length(),
            rows: pixels_within(
                (start.y + end.y) / 2.0,
                (end.y - start.y).abs() / 2.0 + half_width + 0.5,
                height,
            ),
        };
        Lines {
            segments: ends
                .map(segment)
                .filter(|segment| !segment.rows.is_empty())
                .collect(),
            half_width,
        }
    }

    pub fn rows(&self) -> Range<usize> {
        let all = self.segments.iter().map(|segment| segment.rows.clone());
        all.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
            .unwrap_or_default()
    }

    /// Raises the coverage in `line` to that of one segment in row `y`, and returns the spans that it reaches into.
    #[inline(always)]
    pub fn cover<S: Simd>(
        &self,
        simd: S,
        segment: &Segment,
        y: usize,
        line: &mut [Coverage],
    ) -> Range<usize> {
        let Segment {
            start,
            along,
            length,
            ..
        } = *segment;
        let reach = self.half_width + 0.5;
        let down = y as f64 + 0.5 - start.y;
        // The stretch of the segment that comes within reach of the row.
        let [from, to] = if along.y.abs() < 1e-9 {
            [0.0, length]
        } else {
            [down - reach, down + reach].map(|level| (level / along.y).clamp(0.0, length))
        };
        let pixels = pixels_within(
            start.x + along.x * (from + to) / 2.0,
            (along.x * (to - from)).abs() / 2.0 + reach,
            line.len() * LANES,
        );
        if pixels.is_empty() {
            return 0..0;
        }
        let columns = pixels.start / LANES..pixels.end.div_ceil(LANES);
        let lanes = f32x16::load_array(simd, std::array::from_fn(|lane| lane as f32));
        let most = (2.0 * self.half_width).min(1.0) as f32;
        for column in columns.clone() {
            let offset = Vec2 {
                x: (column * LANES) as f64 + 0.5 - start.x,
                y: down,
            };
            let onward = lanes * along.x as f32;
            let before = (onward + offset.dot(along) as f32) * -1.0;
            let beyond = (onward + (offset.dot(along) - length) as f32)
                .max(before)
                .max(0.0);
            let aside = lanes * along.y as f32 + offset.cross(along) as f32;
            let covered = ((aside * aside + beyond * beyond).sqrt() * -1.0 + reach as f32)
                .max(0.0)
                .min(most);
            let coverage = u8x16::load_array(simd, low_bytes((covered * 255.0 + ROUND).bitcast()));
            line[column] = simd
                .max_u8x16(coverage, u8x16::load_array(simd, line[column]))
                .to_array();
        }
        columns
    }
}
