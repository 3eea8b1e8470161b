//! The contacts of some grains with walls and obstacles, which are looked for afresh in each step.

use std::ops::Range;

use carom_base::geom::Rect;
use carom_model::Arena;

use super::bounce::Hits;
use super::boundary::{Boundary, Impulse};
use super::surfaces::{Placed, SurfaceId, Surfaces};
use crate::grains::passing::Passing;
use crate::grains::storage::Rows;
use crate::grains::tuning::{DEEPEST_IN_BOUNDARY, Pace, Softness};
use crate::scenery::Scenery;
use crate::solver::ContactTarget;

/// Surfaces are looked for round a block of grains, and those are then sifted for each group in it. Neighbours in
/// the order are neighbours in the world.
const GROUP: usize = 16;
const BLOCK: usize = 16 * GROUP;
/// A grain has a contact with what is within its travel and this many radii.
const MARGIN: f64 = 0.5;
const CORNER_ROUNDS: usize = 4;

/// The impulse of a grain, by its id, against a surface.
pub type Remembered = ((usize, SurfaceId), Impulse);

/// What the search needs to know.
pub struct Surroundings<'a> {
    pub scenery: &'a Scenery,
    pub passing: &'a Passing,
    /// From the last step, sorted.
    pub impulses: &'a [Remembered],
    /// How far a grain may be thrown in this step beyond its own travel, px.
    pub throw: f64,
}

#[derive(Clone, Default)]
pub struct Boundaries {
    contacts: Vec<Boundary>,
    surfaces: Surfaces,
    /// How far a moving surface may throw a grain of the block in hand, px.
    kick: f64,
}

impl Boundaries {
    pub fn prepare(&mut self, rows: &mut Rows, surroundings: &Surroundings, pace: &Pace) {
        let arena = surroundings.scenery.arena();
        self.contacts.clear();
        self.surfaces.restart(arena);
        let mut near = Vec::new();
        let mut areas = Vec::new();
        for block in split(0..rows.grains.len(), BLOCK) {
            areas.clear();
            areas.extend(
                split(block.clone(), GROUP)
                    .map(|group| reachable(rows, group, pace).grown(surroundings.throw)),
            );
            let whole = areas.iter().copied().fold(Rect::EMPTY, Rect::union);
            self.surfaces.find(arena, whole, pace, &mut near);
            self.kick = 2.0
                * near
                    .iter()
                    .map(|&surface| self.surfaces[surface].approach)
                    .fold(0.0, f64::max);
            for place in block.clone() {
                let grain = &rows.grains[place];
                let travel = grain.travel(pace.step).abs();
                let leeway =
                    travel.x + travel.y + surroundings.throw + MARGIN * f64::from(grain.radius);
                rows.flights[place].leeway_squared = (leeway * leeway) as f32;
            }
            for (group, &area) in split(block, GROUP).zip(&areas) {
                for &surface in &near {
                    if self.surfaces[surface].bounds.meets(area) {
                        self.find_contacts(rows, group.clone(), area, surface, surroundings, pace);
                    }
                }
            }
        }
        self.contacts
            .sort_by_key(|contact| self.surfaces[contact.surface].id);
        self.surfaces
            .follow(self.contacts.iter().map(|contact| contact.surface));
        for contact in &mut self.contacts {
            contact.measure(rows, &self.surfaces[contact.surface], arena, pace);
            contact.first_gap = contact.gap;
            contact.repeat_impulse(rows);
        }
    }

