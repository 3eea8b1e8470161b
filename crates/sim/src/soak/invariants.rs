//! What holds in every frame of every scene. The bounds are those of the manual's page on solvers.

use std::collections::BTreeMap;
use std::sync::Arc;

use carom_model::{
    Body, ItemAction, LinkKind, Motion, Obstacle, Parameter, Rule, Scene, Shape, SolverKind,
};
use carom_physics::{ContactTarget, Link, links};

use crate::log::Record;
use crate::state::State;
use crate::view::BodyState;
use crate::world::World;

/// The height that a ball may gain once, by starting to hop on what it rests on, px.
const HOP: f64 = 1e-4;
/// The deepest overlap under the exact solver, px.
const EXACT_OVERLAP: f64 = 0.05;
/// The deepest overlap under the rigid solver, at which a moving obstacle lets a pinched body through, px.
const RIGID_OVERLAP: f64 = 1.5;
/// Under the other solvers, an overlap that is too deep has to be gone within this many frames.
const EASING_FRAMES: u32 = 15;
const RIGID_EASING_FRAMES: u32 = 3;
/// In a simulated second: contacts under the exact solver, and looks at them under the rigid one.
const MOST_CONTACTS: u64 = 8_000_000;
const MOST_LOOKS: u64 = 100_000_000;
/// The grain solver's steps in the whole scene.
const MOST_STEPS: u64 = 60_000;

type Outcome = Result<(), String>;

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Outcome {
    if holds { Ok(()) } else { Err(fault()) }
}

/// Which checks a scene that passes was put to.
pub struct Checked {
    /// It gave a warning, which excuses overlaps, escapes and stretched joints.
    pub is_excused: bool,
    /// It had to keep its energy, and not only to gain none.
    pub is_conservative: bool,
}

pub fn check(scene: &Arc<Scene>) -> Result<Checked, String> {
    check_while(
        scene,
        &mut World::simulated(scene, Record::default()),
        |_, _| true,
    )
}

/// After each frame, `goes_on` is given the world and the frame's number.
pub fn check_while(
    scene: &Arc<Scene>,
    world: &mut World,
    mut goes_on: impl FnMut(&mut World, u32) -> bool,
) -> Result<Checked, String> {
    let mut overlaps = Overlaps::default();
    if scene.has_mechanics() {
        world
            .advance(0.0)
            .map_err(|error| format!("refused: {error}"))?;
    }
    let first_energies = energies(world.state());
    let has_heavy_body = scene
        .report
        .warnings
        .iter()
        .any(|warning| warning.message.contains("as heavy as"));
    for frame in 1..scene.clock.frames {
        world
            .advance_to_frame(frame)
            .map_err(|error| format!("stalled: {error}"))?;
        let state = world.state();
        let has_warned = has_heavy_body || !world.warnings().is_empty();
        let mut check_frame = || {
            is_within_budget(state)?;
            is_finite(state)?;
            is_between_walls(state)?;
            if !has_warned {
                are_joints_held(state)?;
                is_in_enclosure(state)?;
                // What has stopped ignoring another passes through it until they are apart.
                if scene.physics.ignores.is_empty() || scene.joinings.is_empty() {
                    overlaps.check(state)?;
                }
            }
            if is_passive(scene) {
                has_true_energy(state, first_energies)?;
            }
            Ok(())
        };
        check_frame().map_err(|fault: String| {
            format!("{fault}, in frame {frame}, {:?}", scene.physics.solver)
        })?;
        if !goes_on(world, frame) {
            break;
        }
    }
    Ok(Checked {
        is_excused: has_heavy_body || !world.warnings().is_empty(),
        is_conservative: is_passive(scene) && is_conservative(world.state()),
    })
}

/// A scene that only just stays within a solver's own budget is already far too slow.
fn is_within_budget(state: &State) -> Outcome {
    let precision = u64::from(state.scene.physics.precision);
    let budget = match state.scene.physics.solver {
        SolverKind::Exact => MOST_CONTACTS,
        SolverKind::Rigid => MOST_LOOKS * precision,
        SolverKind::Grains => MOST_STEPS * precision,
    };
    let effort = state.solver.effort();
    ensure(effort <= budget, || format!("over budget: {effort}"))
}

fn is_finite(state: &State) -> Outcome {
    state.bodies().try_for_each(|BodyState { id, motion, .. }| {
        let sum = motion.position.length() + motion.velocity.length() + motion.angle + motion.spin;
        ensure(sum.is_finite(), || format!("not finite: body {id}"))
    })
}

