//! `carom new`.

use clap::Args;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::console::Console;
use super::exit::Exit;
use crate::encode::files::{folder_of, make_folder};
use crate::error::{Diagnostic, Error, Result, printable};
use crate::shell::shell_word;

macro_rules! examples {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../scenes/", $name, ".toml")))),*] };
}

macro_rules! assets {
    ($($example:literal: $name:literal,)*) => { &[$(($example, $name, include_bytes!(concat!("../../scenes/", $name)))),*] };
}

/// Each begins with a comment of one line that says what it shows.
const EXAMPLES: &[(&str, &str)] = examples!(
    "bricks" "brownian" "chaos" "closing-in" "collision-diagram" "day-and-night" "drift" "duel" "energy" "epidemic" "galton" "gates" "gravity"
    "grey-on-touch" "growing-ball" "head-on" "heap" "heptagon" "marble-race" "maxwell" "multiply" "picture" "piston" "pool-break" "ring-escape" "seamless-loop" "still" "string-art" "ten-balls" "thirty-balls" "tumbling-blocks" "two-axis" "two-balls" "wall-bounce"
);
/// The files that examples name: the example, the file's name and its bytes.
const ASSETS: &[(&str, &str, &[u8])] = assets! {
    "marble-race": "racers/racers.csv",
    "marble-race": "racers/chick.svg",
    "marble-race": "racers/fox.svg",
    "marble-race": "racers/frog.svg",
    "marble-race": "racers/ladybird.svg",
    "marble-race": "racers/owl.svg",
    "marble-race": "racers/panda.svg",
    "marble-race": "racers/pig.svg",
    "marble-race": "racers/whale.svg",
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
        if file.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(Error::input(format!("`{}` names a folder", file.display()))
                .hint("name a file, such as balls.toml"));
        }
        let assets = ASSETS
            .iter()
            .filter(|asset| asset.0 == name)
            .map(|&(_, name, bytes)| (file.with_file_name(name), bytes));
        let mut files: Vec<_> = assets
            .filter(|(path, bytes)| !fs::read(path).is_ok_and(|found| found == *bytes))
            .collect();
        files.push((file.clone(), text.as_bytes()));
        if let Some((path, _)) = files
            .iter()
            .find(|(path, _)| path.symlink_metadata().is_ok())
        {
            return Err(exists(path));
        }
        for (path, bytes) in &files {
            make_folder(folder_of(path))?;
            create(path, bytes)?;
        }
        if !file
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        {
            let name = printable(file.display());
            let warning = Diagnostic::warning(format!(
                "`{name}` does not end in .toml, so a run over its folder will skip it"
            ));
            console.report(&[warning.hint(format!("rename it to `{name}.toml`"))]);
        }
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

fn exists(path: &Path) -> Error {
    Error::input(format!("`{}` already exists", path.display()))
        .hint("carom never overwrites it: choose another name")
}

fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let failed = |cause: std::io::Error| {
        if cause.kind() == ErrorKind::AlreadyExists {
            exists(path)
        } else {
            Error::io("write", path, cause)
        }
    };
    let written = File::create_new(path).map_err(failed)?.write_all(bytes);
    written
        .map_err(failed)
        .inspect_err(|_| drop(fs::remove_file(path)))
}
