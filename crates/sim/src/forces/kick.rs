//! One tick of the clock of links and forces: velocity Verlet, written so that a body is on a parabola between ticks.
//!
//! A body keeps the acceleration a of one kick until the next, h later, which finds a′ and adds (a′ − a) h / 2 to its
//! velocity. That is symplectic, so the error in energy stays bounded. Where a′ depends on that very velocity, the two
//! are found together, and a magnetic field then does no work.

use std::collections::BTreeSet;

use carom_base::error::{Error, Result};
use carom_base::geom::Vec2;
use carom_base::sync::lock;
use carom_model::{Evaluator, Force, Motion};
use carom_physics::Drive;

use super::{attraction, complaints, fields, pairs, settle, springs};
use crate::prepass_results::MotionSource;
use crate::replay::KickOutcome;
use crate::state::{Load, State};
use crate::timers::{ItemId, Timer};

/// The search for velocities ends when none changes by more than this share, or after so many rounds.
const TOLERANCE: f64 = 1e-13;
const MAX_ROUNDS: usize = 24;

/// A driven body during a kick.
struct Kicked {
    slot: usize,
    /// As it arrives, and the best guess so far at how it leaves.
    arriving: Motion,
    leaving: Motion,
    /// The new one.
    load: Load,
}

pub fn kick(state: &mut State, motion: &MotionSource) -> Result<()> {
    settle::settle(state)?;
    settle::follow_joints(state)?;
    settle::update_strengths(state)?;
    let known = match motion {
        MotionSource::Replayed(replay) => lock(replay).kick(state.mechanics.kicks),
        _ => None,
    };
    let (drives, outcome) = match (known, motion) {
        (Some(outcome), _) => (Vec::new(), outcome),
        (None, MotionSource::Recorded(replay)) => {
            lock(replay).begin_kick();
            let (drives, outcome) = work_out(state)?;
            lock(replay).end_kick(&outcome);
            (drives, outcome)
        }
        (None, _) => work_out(state)?,
    };
    state.solver.drive(&drives, state.time);
    settle::remove_links(state, &outcome.snapped);
    settle::follow_joints(state)?;

    let mechanics = &mut state.mechanics;
    mechanics.last_kick = state.time;
    mechanics.kicks += 1;
    let next = mechanics
        .clock
        .advance(outcome.kinetic_energy, outcome.change);
    state.timers.set(next, Timer::Kick);
    state.solver.expect_kick(next);
    Ok(())
}

/// Brings the loads up to date, and returns what the solver is to do with them.
fn work_out(state: &mut State) -> Result<(Vec<Drive>, KickOutcome)> {
    let kicked = |&slot: &usize| {
        let leaving = state.motion(slot);
        let arriving = Motion {
            velocity: state.solver.coasting_velocity(slot, state.time),
            ..leaving
        };
        Kicked {
            slot,
            arriving,
            leaving,
            load: Load {
                from_others: Vec2::ZERO,
                ..state.mechanics.loads[slot]
            },
        }
    };
    let mut bodies: Vec<Kicked> = state.mechanics.driven.iter().map(kicked).collect();
    add_attraction(state, &mut bodies);
    for force in &state.scene.physics.forces {
        pairs::push_apart(state, force, |slot, push| {
            if let Some(place) = state.mechanics.loads[slot].place {
                bodies[place].load.from_others += push / state.population.body(slot).mass;
            }
        })?;
    }
    let snapped = find_velocities(state, &mut bodies)?;

    let (kinetic_energy, change) = measure_change(state, &bodies);
    let mut drives = Vec::with_capacity(bodies.len());
    for Kicked {
        slot,
        arriving,
        leaving,
        load,
        ..
    } in bodies
    {
        if state.population.is_alive(slot) {
            state.mechanics.loads[slot] = Load {
                since: state.time,
                has_been_kicked: true,
                ..load
            };
            drives.push(Drive {
                slot,
                acceleration: state.population.body(slot).acceleration + load.field + load.pull,
                turning: load.turning,
                velocity_change: leaving.velocity - arriving.velocity,
                spin_change: leaving.spin - arriving.spin,
            });
        }
    }
    Ok((
        drives,
        KickOutcome {
            kinetic_energy,
            change,
            snapped,
        },
    ))
}

/// The kinetic energy of the bodies, and Σ m |v| |Δa| for the change of their pulls since the last kick. Springs alone
/// need no such measure: their stiffness says beforehand what they need.
fn measure_change(state: &State, bodies: &[Kicked]) -> (f64, f64) {
    let mut sums = (0.0, 0.0);
    let has_attraction = state
        .mechanics
        .strengths
        .iter()
        .any(|&strength| strength != 0.0);
    let has_pairs = state
        .scene
        .physics
        .forces
        .iter()
        .any(|force| force.pair.is_some());
    for kicked in bodies
        .iter()
        .filter(|kicked| (has_attraction || has_pairs) && state.population.is_alive(kicked.slot))
    {
        let mass = state.population.body(kicked.slot).mass;
        let before = &state.mechanics.loads[kicked.slot];
        let speed = kicked.leaving.velocity.length();
        sums.0 += mass * speed * speed / 2.0;
        if before.has_been_kicked {
            sums.1 += mass * speed * (kicked.load.pull - before.pull).length();
        }
    }
    sums
}

