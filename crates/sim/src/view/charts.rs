//! The values that charts show.

use carom_base::geom::{Vec2, vec2};
use carom_model::{Axes, Chart, ChartKind, Evaluator, Facts, Formula, Subject};

use crate::state::State;
use crate::visuals::ChartHistory;

impl State {
    /// By series; or for a histogram, by item.
    pub(crate) fn chart_values(&self, chart: &Chart) -> Vec<f64> {
        let evaluator = Evaluator::new(self);
        match &chart.kind {
            ChartKind::Line | ChartKind::Area => chart
                .series
                .iter()
                .map(|series| evaluator.value(&series.value, Subject::default()))
                .collect(),
            ChartKind::Histogram(histogram) => self
                .members(histogram.group)
                .into_iter()
                .map(|item| evaluator.value(&chart.series[0].value, Subject::of(item)))
                .collect(),
        }
    }

    /// A histogram's curve at evenly spaced values, both ends included.
    pub fn curve(&self, curve: &Formula, [low, high]: [f64; 2]) -> Vec<Vec2> {
        const PARTS: u32 = 200;
        let evaluator = Evaluator::new(self);
        let point = |part: u32| {
            let value = low + (high - low) * f64::from(part) / f64::from(PARTS);
            vec2(
                value,
                evaluator.value(
                    curve,
                    Subject {
                        then: &[value],
                        draw: part.into(),
                        ..Subject::default()
                    },
                ),
            )
        };
        (0..=PARTS)
            .map(point)
            .filter(|point| point.y.is_finite())
            .collect()
    }

    pub fn chart(&self, index: usize) -> Option<(&ChartHistory, Axes)> {
        Some((
            &self.visuals.as_ref()?.charts[index],
            *self.prepass_results.axes.get(index)?,
        ))
    }
}
