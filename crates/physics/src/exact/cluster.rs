//! Hits that come at one instant among balls that touch, and that a pair at a time would get wrong.
//!
//! Taken by their ids, the hits of a break would favour one side of the rack. And a heavy ball that lands on a light one
//! would bounce infinitely often before both stop. So these are solved together, in rounds, as the rigid solver does.

use carom_base::geom::{Rect, TOUCHING, Vec2};
use carom_model::Touch;

use super::balls::Balls;
use super::geometry::grid::Grid;
use crate::impact::{COLLAPSE, Impact, MAX_TOGETHER, Mover, REPORTED_ROUNDS, reflect};
use crate::scenery::Scenery;
use crate::solver::{Contact, ContactKind, ContactTarget, RESTING_DROP};

/// A larger cluster than this is left to be solved a pair at a time.
const MAX_BALLS: usize = 256;
const MAX_ROUNDS: usize = 10_000;
/// A contact that closes slower than this is left to be solved alone, px/s.
const LEAST_SPEED: f64 = 1e-3;

struct Touching {
    slot: usize,
    other: ContactTarget,
    impact: Impact,
    restitution: f64,
    /// The speed from which it is a hit.
    least_hit: f64,
}

/// Balls that touch, with their velocities. The first mover stands for walls and obstacles.
pub struct Cluster {
    /// By mover, after the first.
    pub slots: Vec<usize>,
    movers: Vec<Mover>,
    contacts: Vec<Touching>,
}

impl Cluster {
    /// All that touches the ball in `first`, directly or not. `None` if it is too large, if `is_jointed` holds for one of
    /// them, or if one touches an obstacle that moves.
    pub fn around(
        balls: &Balls,
        scenery: &Scenery,
        grid: &Grid,
        first: usize,
        is_jointed: impl Fn(usize) -> bool,
    ) -> Option<Cluster> {
        let mut cluster = Cluster {
            slots: Vec::new(),
            movers: vec![Mover::default()],
            contacts: Vec::new(),
        };
        cluster.place_of(balls, first);
        let mut next = 0;
        while let Some(&slot) = cluster.slots.get(next) {
            next += 1;
            if next > MAX_BALLS || is_jointed(slot) {
                return None;
            }
            if !balls.states[slot].is_fixed() {
                cluster.add_neighbours(balls, grid, next);
                cluster.add_scenery(balls, scenery, next)?;
            }
        }
        Some(cluster)
    }

    fn place_of(&mut self, balls: &Balls, slot: usize) -> usize {
        self.slots
            .iter()
            .position(|&known| known == slot)
            .map_or_else(
                || {
                    let velocity = balls.paths[slot].velocity_at(balls.now);
                    self.slots.push(slot);
                    self.movers.push(Mover {
                        velocity,
                        inverse_mass: 1.0 / balls.states[slot].mass,
                        ..Mover::default()
                    });
                    self.slots.len()
                },
                |index| index + 1,
            )
    }

    fn add_neighbours(&mut self, balls: &Balls, grid: &Grid, place: usize) {
        let slot = self.slots[place - 1];
        let path = balls.paths[slot].from(balls.now);
        let mut near = Vec::new();
        if !balls.states[slot].passes {
            grid.near(path.position, path.radius + TOUCHING, &mut near);
        }
        near.sort_unstable();
        near.dedup();
        for other in near.into_iter().map(|other| other as usize) {
            let offset = balls
                .wrap
                .shortest(path.position - balls.paths[other].position_at(balls.now));
            let is_touching =
                (offset.length() - path.radius - balls.paths[other].radius).abs() <= balls.slack();
            if !is_touching || balls.states[other].passes || balls.ignore_each_other(slot, other) {
                continue;
            }
            let other_place = self.place_of(balls, other);
            if other_place > place || balls.states[other].is_fixed() {
                let (places, normal) = if slot < other {
                    ([place, other_place], offset.direction())
                } else {
                    ([other_place, place], -offset.direction())
                };
                self.add(
                    balls,
                    places,
                    ContactTarget::Body(slot.max(other)),
                    normal,
                    1.0,
                );
            }
        }
    }

    fn add_scenery(&mut self, balls: &Balls, scenery: &Scenery, place: usize) -> Option<()> {
        let slot = self.slots[place - 1];
        let path = balls.paths[slot].from(balls.now);
        let arena = scenery.arena();
        for side in arena
            .solid_sides()
            .filter(|&side| arena.depth(side, path.position) - path.radius <= balls.slack())
        {
            self.add(
                balls,
                [place, 0],
                ContactTarget::Wall(side),
                side.inward(),
                arena.walls[side as usize]?.restitution,
            );
        }
        let mut pieces = Vec::new();
        arena.pieces_laps_away(
            Rect::around(path.position, path.radius + TOUCHING),
            |index, laps| pieces.push((arena.pieces[index], arena.wrap.shift(laps))),
        );
        for ((owner, piece), shift) in pieces
            .into_iter()
            .filter(|&((owner, _), _)| scenery.is_solid(owner, balls.details[slot].table))
        {
            let obstacle = scenery.obstacle(owner);
            let gap = obstacle.gap(piece, path.position + shift, balls.now);
            if (gap.distance - path.radius).abs() <= balls.slack() {
                obstacle.is_still([balls.now; 2]).then_some(())?;
                self.add(
                    balls,
                    [place, 0],
                    ContactTarget::Obstacle(owner),
                    gap.normal,
                    obstacle.surface.restitution,
                );
            }
        }
        Some(())
    }

