//! WAV: 16-bit stereo.

use std::io::{self, Seek, Write};

/// Takes samples, left and right in turn. It seeks back to put their number in the header.
pub struct WavEncoder<W: Write + Seek>(hound::WavWriter<W>);

impl<W: Write + Seek> WavEncoder<W> {
    /// `rate` is in samples a second.
    pub fn new(out: W, rate: u32) -> io::Result<Self> {
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: rate,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        hound::WavWriter::new(out, spec)
            .map(WavEncoder)
            .map_err(as_io)
    }

    pub fn write(&mut self, samples: &[i16]) -> io::Result<()> {
        samples
            .iter()
            .try_for_each(|&sample| self.0.write_sample(sample))
            .map_err(as_io)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finalize().map_err(as_io)
    }
}

fn as_io(error: hound::Error) -> io::Error {
    match error {
        hound::Error::IoError(cause) => cause,
        other => io::Error::other(other),
    }
}
