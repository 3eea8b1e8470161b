//! Mixes what a world plays into a scratch file.

use std::ops::Range;
use std::path::Path;

use super::mixdown::Mixdown;
use crate::encode::files::Staged;
use crate::encode::wav::WavWriter;
use crate::error::Result;
use crate::model::Scene;
use crate::sim::World;

pub struct Soundtrack {
    mixdown: Mixdown,
    writer: WavWriter,
}

impl Soundtrack {
    /// For the time that `frames` fill. The scratch file lies beside `target`.
    pub fn new(scene: &Scene, frames: &Range<u32>, target: &Path) -> Result<Soundtrack> {
        Ok(Soundtrack {
            mixdown: Mixdown::new(scene, frames),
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
