//! Bodies that leave the canvas through an open wall.

use carom_base::geom::TOUCHING;
use carom_model::{Force, Motion, Side};

use crate::state::State;
use crate::timers::Timer;

/// How often bodies that are gone for good without an exit of their own are looked for, Hz.
const SWEEP_RATE: f64 = 20.0;
/// A sweep leaves a body that is less than this far out: its exit, at this same instant, is still to come, px.
const SWEEP_MARGIN: f64 = 0.001;

pub fn plan_sweep(state: &mut State) {
    if state.scene.arena.open_sides().next().is_some() {
        state.set_timer_for_tick(SWEEP_RATE, Timer::Sweep);
    }
}

pub fn sweep(state: &mut State) {
    for slot in state.population.slots() {
        remove_if_gone(state, slot, -SWEEP_MARGIN);
    }
    plan_sweep(state);
}

/// Whether passing `side` is the body's exit. Past one edge it has left already, and through a corner it leaves once.
pub fn is_first_exit(state: &State, slot: usize, side: Side) -> bool {
    let motion = state.motion(slot);
    let mut other_sides = state
        .scene
        .arena
        .open_sides()
        .filter(|&other| other != side);
    other_sides.all(|other| {
        let allowance = if other < side { TOUCHING } else { -TOUCHING };
        showing(state, slot, &motion, other) > allowance
    })
}

/// Gone means showing no more than `most_showing` at an open edge, and not coming back.
pub fn remove_if_gone(state: &mut State, slot: usize, most_showing: f64) {
    if !state.population.is_alive(slot) || is_held(state, slot) {
        return;
    }
    let motion = state.motion(slot);
    let acceleration = state.population.body(slot).acceleration;
    let is_gone = state.scene.arena.open_sides().any(|side| {
        let returns =
            motion.velocity.dot(side.inward()) > 0.0 || acceleration.dot(side.inward()) > 0.0;
        !returns && showing(state, slot, &motion, side) <= most_showing
    });
    if is_gone {
        state.remove_at_edge(slot);
    }
}

/// Whether an owner, a link or a force may bring it back, or it may be what pulls on others.
fn is_held(state: &State, slot: usize) -> bool {
    let body = state.population.body(slot);
    let is_involved =
        |force: &Force| force.moves(body.table_id()) || force.pulls_toward(body.table_id());
    body.is_fixed
        || body.mount.is_some()
        || state
            .mechanics
            .loads
            .get(slot)
            .is_some_and(|load| load.is_tethered)
        || state.scene.physics.forces.iter().any(is_involved)
}

/// How far a body still reaches over an edge into the canvas, px.
fn showing(state: &State, slot: usize, motion: &Motion, side: Side) -> f64 {
    let extent = state
        .population
        .body(slot)
        .extent(side.inward(), motion.angle);
    state.scene.arena.depth(side, motion.position) + extent
}
