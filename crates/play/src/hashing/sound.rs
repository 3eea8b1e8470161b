//! A hash of the sound of each frame.

use carom_base::error::Result;
use carom_base::hash::hash_64;
use carom_media::audio::SAMPLE_RATE;

pub struct SoundHashes {
    fps: f64,
    /// By frame.
    pub hashes: Vec<u64>,
    /// The bytes of the frame that is not yet whole, and the number of its first sample.
    pending: Vec<u8>,
    position: usize,
}

impl SoundHashes {
    pub fn new(fps: f64) -> SoundHashes {
        SoundHashes {
            fps,
            hashes: Vec::new(),
            pending: Vec::new(),
            position: 0,
        }
    }

    pub fn add(&mut self, samples: &[i16]) -> Result<()> {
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
