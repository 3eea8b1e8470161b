//! The options that several commands share, and loading the scenes that they name.

use clap::Args;
use std::path::PathBuf;

use carom_base::error::{Diagnostic, Error, ErrorKind, Result};
use carom_play::Animation;
use carom_scene::{LoadOptions, Query};

use super::console::Console;
use crate::disk::SceneFile;

#[derive(Args)]
pub struct Overrides {
    /// Use this seed in place of the scene's
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<i64>,
    /// Change a value, as in canvas.clear=0.2, ball.0.count=500 or ball.cue.color=red
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub settings: Vec<String>,
}

#[derive(Args)]
pub struct Jobs {
    /// Threads; it never changes a byte [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Strictness {
    /// Take every warning for an error
    #[arg(long)]
    pub deny_warnings: bool,
}

impl Strictness {
    /// Prints warnings, or makes them an error of `kind`.
    pub fn report(self, warnings: &[Diagnostic], kind: ErrorKind, console: &Console) -> Result<()> {
        if self.deny_warnings {
            return Error::deny(warnings, kind);
        }
        console.report(warnings);
        Ok(())
    }
}

impl Jobs {
    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        crate::pipeline::threads(self.jobs.map_or(0, usize::from))
    }
}

pub struct Input {
    pub file: SceneFile,

    pub animation: Animation,
}

impl Overrides {
    /// `scale` is that at which the scene will be drawn, if it will.
    pub fn options(&self, scale: Option<f64>) -> LoadOptions {
        LoadOptions {
            seed: self.seed,
            settings: self.settings.clone(),
            scale,
            ..LoadOptions::default()
        }
    }

    /// Prints the scene's warnings.
    pub fn load(
        &self,
        file: SceneFile,
        scale: Option<f64>,
        strictness: Strictness,
        console: &Console,
    ) -> Result<Input> {
        let source = file.read()?;
        let animation = Animation::load(&source, &self.options(scale))?;
        strictness.report(&animation.scene.report.warnings, ErrorKind::Input, console)?;
        Ok(Input { file, animation })
    }

    /// The error has the problems of every scene.
    pub fn load_all(
        &self,
        paths: &[PathBuf],
        scale: Option<f64>,
        strictness: Strictness,
        console: &Console,
    ) -> Result<Vec<Input>> {
        let mut inputs = Vec::new();
        let mut problems = Vec::new();
        for file in SceneFile::find(paths)? {
            match self.load(file, scale, strictness, console) {
                Ok(input) => inputs.push(input),
                Err(error) => problems.extend_from_slice(error.diagnostics()),
            }
        }
        if problems.is_empty() {
            Ok(inputs)
        } else {
            Err(Error::from_diagnostics(problems))
        }
    }
}

pub fn parse_scale(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|scale: &f64| scale.is_finite() && *scale > 0.0)
        .ok_or("use a number above 0, such as 0.5 or 2")
}

/// The formulas that `flag` gave.
pub fn queries(flag: &'static str, texts: &[String], is_number: bool) -> Vec<Query> {
    texts
        .iter()
        .map(|text| Query {
            flag,
            text: text.clone(),
            is_number,
        })
        .collect()
}
