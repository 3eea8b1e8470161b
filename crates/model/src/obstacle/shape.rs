//! The shapes of obstacles. Each is a set of [`Piece`]s, which is all that the solvers and the renderer know of it.

use carom_base::geom::{Contour, Piece, Rect, Vec2, vec2};

use super::trajectory::Form;

use std::sync::Arc;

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
    /// `corner` is the radius of its corners.
    Rect {
        size: Vec2,
        corner: f64,
    },
    Ellipse {
        size: Vec2,
        thickness: f64,
    },
    /// A path, or letters. The closed contours come first. `size` is that of the box that holds them.
    Outline {
        contours: Arc<[Contour]>,
        size: Vec2,
        thickness: f64,
    },
}

impl Shape {
    pub fn regular_polygon(sides: f64, radius: f64, thickness: f64) -> Shape {
        Shape::Polygon {
            corners: polygon_corners(sides, radius),
            thickness,
        }
    }

    pub fn star(tips: f64, radius: f64, inner: Option<f64>, thickness: f64) -> Shape {
        Shape::Polygon {
            corners: star_corners(tips, radius, inner),
            thickness,
        }
    }

    /// How far the surface is from the pieces.
    pub fn half_width(&self) -> f64 {
        match *self {
            Shape::Disc { radius } => radius,
            Shape::Rect { size, corner } => corner.min(size.x / 2.0).min(size.y / 2.0),
            Shape::Ring { thickness, .. }
            | Shape::Ellipse { thickness, .. }
            | Shape::Outline { thickness, .. }
            | Shape::Polygon { thickness, .. }
            | Shape::Line { thickness, .. } => thickness / 2.0,
        }
    }

    /// Whether a body can be inside it.
    pub fn encloses(&self) -> bool {
        match self {
            Shape::Ring { .. }
            | Shape::Polygon { .. }
            | Shape::Rect { .. }
            | Shape::Ellipse { .. } => true,
            Shape::Outline { contours, .. } => contours.iter().any(|contour| contour.is_closed),
            Shape::Disc { .. } | Shape::Line { .. } => false,
        }
    }

    /// Whether it is filled, and not a stroke.
    pub fn is_solid(&self) -> bool {
        matches!(self, Shape::Disc { .. } | Shape::Rect { .. })
    }

    /// Whether it has a `size` that can change, where other shapes have a `radius`.
    pub fn has_size(&self) -> bool {
        matches!(self, Shape::Rect { .. } | Shape::Ellipse { .. })
    }

    /// How many of the first pieces make closed lines.
    pub fn closed_pieces(&self) -> usize {
        match self {
            Shape::Outline { contours, .. } => contours
                .iter()
                .filter(|contour| contour.is_closed)
                .flat_map(contour_pieces)
                .count(),
            Shape::Line { .. } => 0,
            _ => self.pieces().len(),
        }
    }

    /// A shape that is given no radius has that of its farthest point.
    pub fn form(&self) -> Form {
        let round = |radius: f64, gap: f64| Form {
            radius,
            gap,
            size: Vec2::splat(2.0 * radius),
            sides: 0.0,
        };
        let farthest = |points: &[Vec2]| {
            points
                .iter()
                .map(|point| point.length())
                .fold(0.0, f64::max)
        };
        match self {
            Shape::Disc { radius } => round(*radius, 0.0),
            Shape::Ring { radius, gap, .. } => round(*radius, *gap),
            Shape::Polygon {
                corners: points, ..
            }
            | Shape::Line { points, .. } => Form {
                radius: farthest(points),
                gap: 0.0,
                sides: 0.0,
                size: Rect::of(points.iter().copied()).size(),
            },
            Shape::Rect { size, .. } | Shape::Ellipse { size, .. } => Form {
                radius: size.x.max(size.y) / 2.0,
                gap: 0.0,
                sides: 0.0,
                size: *size,
            },
            Shape::Outline { contours, size, .. } => Form {
                radius: contours
                    .iter()
                    .map(|contour| farthest(&contour.points))
                    .fold(0.0, f64::max),
                gap: 0.0,
                sides: 0.0,
                size: *size,
            },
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
            Shape::Rect { size, .. } => {
                vec![Piece::Box(*size / 2.0 - Vec2::splat(self.half_width()))]
            }
            Shape::Ellipse { size, .. } => vec![Piece::Ellipse(*size / 2.0)],
            Shape::Outline { contours, .. } => contours.iter().flat_map(contour_pieces).collect(),
        }
    }
}

/// The first is on +x.
pub fn polygon_corners(sides: f64, radius: f64) -> Vec<Vec2> {
    (0..sides as u32)
        .map(|index| Vec2::from_degrees(360.0 * f64::from(index) / sides) * radius)
        .collect()
}

/// The first tip points up. `inner` is the radius of the corners between the tips.
pub fn star_corners(tips: f64, radius: f64, inner: Option<f64>) -> Vec<Vec2> {
    let radii = [radius, inner.unwrap_or(0.45 * radius)];
    (0..2 * tips as u32)
        .map(|index| {
            Vec2::from_degrees(180.0 * f64::from(index) / tips - 90.0) * radii[index as usize % 2]
        })
        .collect()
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

fn contour_pieces(Contour { points, is_closed }: &Contour) -> Vec<Piece> {
    segments(
        points[0],
        points.iter().chain(is_closed.then(|| &points[0])),
    )
}
