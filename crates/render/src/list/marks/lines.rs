//! The geometry of arrows, grids and tracks.

use carom_base::geom::{Rect, Vec2, vec2};
use carom_sim::TrackPoint;

/// The outline of a straight arrow; `None` if it has no length. Its head shrinks with a short one, and is
/// longer than three thicknesses by four of `pixel`.
pub fn arrow(start: Vec2, tip: Vec2, thickness: f64, pixel: f64) -> Option<Vec<Vec2>> {
    let length = Some((tip - start).length()).filter(|&length| length > 1e-9)?;
    let along = (tip - start) / length;
    let head = (3.0 * thickness + 4.0 * pixel).min(0.7 * length);
    let barb = along.perp() * (0.45 * head);
    let side = along.perp() * (thickness / 2.0).min(0.3 * head);
    let neck = tip - along * head;
    Some(vec![
        start + side,
        neck + side,
        neck + barb,
        tip,
        neck - barb,
        neck - side,
        start - side,
    ])
}

/// The places from `low` to `high` that are a whole number of steps from `origin`. The step is doubled until it is no
/// less than `least`.
pub fn grid_places(
    origin: f64,
    mut step: f64,
    least: f64,
    [low, high]: [f64; 2],
) -> impl Iterator<Item = f64> {
    while step < least {
        step *= 2.0;
    }
    let first = ((low - origin) / step).ceil() as i64;
    let last = ((high - origin) / step).floor() as i64;
    (first..=last).map(move |count| origin + count as f64 * step)
}

/// They are no closer than `least`.
pub fn grid(origin: Vec2, spacing: Vec2, least: f64, Rect { min, max }: Rect) -> Vec<[Vec2; 2]> {
    let upright = grid_places(origin.x, spacing.x, least, [min.x, max.x])
        .map(|x| [vec2(x, min.y), vec2(x, max.y)]);
    let level = grid_places(origin.y, spacing.y, least, [min.y, max.y])
        .map(|y| [vec2(min.x, y), vec2(max.x, y)]);
    upright.chain(level).collect()
}

/// The part of a track after the time `since`.
pub fn track(points: &[TrackPoint], since: f64) -> Vec<[Vec2; 2]> {
    let segment = |pair: &[TrackPoint]| {
        let [from, to] = [pair[0], pair[1]];
        let cut = if from.time < since {
            (since - from.time) / (to.time - from.time)
        } else {
            0.0
        };
        [
            from.position + (to.position - from.position) * cut,
            to.position,
        ]
    };
    points
        .windows(2)
        .filter(|pair| {
            pair[1].time > since && !pair[1].is_jump && pair[0].position != pair[1].position
        })
        .map(segment)
        .collect()
}
