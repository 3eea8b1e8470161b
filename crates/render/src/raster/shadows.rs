//! The coverage of a shadow of any shape. The shape is filled on the blur's own grid, which is that much quicker.

use carom_base::geom::{Rect, Vec2, vec2};
use carom_base::pixels::LANES;
use carom_base::simd::{low_bytes, vectorized};
use fearless_simd::prelude::*;

use super::blur::{Grid, Magnifier, cell_for, reach_of};
use super::coverage::{BAND, ROUND, Sprite, pixel_ranges};
use crate::view::View;

/// How a shadow is moved and blurred in one picture.
#[derive(Clone, Copy)]
pub struct Blur {
    /// In the world.
    pub offset: Vec2,
    /// The side of a cell of its grid, in pixels. The first begins at the picture's corner.
    pub cell: usize,
    /// The standard deviation, in cells.
    deviation: f64,
}

impl Blur {
    /// `offset` and `blur` are in the world.
    pub fn new(offset: Vec2, blur: f64, view: View) -> Blur {
        // Past the size of the picture, a blur would only fade to nothing.
        let deviation = (view.length(blur) / 2.0).min(view.size.0.max(view.size.1).into());
        let cell = cell_for(deviation);
        Blur {
            offset,
            cell,
            deviation: deviation / cell as f64,
        }
    }

    /// A shape changes no pixel that is more than this many cells from its own.
    pub fn reach(self) -> usize {
        reach_of(self.deviation) + 1
    }
}

/// `fill` gives the sprites of the shape in any view.
pub fn blurred(blur: Blur, view: View, fill: impl Fn(View) -> Vec<Sprite>) -> Sprite {
    let (cell, margin) = (blur.cell, blur.reach());
    let cells = |pixels: u32| (pixels as usize).div_ceil(cell) as u32 + 2 * margin as u32;
    let origin = view.to_picture(blur.offset) / cell as f64 + Vec2::splat(margin as f64);
    let mut coarse = view.placed(origin, (cells(view.size.0), cells(view.size.1)));
    coarse.scale /= cell as f64;

    let sprites = fill(coarse);
    let spans = || {
        sprites
            .iter()
            .flat_map(|sprite| sprite.spans_in(0..usize::MAX))
    };
    let Some([left, top, right, bottom]) = spans()
        .map(|&(y, column, _)| {
            [
                usize::from(column) * LANES,
                y.into(),
                usize::from(column + 1) * LANES,
                usize::from(y) + 1,
            ]
        })
        .reduce(|all, one| {
            [
                all[0].min(one[0]),
                all[1].min(one[1]),
                all[2].max(one[2]),
                all[3].max(one[3]),
            ]
        })
    else {
        return Sprite::default();
    };
    let (width, height) = (right - left + 2 * margin, bottom - top + 2 * margin);
    let mut grid = Grid::zeros(width, height);
    for (y, column, coverage) in spans() {
        let first =
            (usize::from(*y) - top + margin) * width + usize::from(*column) * LANES - left + margin;
        for (value, &covered) in grid.values[first..].iter_mut().zip(coverage) {
            *value = value.max(covered.into());
        }
    }
    let grids = [grid.blurred(blur.deviation)];

    let corner = [left, top].map(|first| (first as i64 - 2 * margin as i64) * cell as i64);
    let min = vec2(corner[0] as f64, corner[1] as f64);
    let bounds = Rect {
        min,
        max: min + vec2(width as f64, height as f64) * cell as f64,
    };
    let (columns, rows) = pixel_ranges(bounds, view.size.0, view.size.1);
    let mut magnifier = Magnifier::new(
        &grids,
        cell,
        corner,
        columns.start / LANES..columns.end / LANES,
    );
    Sprite::from_strips(rows, BAND, |strip| {
        vectorized!(simd => for (row, y) in strip.rows.clone().enumerate() {
            magnifier.row(simd, y, #[inline(always)] |column, [values]| {
                strip.add(row, column, low_bytes((values + ROUND).bitcast()))
            });
        })
    })
}
