//! A field of force, as arrows or as field lines.

use std::collections::BTreeMap;

use carom_base::geom::{Disc, Rect, Vec2, vec2};
use carom_sim::ForceField;

use crate::list::marks::lines::grid_places;

/// The picture has no more places for an arrow than this along either side.
const MOST_ACROSS: f64 = 80.0;
/// An arrow has its full length where the field is at least as strong as at this share of the places.
const FULL_SHARE: f64 = 0.85;
/// The strongest source has this many lines. Among more sources than the second, lines begin all over the picture.
const LINES_PER_SOURCE: f64 = 16.0;
const MOST_SOURCES: usize = 24;
/// A line is followed in steps of this share of the picture's diagonal, at most so many.
const STEP_SHARE: f64 = 1.0 / 250.0;
const MOST_STEPS: usize = 1200;

type Segments = Vec<[Vec2; 2]>;

/// The middles of the cells of a grid with a corner at `origin`, and the least side of a cell.
fn places(origin: Vec2, spacing: Vec2, visible: Rect) -> (Vec<Vec2>, f64) {
    let least = visible.size().x.max(visible.size().y) / MOST_ACROSS;
    let middle = origin + spacing / 2.0;
    let rows = grid_places(middle.y, spacing.y, least, [visible.min.y, visible.max.y]);
    let row = |y: f64| {
        grid_places(middle.x, spacing.x, least, [visible.min.x, visible.max.x])
            .map(move |x| vec2(x, y))
    };
    (
        rows.flat_map(row).collect(),
        spacing.x.min(spacing.y).max(least),
    )
}

/// The source that `point` is inside.
fn source_at(field: &ForceField, point: Vec2) -> Option<usize> {
    let holds = |Disc { centre, radius }: Disc| (point - centre).length() < radius;
    field.sources.iter().position(|source| holds(source.disc()))
}

/// `None` where it has no direction.
fn strength_at(field: &ForceField, point: Vec2) -> Option<Vec2> {
    Some(field.at(point)).filter(|value| value.length().is_finite() && value.length() > 0.0)
}

/// The two barbs of an arrow's head.
fn head(tip: Vec2, direction: Vec2, length: f64) -> [[Vec2; 2]; 2] {
    [-0.5, 0.5].map(|side| [tip - (direction + direction.perp() * side) * length, tip])
}

/// Each is as long as the field is strong, up to what its cell holds.
pub fn arrows(field: &ForceField, origin: Vec2, spacing: Vec2, visible: Rect) -> Segments {
    let (places, cell) = places(origin, spacing, visible);
    let outside = places
        .into_iter()
        .filter(|&place| source_at(field, place).is_none());
    let values: Vec<(Vec2, Vec2)> = outside
        .filter_map(|place| Some((place, strength_at(field, place)?)))
        .collect();
    let mut sizes: Vec<f64> = values.iter().map(|(_, value)| value.length()).collect();
    sizes.sort_by(f64::total_cmp);
    let Some(&full) = sizes.get((FULL_SHARE * sizes.len() as f64) as usize) else {
        return Vec::new();
    };
    let arrow = |(place, value): (Vec2, Vec2)| {
        let length = 0.8 * cell * (value.length() / full).min(1.0);
        let half = value.direction() * (length / 2.0);
        let [left, right] = head(
            place + half,
            value.direction(),
            (0.4 * length).min(0.2 * cell),
        );
        [[place - half, place + half], left, right]
    };
    values.into_iter().flat_map(arrow).collect()
}

/// Follows field lines.
struct Tracer<'a> {
    field: &'a ForceField<'a>,
    visible: Rect,
    step: f64,
}

