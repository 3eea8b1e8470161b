//! The page that shows what changed. It keeps the failures of earlier runs until their scenes are tested again.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use carom_base::error::Result;

use crate::disk::files;
use crate::golden::outcome::{Change, Outcome, Pictures, Verdict};
use crate::golden::pictures::REPORT_STAMP;
use crate::golden::stored::store::remove;
use crate::pages;
use crate::sinks::sequence;

use base64::prelude::*;
use carom_base::hash::hash_64;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The page's failures, for the next run to read.
const INDEX: &str = "carom-report.json";
/// A longer clip has several frames in each cell of its strip.
const MAX_CELLS: usize = 600;

#[derive(Default, Serialize, Deserialize)]
struct Index {
    failures: Vec<Failure>,
    /// The scenes that have been tested since the report was begun, whether they failed or not.
    tested: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct Failure {
    name: String,
    path: String,
    summary: String,
    notes: Vec<String>,
    details: String,
    accept: Option<String>,
    diff: Vec<String>,
    length: usize,
    strip: Vec<Stretch>,
    /// In order of number.
    frames: Vec<ShownFrame>,
    /// The number of the one to open on.
    opening: Option<u32>,
    sounds: Vec<Sound>,
}

#[derive(Serialize, Deserialize)]
struct Sound {
    role: String,
    /// When it starts in the clip, in words.
    start: String,
    /// In Base64.
    wav: String,
}

#[derive(Serialize, Deserialize)]
struct Stretch {
    kind: String,
    first: usize,
    length: usize,
}

#[derive(Serialize, Deserialize)]
struct ShownFrame {
    number: u32,
    note: String,
    size: (u32, u32),
    boxes: Vec<[u32; 4]>,
    /// The role and the file's name of each.
    pictures: Vec<(String, String)>,
}

/// Brings the report in `folder` up to date, and returns its page; `None` if no failure is left.
pub fn write_report(folder: &Path, outcomes: &[Outcome]) -> Result<Option<PathBuf>> {
    let page = pages::place_for(pages::REPORT, folder)?;
    let index = fs::read(folder.join(INDEX)).unwrap_or_default();
    let Index {
        failures,
        mut tested,
    } = serde_json::from_slice(&index).unwrap_or_default();
    let mut failures = not_retested(failures, outcomes);
    tested.retain(|path| Path::new(path).exists());
    tested.extend(outcomes.iter().map(|outcome| {
        let path = outcome.path.canonicalize().unwrap_or(outcome.path.clone());
        path.to_string_lossy().into_owned()
    }));
    for outcome in outcomes.iter().filter(|outcome| outcome.is_failure()) {
        failures.push(describe(outcome, folder)?);
    }
    failures.sort_by(|a, b| a.name.cmp(&b.name));
    let frames = failures.iter().flat_map(|failure| &failure.frames);
    let names: Vec<&str> = frames
        .flat_map(|frame| &frame.pictures)
        .map(|(_, name)| name.as_str())
        .collect();
    let mut pictures = serde_json::Map::new();
    for path in own_pictures(folder) {
        match names.iter().find(|&name| path.ends_with(name)) {
            Some(&name) => drop(
                pictures.insert(
                    name.to_owned(),
                    BASE64_STANDARD
                        .encode(fs::read(&path).unwrap_or_default())
                        .into(),
                ),
            ),
            None => remove(&path)?,
        }
    }
    if failures.is_empty() {
        return [page, folder.join(INDEX)]
            .iter()
            .filter(|path| path.is_file())
            .try_for_each(|path| remove(path))
            .map(|()| None);
    }
    let total = tested.len().max(failures.len());
    let html = pages::render(
        pages::REPORT,
        &json!({ "failures": failures, "total": total, "pictures": pictures }),
    );
    let index = json!(Index { failures, tested }).to_string();
    files::write(&folder.join(INDEX), index.as_bytes())?;
    files::write(&page, html.as_bytes()).map(|_| Some(page))
}

fn own_pictures(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| Some(entry.ok()?.path()));
    paths
        .filter(|path| {
            path.is_file()
                && sequence::stamp_of(path, false)
                    .is_ok_and(|stamp| stamp.as_deref() == Some(REPORT_STAMP))
        })
        .collect()
}

