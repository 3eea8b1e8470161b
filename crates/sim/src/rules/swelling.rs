//! Takes the bodies that swell or shrink over time a step further.

use carom_model::{Body, Ease};
use carom_physics::ContactTarget;

use crate::spawn::nearby;
use crate::state::{State, Swelling};
use crate::timers::Timer;

/// Steps a second.
const RATE: f64 = 200.0;
/// A body waits while it overlaps something by more than this, px. So it cannot swell through what does not give way.
const MOST_OVERLAP: f64 = 1.0;
/// In one step it swells by no more than that, or than this share of its inner radius, however short `over` is.
const MOST_SHARE: f64 = 0.02;

/// The radius that a body will have once it has stopped swelling.
pub fn final_radius(state: &State, slot: usize) -> f64 {
    state
        .swellings
        .get(&state.population.id(slot))
        .map_or(state.population.body(slot).radius, |swelling| swelling.to)
}

pub fn begin(state: &mut State, slot: usize, to: f64, over: f64, ease: Ease) {
    let from = state.population.body(slot).radius;
    state.swellings.insert(
        state.population.id(slot),
        Swelling {
            from,
            to,
            over,
            ease,
            share: 0.0,
        },
    );
    plan(state);
}

fn plan(state: &mut State) {
    if !state.swellings.is_empty() && !std::mem::replace(&mut state.is_swelling_planned, true) {
        state.set_timer_for_tick(RATE, Timer::Swelling);
    }
}

pub fn swell(state: &mut State) {
    state.is_swelling_planned = false;
    for (id, mut swelling) in std::mem::take(&mut state.swellings) {
        let Some(slot) = state.population.slot_of(id) else {
            continue;
        };
        if swelling.to <= swelling.from || !is_wedged(state, slot) {
            let mut body = state.population.body(slot).clone();
            let most = most_step(&body) * body.radius
                / (body.reach() * (swelling.to - swelling.from).max(0.0));
            swelling.share = (swelling.share
                + most.min(state.scene.clock.second / (RATE * swelling.over)))
            .min(1.0);
            let is_done = swelling.share > 1.0 - 1e-9;
            let radius = if is_done {
                swelling.to
            } else {
                swelling.from + (swelling.to - swelling.from) * swelling.ease.at(swelling.share)
            };
            body.resize(
                radius.max(swelling.to.min(swelling.from) / 2.0),
                state.scene.physics.mass_law,
            );
            state.update(slot, body, state.acting_motion(slot));
            if is_done {
                continue;
            }
        }
        state.swellings.insert(id, swelling);
    }
    plan(state);
}

fn most_step(body: &Body) -> f64 {
    if body.passes && body.is_fixed {
        f64::INFINITY
    } else {
        MOST_OVERLAP.max(MOST_SHARE * body.inner_radius())
    }
}

fn is_wedged(state: &mut State, slot: usize) -> bool {
    nearby::within(state, slot, 0.0)
        .into_iter()
        .any(|(other, gap)| {
            let body = state.population.body(slot);
            let is_solid = match other {
                ContactTarget::Body(other) => {
                    !(body.passes || body.is_fixed && state.population.body(other).is_fixed)
                }
                ContactTarget::Wall(_) => !body.is_fixed,
                ContactTarget::Obstacle(index) => {
                    !body.is_fixed && !state.scenery().obstacle(index).passes
                }
            };
            is_solid
                && -gap.distance > MOST_OVERLAP
                && !state.solver.is_passing_through(slot, other, -gap.distance)
        })
}
