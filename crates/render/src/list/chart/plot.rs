//! The marks of a chart, and its lines and stacked areas.

use carom_base::color::Rgba;
use carom_base::geom::{Disc, Rect, Vec2, vec2};
use carom_model::{Axes, Chart, ChartKind, Formula, Item};
use carom_sim::{Appearance, ChartHistory, Sample, State};

use super::bars;
use super::frame::{Axis, ChartFrame, Marking};
use crate::list::marks::{Figure, Mark};

type Columns = [(u32, Vec<[Sample; 3]>)];

/// The marks of the chart with this index.
pub fn marks(index: usize, state: &State, appearance: &Appearance, background: Rgba) -> Vec<Mark> {
    let chart = &state.scene.style.charts[index];
    let Some((recording, axes)) = state.chart(index) else {
        return Vec::new();
    };
    let text = |text: &Option<Formula>| appearance.text(text.as_ref()?, Item::None);
    let numbers = Marking::Numbers("");
    let is_in_seconds = state.scene.clock.second == 1.0 && chart.axis_titles[0].is_none();
    let sides = match chart.kind {
        ChartKind::Histogram(_) => [(axes.range, numbers), (axes.span, numbers)],
        ChartKind::Bars => [(axes.span, Marking::None), (axes.range, numbers)],
        ChartKind::ItemBars(_) => [(axes.range, numbers), (axes.span, Marking::Labels)],
        ChartKind::Line | ChartKind::Area if is_in_seconds => {
            [(axes.span, Marking::Numbers(" s")), (axes.range, numbers)]
        }
        _ => [(axes.span, numbers), (axes.range, numbers)],
    };
    let axis = |side: usize| Axis {
        range: sides[side].0,
        marking: sides[side].1,
        title: text(&chart.axis_titles[side]),
    };
    let mut frame = ChartFrame::new(
        index,
        chart,
        text(&chart.title),
        [axis(0), axis(1)],
        background,
    );
    let curve = (chart.curve.as_ref()).map(|curve| state.curve(curve, sides[0].0));
    match (&chart.kind, recording) {
        (ChartKind::Line, ChartHistory::Columns(columns)) => {
            add_lines(&mut frame, chart, columns, axes)
        }
        (ChartKind::Against { .. }, ChartHistory::Points(points)) => {
            for (index, series) in chart.series.iter().enumerate() {
                let points = points
                    .iter()
                    .map(|values| vec2(values[0], values[index + 1]));
                add_line(&mut frame, points.collect(), axes, series.color);
            }
        }
        (ChartKind::Area, ChartHistory::Columns(columns)) => add_areas(&mut frame, chart, columns),
        (ChartKind::Histogram(_), ChartHistory::Bars { sums, .. }) => {
            bars::add_histogram(&mut frame, sums, axes, chart.series[0].color);
        }
        (ChartKind::Bars, _) => bars::add_values(&mut frame, chart, &state.chart_values(chart)),
        (ChartKind::ItemBars(keys), ChartHistory::Rows(rows)) => {
            for bar in state.item_bars(chart, keys, rows) {
                bars::add_item(&mut frame, chart, keys, &bar, axes.span[1], appearance);
            }
        }
        _ => {}
    }
    match (curve, &chart.kind) {
        (Some(points), ChartKind::Histogram(_)) => {
            let points: Vec<Vec2> = points
                .iter()
                .map(|point| frame.place(point.x, point.y))
                .collect();
            frame.add(Figure::Lines(joined(&points), frame.em / 11.0), frame.ink);
        }
        (Some(points), _) => {
            let lines = dashed(&placed_lines(&frame, &points, axes), frame.em / 2.0);
            frame.add(Figure::Lines(lines, frame.em / 16.0), frame.ink);
        }
        (None, _) => {}
    }
    frame.marks
}

fn joined(points: &[Vec2]) -> Vec<[Vec2; 2]> {
    points.windows(2).map(|pair| [pair[0], pair[1]]).collect()
}

/// The part of a segment whose y is from `low` to `high`.
fn within([start, end]: [Vec2; 2], [low, high]: [f64; 2]) -> Option<[Vec2; 2]> {
    // A fitted range is rounded, and may cut off a millionth of a tick.
    let allowance = 1e-6 * (high - low);
    if start.y.max(end.y) < low - allowance || start.y.min(end.y) > high + allowance {
        return None;
    }
    let cut = |point: Vec2| {
        let y = point.y.clamp(low - allowance, high + allowance);
        if y == point.y {
            point
        } else {
            start + (end - start) * ((y - start.y) / (end.y - start.y))
        }
    };
    Some([cut(start), cut(end)])
}