/// The earlier failures of scenes that are still there, and that have not been tested now.
fn not_retested(mut failures: Vec<Failure>, outcomes: &[Outcome]) -> Vec<Failure> {
    let tested: Vec<PathBuf> = outcomes
        .iter()
        .filter_map(|outcome| outcome.path.canonicalize().ok())
        .collect();
    failures.retain(|failure| {
        let is_retested = outcomes
            .iter()
            .any(|outcome| outcome.name == failure.name && Path::new(&failure.path).is_dir());
        !is_retested
            && Path::new(&failure.path)
                .canonicalize()
                .is_ok_and(|path| !tested.contains(&path))
    });
    failures
}

/// Also writes the failure's pictures beside the page.
fn describe(outcome: &Outcome, folder: &Path) -> Result<Failure> {
    let slug: String = outcome
        .name
        .chars()
        .take(40)
        .map(|c| if c.is_alphanumeric() { c } else { '-' })
        .collect();
    let stem = format!(
        "{slug}-{:08x}",
        hash_64(outcome.path.as_os_str().as_encoded_bytes()) as u32
    );
    let mut frames = outcome
        .pictures
        .iter()
        .map(|pictures| write_frame(pictures, &stem, folder))
        .collect::<Result<Vec<_>>>()?;
    frames.sort_by_key(|frame| frame.number);
    Ok(Failure {
        name: outcome.name.clone(),
        path: outcome.path.to_string_lossy().into_owned(),
        summary: outcome.summary().to_owned(),
        notes: outcome.notes.clone(),
        details: if let Verdict::Broken(error) = &outcome.verdict {
            error.to_string()
        } else {
            String::new()
        },
        accept: outcome.accept.clone(),
        diff: outcome.diff.clone(),
        length: outcome.strip.len(),
        strip: strip(&outcome.strip),
        frames,
        opening: outcome.pictures.first().map(|pictures| pictures.frame),
        sounds: outcome
            .excerpts
            .iter()
            .map(|excerpt| Sound {
                role: excerpt.role.to_owned(),
                start: format!("{:.2} s", excerpt.start),
                wav: BASE64_STANDARD.encode(&excerpt.wav),
            })
            .collect(),
    })
}

fn write_frame(pictures: &Pictures, stem: &str, folder: &Path) -> Result<ShownFrame> {
    let mut names = Vec::new();
    for &(role, ref bytes) in &pictures.files {
        let name = format!("{stem}-{:05}-{role}.png", pictures.frame);
        files::write(&folder.join(&name), bytes)?;
        names.push((role.to_owned(), name));
    }
    Ok(ShownFrame {
        number: pictures.frame,
        note: pictures.note.clone(),
        size: pictures.size,
        boxes: pictures.boxes.clone(),
        pictures: names,
    })
}

fn strip(changes: &[Change]) -> Vec<Stretch> {
    let width = changes.len().div_ceil(MAX_CELLS).max(1);
    let mut stretches: Vec<Stretch> = Vec::new();
    for (cell, frames) in changes.chunks(width).enumerate() {
        let kind = match frames.iter().max() {
            Some(Change::Sound) => "sound",
            Some(Change::Drawing) => "drawing",
            Some(Change::Motion) => "motion",
            Some(Change::Absent) => "absent",
            Some(Change::None) | None => "same",
        };
        match stretches.last_mut().filter(|last| last.kind == kind) {
            Some(last) => last.length += frames.len(),
            None => stretches.push(Stretch {
                kind: kind.to_owned(),
                first: cell * width,
                length: frames.len(),
            }),
        }
    }
    stretches
}
