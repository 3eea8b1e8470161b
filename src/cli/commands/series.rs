//! `carom render --each` and `--seeds`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use carom_base::error::{Diagnostic, Error, ErrorKind, Result, printable};
use carom_base::sync::lock;
use carom_play::Animation;
use carom_scene::{Assets, Source};

use super::work::Work;
use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::disk::{SceneFile, files};
use crate::pipeline::{
    Job, Options, Output, Receipt, Report, Seeds, Series, check_assets, check_outputs,
};

/// Takes whose pictures have no more pixels than this are rendered side by side. A larger one keeps all threads busy alone.
const SMALL_PICTURE: u64 = 640 * 640;
const MAX_TAKES_REFUSED: usize = 10;

struct Run<'a> {
    work: &'a Work,
    file: SceneFile,
    source: Source,
    series: Series,
    patterns: Vec<PathBuf>,
    options: Options,
    console: &'a Console,
}

/// What loading every take has found.
#[derive(Default)]
struct Survey {
    outputs: Vec<(u32, Output, Range<u32>)>,
    assets: BTreeSet<PathBuf>,
    warnings: Vec<(u32, Diagnostic)>,
    errors: Vec<(u32, Error)>,
    most_pixels: u64,
}

pub fn render(
    work: &Work,
    sheet: Option<&Path>,
    seeds: Option<Seeds>,
    mut options: Options,
    console: &Console,
) -> Result<Exit> {
    let [file] = <[SceneFile; 1]>::try_from(SceneFile::find(&work.scenes)?).map_err(|_| {
        Error::input("a series is of one scene").hint("name one file, or run the command for each")
    })?;
    let source = file.read()?;
    let default = if sheet.is_some() {
        "output/{scene}/{n}.gif"
    } else {
        "output/{scene}/{seed}.gif"
    };
    let (series, warnings) = Series::new(
        &source,
        work.overrides.options(Some(work.scale())),
        sheet,
        seeds,
    )?;
    work.strictness
        .report(&warnings, ErrorKind::Input, console)?;
    let all = 0..series.len() as u32;
    let takes = options
        .shard
        .take()
        .map_or(all.clone(), |shard| shard.share(&all));
    options.is_swept = true;
    let run = Run {
        work,
        file,
        source,
        series,
        patterns: work.patterns(default),
        options,
        console,
    };
    for pattern in &run.patterns {
        run.series.check_pattern(pattern)?;
    }
    let pool = work.jobs.pool()?;
    let most_pixels = run.check(all, sheet, &pool)?;
    let at_once = if most_pixels <= SMALL_PICTURE {
        pool.current_num_threads()
    } else {
        1
    };
    run.render(takes, at_once, &pool)
}

