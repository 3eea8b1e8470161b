//! `carom test`.

use clap::Args;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::console::Console;
use super::exit::Exit;
use super::inputs::{Jobs, Overrides};
use crate::encode::files;
use crate::error::{Error, Result, despite_closed_pipe, printable};
use crate::golden::{self, Orphan, Outcome, Settings, Tolerance, Verdict};
use crate::pages;
use crate::scene::SceneFile;
use crate::shell::shell_word;

#[derive(Args)]
#[command(after_help = "Examples:
  carom test
  carom test scenes/a.toml --update
  carom test --update --prune
  carom test --junit output/junit.xml")]
pub struct Test {
    /// Scene files, or folders of them
    #[arg(value_name = "SCENE", default_value = "scenes")]
    scenes: Vec<PathBuf>,
    /// Where the goldens are, one folder for each scene
    #[arg(long, value_name = "DIR", default_value = "tests/golden")]
    golden: PathBuf,
    /// Write the goldens that are missing or differ
    #[arg(long)]
    update: bool,
    /// Remove the goldens whose scene is gone; needs a folder of scenes
    #[arg(long)]
    prune: bool,
    /// Levels by which each channel may differ; only the kept pictures are then compared
    #[arg(long, value_name = "N", default_value = "0")]
    tolerance: u8,
    /// Pixels in each picture that may differ by more; only the kept pictures are then compared
    #[arg(long, value_name = "N", default_value = "0")]
    max_pixels: u64,
    /// Where to write a page that shows the failures
    #[arg(long, value_name = "DIR", default_value = "output/report")]
    report: PathBuf,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    overrides: Overrides,
}

