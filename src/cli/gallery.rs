//! `carom gallery`.

use clap::Args;
use serde_json::{Value as Json, json};
use std::path::PathBuf;

use super::check::contents;
use super::console::Console;
use super::exit::Exit;
use super::inputs::{Input, Jobs, Overrides, parse_scale};
use crate::encode::{files, format_size};
use crate::error::{Result, counted, printable};
use crate::pages;
use crate::pipeline::{Job, Options, Output, Selection};
use crate::scene::SceneFile;

/// What keeps the page light unless `--scale` and `--frames` say otherwise: px, seconds and bytes of source.
const MAX_SIDE: f64 = 600.0;
const MAX_AREA: f64 = 160_000.0;
const MAX_SECONDS: f64 = 8.0;
const MAX_SOURCE: usize = 20_000;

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
        let inputs = self.overrides.load_all(&self.scenes, self.scale, console)?;
        SceneFile::check_distinct(
            &inputs
                .iter()
                .map(|input| input.file.clone())
                .collect::<Vec<_>>(),
        )?;
        let planned = inputs
            .iter()
            .map(|input| self.plan(input))
            .collect::<Result<Vec<_>>>()?;
        let pool = self.jobs.pool()?;
        let mut cards = Vec::new();
        let mut bytes = 0;
        for (input, (job, card)) in inputs.iter().zip(planned) {
            let progress = console.progress(&input.file.title(), "frames");
            bytes += pool
                .install(|| job.run(&|done, total| progress.set(done, total)))?
                .iter()
                .map(|report| report.written.bytes)
                .sum::<u64>();
            drop(progress);
            if let Some(note) = card["note"].as_str().filter(|note| !note.is_empty()) {
                console.aside(&format!(
                    "note: {} is {note}",
                    printable(input.file.title())
                ));
            }
            cards.push(card);
        }

        bytes += files::write(
            &page,
            pages::render(pages::GALLERY, &json!({ "scenes": cards })).as_bytes(),
        )?;
        console.result(&format!(
            "{}: {}, {}",
            printable(page.display()),
            counted(inputs.len(), "scene", "scenes"),
            format_size(bytes)
        ))?;
        Ok(Exit::Done)
    }

    /// A scene's animation, and what the page says of it.
    fn plan<'a>(&self, input: &'a Input) -> Result<(Job<'a>, Json)> {
        let scene = &input.animation.scene;
        let length = input.animation.prepass()?.frames;
        let size = scene.canvas.size;
        let fps = scene.clock.fps;
        let scale = self.scale.unwrap_or(
            (MAX_SIDE / size.x.max(size.y))
                .min((MAX_AREA / (size.x * size.y)).sqrt())
                .min(1.0),
        );
        // A scene that is only a little too large is better left crisp.
        let scale = if self.scale.is_none() && scale > 0.8 {
            1.0
        } else {
            scale
        };
        let frames = self.frames.unwrap_or(Selection::Range(
            0,
            Some(length.min((MAX_SECONDS * fps).ceil() as u32)),
        ));
        let shown = frames.resolve(&scene.name, length)?;
        let (width, height) = scene.canvas.picture_size(scale)?;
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
        let name = format!("{}.gif", input.file.title());
        let output = Output::gif(self.output.join(&name));
        let mut source: String = input.text.chars().take(MAX_SOURCE).collect();
        source += if source.len() < input.text.len() {
            "\n… (cut short)"
        } else {
            ""
        };
        let facts = [
            format!("{}×{}", size.x, size.y),
            format!("{} at {fps} fps", counted(length, "frame", "frames")),
            contents(scene),
            format!("{} solver", scene.solver.name()),
            format!("seed {}", scene.seed),
        ];
        let card = json!({
            "name": input.file.title(), "url": url_path(&name), "width": width, "height": height, "facts": facts, "source": source,
            "about": input.text.lines().next().and_then(|line| line.strip_prefix("# ")),
            "note": notes.into_iter().flatten().collect::<Vec<_>>().join(" and "),
        });
        Ok((
            Job::new(
                &input.animation,
                vec![output],
                &Options {
                    scale,
                    frames,
                    ..Options::default()
                },
            )?,
            card,
        ))
    }
}

fn url_path(path: &str) -> String {
    let escape = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    path.bytes().map(escape).collect()
}
