//! The glow round any shape, from the distance to it.

use carom_base::geom::{Rect, Vec2, vec2};
use carom_base::pixels::LANES;
use carom_base::simd::vectorized;

use super::span::halo;
use super::sprite::{Sprite, Strip, pixel_ranges};

use fearless_simd::{f32x16, prelude::*};

/// A glow this wide is smooth enough to be measured at every fourth pixel, px.
const WIDE: f64 = 12.0;
/// A part counts in a tile if it is within the glow's width and this of the tile's centre, px.
const MARGIN: f64 = 12.0;

/// A shape that glows. Distances and points are in pixels of the picture.
pub trait Glowing {
    fn parts(&self) -> usize;

    /// A point, in the terms that `distance` takes.
    fn locate(&self, point: Vec2) -> Vec2;

    /// It changes no faster than the point moves.
    fn distance(&self, part: usize, located: Vec2) -> f64;

    /// Lowers each of `least` to the distance of its point from a part.
    #[inline(always)]
    fn lower<const N: usize>(&self, part: usize, located: &[[f64; N]; 2], least: &mut [f64; N]) {
        for index in 0..N {
            let distance = self.distance(part, vec2(located[0][index], located[1][index]));
            least[index] = least[index].min(distance);
        }
    }
}

impl Sprite {
    /// A glow of `width` around a shape that lies within `bounds`.
    pub fn glow(shape: &impl Glowing, bounds: Rect, width: f64, size: (u32, u32)) -> Sprite {
        let (columns, rows) = pixel_ranges(bounds.grown(width), size.0, size.1);
        let mut near = Vec::new();
        // By part: it is too far from the tiles whose left edge is before this.
        let mut skipped_until = vec![0.0; shape.parts()];
        Sprite::from_strips(rows, LANES, |strip| {
            skipped_until.fill(0.0);
            for left in columns.clone().step_by(LANES) {
                let corner = vec2(left as f64 + 0.5, strip.rows.start as f64 + 0.5);
                let centre = shape.locate(corner + Vec2::splat(8.0));
                near.clear();
                for (part, until) in skipped_until.iter_mut().enumerate() {
                    if corner.x < *until {
                        continue;
                    }
                    let distance = shape.distance(part, centre);
                    if distance < width + MARGIN {
                        near.push(part);
                    } else {
                        *until = corner.x + (distance - width - MARGIN) - 1.0;
                    }
                }
                if near.is_empty() {
                    continue;
                }
                let tile = Tile {
                    corner,
                    column: left / LANES,
                    near: &near,
                    inverse_width: (1.0 / width) as f32,
                };
                if width >= WIDE {
                    vectorized!(simd => tile.add_coarsely(simd, shape, strip));
                } else {
                    vectorized!(simd => tile.add_finely(simd, shape, strip));
                }
            }
        })
    }
}

/// A square of pixels, one span wide.
struct Tile<'a> {
    /// The centre of its first pixel.
    corner: Vec2,
    column: usize,
    near: &'a [usize],
    inverse_width: f32,
}

impl Tile<'_> {
    /// At `points`, which are given from its corner: all x, then all y.
    #[inline(always)]
    fn distances<const N: usize>(
        &self,
        shape: &impl Glowing,
        mut points: [[f64; N]; 2],
    ) -> [f32; N] {
        let [xs, ys] = &mut points;
        for (x, y) in xs.iter_mut().zip(ys) {
            let located = shape.locate(self.corner + vec2(*x, *y));
            *x = located.x;
            *y = located.y;
        }
        let mut least = [1e9; N];
        for &part in self.near {
            shape.lower(part, &points, &mut least);
        }
        let mut rounded = [0.0; N];
        for (rounded, least) in rounded.iter_mut().zip(least) {
            *rounded = least as f32;
        }
        rounded
    }

    #[inline(always)]
    fn add_finely<S: Simd>(&self, simd: S, shape: &impl Glowing, strip: &mut Strip) {
        for row in 0..strip.rows.len() {
            // Every pixel of the row is within 4 of one of these two points, and the distance changes no faster.
            let probes = self.distances::<2>(shape, [[3.5, 11.5], [row as f64; 2]]);
            if probes
                .iter()
                .all(|probe| (probe - 4.0) * self.inverse_width > 1.0)
            {
                continue;
            }
            let across = std::array::from_fn(|x| x as f64);
            let distances = self.distances::<LANES>(shape, [across, [row as f64; LANES]]);
            strip.add(
                row,
                self.column,
                halo(f32x16::load_array(simd, distances), self.inverse_width),
            );
        }
    }

    /// From 5×5 points, which take in the first of the next tiles.
    #[inline(always)]
    fn add_coarsely<S: Simd>(&self, simd: S, shape: &impl Glowing, strip: &mut Strip) {
        // Three more make whole vectors.
        const POINTS: usize = 28;
        let across = std::array::from_fn(|index| (4 * (index % 5)) as f64);
        let down = std::array::from_fn(|index| (4 * (index / 5)) as f64);
        let distances = self.distances::<POINTS>(shape, [across, down]);
        let mut upper = widened(simd, &distances[..5]);
        for quarter in 0..strip.rows.len().div_ceil(4) {
            let lower = widened(simd, &distances[5 * (quarter + 1)..][..5]);
            for row in 4 * quarter..strip.rows.len().min(4 * quarter + 4) {
                let between = (row % 4) as f32 / 4.0;
                strip.add(
                    row,
                    self.column,
                    halo(upper + (lower - upper) * between, self.inverse_width),
                );
            }
            upper = lower;
        }
    }
}

/// A span, from its values at every fourth pixel.
#[inline(always)]
fn widened<S: Simd>(simd: S, values: &[f32]) -> f32x16<S> {
    let left = f32x16::load_array(simd, std::array::from_fn(|lane| values[lane / 4]));
    let right = f32x16::load_array(simd, std::array::from_fn(|lane| values[lane / 4 + 1]));
    left + (right - left)
        * f32x16::load_array(simd, std::array::from_fn(|lane| (lane % 4) as f32 / 4.0))
}
