//! The scenes, outputs and flags that `carom render` and `carom join` share.

use clap::Args;
use std::path::PathBuf;
use std::time::Instant;

use carom_base::error::{Diagnostic, Error, ErrorKind, Result, counted, printable};
use carom_encode::format_size;
use carom_play::arrays::ArrayKind;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::inputs::{Input, Jobs, Overrides, Strictness, parse_scale};
use crate::disk::files;
use crate::pipeline::{Job, Options, Output, Report, Selection};
use crate::sinks::FormatOption;

#[derive(Args)]
pub struct Work {
    /// Scene files, folders of them, or - for standard input
    #[arg(required = true, value_name = "SCENE")]
    pub scenes: Vec<PathBuf>,
    /// A .gif, .png, .apng, .mp4, .webm, .mov, .wav, .html or .npz file, a folder for PNG frames, or a pattern such as
    /// f_####.png; {scene} is the scene's name [default: output/{scene}.gif]
    #[arg(long = "output", short, value_name = "OUT")]
    outputs: Vec<PathBuf>,
    /// Only these frames: A-B, A-, N or last
    #[arg(long, value_name = "RANGE")]
    frames: Option<Selection>,
    /// Redraw at this many times the size
    #[arg(long, value_name = "S", default_value = "1", value_parser = parse_scale)]
    scale: f64,
    /// A quick look: half the size and the quickest video encoding, with the same motion and sound
    #[arg(long)]
    draft: bool,
    /// Times that a GIF or APNG plays [default: 0, for ever]
    #[arg(long, value_name = "N")]
    loops: Option<u16>,
    /// For GIF and video: lower is smaller and less faithful [default: 80]
    #[arg(long, value_name = "1-100", value_parser = clap::value_parser!(u8).range(1..=100))]
    quality: Option<u8>,
    /// For GIF: use the best quality that fits, as in 10MB or 500kB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<u64>,
    /// For GIF: an ordered dither, which hides the bands in glows and gradients
    #[arg(long)]
    dither: bool,
    /// For .npz: only these of frames, masks, flow, boxes, states and events
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    arrays: Vec<ArrayKind>,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub strictness: Strictness,
    #[command(flatten)]
    pub overrides: Overrides,
}

impl Work {
    pub fn scale(&self) -> f64 {
        if self.draft {
            self.scale / 2.0
        } else {
            self.scale
        }
    }

    pub fn options(&self) -> Options {
        let Work {
            quality, max_size, ..
        } = *self;
        Options {
            scale: self.scale(),
            is_draft: self.draft,
            quality,
            max_size,
            frames: self.frames.unwrap_or(Selection::ALL),
            loops: self.loops.unwrap_or(0),
            dithers: self.dither,
            arrays: self.arrays.clone(),
            ..Options::default()
        }
    }

    pub fn run(
        &self,
        options: &Options,
        console: &Console,
        perform: impl Fn(&Job, &(dyn Fn(u32, u32) + Sync)) -> Result<Vec<Report>> + Sync,
    ) -> Result<Exit> {
        let mut began = Instant::now();
        let inputs =
            self.overrides
                .load_all(&self.scenes, Some(self.scale()), self.strictness, console)?;
        let outputs = self.outputs(&inputs)?;
        self.check_flags(&outputs[0], console)?;
        // A summary must not land in the middle of a picture that goes to standard output.
        let has_stream = outputs
            .iter()
            .flatten()
            .any(|output| files::is_stream(&output.path));
        let jobs = inputs
            .iter()
            .zip(outputs)
            .map(|(input, outputs)| Job::new(&input.animation, outputs, options))
            .collect::<Result<Vec<_>>>()?;
        Job::check_together(&jobs)?;
        let pool = self.jobs.pool()?;
        let mut exit = Exit::Done;
        for (job, input) in jobs.iter().zip(&inputs) {
            let progress = console.progress(&input.file.title(), "frames");
            let reports =
                pool.install(|| perform(job, &|done, total| progress.set(done, total)))?;
            drop(progress);
            exit = exit.max(self.print(reports, began, has_stream, console)?);
            began = Instant::now();
        }
        Ok(exit)
    }

