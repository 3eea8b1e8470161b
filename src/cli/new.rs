//! `carom new`.

use clap::Args;
use std::fs;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::exit::Exit;
use super::fresh;
use crate::error::{Error, Result, printable};
use crate::shell::shell_word;

macro_rules! examples {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../scenes/", $name, ".toml")))),*] };
}

macro_rules! assets {
    ($($example:literal: $name:literal,)*) => { &[$(($example, $name, include_bytes!(concat!("../../scenes/", $name)))),*] };
}

/// Each begins with a comment of one line that says what it shows.
const EXAMPLES: &[(&str, &str)] = examples!(
    "bricks" "brownian" "chaos" "closing-in" "collision-diagram" "cradle" "day-and-night" "double-pendulums" "drift" "duel" "energy" "epidemic" "galton" "gates" "gravity"
    "grey-on-touch" "growing-ball" "head-on" "heap" "heptagon" "hourglass" "lighthouse"
    "marble-race" "maxwell" "melody" "multiply"
    "orbits" "pendulum-wave" "pi" "picture" "piston" "pool-break" "ring-escape" "seamless-loop" "still" "string-art" "ten-balls" "thirty-balls"
    "three-bodies" "tumbling-blocks" "two-axis" "two-balls" "wall-bounce" "wrecking-ball"
);
/// The files that examples name: the example, the file's name and its bytes.
const ASSETS: &[(&str, &str, &[u8])] = assets! {
    "lighthouse": "lighthouse.svg",
    "marble-race": "racers/racers.csv",
    "marble-race": "racers/chick.svg",
    "marble-race": "racers/fox.svg",
    "marble-race": "racers/frog.svg",
    "marble-race": "racers/ladybird.svg",
    "marble-race": "racers/owl.svg",
    "marble-race": "racers/panda.svg",
    "marble-race": "racers/pig.svg",
    "marble-race": "racers/whale.svg",
    "melody": "melody.csv",
    "melody": "melody.mid",
    "picture": "sunset.png",
};
const STARTER: &str = include_str!("starter.toml");

#[derive(Args)]
#[command(
    after_help = "Examples:\n  carom new balls.toml\n  carom new rings.toml --from ring-escape\n  carom new --list"
)]
pub struct New {
    /// The scene file to write; an existing one is never overwritten
    #[arg(required_unless_present = "list")]
    file: Option<PathBuf>,
    /// Copy this example
    #[arg(long, value_name = "EXAMPLE")]
    from: Option<String>,
    /// List the examples
    #[arg(long, conflicts_with_all = ["file", "from"])]
    list: bool,
}

impl New {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let Some(file) = self.file else {
            let line = |(name, text): &(&str, &str)| {
                format!(
                    "{name:18} {}\n",
                    text.lines()
                        .next()
                        .unwrap_or_default()
                        .trim_start_matches("# ")
                )
            };
            return console
                .data(EXAMPLES.iter().map(line).collect::<String>().as_bytes())
                .map(|()| Exit::Done);
        };
        let (name, text) = self
            .from
            .map_or(Ok(("", STARTER)), |wanted| example(&wanted))?;
        if file == Path::new("-") {
            return console.data(text.as_bytes()).map(|()| Exit::Done);
        }
        fresh::refuse_folder(&file)?;
        let assets = ASSETS
            .iter()
            .filter(|asset| asset.0 == name)
            .map(|&(_, name, bytes)| (file.with_file_name(name), bytes));
        let mut files: Vec<_> = assets
            .filter(|(path, bytes)| !fs::read(path).is_ok_and(|found| found == *bytes))
            .collect();
        files.push((file.clone(), text.as_bytes()));
        fresh::create_all(&files)?;
        fresh::warn_unless_toml(&file, console);
        let word = printable(shell_word(&file.to_string_lossy()));
        console
            .result(&format!(
                "wrote {word}; see it with `carom preview {word}` or `carom render {word}`"
            ))
            .map(|()| Exit::Done)
    }
}

fn example(wanted: &str) -> Result<(&'static str, &'static str)> {
    let wanted = wanted.to_lowercase();
    let distance =
        |example: &&(&str, &str)| strsim::osa_distance(wanted.trim_end_matches(".toml"), example.0);
    let nearest = EXAMPLES.iter().min_by_key(distance).unwrap_or(&EXAMPLES[0]);
    let unknown = Error::input(format!("there is no example named `{wanted}`"));
    match distance(&nearest) {
        0 => Ok(*nearest),
        1..=3 => Err(unknown.hint(format!("did you mean `{}`?", nearest.0))),
        _ => Err(unknown.hint("`carom new --list` shows them")),
    }
}