fn are_joints_held(state: &State) -> Outcome {
    state
        .links()
        .filter(|link| link.is_joint() && link.kind != LinkKind::Slider)
        .try_for_each(|link| {
            let excess = state.link_length(link) - link.length;
            let error = if link.kind == LinkKind::Rope {
                excess
            } else {
                excess.abs()
            };
            let bound = match state.scene.physics.solver {
                SolverKind::Exact => 0.001,
                SolverKind::Rigid | SolverKind::Grains => 0.5,
            };
            ensure(error <= bound, || {
                format!("stretched: link {} is {error} px out", link.id)
            })
        })
}

fn is_between_walls(state: &State) -> Outcome {
    let arena = state.scenery().arena();
    let mut bodies = state.bodies().filter(|seen| seen.body.mount.is_none());
    bodies.try_for_each(|BodyState { id, motion, .. }| {
        let is_between = arena
            .solid_sides()
            .all(|side| arena.depth(side, motion.position) > 0.0);
        ensure(is_between, || format!("behind a wall: body {id}"))
    })
}

/// Every body is born in the closed obstacle that a table is `inside`, or beside one that was.
fn is_in_enclosure(state: &State) -> Outcome {
    for (_, obstacle) in state
        .obstacles()
        .filter(|(_, obstacle)| is_closed(obstacle))
    {
        for BodyState { id, motion, .. } in state.bodies().filter(|seen| !seen.body.is_fixed) {
            ensure(obstacle.surrounds(motion.position, state.time()), || {
                format!("escaped: body {id}")
            })?;
        }
    }
    Ok(())
}

fn is_closed(obstacle: &Obstacle) -> bool {
    match obstacle.shape {
        Shape::Ring { gap, .. } => {
            gap == 0.0
                && obstacle
                    .trajectory
                    .as_ref()
                    .is_none_or(|trajectory| trajectory[Parameter::Gap].is_fixed())
        }
        Shape::Polygon { .. } | Shape::Outline { .. } => true,
        Shape::Ellipse { size, .. } => size.y > 50.0,
        _ => false,
    }
}

/// By body and what it overlaps: the frames in a row for which that has been too deep.
#[derive(Default)]
struct Overlaps(BTreeMap<(usize, ContactTarget), u32>);

impl Overlaps {
    fn check(&mut self, state: &State) -> Outcome {
        let solver = state.scene.physics.solver;
        let most_frames = match solver {
            SolverKind::Exact => 0,
            SolverKind::Rigid => RIGID_EASING_FRAMES,
            SolverKind::Grains => EASING_FRAMES,
        };
        let before = std::mem::take(&mut self.0);
        for first in state.bodies() {
            for (other, depth, radius) in overlaps_of(state, &first) {
                let bound = match solver {
                    SolverKind::Exact => EXACT_OVERLAP,
                    SolverKind::Rigid => RIGID_OVERLAP,
                    SolverKind::Grains => radius / 2.0,
                };
                if depth > bound {
                    let frames = before.get(&(first.id, other)).unwrap_or(&0) + 1;
                    self.0.insert((first.id, other), frames);
                    ensure(frames <= most_frames, || {
                        format!("overlap: body {} is {depth:.4} px into {other:?}", first.id)
                    })?;
                }
            }
        }
        Ok(())
    }
}

/// With each thing that is solid to a body: the depth, and the inner radius of the smaller body.
fn overlaps_of(state: &State, first: &BodyState) -> Vec<(ContactTarget, f64, f64)> {
    let BodyState {
        id, body, motion, ..
    } = *first;
    let scenery = state.scenery();
    let arena = scenery.arena();
    let mut overlaps = Vec::new();
    if body.is_fixed {
        return overlaps;
    }
    for side in arena.solid_sides() {
        let depth = body.extent(-side.inward(), motion.angle) - arena.depth(side, motion.position);
        overlaps.push((ContactTarget::Wall(side), depth, body.inner_radius()));
    }
    for piece in (0..arena.pieces.len())
        .filter(|&piece| scenery.is_solid(scenery.owner(piece), body.table_id()))
    {
        let gap = arena.clearance(piece, body, &motion, state.time());
        overlaps.push((
            ContactTarget::Obstacle(scenery.owner(piece)),
            -gap.distance,
            body.inner_radius(),
        ));
    }
    for second in state.bodies().filter(|second| {
        second.id > id
            && !second.body.passes
            && !are_joined(state, [id, second.id])
            && !body.passes
            && !state
                .scene
                .physics
                .ignores
                .has(body.table_id(), second.body.table_id())
    }) {
        let gap = body.clearance(
            &motion,
            second.body,
            &second.motion.near(motion.position, arena.wrap),
        );
        overlaps.push((
            ContactTarget::Body(second.id),
            -gap.distance,
            body.inner_radius().min(second.body.inner_radius()),
        ));
    }
    overlaps
}

