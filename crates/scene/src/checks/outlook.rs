//! Warns, before a run, that it will be slow or cannot be trusted.

use carom_model::{Body, KICKS_PER_SECOND, STEPS_PER_SECOND, Scene, SolverKind};

use crate::keys::{SolverNeeds, WorldKeys};
use crate::syntax::{Node, Problems};
use carom_base::error::short;
use carom_base::span::Span;

/// The greatest ratio of masses that a contact of grains holds at a precision of 1. Stiffness grows with its square.
const GRAIN_MASS_RATIO: f64 = 200.0;
/// A scene is slow if one core is expected to take this long over its motion, seconds.
const SLOW: f64 = 120.0;
/// A heap of more balls than this keeps a user waiting under the exact solver.
const SLOW_HEAP: u64 = 32;
/// What one core does in a second: steps of one body under the rigid solver, collisions under the exact one, and
/// steps of one grain.
const BODY_STEPS_PER_SECOND: f64 = 5e5;
const COLLISIONS_PER_SECOND: f64 = 1e6;
const GRAIN_STEPS_PER_SECOND: f64 = 4e6;
/// The same for kicks of one body, and for the pulls between two.
const BODY_KICKS_PER_SECOND: f64 = 3e6;
const PULLS_PER_SECOND: f64 = 3e8;
const PAIRS_PER_SECOND: f64 = 1e7;

/// `table_node` finds a table of bodies in the file.
pub fn warn_of_mass_ratio<'a>(
    scene: &Scene,
    table_node: impl FnOnce(usize) -> Option<&'a Node<'a>>,
    problems: &mut Problems,
) {
    if scene.physics.solver != SolverKind::Grains {
        return;
    }
    let solid = || {
        scene
            .typical_bodies()
            .enumerate()
            .filter(|(_, body)| !body.passes && !body.is_fixed)
    };
    let by_mass = |a: &(usize, &Body), b: &(usize, &Body)| a.1.mass.total_cmp(&b.1.mass);
    let Some((heavy, light)) = solid().max_by(by_mass).zip(solid().min_by(by_mass)) else {
        return;
    };
    let ratio = heavy.1.mass / light.1.mass;
    if ratio <= GRAIN_MASS_RATIO * f64::from(scene.physics.precision * scene.physics.precision) {
        return;
    }
    let name = |id: usize| {
        if id < scene.bodies.len() {
            format!("body {id}")
        } else {
            "a body that is born later".to_owned()
        }
    };
    let node = table_node(heavy.1.table as usize)
        .map(|table| table.get_ref().get("mass").unwrap_or(table));
    let span = node.map_or(Span::NONE, |node| node.span());
    problems.warn(
        span,
        format!(
            "{} is {} times as heavy as {}, and can sink into it under the grain solver",
            name(heavy.0),
            short(ratio.round()),
            name(light.0)
        ),
        "remove `solver`, so that the rigid solver takes it",
    );
}

pub fn warn_of_slowness(
    scene: &Scene,
    world: &WorldKeys,
    needs: &SolverNeeds,
    problems: &mut Problems,
) {
    if scene.physics.solver == SolverKind::Exact && !scene.has_mechanics() {
        problems.no_effect(
            world.precision.span,
            "precision",
            "the exact solver takes no steps",
        );
    }
    if scene.physics.solver == SolverKind::Exact
        && needs.bouncing > SLOW_HEAP
        && let Some(reason) = needs.lasting_contacts(scene)
    {
        let message = format!("this scene will be slow: {reason} under the exact solver");
        return problems.warn(
            world.solver.span,
            message,
            "remove `solver`, so that carom chooses a quicker one; or lower `count`",
        );
    }
    // A scene that stops may be over at any time.
    if scene.can_stop() {
        return;
    }
    let (seconds, hint) = match scene.physics.solver {
        SolverKind::Exact if scene.has_mechanics() => (
            kick_seconds(scene) + expected_collisions(scene) / COLLISIONS_PER_SECOND,
            "links and forces are worked out 2,000 times a second: lower `count`, `duration` or `precision`",
        ),
        SolverKind::Exact => (
            expected_collisions(scene) / COLLISIONS_PER_SECOND,
            "lower `count`, `speed`, `radius` or `duration`, or write `collisions = \"pass\"`",
        ),
        SolverKind::Grains => (
            body_steps(scene) / GRAIN_STEPS_PER_SECOND,
            "lower `count`, `duration` or `precision`",
        ),
        SolverKind::Rigid if scene.physics.precision > 1 => (
            body_steps(scene) / BODY_STEPS_PER_SECOND,
            "lower `precision`, `count` or `duration`",
        ),
        SolverKind::Rigid => (
            body_steps(scene) / BODY_STEPS_PER_SECOND,
            "lower `count` or `duration`",
        ),
    };
    if seconds > SLOW {
        let message = format!(
            "this scene will be slow: its motion may take {:.0} minutes",
            seconds / 60.0
        );
        problems.warn(world.precision.span, message, hint);
    }
}

