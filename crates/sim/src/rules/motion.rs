//! A body's size and motion while a rule changes them. The solver is told once, at the end.

use carom_base::geom::Vec2;
use carom_model::{Body, Ease, Motion, Property};

use super::swelling;
use crate::spawn::{has_room_in_place, room_to_grow, spot_near};
use crate::state::State;
use crate::timers::Timer;

/// `grow` takes no body below this radius, px.
const LEAST_RADIUS: f64 = 0.5;

/// How often a body that is wedged looks for room to grow, Hz.
const WEDGED_RATE: f64 = 50.0;
/// How often a body that cannot be shifted looks for room to grow, Hz.
const PINNED_RATE: f64 = 200.0;

pub struct Edit {
    pub slot: usize,
    body: Body,
    motion: Motion,
    /// From its place on the canvas to that of `motion`, which is laps away if the canvas wraps.
    laps_away: Vec2,
    /// What `set` and `add` ask for, until room is found for it.
    wanted_position: Option<Vec2>,
    wanted_radius: Option<f64>,
    /// The body's velocity before `set` and `add`, if they have changed that.
    first_velocity: Option<Vec2>,
    /// How long a change of size takes, and how it goes, unless it is made at once.
    swelling: Option<(f64, Ease)>,
    final_radius: Option<f64>,
}

impl Edit {
    pub fn of(state: &State, slot: usize) -> Edit {
        let motion = state.acting_motion(slot);
        Edit {
            slot,
            body: state.population.body(slot).clone(),
            motion,
            laps_away: motion.position - state.wrap().on_canvas(motion.position),
            wanted_position: None,
            wanted_radius: None,
            first_velocity: None,
            swelling: None,
            final_radius: None,
        }
    }

    /// Changes of size take the time `over` from here on. They add to one that is under way.
    pub fn swelling(&mut self, state: &State, over: f64, ease: Ease) -> &mut Edit {
        self.swelling = (over > 0.0).then_some((over, ease));
        self.final_radius = self
            .swelling
            .map(|_| swelling::final_radius(state, self.slot));
        self
    }

    pub fn get(&self, property: Property) -> f64 {
        let motion = Motion {
            position: self.wanted_position.unwrap_or(self.motion.position) - self.laps_away,
            ..self.motion
        };
        match (property, self.wanted_radius.or(self.final_radius)) {
            (Property::Radius, Some(radius)) => radius,
            _ => self.body.property(property, || motion, Vec2::ZERO),
        }
    }

    pub fn set(&mut self, property: Property, value: f64) {
        match property {
            Property::X => {
                self.wanted_position.get_or_insert(self.motion.position).x =
                    value + self.laps_away.x
            }
            Property::Y => {
                self.wanted_position.get_or_insert(self.motion.position).y =
                    value + self.laps_away.y
            }
            Property::Radius => self.wanted_radius = Some(value),
            _ => {
                self.first_velocity.get_or_insert(self.motion.velocity);
                self.body.set(&mut self.motion, property, value);
            }
        }
    }

    pub fn grow(&mut self, state: &mut State, growth: f64) {
        self.find_room(state);
        let present = self.final_radius.unwrap_or(self.body.radius);
        self.resize(state, (present + growth).max(LEAST_RADIUS.min(present)));
    }

    pub fn boost(&mut self, state: &mut State, factor: f64) {
        self.find_room(state);
        self.motion.velocity = state
            .scene
            .physics
            .speeds
            .hold(self.motion.velocity * factor, self.motion.velocity);
    }

    pub fn finish(mut self, state: &mut State) {
        self.find_room(state);
        state.update(self.slot, self.body, self.motion);
    }

    /// Carries out what `set` and `add` asked for. The body may have joined another table meanwhile.
    fn find_room(&mut self, state: &mut State) {
        let Body {
            table,
            paint,
            opacity,
            acceleration,
            ..
        } = *state.population.body(self.slot);
        self.body = Body {
            table,
            paint,
            opacity,
            acceleration,
            ..self.body.clone()
        };
        if let Some(first) = self.first_velocity.take() {
            self.motion.velocity = state.scene.physics.speeds.hold(self.motion.velocity, first);
        }
        if let Some(wanted) = self.wanted_position.take() {
            let turned = Body {
                start: self.motion,
                ..self.body.clone()
            };
            self.motion.position =
                spot_near(state, &turned, wanted, Some(self.slot)).unwrap_or(self.motion.position);
        }
        if let Some(wanted) = self.wanted_radius.take() {
            self.resize(state, wanted);
        }
    }

    fn resize(&mut self, state: &mut State, wanted: f64) {
        let slot = self.slot;
        let present = self.body.radius;
        let wanted = wanted.min(self.body.largest_radius(state.wrap()).max(present));
        let mut radius = wanted;
        state.waiting_growth.remove(&state.population.id(slot));
        if let Some((over, ease)) = self.swelling {
            self.final_radius = Some(wanted);
            return swelling::begin(state, slot, wanted, over, ease);
        }
        state.swellings.remove(&state.population.id(slot));
        if wanted > present && is_pinned(state, slot) {
            if !has_room_in_place(state, slot, &self.body, &self.motion, wanted) {
                return wait_for_room(state, slot, wanted);
            }
        } else if wanted > present {
            if !state.population.wedging(slot).is_worth_trying(state.time) {
                return;
            }
            (radius, self.motion.position) =
                room_to_grow(state, slot, &self.body, &self.motion, wanted);
            let next_try = state.time + state.scene.clock.second / WEDGED_RATE;
            state
                .population
                .wedging(slot)
                .note(radius > present, next_try);
        }
        let mass = self.body.mass;
        self.body.resize(radius, state.scene.physics.mass_law);
        if self.body.mass > mass
            && self.motion.velocity.length() > state.scene.physics.speeds.runaway
        {
            self.motion.velocity = self.motion.velocity * (mass / self.body.mass).sqrt();
        }
    }
}

/// Whether a body has to grow where it is. A joint would draw one that was shifted back into an overlap.
fn is_pinned(state: &State, slot: usize) -> bool {
    let has_joint = state
        .mechanics
        .loads
        .get(slot)
        .is_some_and(|load| load.has_joint);
    state.population.body(slot).is_fixed || has_joint
}

fn wait_for_room(state: &mut State, slot: usize, radius: f64) {
    state
        .waiting_growth
        .insert(state.population.id(slot), radius);
    if !std::mem::replace(&mut state.is_growth_planned, true) {
        state.set_timer_for_tick(PINNED_RATE, Timer::Growth);
    }
}

/// Grows the pinned bodies that have room now.
pub fn retry_growth(state: &mut State) {
    state.is_growth_planned = false;
    for (id, radius) in std::mem::take(&mut state.waiting_growth) {
        let Some(slot) = state.population.slot_of(id) else {
            continue;
        };
        let mut edit = Edit::of(state, slot);
        edit.resize(state, radius);
        if edit.body.radius != state.population.body(slot).radius {
            edit.finish(state);
        }
    }
}
