//! carom's shapes and vectors as Rapier's.

use carom_base::geom::{self, Piece, Vec2, arc_directions, vec2};
use carom_model::BodyShape;
use carom_model::{Body, Obstacle, Surface};

use rapier2d_f64::prelude::*;

/// How far a ring's chords may stray from its circle, px.
pub const RING_ERROR: f64 = 0.01;

pub const SCENERY: Group = Group::GROUP_1;

pub const SOLID: Group = Group::GROUP_2;

pub const PASSING: Group = Group::GROUP_3;

pub fn vector(from: Vec2) -> Vector {
    Vector::new(from.x, from.y)
}

pub fn point(from: Vector) -> Vec2 {
    vec2(from.x + 0.0, from.y + 0.0)
}

pub fn pose(pose: geom::Pose) -> Pose {
    let rotation = Rotation::from_cos_sin_unchecked(pose.turn.x, pose.turn.y);
    Pose::from_parts(vector(pose.position), rotation)
}

pub fn body_shape(body: &Body) -> SharedShape {
    match body.shape {
        BodyShape::Ball => SharedShape::ball(body.radius),
        BodyShape::Block { half_size } => SharedShape::cuboid(half_size.x, half_size.y),
    }
}

/// Rapier's default is to average both coefficients.
pub fn with_surface(
    shape: SharedShape,
    restitution: f64,
    friction: f64,
    (member, meets): (Group, Group),
) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .restitution(restitution)
        .restitution_combine_rule(CoefficientCombineRule::Min)
        .friction(friction)
        .friction_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(
            InteractionGroups::all()
                .with_memberships(member)
                .with_filter(meets),
        )
}

pub fn scenery(shape: SharedShape, surface: Surface) -> ColliderBuilder {
    with_surface(
        shape,
        surface.restitution,
        surface.friction,
        (SCENERY, SOLID | PASSING),
    )
}

pub fn shape_of(obstacle: &Obstacle, time: f64) -> SharedShape {
    let (pieces, half_width) = obstacle.pieces_at(time);
    let capsule = |start: Vec2, end: Vec2| {
        if start == end {
            (
                pose(geom::Pose::new(start, 0.0)),
                SharedShape::ball(half_width),
            )
        } else {
            (
                Pose::IDENTITY,
                SharedShape::capsule(vector(start), vector(end), half_width),
            )
        }
    };
    let mut parts = Vec::new();
    for &piece in pieces.iter() {
        match piece {
            Piece::Segment(Vec2::ZERO, Vec2::ZERO) if pieces.len() == 1 => {
                return SharedShape::ball(half_width);
            }
            Piece::Segment(start, end) => parts.push(capsule(start, end)),
            Piece::Box(half) if half_width > 0.0 => {
                return SharedShape::round_cuboid(half.x, half.y, half_width);
            }
            Piece::Box(half) => return SharedShape::cuboid(half.x, half.y),
            Piece::Ellipse(semi) => parts.extend(
                geom::ellipse_points(semi, RING_ERROR)
                    .windows(2)
                    .map(|pair| capsule(pair[0], pair[1])),
            ),
            Piece::Arc { radius, tip } => {
                let corners = arc_directions(tip, radius, RING_ERROR);
                parts.extend(
                    corners
                        .windows(2)
                        .map(|pair| capsule(pair[0] * radius, pair[1] * radius)),
                );
            }
        }
    }
    SharedShape::compound(parts)
}