impl Test {
    /// `has_folder` says whether a folder of scenes was named.
    fn check_arguments(&self, has_folder: bool) -> Result<()> {
        let is_missing = |path: &&PathBuf| *path != Path::new("-") && !path.exists();
        if let Some(missing) = self.scenes.iter().find(is_missing) {
            return Err(missing_scenes(missing));
        }
        if let Some(path) = &self.junit
            && path
                .extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("toml"))
        {
            let message = format!("`--junit` would overwrite `{}`", path.display());
            return Err(Error::input(message).hint("give it an XML file's name"));
        }
        if self.prune && !has_folder {
            let hint = "only a whole folder shows which scenes are gone";
            return Err(Error::input("`--prune` needs a folder of scenes").hint(hint));
        }
        Ok(())
    }

    pub fn run(self, console: &Console) -> Result<Exit> {
        let has_folder = self.scenes.iter().any(|path| path.is_dir());
        self.check_arguments(has_folder)?;
        pages::place_for(pages::REPORT, &self.report)?;
        let mut scenes = SceneFile::find(&self.scenes)?;
        scenes.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
        scenes.dedup_by(|a, b| {
            a.name == b.name
                && a.path
                    .canonicalize()
                    .is_ok_and(|a| b.path.canonicalize().is_ok_and(|b| a == b))
        });
        SceneFile::check_distinct(&scenes)?;
        let mut outcomes = self.test_all(&scenes, console)?;
        let orphans = if has_folder {
            golden::find_orphans(&self.golden, &scenes)?
        } else {
            Vec::new()
        };
        for orphan in orphans {
            let outcome = self.deal_with(orphan);
            print(&outcome, console)?;
            outcomes.push(outcome);
        }
        let failed = outcomes
            .iter()
            .filter(|outcome| outcome.is_failure())
            .count();
        let changed = outcomes
            .iter()
            .filter(|outcome| matches!(outcome.verdict, Verdict::Changed(_)))
            .count();
        let updated = if changed > 0 {
            format!(", {changed} updated")
        } else {
            String::new()
        };
        console.result(&format!(
            "\n{} passed, {failed} failed{updated}",
            outcomes.len() - failed - changed
        ))?;
        self.publish(&outcomes, console)?;
        let exit = |outcome: &Outcome| match &outcome.verdict {
            Verdict::Passed | Verdict::Changed(_) => Exit::Done,
            Verdict::Failed(_) => Exit::Different,
            Verdict::Broken(error) => Exit::from(error),
        };
        Ok(outcomes.iter().map(exit).max().unwrap_or(Exit::Done))
    }

    /// Tests as many scenes at once as there are threads, and prints each result when those before it are in.
    fn test_all(&self, scenes: &[SceneFile], console: &Console) -> Result<Vec<Outcome>> {
        let tolerance = (self.tolerance > 0 || self.max_pixels > 0).then_some(Tolerance {
            levels: self.tolerance,
            pixels: self.max_pixels,
        });
        let settings = &Settings {
            folder: self.golden.clone(),
            update: self.update,
            tolerance,
            load: self.overrides.options(None),
        };
        let pool = &self.jobs.pool()?;
        let next = &AtomicUsize::new(0);
        let progress = console.progress("testing", "scenes");
        let (sender, results) = std::sync::mpsc::channel();
        std::thread::scope(|scope| {
            for sender in vec![sender; pool.current_num_threads().min(scenes.len())] {
                scope.spawn(move || {
                    loop {
                        let index = next.fetch_add(1, Ordering::Relaxed);
                        let Some(scene) = scenes.get(index) else {
                            break;
                        };
                        let outcome = pool.install(|| golden::test_scene(scene, settings));
                        if sender.send((index, outcome)).is_err() {
                            break;
                        }
                    }
                });
            }
            let mut outcomes = Vec::new();
            let mut early = BTreeMap::new();
            progress.set(0, scenes.len() as u32);
            for (index, outcome) in results {
                early.insert(index, outcome);
                while let Some(outcome) = early.remove(&outcomes.len()) {
                    progress.pause(|| print(&outcome, console))?;
                    outcomes.push(outcome);
                }
                progress.set((outcomes.len() + early.len()) as u32, scenes.len() as u32);
            }
            Ok(outcomes)
        })
    }

    fn deal_with(&self, orphan: Orphan) -> Outcome {
        let verdict = if self.prune {
            orphan
                .prune()
                .map_or_else(Verdict::Broken, |()| Verdict::Changed("golden removed"))
        } else {
            Verdict::Failed(format!(
                "the golden in `{}` is orphaned: its scene is gone",
                orphan.golden.folder.display()
            ))
        };
        let words = |paths: &[PathBuf]| {
            paths
                .iter()
                .map(|path| shell_word(&path.to_string_lossy()))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let command = format!(
            "carom test --prune {} --golden {}",
            words(&self.scenes),
            words(std::slice::from_ref(&self.golden))
        );
        Outcome {
            accept: (!self.prune).then_some(command),
            ..Outcome::new(
                orphan.name.to_string_lossy().into_owned(),
                orphan.golden.folder,
                verdict,
            )
        }
    }

    fn publish(&self, outcomes: &[Outcome], console: &Console) -> Result<()> {
        if let Some(path) = &self.junit {
            despite_closed_pipe(files::write(path, golden::junit(outcomes).as_bytes()))?;
        }
        if std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            outcomes
                .iter()
                .filter(|outcome| outcome.is_failure())
                .try_for_each(|outcome| console.ci_command(&golden::annotation(outcome)))?;
        }
        if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty())
        {
            let file = std::fs::File::options()
                .append(true)
                .create(true)
                .open(&path);
            file.and_then(|mut file| file.write_all(golden::step_summary(outcomes).as_bytes()))
                .map_err(|cause| Error::io("write", path.as_ref(), cause))?;
        }
        match golden::write_report(&self.report, outcomes)? {
            Some(page) => console.verdict(&format!("report: {}", printable(page.display()))),
            None => Ok(()),
        }
    }
}

/// Every line begins with carom's own words, so that no CI system takes a name for a command.
fn print(outcome: &Outcome, console: &Console) -> Result<()> {
    console.report(&outcome.warnings);
    let name = printable(&outcome.name);
    let summary = printable(outcome.summary());
    match &outcome.verdict {
        Verdict::Passed => console.result(&format!("ok      {name}")),
        Verdict::Changed(what) => console.result(&format!("updated {name}: {what}")),
        Verdict::Failed(_) => {
            let accept = outcome
                .accept
                .as_ref()
                .map(|command| format!("\n        to accept: {}", printable(command)));
            console.verdict(&format!(
                "FAILED  {name}: {summary}{}",
                accept.unwrap_or_default()
            ))
        }
        Verdict::Broken(error) => {
            console.report(error.diagnostics());
            console.verdict(&format!("FAILED  {name}: {summary}"))
        }
    }
}

/// Says where it looked, and where above that there is such a thing.
fn missing_scenes(path: &Path) -> Error {
    let here = std::env::current_dir().unwrap_or_default();
    let mut message = format!("there is no scene or folder `{}`", path.display());
    if path.is_relative() {
        message += &format!(" in `{}`", here.display());
    }
    let hint = match here.ancestors().find(|folder| folder.join(path).exists()) {
        Some(project) => format!(
            "`{}` is in `{}`: run `carom test` there",
            path.display(),
            project.display()
        ),
        None => "name the scenes to test".to_owned(),
    };
    Error::input(message).hint(hint)
}
