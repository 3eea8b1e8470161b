//! `carom test`.

use clap::Args;
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use carom_base::error::{Error, Result, despite_closed_pipe, printable};
use carom_base::shell::shell_word;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::inputs::{Jobs, Overrides, Strictness};
use crate::disk::{SceneFile, files};
use crate::golden::{self, Orphan, Outcome, Settings, Tolerance, Verdict};
use crate::pages;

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
    /// Rewrite the goldens of format 1 that pass in format 2
    #[arg(long, conflicts_with_all = ["update", "tolerance", "max_pixels"])]
    upgrade: bool,
    /// Test only the scenes whose name contains this
    #[arg(long, value_name = "TEXT", conflicts_with = "prune")]
    filter: Option<String>,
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
    strictness: Strictness,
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
        let scenes = self.find_scenes()?;
        let settings = &self.settings();
        let mut orphans = if has_folder {
            golden::find_orphans(&self.golden, &scenes)?
        } else {
            Vec::new()
        };
        let pool = &self.jobs.pool()?;
        let renamed: Vec<Option<Orphan>> = pool.install(|| {
            scenes
                .iter()
                .map(|scene| golden::take_former_golden(scene, &mut orphans, settings))
                .collect()
        });
        let test = |index: usize| match &renamed[index] {
            Some(orphan) => self.rename(&scenes[index], orphan, settings),
            None => golden::test_scene(&scenes[index], settings),
        };
        let mut outcomes = test_all(scenes.len(), &test, pool, console)?;
        for orphan in orphans.into_iter().filter(|_| self.filter.is_none()) {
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
        if settings.tolerance.is_some() {
            console.result("with a tolerance, the motion, the sound and the frames that are not kept were not compared")?;
        }
        let exit = |outcome: &Outcome| match &outcome.verdict {
            Verdict::Passed | Verdict::Changed(_) => Exit::Done,
            Verdict::Failed(_) => Exit::Different,
            Verdict::Broken(error) => Exit::from(error),
        };
        Ok(outcomes.iter().map(exit).max().unwrap_or(Exit::Done))
    }

    /// In order of name.
    fn find_scenes(&self) -> Result<Vec<SceneFile>> {
        let mut scenes = SceneFile::find(&self.scenes)?;
        let naming = LazyCell::new(|| golden::Naming::new(&self.golden));
        for scene in &mut scenes {
            if self.scenes.contains(&scene.path)
                && let Some(name) = naming.name(scene)
            {
                scene.name = name;
            }
        }
        scenes.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
        scenes.dedup_by(|a, b| {
            a.name == b.name
                && a.path
                    .canonicalize()
                    .is_ok_and(|a| b.path.canonicalize().is_ok_and(|b| a == b))
        });
        SceneFile::check_distinct(&scenes)?;
        if let Some(filter) = &self.filter {
            scenes.retain(|scene| scene.title().contains(filter));
            if scenes.is_empty() {
                return Err(Error::input(format!(
                    "no scene's name contains `{}`",
                    printable(filter)
                ))
                .hint("a name is the path below the folder, without `.toml`"));
            }
        }
        Ok(scenes)
    }

    fn settings(&self) -> Settings {
        let tolerance = Tolerance {
            levels: self.tolerance,
            pixels: self.max_pixels,
        };
        Settings {
            folder: self.golden.clone(),
            update: self.update,
            upgrade: self.upgrade,
            denies_warnings: self.strictness.deny_warnings,
            tolerance: (self.tolerance > 0 || self.max_pixels > 0).then_some(tolerance),
            load: self.overrides.options(None),
        }
    }

    /// This command again, with `flag`.
    fn command(&self, flag: &str) -> String {
        let word = |path: &PathBuf| shell_word(&path.to_string_lossy());
        let scenes: Vec<String> = self.scenes.iter().map(word).collect();
        format!(
            "carom test {flag} {} --golden {}{}",
            scenes.join(" "),
            word(&self.golden),
            self.overrides.options(None).flags()
        )
    }

    /// For a scene that has no golden, and that passes the `former` one.
    fn rename(&self, scene: &SceneFile, former: &Orphan, settings: &Settings) -> Outcome {
        let name = former.name.display();
        let outcome = |verdict: Verdict| Outcome::new(scene.title(), scene.path.clone(), verdict);
        if !self.update {
            let why = format!("it looks like a rename: the orphaned golden of `{name}` matches it");
            return Outcome {
                accept: Some(
                    self.command(&format!("--update --filter {}", shell_word(&scene.title()))),
                ),
                ..outcome(Verdict::Failed(why))
            };
        }
        if let Err(error) = former.give_to(scene, &self.golden) {
            return outcome(Verdict::Broken(error));
        }
        let mut tested = golden::test_scene(scene, settings);
        if !tested.is_failure() {
            tested.verdict = Verdict::Changed(format!("golden renamed from `{name}`"));
        }
        tested
    }

    fn deal_with(&self, orphan: Orphan) -> Outcome {
        let verdict = if self.prune {
            orphan.prune().map_or_else(Verdict::Broken, |()| {
                Verdict::Changed("golden removed".to_owned())
            })
        } else {
            Verdict::Failed(format!(
                "the golden in `{}` is orphaned: its scene is gone",
                orphan.golden.folder.display()
            ))
        };
        Outcome {
            accept: (!self.prune).then(|| self.command("--prune")),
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
            let lines: String = outcome
                .further_lines()
                .iter()
                .map(|line| format!("\n        {}", printable(line)))
                .collect();
            console.verdict(&format!("FAILED  {name}: {summary}{lines}"))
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

/// Tests as many scenes at once as there are threads, and prints each result when those before it are in.
fn test_all(
    count: usize,
    test: &(dyn Fn(usize) -> Outcome + Sync),
    pool: &rayon::ThreadPool,
    console: &Console,
) -> Result<Vec<Outcome>> {
    let next = &AtomicUsize::new(0);
    let progress = console.progress("testing", "scenes");
    let (sender, results) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        for sender in vec![sender; pool.current_num_threads().min(count)] {
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if index >= count {
                        break;
                    }
                    let outcome = pool.install(|| test(index));
                    if sender.send((index, outcome)).is_err() {
                        break;
                    }
                }
            });
        }
        let mut outcomes = Vec::new();
        let mut early = BTreeMap::new();
        progress.set(0, count as u32);
        for (index, outcome) in results {
            early.insert(index, outcome);
            while let Some(outcome) = early.remove(&outcomes.len()) {
                progress.pause(|| print(&outcome, console))?;
                outcomes.push(outcome);
            }
            progress.set((outcomes.len() + early.len()) as u32, count as u32);
        }
        Ok(outcomes)
    })
}
