//! The true distance between a rectangle and a piece.

use super::ellipse::ellipse_points;
use super::gap::Gap;
use super::piece::Piece;
use super::pose::Pose;
use super::vector::{Vec2, vec2};

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub pose: Pose,
    pub half_size: Vec2,
}

impl Block {
    /// In order round it.
    pub fn corners(&self) -> [Vec2; 4] {
        let Vec2 { x, y } = self.half_size;
        [vec2(x, y), vec2(-x, y), vec2(-x, -y), vec2(x, -y)]
            .map(|corner| self.pose.to_world(corner))
    }

    /// Negative by how far they overlap. The normal is the way for the block to move apart.
    pub fn clearance(&self, piece: Piece) -> Gap {
        match piece {
            Piece::Segment(start, end) => self.segment_clearance(start, end),
            Piece::Arc { radius, tip } => self.arc_clearance(radius, tip),
            Piece::Box(half_size) => {
                let other = Block {
                    pose: Pose::new(Vec2::ZERO, 0.0),
                    half_size,
                };
                let centre = piece.gap(self.pose.position);
                let outline = self.chords_clearance(&[&other.corners()[..], &[half_size]].concat());
                if centre.distance < 0.0 {
                    centre.less(self.half_size.x.min(self.half_size.y))
                } else {
                    outline
                }
            }
            Piece::Ellipse(semi) => self.chords_clearance(&ellipse_points(semi, 0.01)),
        }
    }

    /// To the line through `points`, of which there must be two or more.
    fn chords_clearance(&self, points: &[Vec2]) -> Gap {
        let gaps = points
            .windows(2)
            .map(|chord| self.segment_clearance(chord[0], chord[1]));
        Gap::least(gaps).unwrap_or(self.point_clearance(points[0]))
    }

    fn point_clearance(&self, point: Vec2) -> Gap {
        Gap::to_block(point - self.pose.position, self.half_size, self.pose.turn).reversed()
    }

    fn segment_clearance(&self, start: Vec2, end: Vec2) -> Gap {
        // Two convex shapes overlap unless a side of one separates them.
        let offset = self.pose.position - (start + end) / 2.0;
        let along = end - start;
        let gap_along = |axis: Vec2| {
            let extent = axis.unrotate(self.pose.turn).abs().dot(self.half_size);
            Gap {
                distance: offset.dot(axis).abs() - extent - along.dot(axis).abs() / 2.0,
                normal: axis * offset.dot(axis).signum(),
            }
        };
        let mut widest = gap_along(along.perp().direction());
        for gap in [self.pose.turn, self.pose.turn.perp()].map(gap_along) {
            if gap.distance > widest.distance {
                widest = gap;
            }
        }
        if widest.distance <= 0.0 {
            return widest;
        }
        // When they are apart, a corner of one is nearest to the other.
        let from_corners = self
            .corners()
            .map(|corner| Piece::Segment(start, end).gap(corner));
        let from_ends = [start, end].map(|point| self.point_clearance(point));
        Gap::least(from_corners.into_iter().chain(from_ends)).unwrap_or(widest)
    }

    /// Along a side, the distance from the arc's centre is greatest at a corner and least at one point.
    fn arc_clearance(&self, radius: f64, tip: Vec2) -> Gap {
        let corners = self.corners();
        let sides = [0, 1, 2, 3].map(|index| (corners[index], corners[(index + 1) % 4]));
        let nearest_points = sides.map(|(start, end)| {
            let gap = Piece::Segment(start, end).gap(Vec2::ZERO);
            gap.normal * -gap.distance
        });
        let facing = corners
            .into_iter()
            .chain(nearest_points)
            .filter(|&point| Piece::faces_arc(point, tip));
        let arc = Piece::Arc { radius, tip };
        let ends = [tip, vec2(tip.x, -tip.y)].map(|end| self.point_clearance(end * radius));
        let is_crossed = sides
            .iter()
            .any(|&(start, end)| crosses_arc(start, end, radius, tip));
        if !is_crossed {
            return Gap::least(facing.map(|point| arc.gap(point)).chain(ends)).unwrap_or(ends[0]);
        }
        // It should move to the side of the arc that its centre is on.
        let is_outside = self.pose.position.length() > radius;
        let depth = |point: Vec2| {
            let beyond = Gap::to_point(point).less(radius);
            if is_outside {
                beyond
            } else {
                Gap {
                    distance: -beyond.distance,
                    normal: -beyond.normal,
                }
            }
        };
        let deepest = Gap::least(facing.map(depth).chain(ends)).unwrap_or(ends[0]);
        Gap {
            distance: deepest.distance.min(0.0),
            ..deepest
        }
    }
}

/// Solves |start + s·along| = radius for s from 0 to 1.
fn crosses_arc(start: Vec2, end: Vec2, radius: f64, tip: Vec2) -> bool {
    let along = end - start;
    let nearest = -start.dot(along) / along.length_squared();
    let miss = start + along * nearest;
    let half_chord = ((radius * radius - miss.length_squared()) / along.length_squared()).sqrt();
    let is_on_both =
        |share: f64| (0.0..=1.0).contains(&share) && Piece::faces_arc(start + along * share, tip);
    is_on_both(nearest - half_chord) || is_on_both(nearest + half_chord)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::piece::arc_directions;
    use crate::random::Seed;

    #[test]
    fn clearances_are_those_of_the_nearest_of_many_points() {
        let mut overlaps = 0;
        for case in 0..400 {
            let draw = |part: u64, size: f64| size * Seed::new(case).nth(part).fraction();
            let point = |part: u64| vec2(draw(part, 200.0) - 100.0, draw(part + 1, 200.0) - 100.0);
            let block = Block {
                pose: Pose::new(point(0), draw(2, 360.0)),
                half_size: vec2(1.0 + draw(3, 90.0), 1.0 + draw(4, 20.0)),
            };
            let radius = 5.0 + draw(5, 100.0);
            let tip = Vec2::from_degrees(draw(6, 150.0).max(30.0) - 30.0);
            let on_arc: Vec<Vec2> = arc_directions(tip, radius, 1e-5)
                .into_iter()
                .map(|toward| toward * radius)
                .collect();
            let on_segment = (0..=4000)
                .map(|step| point(7) + (point(9) - point(7)) * (f64::from(step) / 4000.0));
            for (piece, points) in [
                (Piece::Arc { radius, tip }, on_arc),
                (Piece::Segment(point(7), point(9)), on_segment.collect()),
            ] {
                let nearest =
                    Gap::least(points.iter().map(|&point| block.point_clearance(point))).unwrap();
                let found = block.clearance(piece).distance;
                assert!(
                    (found.max(0.0) - nearest.distance.max(0.0)).abs() < 0.05,
                    "{block:?} {piece:?}"
                );
                overlaps += u32::from(found <= 0.0);
            }
        }
        assert!((100..700).contains(&overlaps));
    }
}
