//! Which balls are near which.
//!
//! Every ball is tracked to one cell of a fine grid that has no edge. Balls too large for a cell are listed in
//! coarser levels, so they do not make the grid coarse for the rest. Each level wraps around, so its memory is fixed
//! however far a ball flies. Where the canvas wraps, a whole number of cells make a lap, and are counted round it.

use carom_base::geom::{Vec2, Wrap, vec2};
use carom_model::Side;

use super::path::Path;
use crate::collision::time_to_close;

use prefetch_index::prefetch_index;

const END: u32 = u32::MAX;
/// A ball changes cell only once it is this far past the line, in cells; else rounding could send it to and fro.
const MARGIN: f64 = 1.0 / 1024.0;
/// With this many cells in a lap, a ball looks round again before it has gone a quarter of one.
const LEAST_IN_LAP: i64 = 4;

#[derive(Clone)]
pub struct Grid {
    /// The size of a fine cell, and its shorter side, px.
    cell_size: Vec2,
    side: f64,
    wrap: Wrap,
    /// The cells in a lap along each axis; 0 where the canvas does not wrap.
    cells_in_lap: [i64; 2],
    is_coarse: bool,
    /// The first holds the balls that fit a cell.
    levels: Vec<Level>,
    /// By slot.
    next: Vec<u32>,
    homes: Vec<Option<Home>>,
    /// Now, and when the cell size was chosen.
    population: Counts,
    planned: Counts,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    all: usize,
    /// The number of balls in the coarser levels.
    large: usize,
}

#[derive(Clone, Copy)]
struct Home {
    cell: [i64; 2],
    level: u8,
}

#[derive(Clone)]
struct Level {
    /// A cell is 2^shift fine cells a side.
    shift: u32,
    /// There are 2^bits columns and rows.
    bits: [u32; 2],
    heads: Vec<u32>,
    largest: f64,
}

impl Level {
    fn new(shift: u32, bits: [u32; 2]) -> Level {
        Level {
            shift,
            bits,
            heads: vec![END; 1 << (bits[0] + bits[1])],
            largest: 0.0,
        }
    }

    fn bucket(&self, column: i64, row: i64) -> usize {
        ((row & ((1 << self.bits[1]) - 1)) << self.bits[0] | column & ((1 << self.bits[0]) - 1))
            as usize
    }

    fn head_mut(&mut self, cell: [i64; 2]) -> &mut u32 {
        let bucket = self.bucket(cell[0] >> self.shift, cell[1] >> self.shift);
        &mut self.heads[bucket]
    }
}

impl Grid {
    /// An empty grid that suits balls of these radii on a canvas of this size.
    pub fn new(mut radii: Vec<f64>, canvas: Vec2, wrap: Wrap) -> Grid {
        let count = radii.len();
        // A handful of balls all look at each other, which is quicker than following them from cell to cell.
        let side = if count <= 12 {
            1e12
        } else {
            let common = *radii
                .select_nth_unstable_by(count * 9 / 10, f64::total_cmp)
                .1;
            let largest = radii
                .iter()
                .copied()
                .filter(|&radius| radius <= 2.0 * common)
                .fold(0.0, f64::max);
            let spacing = (canvas.x * canvas.y / count as f64).sqrt();
            (2.0 * largest / (1.0 - 4.0 * MARGIN)).max(spacing.min(16.0 * largest))
        };
        let periods = [wrap.periods.x, wrap.periods.y];
        let cells_in_lap = periods.map(|period| {
            if period > 0.0 {
                ((period / side) as i64).max(LEAST_IN_LAP)
            } else {
                0
            }
        });
        let sides = [0, 1].map(|axis| match cells_in_lap[axis] {
            0 => side,
            cells => periods[axis] / cells as f64,
        });
        let side = sides[0].min(sides[1]);
        let most = (8 * count).next_power_of_two().ilog2().max(4);
        let mut bits = [canvas.x, canvas.y].map(|length| {
            ((length / side) as u64 + 2)
                .next_power_of_two()
                .ilog2()
                .max(2)
        });
        while bits[0] + bits[1] > most {
            bits[usize::from(bits[1] > bits[0])] -= 1;
        }
        let large = radii.iter().filter(|&&radius| !fits(radius, side)).count();
        let planned = Counts { all: count, large };
        Grid {
            cell_size: sides.into(),
            side,
            wrap,
            cells_in_lap,
            is_coarse: false,
            levels: vec![Level::new(0, bits)],
            next: Vec::new(),
            homes: Vec::new(),
            population: Counts::default(),
            planned,
        }
    }

    /// Whether the balls have changed so much in number or size that a new grid would be quicker.
    pub fn is_outgrown(&self) -> bool {
        let Counts { all, large } = self.population;
        all > 2 * self.planned.all + 12 || large > self.planned.large + self.planned.all / 4 + 12
    }

