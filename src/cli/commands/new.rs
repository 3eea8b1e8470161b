//! `carom new`.

use clap::Args;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use carom_base::error::{Error, Result, printable};
use carom_base::shell::shell_word;

use super::examples::{self, Example};
use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::fresh;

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
    /// List the examples, by what they are for
    #[arg(long, conflicts_with_all = ["file", "from"])]
    list: bool,
}

impl New {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let Some(file) = self.file else {
            let list = examples::list(std::io::stdout().is_terminal());
            return console.data(list.as_bytes()).map(|()| Exit::Done);
        };
        let example = self.from.as_deref().map(example).transpose()?;
        let text = example.map_or(STARTER, Example::text);
        if file == Path::new("-") {
            return console.data(text.as_bytes()).map(|()| Exit::Done);
        }
        fresh::refuse_folder(&file)?;
        let assets = example
            .iter()
            .flat_map(|example| &example.files)
            .map(|path| (file.with_file_name(path), examples::file(path)));
        let mut files: Vec<_> = assets.collect();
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

fn example(wanted: &str) -> Result<&'static Example> {
    let wanted = wanted.to_lowercase();
    let distance =
        |example: &&Example| strsim::osa_distance(wanted.trim_end_matches(".toml"), &example.name);
    let nearest = examples::all()
        .min_by_key(distance)
        .expect("there are examples");
    let unknown = Error::input(format!("there is no example named `{wanted}`"));
    match distance(&nearest) {
        0 => Ok(nearest),
        1..=3 => Err(unknown.hint(format!("did you mean `{}`?", nearest.name))),
        _ => Err(unknown.hint("`carom new --list` shows them")),
    }
}
