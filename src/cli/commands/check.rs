//! `carom check`.

use clap::Args;
use std::path::PathBuf;
use std::sync::Arc;

use carom_base::error::{ErrorKind, Result, counted, printable};
use carom_model::{Scene, Shot};
use carom_sim::warnings_at_start;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::inputs::{Overrides, Strictness};
use crate::disk::SceneFile;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  carom check a.toml\n  carom check scenes --set world.friction=0.3"
)]
pub struct Check {
    /// Scene files, folders of them, or - for standard input
    #[arg(required = true, value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    strictness: Strictness,
    #[command(flatten)]
    overrides: Overrides,
}

impl Check {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let mut exit = Exit::Done;
        for file in SceneFile::find(&self.scenes)? {
            match self
                .overrides
                .load(file, Some(1.0), self.strictness, console)
            {
                Ok(input) => {
                    let scene = &input.animation.scene;
                    if let Err(error) = check_links(scene, self.strictness, console) {
                        exit = exit.max(console.fail(&error));
                        continue;
                    }
                    let most = if scene.can_stop() { "at most " } else { "" };
                    let size = scene.canvas.size;
                    let frames = counted(scene.clock.frames, "frame", "frames");
                    let solver = scene.physics.solver.name();
                    let reason = &scene.report.solver_reason;
                    let facts = format!(
                        "{}×{}, {most}{frames} at {} fps, {}",
                        size.x,
                        size.y,
                        scene.clock.fps,
                        contents(scene)
                    );
                    let view = scene.canvas.view;
                    let facts = if scene.style.camera.is_some() {
                        format!("{facts}, a camera of {}×{}", view.x, view.y)
                    } else {
                        facts
                    };
                    let solver = if scene.is_film() {
                        String::new()
                    } else {
                        format!(", solver: {solver} ({reason})")
                    };
                    console.result(&format!("{}: {facts}{solver}", printable(&scene.name)))?;
                    for Shot {
                        name,
                        frames,
                        scene,
                        ..
                    } in &scene.shots
                    {
                        console.result(&format!(
                            "  {name}: frames {}-{}, {}",
                            frames.start,
                            frames.end - 1,
                            contents(scene)
                        ))?;
                    }
                }
                Err(error) => exit = exit.max(console.fail(&error)),
            }
        }
        Ok(exit)
    }
}

/// Whether links can be met is known only once they are made.
fn check_links(scene: &Arc<Scene>, strictness: Strictness, console: &Console) -> Result<()> {
    for shot in &scene.shots {
        check_links(&shot.scene, strictness, console)?;
    }
    if scene.has_mechanics() {
        strictness.report(&warnings_at_start(scene)?, ErrorKind::Input, console)?;
    }
    Ok(())
}

/// The bodies and obstacles, or the shots, in words.
pub fn contents(scene: &Arc<Scene>) -> String {
    if scene.is_film() {
        return counted(scene.shots.len(), "shot", "shots");
    }
    let emitted: u64 = scene
        .emitters
        .iter()
        .map(|emitter| u64::from(scene.body_tables[emitter.table].count) - emitter.first)
        .sum();
    let mut text = counted(scene.bodies.len() as u64 + emitted, "body", "bodies");
    if scene.rules.iter().any(|rule| rule.spawn().is_some()) {
        text += " and those spawned";
    }
    if !scene.arena.obstacles.is_empty() {
        text += &format!(
            ", {}",
            counted(scene.arena.obstacles.len(), "obstacle", "obstacles")
        );
    }
    text
}
