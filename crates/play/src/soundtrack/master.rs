//! Mixes a clip whose cues are all known, a little at a time. If it is to have a loudness, it first goes over the whole of it to find the gain.

use std::ops::Range;
use std::sync::Arc;

use carom_base::error::{Diagnostic, Result};
use carom_media::audio::{GainSearch, Outcome};
use carom_model::Scene;
use carom_sim::Cue;

use super::mixdown::{Mixdown, Samples, Under};
use super::stream::Lossy;

/// What one step mixes, seconds.
const STEP: f64 = 0.1;
/// The loudness is promised to within this, LU.
const TOLERANCE: f64 = 0.35;

/// All that a clip's sound is made from.
pub struct Score<'a> {
    pub scene: &'a Scene,
    /// In frames.
    pub length: u32,
    pub cues: Arc<[Cue]>,
    pub reverb: Option<f64>,
    pub lossy: Lossy,
    /// For a film: starts the sound of its shots.
    pub shots: Option<Box<dyn Fn() -> Under<'a> + Send + 'a>>,
}

impl<'a> Score<'a> {
    /// In the scene's own reverb, and without shots.
    pub fn new(scene: &'a Scene, length: u32, cues: Arc<[Cue]>, lossy: Lossy) -> Score<'a> {
        Score {
            scene,
            length,
            cues,
            reverb: scene.mastering.reverb,
            lossy,
            shots: None,
        }
    }

    fn mixdown(&self, frames: &Range<u32>, gain: f32) -> Mixdown<'a> {
        Mixdown::new(self.scene, frames, self.length, self.lossy).with(
            self.reverb,
            gain,
            self.shots.as_ref().map(|start| start()),
        )
    }
}

pub struct Master<'a> {
    score: Score<'a>,
    /// Those whose sound is asked for.
    frames: Range<u32>,
    /// While the gain is not known.
    search: Option<GainSearch>,
    /// The pass in hand, how many cues it has heard, and up to which second.
    mixdown: Mixdown<'a>,
    heard: usize,
    seconds: f64,
    /// That the loudness is not met, once that is known.
    pub warning: Option<Diagnostic>,
}

impl<'a> Master<'a> {
    pub fn new(score: Score<'a>, frames: Range<u32>) -> Master<'a> {
        let search = score.scene.mastering.loudness.map(GainSearch::new);
        let first_pass = if search.is_some() {
            0..score.length
        } else {
            frames.clone()
        };
        Master {
            mixdown: score.mixdown(&first_pass, 1.0),
            score,
            frames,
            search,
            heard: 0,
            seconds: 0.0,
            warning: None,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.search.is_none() && self.mixdown.is_finished()
    }

    /// `write` gets nothing until the gain is known.
    pub fn step(&mut self, write: &mut impl Samples) -> Result<()> {
        self.seconds += STEP;
        let due = self
            .score
            .cues
            .partition_point(|cue| cue.seconds < self.seconds);
        let cues = self.score.cues[std::mem::replace(&mut self.heard, due)..due]
            .iter()
            .copied();
        let Some(search) = &mut self.search else {
            return self.mixdown.hear(cues, self.seconds, write);
        };
        self.mixdown
            .hear(cues, self.seconds, &mut |samples: &[i16]| {
                search.add(samples);
                Ok(())
            })?;
        if self.mixdown.is_finished() {
            let outcome = search.end_pass(self.mixdown.limiter().excess());
            let gain = search.gain();
            let mut frames = 0..self.score.length;
            if let Outcome::Settled(loudness) = outcome {
                self.warning = shortfall(self.score.scene, loudness);
                self.search = None;
                frames = self.frames.clone();
            }
            let mut next = self.score.mixdown(&frames, gain);
            next.take_voices(&mut self.mixdown);
            (self.mixdown, self.heard, self.seconds) = (next, 0, 0.0);
        }
        Ok(())
    }
}

/// `reached` is `None` if the loudness could not be measured.
fn shortfall(scene: &Scene, reached: Option<f64>) -> Option<Diagnostic> {
    let target = scene.mastering.loudness?;
    let name = &scene.name;
    let Some(reached) = reached else {
        let message = format!(
            "{name}: the sound is too short or too quiet to measure, so `loudness` has no effect"
        );
        return Some(Diagnostic::warning(message).hint("it takes 0.4 s of sound above -70 LUFS"));
    };
    ((target - reached).abs() > TOLERANCE).then(|| {
        let message = format!("{name}: the sound reaches {reached} LUFS and not {target}, since its peaks would be too high");
        Diagnostic::warning(message).hint(format!("write `loudness = {}`, or fill the gaps between hits with longer sounds, music or much `reverb`", reached.floor()))
    })
}
