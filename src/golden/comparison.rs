//! Compares a scene with a golden, and says how they differ.

use carom_base::error::Result;
use carom_base::pixels::Frame;
use carom_play::FrameSource;
use carom_play::hashing::{Run, run};

use super::pixels::{Tolerance, difference};
use super::stored::hashes::FirstDifference;
use super::stored::manifest::{Flaw, Manifest};
use super::stored::store::Golden;
use super::tested::TestedScene;

pub struct Comparison<'a> {
    pub golden: &'a Golden,
    pub manifest: &'a Manifest,
    pub tested: &'a TestedScene,
    pub source: FrameSource<'a>,
    pub run: Run,
    pub first_difference: FirstDifference,
    /// The kept pictures that are not as expected, and how.
    pub mismatches: Vec<(u32, Result<String, Flaw>)>,
    /// If there is one, only the kept pictures are compared.
    tolerance: Option<Tolerance>,
    kept: Vec<u32>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        golden: &'a Golden,
        manifest: &'a Manifest,
        tested: &'a TestedScene,
        tolerance: Option<Tolerance>,
    ) -> Result<Comparison<'a>> {
        let source = tested.frames(manifest.hashing)?;
        let kept = tested.kept_frames()?;
        let mut mismatches = Vec::new();
        let compare_picture = |frame: &Frame| {
            if kept.binary_search(&frame.number).is_ok() {
                let mismatch = golden
                    .picture(frame.number)
                    .map(|expected| difference(&expected, frame, tolerance.unwrap_or_default()));
                mismatches.extend(
                    mismatch
                        .transpose()
                        .map(|mismatch| (frame.number, mismatch)),
                );
            }
        };
        let run = run(source, manifest.hashing, compare_picture)?;
        let first_difference = FirstDifference::of(&manifest.frames, &run.hashes);
        Ok(Comparison {
            golden,
            manifest,
            tested,
            source,
            run,
            first_difference,
            mismatches,
            tolerance,
            kept,
        })
    }

    /// Why the test fails; none if it passes. `amount` says how far off the motion is.
    pub fn reasons(&self, amount: Option<String>) -> Vec<String> {
        let mut reasons = self.changes_of_shape();
        if self.tolerance.is_none() || !self.mismatches.is_empty() {
            reasons.extend(self.change_of_picture());
            reasons.extend(amount);
            reasons.extend(
                self.first_difference
                    .sound
                    .map(|frame| format!("the sound changed from frame {frame}")),
            );
        }
        reasons.extend(
            self.mismatches
                .iter()
                .filter_map(|(frame, mismatch)| self.flaw(*frame, mismatch))
                .take(3),
        );
        if reasons.is_empty() && self.manifest.pictures != self.kept {
            reasons
                .push("the golden keeps pictures of other frames than the scene names".to_owned());
        }
        if !reasons.is_empty() && self.manifest.carom != carom_base::version::VERSION {
            reasons.push(format!(
                "the golden is from carom {}, and this is carom {}",
                self.manifest.carom,
                carom_base::version::VERSION
            ));
        }
        reasons
    }

    fn changes_of_shape(&self) -> Vec<String> {
        let mut reasons = Vec::new();
        let (old_width, old_height) = self.manifest.size;
        let (width, height) = self.source.view.size;
        if self.manifest.size != self.source.view.size {
            reasons.push(format!(
                "the size changed from {old_width}×{old_height} to {width}×{height}"
            ));
        }
        let fps = self.source.scene.clock.fps;
        if let Some(origin) = self
            .manifest
            .origin
            .as_ref()
            .filter(|origin| origin.fps != fps)
        {
            reasons.push(format!("`fps` changed from {} to {fps}", origin.fps));
        }
        let old = self.manifest.frames.len();
        let new = self.run.hashes.len();
        if old != new {
            reasons.push(format!(
                "the length changed from {old} to {new} frames, so frame {} is in only one",
                old.min(new)
            ));
        }
        reasons
    }

    fn change_of_picture(&self) -> Option<String> {
        Some(
            match (self.first_difference.motion, self.first_difference.pixels) {
                (None, None) => return None,
                (None, Some(pixels)) => format!("the drawing changed from frame {pixels}"),
                (Some(motion), None) => {
                    format!("the motion changed from frame {motion}, too little to see")
                }
                (Some(motion), Some(pixels)) if pixels < motion => format!(
                    "the drawing changed from frame {pixels}, and the motion from frame {motion}"
                ),
                (Some(motion), Some(pixels)) if pixels == motion => {
                    format!("the motion changed from frame {motion}")
                }
                (Some(motion), Some(pixels)) => {
                    format!("the motion changed from frame {motion} (it shows from frame {pixels})")
                }
            },
        )
    }

    /// `None` if a change that is reported explains the mismatch.
    fn flaw(&self, frame: u32, mismatch: &Result<String, Flaw>) -> Option<String> {
        let path = self.golden.picture_path(frame);
        match mismatch {
            Ok(how) if self.tolerance.is_some() => {
                Some(format!("frame {frame} is beyond the tolerance: {how}"))
            }
            Ok(_) if self.expected_picture(frame).is_some() => None,
            Ok(how) => Some(format!(
                "`{}` is damaged: it is not the drawing of frame {frame} that the golden describes ({how})",
                path.display()
            )),
            Err(Flaw::Missing) if !self.manifest.pictures.contains(&frame) => None,
            Err(Flaw::Missing) => Some(format!("`{}` is missing", path.display())),
            Err(Flaw::Damaged(why) | Flaw::Untouchable(why)) => Some(why.clone()),
        }
    }

    /// The golden's picture of a frame, if it has one that its hashes vouch for.
    pub fn expected_picture(&self, frame: u32) -> Option<Frame> {
        let hashes = self.manifest.frames.get(frame as usize)?;
        self.golden
            .picture(frame)
            .ok()
            .filter(|picture| picture.hash() == hashes.pixels)
    }
}