/// A body does not collide with its parts, with one that a hinge or a slider joins it to, or with any that welds hold it to.
fn are_joined(state: &State, ids: [usize; 2]) -> bool {
    let slots = ids.map(|id| state.population.slot_of(id).unwrap());
    let bearings: Vec<Link> = state
        .links()
        .filter(|link| link.kind.is_bearing())
        .cloned()
        .collect();
    let holds_both = |group: &Vec<usize>| {
        let held = || group.iter().flat_map(|&place| bearings[place].slots());
        slots.iter().all(|&slot| held().any(|held| held == slot))
    };
    state.are_family(slots) || links::groups(&bearings, |_| false).iter().any(holds_both)
}

pub fn is_passive(scene: &Arc<Scene>) -> bool {
    let feeds = |action: &ItemAction| match action {
        ItemAction::Grow(_) | ItemAction::Shatter(_) => true,
        ItemAction::Boost(factor) => factor.constant().is_none_or(|factor| factor > 1.0),
        _ => false,
    };
    let has_births = !scene.emitters.is_empty();
    let is_fed = scene.rules.iter().any(|rule| {
        rule.item_actions.iter().any(feeds)
            || !rule.assignments.is_empty()
            || rule.merges
            || rule.spawn().is_some()
    });
    // The energy of attraction is negative, so the sum rises when a body goes.
    let removes = |rule: &Rule| {
        rule.item_actions
            .iter()
            .any(|action| matches!(action, ItemAction::Remove(_)))
    };
    let loses_bodies = scene.rules.iter().any(removes)
        || scene.bodies.iter().any(|body| body.lifetime.is_finite());
    let is_unbound = loses_bodies && !scene.physics.forces.is_empty();
    !has_births
        && !is_fed
        && !is_unbound
        && scene.physics.links.iter().all(|link| link.motor.is_none())
        && scene
            .physics
            .forces
            .iter()
            .all(|force| force.field.is_none())
        && scene
            .arena
            .obstacles
            .iter()
            .all(|obstacle| obstacle.is_static() && obstacle.belt == 0.0)
}

/// Potential energy is counted from the lowest point of the canvas, so a body that is removed takes none away that
/// is negative.
fn energy(body: &Body, motion: &Motion, scene: &Arc<Scene>) -> f64 {
    let size = scene.arena.size;
    let lowest = (body.acceleration.x * size.x).max(0.0) + (body.acceleration.y * size.y).max(0.0);
    let potential = body.mass * (lowest - body.acceleration.dot(motion.position));
    (body.kinetic_energy(motion) + potential).max(0.0)
}

pub fn energies(state: &State) -> f64 {
    let of_body = |(slot, _)| {
        energy(
            state.population.body(slot),
            &state.motion(slot),
            &state.scene,
        ) + state.stored_energy(slot)
    };
    state.population.living().map(of_body).sum()
}

/// Whether nothing in a passive scene has taken energy out so far.
fn is_conservative(state: &State) -> bool {
    let scene = &state.scene;
    let arena = &scene.arena;
    let mut surfaces = arena
        .walls
        .iter()
        .flatten()
        .chain(arena.obstacles.iter().map(|obstacle| &obstacle.surface));
    let is_slowed = |rule: &Rule| {
        rule.item_actions
            .iter()
            .any(|action| matches!(action, ItemAction::Boost(_)))
    };
    scene.physics.solver != SolverKind::Grains
        && !scene.has_mechanics()
        && !scene.rules.iter().any(is_slowed)
        && arena.open_sides().next().is_none()
        && state.bodies().count() == scene.bodies.len()
        && scene
            .bodies
            .iter()
            .all(|body| (body.restitution, body.friction, body.drag) == (1.0, 0.0, 0.0))
        && surfaces.all(|surface| surface.restitution == 1.0 && surface.slip == 1.0)
}

fn has_true_energy(state: &State, first: f64) -> Outcome {
    let tolerance = match state.scene.physics.solver {
        SolverKind::Exact if state.scene.has_mechanics() => 1e-3,
        SolverKind::Exact => 1e-9,
        SolverKind::Rigid if state.scene.has_mechanics() => 5e-3,
        SolverKind::Rigid => 1e-4,
        SolverKind::Grains => 0.02,
    };
    let now = energies(state);
    // Attraction makes energies negative, so there the measure is the energy of motion too.
    let in_play = if state.scene.physics.forces.is_empty() {
        first
    } else {
        first.abs()
            + state
                .bodies()
                .map(|seen| seen.body.kinetic_energy(&seen.motion))
                .sum::<f64>()
    };
    let hops: f64 = state
        .bodies()
        .map(|seen| seen.body.mass * seen.body.acceleration.length() * HOP)
        .sum();
    let allowed = in_play * tolerance + hops + 1e-6;
    let is_lost = now < first - allowed && is_conservative(state);
    ensure(now <= first + allowed && !is_lost, || {
        format!("energy: {} times the first", now / first)
    })
}
