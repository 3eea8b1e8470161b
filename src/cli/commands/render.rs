//! `carom render` and `carom join`.

use std::path::PathBuf;

use carom_base::error::Result;
use clap::Args;

use super::series;
use super::work::Work;
use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::pipeline::{Options, Seeds, Shard};

#[derive(Args)]
#[command(after_help = "Examples:
  carom render scenes/thirty-balls.toml
  carom render a.toml -o a.mp4 -o frames/ --scale 2
  carom render a.toml -o still.png --frames last --set ball.0.count=500
  carom render duel.toml --each teams.csv -o 'out/{name}.mp4'
  carom render scenes -o 'gifs/{scene}.gif' --max-size 5MB")]
pub struct Render {
    #[command(flatten)]
    work: Work,
    /// Render once for each row of a CSV or .xlsx file; a column such as seed or vars.who sets that key, and any
    /// column can stand in OUT, as {name}
    #[arg(long, value_name = "SHEET")]
    each: Option<PathBuf>,
    /// Render once for each of these seeds; {seed} can stand in OUT
    #[arg(
        long,
        value_name = "A-B",
        conflicts_with = "seed",
        allow_hyphen_values = true
    )]
    seeds: Option<Seeds>,
    /// Do only the Kth of N parts, for `carom join` to assemble, or of the takes of a series; `slurm` reads a job array's variables
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Keep the frames, shards and takes that are already there from this same scene
    #[arg(long)]
    resume: bool,
}

#[derive(Args)]
#[command(after_help = "Examples:
  carom render a.toml -o a.mp4 --shard 1/2
  carom render a.toml -o a.mp4 --shard 2/2
  carom join a.toml -o a.mp4")]
pub struct Join {
    #[command(flatten)]
    work: Work,
}

impl Render {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let options = Options {
            shard: self.shard,
            resume: self.resume,
            ..self.work.options()
        };
        if self.each.is_some() || self.seeds.is_some() {
            return series::render(
                &self.work,
                self.each.as_deref(),
                self.seeds,
                options,
                console,
            );
        }
        self.work
            .run(&options, console, |job, progress| job.run(progress))
    }
}

impl Join {
    pub fn run(self, console: &Console) -> Result<Exit> {
        self.work
            .run(&self.work.options(), console, |job, progress| {
                job.join(progress)
            })
    }
}