impl Run<'_> {
    /// Calls `visit` for each of `takes`, for so many at once, until it returns false.
    fn for_each(
        &self,
        takes: Range<u32>,
        at_once: usize,
        pool: &rayon::ThreadPool,
        visit: impl Fn(u32, &mut Assets) -> bool + Sync,
    ) {
        let next = AtomicU32::new(takes.start);
        pool.broadcast(|thread| {
            let mut assets = Assets::new(&self.source);
            while thread.index() < at_once {
                let take = next.fetch_add(1, Ordering::Relaxed);
                if take >= takes.end || !visit(take, &mut assets) {
                    return next.store(takes.end, Ordering::Relaxed);
                }
            }
        });
    }

    fn load(&self, take: u32, assets: &mut Assets) -> Result<(Animation, Vec<Output>)> {
        let options = self.series.options(take.into());
        let animation = Animation::load_with(&self.source, &options, assets).0?;
        let output = |pattern: &PathBuf| {
            self.series
                .output(pattern, take.into(), &self.file.name, animation.scene.seed)
        };
        let outputs = self.patterns.iter().map(output).collect::<Result<_>>()?;
        Ok((animation, outputs))
    }

    /// Also clears away what earlier runs have left. Returns the pixels of the largest picture.
    fn check(
        &self,
        takes: Range<u32>,
        sheet: Option<&Path>,
        pool: &rayon::ThreadPool,
    ) -> Result<u64> {
        let survey = Mutex::new(Survey::default());
        self.for_each(takes, usize::MAX, pool, |take, assets| {
            let loaded = self.load(take, assets);
            let survey = &mut *lock(&survey);
            if let Err(error) = loaded.and_then(|(animation, outputs)| {
                survey.add(take, &animation, outputs, &self.options)
            }) {
                survey.errors.push((take, error));
            }
            survey.errors.len() < MAX_TAKES_REFUSED
        });
        let mut survey = std::mem::take(&mut *lock(&survey));
        survey.errors.sort_by_key(|error| error.0);
        let errors = survey
            .errors
            .iter()
            .flat_map(|(take, error)| error.diagnostics().iter().map(|one| (*take, one.clone())));
        let errors = self.distinct(errors.filter(|error| error.1.is_error));
        if !errors.is_empty() {
            return Err(Error::from_diagnostics(errors));
        }
        survey.warnings.sort_by_key(|warning| warning.0);
        self.work.strictness.report(
            &self.distinct(survey.warnings.into_iter()),
            ErrorKind::Input,
            self.console,
        )?;
        survey.outputs.sort_by_key(|output| output.0);
        let planned: Vec<_> = survey
            .outputs
            .iter()
            .map(|(_, output, frames)| (output, frames.clone()))
            .collect();
        let first: Vec<Output> = planned
            .iter()
            .take(self.patterns.len())
            .map(|planned| planned.0.clone())
            .collect();
        self.work.check_flags(&first, self.console)?;
        if let Some(stream) = first.iter().find(|output| files::is_stream(&output.path)) {
            return Err(Error::input(format!(
                "a series cannot be written to the device `{}`",
                stream.path.display()
            ))
            .hint("name files"));
        }
        check_outputs(&planned).map_err(|error| {
            error.hint("each take needs a name of its own: put {seed}, {n} or a column in `-o`")
        })?;
        survey.assets.extend(sheet.map(Path::to_owned));
        check_assets(&planned, survey.assets.iter())?;
        let mut by_folder: BTreeMap<&Path, Vec<PathBuf>> = BTreeMap::new();
        for (output, _) in planned {
            by_folder
                .entry(files::folder_of(&output.path))
                .or_default()
                .push(output.path.clone());
        }
        for (folder, paths) in by_folder {
            files::remove_leftovers(folder, paths.into_iter());
        }
        Ok(survey.most_pixels)
    }

    /// Each message once, with the first take that has it.
    fn distinct(&self, messages: impl Iterator<Item = (u32, Diagnostic)>) -> Vec<Diagnostic> {
        let mut seen = BTreeSet::new();
        let with_take = |(take, mut message): (u32, Diagnostic)| {
            message.notes.push(self.series.describe(take.into()));
            message
        };
        messages
            .filter(|message| seen.insert(message.1.render(false)))
            .take(100)
            .map(with_take)
            .collect()
    }

    /// A take that fails does not stop the others, unless the disk is at fault.
    fn render(&self, takes: Range<u32>, at_once: usize, pool: &rayon::ThreadPool) -> Result<Exit> {
        let progress = self.console.progress(&self.file.title(), "takes");
        let total = takes.len() as u32;
        let outcome = Mutex::new((0, Exit::Done));
        self.for_each(takes, at_once, pool, |take, assets| {
            let began = Instant::now();
            let reports = self.render_take(take, assets);
            let (done, exit) = &mut *lock(&outcome);
            let printed = progress.pause(|| self.work.print(reports?, began, false, self.console));
            let goes_on = !printed.as_ref().is_err_and(Error::is_of_file_system);
            let fail = |error: Error| {
                progress.pause(|| {
                    self.console
                        .fail(&error.note(&self.series.describe(take.into())))
                })
            };
            *exit = printed.unwrap_or_else(fail).max(*exit);
            *done += 1;
            progress.set(*done, total);
            goes_on
        });
        Ok(lock(&outcome).1)
    }

    fn render_take(&self, take: u32, assets: &mut Assets) -> Result<Vec<Report>> {
        let (animation, mut outputs) = self.load(take, assets)?;
        let receipt = |output| Receipt {
            output,
            scene: &animation.scene,
            options: &self.options,
        };
        let files: Vec<PathBuf> = outputs
            .iter()
            .filter(|output| output.numbering.is_none())
            .map(|output| output.path.clone())
            .collect();
        let (kept, due): (Vec<&PathBuf>, Vec<&PathBuf>) = files
            .iter()
            .partition(|path| self.options.resume && receipt(path.as_path()).is_done());
        for path in &kept {
            self.console
                .result(&format!("{}: kept", printable(path.display())))?;
        }
        outputs.retain(|output| !kept.contains(&&output.path));
        if outputs.is_empty() {
            return Ok(Vec::new());
        }
        let reports = Job::new(&animation, outputs, &self.options)?.run(&|_, _| {})?;
        for path in due {
            receipt(path).write();
        }
        Ok(reports)
    }
}

impl Survey {
    fn add(
        &mut self,
        take: u32,
        animation: &Animation,
        outputs: Vec<Output>,
        options: &Options,
    ) -> Result<()> {
        let scene = &animation.scene;
        let frames = options.frames.resolve(&scene.name, scene.clock.frames)?;
        let (width, height) = scene.canvas.picture_size(options.scale)?;
        self.most_pixels = self.most_pixels.max(u64::from(width) * u64::from(height));
        self.outputs.extend(
            outputs
                .into_iter()
                .map(|output| (take, output, frames.clone())),
        );
        self.assets.extend(scene.report.assets.iter().cloned());
        let is_new = |warning: &&Diagnostic| {
            self.warnings.len() < 1000
                && self
                    .warnings
                    .iter()
                    .all(|known| known.1.message != warning.message)
        };
        let warnings: Vec<_> = scene
            .report
            .warnings
            .iter()
            .filter(is_new)
            .map(|warning| (take, warning.clone()))
            .collect();
        self.warnings.extend(warnings);
        Ok(())
    }
}