    /// A grain that is too far for a contact is given no leeway to go through the surface.
    fn find_contacts(
        &mut self,
        rows: &mut Rows,
        group: Range<usize>,
        area: Rect,
        surface: usize,
        surroundings: &Surroundings,
        pace: &Pace,
    ) {
        let arena = surroundings.scenery.arena();
        let placed = &self.surfaces[surface];
        let spread = area.size().length() / 2.0;
        let approach = placed.approach;
        if placed.gap(arena, area.centre()).distance > spread + approach {
            return;
        }
        for place in group {
            let grain = &rows.grains[place];
            let is_solid = match placed.other {
                ContactTarget::Obstacle(index) => {
                    surroundings.scenery.is_solid(index, grain.table_id())
                        && !surroundings.passing.has(grain.id, placed.other)
                }
                _ => true,
            };
            if !is_solid || grain.is_fixed() {
                continue;
            }
            let centre = grain.after.position;
            let radius = f64::from(grain.radius);
            let gap = placed.gap(arena, centre);
            let room = gap.distance - radius - approach;
            let spare = room - MARGIN * radius - self.kick;
            if spare > 0.0 && spare * spare > grain.travel(pace.step).length_squared() {
                let leeway = (room + f64::from(DEEPEST_IN_BOUNDARY) * radius) as f32;
                let limit = &mut rows.flights[place].leeway_squared;
                *limit = limit.min(leeway * leeway);
                continue;
            }
            let impulses = surroundings.impulses;
            let remembered = impulses.binary_search_by_key(&(grain.id, placed.id), |&(key, _)| key);
            self.contacts.push(Boundary {
                place,
                surface,
                friction: grain.friction.max(placed.surface.friction as f32),
                swelling: placed.swelling(arena, centre, gap.normal, pace.start + pace.step / 2.0),
                impulse: remembered.map_or([0.0; 3], |index| impulses[index].1),
                ..Boundary::default()
            });
        }
    }

    pub fn bounce(&mut self, rows: &mut Rows, pace: &Pace, substep: usize, hits: &mut Hits) {
        for contact in self
            .contacts
            .iter_mut()
            .filter(|contact| contact.is_bouncing)
        {
            let meeting = contact.meeting(rows, &self.surfaces[contact.surface]);
            let impulse = meeting.bounce(rows, pace, substep, hits);
            contact.total_impulse += impulse;
            if impulse > 0.0 && contact.gap > 0.0 {
                contact.gap = 0.0;
            }
        }
    }

    pub fn push(&mut self, rows: &mut Rows, pace: &Pace) {
        for contact in &mut self.contacts {
            contact.solve(rows, pace.boundary, pace);
        }
        // In a sharp corner, each side pushes a grain into the other. It takes a few rounds to meet both.
        let mut deep: Vec<&mut Boundary> = self
            .contacts
            .iter_mut()
            .filter(|contact| contact.is_deep(rows.shifts[contact.place][2]))
            .collect();
        for _ in 0..CORNER_ROUNDS {
            for contact in &mut deep {
                contact.solve(rows, pace.boundary, pace);
            }
        }
    }

    /// After the grains have moved for the substep of this number.
    pub fn relax(&mut self, rows: &mut Rows, arena: &Arena, pace: &Pace, substep: usize) {
        self.surfaces.move_to(arena, pace.time(substep + 1));
        for contact in &mut self.contacts {
            contact.measure(rows, &self.surfaces[contact.surface], arena, pace);
            contact.limit_depth(rows);
            if !contact.is_bouncing {
                contact.total_impulse += contact.solve(rows, Softness::RIGID, pace);
            }
        }
    }

    pub fn contacts(&self) -> impl Iterator<Item = (&Boundary, &Placed)> {
        self.contacts
            .iter()
            .map(|contact| (contact, &self.surfaces[contact.surface]))
    }
}

/// The ground that some grains can cover by their own travel, with a margin.
fn reachable(rows: &Rows, group: Range<usize>, pace: &Pace) -> Rect {
    let around = |place: usize| {
        let grain = &rows.grains[place];
        let travel = grain.travel(pace.step).abs();
        let reach = travel.x + travel.y + (1.0 + MARGIN) * f64::from(grain.radius);
        Rect::around(grain.after.position, reach)
    };
    group
        .clone()
        .skip(1)
        .map(around)
        .fold(around(group.start), Rect::union)
}

fn split(places: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    let end = places.end;
    places
        .step_by(length)
        .map(move |start| start..end.min(start + length))
}
