//! The round values along an axis.

use carom_base::error::short;
use carom_model::{round_step, significant};

/// Round values in a range, at most about `most` of them, each with its text.
pub fn ticks([low, high]: [f64; 2], most: f64) -> Vec<(f64, String)> {
    let step = round_step((high - low) / most.max(1.0));
    let counts = (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64;
    let (unit, suffix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|unit| step >= unit.0 / 2.0 && step < 1e12 && high.max(-low) >= 10_000.0)
        .unwrap_or((1.0, ""));
    let text = |value: f64| match significant(value / unit, 12) {
        0.0 => "0".to_owned(),
        rounded => short(rounded) + suffix,
    };
    counts
        .take(100)
        .map(|count| count as f64 * step)
        .map(|value| (value, text(value)))
        .collect()
}
