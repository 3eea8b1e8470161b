//! Tests one scene against its golden, and updates the golden.

use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::time::Instant;
use xxhash_rust::xxh3::xxh3_64;

use super::hashes::{Hashes, changes, describe_change, first_pixel_change, motion_hash};
use super::outcome::{Outcome, Pictures, Verdict};
use super::pixels::{Tolerance, difference, highlight};
use super::store::{Flaw, Golden, Manifest};
use crate::encode::{files, png};
use crate::error::Result;
use crate::frame::Frame;
use crate::pipeline::{Animation, FrameSource};
use crate::scene::{self, LoadOptions, SceneFile};
use crate::shell::shell_word;
use crate::sim::{Record, World};

/// A report shows at most this many of a scene's kept pictures.
const MAX_SHOWN: usize = 6;
/// The stamp on a report's pictures, by which they are later known to be carom's.
pub const REPORT_STAMP: &str = "report";

pub struct Settings {
    pub folder: PathBuf,
    pub update: bool,
    /// If there is one, only the kept pictures are compared.
    pub tolerance: Option<Tolerance>,
    pub load: LoadOptions,
}

pub fn test_scene(file: &SceneFile, settings: &Settings) -> Outcome {
    let began = Instant::now();
    let mut outcome = Outcome::new(file.title(), file.path.clone(), Verdict::Passed);
    outcome.verdict = judge(file, settings, &mut outcome).unwrap_or_else(Verdict::Broken);
    Outcome {
        seconds: began.elapsed().as_secs_f64(),
        ..outcome
    }
}

fn judge(file: &SceneFile, settings: &Settings, outcome: &mut Outcome) -> Result<Verdict> {
    let animation = Animation::new(
        scene::load(
            &file.read()?,
            &LoadOptions {
                scale: Some(1.0),
                ..settings.load.clone()
            },
        )
        .scene?,
    );
    outcome.warnings = animation.scene.warnings.clone();
    let source = animation.frame_source(1.0)?;
    let golden = Golden::of(&settings.folder, file);
    let last = source.prepass.frames - 1;
    let mut kept =
        animation
            .scene
            .kept_frames
            .clone()
            .unwrap_or(vec![0, source.prepass.frames / 2, last]);
    for frame in kept.iter_mut() {
        *frame = last.min(*frame);
    }
    kept.dedup();
    let test = Test {
        source,
        golden,
        kept,
        tolerance: settings.tolerance,
    };

    let manifest = test.golden.manifest();
    let (why, run) = match &manifest {
        Err(Flaw::Untouchable(why)) => return Ok(Verdict::Failed(why.clone())),
        Err(Flaw::Damaged(why)) => (why.clone(), None),
        Err(Flaw::Missing) => (
            format!(
                "there is no golden yet in `{}`",
                test.golden.folder.display()
            ),
            None,
        ),
        Ok(manifest) => {
            let run = test.run(Some(manifest))?;
            let Some(why) = test.explain(manifest, &run) else {
                return Ok(Verdict::Passed);
            };
            (why, Some(run))
        }
    };
    if settings.update {
        let hashes = run.map_or_else(|| test.run(None), Ok)?.hashes;
        test.update(file, hashes)?;
        return Ok(Verdict::Changed(
            if matches!(manifest, Err(Flaw::Missing)) {
                "golden written"
            } else {
                "golden updated"
            },
        ));
    }
    outcome.accept = Some(accept_command(file, &test.golden, settings));
    if let Some((manifest, run)) = manifest.ok().zip(run) {
        outcome.strip = changes(&manifest.frames, &run.hashes);
        outcome.pictures = test.pictures(&run, &manifest)?;
    }
    Ok(Verdict::Failed(why))
}

struct Test<'a> {
    source: FrameSource<'a>,
    golden: Golden,
    kept: Vec<u32>,
    tolerance: Option<Tolerance>,
}

#[derive(Default)]
struct Run {
    hashes: Vec<Hashes>,
    /// The kept pictures that are not as expected, and how.
    mismatches: Vec<(u32, Result<String, Flaw>)>,
}

