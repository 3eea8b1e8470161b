//! Mixes sounds into a WAV file as they come, through a limiter.
//!
//! Mixing always starts at time 0, so a stretch of the sound is the same whichever frames were asked for.

use std::collections::VecDeque;
use std::f64::consts::TAU;
use std::fs::File;
use std::io::{self, BufWriter};
use std::ops::Range;
use std::path::Path;

use super::files::Staged;
use crate::error::{Error, Result};

type Stereo = [f32; 2];

/// The limiter sets its gain once in this many samples, and looks this many blocks ahead.
const BLOCK: usize = 64;
const LOOKAHEAD: usize = 8;
/// −1 dB, which leaves room for a lossy encoder's overshoot.
const CEILING: f32 = 0.89;
/// Hits with the same sound that are this close are played as one louder hit, which bounds the work, seconds.
const SAME_INSTANT: f64 = 0.0005;
/// A hit at this speed is played at half of full volume, px/s.
const MEDIUM_SPEED: f64 = 300.0;

/// A soft mallet on a bar: a few partials, of which the higher die away sooner.
pub fn note(frequency: f64, rate: u32) -> Vec<Stereo> {
    const SECONDS: f64 = 0.9;
    const ATTACK: f64 = 0.0015;
    // Each has a multiple of the frequency, a strength, and a time in which it falls to 1/e.
    const PARTIALS: [(f64, f64, f64); 4] = [
        (1.0, 0.62, 0.2),
        (2.0, 0.16, 0.1),
        (3.0, 0.05, 0.06),
        (4.0, 0.07, 0.03),
    ];
    let sample = |index: u32| {
        let time = f64::from(index) / f64::from(rate);
        let audible = PARTIALS
            .iter()
            .filter(|partial| partial.0 * frequency < 0.4 * f64::from(rate));
        let tone: f64 = audible
            .map(|(multiple, strength, decay)| {
                strength * libm::exp(-time / decay) * libm::sin(TAU * multiple * frequency * time)
            })
            .sum();
        [(tone * (time / ATTACK).min(1.0) * (5.0 * (SECONDS - time)).min(1.0)) as f32; 2]
    };
    (0..(SECONDS * f64::from(rate)) as u32)
        .map(sample)
        .collect()
}

/// A recording with its ends eased, so that one that was cut off does not click.
pub fn recording(samples: &[Stereo], rate: u32) -> Vec<Stereo> {
    let range = 0..samples.len() as u64;
    samples
        .iter()
        .zip(0..)
        .map(|(pair, index)| pair.map(|value| value * ease(index, &range, rate / 2000, rate / 300)))
        .collect()
}

/// Rises from 0 to 1 over the first samples of `range`, and falls over the last.
fn ease(index: u64, range: &Range<u64>, rise: u32, fall: u32) -> f32 {
    ((index - range.start + 1) as f32 / rise as f32)
        .min((range.end - index) as f32 / fall as f32)
        .min(1.0)
}

struct Voice {
    start: u64,
    sound: usize,
    /// The square of its volume.
    energy: f64,
}

pub struct Mixer {
    rate: u32,
    sounds: Vec<Vec<Stereo>>,
    /// The samples that go into the file.
    wanted: Range<u64>,
    /// Not yet mixed, in order of their starts.
    voices: VecDeque<Voice>,
    /// The sum of the voices, from sample `position` on.
    mix: VecDeque<Stereo>,
    position: u64,
    gain: f32,
    writer: hound::WavWriter<BufWriter<File>>,
    staged: Staged,
}

