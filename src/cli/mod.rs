//! The command line: the only code that prints or exits.

mod commands;
mod console;
mod csv;
mod exit;
mod fresh;
mod inputs;
mod signals;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;

use carom_base::error::{Result, printable};
use carom_base::shell::shell_word;
use carom_scene::setting_path;

use commands::{check, compose, find, gallery, new, preview, render, test, trace};
use console::Console;
use exit::Exit;

/// Turns a short TOML scene into an animation of bouncing, colliding balls
#[derive(Parser)]
#[command(
    name = "carom",
    bin_name = "carom",
    version,
    max_term_width = 110,
    after_help = "Examples:
  carom new balls.toml
  carom preview balls.toml
  carom render balls.toml -o balls.gif"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print only errors
    #[arg(long, short, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Write a scene as a GIF, PNG frames, APNG, video or sound
    Render(render::Render),
    /// Report every problem in a scene, without rendering
    Check(check::Check),
    /// Print the motion as CSV
    Trace(trace::Trace),
    /// Simulate many takes of a scene, and print the best as CSV
    Find(find::Find),
    /// Compare every frame of scenes with their goldens
    Test(test::Test),
    /// Make a static page of scenes and their animations
    Gallery(gallery::Gallery),
    /// Write a starter scene, or a copy of an example
    New(new::New),
    /// Write a scene in which a falling ball plays a MIDI file
    Compose(compose::Compose),
    /// Play a scene in the browser, and reload it when it is saved
    Preview(preview::Preview),
    /// Assemble an output from the parts that `render --shard` wrote
    Join(render::Join),
    /// Print the JSON Schema of the scene format
    #[command(after_help = "Examples:\n  carom schema > carom.schema.json")]
    Schema,
    /// Print completions for a shell
    #[command(
        after_help = "Examples:\n  carom completions bash > ~/.local/share/bash-completion/completions/carom"
    )]
    Completions {
        /// The shell to complete for
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the program's arguments give, and returns the exit code. The first `skipped` of them are
/// those of an interpreter.
pub fn main(skipped: usize) -> u8 {
    // On Windows it is the program, and not the shell, that expands `scenes\*.toml`.
    let words: Vec<OsString> = with_formulas_attached(wild::args_os().skip(skipped));
    let arguments = Arguments::try_parse_from(&words)
        .unwrap_or_else(|error| with_setting_tip(error, &words).exit());
    signals::end_cleanly();
    let console = Console::new(arguments.quiet);
    let exit = run(arguments.command, &console).unwrap_or_else(|error| console.fail(&error));
    match exit {
        Exit::Done => 0,
        Exit::Different => 1,
        Exit::BadInput => 2,
        Exit::Failed => 3,
        Exit::Interrupted => 130,
    }
}

fn run(command: Command, console: &Console) -> Result<Exit> {
    match command {
        Command::Render(command) => command.run(console),
        Command::Check(command) => command.run(console),
        Command::Trace(command) => command.run(console),
        Command::Find(command) => command.run(console),
        Command::Test(command) => command.run(console),
        Command::Gallery(command) => command.run(console),
        Command::New(command) => command.run(console),
        Command::Compose(command) => command.run(console),
        Command::Preview(command) => command.run(console),
        Command::Join(command) => command.run(console),
        Command::Schema => console
            .data(format!("{:#}\n", carom_scene::schema()).as_bytes())
            .map(|()| Exit::Done),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "carom", &mut script);
            console.data(&script).map(|()| Exit::Done)
        }
    }
}

/// Turns `--show a -b` into `--show=a --show=-b`, since clap takes either all that follows as values, or no minus at all.
fn with_formulas_attached(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let is_flag = |word: &str| {
        let is_jobs = word
            .strip_prefix("-j")
            .is_some_and(|rest| rest.chars().all(|one| one.is_ascii_digit() || one == '='));
        word.starts_with("--") || ["-q", "-h", "-"].contains(&word) || is_jobs
    };
    let mut attached: Vec<OsString> = Vec::new();
    let mut is_in_show = false;
    for word in words {
        match word.to_str().filter(|word| is_in_show && !is_flag(word)) {
            Some(formula) => {
                attached.pop_if(|before| before == "--show");
                attached.push(format!("--show={formula}").into());
            }
            None => {
                is_in_show = word == "--show";
                attached.push(word);
            }
        }
    }
    attached
}

/// An unknown flag, such as `--fps 30`, may be a key of the scene.
fn with_setting_tip(mut error: clap::Error, words: &[OsString]) -> clap::Error {
    let is_unknown = error.kind() == clap::error::ErrorKind::UnknownArgument;
    let flag = error
        .get(ContextKind::InvalidArg)
        .map(ToString::to_string)
        .unwrap_or_default();
    let key = flag.strip_prefix("--").map(|name| name.replace('-', "_"));
    let Some(path) = key
        .and_then(|key| setting_path(&key))
        .filter(|_| is_unknown)
    else {
        return error;
    };
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    let joined = words
        .iter()
        .find_map(|word| word.strip_prefix(&flag)?.strip_prefix('='));
    let following = words
        .windows(2)
        .find(|pair| pair[0] == flag)
        .map(|pair| pair[1].as_ref());
    let setting = format!("{path}={}", joined.or(following).unwrap_or("VALUE"));
    let tip = format!(
        "that is a key of the scene: use `--set {}`",
        printable(shell_word(&setting))
    );
    error.remove(ContextKind::SuggestedArg);
    error.insert(
        ContextKind::Suggested,
        ContextValue::StyledStrs(vec![tip.into()]),
    );
    error
}
