//! What is known of a clip so far.

use std::sync::Mutex;

use carom_base::error::{Diagnostic, Result};
use carom_base::sync::lock;
use carom_media::audio::SAMPLE_RATE;
use carom_model::Scene;

use super::timeline::Timeline;
use crate::soundtrack::Master;

/// Sound is kept for so many seconds from the start, which take 115 MB.
const MOST_SOUND: usize = 600;
/// Left and right.
const SAMPLES_IN_SECOND: usize = 2 * SAMPLE_RATE as usize;

/// How many of a clip's `frames` have their sound kept.
pub fn frames_heard(scene: &Scene, frames: u32) -> u32 {
    frames.min((MOST_SOUND as f64 * scene.clock.fps).ceil() as u32)
}

/// Takes one step of `master`, and keeps its sound.
pub fn mix_more(master: &mut Master, progress: &Mutex<Progress>) -> Result<()> {
    master.step(&mut |samples: &[i16]| {
        lock(progress).add_sound(samples);
        Ok(())
    })?;
    let mut progress = lock(progress);
    progress.warnings.extend(master.warning.take());
    progress.is_sound_whole = master.is_finished();
    Ok(())
}

#[derive(Default)]
pub struct Progress {
    /// `None` until the prepass is done.
    pub frames: Option<u32>,
    /// The frames before this can be drawn.
    pub ready: u32,
    /// Why there will be no more.
    pub failure: Option<String>,
    /// The warnings that the run has given.
    pub warnings: Vec<Diagnostic>,
    pub timeline: Timeline,
    pub is_sound_whole: bool,
    samples: Vec<i16>,
}

pub enum Readiness {
    Ready,
    Waiting,
    Missing,
    Failed(String),
}

impl Progress {
    pub fn of_clip(frames: u32) -> Progress {
        Progress {
            frames: Some(frames),
            timeline: Timeline::new(frames),
            ..Progress::default()
        }
    }

    pub fn readiness(&self, frame: u32) -> Readiness {
        match &self.failure {
            _ if frame < self.ready => Readiness::Ready,
            _ if self.frames.is_some_and(|frames| frame >= frames) => Readiness::Missing,
            Some(failure) => Readiness::Failed(failure.clone()),
            None => Readiness::Waiting,
        }
    }

    pub fn add_sound(&mut self, samples: &[i16]) {
        let room = MOST_SOUND * SAMPLES_IN_SECOND - self.samples.len();
        self.samples.extend(&samples[..samples.len().min(room)]);
    }

    /// `None` until all of that second is mixed. The clip's last may be short.
    pub fn sound(&self, second: usize) -> Option<Vec<u8>> {
        let samples = self.samples.chunks(SAMPLES_IN_SECOND).nth(second)?;
        let is_whole = samples.len() == SAMPLES_IN_SECOND || self.is_sound_whole;
        is_whole.then(|| {
            samples
                .iter()
                .flat_map(|sample| sample.to_le_bytes())
                .collect()
        })
    }
}
