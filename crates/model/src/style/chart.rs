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
    /// A theory to compare with, whose `value` is its first `then`: a density for a histogram, and else a line.
    pub curve: Option<Formula>,
    pub title: Option<Formula>,
    /// Of the axis across, and of the axis up.
    pub axis_titles: [Option<Formula>; 2],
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
    /// Lines against a formula, and not against time.
    Against {
        x: Formula,
        range: Option<[f64; 2]>,
    },
    /// An upright bar for the present value of each series.
    Bars,
    /// A level bar for each item, of the chart's one series.
    ItemBars(ItemBars),
}

pub struct ItemBars {
    pub group: Group,
    pub label: Option<Formula>,
    /// The highest is at the top.
    pub is_sorted: bool,
    /// The bars have the series' colour, and not their items'.
    pub is_one_color: bool,
}

impl ItemBars {
    /// A chart shows no more rows than this.
    pub const MAX_ROWS: usize = 50;
}

pub struct Histogram {
    pub group: Group,
    pub bins: usize,
    pub top: Option<f64>,
    /// The frames over which its bars are averaged.
    pub frames: usize,
}

/// A chart's limits, once they are all known.
#[derive(Clone, Copy, Debug)]
pub struct Axes {
    /// The ends of the value axis.
    pub range: [f64; 2],
    /// The ends of the other axis: of time or `x`, of a histogram's density, or of the places of bars.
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
