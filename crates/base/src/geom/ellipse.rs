//! The true distance to an ellipse about the origin, with its axes along x and y.

use super::gap::Gap;
use super::vector::{Vec2, vec2};

/// The point of an ellipse that is nearest to another.
pub struct Nearest {
    /// Negative inside; the normal points outward.
    pub gap: Gap,
    /// The radius of the largest disc inside the ellipse that touches it at the nearest point.
    pub inner_radius: f64,
}

/// `semi` has the two half axes.
pub fn nearest_on_ellipse(semi: Vec2, point: Vec2) -> Nearest {
    if semi.y > semi.x {
        let swap = |vector: Vec2| vec2(vector.y, vector.x);
        let mut nearest = nearest_on_ellipse(swap(semi), swap(point));
        nearest.gap.normal = swap(nearest.gap.normal);
        return nearest;
    }
    let semi = semi.max(Vec2::splat(1e-9));
    let on_circle = parameter(semi, point.abs());
    let on_circle = vec2(on_circle.x.copysign(point.x), on_circle.y.copysign(point.y));
    let foot = vec2(semi.x * on_circle.x, semi.y * on_circle.y);
    let gradient = vec2(on_circle.x / semi.x, on_circle.y / semi.y);
    let normal = gradient.direction();
    Nearest {
        gap: Gap {
            distance: (point - foot).dot(normal),
            normal,
        },
        // The disc's centre is where the normal crosses the long axis.
        inner_radius: semi.y * semi.y * gradient.length(),
    }
}

/// The unit vector (cos θ, sin θ) of the nearest point (a cos θ, b sin θ), for a ≥ b and a point in the first quadrant.
///
/// It is (a·x / (s + a² − b²), b·y / s) for the one s > 0 that makes its length 1. That length falls and is convex in s,
/// so Newton's method from below never passes the root.
fn parameter(semi: Vec2, point: Vec2) -> Vec2 {
    let focal = semi.x * semi.x - semi.y * semi.y;
    let across = semi.x * point.x;
    let down = semi.y * point.y;
    if down <= 1e-13 * semi.x * semi.y {
        let cosine = if across < focal { across / focal } else { 1.0 };
        return vec2(cosine, (1.0 - cosine * cosine).sqrt());
    }
    let mut root = down.max(vec2(across, down).length() - focal);
    let at = |root: f64| vec2(across / (root + focal), down / root);
    for _ in 0..200 {
        let guess = at(root);
        let slope = 2.0 * (guess.x * guess.x / (root + focal) + guess.y * guess.y / root);
        let next = root + (guess.length_squared() - 1.0) / slope;
        if next <= root {
            break;
        }
        root = next;
    }
    at(root).direction()
}

/// Points all round it, the first once more at the end, so close that no chord strays more than `error`.
pub fn ellipse_points(semi: Vec2, error: f64) -> Vec<Vec2> {
    let quarter = (std::f64::consts::FRAC_PI_2 * (semi.x.max(semi.y) / (8.0 * error)).sqrt())
        .ceil()
        .clamp(2.0, 2048.0);
    let point = |step: u32| {
        let on_circle = Vec2::from_degrees(90.0 * f64::from(step) / quarter);
        vec2(semi.x * on_circle.x, semi.y * on_circle.y)
    };
    (0..=4 * quarter as u32).map(point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Seed;

    #[test]
    fn the_nearest_point_is_the_nearest_of_many() {
        for case in 0..300 {
            let draw = |part: u64, size: f64| size * Seed::new(case).nth(part).fraction();
            let semi = vec2(1.0 + draw(0, 200.0), 1.0 + draw(1, 200.0));
            let mut point = vec2(draw(2, 500.0) - 250.0, draw(3, 500.0) - 250.0);
            point.y *= [1.0, 1e-9, 0.0][case as usize % 3];
            let distances = ellipse_points(semi, 1e-6)
                .into_iter()
                .map(|on| (on - point).length());
            let expected = distances.fold(f64::INFINITY, f64::min);
            let found = nearest_on_ellipse(semi, point).gap.distance;
            assert!((found.abs() - expected).abs() < 0.02, "{semi:?} {point:?}");
            assert_eq!(
                found < 0.0,
                vec2(point.x / semi.x, point.y / semi.y).length() < 1.0
            );
        }
    }
}