fn add_attraction(state: &State, bodies: &mut [Kicked]) {
    let mechanics = &state.mechanics;
    for (force, &strength) in state.scene.physics.forces.iter().zip(&mechanics.strengths) {
        let Some(law) = force.attraction.as_ref().filter(|_| strength != 0.0) else {
            continue;
        };
        let sources = attraction::masses(state, law.toward, state.time);
        let targets = if force.group == law.toward {
            sources.clone()
        } else {
            attraction::masses(state, force.group, state.time)
        };
        let pulls =
            attraction::for_each_target(targets, sources, state.wrap(), |target, sources| {
                attraction::acceleration(target, sources, law.softening)
            });
        for (slot, pull) in pulls {
            if let Some(place) = mechanics.loads[slot].place {
                bodies[place].load.from_others += pull * strength;
            }
        }
    }
}

/// Returns the ids of the springs that snap.
fn find_velocities(state: &State, bodies: &mut [Kicked]) -> Result<BTreeSet<usize>> {
    let has_damping = state
        .mechanics
        .links
        .iter()
        .any(|link| !link.is_joint() && link.damping > 0.0);
    let is_implicit = has_damping || state.scene.physics.forces.iter().any(Force::reads_velocity);
    let evaluator = Evaluator::new(state);
    let mut snapped = BTreeSet::new();
    let mut first_change = None;
    for _ in 0..MAX_ROUNDS {
        for body in bodies
            .iter_mut()
            .filter(|body| state.population.is_alive(body.slot))
        {
            body.load.field = fields::acceleration(
                &evaluator,
                body.slot,
                body.leaving.velocity,
                state.mechanics.kicks,
            )?;
            body.load.pull = body.load.from_others;
            body.load.turning = 0.0;
        }
        add_springs(state, bodies, &mut snapped);

        let mut largest = (0.0, 0);
        let mut is_done = true;
        for body in bodies
            .iter_mut()
            .filter(|body| state.population.is_alive(body.slot))
        {
            let leaving = leaving_motion(state, body);
            let change = (leaving.velocity - body.leaving.velocity).length();
            is_done &=
                change <= TOLERANCE * (leaving.velocity.length() + 1.0 / state.scene.clock.second);
            if change > largest.0 {
                largest = (change, body.slot);
            }
            body.leaving = leaving;
        }
        if is_done || !is_implicit {
            break;
        }
        // One that only wavers, as dry friction does about rest, is close enough.
        let least_runaway = 1.0 / state.scene.clock.second;
        if largest.0 > 100.0 * *first_change.get_or_insert(largest.0.max(least_runaway)) {
            return Err(runaway(state, largest.1));
        }
    }
    Ok(snapped)
}

fn add_springs(state: &State, bodies: &mut [Kicked], snapped: &mut BTreeSet<usize>) {
    let place = |slot: usize| state.mechanics.loads[slot].place;
    for spring in state.mechanics.links.iter().filter(|link| !link.is_joint()) {
        let motion_of = |slot: usize| {
            place(slot).map_or_else(|| state.motion(slot), |place| bodies[place].leaving)
        };
        let (force, arms) = springs::force(&spring.at(state.scenery(), state.time), motion_of);
        if force.length_squared() > spring.breaks * spring.breaks {
            snapped.insert(spring.id);
        }
        if snapped.contains(&spring.id) {
            continue;
        }
        for (end, force) in [force, -force].into_iter().enumerate() {
            let Some(place) = spring.ends[end].slot.and_then(place) else {
                continue;
            };
            let Kicked { slot, load, .. } = &mut bodies[place];
            let body = state.population.body(*slot);
            load.pull += force / body.mass;
            load.turning += (arms[end].cross(force) * body.inverse_inertia()).to_degrees();
        }
    }
}

fn leaving_motion(state: &State, body: &Kicked) -> Motion {
    let before = &state.mechanics.loads[body.slot];
    let field_time = (state.time - before.since) / 2.0;
    // A body that is new has had no pull at all so far.
    let pull_time = if before.has_been_kicked {
        (state.time - state.mechanics.last_kick) / 2.0
    } else {
        2.0 * field_time
    };
    let mut velocity = body.arriving.velocity
        + (body.load.field - before.field) * field_time
        + (body.load.pull - before.pull) * pull_time;
    if fields::fields(state, body.slot).next().is_some() {
        velocity = velocity.capped(state.scene.physics.speeds.in_field);
    }
    Motion {
        velocity,
        spin: body.arriving.spin + (body.load.turning - before.turning) * pull_time,
        ..body.arriving
    }
}

fn runaway(state: &State, slot: usize) -> Error {
    let what = format!(
        "a [[force]] changes too steeply with the velocity for {} steps a second",
        state.mechanics.clock.rate
    );
    let message = state.describe(&what, ItemId::Body(state.population.id(slot)));
    complaints::error(
        state,
        message,
        complaints::precision_hint(state, 8.0, "weaken its `acceleration`"),
    )
}
