//! A grid that goes right across the picture. All its rows are alike but for the level lines, so no outline is filled.

use carom_base::geom::Vec2;
use carom_base::pixels::LANES;

use super::span::{BAND, Coverage, pixels_within};
use super::sprite::Sprite;
use crate::view::View;

/// `None` unless each line is upright or level, and has both its ends outside the picture.
pub fn across_picture(lines: &[[Vec2; 2]], half_width: f64, view: View) -> Option<Sprite> {
    let (width, height) = (view.size.0 as usize, view.size.1 as usize);
    let half_width = view.length(half_width);
    let spans = |one: f64, other: f64, length: usize| {
        one.min(other) <= 0.0 && one.max(other) >= length as f64
    };
    // The share of each column that upright lines cover, and of each row that level ones do.
    let mut by_column = vec![0.0; width.next_multiple_of(LANES)];
    let mut by_row = vec![0.0; height];
    for line in lines {
        let [start, end] = line.map(|end| view.to_picture(end));
        let (shares, centre) = if start.x == end.x && spans(start.y, end.y, height) {
            (&mut by_column, start.x)
        } else if start.y == end.y && spans(start.x, end.x, width) {
            (&mut by_row, start.y)
        } else {
            return None;
        };
        for pixel in pixels_within(centre, half_width, shares.len()) {
            let overlap = (centre + half_width).min(pixel as f64 + 1.0)
                - (centre - half_width).max(pixel as f64);
            shares[pixel] = (shares[pixel] + overlap.max(0.0)).min(1.0);
        }
    }
    let row_with = |level: f64| -> Vec<(usize, Coverage)> {
        let covered = |upright: f64| (255.0 * (upright + level - upright * level) + 0.5) as u8;
        let all = by_column
            .as_chunks::<LANES>()
            .0
            .iter()
            .map(|span| span.map(covered));
        all.enumerate()
            .filter(|span| span.1 != [0; LANES])
            .collect()
    };
    let between_levels = row_with(0.0);
    Some(Sprite::from_strips(0..height, BAND, |strip| {
        for (row, y) in strip.rows.clone().enumerate() {
            let own = (by_row[y] > 0.0).then(|| row_with(by_row[y]));
            for &(column, coverage) in own.as_ref().unwrap_or(&between_levels) {
                strip.add(row, column, coverage);
            }
        }
    }))
}