impl Tracer<'_> {
    /// With the field if `sense` is 1, and against it if −1, by the midpoint rule. It ends in a source, where the field turns
    /// back, far out of sight, or where `may_go` says so.
    fn follow(&self, start: Vec2, sense: f64, mut may_go: impl FnMut(Vec2) -> bool) -> Vec<Vec2> {
        let heading = |point: Vec2| Some(strength_at(self.field, point)?.direction() * sense);
        let room = self.visible.grown(self.visible.size().length());
        let mut points = vec![start];
        while points.len() < MOST_STEPS {
            let point = points[points.len() - 1];
            let Some(first) = heading(point) else { break };
            let Some(way) =
                heading(point + first * (self.step / 2.0)).filter(|way| way.dot(first) > 0.0)
            else {
                break;
            };
            let next = point + way * self.step;
            points.push(next);
            if source_at(self.field, next).is_some()
                || !room.meets(Rect::around(next, 0.0))
                || !may_go(next)
            {
                break;
            }
        }
        points
    }

    /// As many leave or reach each source as it is strong. Each line runs with the field.
    fn lines_of_sources(&self) -> Vec<Vec<Vec2>> {
        let sources = &self.field.sources;
        let distance = sources
            .iter()
            .map(|source| source.disc().radius)
            .fold(0.0, f64::max)
            + self.step;
        let outward = |source| {
            self.field
                .due_to(source, source.disc().centre + Vec2::X * distance)
                .x
        };
        let strengths: Vec<f64> = sources.iter().map(outward).collect();
        let strongest = strengths
            .iter()
            .fold(0.0, |most: f64, strength| most.max(strength.abs()));
        let mut lines = Vec::new();
        for (source, strength) in sources.iter().zip(&strengths) {
            let count = (LINES_PER_SOURCE * strength.abs() / strongest).round() as u32;
            let Disc { centre, radius } = source.disc();
            for number in 0..count {
                let toward =
                    Vec2::from_degrees(360.0 * (f64::from(number) + 0.5) / f64::from(count));
                let mut line = self.follow(
                    centre + toward * (radius * 1.001),
                    strength.signum(),
                    |_| true,
                );
                // A line between two sources is drawn from the one that it leaves.
                let is_drawn_already = source_at(self.field, line[line.len() - 1])
                    .is_some_and(|other| strengths[other] > 0.0);
                if *strength > 0.0 {
                    lines.push(line);
                } else if !is_drawn_already {
                    line.reverse();
                    lines.push(line);
                }
            }
        }
        lines
    }

    /// One begins at each of `starts` that no line has come near, and ends where it comes near another, or round to itself.
    fn lines_all_over(&self, starts: Vec<Vec2>, cell: f64) -> Vec<Vec<Vec2>> {
        let square = |point: Vec2| {
            [point.x, point.y]
                .map(|along| (2.0 * (along - self.visible.min.x) / cell).floor() as i64)
        };
        let mut taken: BTreeMap<[i64; 2], usize> = BTreeMap::new();
        let mut lines = Vec::new();
        for (number, start) in starts.into_iter().enumerate() {
            if taken.contains_key(&square(start)) || source_at(self.field, start).is_some() {
                continue;
            }
            let mut follow = |sense: f64| {
                let mut has_left = false;
                self.follow(start, sense, |point| {
                    let is_home = (point - start).length() < self.step;
                    let has_come_round = has_left && is_home;
                    has_left |= (point - start).length() > 2.0 * self.step;
                    *taken.entry(square(point)).or_insert(number) == number && !has_come_round
                })
            };
            let onward = follow(1.0);
            let is_loop =
                onward.len() > 4 && (onward[onward.len() - 1] - start).length() < self.step;
            lines.push(if is_loop {
                [onward, vec![start]].concat()
            } else {
                follow(-1.0).into_iter().rev().chain(onward).collect()
            });
        }
        lines.retain(|line| line.len() as f64 * self.step > cell);
        lines
    }
}

/// Each has an arrow's head halfway along what shows of it.
pub fn field_lines(field: &ForceField, origin: Vec2, spacing: Vec2, visible: Rect) -> Segments {
    let tracer = Tracer {
        field,
        visible,
        step: STEP_SHARE * visible.size().length(),
    };
    let (starts, cell) = places(origin, spacing, visible);
    let lines = if (1..=MOST_SOURCES).contains(&field.sources.len()) {
        tracer.lines_of_sources()
    } else {
        tracer.lines_all_over(starts, cell)
    };
    let mut segments = Vec::new();
    for line in lines {
        let all = line.windows(2).map(|ends| [ends[0], ends[1]]);
        let shown: Segments = all
            .filter(|&ends| ends[0] != ends[1] && visible.meets(Rect::of(ends)))
            .collect();
        if let Some(&[start, end]) = shown.get(shown.len() / 2).filter(|_| shown.len() > 8) {
            segments.extend(head(end, (end - start).direction(), 2.5 * tracer.step));
        }
        segments.extend(shown);
    }
    segments
}