    /// A line for each output, and its warnings.
    pub fn print(
        &self,
        reports: Vec<Report>,
        began: Instant,
        has_stream: bool,
        console: &Console,
    ) -> Result<Exit> {
        let mut exit = Exit::Done;
        for Report {
            path,
            frames,
            kept,
            written,
        } in reports
        {
            if let Err(error) =
                self.strictness
                    .report(&written.warnings, ErrorKind::Failed, console)
            {
                exit = console.fail(&error);
            }
            written
                .advice
                .iter()
                .for_each(|advice| console.aside(&format!("note: {}", printable(advice))));
            let kept = if kept > 0 {
                format!(" ({kept} kept)")
            } else {
                String::new()
            };
            let size = format_size(written.bytes) + if kept.is_empty() { "" } else { " new" };
            let frames = counted(frames, "frame", "frames");
            let line = format!(
                "{}: {frames}{kept}, {size}, {:.2} s",
                printable(path.display()),
                began.elapsed().as_secs_f64()
            );
            if has_stream {
                console.aside(&line)
            } else {
                console.result(&line)?
            }
        }
        Ok(exit)
    }

    pub fn patterns(&self, default: &str) -> Vec<PathBuf> {
        if self.outputs.is_empty() {
            vec![default.into()]
        } else {
            self.outputs.clone()
        }
    }

    /// By scene.
    fn outputs(&self, inputs: &[Input]) -> Result<Vec<Vec<Output>>> {
        let patterns = self.patterns("output/{scene}.gif");
        if let Some(fixed) = patterns
            .iter()
            .find(|pattern| inputs.len() > 1 && !Output::names_scene(pattern))
        {
            let message = format!(
                "{} scenes cannot all be written to `{}`",
                inputs.len(),
                fixed.display()
            );
            return Err(Error::input(message)
                .hint("put {scene} in the name, as in `-o 'output/{scene}.gif'`"));
        }
        let of_scene = |input: &Input| {
            patterns
                .iter()
                .map(|pattern| Output::new(pattern, &input.file.name))
                .collect()
        };
        inputs.iter().map(of_scene).collect()
    }

    pub fn check_flags(&self, outputs: &[Output], console: &Console) -> Result<()> {
        let is_unused = |option| {
            !outputs
                .iter()
                .any(|output| output.format.options.contains(&option))
        };
        if self.max_size.is_some() && is_unused(FormatOption::MaxSize) {
            return Err(Error::input("`--max-size` works only for a GIF")
                .hint("for a smaller video, lower `--quality`"));
        }
        for (is_given, option, flag, formats) in [
            (
                self.quality.is_some(),
                FormatOption::Quality,
                "--quality",
                "GIF and video",
            ),
            (self.dither, FormatOption::Dither, "--dither", "GIF"),
            (
                !self.arrays.is_empty(),
                FormatOption::Arrays,
                "--arrays",
                ".npz",
            ),
            (
                self.loops.is_some(),
                FormatOption::Loops,
                "--loops",
                "GIF and APNG",
            ),
        ] {
            if is_given && is_unused(option) {
                let warning =
                    Diagnostic::warning(format!("`{flag}` has no effect: it is for {formats}"));
                self.strictness
                    .report(&[warning], ErrorKind::Input, console)?;
            }
        }
        Ok(())
    }
}

/// kB, MB and GB are powers of 1000, which fits a limit whichever way it was meant.
fn parse_size(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let units = [
        ("", 1.0),
        ("k", 1e3),
        ("m", 1e6),
        ("g", 1e9),
        ("ki", 1024.0),
        ("mi", 1_048_576.0),
        ("gi", 1_073_741_824.0),
    ];
    let unit = units
        .iter()
        .find(|known| known.0 == unit.strip_suffix('b').unwrap_or(unit));
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(unit)
        .map(|(number, unit)| (number * unit.1) as u64);
    bytes
        .filter(|&bytes| bytes > 0)
        .ok_or("write a size such as 10MB, 500kB or 8MiB")
}