    /// Whether neighbours may be half a lap apart, and so may meet by another way round than the shortest.
    pub fn is_coarse(&self) -> bool {
        self.is_coarse
    }

    pub fn insert(&mut self, ball: usize, centre: Vec2, radius: f64) {
        let is_near_half =
            |period: f64, side: f64| period > 0.0 && 2.0 * radius + 3.0 * side >= period / 2.0;
        let periods = self.wrap.periods;
        self.is_coarse |=
            is_near_half(periods.x, self.cell_size.x) || is_near_half(periods.y, self.cell_size.y);
        let shift = (0..60)
            .find(|&shift| fits(radius, self.side * (1u64 << shift) as f64))
            .unwrap_or(60);
        let level = self
            .levels
            .iter()
            .position(|level| level.shift == shift)
            .unwrap_or_else(|| {
                self.levels.push(Level::new(
                    shift,
                    self.levels[0].bits.map(|bits| bits.saturating_sub(shift)),
                ));
                self.levels.len() - 1
            });
        self.levels[level].largest = self.levels[level].largest.max(radius);
        if ball >= self.homes.len() {
            self.homes.resize(ball + 1, None);
            self.next.resize(ball + 1, END);
        }
        self.population.all += 1;
        self.population.large += usize::from(level > 0);
        self.link(
            ball,
            Home {
                cell: self.cell_of(centre),
                level: level as u8,
            },
        );
    }

    pub fn remove(&mut self, ball: usize) {
        if let Some(home) = self.unlink(ball) {
            self.population.all -= 1;
            self.population.large -= usize::from(home.level > 0);
        }
    }

    /// Moves a ball to the next cell toward `side`.
    pub fn cross(&mut self, ball: usize, side: Side) {
        if let Some(mut home) = self.unlink(ball) {
            let (axis, step) = heading(side);
            home.cell[axis] = self.in_lap(axis, home.cell[axis] + step);
            self.link(ball, home);
        }
    }

    /// When a ball next changes cell, and toward which side.
    pub fn next_crossing(&self, ball: usize, path: &Path, now: f64) -> (f64, Side) {
        let Some(home) = self.home(ball) else {
            return (f64::INFINITY, Side::Left);
        };
        let Path {
            position,
            velocity,
            acceleration,
            ..
        } = path.from(now);
        let size = self.cell_size;
        let corner = vec2(home.cell[0] as f64 * size.x, home.cell[1] as f64 * size.y);
        let within = self.wrap.shortest(position - corner);
        let along = |within: f64, side: f64, speed: f64, pull: f64, [back, ahead]: [Side; 2]| {
            let (margin, far) = (side * MARGIN, side * (1.0 + MARGIN));
            if pull == 0.0 {
                let (gap, side) = if speed < 0.0 {
                    (within + margin, back)
                } else {
                    (far - within, ahead)
                };
                return (gap.max(f64::MIN_POSITIVE) / speed.abs(), side);
            }
            let low = time_to_close(within + margin, speed, -pull);
            let high = time_to_close(far - within, -speed, pull);
            if low < high {
                (low, back)
            } else {
                (high, ahead)
            }
        };
        let across = along(
            within.x,
            size.x,
            velocity.x,
            acceleration.x,
            [Side::Left, Side::Right],
        );
        let down = along(
            within.y,
            size.y,
            velocity.y,
            acceleration.y,
            [Side::Top, Side::Bottom],
        );
        let (delay, side) = if across.0 < down.0 { across } else { down };
        (now + delay, side)
    }

    /// Lists the balls that `ball` could touch before either changes cell, itself included. Just after it has
    /// `crossed`, those that were as near before may be left out.
    pub fn neighbours(
        &self,
        ball: usize,
        radius: f64,
        crossed: Option<Side>,
        found: &mut Vec<u32>,
    ) {
        let Some(Home { cell, level }) = self.home(ball) else {
            return;
        };
        if level == 0 {
            self.visit_beside(cell, crossed, 1, |ball| found.push(ball));
        }
        self.list_around(&self.levels[usize::from(level == 0)..], cell, radius, found);
    }

    /// Lists at least the balls that meet a disc.
    pub fn near(&self, centre: Vec2, radius: f64, found: &mut Vec<u32>) {
        self.list_around(&self.levels, self.cell_of(centre), radius, found);
    }

    fn list_around(&self, levels: &[Level], cell: [i64; 2], radius: f64, found: &mut Vec<u32>) {
        for level in levels {
            let reach = ((radius + level.largest) / self.side + 3.0 * MARGIN) as i64 + 1;
            let [first, last] = [-reach, reach].map(|offset| cell.map(|at| at + offset));
            self.in_laps(first, last, |first, last| {
                let [first, last] = [first, last].map(|cell| cell.map(|at| at >> level.shift));
                let last =
                    [0, 1].map(|axis| last[axis].min(first[axis] + (1 << level.bits[axis]) - 1));
                self.visit(level, first, last, |ball| found.push(ball));
            });
        }
    }

