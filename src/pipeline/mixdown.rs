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
}

impl Mixdown {
    /// For the time that `frames` fill.
    pub fn new(scene: &Scene, frames: &Range<u32>) -> Mixdown {
        let samples = |sound: &Sound| match sound {
            Sound::Note(frequency) => audio::note(*frequency),
            Sound::Recording(samples) => audio::with_faded_ends(samples),
        };
        let sounds = scene.sounds.par_iter().map(samples).collect();
        let seconds = |frame: u32| f64::from(frame) / scene.clock.fps;
        Mixdown {
            mixer: Mixer::new(sounds, seconds(frames.start)..seconds(frames.end)),
            end: frames.end,
        }
    }

    /// Mixes the sounds since the last call. `world` must record its cues.
    pub fn listen(&mut self, world: &mut World, write: &mut impl Samples) -> Result<()> {
        for cue in world.take_cues() {
            self.write_until(cue.seconds, write)?;
            self.mixer.play(cue.seconds, cue.sound, cue.speed);
        }
        let state = world.state();
        self.write_until(state.time() / state.scene.clock.second, write)
    }

    /// Runs `world` on to the end of the last frame.
    pub fn finish(mut self, world: &mut World, write: &mut impl Samples) -> Result<()> {
        let scene = world.state().scene;
        let end = scene.clock.time(self.end.into());
        while world.state().time() < end && !scene.sounds.is_empty() {
            world.advance(end.min(world.state().time() + scene.clock.second))?;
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
