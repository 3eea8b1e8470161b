//! Mixes what a world plays into a scratch file.

use std::ops::Range;
use std::path::Path;

use carom_base::error::Result;
use carom_model::Scene;
use carom_sim::World;

use crate::disk::files::Staged;
use crate::sinks::wav::WavWriter;
use crate::soundtrack::{Lossy, Mixdown};

pub struct SoundFile<'a> {
    mixdown: Mixdown<'a>,
    writer: WavWriter,
}

impl<'a> SoundFile<'a> {
    /// For the time that `frames` fill, of a clip that has `length` frames. The scratch file lies beside `target`.
    pub fn new(
        scene: &'a Scene,
        frames: &Range<u32>,
        length: u32,
        target: &Path,
    ) -> Result<SoundFile<'a>> {
        Ok(SoundFile {
            mixdown: Mixdown::new(scene, frames, length, Lossy::Decoded),
            writer: WavWriter::beside(target)?,
        })
    }

    /// Mixes the sounds since the last call. `world` must record its cues.
    pub fn listen(&mut self, world: &mut World) -> Result<()> {
        self.mixdown
            .listen(world, &mut |samples: &[i16]| self.writer.write(samples))
    }

    /// Runs `world` on to the end of the last frame.
    pub fn finish(mut self, world: &mut World) -> Result<Staged> {
        self.mixdown
            .finish(world, &mut |samples: &[i16]| self.writer.write(samples))?;
        self.writer.finish()
    }
}
