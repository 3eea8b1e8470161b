//! Fills polygons with the very coverage that tiny-skia gives them, at a fraction of its cost.
//!
//! That is 4×4 samples of each cell, with edges followed in 16.16 fixed point. A sample counts 16, but a cell whose
//! lowest four samples lie within one stretch of the inside counts 1 less, and none counts over 255. Where two polygons
//! abut, whether they make one stretch or two depends on the order of their edges. If that order is not plain from
//! the path, this gives up, and the caller asks tiny-skia.

use carom_base::geom::Vec2;

use super::mask::Rule;

/// Clipping can leave a corner this far below 0. tiny-skia clips it again, which moves no edge.
const CLIPPING_ERROR: f64 = -1e-11;
/// tiny-skia draws no path that is this thin, in cells.
const THINNEST: f32 = 1.0 / 4096.0;

#[derive(Clone, Copy)]
struct Edge {
    /// In samples, 16.16: where it crosses the present line, and how far that moves from line to line.
    x: i32,
    slope: i32,
    /// The lines of samples that it crosses.
    top: i32,
    bottom: i32,
    winding: i32,
}

impl Edge {
    /// `None` if it crosses no line of samples. Its ends are in samples, 26.6.
    fn new(from: [i32; 2], to: [i32; 2]) -> Option<Edge> {
        let (upper, lower, winding) = if from[1] > to[1] {
            (to, from, -1)
        } else {
            (from, to, 1)
        };
        let top = (upper[1] + 32) >> 6;
        let bottom = (lower[1] + 32) >> 6;
        if top == bottom {
            return None;
        }
        let slope = (i64::from(lower[0] - upper[0]) << 16) / i64::from(lower[1] - upper[1]);
        let slope = slope.clamp(i32::MIN.into(), i32::MAX.into());
        let to_first_line = i64::from((top << 6) + 32 - upper[1]);
        Some(Edge {
            x: (upper[0] + ((slope * to_first_line) >> 16) as i32) << 10,
            slope: slope as i32,
            top,
            bottom,
            winding,
        })
    }

    fn sample(&self) -> usize {
        ((self.x + 0x8000) >> 16) as usize
    }
}

/// The order of two edges cannot be told.
pub struct Undecided;

/// Memory that is used again from tile to tile.
#[derive(Default)]
pub struct Scanner {
    edges: Vec<Edge>,
    /// Those that cross the present line, from left to right.
    active: Vec<Edge>,
    /// The least and the greatest corner so far.
    bounds: Option<([f32; 2], [f32; 2])>,
    is_outside: bool,
    /// For a row of cells: how much more each is covered than the one before it. It is all 0 between rows.
    steps: Vec<i16>,
}

impl Scanner {
    pub fn clear(&mut self) {
        self.edges.clear();
        self.bounds = None;
        self.is_outside = false;
    }

    /// It must have been clipped to the tile.
    pub fn add(&mut self, contour: &[Vec2]) {
        let Some(&last) = contour.last() else {
            return;
        };
        let in_cells = |corner: Vec2| [corner.x as f32, corner.y as f32];
        let fixed = |corner: Vec2| in_cells(corner).map(|cells| (cells * 256.0) as i32);
        let (low, high) = self.bounds.get_or_insert((in_cells(last), in_cells(last)));
        for &corner in contour {
            self.is_outside |= !(corner.x >= CLIPPING_ERROR && corner.y >= CLIPPING_ERROR);
            for (axis, cells) in in_cells(corner).into_iter().enumerate() {
                low[axis] = low[axis].min(cells);
                high[axis] = high[axis].max(cells);
            }
        }
        let mut from = fixed(contour[0]);
        for &corner in contour[1..].iter().chain(&contour[..1]) {
            let to = fixed(corner);
            self.edges.extend(Edge::new(from, to));
            from = to;
        }
    }

