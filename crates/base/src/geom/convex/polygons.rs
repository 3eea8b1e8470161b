//! The manifold of two convex shapes, by a separating axis and clipping.

use crate::geom::gap::Gap;
use crate::geom::vector::Vec2;

use super::hull::{Face, Hull};
use super::point::ContactPoint;

/// Sharp faces that share less than this length slide past each other, px. Otherwise a block would catch on the joint
/// between two tiles, into which its weight presses it by a hair.
const SLIVER: f64 = 0.01;

/// A corner that is this close to the line of a face is on it, px. Two capsules can meet end to end.
const IN_LINE: f64 = 1e-9;

/// Pieces that overlap are parted along a normal of their outlines, if that is at most this much deeper than a seam, px.
const DEEPER_THAN_SEAM: f64 = 1.5;

/// Visits each point with its number. Two faces have points 0 and 1, at the ends of what they share. Point 2 is between
/// two corners.
pub fn with_hull(first: &Hull, second: &Hull, visit: &mut dyn FnMut(usize, ContactPoint)) {
    if !first.has_seams() && !second.has_seams() {
        return manifold(first, second, visit);
    }
    manifold(first, second, &mut |number, point| {
        let is_solid =
            point.is_solid && first.is_exposed(-point.normal) && second.is_exposed(point.normal);
        visit(number, ContactPoint { is_solid, ..point });
    });
}

/// No more than the distance between them.
pub fn separation(first: &Hull, second: &Hull) -> f64 {
    if first.is_disc() {
        second.gap(first.centre).distance - first.radius
    } else if second.is_disc() {
        first.gap(second.centre).distance - second.radius
    } else {
        let widest = separating_face(first, second, |_| true)
            .1
            .max(separating_face(second, first, |_| true).1);
        widest - first.radius - second.radius
    }
}

fn manifold(first: &Hull, second: &Hull, visit: &mut dyn FnMut(usize, ContactPoint)) {
    if first.is_disc() {
        return visit(
            0,
            ContactPoint::of_disc(first.centre, first.radius, second.gap(first.centre)),
        );
    }
    if second.is_disc() {
        return visit(
            0,
            ContactPoint::of_disc(second.centre, second.radius, first.gap(second.centre))
                .reversed(),
        );
    }
    let [
        (first_face, first_separation),
        (second_face, second_separation),
    ] = separating_faces(first, second);
    if second_separation >= first_separation {
        against_face(first, &second_face, second.radius, visit);
    } else {
        // Seen from the other shape, the two ends change places.
        let mut reversed =
            |number: usize, point: ContactPoint| visit([1, 0, 2][number], point.reversed());
        against_face(second, &first_face, first.radius, &mut reversed);
    }
}

/// The separating face of each. Without regard to seams, a corner that presses in beside one would sink along it.
fn separating_faces(first: &Hull, second: &Hull) -> [(Face, f64); 2] {
    let widest = |faces: &[(Face, f64); 2]| faces[0].1.max(faces[1].1);
    let any = [
        separating_face(first, second, |_| true),
        separating_face(second, first, |_| true),
    ];
    let normal = if any[1].1 >= any[0].1 {
        -any[1].0.normal
    } else {
        any[0].0.normal
    };
    if widest(&any) > 0.0 || (first.is_exposed(normal) && second.is_exposed(-normal)) {
        return any;
    }
    let exposed = [(first, second), (second, first)].map(|(hull, other)| {
        separating_face(hull, other, |normal| {
            hull.is_exposed(normal) && other.is_exposed(-normal)
        })
    });
    if widest(&exposed) > widest(&any) - DEEPER_THAN_SEAM {
        exposed
    } else {
        any
    }
}

/// The face of `hull` that `other` is farthest beyond, and how far, leaving their radii aside. Only those count whose
/// normal `is_allowed`.
#[inline]
fn separating_face(hull: &Hull, other: &Hull, is_allowed: impl Fn(Vec2) -> bool) -> (Face, f64) {
    hull.best_face(|face| {
        if !is_allowed(face.normal) {
            return f64::NEG_INFINITY;
        }
        // A plain comparison is one instruction, where `min` is several.
        let lower = |least: f64, height: f64| if height < least { height } else { least };
        let heights = other.corners().iter().map(|&corner| face.height(corner));
        heights.fold(f64::INFINITY, lower)
    })
}