    fn add(
        &mut self,
        balls: &Balls,
        places: [usize; 2],
        other: ContactTarget,
        normal: Vec2,
        restitution: f64,
    ) {
        let slots = || {
            places
                .into_iter()
                .filter(|&place| place > 0)
                .map(|place| self.slots[place - 1])
        };
        let acceleration = slots()
            .map(|slot| balls.paths[slot].acceleration.length())
            .fold(0.0, f64::max);
        let touching = Touching {
            slot: self.slots[places[0] - 1],
            other,
            impact: Impact::new(places, normal, [Vec2::ZERO; 2], Vec2::ZERO, 0.0),
            restitution: slots()
                .map(|slot| balls.states[slot].restitution)
                .fold(restitution, f64::min),
            least_hit: (acceleration * RESTING_DROP)
                .sqrt()
                .max(LEAST_SPEED / balls.setup.second),
        };
        self.contacts.push(touching);
    }

    pub fn set_velocity(&mut self, slot: usize, velocity: Vec2) {
        if let Some(index) = self.slots.iter().position(|&known| known == slot) {
            self.movers[index + 1].velocity = velocity;
        }
    }

    fn closing(&self) -> Vec<&Touching> {
        self.contacts
            .iter()
            .filter(|touching| -touching.impact.normal.rate(&self.movers) > touching.least_hit)
            .collect()
    }

    /// Whether a ball is hit by two others at once.
    pub fn has_tie(&self) -> bool {
        let pairs: Vec<[usize; 2]> = self
            .closing()
            .iter()
            .map(|touching| touching.impact.normal.movers)
            .filter(|movers| movers[1] > 0)
            .collect();
        (1..self.movers.len())
            .any(|place| pairs.iter().filter(|pair| pair.contains(&place)).count() > 1)
    }

    /// Whether a hit is under way among contacts that lose energy.
    pub fn is_collapsing(&self) -> bool {
        !self.closing().is_empty()
            && self
                .contacts
                .iter()
                .any(|touching| touching.restitution < 1.0)
    }

    /// Gives the balls their velocities after all the rounds, and returns the hits. With `is_squeezed`, there are none.
    pub fn resolve(
        &mut self,
        balls: &mut Balls,
        scenery: &mut Scenery,
        is_squeezed: bool,
    ) -> Vec<Contact> {
        let before: Vec<Vec2> = self.movers.iter().map(|mover| mover.velocity).collect();
        let mut hits = Vec::new();
        let mut least_restitution: f64 = 1.0;
        for round in 1..=MAX_ROUNDS {
            let mut together = self.closing();
            let mut restitution = together
                .iter()
                .map(|touching| touching.restitution)
                .fold(1.0, f64::min);
            least_restitution = least_restitution.min(restitution);
            let has_collapsed = round as f64 * (1.0 - least_restitution) > COLLAPSE
                || (together.is_empty() && is_squeezed);
            if has_collapsed {
                (together, restitution) = (self.contacts.iter().collect(), 0.0);
            }
            together.truncate(MAX_TOGETHER);
            let impacts: Vec<Impact> = together.iter().map(|touching| touching.impact).collect();
            let round_hits: Vec<Contact> = together
                .iter()
                .map(|touching| self.hit(balls, touching))
                .collect();
            let impulses = reflect(&mut self.movers, &impacts, restitution, &mut None);
            for (hit, impulse) in round_hits
                .into_iter()
                .zip(impulses)
                .filter(|(_, impulse)| *impulse > 0.0)
            {
                match hit.other {
                    ContactTarget::Wall(side) if balls.watch.impulses => {
                        scenery.add_wall_impulse(side, impulse)
                    }
                    ContactTarget::Obstacle(index) if balls.watch.impulses => {
                        scenery.add_obstacle_impulse(index, impulse)
                    }
                    _ => {}
                }
                hits.extend(
                    Some(hit)
                        .filter(|_| round <= REPORTED_ROUNDS && !is_squeezed && !has_collapsed),
                );
            }
            if has_collapsed || impacts.is_empty() {
                break;
            }
        }
        for (place, &slot) in (1..).zip(&self.slots) {
            let mut velocity = self.movers[place].velocity;
            if balls.setup.speeds.caps_collisions {
                velocity = balls.setup.speeds.hold(velocity, before[place]);
            }
            balls.paths[slot] = balls.paths[slot].from(balls.now);
            balls.note_change(slot);
            balls.end_contact(slot, velocity, false);
        }
        hits
    }

    fn hit(&self, balls: &Balls, touching: &Touching) -> Contact {
        let Touching {
            slot,
            other,
            impact: Impact { normal, .. },
            ..
        } = *touching;
        let point =
            balls.paths[slot].position_at(balls.now) - normal.direction * balls.paths[slot].radius;
        let touch = Touch {
            point,
            normal: normal.direction,
            before: normal.movers.map(|place| self.movers[place].velocity),
        };
        Contact {
            time: balls.now,
            kind: ContactKind::Hit,
            slot,
            other,
            speed: -normal.rate(&self.movers),
            touch,
        }
    }
}
