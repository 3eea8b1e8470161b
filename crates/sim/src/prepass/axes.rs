//! Finds the limits of the charts, so that they never jump.

use std::sync::Arc;

use carom_base::error::Result;
use carom_model::{Axes, Chart, ChartKind, Dimension, ItemBars, Scene, round_step};

use crate::log::Record;
use crate::prepass_results::PrepassResults;
use crate::state::State;
use crate::visuals::bar_counts;
use crate::world::World;

/// A histogram's top is this many times its curve's peak.
const HEADROOM: f64 = 1.3;
/// Without a curve it leaves out this share of the clip, at whose start all the items may be in one bar.
const OPENING: f64 = 0.1;

/// The least and the greatest of no values.
const EMPTY: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

/// Whether either axis of a chart goes by the values that it will show.
fn fits_values(chart: &Chart) -> bool {
    chart.range.is_none()
        || matches!(
            chart.kind,
            ChartKind::Against { range: None, .. } | ChartKind::ItemBars(_)
        )
}

/// Whether [`find`] has to see the whole clip.
pub fn needs_run(scene: &Scene) -> bool {
    let lacks_top = |chart: &Chart| match &chart.kind {
        ChartKind::Histogram(histogram) => histogram.top.is_none() && chart.curve.is_none(),
        _ => false,
    };
    let lacks_limits = |chart: &Chart| fits_values(chart) || lacks_top(chart);
    scene
        .style
        .charts
        .iter()
        .any(|chart| scene.can_delay() || lacks_limits(chart))
}

/// By chart, for a clip of so many frames.
pub fn find(
    scene: &Arc<Scene>,
    prepass_results: &Arc<PrepassResults>,
    frames: u32,
) -> Result<Vec<Axes>> {
    let charts = &scene.style.charts;
    if charts.is_empty() {
        return Ok(Vec::new());
    }
    let mut extents = vec![
        Axes {
            range: EMPTY,
            span: EMPTY
        };
        charts.len()
    ];
    let mut last_time = scene.pacing.time_at(scene.clock.time((frames - 1).into()));
    if scene.can_delay() || charts.iter().any(fits_values) {
        watch(scene, prepass_results, frames, |state| {
            last_time = state.time();
            for (chart, extent) in charts
                .iter()
                .zip(&mut extents)
                .filter(|(chart, _)| fits_values(chart))
            {
                widen(extent, chart, state.chart_values(chart));
            }
        })?;
    }
    let first_time = scene.pacing.time_at(0.0);
    let times = [first_time, last_time.max(first_time + 1e-6)];
    let times = times.map(|time| scene.units.to_scene(Dimension::TIME, time));
    let mut all: Vec<Axes> = charts
        .iter()
        .zip(extents)
        .map(|(chart, extent)| Axes {
            range: chart.range.unwrap_or_else(|| rounded(extent.range)),
            span: match chart.kind {
                ChartKind::Against { range, .. } => range.unwrap_or_else(|| rounded(extent.span)),
                ChartKind::Bars => [0.0, chart.series.len() as f64],
                ChartKind::ItemBars(_) => {
                    [0.0, extent.span[1].clamp(1.0, ItemBars::MAX_ROWS as f64)]
                }
                _ => times,
            },
        })
        .collect();
    find_tops(scene, prepass_results, frames, &mut all)?;
    Ok(all)
}

fn watch(
    scene: &Arc<Scene>,
    prepass_results: &Arc<PrepassResults>,
    frames: u32,
    mut look: impl FnMut(&State),
) -> Result<()> {
    let mut world = World::new(scene, prepass_results, Record::default());
    for frame in 0..frames {
        world.advance_to_frame(frame)?;
        look(world.state());
    }
    Ok(())
}

fn widen(extent: &mut Axes, chart: &Chart, mut values: Vec<f64>) {
    let include = |ends: &mut [f64; 2], value: f64| {
        if value.abs() < 1e300 {
            *ends = [ends[0].min(value), ends[1].max(value)];
        }
    };
    match chart.kind {
        ChartKind::Area => {
            let stack =
                |side: fn(f64, f64) -> f64| values.iter().map(|&value| side(value, 0.0)).sum();
            values = vec![stack(f64::min), stack(f64::max)];
        }
        ChartKind::Against { .. } => include(&mut extent.span, values.remove(0)),
        // A bar begins at 0.
        ChartKind::Bars | ChartKind::ItemBars(_) => {
            include(&mut extent.span, values.len() as f64);
            values.push(0.0);
        }
        ChartKind::Line | ChartKind::Histogram(_) => {}
    }
    values
        .into_iter()
        .for_each(|value| include(&mut extent.range, value));
}

/// Widened to round numbers, and to 0 if that is near or the values hardly differ.
fn rounded([mut low, mut high]: [f64; 2]) -> [f64; 2] {
    let is_flat = high - low <= 1e-6 * low.abs().max(high.abs());
    if is_flat || (low > 0.0 && low < high / 3.0) {
        low = (1.2 * low).min(0.0);
        high = (if is_flat { 1.2 * high } else { high }).max(0.0);
    }
    if high - low < 1e-300 || !(high - low).is_finite() {
        return [0.0, 1.0];
    }
    let step = round_step((high - low) / 10.0);
    [
        (low / step + 1e-6).floor() * step,
        (high / step - 1e-6).ceil() * step,
    ]
}

/// Without a `top` or a curve that has a peak at the start, a histogram is as high as its tallest bar after the opening.
fn find_tops(
    scene: &Arc<Scene>,
    prepass_results: &Arc<PrepassResults>,
    frames: u32,
    all: &mut [Axes],
) -> Result<()> {
    let mut unknown = Vec::new();
    watch(scene, prepass_results, 1, |state| {
        for (index, chart) in scene.style.charts.iter().enumerate() {
            let ChartKind::Histogram(histogram) = &chart.kind else {
                continue;
            };
            let curve = chart
                .curve
                .iter()
                .flat_map(|curve| state.curve(curve, all[index].range));
            let top = histogram
                .top
                .unwrap_or(HEADROOM * curve.map(|point| point.y).fold(0.0, f64::max));
            all[index].span = [0.0, top.max(1e-300)];
            unknown.extend((top == 0.0).then_some((index, histogram.bins)));
        }
    })?;
    let mut opening = (OPENING * f64::from(frames)) as u32;
    watch(
        scene,
        prepass_results,
        if unknown.is_empty() { 0 } else { frames },
        |state| {
            if opening > 0 {
                opening -= 1;
                return;
            }
            for &(index, bins) in &unknown {
                let Axes { range, span } = &mut all[index];
                let counts = bar_counts(
                    &state.chart_values(&scene.style.charts[index]),
                    bins,
                    *range,
                );
                let tallest = counts[..bins].iter().copied().max().unwrap_or(0) as f64;
                span[1] = span[1].max(
                    tallest / counts[bins].max(1) as f64 * bins as f64 / (range[1] - range[0]),
                );
            }
        },
    )
}
