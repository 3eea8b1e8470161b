//! Finds room for a body that is born or grows.

use carom_base::geom::{Gap, Rect, TOUCHING, Vec2};
use carom_model::{Body, Motion, Side};
use carom_physics::ContactTarget;

use crate::state::State;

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

impl Barrier {
    fn gap(self, state: &State, point: Vec2) -> Gap {
        let arena = state.scenery().arena();
        match self {
            Barrier::Wall(side) => Gap {
                distance: arena.depth(side, point),
                normal: side.inward(),
            },
            Barrier::Piece(index) => arena.gap(index, point, state.acting_time()),
            Barrier::Body(slot, motion) => state
                .population
                .body(slot)
                .gap(&motion.near(point, arena.wrap), point),
        }
    }

    fn clearance(self, state: &State, body: &Body, motion: &Motion) -> Gap {
        match self {
            Barrier::Wall(side) => self
                .gap(state, motion.position)
                .less(body.extent(-side.inward(), motion.angle)),
            Barrier::Piece(index) => {
                state
                    .scenery()
                    .arena()
                    .clearance(index, body, motion, state.acting_time())
            }
            Barrier::Body(slot, other) => body.clearance(
                motion,
                state.population.body(slot),
                &other.near(motion.position, state.wrap()),
            ),
        }
    }
}

/// What is solid to `body` and may be within `reach` of `centre`, in a fixed order.
fn barriers(state: &mut State, body: &Body, centre: Vec2, reach: f64) -> Vec<Barrier> {
    let scenery = state.scenery();
    let mut barriers: Vec<Barrier> = scenery.arena().solid_sides().map(Barrier::Wall).collect();
    scenery
        .arena()
        .pieces_near(Rect::around(centre, reach), |piece| {
            if scenery.is_solid(scenery.owner(piece), body.table_id()) {
                barriers.push(Barrier::Piece(piece));
            }
        });
    if !body.passes {
        let mut slots = state.solver.near(centre, reach);
        let is_solid = |other: &Body| {
            !other.passes
                && !state
                    .scene
                    .physics
                    .ignores
                    .has(body.table_id(), other.table_id())
        };
        slots.retain(|&slot| {
            state.population.is_alive(slot) && is_solid(state.population.body(slot))
        });
        slots.sort_unstable();
        barriers.extend(
            slots
                .into_iter()
                .map(|slot| Barrier::Body(slot, state.acting_motion(slot))),
        );
    }
    barriers.retain(|barrier| barrier.gap(state, centre).distance <= reach);
    barriers
}

fn is_clear(state: &State, barriers: &[Barrier], body: &Body, position: Vec2) -> bool {
    let motion = Motion {
        position,
        ..body.start
    };
    barriers
        .iter()
        .all(|barrier| barrier.clearance(state, body, &motion).distance >= -TOUCHING)
}

pub fn is_free(state: &mut State, body: &Body, centre: Vec2) -> bool {
    let barriers = barriers(state, body, centre, body.reach());
    is_clear(state, &barriers, body, centre)
}

/// `centre`, or else that moved clear of the walls; `None` if it is not free.
pub fn spot_at(state: &mut State, body: &Body, centre: Vec2) -> Option<Vec2> {
    let spot = state.scenery().arena().moved_inside(body, centre);
    is_free(state, body, spot).then_some(spot)
}

