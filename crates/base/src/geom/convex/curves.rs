//! The manifold of a convex shape and a piece of an obstacle, in that obstacle's frame. A ring or an ellipse is the true curve.

use crate::geom::ellipse::nearest_on_ellipse;
use crate::geom::gap::Gap;
use crate::geom::piece::Piece;
use crate::geom::vector::{Vec2, vec2};

use super::hull::{Face, Hull};
use super::point::ContactPoint;
use super::polygons::with_hull;
use crate::geom::pose::Pose;

/// The gap from `point` to a piece, negative inside a closed one; and for a curve, how far `point` is from the centre
/// of the largest disc inside it that touches it there.
pub fn signed_gap(piece: Piece, point: Vec2) -> (Gap, Option<f64>) {
    match piece {
        Piece::Arc { radius, .. } => (Gap::to_point(point).less(radius), Some(point.length())),
        Piece::Ellipse(semi) => {
            let nearest = nearest_on_ellipse(semi, point);
            (
                nearest.gap,
                Some(nearest.inner_radius + nearest.gap.distance),
            )
        }
        Piece::Segment(..) | Piece::Box(_) => (piece.gap(point), None),
    }
}

/// Visits the points of `hull` against all that lies within `half_width` of `piece`.
pub fn with_outline(
    hull: &Hull,
    piece: Piece,
    half_width: f64,
    visit: &mut dyn FnMut(usize, ContactPoint),
) {
    match piece {
        Piece::Segment(start, end) => {
            with_hull(hull, &Hull::capsule(start, end, half_width), visit)
        }
        Piece::Box(half_size) => {
            let unturned = Pose {
                position: Vec2::ZERO,
                turn: Vec2::X,
            };
            with_hull(
                hull,
                &Hull::rectangle(unturned, half_size, half_width),
                visit,
            );
        }
        Piece::Arc { radius, .. } => {
            with_curve(hull, piece, Vec2::splat(radius), half_width, visit)
        }
        Piece::Ellipse(semi) => with_curve(hull, piece, semi, half_width, visit),
    }
}

/// Visits a point for each corner of `hull`, and one for the face that is nearest from outside. `semi` has the curve's
/// half axes.
fn with_curve(
    hull: &Hull,
    curve: Piece,
    semi: Vec2,
    half_width: f64,
    visit: &mut dyn FnMut(usize, ContactPoint),
) {
    let tip = if let Piece::Arc { tip, .. } = curve {
        tip
    } else {
        Vec2::X
    };
    let is_centre_outside =
        vec2(hull.centre.x / semi.x, hull.centre.y / semi.y).length_squared() > 1.0;
    // A body is on one side of a closed curve, even where it overlaps that. It can reach round the end of an open one.
    let is_closed = tip == Vec2::X;
    for (number, corner) in hull.tips() {
        if !Piece::faces_arc(corner, tip) {
            let point =
                ContactPoint::of_disc(corner, hull.radius, curve.gap(corner).less(half_width));
            visit(
                number,
                ContactPoint {
                    is_solid: false,
                    ..point
                },
            );
            continue;
        }
        let (gap, to_curve_centre) = signed_gap(curve, corner);
        let is_outside = if is_closed {
            is_centre_outside
        } else {
            gap.distance > 0.0
        };
        if is_outside {
            visit(
                number,
                ContactPoint::of_disc(corner, hull.radius, gap.less(half_width)),
            );
        } else {
            let inward = Gap {
                distance: -gap.distance - half_width,
                normal: -gap.normal,
            };
            let curvature = 1.0 / to_curve_centre.unwrap_or(0.0).max(1e-9);
            visit(
                number,
                ContactPoint {
                    curvature,
                    ..ContactPoint::of_disc(corner, hull.radius, inward)
                },
            );
        }
    }
    if hull.is_disc() {
        return;
    }
    let nearest_to = |face: &Face| {
        let stretched = vec2(semi.x * face.normal.x, semi.y * face.normal.y).direction();
        -vec2(semi.x * stretched.x, semi.y * stretched.y)
    };
    let (face, separation) = hull.best_face(|face| face.height(nearest_to(face)));
    if separation > 0.0 || (is_closed && is_centre_outside) {
        let nearest = nearest_to(&face);
        let gap = Gap {
            distance: separation - hull.radius,
            normal: face.normal,
        };
        let is_solid = (0.0..=1.0).contains(&face.share(nearest))
            && Piece::faces_arc(nearest, tip)
            && hull.is_exposed(face.normal);
        visit(
            hull.corners().len(),
            ContactPoint {
                is_solid,
                ..ContactPoint::of_disc(nearest, half_width, gap).reversed()
            },
        );
    }
}
