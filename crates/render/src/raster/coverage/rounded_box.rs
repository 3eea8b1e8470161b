//! The coverage of a rounded box, from the distance to it. Sparks and shadows come by the thousand, and change in every frame.

use std::ops::Range;

use carom_base::geom::{Vec2, vec2};
use carom_base::pixels::LANES;
use carom_base::simd::low_bytes;
use fearless_simd::{f32x16, prelude::*};

use super::span::{Coverage, ROUND, pixels_within};
use crate::list::RoundedBox;

/// The width over which its edge goes from 0 to 1, px. A smoothstep of width w has a standard deviation of w / √20, and as in
/// CSS a blur is twice that. With none it is as steep as an edge that is only antialiased.
fn edge_width(shape: &RoundedBox) -> f64 {
    (shape.blur * 5f64.sqrt()).max(1.4)
}

/// How far it reaches from its centre, across and down.
fn reach(shape: &RoundedBox) -> Vec2 {
    let (turn, half) = (shape.pose.turn.abs(), shape.half_size);
    vec2(turn.dot(half), turn.y * half.x + turn.x * half.y)
        + Vec2::splat(shape.radius + edge_width(shape) / 2.0)
}

/// The rows that it reaches into, of a picture with this `height`.
pub fn rows(shape: &RoundedBox, height: usize) -> Range<usize> {
    pixels_within(shape.pose.position.y, reach(shape).y, height)
}

/// Calls `visit` with the row, the column and the coverage of each span that it covers, in some `rows` of so many `columns`.
#[inline(always)]
pub fn cover<S: Simd>(
    shape: &RoundedBox,
    simd: S,
    rows: Range<usize>,
    columns: usize,
    mut visit: impl FnMut(usize, usize, &Coverage),
) {
    let centre = shape.pose.position;
    let pixels = pixels_within(centre.x, reach(shape).x, columns * LANES);
    let [cosine, sine, half_width, half_height, radius] = [
        shape.pose.turn.x,
        shape.pose.turn.y,
        shape.half_size.x,
        shape.half_size.y,
        shape.radius,
    ]
    .map(|number| number as f32);
    let steepness = (1.0 / edge_width(shape)) as f32;
    let thickness = 2.0 * (half_width.min(half_height) + radius);
    // A blur also takes from the middle of a shape that is short, through both of its ends.
    let half_length = f32x16::splat(simd, half_width.max(half_height) + radius);
    let most = within(half_length * 0.0, half_length, steepness);
    let lanes = f32x16::load_array(simd, std::array::from_fn(|lane| lane as f32));
    for y in rows {
        let down = (y as f64 + 0.5 - centre.y) as f32;
        for column in pixels.start / LANES..pixels.end.div_ceil(LANES) {
            let across = lanes + ((column * LANES) as f64 + 0.5 - centre.x) as f32;
            let own_x = across * cosine + down * sine;
            let own_y = across * -sine + down * cosine;
            let share = if radius == 0.0 {
                // The blur of a sharp box is that along one side times that along the other.
                within(own_x, f32x16::splat(simd, half_width), steepness)
                    * within(own_y, f32x16::splat(simd, half_height), steepness)
            } else {
                let (beyond_x, beyond_y) = (own_x.abs() - half_width, own_y.abs() - half_height);
                let (outside_x, outside_y) = (beyond_x.max(0.0), beyond_y.max(0.0));
                let distance = (outside_x * outside_x + outside_y * outside_y).sqrt()
                    + beyond_x.max(beyond_y).min(0.0)
                    - radius;
                // Less what is past the far edge too, so that a thin box is as faint as it should be.
                (inside(distance * steepness) - inside((distance + thickness) * steepness)) * most
            };
            let coverage = low_bytes((share.max(0.0) * 255.0 + ROUND).bitcast());
            if u128::from_ne_bytes(coverage) != 0 {
                visit(y, column, &coverage);
            }
        }
    }
}

/// The blurred coverage of a strip, at an `offset` from its middle.
#[inline(always)]
fn within<S: Simd>(offset: f32x16<S>, half_width: f32x16<S>, steepness: f32) -> f32x16<S> {
    inside((offset - half_width) * steepness) - inside((offset + half_width) * steepness)
}

/// A smoothstep from 1 to 0, as the `distance` goes from −0.5 to 0.5.
#[inline(always)]
fn inside<S: Simd>(distance: f32x16<S>) -> f32x16<S> {
    let share = (distance * -1.0 + 0.5).max(0.0).min(1.0);
    share * share * (share * -2.0 + 3.0)
}
