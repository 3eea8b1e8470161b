//! Results go to standard output; progress, warnings and errors to standard error.

use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use carom_base::error::{
    Diagnostic, Error, ErrorKind, Result, despite_closed_pipe, printable, without_ci_commands,
};

use super::exit::Exit;

pub struct Console {
    is_quiet: bool,
}

impl Console {
    pub fn new(is_quiet: bool) -> Console {
        Console { is_quiet }
    }

    /// What the command was run for, which `--quiet` does not hide.
    pub fn data(&self, bytes: &[u8]) -> Result<()> {
        let mut out = io::stdout().lock();
        out.write_all(bytes)
            .and_then(|()| out.flush())
            .map_err(|cause| Error::io("write", Path::new("standard output"), cause))
    }

    /// A line about the work.
    pub fn result(&self, line: &str) -> Result<()> {
        if self.is_quiet {
            Ok(())
        } else {
            self.verdict(line)
        }
    }

    /// A line that `--quiet` keeps. If nothing reads it the work goes on, so that the exit code is still true.
    pub fn verdict(&self, line: &str) -> Result<()> {
        self.ci_command(&without_ci_commands(line))
    }

    /// A line that a CI runner is meant to act on.
    pub fn ci_command(&self, line: &str) -> Result<()> {
        despite_closed_pipe(self.data(format!("{line}\n").as_bytes())).map(drop)
    }

    /// A line about the work, on standard error.
    pub fn aside(&self, line: &str) {
        if !self.is_quiet {
            let _ = writeln!(io::stderr(), "{}", without_ci_commands(line));
        }
    }

    pub fn report(&self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error || !self.is_quiet)
        {
            // The stream drops the colours unless it is a terminal and NO_COLOR allows them.
            let _ = writeln!(anstream::stderr(), "{}\n", diagnostic.render(true));
        }
    }

    pub(super) fn fail(&self, error: &Error) -> Exit {
        if error.kind() != ErrorKind::ClosedPipe {
            self.report(error.diagnostics());
        }
        Exit::from(error)
    }

    /// A bar that shows on a terminal only, and is erased when it is dropped.
    pub fn progress(&self, label: &str, unit: &str) -> Progress {
        let bar = if self.is_quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::no_length()
        };
        let template = format!(
            "{{prefix}} {{wide_bar}} {{pos}}/{{len}} {unit}, {{per_sec}}, {{eta}} left {{msg}}"
        );
        let rate = |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
            write!(out, "{:.0}/s", state.per_sec()).unwrap_or_default()
        };
        if let Ok(style) = ProgressStyle::with_template(&template) {
            bar.set_style(style.with_key("per_sec", rate));
        }
        bar.set_prefix(printable(label));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Progress(bar)
    }
}

pub struct Progress(ProgressBar);

impl Progress {
    pub fn set(&self, done: u32, total: u32) {
        self.0.update(|state| {
            state.set_len(total.into());
            state.set_pos(done.into());
        });
        if done == total {
            self.0.set_message("(finishing)");
        }
    }

    /// Hides the bar while something is printed.
    pub fn pause<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
