//! What a player is told of a scene.

use carom_base::geom::Vec2;
use carom_model::{Dimension, Scene};
use serde_json::{Value, json};

use super::motion::Motion;
use super::progress::Progress;

/// The page's `Scene`.
pub fn facts(scene: &Scene, progress: &Progress, motion: Option<&Motion>) -> Value {
    let recorded = motion.map_or(0, |motion| {
        motion.last_frame().clamp(0, scene.clock.frames.into())
    });
    let warnings = scene.report.warnings.iter().chain(&progress.warnings);
    let warnings: Vec<String> = warnings.map(|warning| warning.render(false)).collect();
    let units = &scene.units;
    let time_unit = if scene.clock.second == 1.0 {
        "s"
    } else {
        "frame"
    };
    let pixel = units.pair_to_scene(Dimension::OFFSET, Vec2::splat(1.0));
    json!({
        "frames": progress.frames,
        "ready": progress.ready,
        "recorded": recorded,
        "failure": progress.failure,
        "fps": scene.clock.fps,
        "width": scene.canvas.view.x,
        "height": scene.canvas.view.y,
        "seed": scene.seed.to_string(),
        "solver": (!scene.is_film()).then(|| scene.physics.solver.name()),
        "shots": Vec::from_iter(scene.shots.iter().map(|shot| json!({ "name": shot.name, "start": shot.frames.start }))),
        "speedUnit": format!("{}/{time_unit}", units.length_name),
        "origin": [units.origin.x, units.origin.y],
        "pixel": [pixel.x, pixel.y],
        "hasSound": scene.has_sound(),
        "warnings": warnings.join("\n\n"),
    "runWarnings": warnings[scene.report.warnings.len()..].join("\n\n"),
    })
}
