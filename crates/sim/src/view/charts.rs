//! The values that charts show.

use std::collections::BTreeMap;

use carom_base::geom::{Vec2, vec2};
use carom_model::{
    Axes, Chart, ChartKind, Evaluator, Facts, Formula, Histogram, Item, ItemBars, Paint, Property,
    Subject,
};

use crate::state::State;
use crate::visuals::{ChartHistory, Reading};

/// The bar of one item.
pub struct ItemBar {
    pub item: Item,
    pub value: f64,
    /// From 0 at the top.
    pub row: f64,
    pub paint: Option<Paint>,
}

impl State {
    /// By series, after the value of `x` if there is one; or by item.
    pub fn chart_values(&self, chart: &Chart) -> Vec<f64> {
        let evaluator = Evaluator::new(self);
        let of_scene = |formula: &Formula| evaluator.value(formula, Subject::default());
        let of_series = chart.series.iter().map(|series| of_scene(&series.value));
        match &chart.kind {
            ChartKind::Line | ChartKind::Area | ChartKind::Bars => of_series.collect(),
            ChartKind::Against { x, .. } => [of_scene(x)].into_iter().chain(of_series).collect(),
            ChartKind::Histogram(Histogram { group, .. })
            | ChartKind::ItemBars(ItemBars { group, .. }) => self
                .members(*group)
                .into_iter()
                .map(|item| evaluator.value(&chart.series[0].value, Subject::of(item)))
                .collect(),
        }
    }

    pub(crate) fn chart_reading(&self, chart: &Chart) -> Reading {
        let items = match &chart.kind {
            ChartKind::ItemBars(bars) => self.members(bars.group),
            _ => Vec::new(),
        };
        let id_of = |item: Item| self.property(item, Property::Id) as usize;
        Reading {
            values: self.chart_values(chart),
            ids: items.into_iter().map(id_of).collect(),
        }
    }

    /// Those that show, in order of id. `rows` are from the chart's history.
    pub fn item_bars(
        &self,
        chart: &Chart,
        bars: &ItemBars,
        rows: &BTreeMap<usize, f64>,
    ) -> Vec<ItemBar> {
        let evaluator = Evaluator::new(self);
        let bar_of = |item: Item| {
            Some(ItemBar {
                item,
                row: *rows.get(&(self.property(item, Property::Id) as usize))?,
                value: evaluator.value(&chart.series[0].value, Subject::of(item)),
                paint: self.paint_of(item),
            })
        };
        self.members(bars.group)
            .into_iter()
            .filter_map(bar_of)
            .collect()
    }

    /// A chart's curve at evenly spaced values, both ends included. Where it is not finite, it has no point.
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
