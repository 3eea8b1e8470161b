//! How much of each pixel a disc covers, at any size and any sub-pixel position.
//!
//! tiny-skia fills one large quarter disc, once. Summing that mask gives the disc's area within any rectangle, and
//! so the coverage of any pixel. Nothing is quantised and there is no cache to fill, however many radii there are.

use fearless_simd::{f32x16, prelude::*};
use std::ops::Range;
use std::sync::LazyLock;

use super::coverage::{Coverage, LANES, halo, pixels_within};
use super::mask::{Rule, fill_mask};
use crate::geom::{Disc, Vec2, arc_directions};

/// The summed table has this many steps across the radius.
const STEPS: usize = 128;
/// From this radius up, an edge is straight enough within one pixel to be looked up by distance and direction, px.
const LARGE: f64 = 4.0;
/// Past this distance from an edge a pixel is wholly in or out, px.
const FRINGE: f64 = 0.75;
const DIRECTIONS: usize = 16;
const DEPTHS: usize = 256;

pub struct DiscTables {
    /// The area of the unit disc between the origin and (x, y) / `STEPS`, at `[y][x]`.
    areas: Vec<[f32; STEPS + 2]>,
    /// The coverage of a pixel by its direction from the centre (as the squared sine, to 45°) and its depth.
    edges: [[u8; DEPTHS]; DIRECTIONS],
}

pub static TABLES: LazyLock<DiscTables> = LazyLock::new(make_tables);

fn make_tables() -> DiscTables {
    const FINE: usize = 4;
    const SIDE: usize = STEPS * FINE;
    let circle = arc_directions(Vec2::X, SIDE as f64, 0.005)
        .into_iter()
        .map(|toward| toward * SIDE as f64)
        .collect();
    let mask = fill_mask(&[circle], Rule::Winding, SIDE, SIDE);
    let mut tables = DiscTables {
        areas: vec![[0.0; STEPS + 2]; STEPS + 2],
        edges: [[0; DEPTHS]; DIRECTIONS],
    };
    let mut columns = [0u32; STEPS];
    for (y, rows) in mask.chunks(FINE * SIDE).enumerate() {
        for (x, cell) in rows.chunks(FINE).enumerate() {
            columns[x % STEPS] += cell.iter().map(|&covered| u32::from(covered)).sum::<u32>();
        }
        let mut sum = 0;
        for (x, column) in columns.iter().enumerate() {
            sum += column;
            tables.areas[y + 1][x + 1] = (f64::from(sum) / (255 * SIDE * SIDE) as f64) as f32;
        }
    }
    for direction in 0..DIRECTIONS {
        const RADIUS: f64 = 6.0;
        let sine_squared = (direction as f64 + 0.5) / (2 * DIRECTIONS) as f64;
        for step in 0..DEPTHS {
            let distance =
                straightened(RADIUS) + FRINGE - 2.0 * FRINGE * (step as f64 + 0.5) / DEPTHS as f64;
            let x = (1.0 - sine_squared).sqrt() * distance;
            let y = sine_squared.sqrt() * distance;
            let at = |along: f64| TableCoordinate::new((along / RADIUS) as f32);
            let strip = |x: f64| tables.area(at(x), at(y + 0.5)) - tables.area(at(x), at(y - 0.5));
            tables.edges[direction][step] =
                (f64::from(strip(x + 0.5) - strip(x - 0.5)) * RADIUS * RADIUS * 255.0).round()
                    as u8;
        }
        tables.edges[direction][0] = 0;
        tables.edges[direction][DEPTHS - 1] = 255;
    }
    tables
}

/// The distance at which a straight edge covers a pixel as this circle does: across a pixel, it falls away by
/// 1/(24r) on average.
fn straightened(radius: f64) -> f64 {
    radius - 1.0 / (24.0 * radius)
}

/// A coordinate on the unit disc, as a place in the summed table.
#[derive(Clone, Copy)]
struct TableCoordinate {
    step: u8,
    within: f32,
    sign: f32,
}

impl TableCoordinate {
    #[inline(always)]
    fn new(along: f32) -> TableCoordinate {
        let steps = along.abs().min(1.0) * STEPS as f32;
        let step = steps as i32;
        TableCoordinate {
            step: step as u8,
            within: steps - step as f32,
            sign: 1f32.copysign(along),
        }
    }
}

impl DiscTables {
    /// The signed area of the unit disc between the origin and a corner.
    #[inline(always)]
    fn area(&self, x: TableCoordinate, y: TableCoordinate) -> f32 {
        let column = usize::from(x.step).min(STEPS);
        let row = usize::from(y.step).min(STEPS);
        let across =
            |row: &[f32; STEPS + 2]| row[column] + (row[column + 1] - row[column]) * x.within;
        let upper = across(&self.areas[row]);
        let lower = across(&self.areas[row + 1]);
        (upper + (lower - upper) * y.within) * x.sign * y.sign
    }
}

/// Zeroes the spans that hold `pixels`, and returns them.
#[inline(always)]
fn clear_spans(line: &mut [Coverage], pixels: &Range<usize>) -> Range<usize> {
    let columns = pixels.start / LANES..pixels.end.div_ceil(LANES);
    match &mut line[columns.clone()] {
        [only] => *only = [0; LANES],
        [first, second] => (*first, *second) = ([0; LANES], [0; LANES]),
        spans => spans.fill([0; LANES]),
    }
    columns
}

