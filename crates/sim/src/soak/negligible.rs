//! A change too small to matter makes no difference that matters.
//!
//! A trace of friction or drag, or a block far away, moves a random scene from the exact solver to the rigid one. Its
//! first hits must stay the same. After those, chaos parts the two runs, and they must still agree in energy and in
//! their rate of hits. No scene is excused for a warning.

use std::sync::Arc;

use carom_model::{Scene, SolverKind};
use carom_scene::{LoadOptions, Source, load};

use super::{invariants, linked_scenes, scenes};
use crate::log::{Event, EventKind, Record};
use crate::world::World;

/// So many first hits are compared, to within this time and this distance.
const FIRST_HITS: usize = 4;
const TIME_TOLERANCE: f64 = 1e-3;
const PLACE_TOLERANCE: f64 = 0.5;
const RATTLE_TIME: f64 = 1e-4;
/// A scene is followed to the frame in which it passes this many hits. A jam has millions, and would take most of the time.
const MOST_HITS: usize = 10_000;
/// Slower contacts than this are left out, px/s. One solver may call them hits, and the other rest.
const LEAST_SPEED: f64 = 60.0;

/// Lines for `[world]`. With the empty one, the scene gets the block.
const CHANGES: [&str; 3] = ["friction = 1e-6\n", "drag = 1e-6\n", ""];
const FAR_BLOCK: &str = "[[block]]\nstream = 'far'\nfixed = true\nsize = 0.2\nposition = [0.1, 0.1]\ncollisions = 'pass'\nmass = 1e-9\n";

struct Run {
    hits: Vec<Event>,
    /// When two hits first come at once, or the run ends. How many hits a rattle counts as is for each solver to say.
    rattle: f64,
    /// The energy at the first frame, and at the last.
    energies: [f64; 2],
    has_pinch: bool,
}

impl Run {
    fn of(world: &World, first_energy: f64, mut hits: Vec<Event>) -> Run {
        let rattle = hits
            .windows(2)
            .find(|pair| pair[1].time - pair[0].time < RATTLE_TIME)
            .map_or(f64::INFINITY, |pair| pair[0].time);
        hits.retain(|event| event.speed > Some(LEAST_SPEED));
        Run {
            hits,
            rattle: rattle.min(world.state().time),
            energies: [first_energy, invariants::energies(world.state())],
            has_pinch: !world.warnings().is_empty(),
        }
    }
}

/// Steps the two side by side, and holds the second to the invariants. `None` if the exact solver meets its budget, as it
/// may in a heap.
fn run_both(
    exact_scene: &Arc<Scene>,
    rigid_scene: &Arc<Scene>,
) -> Result<Option<[Run; 2]>, String> {
    let record = Record {
        events: true,
        is_brief: true,
        ..Record::default()
    };
    let [mut exact, mut rigid] =
        [exact_scene, rigid_scene].map(|scene| World::simulated(scene, record));
    for world in [&mut exact, &mut rigid] {
        world
            .advance_to_frame(0)
            .map_err(|error| error.to_string())?;
    }
    let first_energies = [&exact, &rigid].map(|world| invariants::energies(world.state()));
    let mut hits = [Vec::new(), Vec::new()];
    let mut has_stalled = false;
    invariants::check_while(rigid_scene, &mut rigid, |rigid, frame| {
        has_stalled = exact.advance_to_frame(frame).is_err();
        for (hits, world) in hits.iter_mut().zip([&mut exact, rigid]) {
            hits.extend(
                world
                    .take_events()
                    .into_iter()
                    .filter(|event| event.kind == EventKind::Hit),
            );
        }
        !has_stalled && hits.iter().all(|hits| hits.len() < MOST_HITS)
    })?;
    let [exact_hits, rigid_hits] = hits;
    Ok((!has_stalled).then(|| {
        [
            Run::of(&exact, first_energies[0], exact_hits),
            Run::of(&rigid, first_energies[1], rigid_hits),
        ]
    }))
}

fn loaded(text: &str) -> Option<Arc<Scene>> {
    load(&Source::from_text(text), &LoadOptions::default())
        .scene
        .ok()
}

/// Whether each of the first hits of one run is in the other.
fn has_first_hits(of: &Run, within: &Run) -> Result<(), String> {
    let end = of.rattle.min(within.rattle) - TIME_TOLERANCE;
    for hit in of
        .hits
        .iter()
        .take(FIRST_HITS)
        .filter(|hit| hit.speed > Some(1.1 * LEAST_SPEED) && hit.time < end)
    {
        let is_same = |other: &Event| {
            (other.time - hit.time).abs() < TIME_TOLERANCE
                && (other.position - hit.position).length() < PLACE_TOLERANCE
        };
        if !within.hits.iter().any(is_same) {
            return Err(format!("only one solver has {hit:?}"));
        }
    }
    Ok(())
}