/// `wanted`, or the nearest free spot to it that is not beyond anything solid; `None` if there is none within a few dozen
/// radii. `own` is the body's slot, if it has one.
pub fn spot_near(state: &mut State, body: &Body, wanted: Vec2, own: Option<usize>) -> Option<Vec2> {
    const CIRCLES: u32 = 96;
    let centre = state.scenery().arena().moved_inside(body, wanted);
    let origin = own.map_or(centre, |slot| side_to_keep(state, body, centre, slot));
    let mut strokes = Vec::new();
    let spacing = body.reach() / 2.0;
    let mut nearby = Vec::new();
    let mut searched = 0.0;
    for circle in 0..CIRCLES {
        let distance = f64::from(circle) * spacing;
        if distance + body.reach() > searched {
            searched = 2.0 * (distance + body.reach());
            nearby = barriers(state, body, centre, searched);
            nearby
                .retain(|barrier| !matches!(barrier, Barrier::Body(slot, _) if own.is_some_and(|own| state.are_family([own, *slot]))));
            // A spot that is asked for inside an obstacle has to leave that on some side.
            strokes.clone_from(&nearby);
            strokes.retain(|barrier| {
                matches!(barrier, Barrier::Piece(_)) && barrier.gap(state, origin).distance > 0.0
            });
        }
        let count = (12 * circle).clamp(1, 192);
        let spots = (0..count).map(|index| {
            centre + Vec2::from_degrees(360.0 * f64::from(index) / f64::from(count)) * distance
        });
        let is_free = |spot: Vec2| {
            is_clear(state, &nearby, body, spot)
                && is_in_sight(state, &strokes, origin, spot)
                && stays_on_canvas(state, centre, spot)
        };
        // Each is drawn back toward the centre until it touches.
        let drawn_back = |mut spot: Vec2| {
            let mut step = spacing.min(distance);
            while step > GROWTH_STEP {
                let nearer = spot + (centre - spot).capped(step);
                if is_free(nearer) {
                    spot = nearer;
                }
                step /= 2.0;
            }
            spot
        };
        let away = |spot: &Vec2| (*spot - centre).length_squared();
        let free = spots.filter(|&spot| is_free(spot)).map(drawn_back);
        if let Some(nearest) = free.min_by(|a, b| away(a).total_cmp(&away(b))) {
            return Some(nearest);
        }
    }
    None
}

/// The point whose side of each obstacle a body is to end on, when it is sent to `wanted`. One that is only nudged into
/// an obstacle stays on its own side.
fn side_to_keep(state: &mut State, body: &Body, wanted: Vec2, slot: usize) -> Vec2 {
    /// The longest nudge, in the body's reach.
    const NUDGE: f64 = 4.0;
    let present = state.acting_motion(slot).position;
    let mut strokes = barriers(state, body, wanted, body.reach());
    strokes.retain(|barrier| matches!(barrier, Barrier::Piece(_)));
    let is_nudge = (wanted - present).length() <= NUDGE * body.reach();
    if is_nudge && !is_clear(state, &strokes, body, wanted) {
        present
    } else {
        wanted
    }
}

/// Making room must not put a body over an open edge, where it would be lost.
fn stays_on_canvas(state: &State, from: Vec2, to: Vec2) -> bool {
    let arena = state.scenery().arena();
    arena.open_sides().all(|side| {
        arena.depth(side, to) > 0.0
            || arena.depth(side, to) >= arena.depth(side, from)
            || arena.depth(side, from) < 0.0
    })
}

/// The nearest free spot around a disc that is not beyond a stroke from it; `None` if there is none close by.
pub fn spot_beside(
    state: &mut State,
    body: &Body,
    centre: Vec2,
    reach: f64,
    first_angle: f64,
) -> Option<Vec2> {
    const CIRCLES: u32 = 5;
    let radius = body.reach();
    let nearest = reach + radius + 0.01;
    let barriers = barriers(state, body, centre, nearest + f64::from(CIRCLES) * radius);
    let mut strokes = barriers.clone();
    strokes.retain(|barrier| matches!(barrier, Barrier::Piece(_)));
    for circle in 0..CIRCLES {
        let distance = nearest + f64::from(circle) * radius;
        let count = (6.0 * distance / radius).min(48.0) as u32;
        for index in 0..count {
            let angle = first_angle + 360.0 * f64::from(index) / f64::from(count);
            let spot = centre + Vec2::from_degrees(angle) * distance;
            if is_clear(state, &barriers, body, spot)
                && is_in_sight(state, &strokes, centre, spot)
                && stays_on_canvas(state, centre, spot)
            {
                return Some(spot);
            }
        }
    }
    None
}

/// Walks from `from` toward `to` in steps no longer than the clearance at each point.
fn is_in_sight(state: &State, strokes: &[Barrier], mut from: Vec2, to: Vec2) -> bool {
    for _ in 0..32 {
        let distances = strokes
            .iter()
            .map(|stroke| stroke.gap(state, from).distance);
        let clearance = distances.fold(f64::INFINITY, f64::min).max(0.0);
        if clearance >= (to - from).length() {
            return true;
        }
        from += (to - from).capped(clearance);
    }
    false
}