/// A small disc's coverage, row after row. Each pixel's is the difference of the areas up to its four corners.
pub struct SmallDisc {
    pixels: Range<usize>,
    /// The edges of those pixels, and the area up to each along the top of the next row.
    edges: [TableCoordinate; 2 * LARGE as usize + 2],
    above: [f32; 2 * LARGE as usize + 2],
    /// The top of the next row, px below the centre.
    top: f64,
    inverse_radius: f32,
    gain: f32,
}

impl SmallDisc {
    /// Starts at row `y` of a picture `width` pixels wide.
    #[inline(always)]
    pub fn new(disc: &Disc, tables: &DiscTables, y: usize, width: usize) -> SmallDisc {
        let pixels = pixels_within(disc.centre.x, disc.radius, width);
        let top = y as f64 - disc.centre.y;
        let left = (pixels.start as f64 - disc.centre.x) as f32;
        let inverse_radius = (1.0 / disc.radius) as f32;
        let row = TableCoordinate::new(top as f32 * inverse_radius);
        let gain = (disc.radius * disc.radius * 255.0) as f32;
        let mut small = SmallDisc {
            edges: [row; _],
            above: [0.0; _],
            pixels,
            top,
            inverse_radius,
            gain,
        };
        for edge in 0..=small.pixels.len() {
            small.edges[edge] = TableCoordinate::new((left + edge as f32) * inverse_radius);
            small.above[edge] = tables.area(small.edges[edge], row);
        }
        small
    }

    /// As [`Disc::cover`].
    #[inline(always)]
    pub fn cover_next(&mut self, tables: &DiscTables, line: &mut [Coverage]) -> Range<usize> {
        self.top += 1.0;
        let columns = clear_spans(line, &self.pixels);
        let bottom = TableCoordinate::new(self.top as f32 * self.inverse_radius);
        let mut strip = |edge: usize| {
            let below = tables.area(self.edges[edge], bottom);
            below - std::mem::replace(&mut self.above[edge], below)
        };
        let mut before = strip(0);
        for (covered, edge) in line.as_flattened_mut()[self.pixels.clone()]
            .iter_mut()
            .zip(1..)
        {
            let up_to = strip(edge);
            *covered = ((up_to - before) * self.gain + 0.5) as u8;
            before = up_to;
        }
        columns
    }
}

impl Disc {
    pub fn is_small(&self) -> bool {
        self.radius < LARGE
    }

    /// Writes the coverage of row `y` into the spans of `line` that it returns.
    #[inline(always)]
    pub fn cover(&self, tables: &DiscTables, y: usize, line: &mut [Coverage]) -> Range<usize> {
        let width = line.len() * LANES;
        let radius = self.radius;
        if self.is_small() {
            return SmallDisc::new(self, tables, y, width).cover_next(tables, line);
        }
        let down = y as f64 + 0.5 - self.centre.y;
        let outer = straightened(radius) + FRINGE;
        let down_squared = down * down;
        let half_chord = |radius: f64| (radius * radius - down_squared).max(0.0).sqrt() - 0.5;
        let pixels = pixels_within(self.centre.x, half_chord(outer), width);
        let solid = pixels_within(self.centre.x, half_chord(outer - 2.0 * FRINGE), width);
        let solid = if solid.is_empty() {
            pixels.end..pixels.end
        } else {
            solid
        };
        let columns = clear_spans(line, &pixels);
        let line = line.as_flattened_mut();
        line[solid.clone()].fill(255);
        for fringe in [pixels.start..solid.start, solid.end..pixels.end] {
            for x in fringe {
                let across = f64::from(x as i32) + 0.5 - self.centre.x;
                let distance_squared = across * across + down_squared;
                let direction = (across * across).min(down_squared) / distance_squared
                    * (2 * DIRECTIONS) as f64;
                let depth = (outer - distance_squared.sqrt()) * (DEPTHS as f64 / (2.0 * FRINGE));
                line[x] = tables.edges[usize::from(direction as u8).min(DIRECTIONS - 1)]
                    [usize::from(depth as u8)];
            }
        }
        columns
    }

    /// As [`Disc::cover`], for a glow of `width` around the disc.
    #[inline(always)]
    pub fn cover_halo<S: Simd>(
        &self,
        simd: S,
        width: f64,
        y: usize,
        line: &mut [Coverage],
    ) -> Range<usize> {
        let down = y as f64 + 0.5 - self.centre.y;
        let outer = self.radius + width;
        let pixels = pixels_within(
            self.centre.x,
            (outer * outer - down * down).max(0.0).sqrt(),
            line.len() * LANES,
        );
        let columns = pixels.start / LANES..pixels.end.div_ceil(LANES);
        let down_squared = (down * down) as f32;
        let radius = self.radius as f32;
        let inverse = (1.0 / width) as f32;
        for column in columns.clone() {
            let first = ((column * LANES) as f64 + 0.5 - self.centre.x) as f32;
            let across = f32x16::load_array(simd, std::array::from_fn(|lane| lane as f32)) + first;
            line[column] = halo((across * across + down_squared).sqrt() - radius, inverse);
        }
        columns
    }
}