/// Whether a scene can lose no energy, and no body.
fn is_elastic(text: &str) -> bool {
    [
        "restitution",
        "slip",
        "open",
        "lifetime",
        "remove",
        "boost",
        "damping",
        "breaks",
        "rope",
    ]
    .iter()
    .all(|key| !text.contains(key))
}

/// Sums over all the scenes, under the exact solver and under the rigid one.
#[derive(Default)]
struct Totals {
    scenes: usize,
    /// Each scene's hits, and its last energy, as shares of the sum of the two runs.
    hits: [f64; 2],
    energies: [f64; 2],
}

impl Totals {
    fn add(&mut self, runs: [&Run; 2], counts_hits: bool) {
        self.scenes += 1;
        let hits = runs.map(|run| run.hits.len() as f64 + 1.0);
        let energies = runs.map(|run| run.energies[1].abs() + 0.01 * run.energies[0].abs() + 1.0);
        for which in 0..2 {
            if counts_hits {
                self.hits[which] += hits[which] / (hits[0] + hits[1]);
            }
            self.energies[which] += energies[which] / (energies[0] + energies[1]);
        }
    }
}

fn compare(text: &str, changed: &str, totals: &mut Totals) -> Result<(), String> {
    let Some((exact_scene, rigid_scene)) = loaded(text).zip(loaded(changed)) else {
        return Ok(());
    };
    assert_eq!(rigid_scene.physics.solver, SolverKind::Rigid);
    let Some([exact, rigid]) = run_both(&exact_scene, &rigid_scene)? else {
        return Ok(());
    };
    // A blow that runs through balls which then stay together is many hits under the exact solver, and one under the rigid one.
    totals.add([&exact, &rigid], !text.contains("restitution = 0\n"));
    // Where a body has no room, each solver lets it through at an instant of its own. And ropes that snap at
    // one instant do so in turn under the exact solver, but together under the rigid one.
    if !exact.has_pinch && !rigid.has_pinch && !text.contains("rope") {
        has_first_hits(&exact, &rigid)?;
        has_first_hits(&rigid, &exact)?;
    }
    if invariants::is_passive(&exact_scene) && is_elastic(text) {
        // A friction of μ truly takes up to 4μ of a body's energy at each hit.
        let rubbed_off = 4e-6 * rigid.hits.len() as f64 / exact_scene.bodies.len().max(1) as f64;
        let tolerance = rubbed_off
            + if exact_scene.has_mechanics() {
                0.01
            } else {
                1e-4
            };
        let scale = exact.energies[0].abs().max(exact.energies[1].abs()) + 1.0;
        let difference = (rigid.energies[1] - exact.energies[1]) / scale;
        if difference.abs() > tolerance {
            return Err(format!("the energy differs by {difference}"));
        }
    }
    Ok(())
}

#[test]
fn a_trace_of_friction_or_drag_or_a_far_block_changes_nothing_that_matters() {
    let mut totals = Totals::default();
    let mut failures = 0;
    for seed in super::seeds() {
        let text = if seed % 4 == 3 {
            linked_scenes::random_exact(seed)
        } else {
            scenes::random_exact(seed)
        };
        // Rules on births and ages would fire for the block too. And it would take an id from a body that is born later, on
        // which that body's random values depend.
        let suits_block = ["on = 'birth'", "on = 'age'", "rate", "spawn"]
            .iter()
            .all(|key| !text.contains(key));
        let change = CHANGES[seed as usize % if suits_block { 3 } else { 2 }];
        let changed = text.replace("solver = 'exact'\n", change)
            + if change.is_empty() { FAR_BLOCK } else { "" };
        if let Err(fault) = compare(&text, &changed, &mut totals) {
            println!("--- seed {seed}: {fault}\n{changed}");
            failures += 1;
        }
    }
    let ratios = [totals.hits, totals.energies].map(|[exact, rigid]| rigid / exact);
    println!(
        "{} scenes: the rigid solver has {:.4} times the hits and {:.4} times the energy",
        totals.scenes, ratios[0], ratios[1]
    );
    assert_eq!(failures, 0);
    assert!(totals.scenes * 10 >= 8 * super::seeds().count());
    // Chaos scatters the ratios by about 0.3 / √n.
    let bound = 0.01 + 0.9 / (totals.scenes as f64).sqrt();
    assert!(ratios.iter().all(|ratio| (ratio - 1.0).abs() < bound));
}
