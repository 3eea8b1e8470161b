//! The page that shows what changed.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};
use std::fs;
use std::path::{Path, PathBuf};

use super::compare::REPORT_STAMP;
use super::outcome::{Change, Outcome, Verdict};
use crate::encode::{files, png};
use crate::error::{Error, Result};
use crate::pages;

/// Replaces the report in `folder`, and returns its page. With no failure among `outcomes` it only removes the old one.
pub fn write_report(folder: &Path, outcomes: &[Outcome]) -> Result<Option<PathBuf>> {
    let page = pages::place_for(pages::REPORT, folder)?;
    for path in fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|path| path.is_file())
    {
        if path == page
            || png::read_stamp(&path, false)
                .is_ok_and(|stamp| stamp.as_deref() == Some(REPORT_STAMP))
        {
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
        }
    }
    let failures = outcomes.iter().filter(|outcome| outcome.is_failure());
    let failures = failures
        .zip(1..)
        .map(|(outcome, number)| describe(outcome, number, folder))
        .collect::<Result<Vec<_>>>()?;
    if failures.is_empty() {
        return Ok(None);
    }
    let html = pages::render(
        pages::REPORT,
        &json!({ "failures": failures, "total": outcomes.len() }),
    );
    files::write(&page, html.as_bytes()).map(|_| Some(page))
}

/// Also writes the failure's pictures beside the page.
fn describe(outcome: &Outcome, number: usize, folder: &Path) -> Result<Json> {
    let slug: String = outcome
        .name
        .chars()
        .take(40)
        .map(|c| if c.is_alphanumeric() { c } else { '-' })
        .collect();
    let mut frames = Vec::new();
    for pictures in &outcome.pictures {
        let mut frame = json!({ "number": pictures.frame, "note": pictures.note });
        let others = ["expected", "diff"]
            .into_iter()
            .zip(pictures.expected_and_diff.iter().flatten());
        for (role, bytes) in others.chain([("actual", &pictures.actual)]) {
            files::write(
                &folder.join(format!("{number}-{slug}-{:05}-{role}.png", pictures.frame)),
                bytes,
            )?;
            frame[role] = BASE64_STANDARD.encode(bytes).into();
        }
        frames.push(frame);
    }
    let mut first = 0;
    let stretch = |run: &[Change]| {
        first += run.len();
        let kind = match run[0] {
            Change::None => "same",
            Change::Drawing => "drawing",
            Change::Motion => "motion",
            Change::Absent => "absent",
        };
        json!({ "kind": kind, "first": first - run.len(), "last": first - 1, "length": run.len() })
    };
    let strip: Vec<Json> = outcome.strip.chunk_by(|a, b| a == b).map(stretch).collect();
    let details = if let Verdict::Broken(error) = &outcome.verdict {
        error.to_string()
    } else {
        String::new()
    };
    Ok(json!({
        "name": outcome.name, "path": outcome.path.to_string_lossy(), "summary": outcome.summary(), "details": details,
        "accept": outcome.accept, "frames": frames, "strip": strip, "length": outcome.strip.len(),
    }))
}
