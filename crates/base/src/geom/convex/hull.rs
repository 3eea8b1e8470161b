//! Convex shapes, all in one form.

use crate::geom::block::Block;
use crate::geom::gap::Gap;
use crate::geom::pose::Pose;
use crate::geom::rect::Rect;
use crate::geom::vector::Vec2;

pub const MAX_CORNERS: usize = 7;
/// A normal may lie this far outside a cone, radians.
const CONE_TOLERANCE: f64 = 0.002;

/// How a convex piece lies in the outline of a larger shape. Nothing can push on a seam between two pieces.
#[derive(Clone, Debug)]
pub struct Exposure {
    /// The outline's normals along this piece, as cones from one direction clockwise to another, in the shape's frame.
    pub cones: Vec<[Vec2; 2]>,
    /// A bit for each corner that stands out of the outline. No other piece has a bit for the same one.
    pub tips: u8,
}

/// All that lies within `radius` of a point, a segment or a convex polygon.
#[derive(Clone, Copy, Debug)]
pub struct Hull<'a> {
    corners: [Vec2; MAX_CORNERS],
    /// The outward normal of the side from each corner to the next.
    normals: [Vec2; MAX_CORNERS],
    count: usize,
    pub centre: Vec2,
    pub radius: f64,
    /// For one of several pieces, with the way that their shape is turned.
    exposure: Option<(&'a Exposure, Vec2)>,
}

#[derive(Clone, Copy)]
pub struct Face {
    pub start: Vec2,
    pub end: Vec2,
    pub normal: Vec2,
}

impl Face {
    /// How far along the face `point` lies: 0 at its start, and 1 at its end.
    pub fn share(&self, point: Vec2) -> f64 {
        let along = self.end - self.start;
        (point - self.start).dot(along) / along.length_squared().max(f64::MIN_POSITIVE)
    }

    pub fn height(&self, point: Vec2) -> f64 {
        (point - self.start).dot(self.normal)
    }
}

