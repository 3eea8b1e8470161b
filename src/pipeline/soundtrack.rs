//! Mixes what a world plays into a scratch file.

use rayon::prelude::*;
use std::ops::Range;
use std::path::Path;

use crate::audio::{self, Mixer};
use crate::encode::files::Staged;
use crate::encode::wav::WavWriter;
use crate::error::Result;
use crate::model::{Scene, Sound};
use crate::sim::World;

pub struct Soundtrack {
    mixer: Mixer,
    writer: WavWriter,
    /// The frame after the last.
    end: u32,
}

impl Soundtrack {
    /// For the time that `frames` fill. The scratch file lies beside `target`.
    pub fn new(scene: &Scene, frames: &Range<u32>, target: &Path) -> Result<Soundtrack> {
        let samples = |sound: &Sound| match sound {
            Sound::Note(frequency) => audio::note(*frequency),
            Sound::Recording(samples) => audio::with_faded_ends(samples),
        };
        let sounds = scene.sounds.par_iter().map(samples).collect();
        let seconds = |frame: u32| f64::from(frame) / scene.clock.fps;
        Ok(Soundtrack {
            mixer: Mixer::new(sounds, seconds(frames.start)..seconds(frames.end)),
            writer: WavWriter::beside(target)?,
            end: frames.end,
        })
    }

    /// Mixes the sounds since the last call. `world` must record its cues.
    pub fn listen(&mut self, world: &mut World) -> Result<()> {
        for cue in world.take_cues() {
            self.write_until(cue.seconds)?;
            self.mixer.play(cue.seconds, cue.sound, cue.speed);
        }
        let state = world.state();
        self.write_until(state.time() / state.scene.clock.second)
    }

    /// Runs `world` on to the end of the last frame.
    pub fn finish(mut self, world: &mut World) -> Result<Staged> {
        let scene = world.state().scene;
        let end = scene.clock.time(self.end.into());
        while world.state().time() < end && !scene.sounds.is_empty() {
            world.advance(end.min(world.state().time() + scene.clock.second))?;
            self.listen(world)?;
        }
        self.write_until(f64::INFINITY)?;
        self.writer.finish()
    }

    fn write_until(&mut self, seconds: f64) -> Result<()> {
        while let Some(samples) = self.mixer.next_block(seconds) {
            self.writer.write(&samples)?;
        }
        Ok(())
    }
}
