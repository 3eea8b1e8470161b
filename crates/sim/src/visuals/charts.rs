//! What charts have seen so far, in a size that does not grow with the clip.

use std::collections::{BTreeMap, VecDeque};

use carom_model::{Axes, Chart, ChartKind};

/// A chart's time is cut into at most this many columns.
const MAX_COLUMNS: f64 = 500.0;
/// Lines against a formula keep this many points, and the oldest go first. One is added where any has moved this far, px.
const MAX_POINTS: usize = 20_000;
const LEAST_MOVE: f64 = 0.5;
/// A bar covers all but 1/e of the way to its place in this time of the clip, seconds.
const SLIDE_TIME: f64 = 0.12;

/// What a chart reads in one frame.
pub struct Reading {
    /// By series, after the value of `x` if there is one; or by item.
    pub values: Vec<f64>,
    /// For the bars of items: their ids.
    pub ids: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Sample {
    pub time: f64,
    pub value: f64,
}

#[derive(Clone)]
pub enum ChartHistory {
    /// By column: its number, and by series the lowest, the highest and the last sample in it.
    Columns(Vec<(u32, Vec<[Sample; 3]>)>),
    /// The counts of the latest frames, and their sums.
    Bars {
        window: VecDeque<Vec<u64>>,
        sums: Vec<u64>,
    },
    /// Each is the value of `x`, and then those of the series. The last is the present one.
    Points(VecDeque<Vec<f64>>),
    /// By id: the row of each bar that shows, from 0 at the top. One that slides is between two.
    Rows(BTreeMap<usize, f64>),
    /// Only the present is shown.
    None,
}

/// How many of `values` lie in each bin, and then how many there are in all.
pub fn bar_counts(values: &[f64], bins: usize, [low, high]: [f64; 2]) -> Vec<u64> {
    let mut counts = vec![0; bins + 1];
    for &value in values.iter().filter(|value| (low..=high).contains(value)) {
        counts[(((value - low) / (high - low) * bins as f64) as usize).min(bins - 1)] += 1;
    }
    counts[bins] = values.len() as u64;
    counts
}

impl ChartHistory {
    pub fn new(chart: &Chart) -> ChartHistory {
        match &chart.kind {
            ChartKind::Line | ChartKind::Area => ChartHistory::Columns(Vec::new()),
            ChartKind::Histogram(histogram) => ChartHistory::Bars {
                window: VecDeque::new(),
                sums: vec![0; histogram.bins + 1],
            },
            ChartKind::Against { .. } => ChartHistory::Points(VecDeque::new()),
            ChartKind::ItemBars(_) => ChartHistory::Rows(BTreeMap::new()),
            ChartKind::Bars => ChartHistory::None,
        }
    }

    /// `fps` is that of the clip.
    pub fn add(&mut self, chart: &Chart, axes: Axes, (time, fps): (f64, f64), reading: &Reading) {
        let values = &reading.values[..];
        match (self, &chart.kind) {
            (ChartHistory::Points(points), _) => add_point(points, chart, axes, values),
            (ChartHistory::Rows(rows), ChartKind::ItemBars(bars)) => {
                let share = 1.0 - libm::exp(-1.0 / (fps * SLIDE_TIME));
                *rows = slid(rows, reading, bars.is_sorted, axes.span[1], share);
            }
            (ChartHistory::Bars { window, sums }, ChartKind::Histogram(histogram)) => {
                let counts = bar_counts(values, histogram.bins, axes.range);
                sums.iter_mut()
                    .zip(&counts)
                    .for_each(|(sum, count)| *sum += count);
                window.push_back(counts);
                if window.len() > histogram.frames
                    && let Some(oldest) = window.pop_front()
                {
                    sums.iter_mut()
                        .zip(oldest)
                        .for_each(|(sum, count)| *sum -= count);
                }
            }
            (ChartHistory::Columns(columns), _) if values.iter().all(|value| value.is_finite()) => {
                let share = (time - axes.span[0]) / (axes.span[1] - axes.span[0]);
                let number = (share * MAX_COLUMNS.min(chart.area.size().x)).round() as u32;
                let samples = values.iter().map(|&value| Sample { time, value });
                let Some((_, column)) = columns.last_mut().filter(|last| last.0 == number) else {
                    return columns.push((number, samples.map(|sample| [sample; 3]).collect()));
                };
                for ([lowest, highest, last], sample) in column.iter_mut().zip(samples) {
                    if sample.value < lowest.value {
                        *lowest = sample;
                    }
                    if sample.value > highest.value {
                        *highest = sample;
                    }
                    *last = sample;
                }
            }
            _ => {}
        }
    }
}

fn add_point(points: &mut VecDeque<Vec<f64>>, chart: &Chart, axes: Axes, values: &[f64]) {
    let size = chart.area.size();
    let are_close = |before: &[f64], after: &[f64]| {
        (0..values.len()).all(|index| {
            let ([low, high], side) = if index == 0 {
                (axes.span, size.x)
            } else {
                (axes.range, size.y)
            };
            (after[index] - before[index]).abs() * side < LEAST_MOVE * (high - low)
        })
    };
    let count = points.len();
    if count >= 2 && are_close(&points[count - 2], &points[count - 1]) {
        points.pop_back();
    } else if count == MAX_POINTS {
        points.pop_front();
    }
    points.push_back(values.to_vec());
}

/// The rows of the bars a frame later, each `share` of the way to its place. Those past `row_count` wait just below the last.
fn slid(
    rows: &BTreeMap<usize, f64>,
    Reading { values, ids }: &Reading,
    is_sorted: bool,
    row_count: f64,
    share: f64,
) -> BTreeMap<usize, f64> {
    let mut order: Vec<usize> = (0..ids.len())
        .filter(|&item| values[item].is_finite())
        .collect();
    if is_sorted {
        order.sort_by(|&a, &b| (values[b] + 0.0).total_cmp(&(values[a] + 0.0)));
    }
    let row_of = |(place, item): (usize, usize)| {
        let place = (place as f64).min(row_count);
        let first = if rows.is_empty() { place } else { row_count };
        let row = rows.get(&ids[item]).copied().unwrap_or(first);
        let row = if (place - row).abs() < 0.005 {
            place
        } else {
            row + (place - row) * share
        };
        (row < row_count).then_some((ids[item], row))
    };
    order.into_iter().enumerate().filter_map(row_of).collect()
}
