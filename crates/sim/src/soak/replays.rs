//! A run that is answered from a replay shows what a simulated one does.

use carom_model::Scene;
use carom_scene::{LoadOptions, Source, load};

use super::scenes;
use crate::log::Record;
use crate::prepass::Prepass;
use crate::world::World;

/// `stop` calls for a first run.
const RULES: &str =
    "[[rule]]\nwith = 'wall'\nplay = 'C4'\n[[rule]]\non = 'time'\nat = 0.9\nstop = 0.1\n";

fn stopped_scenes() -> impl Iterator<Item = (i64, std::sync::Arc<Scene>)> {
    super::seeds().step_by(5).filter_map(|seed| {
        let text = if seed % 3 == 0 {
            scenes::random_grains(seed)
        } else {
            scenes::random(seed)
        };
        let source = Source::from_text(&(text + RULES));
        Some((seed, load(&source, &LoadOptions::default()).scene.ok()?))
    })
}

/// All that a render takes from a world, to the last bit.
fn seen_at(world: &mut World, clip: f64) -> String {
    world.advance_clip(clip).unwrap();
    let cues = world.take_cues();
    let bodies: Vec<_> = world
        .state()
        .bodies()
        .map(|seen| (seen.id, seen.body.radius, seen.motion))
        .collect();
    format!("{bodies:?} {cues:?} {:?}", world.warnings())
}

#[test]
fn frames_are_replayed_and_other_times_simulated() {
    let record = Record {
        visuals: true,
        cues: true,
        ..Record::default()
    };
    let mut replayed_scenes = 0;
    for (seed, scene) in stopped_scenes() {
        let prepass = Prepass::new(&scene, None).unwrap();
        let mut replayed = prepass.world(record);
        let mut simulated = World::simulated(&scene, record);
        for frame in [0.0, 1.0, 2.0, 20.0, 21.0, 40.0] {
            let clip = scene.clock.time(frame);
            assert!(
                seen_at(&mut replayed, clip) == seen_at(&mut simulated, clip),
                "seed {seed}, frame {frame}"
            );
        }
        replayed_scenes += usize::from(replayed.state().solver.effort() == 0);
        for frame in [41.5, 45.0] {
            let clip = scene.clock.time(frame);
            assert!(
                seen_at(&mut replayed, clip) == seen_at(&mut simulated, clip),
                "seed {seed}, frame {frame}"
            );
        }
        assert_eq!(
            replayed.state().solver.effort(),
            simulated.state().solver.effort()
        );
    }
    // A few have too many contacts to keep.
    assert!(
        10 * replayed_scenes >= 9 * stopped_scenes().count(),
        "{replayed_scenes}"
    );
}