impl Test<'_> {
    /// Draws and hashes every frame, and compares the kept pictures if there is a `manifest`.
    fn run(&self, manifest: Option<&Manifest>) -> Result<Run> {
        let mut run = Run::default();
        let consume = |frames: &[Frame], motions: Vec<u64>| {
            let hashes = |(frame, motion): (&Frame, u64)| Hashes {
                pixels: xxh3_64(frame.rgba()),
                motion,
            };
            run.hashes
                .par_extend(frames.par_iter().zip(motions).map(hashes));
            if manifest.is_some() {
                run.mismatches
                    .extend(frames.iter().filter_map(|frame| self.mismatch(frame)));
            }
            Ok(())
        };
        let mut world = self.source.world(Record::default());
        let observe = |world: &mut World| Ok(motion_hash(world.state()));
        self.source
            .stream(&mut world, 0..self.source.prepass.frames, observe, consume)?;
        Ok(run)
    }

    /// `None` for a frame that is not kept, or that is as its picture.
    fn mismatch(&self, frame: &Frame) -> Option<(u32, Result<String, Flaw>)> {
        self.kept.binary_search(&frame.number).ok()?;
        let mismatch = match self.golden.picture(frame.number) {
            Ok(expected) => Ok(difference(
                &expected,
                frame,
                self.tolerance.unwrap_or_default(),
            )?),
            Err(flaw) => Err(flaw),
        };
        Some((frame.number, mismatch))
    }

    /// Why the test fails; `None` if it passes.
    fn explain(&self, manifest: &Manifest, run: &Run) -> Option<String> {
        let old = &manifest.frames;
        let new = &run.hashes;
        let (width, height) = self.source.view.size;
        let mut reasons = Vec::new();
        if (manifest.width, manifest.height) != (width, height) {
            reasons.push(format!(
                "the size changed from {}×{} to {width}×{height}",
                manifest.width, manifest.height
            ));
        }
        if old.len() != new.len() {
            let first = old.len().min(new.len());
            reasons.push(format!(
                "the length changed from {} to {} frames, so frame {first} is in only one",
                old.len(),
                new.len()
            ));
        }
        let change = describe_change(old, new);
        let has_changed = change.is_some();
        reasons.extend(change.filter(|_| self.tolerance.is_none() || !run.mismatches.is_empty()));
        let flaws = run.mismatches.iter().filter_map(|(frame, mismatch)| {
            let path = self.golden.picture_path(*frame);
            match mismatch {
                Ok(how) if self.tolerance.is_some() => Some(format!("frame {frame} is beyond the tolerance: {how}")),
                Ok(_) if has_changed => None,
                Ok(how) => Some(format!(
                    "`{}` is damaged: it is not the drawing of frame {frame} that golden.txt describes ({how})",
                    path.display()
                )),
                Err(Flaw::Missing) if !manifest.pictures.contains(frame) => None,
                Err(Flaw::Missing) => Some(format!("`{}` is missing", path.display())),
                Err(Flaw::Damaged(why) | Flaw::Untouchable(why)) => Some(why.clone()),
            }
        });
        reasons.extend(flaws.take(3));
        if reasons.is_empty() && manifest.pictures != self.kept {
            reasons
                .push("the golden keeps pictures of other frames than the scene names".to_owned());
        }
        if !reasons.is_empty() && manifest.carom != crate::version::VERSION {
            reasons.push(format!(
                "the golden is from carom {}, and this is carom {}",
                manifest.carom,
                crate::version::VERSION
            ));
        }
        (!reasons.is_empty()).then(|| reasons.join("; "))
    }

    /// Draws some frames again, and passes each to `visit`.
    fn revisit(
        &self,
        wanted: &[u32],
        mut visit: impl FnMut(&Frame) -> Result<()> + Send,
    ) -> Result<()> {
        let mut world = self.source.world(Record::default());
        self.source.stream(
            &mut world,
            wanted.iter().copied(),
            |_| Ok(()),
            |frames, _| frames.iter().try_for_each(&mut visit),
        )
    }

    fn update(&self, file: &SceneFile, hashes: Vec<Hashes>) -> Result<()> {
        let mut prepared = Vec::new();
        self.revisit(&self.kept, |frame| {
            if !self
                .golden
                .picture(frame.number)
                .is_ok_and(|old| difference(&old, frame, Tolerance::default()).is_none())
            {
                prepared.push(files::prepare(
                    &self.golden.picture_path(frame.number),
                    &png::compact(frame),
                )?);
            }
            Ok(())
        })?;
        self.golden
            .save(file, self.source.view.size, &self.kept, hashes, prepared)
    }

    /// The kept pictures that differ, or else the last that there is; then the first frame whose pixels differ.
    fn pictures(&self, run: &Run, manifest: &Manifest) -> Result<Vec<Pictures>> {
        let mut wanted: Vec<u32> = run
            .mismatches
            .iter()
            .filter(|found| found.1.is_ok())
            .map(|found| found.0)
            .take(MAX_SHOWN)
            .collect();
        if wanted.is_empty() {
            wanted.extend(
                manifest
                    .pictures
                    .iter()
                    .rfind(|&&frame| frame < self.source.prepass.frames),
            );
        }
        wanted.extend(first_pixel_change(&manifest.frames, &run.hashes).map(|first| first as u32));
        wanted.sort_unstable();
        wanted.dedup();
        let mut pictures = Vec::new();
        let encode = |frame: &Frame| png::still(frame, true, Some(REPORT_STAMP.to_owned()));
        self.revisit(&wanted, |actual| {
            let expected = self.golden.picture(actual.number).ok();
            let note = match &expected {
                Some(expected) => difference(expected, actual, Tolerance::default())
                    .unwrap_or("this kept picture is the same".to_owned()),
                None => "the golden has no picture of this frame to compare".to_owned(),
            };
            let expected_and_diff =
                expected.map(|expected| [encode(&expected), encode(&highlight(&expected, actual))]);
            pictures.push(Pictures {
                frame: actual.number,
                actual: encode(actual),
                expected_and_diff,
                note,
            });
            Ok(())
        })?;
        pictures.sort_by_key(|pictures| pictures.expected_and_diff.is_none());
        Ok(pictures)
    }
}

/// Given alone, a file's golden is named by its file name, so the folders of its name move to `--golden`.
fn accept_command(file: &SceneFile, golden: &Golden, settings: &Settings) -> String {
    let mut command = format!(
        "carom test --update {}",
        shell_word(&file.path.to_string_lossy())
    );
    let folder = golden.folder.parent().unwrap_or(&settings.folder);
    if folder != Path::new("tests/golden") {
        command += &format!(" --golden {}", shell_word(&folder.to_string_lossy()));
    }
    command.extend(settings.load.seed.map(|seed| format!(" --seed {seed}")));
    command.extend(
        settings
            .load
            .settings
            .iter()
            .map(|setting| format!(" --set {}", shell_word(setting))),
    );
    command
}
