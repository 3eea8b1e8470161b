//! A body's shape in its place, as convex pieces. A ball or a block is one piece.

use carom_base::geom::convex::{ContactPoint, Hull, separation, with_hull};
use carom_base::geom::{Gap, Pose, Region, Vec2};

use super::shape::BodyShape;

#[derive(Clone, Copy)]
pub struct PosedShape<'a> {
    pub shape: &'a BodyShape,
    pub radius: f64,
    pub pose: Pose,
}

impl<'a> PosedShape<'a> {
    /// `position` is the centre of mass, and `angle` is in degrees.
    #[inline]
    pub fn new(shape: &'a BodyShape, radius: f64, position: Vec2, angle: f64) -> PosedShape<'a> {
        let turn = if shape.is_round() {
            Vec2::X
        } else {
            Vec2::from_degrees(angle)
        };
        PosedShape {
            shape,
            radius,
            pose: Pose { position, turn },
        }
    }

    #[inline]
    pub fn hull(&self, piece: usize) -> Hull<'a> {
        match self.shape {
            BodyShape::Ball => Hull::disc(self.pose.position, self.radius),
            BodyShape::Block { half_size } => Hull::rectangle(self.pose, *half_size, 0.0),
            BodyShape::Compound { compound, scale } => {
                compound.pieces[piece].placed(*scale, self.pose)
            }
        }
    }

    /// In the order of their numbers.
    pub fn hulls(self) -> impl Iterator<Item = Hull<'a>> {
        (0..self.shape.piece_count()).map(move |piece| self.hull(piece))
    }

    /// The area that it covers.
    pub fn region(self) -> Region {
        match self.shape {
            BodyShape::Ball | BodyShape::Block { .. } => Region::covered_by(self.hulls()),
            BodyShape::Compound { compound, scale } => compound
                .region
                .mapped(|point| self.pose.to_world(point * *scale)),
        }
    }

    /// Visits the number of at least each piece that meets a disc.
    fn pieces_near(&self, centre: Vec2, radius: f64, mut visit: impl FnMut(usize)) {
        match self.shape {
            BodyShape::Ball | BodyShape::Block { .. } => visit(0),
            BodyShape::Compound { compound, scale } => {
                compound.pieces_near(self.pose.to_local(centre) / *scale, radius / scale, visit)
            }
        }
    }

    /// Visits at least each two pieces, one of either shape, that are within `distance` of each other.
    pub fn close_pieces(
        &self,
        other: &PosedShape,
        distance: f64,
        mut visit: impl FnMut([usize; 2], [&Hull; 2]),
    ) {
        self.pieces_near(
            other.pose.position,
            other.shape.reach(other.radius) + distance,
            |piece| {
                let hull = self.hull(piece);
                other.pieces_near(
                    hull.centre,
                    hull.reach(hull.centre) + distance,
                    |other_piece| {
                        let other_hull = other.hull(other_piece);
                        if separation(&hull, &other_hull) <= distance {
                            visit([piece, other_piece], [&hull, &other_hull]);
                        }
                    },
                );
            },
        );
    }

    /// The point of least gap. Where the shapes are more than `distance` apart, its gap is that.
    pub fn nearest(&self, other: &PosedShape, distance: f64) -> ContactPoint {
        let normal = (self.pose.position - other.pose.position).direction();
        let mut nearest = ContactPoint::of_disc(self.pose.position, 0.0, Gap { distance, normal });
        self.close_pieces(other, distance, |_, [first, second]| {
            // Beside a seam, a point can lie deeper than the pieces truly overlap.
            let least = separation(first, second);
            with_hull(first, second, &mut |_, point| {
                let gap = point.gap.max(least);
                if gap < nearest.gap {
                    nearest = ContactPoint { gap, ..point };
                }
            });
        });
        nearest
    }
}
