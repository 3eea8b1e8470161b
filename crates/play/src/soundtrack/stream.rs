//! A recording at the rate of the mix, read from its file as it is played.

use carom_base::error::{Error, Result};
use carom_base::random::Seed;
use carom_media::audio::{Resampler, SAMPLE_RATE, Stereo};
use carom_media::decode::{Reader, Recording};

/// What is mixed for a recording in a lossy format.
#[derive(Clone, Copy, PartialEq)]
pub enum Lossy {
    Decoded,
    /// Noise that follows from the file's bytes and the place in it. It is the same on every machine, as a
    /// decoder's samples are not, and it still shows what is played, when and how loudly.
    Noise,
}

pub struct Stream<'a> {
    recording: &'a Recording,
    resampler: Resampler,
    lossy: Lossy,
    loops: bool,
    /// `None` until it is needed, and at the end of the file.
    reader: Option<Reader<'a>>,
    /// Some samples at the recording's own rate, and the index of the first. In a loop, indexes count on.
    input: Vec<Stereo>,
    first: u64,
}

impl<'a> Stream<'a> {
    /// How many samples before the last one that was asked for can still be asked for.
    pub const MEMORY: u64 = 512;

    /// At a `speed` of 2 it is an octave higher.
    pub fn new(recording: &'a Recording, speed: f64, loops: bool, lossy: Lossy) -> Stream<'a> {
        let stride = speed * f64::from(recording.rate) / f64::from(SAMPLE_RATE);
        Stream {
            recording,
            resampler: Resampler { stride },
            lossy,
            loops,
            reader: None,
            input: Vec::new(),
            first: 0,
        }
    }

    /// The length of one round, in samples of the mix.
    pub fn length(&self) -> u64 {
        (self.recording.length as f64 / self.resampler.stride).ceil() as u64
    }

    /// How many samples of the mix `index` is from the nearer end of its round.
    pub fn distance_to_end(&self, index: u64) -> f64 {
        let round = self.recording.length as f64 / self.resampler.stride;
        let within = (index as f64 + 0.5) % round;
        within.min(round - within)
    }

    pub fn sample(&mut self, index: u64) -> Result<Stereo> {
        let needed = self.resampler.needs(index);
        if self.first + (self.input.len() as u64) < needed.end {
            self.forget_before(
                self.resampler
                    .needs(index.saturating_sub(Stream::MEMORY))
                    .start,
            );
            self.read_until(needed.end).map_err(|cause| {
                Error::input(format!("cannot use the sound `{}`", self.recording.name)).hint(cause)
            })?;
        }
        Ok(self
            .resampler
            .sample(index, &self.input[(needed.start - self.first) as usize..]))
    }

    fn forget_before(&mut self, index: u64) {
        let count = index.saturating_sub(self.first);
        if count > self.input.len() as u64 {
            self.reader = None;
        }
        self.input.drain(..self.input.len().min(count as usize));
        self.first += count;
    }

    fn read_until(&mut self, end: u64) -> Result<(), String> {
        /// How many samples of silence or noise are made at once.
        const CHUNK: u64 = 4096;
        let recording = self.recording;
        while self.first + (self.input.len() as u64) < end {
            let next = self.first + self.input.len() as u64;
            let in_file = next % recording.length;
            if next >= recording.length && !self.loops {
                self.input.extend([[0.0; 2]; CHUNK as usize]);
            } else if recording.is_lossy && self.lossy == Lossy::Noise {
                let seed = Seed::new(recording.hash as i64);
                let noise = |index: u64| [seed.nth(index).fraction() as f32 - 0.5; 2];
                self.input
                    .extend((in_file..recording.length.min(in_file + CHUNK)).map(noise));
            } else if let Some(reader) = &mut self.reader {
                match reader.read()? {
                    Some(samples) => self.input.extend(samples),
                    None => self.reader = None,
                }
            } else {
                self.reader = Some(recording.read_from(in_file));
            }
        }
        Ok(())
    }
}
