//! The centre lines that obstacles are made of, and distances to shapes.

use super::{Rect, Vec2, vec2};

/// How far a point is from a surface.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// px; negative inside.
    pub distance: f64,
    /// The unit vector in which the distance grows.
    pub normal: Vec2,
}

impl Gap {
    /// To a point that lies `offset` behind.
    pub fn to_point(offset: Vec2) -> Gap {
        Gap {
            distance: offset.length(),
            normal: offset.direction(),
        }
    }

    /// From `point` to a rectangle about the origin, turned by `turn`.
    pub fn to_block(point: Vec2, half_size: Vec2, turn: Vec2) -> Gap {
        let local = point.unrotate(turn);
        let beyond = local.abs() - half_size;
        let Gap { distance, normal } = if beyond.x > 0.0 || beyond.y > 0.0 {
            Gap::to_point(beyond.max(Vec2::ZERO))
        } else if beyond.x > beyond.y {
            Gap {
                distance: beyond.x,
                normal: Vec2::X,
            }
        } else {
            Gap {
                distance: beyond.y,
                normal: vec2(0.0, 1.0),
            }
        };
        Gap {
            distance,
            normal: vec2(normal.x.copysign(local.x), normal.y.copysign(local.y)).rotate(turn),
        }
    }

    pub fn less(self, reach: f64) -> Gap {
        Gap {
            distance: self.distance - reach,
            ..self
        }
    }
}

/// Part of a stroke's centre line, in the frame of its obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    /// With equal ends, a point.
    Segment(Vec2, Vec2),
    /// A circle about the origin, open around +x between `tip` (a unit vector) and its mirror image.
    Arc { radius: f64, tip: Vec2 },
}

impl Piece {
    /// Whether `point` lies toward the drawn part of an arc that ends at `tip`.
    pub fn faces_arc(point: Vec2, tip: Vec2) -> bool {
        tip == Vec2::X || point.x <= tip.x * point.length()
    }

    pub fn gap(self, point: Vec2) -> Gap {
        match self {
            Piece::Segment(start, end) => {
                let along = end - start;
                let offset = point - start;
                let progress = offset.dot(along);
                if progress <= 0.0 {
                    Gap::to_point(offset)
                } else if progress >= along.length_squared() {
                    Gap::to_point(point - end)
                } else {
                    let normal = along.perp().direction();
                    let side = offset.dot(normal);
                    Gap {
                        distance: side.abs(),
                        normal: if side < 0.0 { -normal } else { normal },
                    }
                }
            }
            Piece::Arc { radius, tip } if Piece::faces_arc(point, tip) => {
                let Gap { distance, normal } = Gap::to_point(point).less(radius);
                Gap {
                    distance: distance.abs(),
                    normal: if distance < 0.0 { -normal } else { normal },
                }
            }
            Piece::Arc { radius, tip } => {
                Gap::to_point(point - vec2(tip.x, tip.y.copysign(point.y)) * radius)
            }
        }
    }

    /// The least and the greatest distance from the origin.
    pub fn radial_span(self) -> (f64, f64) {
        match self {
            Piece::Segment(start, end) => (
                self.gap(Vec2::ZERO).distance,
                start.length().max(end.length()),
            ),
            Piece::Arc { radius, .. } => (radius, radius),
        }
    }

    /// The bounds once turned by `turn` and moved to `origin`.
    pub fn bounds(self, origin: Vec2, turn: Vec2) -> Rect {
        match self {
            Piece::Segment(start, end) => {
                Rect::of([start, end].map(|point| origin + point.rotate(turn)))
            }
            Piece::Arc { radius, .. } => Rect::around(origin, radius),
        }
    }
}

/// The even-odd rule.
pub fn polygon_contains(edges: &[Piece], point: Vec2) -> bool {
    let crosses = |edge: &&Piece| match **edge {
        Piece::Segment(a, b) => {
            (a.y > point.y) != (b.y > point.y)
                && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
        }
        Piece::Arc { .. } => false,
    };
    edges.iter().filter(crosses).count() % 2 == 1
}

/// Unit vectors from `tip` clockwise to its mirror image, close enough that chords on a circle of `radius` stray
/// from it by at most `error`.
pub fn arc_directions(tip: Vec2, radius: f64, error: f64) -> Vec<Vec2> {
    let first = libm::atan2(tip.y, tip.x).to_degrees();
    let sweep = 360.0 - 2.0 * first;
    // A chord that spans θ radians strays by r·θ²/8.
    let chords = (sweep.to_radians() * (radius / (8.0 * error)).sqrt())
        .ceil()
        .clamp(8.0, 8192.0);
    (0..=chords as u32)
        .map(|n| Vec2::from_degrees(first + sweep * f64::from(n) / chords))
        .collect()
}
