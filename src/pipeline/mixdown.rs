//! Mixes what a world plays, as it runs.

use std::ops::Range;

use rayon::prelude::*;

use crate::audio::{self, Mixer};
use crate::error::Result;
use crate::model::{Scene, Sound};
use crate::sim::World;

/// Takes samples, left and right in turn.
pub trait Samples: FnMut(&[i16]) -> Result<()> {}

impl<F: FnMut(&[i16]) -> Result<()>> Samples for F {}

pub struct Mixdown {
    mixer: Mixer,
    /// The frame after the last.
    end: u32,
    /// The mixer starts at the simulated time 0, which is this many seconds before the clip does.
    lead: f64,
}

impl Mixdown {
    /// For the time that `frames` fill.
    pub fn new(scene: &Scene, frames: &Range<u32>) -> Mixdown {
        let samples = |sound: &Sound| match sound {
            Sound::Note(frequency) => audio::note(*frequency),
            Sound::Recording(samples) => audio::with_faded_ends(samples),
        };
        let sounds = scene.sounds.par_iter().map(samples).collect();
        let rate = f64::from(audio::SAMPLE_RATE);
        let lead = (-scene.pacing.clip_at(0.0) / scene.clock.second * rate).ceil() / rate;
        let seconds = |frame: u32| lead + f64::from(frame) / scene.clock.fps;
        Mixdown {
            mixer: Mixer::new(sounds, seconds(frames.start)..seconds(frames.end)),
            end: frames.end,
            lead,
        }
    }

    /// Mixes the sounds since the last call. `world` must record its cues.
    pub fn listen(&mut self, world: &mut World, write: &mut impl Samples) -> Result<()> {
        for cue in world.take_cues() {
            self.write_until(self.lead + cue.seconds, write)?;
            self.mixer
                .play(self.lead + cue.seconds, cue.sound, cue.speed);
        }
        let state = world.state();
        self.write_until(self.lead + state.clip() / state.scene.clock.second, write)
    }

    /// Runs `world` on to the end of the last frame.
    pub fn finish(mut self, world: &mut World, write: &mut impl Samples) -> Result<()> {
        let scene = world.state().scene;
        let end = scene.clock.time(self.end.into());
        while world.state().clip() < end && !scene.sounds.is_empty() {
            world.advance_clip(end.min(world.state().clip() + scene.clock.second))?;
            self.listen(world, write)?;
        }
        self.write_until(f64::INFINITY, write)
    }

    fn write_until(&mut self, seconds: f64, write: &mut impl Samples) -> Result<()> {
        while let Some(samples) = self.mixer.next_block(seconds) {
            write(&samples)?;
        }
        Ok(())
    }
}
