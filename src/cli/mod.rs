//! The command line: the only code that prints or exits. Each command has a file.

mod check;
mod console;
mod exit;
mod gallery;
mod inputs;
mod new;
mod preview;
mod render;
mod signals;
mod test;
mod trace;

use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

use crate::error::Result;
use console::Console;
use exit::Exit;

/// Turns a short TOML scene into an animation of bouncing, colliding balls
#[derive(Parser)]
#[command(
    name = "carom",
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
    /// Compare every frame of scenes with their goldens
    Test(test::Test),
    /// Make a static page of scenes and their animations
    Gallery(gallery::Gallery),
    /// Write a starter scene, or a copy of an example
    New(new::New),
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

/// Runs the command that the program's arguments give.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    signals::end_cleanly();
    let console = Console::new(arguments.quiet);
    let exit = run(arguments.command, &console).unwrap_or_else(|error| console.fail(&error));
    ExitCode::from(match exit {
        Exit::Done => 0,
        Exit::Different => 1,
        Exit::BadInput => 2,
        Exit::Failed => 3,
    })
}

fn run(command: Command, console: &Console) -> Result<Exit> {
    match command {
        Command::Render(command) => command.run(console),
        Command::Check(command) => command.run(console),
        Command::Trace(command) => command.run(console),
        Command::Test(command) => command.run(console),
        Command::Gallery(command) => command.run(console),
        Command::New(command) => command.run(console),
        Command::Preview(command) => command.run(console),
        Command::Join(command) => command.run(console),
        Command::Schema => console
            .data(format!("{:#}\n", crate::scene::schema()).as_bytes())
            .map(|()| Exit::Done),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "carom", &mut script);
            console.data(&script).map(|()| Exit::Done)
        }
    }
}
