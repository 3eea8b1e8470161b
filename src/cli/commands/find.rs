//! `carom find`.

use std::path::PathBuf;

use carom_base::error::{Result, counted, printable};
use carom_base::shell::shell_word;
use carom_play::Animation;
use carom_scene::Source;

use crate::cli::console::Console;
use crate::cli::csv::{answer_cell, row, text_cell};
use crate::cli::exit::Exit;
use crate::cli::inputs::{Jobs, Overrides, queries};
use crate::cli::signals;
use crate::disk::SceneFile;
use crate::pipeline::{Findings, Order, Search, Seeds, Sweep, Takes};

use clap::Args;

/// If none of this many takes loads, the scene itself is wrong.
const TRIAL_LOADS: u64 = 32;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  carom find a.toml --seeds 0-9999 --where \"time >= 28 and time <= 32\" --maximize hits\n  carom find a.toml --vary ball.cue.direction=0..90:0.5 --minimize count.reds"
)]
pub struct Find {
    /// A scene file, or - for standard input
    scene: PathBuf,
    /// The seeds to try [default: 0-999; with --vary, the scene's own]
    #[arg(
        long,
        value_name = "A-B",
        conflicts_with = "seed",
        allow_hyphen_values = true
    )]
    seeds: Option<Seeds>,
    /// Try each value of a key, both ends included; several multiply
    #[arg(long, value_name = "KEY=FROM..TO:STEP")]
    vary: Vec<Sweep>,
    /// Keep only the takes for which this formula holds at the last frame
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    filters: Vec<String>,
    /// Sort by this formula, the highest first
    #[arg(
        long,
        value_name = "FORMULA",
        conflicts_with = "minimize",
        allow_hyphen_values = true
    )]
    maximize: Option<String>,
    /// Sort by this formula, the lowest first
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    minimize: Option<String>,
    /// A column for each of these formulas
    #[arg(long, value_name = "FORMULA", num_args = 1..)]
    show: Vec<String>,
    /// How many rows to print; 0 for all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    overrides: Overrides,
}

impl Find {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let file = SceneFile::new(&self.scene);
        let source = file.read()?;
        let takes = self.takes();
        let count = takes.count()?;
        check_scene(&source, &takes, count, console)?;
        let search = Search {
            source: &source,
            takes: &takes,
            filters: self.filters.len(),
            order: match (&self.maximize, &self.minimize) {
                (Some(_), _) => Order::HighestFirst,
                (_, Some(_)) => Order::LowestFirst,
                _ => Order::AsTaken,
            },
            top: if self.top == 0 { usize::MAX } else { self.top },
            is_interrupted: signals::defer_interruption(),
        };
        let progress = console.progress(&source.name, "takes");
        let findings = self
            .jobs
            .pool()?
            .install(|| search.run(count, |done| progress.set(done as u32, count as u32)));
        drop(progress);
        console.data(self.table(&takes, &findings).as_bytes())?;
        summarize(&file, &takes, &findings, console);
        Ok(match findings.qualified {
            _ if findings.tried < count => Exit::Interrupted,
            0 => Exit::Different,
            _ => Exit::Done,
        })
    }

    fn takes(&self) -> Takes {
        let mut options = self.overrides.options(None);
        options
            .queries
            .extend(queries("--where", &self.filters, true));
        options
            .queries
            .extend(queries("--maximize", self.maximize.as_slice(), true));
        options
            .queries
            .extend(queries("--minimize", self.minimize.as_slice(), true));
        options.queries.extend(queries("--show", &self.show, false));
        let tries_seeds = self.vary.is_empty() && options.seed.is_none();
        Takes {
            options,
            seeds: self.seeds.clone().or(tries_seeds.then_some(Seeds::DEFAULT)),
            sweeps: self.vary.clone(),
        }
    }

    fn table(&self, takes: &Takes, findings: &Findings) -> String {
        let keys = self.vary.iter().map(|sweep| &sweep.key);
        let titles = keys
            .chain(&self.maximize)
            .chain(&self.minimize)
            .chain(&self.show)
            .map(|title| text_cell(title));
        let mut table = row(["seed".to_owned()].into_iter().chain(titles));
        for found in findings.rows.values() {
            let cells = [found.seed.to_string()]
                .into_iter()
                .chain(takes.values(found.take).0);
            table += &row(cells.chain(found.answers.iter().map(answer_cell)));
        }
        table
    }
}

/// Prints the warnings of the first take that loads, among some that are spread over all.
fn check_scene(source: &Source, takes: &Takes, count: u64, console: &Console) -> Result<()> {
    let load =
        |take: u64| Animation::load(source, &takes.options(take)).map(|animation| animation.scene);
    let trials = TRIAL_LOADS.min(count);
    let mut others = (1..trials).map(|trial| trial * (count - 1) / (trials - 1));
    let scene = load(0).or_else(|error| others.find_map(|take| load(take).ok()).ok_or(error))?;
    console.report(&scene.report.warnings);
    Ok(())
}

fn summarize(file: &SceneFile, takes: &Takes, findings: &Findings, console: &Console) {
    if let Some((take, error)) = &findings.first_failure {
        let skipped = counted(findings.skipped, "take", "takes");
        console.aside(&format!(
            "skipped {skipped} that could not load or finish; the first is{}:\n{error}\n",
            takes.options(*take).flags()
        ));
    }
    console.aside(&format!(
        "{} of {} qualify",
        findings.qualified,
        counted(findings.tried, "take", "takes")
    ));
    if let Some(best) = findings.rows.values().next() {
        let scene = shell_word(&file.path.to_string_lossy());

        console.aside(&printable(format!(
            "carom render {scene}{}",
            takes.options(best.take).flags()
        )));
    }
}
