//! The data of charts: lines, stacked areas and bars.

use carom_base::color::Rgba;
use carom_base::geom::{Disc, Rect, Vec2, vec2};
use carom_model::{Axes, Chart, ChartKind, Histogram, Item};
use carom_sim::{Appearance, ChartHistory, Sample, State};

use super::chart_frame::ChartFrame;
use super::marks::{Figure, Mark};

type Columns = [(u32, Vec<[Sample; 3]>)];

/// The marks of the chart with this index.
pub fn marks(index: usize, state: &State, appearance: &Appearance, background: Rgba) -> Vec<Mark> {
    let chart = &state.scene.style.charts[index];
    let Some((recording, axes)) = state.chart(index) else {
        return Vec::new();
    };
    let title = chart
        .title
        .as_ref()
        .and_then(|title| appearance.text(title, Item::None));
    let (ranges, unit) = match chart.kind {
        ChartKind::Histogram(_) => ([axes.range, axes.span], ""),
        _ if state.scene.clock.second == 1.0 => ([axes.span, axes.range], " s"),
        _ => ([axes.span, axes.range], ""),
    };
    let mut frame = ChartFrame::new(index, chart, title, ranges, unit, background);
    match (&chart.kind, recording) {
        (ChartKind::Line, ChartHistory::Columns(columns)) => {
            add_lines(&mut frame, chart, columns, axes.range)
        }
        (ChartKind::Area, ChartHistory::Columns(columns)) => add_areas(&mut frame, chart, columns),
        (ChartKind::Histogram(histogram), ChartHistory::Bars { sums, .. }) => {
            add_bars(&mut frame, sums, axes, chart.series[0].color);
            add_curve(&mut frame, histogram, axes, state);
        }
        _ => {}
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

fn add_lines(frame: &mut ChartFrame, chart: &Chart, columns: &Columns, range: [f64; 2]) {
    for (index, series) in chart.series.iter().enumerate() {
        let in_order = |(_, column): &(u32, Vec<[Sample; 3]>)| {
            let mut samples = column[index];
            samples.sort_by(|a, b| a.time.total_cmp(&b.time));
            samples
        };
        let mut points: Vec<Vec2> = columns
            .iter()
            .flat_map(in_order)
            .map(|sample| vec2(sample.time, sample.value))
            .collect();
        points.dedup();
        let lines = points
            .windows(2)
            .filter_map(|pair| within([pair[0], pair[1]], range));
        let lines: Vec<[Vec2; 2]> = lines
            .map(|ends| ends.map(|end| frame.place(end.x, end.y)))
            .collect();
        let half_width = frame.em / 11.0;
        frame.add(
            Figure::Lines(without_overdraw(&lines, half_width), half_width),
            series.color,
        );
        if let Some(last) = points
            .last()
            .filter(|&&last| within([last, last], range).is_some())
        {
            let centre = frame.place(last.x, last.y);
            frame.add(
                Figure::Disc(Disc {
                    centre,
                    radius: frame.em / 4.5,
                }),
                series.color,
            );
        }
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

/// `counts` are by bin, and then in all.
fn add_bars(
    frame: &mut ChartFrame,
    counts: &[u64],
    Axes {
        range: [low, high], ..
    }: Axes,
    color: Rgba,
) {
    let bins = counts.len() - 1;
    let width = (high - low) / bins as f64;
    let bar = |bin: usize| {
        let density = counts[bin] as f64 / counts[bins] as f64 / width;
        let min = frame.place(low + width * bin as f64, density);
        let max = frame.place(low + width * (bin + 1) as f64, 0.0);
        let gap = vec2(0.06 * (max.x - min.x), 0.0);
        Rect {
            min: min + gap,
            max: max - gap,
        }
        .corners()
        .into()
    };
    let bars = (0..bins).filter(|&bin| counts[bin] > 0).map(bar).collect();
    frame.add(Figure::Polygons(bars), color);
}

fn add_curve(frame: &mut ChartFrame, histogram: &Histogram, axes: Axes, state: &State) {
    if let Some(curve) = &histogram.curve {
        let points: Vec<Vec2> = state
            .curve(curve, axes.range)
            .into_iter()
            .map(|point| frame.place(point.x, point.y))
            .collect();
        frame.add(Figure::Lines(joined(&points), frame.em / 11.0), frame.ink);
    }
}
