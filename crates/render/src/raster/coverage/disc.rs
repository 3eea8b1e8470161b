//! How much of each pixel a disc covers, at any size and any sub-pixel position.
//!
//! tiny-skia fills one large quarter disc, once. Summing that mask gives the disc's area within any rectangle, and
//! so the coverage of any pixel. Nothing is quantised and there is no cache to fill, however many radii there are.

use fearless_simd::{f32x16, f64x4, f64x8, prelude::*, u64x8};
use std::ops::Range;
use std::sync::LazyLock;

use carom_base::geom::{Disc, Vec2, arc_directions};
use carom_base::pixels::LANES;

use super::mask::{Rule, fill_mask};
use super::span::{Coverage, halo, pixels_within};
use super::stencil::Stencil;

/// The summed table has this many steps across the radius.
const STEPS: usize = 128;
/// From this radius up, an edge is straight enough within one pixel to be looked up by distance and direction, px.
const LARGE: f64 = 4.0;
/// Past this distance from an edge a pixel is wholly in or out, px.
const FRINGE: f64 = 0.75;
const DIRECTIONS: usize = 16;
const DEPTHS: usize = 256;
/// The pixels at each end of a row that are worked out together.
const RUN: usize = 4;
/// A pixel that lies this much deeper in one large disc than in another is covered no less, in any direction, px.
const SURELY_DEEPER: f64 = 0.25;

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
    let mask = fill_mask(vec![circle], Rule::Winding, SIDE, SIDE);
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

    /// The coverage of pixels by a large disc whose fringe ends `outer` from its centre.
    #[inline(always)]
    fn edge<S: Simd>(&self, across: f64x8<S>, down_squared: f64, outer: f64) -> [u8; 2 * RUN] {
        let across_squared = across * across;
        let distance_squared = across_squared + down_squared;
        // The floor keeps the very centre from being 0 / 0.
        let sine_squared = across_squared.min(down_squared) / distance_squared.max(1.0);
        let direction = (sine_squared * (2 * DIRECTIONS) as f64).min((DIRECTIONS - 1) as f64);
        let depth = (-distance_squared.sqrt() + outer) * (DEPTHS as f64 / (2.0 * FRINGE));
        let depth = depth.max(0.0).min((DEPTHS - 1) as f64);
        let indexes = whole(direction.floor() * DEPTHS as f64 + depth.floor());
        let edges = self.edges.as_flattened();
        let mut covered = [0; 2 * RUN];
        for (covered, index) in covered.iter_mut().zip(indexes) {
            *covered = edges[index as usize % edges.len()];
        }
        covered
    }
}

/// Whole numbers that are not negative, as integers: adding 2^52 leaves them in the low bits.
#[inline(always)]
fn whole<S: Simd>(values: f64x8<S>) -> [u64; 8] {
    let bits: u64x8<S> = (values + (1_u64 << 52) as f64).bitcast();
    (bits & 0xffff_ffff).to_array()
}