    /// Cuts a block of fine cells at the seams, and visits the first and last cell of each part.
    #[inline(always)]
    fn in_laps(&self, first: [i64; 2], last: [i64; 2], mut visit: impl FnMut([i64; 2], [i64; 2])) {
        let is_whole = |axis: usize| {
            self.cells_in_lap[axis] == 0
                || (first[axis] >= 0 && last[axis] < self.cells_in_lap[axis])
        };
        if is_whole(0) && is_whole(1) {
            return visit(first, last);
        }
        let spans = |axis: usize| {
            let cells = self.cells_in_lap[axis];
            let [low, high] = [first[axis], last[axis]].map(|at| self.in_lap(axis, at));
            let spans = if cells > 0 && last[axis] - first[axis] >= cells - 1 {
                [Some([0, cells - 1]), None]
            } else if low <= high {
                [Some([low, high]), None]
            } else {
                [Some([low, cells - 1]), Some([0, high])]
            };
            spans.into_iter().flatten()
        };
        for rows in spans(1) {
            for columns in spans(0) {
                visit([columns[0], rows[0]], [columns[1], rows[1]]);
            }
        }
    }

    /// The number of a cell, counted round the lap.
    #[inline]
    fn in_lap(&self, axis: usize, cell: i64) -> i64 {
        match self.cells_in_lap[axis] {
            cells if cells == 0 || (0..cells).contains(&cell) => cell,
            cells => cell.rem_euclid(cells),
        }
    }

    pub fn prefetch_home(&self, ball: usize) {
        prefetch_index(&self.homes, ball);
        prefetch_index(&self.next, ball);
    }

    pub fn prefetch_cells(&self, ball: usize) {
        let (
            Some(Home {
                cell: [column, row],
                ..
            }),
            fine,
        ) = (self.home(ball), &self.levels[0])
        else {
            return;
        };
        for row in row - 2..row + 3 {
            prefetch_index(&fine.heads, fine.bucket(column, row));
        }
    }

    /// Visits the small balls that `ball` will look at after its next event, which may be a `crossing`.
    pub fn visit_coming(&self, ball: usize, crossing: Option<Side>, visit: impl FnMut(u32)) {
        if let Some(Home { cell, .. }) = self.home(ball) {
            self.visit_beside(cell, crossing, 2, visit);
        }
    }

    /// The small balls in the nine cells around `cell`, or in the three that lie `distance` cells toward a side.
    fn visit_beside(
        &self,
        cell: [i64; 2],
        toward: Option<Side>,
        distance: i64,
        mut visit: impl FnMut(u32),
    ) {
        let mut first = cell.map(|at| at - 1);
        let mut last = cell.map(|at| at + 1);
        if let Some((axis, step)) = toward.map(heading) {
            first[axis] = cell[axis] + distance * step;
            last[axis] = cell[axis] + distance * step;
        }
        self.in_laps(first, last, |first, last| {
            self.visit(&self.levels[0], first, last, &mut visit)
        });
    }

    fn visit(&self, level: &Level, first: [i64; 2], last: [i64; 2], mut visit: impl FnMut(u32)) {
        for row in first[1]..last[1] + 1 {
            for column in first[0]..last[0] + 1 {
                let mut ball = level.heads[level.bucket(column, row)];
                while ball != END {
                    visit(ball);
                    ball = self.next[ball as usize];
                }
            }
        }
    }

    fn home(&self, ball: usize) -> Option<Home> {
        *self.homes.get(ball)?
    }

    fn cell_of(&self, point: Vec2) -> [i64; 2] {
        let cells = [point.x / self.cell_size.x, point.y / self.cell_size.y];
        [0, 1].map(|axis| self.in_lap(axis, cells[axis].floor().clamp(-1e18, 1e18) as i64))
    }

    fn link(&mut self, ball: usize, home: Home) {
        self.next[ball] = std::mem::replace(
            self.levels[usize::from(home.level)].head_mut(home.cell),
            ball as u32,
        );
        self.homes[ball] = Some(home);
    }

    fn unlink(&mut self, ball: usize) -> Option<Home> {
        let home = self.homes.get_mut(ball)?.take()?;
        let after = self.next[ball];
        let mut link = self.levels[usize::from(home.level)].head_mut(home.cell);
        while *link as usize != ball {
            let before = *link as usize;
            link = &mut self.next[before];
        }
        *link = after;
        Some(home)
    }
}

fn fits(radius: f64, side: f64) -> bool {
    2.0 * radius <= side * (1.0 - 3.0 * MARGIN)
}

/// The axis and the step along it.
fn heading(side: Side) -> (usize, i64) {
    (side as usize / 2, side as i64 % 2 * 2 - 1)
}
