//! What charts have seen so far, in a size that does not grow with the clip.

use std::collections::VecDeque;

use carom_model::{Axes, Chart, ChartKind};

/// A chart's time is cut into at most this many columns.
const MAX_COLUMNS: f64 = 500.0;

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
        }
    }

    /// `values` are by series; or for a histogram, by item.
    pub fn add(&mut self, chart: &Chart, axes: Axes, time: f64, values: &[f64]) {
        match (self, &chart.kind) {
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