/// The sum over the bodies of the steps that each lives through. Those that rules spawn are left out.
fn body_steps(scene: &Scene) -> f64 {
    let end = scene.clock.end;
    let mut lives: f64 = scene.bodies.iter().map(|body| body.lifetime.min(end)).sum();
    for emitter in &scene.emitters {
        let table = &scene.body_tables[emitter.table];
        let Some(first) = &table.first else {
            continue;
        };
        let time_left = (end - emitter.start).max(0.0);
        let born = f64::from(table.count).min(emitter.rate * time_left);
        let mean_life = time_left - born / emitter.rate / 2.0;
        lives += born * mean_life.min(first.lifetime);
    }
    lives / scene.clock.second * STEPS_PER_SECOND * f64::from(scene.physics.precision)
}

/// For the bodies at time 0, taken as a gas that fills the canvas.
fn expected_collisions(scene: &Scene) -> f64 {
    let size = scene.canvas.size;
    if scene.arena.open_sides().next().is_some() {
        return 0.0;
    }
    let solid = || scene.bodies.iter().filter(|body| !body.passes);
    // A ball meets those whose centres lie within a diameter of its path.
    let widths: f64 = solid().map(|body| 4.0 * body.radius).sum();
    let travel = |body: &Body| body.start.velocity.length() * body.lifetime.min(scene.clock.end);
    let mean_free_path = size.x * size.y / widths / std::f64::consts::SQRT_2;
    let pairs = solid().map(travel).sum::<f64>() / mean_free_path / 2.0;
    let walls = scene.bodies.iter().map(travel).sum::<f64>() / size.x.min(size.y);
    pairs + walls
}

/// For the bodies at time 0.
fn kick_seconds(scene: &Scene) -> f64 {
    let count = |is_counted: &dyn Fn(&Body) -> bool| {
        scene.bodies.iter().filter(|body| is_counted(body)).count() as f64
    };
    let linked: u64 = scene.physics.links.iter().map(|link| link.count).sum();
    let mut one_kick = linked as f64 / BODY_KICKS_PER_SECOND;
    for force in &scene.physics.forces {
        let feeling = count(&|body| force.acts_on(body.table_id()));
        // With a tree, a body is pulled by about this many others or groups.
        let pulling = count(&|body| force.pulls_toward(body.table_id())).min(500.0);
        one_kick += feeling * (1.0 / BODY_KICKS_PER_SECOND + pulling / PULLS_PER_SECOND);
        if let Some(pair) = &force.pair {
            let others = count(&|body| pair.has_other(body.table_id()));
            let size = scene.arena.size;
            let share =
                (std::f64::consts::PI * pair.range * pair.range / (size.x * size.y)).min(1.0);
            one_kick += feeling * others * share / 2.0 / PAIRS_PER_SECOND;
        }
    }
    one_kick * scene.clock.end / scene.clock.second
        * KICKS_PER_SECOND
        * f64::from(scene.physics.precision)
}
