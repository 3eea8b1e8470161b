//! Charts of a scene's values.

use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::geom::Rect;
use carom_media::font::Typeface;

use crate::eval::Formula;
use crate::table::Group;

pub struct Chart {
    pub kind: ChartKind,
    pub series: Vec<Series>,
    /// In the picture.
    pub area: Rect,
    /// The ends of the value axis. Without them it fits the whole clip.
    pub range: Option<[f64; 2]>,
    pub title: Option<Formula>,
    pub typeface: Arc<Typeface>,
}

pub struct Series {
    pub value: Formula,
    /// It is left out of the legend if this is empty.
    pub name: String,
    pub color: Rgba,
}

pub enum ChartKind {
    Line,
    /// Each series lies on top of those before it.
    Area,
    /// A histogram of the chart's one series.
    Histogram(Histogram),
}

pub struct Histogram {
    pub group: Group,
    pub bins: usize,
    /// A density, whose `value` is its first `then`.
    pub curve: Option<Formula>,
    pub top: Option<f64>,
    /// The frames over which its bars are averaged.
    pub frames: usize,
}

/// A chart's limits, once they are all known.
#[derive(Clone, Copy, Debug)]
pub struct Axes {
    /// The ends of the value axis.
    pub range: [f64; 2],
    /// The ends of the time axis; or for a histogram, of the density axis.
    pub span: [f64; 2],
}

/// The least of 1, 2 or 5 times a power of ten that is no less than `least`, which must be above 0.
pub fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least * (1.0 - 1e-9))
        .unwrap_or(10.0 * power)
}
