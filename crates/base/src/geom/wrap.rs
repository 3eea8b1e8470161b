//! A canvas whose opposite edges are one, as in a periodic box.
//!
//! Bodies keep going past the edge, and are never put back. What is a whole number of *laps* away is at the same place.

use super::rect::Rect;
use super::vector::{Vec2, vec2};

/// So many times round, across and down.
pub type Laps = [i32; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wrap {
    /// The length of a lap along each axis; 0 where it does not wrap.
    pub periods: Vec2,
    /// The reciprocals, which are 0 there too.
    inverses: Vec2,
}

impl Wrap {
    pub fn new(periods: Vec2) -> Wrap {
        let inverse = |period: f64| if period > 0.0 { 1.0 / period } else { 0.0 };
        Wrap {
            periods,
            inverses: vec2(inverse(periods.x), inverse(periods.y)),
        }
    }

    #[inline]
    pub fn is_on(self) -> bool {
        self.periods != Vec2::ZERO
    }

    /// Infinite if nothing wraps.
    pub fn shortest_period(self) -> f64 {
        1.0 / self.inverses.x.max(self.inverses.y)
    }

    #[inline]
    pub fn shift(self, [across, down]: Laps) -> Vec2 {
        vec2(
            f64::from(across) * self.periods.x,
            f64::from(down) * self.periods.y,
        )
    }

    /// The whole laps that, added to `offset`, make it as short as can be.
    #[inline]
    pub fn shortening(self, offset: Vec2) -> Vec2 {
        /// To add and subtract 1.5 × 2⁵² rounds to a whole number, and is quicker than `round`.
        const ROUNDER: f64 = 6_755_399_441_055_744.0;
        let laps = vec2(
            offset.x * self.inverses.x + ROUNDER,
            offset.y * self.inverses.y + ROUNDER,
        );
        vec2(
            (ROUNDER - laps.x) * self.periods.x,
            (ROUNDER - laps.y) * self.periods.y,
        )
    }

    /// The shortest way between two places that are `offset` apart.
    #[inline]
    pub fn shortest(self, offset: Vec2) -> Vec2 {
        if self.is_on() {
            offset + self.shortening(offset)
        } else {
            offset
        }
    }

    /// The same place as `point`, as near as can be to `centre`.
    #[inline]
    pub fn near(self, point: Vec2, centre: Vec2) -> Vec2 {
        if self.is_on() {
            point + self.shortening(point - centre)
        } else {
            point
        }
    }

    /// The same place as `point`, on the canvas.
    #[inline]
    pub fn on_canvas(self, point: Vec2) -> Vec2 {
        if !self.is_on() {
            return point;
        }
        let along = |at: f64, period: f64| {
            if period > 0.0 {
                at - (at / period).floor() * period
            } else {
                at
            }
        };
        vec2(
            along(point.x, self.periods.x),
            along(point.y, self.periods.y),
        )
    }

    /// The laps that bring some of `area` into `window`, along each axis that wraps. If none does, that is no lap.
    #[inline]
    pub fn laps_into(self, area: Rect, window: Rect) -> impl Iterator<Item = Laps> + use<> {
        let along = |least: f64, most: f64, inverse: f64| match inverse {
            0.0 => 0..=0,
            _ => (least * inverse).ceil() as i32..=(most * inverse).floor() as i32,
        };
        let (least, most) = (window.min - area.max, window.max - area.min);
        let columns = along(least.x, most.x, self.inverses.x);
        along(least.y, most.y, self.inverses.y)
            .flat_map(move |down| columns.clone().map(move |across| [across, down]))
    }

    /// The laps that bring some of `area` onto the canvas. Two things that overlap share a point there.
    #[inline]
    pub fn laps_onto_canvas(self, area: Rect) -> impl Iterator<Item = Laps> + use<> {
        self.laps_into(
            area,
            Rect {
                min: Vec2::ZERO,
                max: self.periods,
            },
        )
    }

    /// Lines of this half width as they lie on the canvas.
    pub fn lines(self, lines: Vec<[Vec2; 2]>, half_width: f64) -> Vec<[Vec2; 2]> {
        if !self.is_on() {
            return lines;
        }
        let copies = |piece: [Vec2; 2]| {
            let bounds = Rect::of(piece).grown(half_width.min(self.shortest_period()));
            self.laps_onto_canvas(bounds)
                .map(move |laps| piece.map(|end| end + self.shift(laps)))
        };
        lines
            .into_iter()
            .flat_map(|line| self.cut(line))
            .flat_map(copies)
            .collect()
    }

    /// A line in a piece for each seam that it crosses, and one more, with each piece on the canvas.
    fn cut(self, [start, end]: [Vec2; 2]) -> Vec<[Vec2; 2]> {
        /// Of a line that goes round more often along one axis, only the end is kept.
        const MOST_SEAMS: usize = 1000;
        let mut shares = vec![0.0, 1.0];
        for (from, to, period) in [
            (start.x, end.x, self.periods.x),
            (start.y, end.y, self.periods.y),
        ] {
            if period > 0.0 && from != to {
                let step = period.copysign(from - to);
                let last = (to / step).ceil();
                let seams = (0..MOST_SEAMS)
                    .map(|count| ((last + count as f64) * step - from) / (to - from));
                shares.extend(seams.take_while(|&share| share > 0.0));
            }
        }
        shares.sort_by(f64::total_cmp);
        shares.dedup();
        let at = |share: f64| {
            if share == 1.0 {
                end
            } else {
                start + (end - start) * share
            }
        };
        let piece = |ends: &[f64]| {
            let middle = at((ends[0] + ends[1]) / 2.0);
            let shift = self.on_canvas(middle) - middle;
            [at(ends[0]) + shift, at(ends[1]) + shift]
        };
        shares.windows(2).map(piece).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_at_each_seam() {
        let wrap = Wrap::new(vec2(100.0, 0.0));
        let forward = [
            [vec2(50.0, 0.0), vec2(100.0, 10.0)],
            [vec2(0.0, 10.0), vec2(100.0, 30.0)],
            [vec2(0.0, 30.0), vec2(50.0, 40.0)],
        ];
        assert_eq!(wrap.cut([vec2(-50.0, 0.0), vec2(150.0, 40.0)]), forward);
        let backward: Vec<_> = forward
            .iter()
            .rev()
            .map(|&[start, end]| [end, start])
            .collect();
        assert_eq!(wrap.cut([vec2(350.0, 40.0), vec2(150.0, 0.0)]), backward);
    }
}
