//! Regression tests that guard every frame of a scene.
//!
//! A golden is a folder with a few PNG pictures, a summary, the scene as it was accepted, and hashes of every frame's
//! pixels, motion and sound. The `carom test` command reads and writes the same goldens.

mod comparison;
mod diagnosis;
mod excerpts;
mod judge;
mod naming;
mod orphans;
mod outcome;
mod pictures;
mod pixels;
mod renames;
mod report;
mod stored;
mod tested;
mod update;

pub(crate) use judge::{Settings, test_scene};
pub(crate) use naming::Naming;
pub(crate) use orphans::{Orphan, find_orphans};
pub(crate) use outcome::{Outcome, Verdict};
pub(crate) use pixels::Tolerance;
pub(crate) use renames::take_former_golden;
pub(crate) use report::ci::{annotation, junit, step_summary};
pub(crate) use report::page::write_report;

use std::path::Path;

use carom_base::error::without_ci_commands;

use crate::disk::SceneFile;

/// Checks a scene against its golden in `tests/golden`, inside a `#[test]`.
///
/// With `CAROM_UPDATE=1` in the environment, a golden that is missing or differs is written instead. Paths are
/// relative to the working directory, which `cargo test` sets to the package's root. The golden is named as
/// `carom test` names it: by the scene's path below `scenes`, or else by its file name.
///
/// ```no_run
/// carom::golden::assert_scene("scenes/thirty-balls.toml");
/// ```
///
/// # Panics
///
/// If any frame differs, the golden is missing or damaged, or the scene is wrong or fails its `[test]`.
/// The message says where the change
/// begins, and names a page in `output/report` that shows it.
#[track_caller]
pub fn assert_scene(path: impl AsRef<Path>) {
    let file = SceneFile::below(Path::new("scenes"), path.as_ref());
    let update =
        std::env::var_os("CAROM_UPDATE").is_some_and(|value| !value.is_empty() && value != "0");
    let settings = Settings {
        folder: "tests/golden".into(),
        update,
        ..Settings::default()
    };
    let mut outcome = test_scene(&file, &settings);
    if outcome.accept.is_some() {
        outcome.accept = Some("CAROM_UPDATE=1 cargo test".to_owned());
    }
    // Tests run side by side, so each has a report of its own.
    let report = write_report(
        &Path::new("output/report").join(&file.name),
        std::slice::from_ref(&outcome),
    );
    if outcome.is_failure() {
        let page = report
            .ok()
            .flatten()
            .map(|page| format!("\nreport: {}", page.display()));
        let message = format!(
            "{}: {}{}",
            file.path.display(),
            outcome.explanation(),
            page.unwrap_or_default()
        );
        panic!("{}", without_ci_commands(&message));
    }
}
