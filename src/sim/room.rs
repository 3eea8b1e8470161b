//! Finds room for a body that is born or grows.

use super::world::World;
use crate::geom::{Gap, TOUCHING, Vec2};
use crate::scene::{Body, Motion, Side};

/// Growth stops this far short of the radius that would wedge a body, px.
const PLAY: f64 = 1.0;
/// Growth is found to within this, px.
const GROWTH_STEP: f64 = 0.001;

/// Something solid that a body must keep out of.
#[derive(Clone, Copy)]
enum Barrier {
    Wall(Side),
    Piece(usize),
    Body(usize, Motion),
}

impl World<'_> {
    /// What may be within `reach` of `centre`, in a fixed order.
    fn barriers(&mut self, centre: Vec2, reach: f64, with_bodies: bool) -> Vec<Barrier> {
        let arena = &self.scene.arena;
        let mut barriers: Vec<Barrier> = arena.solid_sides().map(Barrier::Wall).collect();
        arena.pieces_near(crate::geom::Rect::around(centre, reach), |piece| {
            let obstacle = arena.pieces[piece].0;
            if !self.is_removed[obstacle] && !arena.obstacles[obstacle].passes {
                barriers.push(Barrier::Piece(piece));
            }
        });
        let mut slots = if with_bodies {
            self.solver.near(centre, reach)
        } else {
            Vec::new()
        };
        slots.retain(|&slot| self.members[slot].is_alive && !self.members[slot].body.passes);
        slots.sort_unstable();
        barriers.extend(
            slots
                .into_iter()
                .map(|slot| Barrier::Body(slot, self.acting_motion(slot))),
        );
        barriers.retain(|&barrier| self.gap(barrier, centre).distance <= reach);
        barriers
    }

    fn gap(&self, barrier: Barrier, point: Vec2) -> Gap {
        let arena = &self.scene.arena;
        match barrier {
            Barrier::Wall(side) => Gap {
                distance: arena.depth(side, point),
                normal: side.inward(),
            },
            Barrier::Piece(index) => {
                let (obstacle, piece) = arena.pieces[index];
                arena.obstacles[obstacle].gap(piece, point, self.solver.acting_time(self.time))
            }
            Barrier::Body(slot, motion) => self.members[slot].body.gap(&motion, point),
        }
    }

    fn clearance(&self, barrier: Barrier, body: &Body, motion: &Motion) -> Gap {
        match barrier {
            Barrier::Wall(side) => self
                .gap(barrier, motion.position)
                .less(body.extent(side.inward(), motion.angle)),
            Barrier::Piece(index) => {
                self.scene
                    .arena
                    .clearance(index, body, motion, self.solver.acting_time(self.time))
            }
            Barrier::Body(slot, other) => body.clearance(motion, &self.members[slot].body, &other),
        }
    }

    fn is_clear(&self, barriers: &[Barrier], body: &Body, position: Vec2) -> bool {
        barriers.iter().all(|&barrier| {
            self.clearance(
                barrier,
                body,
                &Motion {
                    position,
                    ..body.start
                },
            )
            .distance
                >= -TOUCHING
        })
    }

    pub(super) fn is_free(&mut self, body: &Body, centre: Vec2) -> bool {
        let barriers = self.barriers(centre, body.reach(), !body.passes);
        self.is_clear(&barriers, body, centre)
    }

    /// The nearest free spot around a disc that is not beyond a stroke from it; `None` if there is none close by.
    pub(super) fn spot_beside(
        &mut self,
        body: &Body,
        centre: Vec2,
        reach: f64,
        first_angle: f64,
    ) -> Option<Vec2> {
        const CIRCLES: u32 = 5;
        let radius = body.reach();
        let nearest = reach + radius + 0.01;
        let barriers = self.barriers(centre, nearest + f64::from(CIRCLES) * radius, !body.passes);
        let strokes: Vec<Barrier> = barriers
            .iter()
            .copied()
            .filter(|barrier| matches!(barrier, Barrier::Piece(_)))
            .collect();
        (0..CIRCLES).find_map(|circle| {
            let distance = nearest + f64::from(circle) * radius;
            let count = (6.0 * distance / radius).min(48.0) as u32;
            (0..count)
                .map(|n| {
                    centre
                        + Vec2::from_degrees(first_angle + 360.0 * f64::from(n) / f64::from(count))
                            * distance
                })
                .find(|&spot| {
                    self.is_clear(&barriers, body, spot) && self.is_in_sight(&strokes, centre, spot)
                })
        })
    }

    /// Walks from `from` toward `to` in steps no longer than the clearance at each point.
    fn is_in_sight(&self, strokes: &[Barrier], mut from: Vec2, to: Vec2) -> bool {
        (0..32).any(|_| {
            let clearance = strokes
                .iter()
                .map(|&stroke| self.gap(stroke, from).distance)
                .fold(f64::INFINITY, f64::min)
                .max(0.0);
            let is_there = clearance >= (to - from).length();
            from += (to - from).capped(clearance);
            is_there
        })
    }

    /// The largest radius up to `wanted` that a body can take without overlapping or wedging, and its centre then.
    pub(super) fn room_to_grow(&mut self, slot: usize, wanted: f64) -> (f64, Vec2) {
        let body = self.members[slot].body;
        let motion = self.acting_motion(slot);
        let centre = motion.position;
        let stretch = body.reach() / body.radius;
        let depth = self.solver.contact_depth();
        let mut barriers = self.barriers(
            centre,
            body.reach() + 2.0 * (wanted + PLAY) * stretch,
            !body.passes,
        );
        barriers.retain(|&barrier| match barrier {
            Barrier::Body(other, _) if other == slot => false,
            Barrier::Wall(_) => true,
            // What it overlaps already, it is passing through.
            _ => self.clearance(barrier, &body, &motion).distance >= -depth,
        });
        let fit = |radius: f64| {
            let mut grown = body;
            let mut at = motion;
            grown.resize(radius, self.scene.mass_law);
            for _ in 0..64 {
                let gaps = barriers
                    .iter()
                    .map(|&barrier| self.clearance(barrier, &grown, &at));
                match gaps.min_by(|a, b| a.distance.total_cmp(&b.distance)) {
                    Some(gap) if gap.distance < -1e-9 => at.position -= gap.normal * gap.distance,
                    // A longer move could have carried it over a thin stroke.
                    _ => {
                        return ((at.position - centre).length() < body.core() + grown.reach())
                            .then_some(at.position);
                    }
                }
            }
            None
        };
        let attempt = |radius: f64| Some((radius, fit(radius + PLAY).and_then(|_| fit(radius))?));
        attempt(wanted).unwrap_or_else(|| {
            let Some(mut best) = attempt((body.radius + 2.0 * GROWTH_STEP).min(wanted)) else {
                return (body.radius, centre);
            };
            let mut too_large = wanted;
            while too_large - best.0 > GROWTH_STEP {
                let middle = (best.0 + too_large) / 2.0;
                match attempt(middle) {
                    Some(found) => best = found,
                    None => too_large = middle,
                }
            }
            best
        })
    }
}
