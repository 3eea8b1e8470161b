//! The shapes of obstacles. Each is a set of [`Piece`]s, which is all that the solvers and the renderer know of it.

use crate::geom::{Piece, Vec2, vec2};

/// In the obstacle's own frame. Lengths are px.
#[derive(Clone, Debug)]
pub enum Shape {
    Disc {
        radius: f64,
    },
    /// `gap` is in degrees, and is centred on +x.
    Ring {
        radius: f64,
        thickness: f64,
        gap: f64,
    },
    Polygon {
        corners: Vec<Vec2>,
        thickness: f64,
    },
    Line {
        points: Vec<Vec2>,
        thickness: f64,
    },
}

impl Shape {
    /// The first corner is on +x.
    pub fn regular_polygon(sides: f64, radius: f64, thickness: f64) -> Shape {
        let corner = |index: u32| Vec2::from_degrees(360.0 * f64::from(index) / sides) * radius;
        Shape::Polygon {
            corners: (0..sides as u32).map(corner).collect(),
            thickness,
        }
    }

    /// How far the surface is from the pieces.
    pub fn half_width(&self) -> f64 {
        match *self {
            Shape::Disc { radius } => radius,
            Shape::Ring { thickness, .. }
            | Shape::Polygon { thickness, .. }
            | Shape::Line { thickness, .. } => thickness / 2.0,
        }
    }

    /// Whether a body can be inside it.
    pub fn encloses(&self) -> bool {
        match self {
            Shape::Ring { .. } | Shape::Polygon { .. } => true,
            Shape::Disc { .. } | Shape::Line { .. } => false,
        }
    }

    pub fn is_ring(&self) -> bool {
        matches!(self, Shape::Ring { .. })
    }

    /// The centre line.
    pub fn pieces(&self) -> Vec<Piece> {
        match self {
            Shape::Disc { .. } => vec![Piece::point(Vec2::ZERO)],
            Shape::Ring { radius, gap, .. } => ring_pieces(*radius, *gap),
            Shape::Polygon { corners, .. } => {
                segments(corners[0], corners.iter().chain(&corners[..1]))
            }
            Shape::Line { points, .. } => segments(points[0], points.iter()),
        }
    }
}

/// The arc, and then the two round ends if there is a gap.
fn ring_pieces(radius: f64, gap: f64) -> Vec<Piece> {
    let tip = Vec2::from_degrees(gap / 2.0);
    let mut pieces = vec![Piece::Arc { radius, tip }];
    if tip != Vec2::X {
        pieces.push(Piece::point(tip * radius));
        pieces.push(Piece::point(vec2(tip.x, -tip.y) * radius));
    }
    pieces
}

/// Segments in a straight line become one, which leaves no joint to catch on.
fn segments<'a>(first: Vec2, corners: impl Iterator<Item = &'a Vec2>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut start = first;
    let mut end = first;
    for &next in corners {
        let along = end - start;
        let onward = next - end;
        let is_parallel = along.cross(onward).abs() <= 1e-12 * along.length() * onward.length();
        if !(is_parallel && along.dot(onward) >= 0.0) {
            pieces.push(Piece::Segment(start, end));
            start = end;
        }
        end = next;
    }
    pieces.push(Piece::Segment(start, end));
    pieces
}
