//! WAV: the soundtrack while it is made, and the output that is only that.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use carom_base::error::{Error, Result};
use carom_base::pixels::Frame;
use carom_media::audio::SAMPLE_RATE;

use super::files::Staged;
use super::sink::{Sink, Written};

/// A scratch file that takes samples, left and right in turn.
pub struct WavWriter {
    writer: hound::WavWriter<BufWriter<File>>,
    staged: Staged,
}

impl WavWriter {
    pub fn beside(target: &Path) -> Result<WavWriter> {
        let staged = Staged::new(target)?;
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let file = BufWriter::new(staged.handle()?);
        let writer = hound::WavWriter::new(file, spec).map_err(|cause| failure(&staged, cause))?;
        Ok(WavWriter { writer, staged })
    }

    pub fn write(&mut self, samples: &[i16]) -> Result<()> {
        for &sample in samples {
            self.writer
                .write_sample(sample)
                .map_err(|cause| failure(&self.staged, cause))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Staged> {
        self.writer
            .finalize()
            .map_err(|cause| failure(&self.staged, cause))?;
        Ok(self.staged)
    }
}

fn failure(staged: &Staged, cause: hound::Error) -> Error {
    staged.error(match cause {
        hound::Error::IoError(cause) => cause,
        other => io::Error::other(other),
    })
}

/// Copies the finished soundtrack.
pub struct Wav<'a> {
    pub path: &'a Path,
}

impl Sink for Wav<'_> {
    fn takes_frames(&self) -> bool {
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
