//! Why a scene differs from its golden: which edit did it, and which body is how far off.

use super::stored::hashes::FirstDifference;
use std::collections::BTreeSet;

use carom_base::error::{Result, counted};
use carom_play::hashing::{Hashing, Snapshot, run};
use carom_scene as scene;
use carom_scene::{Edits, Source};

use super::comparison::Comparison;
use super::stored::manifest::{Origin, plain_text};
use super::tested::TestedScene;

use similar::TextDiff;

const MAX_EDITS: usize = 5;
const MAX_DIFF_LINES: usize = 200;

#[derive(Default)]
pub struct Diagnosis {
    /// The scene as it was accepted, if that still gives the golden's hashes.
    pub accepted: Option<TestedScene>,
    pub amount: Option<String>,
    /// A line for each cause.
    pub causes: Vec<String>,
    /// The scene's text, in the unified form.
    pub diff: Vec<String>,
}

/// A golden of the first format has nothing to inquire into.
pub fn diagnose(comparison: &Comparison) -> Result<Diagnosis> {
    let Some(origin) = &comparison.manifest.origin else {
        return Ok(Diagnosis::default());
    };
    let tested = comparison.tested;
    let edits = scene::edits(
        (&origin.text, &origin.options()),
        (&tested.source.text, &tested.options),
    );
    let mut causes = Vec::from_iter(describe_edits(&edits.lines));
    let is_as_hashed = comparison.run.hashes == comparison.manifest.frames;
    let unedited = (!edits.lines.is_empty())
        .then(|| load_accepted(tested, origin))
        .flatten();
    let is_reproduced = unedited
        .as_ref()
        .is_some_and(|scene| gives_golden(scene, comparison));
    if !is_reproduced && !is_as_hashed {
        causes.push(other_cause(unedited.as_ref().unwrap_or(tested), origin));
    }
    let FirstDifference {
        pixels,
        motion,
        sound,
    } = comparison.first_difference;
    let film = &tested.animation.scene;
    let shot = [pixels, motion, sound]
        .into_iter()
        .flatten()
        .min()
        .and_then(|frame| film.shots.get(film.shot_at(frame)));
    causes.extend(shot.map(|shot| format!("the first change is in the shot `{}`", shot.name)));
    let accepted = unedited.filter(|_| is_reproduced);
    let amount = match (comparison.first_difference.motion, &accepted) {
        (None, _) => None,
        (Some(frame), Some(accepted)) => Some(exact_amount(comparison, accepted, &edits, frame)?),
        (Some(frame), None) => amount_in_kept_state(comparison, origin, frame)?,
    };
    Ok(Diagnosis {
        accepted,
        amount,
        causes,
        diff: diff(&origin.text, &plain_text(&tested.source.text)),
    })
}

fn describe_edits(edits: &[String]) -> Option<String> {
    let shown = edits
        .get(..edits.len().min(MAX_EDITS))
        .filter(|shown| !shown.is_empty())?
        .join("; ");
    Some(match edits.len().saturating_sub(MAX_EDITS) {
        0 => format!("the scene changed: {shown}"),
        more => format!(
            "the scene changed: {shown}; and {}",
            counted(more, "more key", "more keys")
        ),
    })
}

fn load_accepted(tested: &TestedScene, origin: &Origin) -> Option<TestedScene> {
    let source = Source {
        text: origin.text.clone(),
        ..tested.source.clone()
    };
    TestedScene::load(source, origin.options()).ok()
}

fn gives_golden(scene: &TestedScene, comparison: &Comparison) -> bool {
    let frames = scene.frames(Hashing::CURRENT);
    let outcome = frames.and_then(|frames| run(frames, Hashing::CURRENT, |_| {}));
    outcome.is_ok_and(|run| run.hashes == comparison.manifest.frames)
}

/// Why the accepted scene no longer gives its golden.
fn other_cause(accepted: &TestedScene, origin: &Origin) -> String {
    let mut changed = Vec::new();
    for (name, hash) in &origin.files {
        match accepted.file_hash(name) {
            None => changed.push(format!("`{name}` is gone")),
            Some(now) if now != *hash => changed.push(format!("`{name}`")),
            Some(_) => {}
        }
    }
    // A pattern with `*` may have come to match it.
    let known: BTreeSet<&String> = origin.files.iter().map(|file| &file.0).collect();
    for (name, _) in accepted.files() {
        changed.extend((!known.contains(&name)).then(|| format!("`{name}` is new")));
    }
    if changed.is_empty() {
        return "carom has changed: the accepted scene no longer gives its golden".to_owned();
    }
    format!(
        "a file that the scene names has changed: {}",
        changed[..changed.len().min(MAX_EDITS)].join(", ")
    )
}

fn exact_amount(
    comparison: &Comparison,
    accepted: &TestedScene,
    edits: &Edits,
    frame: u32,
) -> Result<String> {
    let (old, new) = (
        accepted.animation.world_at(frame)?,
        comparison.tested.animation.world_at(frame)?,
    );
    let difference = match accepted.is_self_contained() && comparison.tested.is_self_contained() {
        true => Snapshot::difference_between(old.state(), new.state(), &edits.tables),
        false => Snapshot::of(old.state(), usize::MAX).difference(new.state(), usize::MAX, "there"),
    };
    Ok(difference.unwrap_or("only the order of the items differs there".to_owned()))
}

fn amount_in_kept_state(
    comparison: &Comparison,
    origin: &Origin,
    first: u32,
) -> Result<Option<String>> {
    let frames = first..comparison.source.length;
    let Some((frame, state)) = origin
        .states
        .iter()
        .find(|(frame, _)| frames.contains(frame))
    else {
        return Ok(None);
    };
    let when = if *frame == first {
        "there".to_owned()
    } else {
        format!("by frame {frame}")
    };
    let world = comparison.tested.animation.world_at(*frame)?;
    Ok(state.difference(world.state(), Origin::MAX_ITEMS, &when))
}

fn diff(old: &str, new: &str) -> Vec<String> {
    let changes = TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(old, new);
    let text = changes
        .unified_diff()
        .missing_newline_hint(false)
        .to_string();
    let mut lines: Vec<String> = text
        .lines()
        .take(MAX_DIFF_LINES + 1)
        .map(|line| line.chars().take(400).collect())
        .collect();
    if let Some(last) = lines.get_mut(MAX_DIFF_LINES) {
        "…".clone_into(last);
    }
    lines
}