/// Covers `pixels` fully and the rest of their spans not at all, and returns those spans.
#[inline(always)]
fn fill_spans(line: &mut [Coverage], pixels: &Range<usize>) -> Range<usize> {
    const STEP: [Coverage; 3] = [[0; LANES], [255; LANES], [0; LANES]];
    let window = |start: usize| -> Coverage {
        let mut coverage = [0; LANES];
        coverage.copy_from_slice(&STEP.as_flattened()[start..start + LANES]);
        coverage
    };
    let first = pixels.start / LANES;
    let last = (pixels.end - 1) / LANES;
    let head = window(LANES - pixels.start % LANES);
    let tail = window(2 * LANES - 1 - (pixels.end - 1) % LANES);
    if first == last {
        line[first] = std::array::from_fn(|lane| head[lane] & tail[lane]);
    } else {
        match &mut line[first + 1..last] {
            [] => {}
            [only] => *only = [255; LANES],
            spans => spans.fill([255; LANES]),
        }
        line[first] = head;
        line[last] = tail;
    }
    first..last + 1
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

    /// Writes the coverage of the next row into the spans of `line` that it returns.
    #[inline(always)]
    pub fn cover_next(&mut self, tables: &DiscTables, line: &mut [Coverage]) -> Range<usize> {
        self.top += 1.0;
        let columns = self.pixels.start / LANES..self.pixels.end.div_ceil(LANES);
        match &mut line[columns.clone()] {
            [only] => *only = [0; LANES],
            [first, second] => (*first, *second) = ([0; LANES], [0; LANES]),
            spans => spans.fill([0; LANES]),
        }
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

/// One row of a large disc.
struct Chord {
    /// The pixels that the chord touches, and then those that it covers fully.
    pixels: Range<usize>,
    solid: Range<usize>,
    centre_x: f64,
    down_squared: f64,
    outer: f64,
}

impl Chord {
    /// Writes its coverage into the spans of `line` that it returns.
    #[inline(always)]
    fn cover<S: Simd>(&self, simd: S, tables: &DiscTables, line: &mut [Coverage]) -> Range<usize> {
        if self.pixels.is_empty() {
            return 0..0;
        }
        let columns = fill_spans(line, &self.pixels);
        let line = line.as_flattened_mut();
        let lanes = f64x8::load_array(simd, std::array::from_fn(|lane| (lane % RUN) as f64 + 0.5));

        // Inward from both ends, until the solid pixels or each other. A pixel beyond the fringe comes out right too.
        let mut left = self.pixels.start;
        let mut right = self.pixels.end;
        loop {
            left = left.min(line.len() - RUN);
            right = right.saturating_sub(RUN);
            let starts = simd.combine_f64x4(
                f64x4::splat(simd, f64::from(left as i32)),
                f64x4::splat(simd, f64::from(right as i32)),
            );
            let covered = tables.edge(
                starts + lanes - self.centre_x,
                self.down_squared,
                self.outer,
            );
            line[left..left + RUN].copy_from_slice(&covered[..RUN]);
            line[right..right + RUN].copy_from_slice(&covered[RUN..]);
            left += RUN;
            if left >= right || (left >= self.solid.start && right <= self.solid.end) {
                return columns;
            }
        }
    }
}

pub fn is_small(disc: &Disc) -> bool {
    disc.radius < LARGE
}

/// The part of `rows` in which `disc` may cover more of a pixel than `other` does.
#[inline(always)]
pub fn rows_not_under(disc: &Disc, other: &Disc, rows: Range<usize>) -> Range<usize> {
    if disc == other {
        return 0..0;
    }
    if is_small(disc) || is_small(other) {
        return rows;
    }
    let outer = straightened(disc.radius) + FRINGE;
    let shrinkage = (straightened(disc.radius) - straightened(other.radius)).max(0.0);
    let travel = other.centre - disc.centre;
    let distance = travel.length();
    // A point that is x past the middle of the travel is nearer to `other` by at least x × distance / outer. So
    // all is hidden beyond a line across the travel, this far from the centre.
    let line = distance / 2.0 + (SURELY_DEEPER + shrinkage) * outer / distance;
    if line >= outer {
        return rows;
    }
    let forward = travel / distance;
    let half_chord = (outer * outer - line * line).sqrt();
    // How far the rest reaches, down (1) or up (−1): to the disc's own edge, or else to an end of the line.
    let reach = |side: f64| {
        let along = side * forward.y;
        if along * outer <= line {
            outer
        } else {
            along * line + forward.x.abs() * half_chord
        }
    };
    let top = (disc.centre.y - reach(-1.0)) as usize;
    let bottom = (disc.centre.y + reach(1.0) + 1.0) as usize;
    rows.start.max(top)..rows.end.min(bottom)
}

/// Writes the coverage of some `rows` of the picture, a band's at most, into the first rows of `stencil`.
#[inline(always)]
pub fn cover<S: Simd>(
    disc: &Disc,
    simd: S,
    tables: &DiscTables,
    rows: Range<usize>,
    stencil: &mut Stencil,
) {
    let width = stencil.width();
    if is_small(disc) {
        for (row, y) in rows.enumerate() {
            let (line, columns) = stencil.row_mut(row);
            *columns = SmallDisc::new(disc, tables, y, width).cover_next(tables, line);
        }
        return;
    }
    let outer = straightened(disc.radius) + FRINGE;
    for (first_row, y) in rows.clone().enumerate().step_by(8) {
        let lanes = f64x8::load_array(simd, std::array::from_fn(|lane| lane as f64 + 0.5));
        let down = lanes + f64::from(y as i32) - disc.centre.y;
        let down_squared = down * down;
        let [starts, ends] = chords(disc, outer, down_squared, width);
        let [solid_starts, solid_ends] = chords(disc, outer - 2.0 * FRINGE, down_squared, width);
        let down_squared = down_squared.to_array();
        for lane in 0..(rows.end - y).min(8) {
            let chord = Chord {
                pixels: starts[lane] as usize..ends[lane] as usize,
                solid: solid_starts[lane] as usize..solid_ends[lane] as usize,
                centre_x: disc.centre.x,
                down_squared: down_squared[lane],
                outer,
            };
            let (line, columns) = stencil.row_mut(first_row + lane);
            *columns = chord.cover(simd, tables, line);
        }
    }
}

/// For eight rows: the start and the end of the pixels whose centres are within `radius` of the disc's.
#[inline(always)]
fn chords<S: Simd>(
    disc: &Disc,
    radius: f64,
    down_squared: f64x8<S>,
    width: usize,
) -> [[u64; 8]; 2] {
    let half = (-down_squared + radius * radius).max(0.0).sqrt() - 0.5;
    let width = f64::from(width as i32);
    let start = -half + disc.centre.x;
    let end = half + disc.centre.x + 1.0;
    [
        whole(start.max(0.0).min(width).floor()),
        whole(end.max(0.0).min(width).floor()),
    ]
}

/// Writes the strength in row `y` of a glow of `width` around the disc, into the spans of `line` that it returns.
#[inline(always)]
pub fn cover_halo<S: Simd>(
    disc: &Disc,
    simd: S,
    width: f64,
    y: usize,
    line: &mut [Coverage],
) -> Range<usize> {
    let down = y as f64 + 0.5 - disc.centre.y;
    let outer = disc.radius + width;
    let pixels = pixels_within(
        disc.centre.x,
        (outer * outer - down * down).max(0.0).sqrt(),
        line.len() * LANES,
    );
    let columns = pixels.start / LANES..pixels.end.div_ceil(LANES);
    let down_squared = (down * down) as f32;
    let radius = disc.radius as f32;
    let inverse = (1.0 / width) as f32;
    for column in columns.clone() {
        let first = ((column * LANES) as f64 + 0.5 - disc.centre.x) as f32;
        let across = f32x16::load_array(simd, std::array::from_fn(|lane| lane as f32)) + first;
        line[column] = halo((across * across + down_squared).sqrt() - radius, inverse);
    }
    columns
}

#[cfg(test)]
mod tests {
    use carom_base::geom::vec2;
    use carom_base::random::Seed;
    use carom_base::simd::vectorized;

    use super::*;

    #[test]
    fn a_pixel_that_is_surely_deeper_is_covered_no_less() {
        // One step is lost to rounding.
        let steps = (SURELY_DEEPER * DEPTHS as f64 / (2.0 * FRINGE)) as usize - 1;
        for depth in 0..DEPTHS {
            let deeper = (depth + steps).min(DEPTHS - 1);
            let most = TABLES.edges.iter().map(|edge| edge[depth]).max();
            let least = TABLES.edges.iter().map(|edge| edge[deeper]).min();
            assert!(most <= least, "{depth}: {most:?} and {least:?}");
        }
    }

    #[test]
    fn the_rows_that_are_left_out_are_wholly_under_the_other_disc() {
        const SIDE: usize = 96;
        let row_of = |disc: &Disc, y: usize| {
            let mut stencil = Stencil::default();
            stencil.resize(SIDE / LANES);
            vectorized!(simd => cover(disc, simd, &TABLES, y..y + 1, &mut stencil));
            let spans = (0..SIDE / LANES).map(|column| *stencil.any_span(0, column));
            spans.flatten().collect::<Vec<u8>>()
        };
        let mut left_out = 0;
        for case in 0..1500_u32 {
            let seed = Seed::new(case.into());
            let between =
                |name: &str, low: f64, high: f64| low + (high - low) * seed.named(name).fraction();
            let disc = Disc {
                centre: vec2(between("x", 0.0, 96.0), between("y", -10.0, 100.0)),
                radius: between("radius", 3.5, 40.0),
            };
            let travel = vec2(between("across", -1.0, 1.0), between("down", -1.0, 1.0));
            let other = Disc {
                centre: disc.centre + travel * between("distance", 0.0, 15.0),
                radius: disc.radius + between("growth", -0.5, 0.5) * f64::from(case % 2),
            };
            let kept = rows_not_under(&disc, &other, 0..SIDE);
            let reached = pixels_within(disc.centre.y, disc.radius, SIDE);
            for y in reached.filter(|y| !kept.contains(y)) {
                let mut pairs = row_of(&disc, y).into_iter().zip(row_of(&other, y));
                assert!(
                    pairs.all(|(own, others)| own <= others),
                    "{disc:?} {other:?} {y}"
                );
                left_out += 1;
            }
        }
        assert!(left_out > 2000, "{left_out}");
    }
}
