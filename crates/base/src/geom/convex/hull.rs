//! Convex shapes, all in one form.

use crate::geom::block::Block;
use crate::geom::gap::Gap;
use crate::geom::pose::Pose;
use crate::geom::vector::Vec2;

const MAX_CORNERS: usize = 4;

/// All that lies within `radius` of a point, a segment or a convex polygon.
#[derive(Clone, Copy, Debug)]
pub struct Hull {
    corners: [Vec2; MAX_CORNERS],
    /// The outward normal of the side from each corner to the next.
    normals: [Vec2; MAX_CORNERS],
    count: usize,
    pub centre: Vec2,
    pub radius: f64,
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

impl Hull {
    pub fn disc(centre: Vec2, radius: f64) -> Hull {
        Hull {
            corners: [centre; MAX_CORNERS],
            normals: [Vec2::X; MAX_CORNERS],
            count: 1,
            centre,
            radius,
        }
    }

    pub fn capsule(start: Vec2, end: Vec2, radius: f64) -> Hull {
        let normal = -(end - start).direction().perp();
        Hull {
            corners: [start, end, start, end],
            normals: [normal, -normal, normal, -normal],
            count: if start == end { 1 } else { 2 },
            centre: (start + end) / 2.0,
            radius,
        }
    }

    pub fn rectangle(pose: Pose, half_size: Vec2, radius: f64) -> Hull {
        Hull {
            corners: Block { pose, half_size }.corners(),
            normals: [pose.turn.perp(), -pose.turn, -pose.turn.perp(), pose.turn],
            count: 4,
            centre: pose.position,
            radius,
        }
    }

    pub fn to_local(mut self, pose: Pose) -> Hull {
        for index in 0..self.count {
            self.corners[index] = pose.to_local(self.corners[index]);
            self.normals[index] = self.normals[index].unrotate(pose.turn);
        }
        self.centre = pose.to_local(self.centre);
        self
    }

    pub fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    pub fn is_disc(&self) -> bool {
        self.count == 1
    }

    /// The first face with the highest `score`, and that score.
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
