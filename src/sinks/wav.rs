//! WAV: the soundtrack while it is made, and the output that is only that.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use carom_base::error::Result;
use carom_base::pixels::Frame;
use carom_encode::WavEncoder;
use carom_media::audio::SAMPLE_RATE;

use super::sink::{Sink, Written};
use crate::disk::files::Staged;

/// A scratch file that takes samples, left and right in turn.
pub struct WavWriter {
    encoder: WavEncoder<BufWriter<File>>,
    staged: Staged,
}

impl WavWriter {
    pub fn beside(target: &Path) -> Result<WavWriter> {
        let staged = Staged::new(target)?;
        let file = BufWriter::new(staged.handle()?);
        let encoder = WavEncoder::new(file, SAMPLE_RATE).map_err(|cause| staged.error(cause))?;
        Ok(WavWriter { encoder, staged })
    }

    pub fn write(&mut self, samples: &[i16]) -> Result<()> {
        self.encoder
            .write(samples)
            .map_err(|cause| self.staged.error(cause))
    }

    pub fn finish(self) -> Result<Staged> {
        self.encoder
            .finish()
            .map_err(|cause| self.staged.error(cause))?;
        Ok(self.staged)
    }
}

/// Copies the finished soundtrack.
pub struct Wav<'a> {
    pub path: &'a Path,
}

impl Sink for Wav<'_> {
    fn takes(&self, _: u32) -> bool {
        false
    }

    fn write(&mut self, _: &[Frame]) -> Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>, sound: Option<&Path>) -> Result<Written> {
        let sound = sound.expect("a soundtrack is mixed for every WAV output");
        let mut copy = Staged::new(self.path)?;
        let copied = File::open(sound).and_then(|mut file| io::copy(&mut file, &mut copy));
        copied.map_err(|cause| copy.error(cause))?;
        copy.commit().map(Written::from)
    }
}