impl<'a> Hull<'a> {
    #[inline]
    pub fn disc(centre: Vec2, radius: f64) -> Hull<'a> {
        Hull {
            corners: [centre; MAX_CORNERS],
            normals: [Vec2::X; MAX_CORNERS],
            count: 1,
            centre,
            radius,
            exposure: None,
        }
    }

    pub fn capsule(start: Vec2, end: Vec2, radius: f64) -> Hull<'a> {
        let normal = -(end - start).direction().perp();
        let mut hull = Hull::disc((start + end) / 2.0, radius);
        hull.corners[..2].copy_from_slice(&[start, end]);
        hull.normals[..2].copy_from_slice(&[normal, -normal]);
        hull.count = if start == end { 1 } else { 2 };
        hull
    }

    pub fn rectangle(pose: Pose, half_size: Vec2, radius: f64) -> Hull<'a> {
        let mut hull = Hull::disc(pose.position, radius);
        hull.corners[..4].copy_from_slice(&Block { pose, half_size }.corners());
        hull.normals[..4].copy_from_slice(&[
            pose.turn.perp(),
            -pose.turn,
            -pose.turn.perp(),
            pose.turn,
        ]);
        hull.count = 4;
        hull
    }

    /// `corners` run clockwise. There are from one to [`MAX_CORNERS`].
    pub fn polygon(corners: &[Vec2], radius: f64) -> Hull<'a> {
        let sum = corners.iter().fold(Vec2::ZERO, |sum, &corner| sum + corner);
        let mut hull = Hull::disc(sum / corners.len() as f64, radius);
        for (index, &corner) in corners.iter().enumerate() {
            hull.corners[index] = corner;
            hull.normals[index] = -(corners[(index + 1) % corners.len()] - corner)
                .direction()
                .perp();
        }
        hull.count = corners.len();
        hull
    }

    /// Scaled about the origin, and then put in `pose`.
    #[inline]
    pub fn placed<'e>(&self, scale: f64, pose: Pose, exposure: Option<&'e Exposure>) -> Hull<'e> {
        let mut hull = Hull::disc(pose.to_world(self.centre * scale), self.radius * scale);
        for index in 0..self.count {
            hull.corners[index] = pose.to_world(self.corners[index] * scale);
            hull.normals[index] = self.normals[index].rotate(pose.turn);
        }
        hull.count = self.count;
        hull.exposure = exposure.map(|exposure| (exposure, pose.turn));
        hull
    }

    pub fn to_local(mut self, pose: Pose) -> Hull<'a> {
        for index in 0..self.count {
            self.corners[index] = pose.to_local(self.corners[index]);
            self.normals[index] = self.normals[index].unrotate(pose.turn);
        }
        self.centre = pose.to_local(self.centre);
        self.exposure = self
            .exposure
            .map(|(exposure, turn)| (exposure, turn.unrotate(pose.turn)));
        self
    }

    pub fn has_seams(&self) -> bool {
        self.exposure.is_some()
    }

    /// Whether its shape's outline has this outward normal anywhere along it.
    #[inline]
    pub fn is_exposed(&self, normal: Vec2) -> bool {
        self.exposure.is_none_or(|(exposure, turn)| {
            let normal = normal.unrotate(turn);
            exposure.cones.iter().any(|&[from, to]| {
                from.cross(normal) >= -CONE_TOLERANCE
                    && normal.cross(to) >= -CONE_TOLERANCE
                    && normal.dot(from + to) > 0.0
            })
        })
    }

    /// The corners that stand out of its shape, each with its number.
    pub fn tips(&self) -> impl Iterator<Item = (usize, Vec2)> {
        let tips = self.exposure.map_or(u8::MAX, |(exposure, _)| exposure.tips);
        self.corners()
            .iter()
            .copied()
            .enumerate()
            .filter(move |(number, _)| tips & 1 << number != 0)
    }

    /// The outward normal of the side from each corner to the next.
    pub fn normals(&self) -> &[Vec2] {
        &self.normals[..self.count]
    }

    /// How far it reaches from the origin along a unit vector.
    pub fn extent(&self, direction: Vec2) -> f64 {
        self.corners()
            .iter()
            .map(|corner| corner.dot(direction))
            .fold(f64::NEG_INFINITY, f64::max)
            + self.radius
    }

    /// How far it reaches from `point`.
    pub fn reach(&self, point: Vec2) -> f64 {
        self.corners()
            .iter()
            .map(|&corner| (corner - point).length_squared())
            .fold(0.0, f64::max)
            .sqrt()
            + self.radius
    }

    pub fn bounds(&self) -> Rect {
        Rect::of(self.corners().iter().copied()).grown(self.radius)
    }

    pub fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    pub fn is_disc(&self) -> bool {
        self.count == 1
    }

    /// The first face with the highest `score`, and that score.
    #[inline(always)]
    pub fn best_face(&self, score: impl Fn(&Face) -> f64) -> (Face, f64) {
        let face = |index: usize| Face {
            start: self.corners[index],
            end: self.corners[if index + 1 == self.count {
                0
            } else {
                index + 1
            }],
            normal: self.normals[index],
        };
        let mut best = (0, f64::NEG_INFINITY);
        for index in 0..self.count {
            let score = score(&face(index));
            if score > best.1 {
                best = (index, score);
            }
        }
        (face(best.0), best.1)
    }

    /// From `point` to the surface.
    pub fn gap(&self, point: Vec2) -> Gap {
        if self.is_disc() {
            return Gap::to_point(point - self.corners[0]).less(self.radius);
        }
        let (face, height) = self.best_face(|face| face.height(point));
        let share = face.share(point);
        let is_inside = self.count > 2 && height <= 0.0;
        let gap = if is_inside || (0.0..=1.0).contains(&share) {
            Gap {
                distance: height,
                normal: face.normal,
            }
        } else {
            Gap::to_point(point - if share < 0.0 { face.start } else { face.end })
        };
        gap.less(self.radius)
    }
}
