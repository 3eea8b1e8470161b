//! Tests one scene against its golden, and updates the golden.

use rayon::prelude::*;

use std::path::{Path, PathBuf};
use std::time::Instant;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::outcome::{Change, Outcome, Pictures, Verdict, shell_word};
use super::store::{Flaw, Golden, Hashes, Manifest};
use crate::encode::{files, png};
use crate::error::{Result, counted};
use crate::frame::Frame;
use crate::pipeline::{Animation, FrameSource};
use crate::scene::{self, LoadOptions, SceneFile};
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

#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    /// In each channel.
    pub levels: u8,
    /// In each picture, beyond those levels.
    pub pixels: u64,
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
        outcome.strip = strip(&manifest.frames, &run.hashes);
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
    fn run(&self, manifest: Option<&Manifest>) -> Result<Run> {
        let mut run = Run::default();
        self.source.stream(
            &mut self.source.world(Record::default()),
            0..self.source.prepass.frames,
            |world| Ok(motion_hash(world)),
            |frames, motions| {
                run.hashes
                    .par_extend(
                        frames
                            .par_iter()
                            .zip(motions)
                            .map(|(frame, motion)| Hashes {
                                pixels: xxh3_64(frame.rgba()),
                                motion,
                            }),
                    );
                for frame in frames.iter().filter(|frame| {
                    manifest.is_some() && self.kept.binary_search(&frame.number).is_ok()
                }) {
                    let found = self.golden.picture(frame.number).map(|expected| {
                        difference(&expected, frame, self.tolerance.unwrap_or_default())
                    });
                    run.mismatches
                        .extend(found.transpose().map(|mismatch| (frame.number, mismatch)));
                }
                Ok(())
            },
        )?;
        Ok(run)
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
        let first = |hash: fn(&Hashes) -> u64| {
            old.iter()
                .zip(new)
                .position(|(old, new)| hash(old) != hash(new))
        };
        let change = match (first(|hashes| hashes.motion), first(|hashes| hashes.pixels)) {
            (None, None) => None,
            (None, Some(pixels)) => Some(format!("the drawing changed, from frame {pixels}")),
            (Some(motion), None) => Some(format!(
                "the motion changed, from frame {motion}, too little to see"
            )),
            (Some(motion), Some(pixels)) if pixels < motion => Some(format!(
                "the drawing changed, from frame {pixels}, and the motion from frame {motion}"
            )),
            (Some(motion), Some(pixels)) if pixels == motion => {
                Some(format!("the motion changed, from frame {motion}"))
            }
            (Some(motion), Some(pixels)) => Some(format!(
                "the motion changed, from frame {motion}; it shows from frame {pixels}"
            )),
        };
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
        wanted.extend(
            manifest
                .frames
                .iter()
                .zip(&run.hashes)
                .position(|(old, new)| old.pixels != new.pixels)
                .map(|first| first as u32),
        );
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

/// Of every body's id, position, velocity, radius, angle and spin, and every turning obstacle's spin.
fn motion_hash(world: &World) -> u64 {
    let mut hash = Xxh3::new();
    // Adding zero turns −0 into 0.
    let bytes = |value: f64| (value + 0.0).to_le_bytes();
    for seen in world.state().bodies() {
        let crate::model::Motion {
            position,
            velocity,
            angle,
            spin,
        } = seen.motion;
        hash.update(
            [
                seen.id as f64,
                position.x,
                position.y,
                velocity.x,
                velocity.y,
                seen.body.radius,
                angle,
                spin,
            ]
            .map(bytes)
            .as_flattened(),
        );
    }
    let spins = world.state().obstacles().map(|(_, obstacle)| obstacle.spin);
    for spin in spins.filter(|&spin| spin != 0.0) {
        hash.update(&bytes(spin));
    }
    hash.digest()
}

fn strip(old: &[Hashes], new: &[Hashes]) -> Vec<Change> {
    let change = |frame: usize| match old.get(frame).zip(new.get(frame)) {
        None => Change::Absent,
        Some((old, new)) if old.motion != new.motion => Change::Motion,
        Some((old, new)) if old.pixels != new.pixels => Change::Drawing,
        Some(_) => Change::None,
    };
    (0..old.len().max(new.len())).map(change).collect()
}

fn levels_apart(a: &[u8; 4], b: &[u8; 4]) -> u8 {
    a.iter()
        .zip(b)
        .map(|(a, b)| a.abs_diff(*b))
        .max()
        .unwrap_or(0)
}

/// How two pictures differ; `None` if they are the same within `tolerance`.
fn difference(expected: &Frame, actual: &Frame, tolerance: Tolerance) -> Option<String> {
    if (expected.width, expected.height) != (actual.width, actual.height) {
        return Some(format!(
            "expected {}×{}, and got {}×{}",
            expected.width, expected.height, actual.width, actual.height
        ));
    } else if expected.pixels == actual.pixels {
        return None;
    }
    let beyond = expected
        .pixels
        .iter()
        .zip(&actual.pixels)
        .map(|(a, b)| levels_apart(a, b))
        .filter(|&levels| levels > tolerance.levels);
    let (pixels, most) = beyond.fold((0, 0), |(pixels, most), levels| {
        (pixels + 1, levels.max(most))
    });
    (pixels > tolerance.pixels).then(|| {
        format!(
            "{}, by up to {}",
            counted(pixels, "pixel differs", "pixels differ"),
            counted(most, "level", "levels")
        )
    })
}

/// A pale copy of the picture, with every pixel that differs in a strong colour, however little it differs.
fn highlight(expected: &Frame, actual: &Frame) -> Frame {
    let mut diff = Frame::blank((
        expected.width.max(actual.width),
        expected.height.max(actual.height),
    ));
    let width = diff.width;
    for (pixel, index) in diff.pixels.iter_mut().zip(0..) {
        let x = index % width;
        let y = index / width;
        let at = |frame: &Frame| {
            (x < frame.width && y < frame.height)
                .then(|| frame.pixels[(y * frame.width + x) as usize])
        };
        *pixel = match (at(expected), at(actual)) {
            (Some(old), Some(new)) if old == new => {
                let grey = 255
                    - ((255 - crate::color::Rgba(old).luma()) * u32::from(old[3]) / 255 / 5) as u8;
                [grey, grey, grey, 255]
            }
            _ => [230, 0, 100, 255],
        };
    }
    diff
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
