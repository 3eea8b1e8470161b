//! A hash of the sound of each frame.

use carom_base::error::Result;
use carom_media::audio::SAMPLE_RATE;
use carom_model::Scene;
use carom_sim::World;

use crate::soundtrack::{Lossy, Mixdown};

use carom_base::hash::hash_64;

pub struct SoundHashes<'a> {
    mixdown: Mixdown<'a>,
    hasher: FrameHasher,
}

struct FrameHasher {
    fps: f64,
    hashes: Vec<u64>,
    /// The bytes of the frame that is not yet whole, and the number of its first sample.
    pending: Vec<u8>,
    position: usize,
}

impl<'a> SoundHashes<'a> {
    /// `None` for a scene that plays nothing.
    pub fn new(scene: &'a Scene, frames: u32) -> Option<SoundHashes<'a>> {
        scene.has_sound().then(|| SoundHashes {
            mixdown: Mixdown::new(scene, &(0..frames), frames, Lossy::Noise),
            hasher: FrameHasher {
                fps: scene.clock.fps,
                hashes: Vec::new(),
                pending: Vec::new(),
                position: 0,
            },
        })
    }

    pub fn listen(&mut self, world: &mut World) -> Result<()> {
        self.mixdown
            .listen(world, &mut |samples: &[i16]| self.hasher.add(samples))
    }

    /// By frame.
    pub fn finish(mut self, world: &mut World) -> Result<Vec<u64>> {
        self.mixdown
            .finish(world, &mut |samples: &[i16]| self.hasher.add(samples))?;
        Ok(self.hasher.hashes)
    }
}

impl FrameHasher {
    fn add(&mut self, samples: &[i16]) -> Result<()> {
        const BYTES_PER_SAMPLE: usize = 4;
        self.pending
            .extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
        loop {
            let seconds = (self.hashes.len() + 1) as f64 / self.fps;
            let end = (seconds * f64::from(SAMPLE_RATE)).round() as usize;
            let Some(bytes) = self.pending.get(..(end - self.position) * BYTES_PER_SAMPLE) else {
                return Ok(());
            };
            let is_silent = bytes.iter().all(|&byte| byte == 0);
            self.hashes.push(if is_silent { 0 } else { hash_64(bytes) });
            self.pending.drain(..bytes.len());
            self.position = end;
        }
    }
}
