//! Tests one scene against its golden, and updates the golden where that is asked for.

use std::path::{Path, PathBuf};
use std::time::Instant;

use carom_base::error::{Diagnostic, Error, ErrorKind, Result};
use carom_base::shell::shell_word;
use carom_play::hashing::{Hashing, Run, run};
use carom_scene::LoadOptions;

use super::comparison::Comparison;
use super::diagnosis::diagnose;
use super::excerpts::excerpts;
use super::outcome::{Outcome, Verdict};
use super::pictures::pictures;
use super::pixels::Tolerance;
use super::stored::hashes::changes;
use super::stored::manifest::{Flaw, Manifest};
use super::stored::store::Golden;
use super::tested::TestedScene;
use super::update::update;
use crate::disk::{SceneFile, files};

#[derive(Default)]
pub struct Settings {
    pub folder: PathBuf,
    /// Write the goldens that are missing or differ.
    pub update: bool,
    /// Write anew the goldens of an earlier format that pass.
    pub upgrade: bool,
    pub denies_warnings: bool,
    /// If there is one, only the kept pictures are compared.
    pub tolerance: Option<Tolerance>,
    pub load: LoadOptions,
}

pub fn test_scene(file: &SceneFile, settings: &Settings) -> Outcome {
    let began = Instant::now();
    let golden = Golden::of(&settings.folder, file);
    files::remove_all_leftovers(&golden.folder);
    let mut test = Test {
        file,
        settings,
        golden: &golden,
        outcome: Outcome::new(file.title(), file.path.clone(), Verdict::Passed),
    };
    let verdict = test.judge().unwrap_or_else(Verdict::Broken);
    Outcome {
        verdict,
        seconds: began.elapsed().as_secs_f64(),
        ..test.outcome
    }
}

struct Test<'a> {
    file: &'a SceneFile,
    settings: &'a Settings,
    golden: &'a Golden,
    outcome: Outcome,
}

impl Test<'_> {
    fn judge(&mut self) -> Result<Verdict> {
        let tested = TestedScene::load(self.file.read()?, self.settings.load.clone())?;
        self.warn(&tested.animation.scene.report.warnings)?;
        tested.frames(Hashing::CURRENT)?;
        let (why, change) = match self.golden.manifest() {
            Ok(manifest) => return self.compare(&tested, &manifest),
            Err(Flaw::Untouchable(why)) => return Ok(Verdict::Failed(why)),
            Err(Flaw::Damaged(why)) => (why, "golden updated"),
            Err(Flaw::Missing) => (
                format!(
                    "there is no golden yet in `{}`",
                    self.golden.folder.display()
                ),
                "golden written",
            ),
        };
        if !self.settings.update && tested.animation.scene.inspection.test.checks.is_empty() {
            return Ok(self.acceptable(why));
        }
        let run = run(tested.frames(Hashing::CURRENT)?, Hashing::CURRENT, |_| {})?;
        self.warn(&run.warnings)?;
        if let Some(verdict) = self.failed_checks(&run, Some(why.clone())) {
            return Ok(verdict);
        }
        if !self.settings.update {
            return Ok(self.acceptable(why));
        }
        update(self.golden, self.file, &tested, run.hashes)?;
        Ok(Verdict::Changed(change.to_owned()))
    }

    fn compare(&mut self, tested: &TestedScene, manifest: &Manifest) -> Result<Verdict> {
        let comparison = Comparison::new(self.golden, manifest, tested, self.settings.tolerance)?;
        self.warn(&comparison.run.warnings)?;
        let differs = !comparison.reasons(None).is_empty();
        let is_outdated = !manifest.hashing.is_current;
        let is_written = if differs {
            self.settings.update
        } else {
            self.settings.upgrade && is_outdated
        };
        if is_written && comparison.run.failed_checks.is_empty() {
            let run = if is_outdated {
                run(tested.frames(Hashing::CURRENT)?, Hashing::CURRENT, |_| {})?
            } else {
                comparison.run
            };
            update(self.golden, self.file, tested, run.hashes)?;
            return Ok(Verdict::Changed(
                if differs {
                    "golden updated"
                } else {
                    "golden upgraded to format 2"
                }
                .to_owned(),
            ));
        }
        let why = differs.then(|| self.explain(&comparison)).transpose()?;
        if let Some(verdict) = self.failed_checks(&comparison.run, why.clone()) {
            return Ok(verdict);
        }
        if differs && is_outdated && self.settings.upgrade {
            self.outcome
                .notes
                .push("it is not upgraded, since it fails".to_owned());
        }
        Ok(why.map_or(Verdict::Passed, |why| self.acceptable(why)))
    }

    /// Also gathers what the report shows.
    fn explain(&mut self, comparison: &Comparison) -> Result<String> {
        let diagnosis = diagnose(comparison)?;
        self.outcome.strip = changes(&comparison.manifest.frames, &comparison.run.hashes);
        self.outcome.pictures = pictures(comparison, diagnosis.accepted.as_ref())?;
        self.outcome.excerpts = excerpts(comparison, diagnosis.accepted.as_ref())?;
        self.outcome.notes = diagnosis.causes;
        self.outcome.diff = diagnosis.diff;
        Ok(comparison.reasons(diagnosis.amount).join("; "))
    }

    /// `None` if every formula holds. `why` is what else is wrong.
    fn failed_checks(&mut self, run: &Run, why: Option<String>) -> Option<Verdict> {
        let (first, others) = run.failed_checks.split_first()?;
        self.outcome
            .notes
            .splice(..0, others.iter().cloned().chain(why));
        self.outcome
            .notes
            .push("`--update` cannot accept this: mend the scene, or its [test]".to_owned());
        Some(Verdict::Failed(first.clone()))
    }

    fn warn(&mut self, warnings: &[Diagnostic]) -> Result<()> {
        if self.settings.denies_warnings {
            return Error::deny(warnings, ErrorKind::Input);
        }
        self.outcome.warnings.extend_from_slice(warnings);
        Ok(())
    }

    /// A failure that `--update` mends. The folders of the golden's name move to `--golden`, so that the file alone leads to it.
    fn acceptable(&mut self, why: String) -> Verdict {
        let mut command = format!(
            "carom test --update {}",
            shell_word(&self.file.path.to_string_lossy())
        );
        let folder = self.golden.folder.parent().unwrap_or(&self.settings.folder);
        if folder != Path::new("tests/golden") {
            command += &format!(" --golden {}", shell_word(&folder.to_string_lossy()));
        }
        self.outcome.accept = Some(command + &self.settings.load.flags());
        Verdict::Failed(why)
    }
}