/// What a body may meet on its way to the radius `wanted`, apart from what it is passing through.
fn barriers_to_growth(
    state: &mut State,
    slot: usize,
    body: &Body,
    motion: &Motion,
    wanted: f64,
) -> Vec<Barrier> {
    let stretch = body.reach() / body.radius;

    let reach = body.reach() + 2.0 * (wanted + PLAY) * stretch;
    let mut barriers = barriers(state, body, motion.position, reach);
    barriers.retain(|&barrier| {
        let other = match barrier {
            Barrier::Wall(_) => return true,
            Barrier::Body(other, _) if state.are_family([slot, other]) => return false,
            Barrier::Body(other, _) => ContactTarget::Body(other),
            Barrier::Piece(piece) => ContactTarget::Obstacle(state.scenery().owner(piece)),
        };
        let overlap = -barrier.clearance(state, body, motion).distance;
        !state.solver.is_passing_through(slot, other, overlap)
    });
    barriers
}

/// Whether a body can take the radius `wanted` without moving. To a fixed one, only what can move is solid.
pub fn has_room_in_place(
    state: &mut State,
    slot: usize,
    body: &Body,
    motion: &Motion,
    wanted: f64,
) -> bool {
    let mut barriers = barriers_to_growth(state, slot, body, motion, wanted);
    if body.is_fixed {
        barriers.retain(|barrier| matches!(barrier, Barrier::Body(other, _) if !state.population.body(*other).is_fixed));
    }
    let mut grown = Body {
        start: *motion,
        ..body.clone()
    };
    grown.resize(wanted + GROWTH_STEP, state.scene.physics.mass_law);
    is_clear(state, &barriers, &grown, motion.position)
}

/// The largest radius up to `wanted` that a body can take without overlapping or wedging, and its centre then.
pub fn room_to_grow(
    state: &mut State,
    slot: usize,
    body: &Body,
    motion: &Motion,
    wanted: f64,
) -> (f64, Vec2) {
    let barriers = barriers_to_growth(state, slot, body, motion, wanted);
    let fit = |radius: f64| {
        fitted_centre(state, &barriers, body, motion, radius + PLAY)?;
        fitted_centre(state, &barriers, body, motion, radius)
    };
    if let Some(centre) = fit(wanted) {
        return (wanted, centre);
    }
    let mut radius = (body.radius + 2.0 * GROWTH_STEP).min(wanted);
    let Some(mut centre) = fit(radius) else {
        return (body.radius, motion.position);
    };
    let mut too_large = wanted;
    while too_large - radius > GROWTH_STEP {
        let middle = (radius + too_large) / 2.0;
        match fit(middle) {
            Some(found) => {
                radius = middle;
                centre = found;
            }
            None => too_large = middle,
        }
    }
    (radius, centre)
}

/// Where a body that takes `radius` ends up if it is pushed out of its deepest overlap again and again.
fn fitted_centre(
    state: &State,
    barriers: &[Barrier],
    body: &Body,
    motion: &Motion,
    radius: f64,
) -> Option<Vec2> {
    let mut grown = body.clone();
    grown.resize(radius, state.scene.physics.mass_law);
    let mut moved = *motion;
    for _ in 0..64 {
        let gaps = barriers
            .iter()
            .map(|barrier| barrier.clearance(state, &grown, &moved));
        if let Some(gap) = Gap::least(gaps).filter(|gap| gap.distance < -1e-9) {
            moved.position -= gap.normal * gap.distance;
            continue;
        }
        // A longer move could have carried it over a thin stroke.
        let travel = (moved.position - motion.position).length();
        let is_short = travel < body.inner_radius() + grown.inner_radius();
        // A long block has to move farther than that, to grow along its length.
        let is_safe = is_short
            || (travel < body.inner_radius() + grown.reach()
                && is_in_sight(state, barriers, motion.position, moved.position));
        return is_safe.then_some(moved.position);
    }
    None
}
