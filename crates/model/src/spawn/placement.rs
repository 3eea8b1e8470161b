//! Where a template would put a body. Whether that spot is free is for the caller to find.

use carom_base::geom::{TOUCHING, Vec2, vec2};
use carom_base::random::Seed;

use super::template::Template;
use crate::arena::Arena;
use crate::body::Body;
use crate::body::Motion;
use crate::eval::{KeyResolver, Property, Vary};
use crate::obstacle::Obstacle;

impl Template {
    /// Whether a position that is taken can be drawn again.
    pub fn has_random_position(&self) -> bool {
        self.position
            .as_ref()
            .is_none_or(|pair| pair.iter().any(Vary::is_random))
    }

    /// The position as written; where it is random, draw number `attempt`.
    pub fn written_position(&self, resolver: &KeyResolver, attempt: u64) -> Option<Vec2> {
        let pair = self.position.as_ref()?;
        let offset = self.offset(resolver);
        let x = resolver.redrawn_part(attempt, "position", pair, 0) + offset.x;
        if self.reads_position {
            resolver.preset(Property::X, x);
        }
        Some(vec2(
            x,
            resolver.redrawn_part(attempt, "position", pair, 1) + offset.y,
        ))
    }

    /// A position for `body` that is within the solid walls, and within `inside`; `None` if this draw is not.
    pub fn propose(
        &self,
        resolver: &KeyResolver,
        body: &Body,
        attempt: u64,
        arena: &Arena,
        time: f64,
    ) -> Option<Vec2> {
        if !self.has_random_position() {
            return Some(arena.moved_inside(body, self.written_position(resolver, 0)?));
        }
        let seed = resolver.item.redrawn(attempt).seed.named("anywhere");
        let enclosures = &arena.obstacles[self.inside.clone()];
        let enclosure = enclosures.get(seed.nth(2).below(enclosures.len() as u64) as usize);
        let position = self
            .written_position(resolver, attempt)
            .unwrap_or_else(|| anywhere(body, enclosure, arena, time, seed));
        let is_enclosed = enclosure.is_none_or(|obstacle| encloses(obstacle, body, position, time));
        let is_within = |side| arena.wall_gap(side, body, position) >= -TOUCHING;
        (is_enclosed && arena.solid_sides().all(is_within)).then_some(position)
    }
}

/// A random position in the square around `enclosure`, or else on the canvas.
fn anywhere(
    body: &Body,
    enclosure: Option<&Obstacle>,
    arena: &Arena,
    time: f64,
    seed: Seed,
) -> Vec2 {
    let (centre, half_size) = match enclosure {
        Some(obstacle) => {
            let stroke = if obstacle.shape.is_solid() {
                -obstacle.half_width
            } else {
                obstacle.half_width
            };
            (
                obstacle.position_at(time),
                Vec2::splat(obstacle.extent(time) - stroke),
            )
        }
        None => (arena.size / 2.0, arena.size / 2.0),
    };
    let extents = |sign: f64| {
        vec2(
            body.extent(Vec2::X * sign, body.start.angle),
            body.extent(Vec2::X.perp() * sign, body.start.angle),
        )
    };
    let [before, after] = [-1.0, 1.0].map(extents);
    let centre = centre + (before - after) / 2.0;
    let room = (half_size - (before + after) / 2.0).max(Vec2::ZERO);
    let across = |axis: u64| 2.0 * seed.nth(axis).fraction() - 1.0;
    centre + vec2(room.x * across(0), room.y * across(1))
}

fn encloses(obstacle: &Obstacle, body: &Body, position: Vec2, time: f64) -> bool {
    let mut hulls = body
        .posed(&Motion {
            position,
            ..body.start
        })
        .hulls();
    hulls.all(|hull| {
        hull.corners()
            .iter()
            .all(|&corner| obstacle.contains(corner, hull.radius, time))
    })
}