/// What lies within both axes of the line through `points`, in the picture. It has a gap where a point is not finite.
fn placed_lines(frame: &ChartFrame, points: &[Vec2], axes: Axes) -> Vec<[Vec2; 2]> {
    let transposed = |ends: [Vec2; 2]| ends.map(|end| vec2(end.y, end.x));
    let inside = |ends: [Vec2; 2]| {
        ends.iter()
            .all(|end| end.x.is_finite() && end.y.is_finite())
            .then_some(())?;
        let ends = transposed(within(transposed(within(ends, axes.range)?), axes.span)?);
        Some(ends.map(|end| frame.place(end.x, end.y)))
    };
    joined(points).into_iter().filter_map(inside).collect()
}

/// Dashes and gaps of this `length` each.
fn dashed(lines: &[[Vec2; 2]], length: f64) -> Vec<[Vec2; 2]> {
    let mut dashes = Vec::new();
    let mut travelled = 0.0;
    for &[start, end] in lines {
        let own = (end - start).length();
        let at = |distance: f64| {
            start + (end - start).direction() * (distance - travelled).clamp(0.0, own)
        };
        let first = (travelled / (2.0 * length)).floor() as u32;
        for dash in first..=((travelled + own) / (2.0 * length)) as u32 {
            let begin = 2.0 * length * f64::from(dash);
            dashes.extend(Some([at(begin), at(begin + length)]).filter(|ends| ends[0] != ends[1]));
        }
        travelled += own;
    }
    dashes
}

/// A line that goes up and down within its own half width only paints itself again, so one upright stroke stands for that.
fn without_overdraw(lines: &[[Vec2; 2]], half_width: f64) -> Vec<[Vec2; 2]> {
    let strip = |line: &[Vec2; 2]| (line[1].x / half_width).floor();
    let mut kept = Vec::new();
    for run in lines.chunk_by(|a, b| strip(a) == strip(b) && a[1] == b[0]) {
        let bounds = Rect::of(run.iter().flatten().copied());
        let travel: f64 = run.iter().map(|[start, end]| (end.y - start.y).abs()).sum();
        let size = bounds.size();
        if size.x <= 2.0 * half_width && size.y > 4.0 * half_width && travel > 1.5 * size.y {
            let x = bounds.centre().x;
            kept.push([vec2(x, bounds.min.y), vec2(x, bounds.max.y)]);
        } else {
            kept.extend_from_slice(run);
        }
    }
    kept
}

fn add_lines(frame: &mut ChartFrame, chart: &Chart, columns: &Columns, axes: Axes) {
    for (index, series) in chart.series.iter().enumerate() {
        let in_order = |(_, column): &(u32, Vec<[Sample; 3]>)| {
            let mut samples = column[index];
            samples.sort_by(|a, b| a.time.total_cmp(&b.time));
            samples
        };
        let samples = columns.iter().flat_map(in_order);
        let points = samples.map(|sample| vec2(sample.time, sample.value));
        add_line(frame, points.collect(), axes, series.color);
    }
}

/// With a dot at its end.
fn add_line(frame: &mut ChartFrame, mut points: Vec<Vec2>, axes: Axes, color: Rgba) {
    points.dedup();
    let half_width = frame.em / 11.0;
    let lines = without_overdraw(&placed_lines(frame, &points, axes), half_width);
    frame.add(Figure::Lines(lines, half_width), color);
    let Some(&last) = points.last() else { return };
    if let [[centre, _]] = placed_lines(frame, &[last, last], axes)[..] {
        let radius = frame.em / 4.5;
        frame.add(Figure::Disc(Disc { centre, radius }), color);
    }
}

/// Positive values are stacked upward, and negative ones downward. The outermost is painted first and reaches to 0, so
/// that no seam shows between two.
fn add_areas(frame: &mut ChartFrame, chart: &Chart, columns: &Columns) {
    let Some((first, last)) = columns.first().zip(columns.last()) else {
        return;
    };
    let foot = [last, first].map(|(_, column)| frame.place(column[0][2].time, 0.0));
    for side in [f64::max, f64::min] {
        for (index, series) in chart.series.iter().enumerate().rev() {
            if columns
                .iter()
                .all(|(_, column)| side(column[index][2].value, 0.0) == 0.0)
            {
                continue;
            }
            let edge = |(_, column): &(u32, Vec<[Sample; 3]>)| {
                let stacked = column[..=index]
                    .iter()
                    .map(|samples| side(samples[2].value, 0.0));
                frame.place(column[0][2].time, stacked.sum())
            };
            let outline = columns.iter().map(edge).chain(foot).collect();
            frame.add(Figure::Polygons(vec![outline]), series.color);
        }
    }
}
