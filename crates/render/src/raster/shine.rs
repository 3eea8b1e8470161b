//! The light and shade that make a disc look like a sphere, lit from the upper left.

use carom_base::geom::Vec2;
use carom_base::pixels::LANES;

use super::buffer::PixelSpan;

/// Unit vectors, with z toward the eye: to the light; and half way between that and the eye, where the highlight is (Blinn).
const LIGHT: [f32; 3] = [-0.45, -0.6, 0.661];
const HALF_WAY: [f32; 3] = [-0.247, -0.329, 0.911];

/// White and black to lay over a span, whose pixels are at `first`, `first + step` and so on in the unit disc.
#[inline(always)]
pub fn span(first: Vec2, step: Vec2, strength: f32) -> PixelSpan {
    let mut span = [[0; LANES]; 4];
    let [white, _, _, alpha] = &mut span;
    for (lane, (white, alpha)) in white.iter_mut().zip(alpha).enumerate() {
        let x = first.x as f32 + step.x as f32 * lane as f32;
        let y = first.y as f32 + step.y as f32 * lane as f32;
        let z = (1.0 - x * x - y * y).max(0.0).sqrt();
        let facing = |[a, b, c]: [f32; 3]| a * x + b * y + c * z;
        // From 1 toward the light to 0 away from it. It wraps round, as light from a room does.
        let lit = (0.5 + 0.5 * facing(LIGHT)).clamp(0.0, 1.0);
        let squared = |value: f32| value * value;
        let sheen = squared(squared(squared(facing(HALF_WAY).clamp(0.0, 1.0))));
        let highlight = squared(squared(squared(sheen)));
        // The floor throws a little light back on the far rim.
        let rim = squared(squared((0.55 * x + 0.83 * y).clamp(0.0, 1.0) * (1.0 - z)));
        let light = strength * (0.8 * highlight + 0.2 * sheen + 0.2 * rim).min(1.0);
        let shade = strength * 0.72 * (1.0 - lit * lit) * (1.0 - sheen);
        *white = (light * 65280.0) as u16;
        *alpha = ((light + shade * (1.0 - light)) * 65280.0) as u16;
    }
    [span[0], span[0], span[0], span[3]]
}
