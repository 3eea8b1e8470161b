//! The walls and the pieces of obstacles that some grains may meet in a step, placed where they are at a substep.

use std::collections::BTreeMap;
use std::ops::Index;

use carom_base::geom::{Gap, Piece, Pose, Rect, Vec2};
use carom_model::{Arena, Obstacle, Side, Surface};

use crate::grains::tuning::Pace;
use crate::solver::ContactTarget;

/// In the order in which they are solved. The last has its way, so a pinched grain stays inside the walls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SurfaceId {
    /// By its index in the arena's pieces.
    MovingPiece(usize),
    StillPiece(usize),
    Wall(Side),
}

#[derive(Clone, Copy)]
pub struct Placed {
    pub id: SurfaceId,
    pub other: ContactTarget,
    pub surface: Surface,
    /// How far it can move in this step, px.
    pub approach: f64,
    /// It stays within these in this step.
    pub bounds: Rect,
    piece: Piece,
    half_width: f64,
    motion: ObstacleMotion,
}

#[derive(Clone, Copy)]
struct ObstacleMotion {
    pose: Pose,
    velocity: Vec2,
    /// Radians per unit of time.
    spin: f64,
}

/// What the pieces of one obstacle share in a step.
#[derive(Clone, Copy)]
struct Owner {
    motion: ObstacleMotion,
    /// The most that it slides and swells, px, and that it turns, radians.
    travel: f64,
    turn: f64,
}

#[derive(Clone, Default)]
pub struct Surfaces {
    /// The walls come first.
    placed: Vec<Placed>,
    walls: usize,
    /// By the arena's pieces: the index in `placed`.
    indexes: BTreeMap<usize, usize>,
    owners: BTreeMap<usize, Owner>,
    /// The surfaces that have to be placed again in each substep, in order of obstacle.
    followed: Vec<usize>,
}

impl Surfaces {
    /// Begins a step with the walls alone.
    pub fn restart(&mut self, arena: &Arena) {
        self.placed.clear();
        self.placed.extend(
            Side::ALL
                .iter()
                .filter_map(|&side| Placed::wall(arena, side)),
        );
        self.walls = self.placed.len();
        self.indexes.clear();
        self.owners.clear();
    }

    /// Fills `near` with the indexes of the walls, and of the pieces that may come into `area`.
    pub fn find(&mut self, arena: &Arena, area: Rect, pace: &Pace, near: &mut Vec<usize>) {
        near.clear();
        near.extend(0..self.walls);
        arena.pieces_near(area, |piece| {
            let index = *self.indexes.entry(piece).or_insert_with(|| {
                let obstacle = arena.pieces[piece].0;
                let owner = self
                    .owners
                    .entry(obstacle)
                    .or_insert_with(|| Owner::new(&arena.obstacles[obstacle], pace));
                self.placed
                    .push(Placed::piece(arena, piece, owner, pace.start));
                self.placed.len() - 1
            });
            if self.placed[index].bounds.meets(area) {
                near.push(index);
            }
        });
    }

    /// Keeps up to date those of the `touched` surfaces that move. They come in order of id.
    pub fn follow(&mut self, touched: impl Iterator<Item = usize>) {
        self.followed.clear();
        self.followed
            .extend(touched.filter(|&index| self.placed[index].approach > 0.0));
        self.followed.dedup();
    }

    pub fn move_to(&mut self, arena: &Arena, time: f64) {
        let mut latest: Option<(usize, ObstacleMotion)> = None;
        for &index in &self.followed {
            let placed = &mut self.placed[index];
            let SurfaceId::MovingPiece(piece) = placed.id else {
                continue;
            };
            let (owner, piece) = arena.pieces[piece];
            let obstacle = &arena.obstacles[owner];
            placed.motion = match latest {
                Some((known, motion)) if known == owner => motion,
                _ => ObstacleMotion::new(obstacle, time),
            };
            latest = Some((owner, placed.motion));
            (placed.piece, placed.half_width) = obstacle.piece_at(piece, time);
        }
    }
}

impl Index<usize> for Surfaces {
    type Output = Placed;

    fn index(&self, index: usize) -> &Placed {
        &self.placed[index]
    }
}

impl ObstacleMotion {
    fn new(obstacle: &Obstacle, time: f64) -> ObstacleMotion {
        let pose = obstacle.pose_at(time);
        ObstacleMotion {
            pose,
            velocity: obstacle.frame_velocity(pose.position, time),
            spin: obstacle.spin_at(time).to_radians(),
        }
    }
}

impl Owner {
    fn new(obstacle: &Obstacle, pace: &Pace) -> Owner {
        let first = obstacle.motion_bounds(pace.start);
        let last = obstacle.motion_bounds(pace.start + pace.step);
        Owner {
            motion: ObstacleMotion::new(obstacle, pace.start),
            travel: (first.speed + first.swell).max(last.speed + last.swell) * pace.step,
            turn: first.spin.max(last.spin) * pace.step,
        }
    }
}

impl Placed {
    /// `None` for an open side.
    fn wall(arena: &Arena, side: Side) -> Option<Placed> {
        Some(Placed {
            id: SurfaceId::Wall(side),
            other: ContactTarget::Wall(side),
            surface: arena.walls[side as usize]?,
            approach: 0.0,
            bounds: Rect::around(Vec2::ZERO, f64::INFINITY),
            piece: Piece::point(Vec2::ZERO),
            half_width: 0.0,
            motion: ObstacleMotion {
                pose: Pose::new(Vec2::ZERO, 0.0),
                velocity: Vec2::ZERO,
                spin: 0.0,
            },
        })
    }

    fn piece(arena: &Arena, index: usize, owner: &Owner, time: f64) -> Placed {
        let (obstacle_index, written) = arena.pieces[index];
        let obstacle = &arena.obstacles[obstacle_index];
        let (piece, half_width) = obstacle.piece_at(written, time);
        let approach = if obstacle.sweeps(written) {
            owner.travel + owner.turn * (piece.radial_span().1 + half_width)
        } else {
            0.0
        };
        Placed {
            id: if obstacle.is_static() {
                SurfaceId::StillPiece(index)
            } else {
                SurfaceId::MovingPiece(index)
            },
            other: ContactTarget::Obstacle(obstacle_index),
            surface: obstacle.surface,
            approach,
            bounds: piece.bounds(owner.motion.pose).grown(half_width + approach),
            piece,
            half_width,
            motion: owner.motion,
        }
    }

    #[inline]
    pub fn gap(&self, arena: &Arena, point: Vec2) -> Gap {
        if let SurfaceId::Wall(side) = self.id {
            return Gap {
                distance: arena.depth(side, point),
                normal: side.inward(),
            };
        }
        let local = self.piece.gap(self.motion.pose.to_local(point));
        Gap {
            distance: local.distance - self.half_width,
            normal: local.normal.rotate(self.motion.pose.turn),
        }
    }

    /// The velocity of the surface at `point`, from both its travel and its spin.
    #[inline]
    pub fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.motion.velocity + (point - self.motion.pose.position).perp() * self.motion.spin
    }

    /// How fast a change of size brings it toward `point`, along `normal`.
    pub fn swelling(&self, arena: &Arena, point: Vec2, normal: Vec2, time: f64) -> f64 {
        let SurfaceId::MovingPiece(index) = self.id else {
            return 0.0;
        };
        let (owner, piece) = arena.pieces[index];
        let obstacle = &arena.obstacles[owner];
        if obstacle.changes_size() {
            obstacle.swelling_velocity(piece, point, time).dot(normal)
        } else {
            0.0
        }
    }
}
