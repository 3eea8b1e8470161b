//! Why a scene differs from its golden: which edit did it, and which body is how far off.

use carom_base::error::{Result, counted};
use carom_scene as scene;
use carom_scene::Source;
use carom_sim::Record;

use super::comparison::Comparison;
use super::run::run;
use super::stored::manifest::{Hashing, Origin, plain_text};
use super::stored::snapshot::Snapshot;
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
    let mut causes = Vec::from_iter(describe_edits(&edits));
    let is_as_hashed = comparison.run.hashes == comparison.manifest.frames;
    let accepted = (!edits.is_empty())
        .then(|| reproduce(comparison, origin))
        .flatten();
    if accepted.is_none() && !is_as_hashed {
        causes.push(other_cause(tested, origin));
    }
    let amount = match (comparison.first_difference.motion, &accepted) {
        (None, _) => None,
        (Some(frame), Some(accepted)) => exact_amount(comparison, accepted, frame)?,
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

fn reproduce(comparison: &Comparison, origin: &Origin) -> Option<TestedScene> {
    let source = Source {
        text: origin.text.clone(),
        ..comparison.tested.source.clone()
    };
    let accepted = TestedScene::load(source, origin.options()).ok()?;
    let hashes = run(
        accepted.frames(Hashing::CURRENT).ok()?,
        Hashing::CURRENT,
        |_| {},
    )
    .ok()?
    .hashes;
    (hashes == comparison.manifest.frames).then_some(accepted)
}

/// Why the accepted scene no longer gives its golden.
fn other_cause(tested: &TestedScene, origin: &Origin) -> String {
    let changed: Vec<String> = origin
        .files
        .iter()
        .filter(|(name, hash)| tested.file_hash(name) != Some(*hash))
        .map(|(name, _)| format!("`{name}`"))
        .collect();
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
    frame: u32,
) -> Result<Option<String>> {
    let mut world = accepted.frames(Hashing::CURRENT)?.world(Record::default());
    world.advance_to_frame(frame)?;
    difference(
        comparison,
        &Snapshot::of(world.state(), usize::MAX),
        frame,
        usize::MAX,
        "there",
    )
}

fn amount_in_kept_state(
    comparison: &Comparison,
    origin: &Origin,
    first: u32,
) -> Result<Option<String>> {
    let frames = first..comparison.source.prepass.frames;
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
    difference(comparison, state, *frame, Origin::MAX_ITEMS, &when)
}

fn difference(
    comparison: &Comparison,
    expected: &Snapshot,
    frame: u32,
    most: usize,
    when: &str,
) -> Result<Option<String>> {
    let mut world = comparison.source.world(Record::default());
    world.advance_to_frame(frame)?;
    Ok(expected.difference(world.state(), most, when))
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