impl Mixer {
    /// The file is staged beside `target`, and holds the stretch from `seconds.start` to `seconds.end`.
    pub fn new(
        sounds: Vec<Vec<Stereo>>,
        rate: u32,
        seconds: Range<f64>,
        target: &Path,
    ) -> Result<Mixer> {
        let wanted = (seconds.start * f64::from(rate)).round() as u64
            ..(seconds.end * f64::from(rate)).round() as u64;
        let staged = Staged::new(target)?;
        let format = hound::WavSpec {
            channels: 2,
            sample_rate: rate,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let writer = hound::WavWriter::new(BufWriter::new(staged.handle()?), format)
            .map_err(|cause| failure(&staged, cause))?;
        Ok(Mixer {
            rate,
            sounds,
            wanted,
            voices: VecDeque::new(),
            mix: VecDeque::new(),
            position: 0,
            gain: 1.0,
            writer,
            staged,
        })
    }

    /// Calls must be in order of time. `speed` is in px/s.
    pub fn play(&mut self, seconds: f64, sound: usize, speed: f64) {
        let start = (seconds * f64::from(self.rate)).round() as u64;
        let volume = 0.02 + 0.98 * speed / (speed + MEDIUM_SPEED);
        let since = start.saturating_sub(self.instant());
        match self
            .voices
            .iter_mut()
            .rev()
            .take_while(|voice| voice.start >= since)
            .find(|voice| voice.sound == sound)
        {
            Some(voice) => voice.energy += volume * volume,
            None => self.voices.push_back(Voice {
                start,
                sound,
                energy: volume * volume,
            }),
        }
    }

    fn instant(&self) -> u64 {
        (SAME_INSTANT * f64::from(self.rate)) as u64
    }

    /// Writes what is settled, given that everything before `seconds` has been played.
    pub fn settle(&mut self, seconds: f64) -> Result<()> {
        let known = ((seconds * f64::from(self.rate)) as u64).saturating_sub(self.instant() + 1);
        let window = (LOOKAHEAD + 1) * BLOCK;
        while self.position < self.wanted.end && self.position + (window as u64) < known {
            while let Some(voice) = self
                .voices
                .front()
                .filter(|voice| voice.start < self.position + window as u64)
            {
                let sound = &self.sounds[voice.sound];
                let offset = (voice.start - self.position) as usize;
                let volume = voice.energy.sqrt() as f32;
                self.mix
                    .resize(self.mix.len().max(offset + sound.len()), [0.0; 2]);
                for (sum, pair) in self.mix.range_mut(offset..).zip(sound) {
                    *sum = [sum[0] + pair[0] * volume, sum[1] + pair[1] * volume];
                }
                self.voices.pop_front();
            }
            self.mix.resize(self.mix.len().max(window), [0.0; 2]);
            self.write_block()
                .map_err(|cause| failure(&self.staged, cause))?;
        }
        Ok(())
    }

    fn write_block(&mut self) -> hound::Result<()> {
        /// By how much the gain may fall, and rise, from one block to the next.
        const ATTACK: f32 = 1.4;
        const RELEASE: f32 = 1.003;
        let limit = |block: usize| {
            CEILING
                / self
                    .mix
                    .range(block * BLOCK..(block + 1) * BLOCK)
                    .flatten()
                    .fold(CEILING, |peak, value| peak.max(value.abs()))
        };
        let ahead = (1..=LOOKAHEAD).rev().fold(1.0, |allowed: f32, block| {
            limit(block).min(allowed * ATTACK)
        });
        let first = self.gain.min(limit(0));
        self.gain = (first * RELEASE).min(limit(0)).min(ahead);
        // Where the clip is cut out of a longer sound, it must not start or end with a step.
        let rise = if self.wanted.start > 0 {
            self.rate / 1000
        } else {
            1
        };
        let fall = self.rate / 200;
        for (offset, pair) in self.mix.drain(..BLOCK).enumerate() {
            let index = self.position + offset as u64;
            if self.wanted.contains(&index) {
                let gain = (first + (self.gain - first) * offset as f32 / BLOCK as f32)
                    * ease(index, &self.wanted, rise, fall);
                pair.iter().try_for_each(|value| {
                    self.writer
                        .write_sample((value * gain * 32767.0).round() as i16)
                })?;
            }
        }
        self.position += BLOCK as u64;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Staged> {
        self.settle(self.wanted.end as f64 / f64::from(self.rate) + 1.0)?;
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
