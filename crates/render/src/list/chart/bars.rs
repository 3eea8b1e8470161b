//! The bars of charts: those of a histogram, of values, and of items.

use carom_base::color::Rgba;
use carom_base::geom::{Rect, vec2};
use carom_model::{Axes, Chart, ItemBars, Property, Subject};
use carom_sim::{Appearance, ItemBar};

use super::frame::ChartFrame;
use crate::list::marks::Figure;

/// A bar leaves this share of its place empty on either side.
const GAP: f64 = 0.12;

/// `counts` are by bin, and then in all.
pub fn add_histogram(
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

/// From one corner to the other, each as a value across and a value up.
fn add_bar(frame: &mut ChartFrame, corners: [[f64; 2]; 2], color: Rgba) {
    if corners.as_flattened().iter().all(|value| value.is_finite()) {
        let bar = Rect::of(corners.map(|[across, up]| frame.place(across, up)));
        frame.add(Figure::Polygons(vec![bar.corners().into()]), color);
    }
}

pub fn add_values(frame: &mut ChartFrame, chart: &Chart, values: &[f64]) {
    for ((series, &value), place) in chart.series.iter().zip(values).zip(0..) {
        let left = f64::from(place);
        add_bar(
            frame,
            [[left + GAP, 0.0], [left + 1.0 - GAP, value]],
            series.color,
        );
    }
}

/// The chart has `rows` rows. A bar that slides below the last one fades.
pub fn add_item(
    frame: &mut ChartFrame,
    chart: &Chart,
    keys: &ItemBars,
    bar: &ItemBar,
    rows: f64,
    appearance: &Appearance,
) {
    let top = rows - bar.row;
    let opacity = top.min(1.0);
    let paint = bar.paint.filter(|_| !keys.is_one_color);
    let color = paint.and_then(|paint| appearance.color(paint, bar.item));
    let color = color.unwrap_or(chart.series[0].color).thinned(opacity);
    add_bar(
        frame,
        [[0.0, top - GAP], [bar.value, top - 1.0 + GAP]],
        color,
    );
    let label = match &keys.label {
        Some(label) => appearance.text(label, bar.item),
        None => Some(
            appearance
                .own(Property::Number, Subject::of(bar.item))
                .to_string(),
        ),
    };
    let height = frame.place(0.0, 0.0).y - frame.place(0.0, 1.0).y;
    let middle = frame.place(0.0, top - 0.5).y;
    frame.add_label(&label.unwrap_or_default(), middle, 0.8 * height, opacity);
}