/// The points of `hull` against a face of the second shape, whose radius is `radius`.
fn against_face(hull: &Hull, face: &Face, radius: f64, visit: &mut dyn FnMut(usize, ContactPoint)) {
    let (incident, _) = hull.best_face(|own| -own.normal.dot(face.normal));
    let is_sharp = radius + hull.radius == 0.0;
    // The incident face runs against the reference face.
    let [low, high] = [incident.end, incident.start];
    let [low_share, high_share] = [low, high].map(|corner| face.share(corner));
    let shared = high_share.min(1.0) - low_share.max(0.0);
    let least = if is_sharp {
        (SLIVER / (face.end - face.start).length())
            .min(0.1 * (high_share - low_share))
            .min(0.1)
    } else {
        -1e-12
    };
    if shared >= least {
        let at_share = |share: f64| {
            low + (high - low)
                * ((share - low_share) / (high_share - low_share).max(1e-12)).clamp(0.0, 1.0)
        };
        let ends = [
            if low_share < 0.0 { at_share(0.0) } else { low },
            if high_share > 1.0 {
                at_share(1.0)
            } else {
                high
            },
        ];
        for (number, end) in ends.into_iter().enumerate() {
            let gap = Gap {
                distance: face.height(end) - radius,
                normal: face.normal,
            };
            visit(number, ContactPoint::of_disc(end, hull.radius, gap));
        }
    }
    let nearest = if face.height(low) <= face.height(high) {
        low
    } else {
        high
    };
    let is_beyond = |own: Vec2| !(0.0..=1.0).contains(&face.share(own));
    if shared < least || is_beyond(nearest) {
        let corner_near = |own: Vec2| {
            if face.share(own) < 0.5 {
                face.start
            } else {
                face.end
            }
        };
        let distance = |own: Vec2| (own - corner_near(own)).length_squared();
        // A segment has no faces at its ends, so the end that is lowest over the face may be the far one.
        let other = if nearest == low { high } else { low };
        let nearest = if !is_sharp && is_beyond(other) && distance(other) < distance(nearest) {
            other
        } else {
            nearest
        };
        let corner = corner_near(nearest);
        let point = ContactPoint::of_disc(
            nearest,
            hull.radius,
            Gap::to_point(nearest - corner).less(radius),
        );
        // Without a shared face, no corner need be near the other's. Then the separation along the axis is the bound.
        let bound = face.height(nearest) - radius - hull.radius;
        let is_solid = !is_sharp && face.height(nearest) > -IN_LINE;
        let gap = if is_solid || shared >= least {
            point.gap
        } else {
            bound
        };
        visit(
            2,
            ContactPoint {
                is_solid,
                gap,
                ..point
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::geom::block::Block;
    use crate::geom::piece::Piece;
    use crate::geom::pose::Pose;
    use crate::geom::vector::vec2;
    use crate::random::Seed;

    use super::*;

    fn points(first: &Hull, second: &Hull) -> Vec<ContactPoint> {
        let mut points = Vec::new();
        with_hull(first, second, &mut |_, point| points.push(point));
        points
    }

    #[test]
    fn the_least_gap_to_a_capsule_is_the_distance() {
        for case in 0..2000 {
            let draw = |part: u64, size: f64| size * Seed::new(case).nth(part).fraction();
            let place = |part: u64| vec2(draw(part, 200.0), draw(part + 1, 200.0));
            let block = Block {
                pose: Pose::new(place(0), draw(2, 360.0)),
                half_size: vec2(1.0 + draw(3, 40.0), 1.0 + draw(4, 20.0)),
            };
            let distance = block.clearance(Piece::Segment(place(5), place(7))).distance;
            let hulls = [
                Hull::rectangle(block.pose, block.half_size, 0.0),
                Hull::capsule(place(5), place(7), 2.0),
            ];
            let found = points(&hulls[0], &hulls[1])
                .iter()
                .map(|point| point.gap)
                .fold(f64::INFINITY, f64::min);
            if distance > 0.0 {
                assert!(
                    (found - (distance - 2.0)).abs() < 1e-9,
                    "case {case}: {found} for {distance}"
                );
            } else {
                assert!(found < 0.0, "case {case}");
            }
        }
    }

    #[test]
    fn the_least_gap_between_two_capsules_is_the_distance() {
        for case in 0..4000 {
            let draw = |part: u64| Seed::new(case).nth(part).fraction();
            // Some lie nearly or just in line.
            let height = [200.0, 5.0, 0.0][case as usize % 3];
            let place = |part: u64| vec2(200.0 * draw(part), height * draw(part + 1));
            let [first, second] =
                [0, 4].map(|part| Hull::capsule(place(part), place(part + 2), 1.0));
            let from_ends = |hull: &Hull, other: &Hull| {
                let gaps = hull.corners().iter().map(|&end| other.gap(end).distance);
                gaps.fold(f64::INFINITY, f64::min) - 1.0
            };
            let distance = from_ends(&first, &second).min(from_ends(&second, &first));
            if separation(&first, &second) >= -2.0 && distance > -1.0 {
                let solid = points(&first, &second)
                    .into_iter()
                    .filter(|point| point.is_solid);
                let found = solid.map(|point| point.gap).fold(f64::INFINITY, f64::min);
                assert!(
                    (found - distance).abs() < 1e-9,
                    "case {case}: {found} for {distance}"
                );
            }
        }
    }

    #[test]
    fn an_overhanging_block_stands_on_the_ends_of_what_the_faces_share() {
        let square =
            |x: f64, y: f64| Hull::rectangle(Pose::new(vec2(x, y), 0.0), Vec2::splat(10.0), 0.0);
        let mut solid: Vec<f64> = Vec::new();
        for point in points(&square(5.0, -20.0), &square(0.0, 0.0))
            .iter()
            .filter(|point| point.is_solid)
        {
            assert_eq!((point.normal, point.gap), (vec2(0.0, -1.0), 0.0));
            solid.push(point.positions[0].x);
        }
        assert_eq!(solid, [-5.0, 10.0]);
    }
}
