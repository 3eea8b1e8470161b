//! `carom gallery`.

use clap::Args;
use serde_json::json;
use std::path::PathBuf;

use carom_base::error::{Result, counted, printable};
use carom_base::geom::Vec2;
use carom_encode::format_size;
use carom_model::Scene;
use carom_play::{Animation, FrameSource};

use super::check::contents;
use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::inputs::{Jobs, Overrides, parse_scale};
use crate::disk::SceneFile;
use crate::disk::files::{self, Prepared};
use crate::pages::gallery::Card;
use crate::pages::gallery_files::{Link, OwnFiles};
use crate::pages::{self};
use crate::pipeline::{Job, Options, Output, Selection};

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
        let earlier = OwnFiles::of(&page);
        let pool = self.jobs.pool()?;
        let mut cards = Vec::new();
        // Nothing takes its place until all is written, so a failure leaves the earlier gallery whole.
        let mut prepared = Vec::new();
        let mut exit = Exit::Done;
        for (file, source) in scenes.iter().zip(sources) {
            let text = source.as_ref().map_or("", |source| &source.text);
            let mut card = Card::new(file.title(), text);
            let options = self.overrides.options(self.scale);
            let loaded = source.and_then(|source| Animation::load(&source, &options));
            if let Ok(Animation { scene, .. }) = &loaded {
                for name in file_names(&card, scene) {
                    earlier.check_replaceable(&self.output.join(name))?;
                }
            }
            match loaded
                .and_then(|animation| pool.install(|| self.animate(animation, &mut card, console)))
            {
                Ok(written) => prepared.extend(written),
                Err(error) if error.is_of_file_system() => return Err(error),
                Err(error) => {
                    exit = exit.max(console.fail(&error));
                    card.error = Some(error.to_string());
                }
            }
            cards.push(card);
        }
        let values = json!({ "title": self.title, "flags": self.overrides.options(None).flags().trim(), "scenes": cards });
        files::remove_leftovers_of(&page);
        prepared.push(files::prepare(
            &page,
            pages::render(pages::GALLERY, &values).as_bytes(),
        )?);
        let bytes = prepared
            .into_iter()
            .map(Prepared::commit)
            .sum::<Result<u64>>()?;
        earlier.remove_all_but(&OwnFiles::of(&page), &self.output)?;
        console.result(&format!(
            "{}: {}, {}",
            printable(page.display()),
            counted(scenes.len(), "scene", "scenes"),
            format_size(bytes)
        ))?;
        Ok(exit)
    }

    /// Prepares a scene's animation and its sound, and fills in its card.
    fn animate(
        &self,
        animation: Animation,
        card: &mut Card,
        console: &Console,
    ) -> Result<Vec<Prepared>> {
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
        let pictures = FrameSource::new(&animation, scale)?;
        let (width, height) = pictures.view.size;

        let names = file_names(card, scene);
        let mut prepared = Vec::new();
        let mut outputs = Vec::new();
        for (name, output) in names.iter().zip([Output::gif, Output::wav]) {
            let path = self.output.join(name);
            files::remove_leftovers_of(&path);
            let file = files::prepare(&path, &[])?;
            outputs.push(output(file.path().to_owned()));
            prepared.push(file);
        }
        let job = Job::new(
            &animation,
            outputs,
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
            || pictures.seeker().frame(still_frame),
        );
        drop(progress);
        for report in reports? {
            console.report(&report.written.warnings);
        }
        card.set_still(&still?);
        let mut links = names
            .iter()
            .zip(&prepared)
            .map(|(name, file)| Link::new(name, file.path()));
        card.animation = links.next();
        card.sound = links.next();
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
        ];
        if !scene.is_film() {
            card.facts.extend([
                format!("{} solver", scene.physics.solver.name()),
                format!("seed {}", scene.seed),
            ]);
        }
        Ok(prepared)
    }
}

/// The animation's, and then the sound's if the scene has any.
fn file_names(card: &Card, scene: &Scene) -> Vec<String> {
    let extensions = ["gif"]
        .into_iter()
        .chain(scene.has_sound().then_some("wav"));
    extensions
        .map(|extension| format!("{}.{extension}", card.name))
        .collect()
}

fn light_scale(size: Vec2) -> f64 {
    let scale = (MAX_SIDE / size.x.max(size.y)).min((MAX_AREA / (size.x * size.y)).sqrt());
    // A scene that is only a little too large is better left crisp.
    if scale > 0.8 { 1.0 } else { scale }
}
