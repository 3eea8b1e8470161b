//! What bodies bounce off besides each other: the walls and the obstacles.

use carom_base::geom::convex::with_outline;
use carom_base::geom::{Block, Bvh, Gap, Laps, Piece, Pose, Rect, Vec2, Wrap};

use crate::body::BodyShape;
use crate::body::{Body, Motion};
use crate::obstacle::{Obstacle, Surface};
use crate::side::Side;

#[derive(Clone)]
pub struct Arena {
    pub size: Vec2,
    /// By [`Side`]; `None` where it is open, or wraps.
    pub walls: [Option<Surface>; 4],
    pub wrap: Wrap,
    pub obstacles: Vec<Obstacle>,
    /// Every obstacle's pieces, in order, each with the index of its obstacle.
    pub pieces: Vec<(usize, Piece)>,
    index: Bvh,
}

impl Arena {
    pub fn new(
        size: Vec2,
        walls: [Option<Surface>; 4],
        wrap: Wrap,
        obstacles: Vec<Obstacle>,
    ) -> Arena {
        let mut pieces = Vec::new();
        for (owner, obstacle) in obstacles.iter().enumerate() {
            pieces.extend(obstacle.pieces.iter().map(|&piece| (owner, piece)));
        }
        let index = Bvh::new(
            pieces
                .iter()
                .map(|&(owner, piece)| obstacles[owner].swept_bounds(piece)),
        );
        Arena {
            size,
            walls,
            wrap,
            obstacles,
            pieces,
            index,
        }
    }

    /// To be called after an obstacle's trajectory has changed.
    pub fn update_bounds(&mut self, obstacle: usize) {
        let first = self.pieces.partition_point(|&(owner, _)| owner < obstacle);
        let obstacle = &self.obstacles[obstacle];
        for (index, &piece) in (first..).zip(obstacle.pieces.iter()) {
            self.index.enlarge(index, obstacle.swept_bounds(piece));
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
        Side::ALL.iter().copied().filter(|&side| self.is_open(side))
    }

    /// Whether bodies leave by this edge.
    #[inline]
    pub fn is_open(&self, side: Side) -> bool {
        self.walls[side as usize].is_none() && side.inward().dot(self.wrap.periods) == 0.0
    }

    /// Where the canvas wraps, obstacles count up to a lap beyond it.
    pub fn obstacle_window(&self) -> Rect {
        Rect {
            min: -self.size,
            max: self.size * 2.0,
        }
    }

    /// The shifts that may bring `point` to an obstacle. Without a wrap there is one, of nothing.
    pub fn shifts(&self, point: Vec2) -> impl Iterator<Item = Vec2> + use<> {
        let wrap = self.wrap;
        let all = wrap.laps_into(Rect::around(point, 0.0), self.obstacle_window());
        all.map(move |laps| wrap.shift(laps))
    }

    /// Between a point and the surface around piece number `index`, across a seam if that is nearer.
    pub fn gap(&self, index: usize, point: Vec2, time: f64) -> Gap {
        let (owner, piece) = self.pieces[index];
        self.least_gap(point, |point| self.obstacles[owner].gap(piece, point, time))
    }

    fn least_gap(&self, point: Vec2, gap_at: impl Fn(Vec2) -> Gap) -> Gap {
        if !self.wrap.is_on() {
            return gap_at(point);
        }
        Gap::least(self.shifts(point).map(|shift| gap_at(point + shift)))
            .unwrap_or_else(|| gap_at(point))
    }

    /// Visits the index of every piece that can ever reach into `area`; where the canvas wraps, once or more.
    pub fn pieces_near(&self, area: Rect, mut visit: impl FnMut(usize)) {
        self.pieces_laps_away(area, |index, _| visit(index));
    }

    /// As [`Arena::pieces_near`], with the laps that bring `area` to each.
    pub fn pieces_laps_away(&self, area: Rect, mut visit: impl FnMut(usize, Laps)) {
        if !self.wrap.is_on() {
            return self.pieces_in(area, |index| visit(index, [0; 2]));
        }
        for laps in self.wrap.laps_into(area, self.obstacle_window()) {
            self.pieces_in(area.shifted(self.wrap.shift(laps)), |index| {
                visit(index, laps)
            });
        }
    }

    fn pieces_in(&self, area: Rect, mut visit: impl FnMut(usize)) {
        let centre = area.centre();
        let reach = area.size().length() / 2.0;
        self.index.search(area, |index| {
            let (owner, piece) = self.pieces[index];
            if self.obstacles[owner].may_reach(piece, centre, reach) {
                visit(index);
            }
        });
    }

    /// Between a body and the surface around piece number `index`.
    pub fn clearance(&self, index: usize, body: &Body, motion: &Motion, time: f64) -> Gap {
        self.least_gap(motion.position, |position| {
            self.plain_clearance(
                index,
                body,
                &Motion {
                    position,
                    ..*motion
                },
                time,
            )
        })
    }

    fn plain_clearance(&self, index: usize, body: &Body, motion: &Motion, time: f64) -> Gap {
        let (owner, piece) = self.pieces[index];
        let obstacle = &self.obstacles[owner];
        if let BodyShape::Block { half_size } = body.shape {
            let (resized, half_width) = obstacle.piece_at(piece, time);
            let pose = obstacle.pose_at(time);
            let local = Pose {
                position: pose.to_local(motion.position),
                turn: Vec2::from_degrees(motion.angle).unrotate(pose.turn),
            };
            let gap = Block {
                pose: local,
                half_size,
            }
            .clearance(resized);
            return Gap {
                distance: gap.distance - half_width,
                normal: gap.normal.rotate(pose.turn),
            };
        }
        if body.shape.is_round() {
            return obstacle.gap(piece, motion.position, time).less(body.radius);
        }
        let (resized, half_width) = obstacle.piece_at(piece, time);
        let pose = obstacle.pose_at(time);
        let mut least = Gap {
            distance: f64::INFINITY,
            normal: Vec2::X,
        };
        for hull in body.posed(motion).hulls() {
            with_outline(
                &hull.to_local(pose),
                resized,
                half_width,
                &mut |_, point| {
                    if point.gap < least.distance {
                        least = Gap {
                            distance: point.gap,
                            normal: point.normal.rotate(pose.turn),
                        };
                    }
                },
            );
        }
        // A face that points past a curve says too little of the gap, where the disc that holds the body is clear.
        let bound = obstacle
            .gap(piece, motion.position, time)
            .less(body.reach());
        if bound.distance > least.distance.max(0.0) {
            bound
        } else {
            least
        }
    }

    /// Between a newborn body and an edge of the canvas.
    pub fn wall_gap(&self, side: Side, body: &Body, position: Vec2) -> f64 {
        self.depth(side, position) - body.extent(-side.inward(), body.start.angle)
    }

    /// The nearest position at which a newborn body pokes through no wall.
    pub fn moved_inside(&self, body: &Body, mut position: Vec2) -> Vec2 {
        for side in self.solid_sides() {
            position -= side.inward() * self.wall_gap(side, body, position).min(0.0);
        }
        position
    }
}