    /// Scans a tile of `size` cells. `take` gets each row that has any coverage: its number, its first covered cell,
    /// and the coverage from there on.
    pub fn scan(
        &mut self,
        rule: Rule,
        size: [usize; 2],
        mut take: impl FnMut(usize, usize, &[i16]),
    ) -> Result<(), Undecided> {
        let Some((low, high)) = self.bounds else {
            return Ok(());
        };
        let is_thin = (0..2).any(|axis| high[axis] - low[axis] <= THINNEST);
        if self.is_outside || is_thin || (0..2).any(|axis| high[axis] > size[axis] as f32) {
            return Err(Undecided);
        }
        let inside_bits = if rule == Rule::EvenOdd { 1 } else { -1 };
        self.edges.sort_by_key(|edge| edge.top);
        self.active.clear();
        self.steps.clear();
        self.steps.resize(size[0] + 2, 0);
        let mut next = 0;
        let mut row = 0;
        while next < self.edges.len() || !self.active.is_empty() {
            if self.active.is_empty() {
                row = self.edges[next].top / 4;
            }
            let mut touched = (usize::MAX, 0);
            let upcoming = self.edges.get(next).map_or(i32::MAX, |edge| edge.top);
            if !(upcoming >= 4 * row + 4 && self.scan_pair(row, &mut touched)) {
                for line in 4 * row..4 * row + 4 {
                    while let Some(&edge) = self.edges.get(next).filter(|edge| edge.top == line) {
                        self.active.push(edge);
                        next += 1;
                    }
                    self.scan_line(line, inside_bits, &mut touched)?;
                }
            }
            if touched.0 < touched.1 {
                let first = touched.0 / 4;
                let cells = &mut self.steps[first..touched.1 / 4 + 2];
                let mut coverage = 0;
                for cell in cells.iter_mut() {
                    coverage += *cell;
                    *cell = coverage.min(255);
                }
                take(row as usize, first, &cells[..touched.1.div_ceil(4) - first]);
                cells.fill(0);
            }
            row += 1;
        }
        Ok(())
    }

    /// Most rows have just two edges, which go on below them. Returns whether this one has.
    #[inline]
    fn scan_pair(&mut self, row: i32, touched: &mut (usize, usize)) -> bool {
        let [one, other] = &mut self.active[..] else {
            return false;
        };
        if one.bottom.min(other.bottom) <= 4 * row + 4 {
            return false;
        }
        for line in 0..4 {
            let start = one.sample().min(other.sample());
            let end = one.sample().max(other.sample());
            cover(&mut self.steps, start, end, line == 3, touched);
            one.x += one.slope;
            other.x += other.slope;
        }
        true
    }

    fn scan_line(
        &mut self,
        line: i32,
        inside_bits: i32,
        touched: &mut (usize, usize),
    ) -> Result<(), Undecided> {
        let active = &mut self.active;
        for index in 1..active.len() {
            let mut place = index;
            while place > 0 && active[place - 1].x > active[place].x {
                active.swap(place - 1, place);
                place -= 1;
            }
        }
        let is_lowest = line % 4 == 3;
        if is_lowest
            && active
                .windows(2)
                .any(|pair| is_undecided(&pair[0], &pair[1]))
        {
            return Err(Undecided);
        }
        let mut winding = 0;
        let mut start = 0;
        let mut has_ended = false;
        for edge in active.iter_mut() {
            if winding & inside_bits == 0 {
                start = edge.sample();
            }
            winding += edge.winding;
            if winding & inside_bits == 0 {
                cover(&mut self.steps, start, edge.sample(), is_lowest, touched);
            }
            edge.x = edge.x.wrapping_add(edge.slope);
            has_ended |= edge.bottom == line + 1;
        }
        if has_ended {
            active.retain(|edge| edge.bottom > line + 1);
        }
        Ok(())
    }
}

/// Edges that are one and the same keep the order of the path, unless they are upright: tiny-skia may merge those.
/// On the border of a cell, such as the tile's own, the order makes no difference.
fn is_undecided(left: &Edge, right: &Edge) -> bool {
    let are_twins = left.top == right.top && left.slope == right.slope && left.slope != 0;
    left.x == right.x && !are_twins && !left.sample().is_multiple_of(4)
}

/// Adds the samples from `start` up to `end` of one line, and widens `touched` to hold them.
#[inline(always)]
fn cover(
    steps: &mut [i16],
    start: usize,
    end: usize,
    is_lowest: bool,
    touched: &mut (usize, usize),
) {
    let missed = 16 * (start % 4) as i16;
    steps[start / 4] += 64 - missed;
    steps[start / 4 + 1] += missed;
    let reached = 16 * (end % 4) as i16;
    steps[end / 4] -= 64 - reached;
    steps[end / 4 + 1] -= reached;
    if is_lowest && start.div_ceil(4) < end / 4 {
        steps[start.div_ceil(4)] -= 1;
        steps[end / 4] += 1;
    }
    *touched = (touched.0.min(start), touched.1.max(end));
}
