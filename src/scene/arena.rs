//! What bodies bounce off besides each other: the walls and the obstacles.

use super::bodies::{Body, Motion};
use super::paint::Paint;
use super::tables::Side;
use crate::geom::{Bvh, Gap, Piece, Rect, Vec2, polygon_contains, vec2};

pub struct Arena {
    pub size: Vec2,
    /// By [`Side`]; `None` where it is open.
    pub walls: [Option<Surface>; 4],
    pub obstacles: Vec<Obstacle>,
    /// Every obstacle's pieces, in order, each with the index of its obstacle.
    pub pieces: Vec<(usize, Piece)>,
    index: Bvh,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub restitution: f64,
    pub slip: f64,
    pub friction: f64,
}

#[derive(Clone, Debug)]
pub struct Obstacle {
    /// Which `[[obstacle]]` made it.
    pub table: usize,
    pub position: Vec2,
    /// Degrees at time 0.
    pub angle: f64,
    /// Degrees per unit of time.
    pub spin: f64,
    /// A ring is its arc, then the two tips of its gap if it has one.
    pub pieces: Vec<Piece>,
    /// How far the surface is from the pieces: half the stroke, or a disc's radius.
    pub half_width: f64,
    /// A ring or polygon, which a body can be inside.
    pub encloses: bool,
    pub surface: Surface,
    pub passes: bool,
    pub paint: Paint,
    pub glow: f64,
}

impl Side {
    /// The unit vector from this edge into the canvas.
    pub fn inward(self) -> Vec2 {
        [
            vec2(1.0, 0.0),
            vec2(-1.0, 0.0),
            vec2(0.0, 1.0),
            vec2(0.0, -1.0),
        ][self as usize]
    }
}

impl Obstacle {
    pub fn turn(&self, time: f64) -> Vec2 {
        Vec2::from_degrees(self.angle + self.spin * time)
    }

    /// Whether turning changes the ground that `piece` covers; for a disc or a whole ring it does not.
    pub fn sweeps(&self, piece: Piece) -> bool {
        let is_round = match piece {
            Piece::Segment(start, end) => start == Vec2::ZERO && end == Vec2::ZERO,
            Piece::Arc { tip, .. } => tip == Vec2::X,
        };
        self.spin != 0.0 && !is_round
    }

    /// The velocity of the obstacle's material at `point`.
    pub fn velocity_at(&self, point: Vec2) -> Vec2 {
        (point - self.position).perp() * self.spin.to_radians()
    }

    /// From `point` to the surface around one of the pieces.
    pub fn gap(&self, piece: Piece, point: Vec2, time: f64) -> Gap {
        let turn = self.turn(time);
        let Gap { distance, normal } = piece.gap((point - self.position).unrotate(turn));
        Gap {
            distance: distance - self.half_width,
            normal: normal.rotate(turn),
        }
    }

    /// The distance from `position` to the farthest point of the centre line.
    pub fn extent(&self) -> f64 {
        self.pieces
            .iter()
            .map(|piece| piece.radial_span().1)
            .fold(0.0, f64::max)
    }

    /// Whether a disc lies wholly inside this ring or polygon, clear of its stroke; a ring's gap counts as closed.
    pub fn contains(&self, centre: Vec2, radius: f64, time: f64) -> bool {
        let local = (centre - self.position).unrotate(self.turn(time));
        let clearance = radius + self.half_width;
        match self.pieces[0] {
            Piece::Arc { radius, .. } => local.length() + clearance <= radius,
            Piece::Segment(..) => {
                polygon_contains(&self.pieces, local)
                    && (clearance <= 0.0
                        || self
                            .pieces
                            .iter()
                            .all(|piece| piece.gap(local).distance >= clearance))
            }
        }
    }

    /// Whether `point` is inside the centre line of this ring or polygon.
    pub fn surrounds(&self, point: Vec2, time: f64) -> bool {
        self.contains(point, -self.half_width, time)
    }
}

impl Arena {
    pub fn new(size: Vec2, walls: [Option<Surface>; 4], obstacles: Vec<Obstacle>) -> Arena {
        let numbered = obstacles.iter().enumerate();
        let pieces: Vec<_> = numbered
            .flat_map(|(index, one)| one.pieces.iter().map(move |&piece| (index, piece)))
            .collect();
        let index = Bvh::new(pieces.iter().map(|&(index, piece)| {
            let obstacle = &obstacles[index];
            let bounds = if obstacle.spin == 0.0 {
                piece.bounds(obstacle.position, obstacle.turn(0.0))
            } else {
                Rect::around(obstacle.position, piece.radial_span().1)
            };
            bounds.grown(obstacle.half_width)
        }));
        Arena {
            size,
            walls,
            obstacles,
            pieces,
            index,
        }
    }

    /// How far `point` is inside an edge of the canvas.
    pub fn depth(&self, side: Side, point: Vec2) -> f64 {
        match side {
            Side::Left => point.x,
            Side::Right => self.size.x - point.x,
            Side::Top => point.y,
            Side::Bottom => self.size.y - point.y,
        }
    }

    pub fn solid_sides(&self) -> impl Iterator<Item = Side> {
        Side::ALL
            .iter()
            .copied()
            .filter(|&side| self.walls[side as usize].is_some())
    }

    pub fn open_sides(&self) -> impl Iterator<Item = Side> {
        Side::ALL
            .iter()
            .copied()
            .filter(|&side| self.walls[side as usize].is_none())
    }

    /// Visits the index of every piece that can ever reach into `area`.
    pub fn pieces_near(&self, area: Rect, mut visit: impl FnMut(usize)) {
        let centre = area.centre();
        let reach = area.size().length() / 2.0;
        self.index.search(area, |index| {
            // The bounds of a ring or of a turning piece are mostly hollow.
            let (obstacle, piece) = self.pieces[index];
            let obstacle = &self.obstacles[obstacle];
            if obstacle.spin != 0.0 || matches!(piece, Piece::Arc { .. }) {
                let distance = (centre - obstacle.position).length();
                let (inner, outer) = piece.radial_span();
                if (inner - distance).max(distance - outer) > reach + obstacle.half_width {
                    return;
                }
            }
            visit(index);
        });
    }

    /// Between a body and the surface around piece number `index`. For a block it may be less than their distance.
    pub fn clearance(&self, index: usize, body: &Body, motion: &Motion, time: f64) -> Gap {
        let (obstacle, piece) = self.pieces[index];
        let obstacle = &self.obstacles[obstacle];
        if let Piece::Segment(point, end) = piece
            && point == end
            && body.half_size.is_some()
        {
            let gap = body.gap(
                motion,
                obstacle.position + point.rotate(obstacle.turn(time)),
            );
            return Gap {
                normal: -gap.normal,
                ..gap
            }
            .less(obstacle.half_width);
        }
        let gap = obstacle.gap(piece, motion.position, time);
        gap.less(if let Piece::Arc { .. } = piece {
            body.reach()
        } else {
            body.extent(gap.normal, motion.angle)
        })
    }
}
