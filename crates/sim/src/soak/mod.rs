//! Random scenes of all features together, held to what must always be true.
//!
//! `SOAK=0..20000 cargo test -p carom-sim soak` runs more of them. A failure prints its scene.

mod dice;
mod invariants;
mod linked_scenes;
mod negligible;
mod replays;
mod scenes;
mod shaped_scenes;

use std::ops::Range;

use carom_scene::{LoadOptions, Source, load};

const SEEDS: Range<i64> = 0..300;

fn seeds() -> Range<i64> {
    let Ok(text) = std::env::var("SOAK") else {
        return SEEDS;
    };
    let (first, end) = text.split_once("..").expect("SOAK is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn random_scenes_keep_the_invariants() {
    soak(scenes::random, 1);
}

#[test]
fn random_scenes_of_grains_keep_the_invariants() {
    soak(scenes::random_grains, 1);
}

#[test]
fn random_scenes_with_links_and_forces_keep_the_invariants() {
    soak(linked_scenes::random, 3);
}

#[test]
fn random_scenes_of_shapes_and_machines_keep_the_invariants() {
    soak(shaped_scenes::random, 3);
}

#[test]
fn random_scenes_in_a_box_that_wraps_keep_the_invariants() {
    soak(wrapped, 3);
}

/// Any of the other scenes. It does not wrap where things fall, since they would never stop gaining speed.
fn wrapped(seed: i64) -> String {
    let writers = [
        scenes::random,
        scenes::random,
        linked_scenes::random,
        shaped_scenes::random,
    ];
    let text = writers[seed as usize / 3 % writers.len()](seed).replace("[400, -700]", "-700");
    let axes = if text.contains("gravity") {
        "'x'"
    } else {
        "true"
    };
    let (before, walls) = text.split_once("[walls]\n").unwrap_or((&text, ""));
    format!("{before}[walls]\nwrap = {axes}\n{walls}")
}

/// Takes every `step`th seed.
fn soak(random_scene: fn(i64) -> String, step: usize) {
    let mut failures = 0;
    let mut refused = 0;
    let mut excused = 0;
    let mut conservative = 0;
    for seed in seeds().step_by(step) {
        let text = random_scene(seed);
        let source = Source::from_text(&text);
        let loaded = load(&source, &LoadOptions::default());
        let Ok(scene) = loaded.scene else {
            refused += 1;
            continue;
        };
        match invariants::check(&scene) {
            Ok(checked) => {
                excused += usize::from(checked.is_excused);
                conservative += usize::from(checked.is_conservative);
            }
            Err(fault) => {
                println!("--- seed {seed}: {fault}\n{text}");
                failures += 1;
            }
        }
    }
    let count = seeds().step_by(step).count();
    println!(
        "{count} scenes: {refused} refused, {excused} excused by a warning, {conservative} held to their energy"
    );
    assert_eq!(failures, 0);
    // Some have no room for their bodies.
    assert!(refused * 10 <= count);
    assert!(excused * 4 <= count);
}
