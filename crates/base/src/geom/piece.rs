//! The centre lines that obstacles are made of.

use super::ellipse::{ellipse_points, nearest_on_ellipse};
use super::gap::Gap;
use super::pose::Pose;
use super::rect::Rect;
use super::vector::{Vec2, vec2};

/// Part of a stroke's centre line, in the frame of its obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    /// With equal ends, a point.
    Segment(Vec2, Vec2),
    /// A circle about the origin, open around +x between `tip` (a unit vector) and its mirror image.
    Arc { radius: f64, tip: Vec2 },
    /// A solid rectangle about the origin, by half its size.
    Box(Vec2),
    /// An ellipse about the origin, by its half axes.
    Ellipse(Vec2),
}

impl Piece {
    pub fn point(at: Vec2) -> Piece {
        Piece::Segment(at, at)
    }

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
            Piece::Box(half_size) => Gap::to_block(point, half_size, Vec2::X),
            Piece::Ellipse(semi) => {
                let Gap { distance, normal } = nearest_on_ellipse(semi, point).gap;
                Gap {
                    distance: distance.abs(),
                    normal: if distance < 0.0 { -normal } else { normal },
                }
            }
        }
    }

    /// Points along it, so close that no chord strays more than `error`. A closed piece ends on its first.
    pub fn points(self, error: f64) -> Vec<Vec2> {
        match self {
            Piece::Segment(start, end) => vec![start, end],
            Piece::Arc { radius, tip } => arc_directions(tip, radius, error)
                .into_iter()
                .map(|toward| toward * radius)
                .collect(),
            Piece::Box(half) => vec![
                half,
                vec2(-half.x, half.y),
                -half,
                vec2(half.x, -half.y),
                half,
            ],
            Piece::Ellipse(semi) => ellipse_points(semi, error),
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
            Piece::Box(half_size) => (0.0, half_size.length()),
            Piece::Ellipse(semi) => (semi.x.min(semi.y), semi.x.max(semi.y)),
        }
    }

    pub fn bounds(self, pose: Pose) -> Rect {
        match self {
            Piece::Segment(start, end) => Rect::of([pose.to_world(start), pose.to_world(end)]),
            Piece::Arc { radius, .. } => Rect::around(pose.position, radius),
            Piece::Box(half) | Piece::Ellipse(half) => {
                let corners = [half, -half, vec2(half.x, -half.y), vec2(-half.x, half.y)];
                Rect::of(corners.map(|corner| pose.to_world(corner)))
            }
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
        Piece::Arc { .. } | Piece::Box(_) | Piece::Ellipse(_) => false,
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
