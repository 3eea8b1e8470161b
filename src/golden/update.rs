//! Writes a scene's golden.

use carom_base::error::Result;
use carom_encode::png;
use carom_model::Scene;
use carom_physics::ContactTarget;
use carom_play::FrameSource;
use carom_play::hashing::{Hashes, Hashing, Snapshot};
use carom_sim::{Event, EventKind, Record};

use super::pixels::{Tolerance, difference};
use super::stored::format2::{self, EventSummary};
use super::stored::manifest::{Manifest, Origin, plain_text};
use super::stored::store::Golden;
use super::tested::TestedScene;
use crate::disk::{SceneFile, files};

/// `frames` are the scene's hashes, by [`Hashing::CURRENT`].
pub fn update(
    golden: &Golden,
    file: &SceneFile,
    tested: &TestedScene,
    frames: Vec<Hashes>,
) -> Result<()> {
    let source = tested.frames(Hashing::CURRENT)?;
    let pictures = tested.kept_frames()?;
    let mut prepared = Vec::new();
    let draw = || {
        source.visit(&pictures, |frame| {
            let is_there = golden
                .picture(frame.number)
                .is_ok_and(|old| difference(&old, frame, Tolerance::default()).is_none());
            if !is_there {
                prepared.push(files::prepare(
                    &golden.picture_path(frame.number),
                    &png::compact(frame),
                )?);
            }
            Ok(())
        })
    };
    let (drawn, followed) = rayon::join(draw, || follow(source));
    drawn?;
    let (events, states) = followed?;
    let origin = Origin {
        text: plain_text(&tested.source.text),
        seed: tested.options.seed,
        settings: tested.options.settings.clone(),
        scale: source.view.scale,
        fps: source.scene.clock.fps,
        files: tested.files(),
        states,
    };
    let manifest = Manifest {
        carom: carom_base::version::VERSION.to_owned(),
        size: source.view.size,
        pictures,
        frames,
        hashing: Hashing::CURRENT,
        origin: None,
    };
    files::make_folder(&golden.folder)?;
    golden.save(
        prepared,
        format2::files(&manifest, &origin, events, golden.way_to(file)),
        &manifest.pictures,
    )
}

/// What happens in the clip, and its states at the start, the quarters and the end.
fn follow(source: FrameSource) -> Result<(EventSummary, Vec<(u32, Snapshot)>)> {
    let last = source.length - 1;
    let mut worlds = source.animation.worlds(Record {
        events: true,
        is_brief: true,
        cues: true,
        ..Record::default()
    });
    let mut events = EventSummary {
        born: source
            .scene
            .shots
            .iter()
            .map(|shot| &*shot.scene)
            .chain([source.scene])
            .map(|scene| scene.bodies.len() as u64)
            .sum(),
        ..EventSummary::default()
    };
    let mut states = Vec::new();
    for frame in 0..=last {
        let world = worlds.at(frame)?;
        events.sounds += world.take_cues().len() as u64;
        for event in world.take_events() {
            note(&mut events, &event, &world.state().scene);
        }
        if (0..=4).any(|quarter| frame == last * quarter / 4) {
            states.push((frame, Snapshot::of(world.state(), Origin::MAX_ITEMS)));
        }
    }
    Ok((events, states))
}

fn note(events: &mut EventSummary, event: &Event, scene: &Scene) {
    match (event.kind, event.other) {
        (EventKind::Hit, _) => events.hits += 1,
        (EventKind::Spawn, _) => events.born += 1,
        (EventKind::Remove, None) => events.removed += 1,
        _ => {}
    }
    let Some(line) = events.first_events.iter_mut().find(|line| line.is_empty()) else {
        return;
    };
    let body = format!("body {}", event.id.unwrap_or_default());
    let other = event.other.map(|other| match other {
        ContactTarget::Body(id) => format!("body {id}"),
        ContactTarget::Wall(side) => format!("the {} wall", side.word()),
        ContactTarget::Obstacle(index) => format!("obstacle {index}"),
    });
    let what = match event.kind {
        EventKind::Hit => format!("{body} hits {}", other.unwrap_or_default()),
        EventKind::Spawn => format!("{body} is born"),
        EventKind::Remove | EventKind::Exit => format!("{} is removed", other.unwrap_or(body)),
    };
    *line = format!(
        "{}: {what}",
        scene.units.spell_time(event.time / scene.clock.second, 3)
    );
}
