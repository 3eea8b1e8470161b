//! `carom gallery`.

use clap::Args;
use serde_json::json;
use std::path::PathBuf;

use carom_base::error::{Result, counted, printable};
use carom_base::geom::Vec2;
use carom_encode::format_size;
use carom_scene as scene;
use carom_scene::Source;

use super::check::contents;
use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::inputs::{Jobs, Overrides, parse_scale};
use crate::disk::{SceneFile, files};
use crate::pages::gallery::{self, Card};
use crate::pages::{self};
use crate::pipeline::{Animation, FrameSeeker, Job, Options, Output, Selection};

/// What keeps the page light unless `--scale` and `--frames` say otherwise: px, px² and seconds.
const MAX_SIDE: f64 = 600.0;
const MAX_AREA: f64 = 160_000.0;
const MAX_SECONDS: f64 = 8.0;
/// A paused animation shows its middle, or this far into it.
const STILL_SECONDS: f64 = 3.0;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  carom gallery scenes\n  carom gallery a.toml b.toml -o public --scale 1 --frames 0-"
)]
pub struct Gallery {
    /// Scene files, or folders of them
    #[arg(required = true, value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// The folder for index.html and the animations
    #[arg(long, short, value_name = "DIR", default_value = "output/gallery")]
    output: PathBuf,
    /// The heading of the page
    #[arg(long, value_name = "TEXT", default_value = "carom gallery")]
    title: String,
    /// Draw at this many times the size [default: large scenes are shrunk]
    #[arg(long, value_name = "S", value_parser = parse_scale)]
    scale: Option<f64>,
    /// Only these frames: A-B, A-, N or last [default: the first 8 seconds]
    #[arg(long, value_name = "RANGE")]
    frames: Option<Selection>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    overrides: Overrides,
}

impl Gallery {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let page = pages::place_for(pages::GALLERY, &self.output)?;
        let scenes = SceneFile::find(&self.scenes)?;
        SceneFile::check_distinct(&scenes)?;
        let sources = scenes.iter().map(SceneFile::read).collect::<Vec<_>>();
        // A name that is mistyped is no broken scene.
        if let Some((_, Err(error))) = scenes
            .iter()
            .zip(&sources)
            .find(|(file, _)| !file.is_stdin() && !file.path.exists())
        {
            return Err(error.clone());
        }
        let earlier = gallery::animations_of(&page);
        let pool = self.jobs.pool()?;
        let mut cards = Vec::new();
        let mut bytes = 0;
        let mut exit = Exit::Done;
        for (file, source) in scenes.iter().zip(sources) {
            let mut card = Card::new(
                file.title(),
                source.as_ref().map_or("", |source| &source.text),
            );
            match source
                .and_then(|source| pool.install(|| self.animate(&source, &mut card, console)))
            {
                Ok(written) => bytes += written,
                Err(error) => {
                    exit = exit.max(console.fail(&error));
                    card.error = Some(error.to_string());
                }
            }
            cards.push(card);
        }
        let values = json!({ "title": self.title, "flags": self.overrides.options(None).flags().trim(), "scenes": cards });
        bytes += files::write(&page, pages::render(pages::GALLERY, &values).as_bytes())?;
        gallery::remove_stale(&self.output, earlier, &gallery::animations_of(&page))?;
        console.result(&format!(
            "{}: {}, {}",
            printable(page.display()),
            counted(scenes.len(), "scene", "scenes"),
            format_size(bytes)
        ))?;
        Ok(exit)
    }

    /// Writes a scene's animation, and fills in its card. Returns the size of the file.
    fn animate(&self, source: &Source, card: &mut Card, console: &Console) -> Result<u64> {
        let animation =
            Animation::new(scene::load(source, &self.overrides.options(self.scale)).scene?);
        let scene = &animation.scene;
        console.report(&scene.report.warnings);
        let length = animation.prepass()?.frames;
        let size = scene.canvas.size;
        let fps = scene.clock.fps;
        let scale = self.scale.unwrap_or_else(|| light_scale(scene.canvas.view));
        let frames = self
            .frames
            .unwrap_or(Selection::Range(0, Some((MAX_SECONDS * fps).ceil() as u32)))
            .within(length);
        let shown = frames.resolve(&scene.name, length)?;
        let pictures = animation.frame_source(scale)?;
        let (width, height) = pictures.view.size;

        let name = format!("{}.gif", card.name);
        let job = Job::new(
            &animation,
            vec![Output::gif(self.output.join(&name))],
            &Options {
                scale,
                frames,
                ..Options::default()
            },
        )?;
        let progress = console.progress(&card.name, "frames");
        let still_frame = shown.start + (shown.len() as u32 / 2).min((STILL_SECONDS * fps) as u32);
        let (reports, still) = rayon::join(
            || job.run(&|done, total| progress.set(done, total)),
            || FrameSeeker::new(pictures).frame(still_frame),
        );
        drop(progress);
        let bytes = reports?.iter().map(|report| report.written.bytes).sum();
        card.show(&name, &still?);

        let notes = [
            (scale != 1.0).then(|| {
                format!(
                    "{} to {width}×{height}",
                    if scale < 1.0 { "shrunk" } else { "enlarged" }
                )
            }),
            (shown != (0..length)).then(|| {
                format!(
                    "cut to frames {} to {} of {length}",
                    shown.start,
                    shown.end - 1
                )
            }),
        ];
        card.note = notes
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" and ");
        if !card.note.is_empty() {
            console.aside(&format!("note: {} is {}", printable(&card.name), card.note));
        }
        card.facts = vec![
            format!("{}×{}", size.x, size.y),
            format!("{} at {fps} fps", counted(length, "frame", "frames")),
            contents(scene),
            format!("{} solver", scene.physics.solver.name()),
            format!("seed {}", scene.seed),
        ];
        Ok(bytes)
    }
}

fn light_scale(size: Vec2) -> f64 {
    let scale = (MAX_SIDE / size.x.max(size.y)).min((MAX_AREA / (size.x * size.y)).sqrt());
    // A scene that is only a little too large is better left crisp.
    if scale > 0.8 { 1.0 } else { scale }
}
