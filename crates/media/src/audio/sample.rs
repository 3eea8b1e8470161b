//! The form that all sound has.

use std::ops::Range;

/// Samples per second.
pub const SAMPLE_RATE: u32 = 48_000;

/// Left and right, from −1 to 1.
pub type Stereo = [f32; 2];

/// Sound is mixed so many samples at a time.
pub const BLOCK: usize = 64;
pub type Block = [Stereo; BLOCK];

/// A whole note, effect or recording.
pub enum Wave {
    Stereo(Vec<Stereo>),
    /// One channel, as it is when played softly and when played loudly.
    Layers(Vec<[f32; 2]>),
}

impl Wave {
    pub fn samples(&self) -> &[[f32; 2]] {
        match self {
            Wave::Stereo(samples) | Wave::Layers(samples) => samples,
        }
    }
}

/// The largest size of any of the `values`.
pub fn peak_of(values: &[f32]) -> f32 {
    values.iter().fold(0.0, |peak, value| value.abs().max(peak))
}

/// A gain that rises from 0 to 1 over the first `rise` samples of `range`, and falls over the last `fall`.
pub fn fade(index: u64, range: &Range<u64>, rise: u32, fall: u32) -> f32 {
    let rising = (index - range.start + 1) as f32 / rise as f32;
    let falling = (range.end - index) as f32 / fall as f32;
    rising.min(falling).min(1.0)
}

pub fn nearest_sample(seconds: f64) -> u64 {
    (seconds * f64::from(SAMPLE_RATE)).round() as u64
}

#[derive(Clone, Copy, Debug)]
pub struct Level {
    /// 1 is full.
    pub volume: f64,
    /// From −1 (left) to 1.
    pub pan: f64,
}

impl Level {
    /// The squares of the left and right gains. Their sum is the same at any pan.
    pub fn energies(self) -> [f64; 2] {
        let energy = self.volume * self.volume;
        [energy * (1.0 - self.pan), energy * (1.0 + self.pan)]
    }
}

/// Fades the ends, so that a recording that was cut off does not click.
pub fn with_faded_ends(mut samples: Vec<Stereo>) -> Vec<Stereo> {
    let range = 0..samples.len() as u64;
    for (pair, index) in samples.iter_mut().zip(0..) {
        let gain = fade(index, &range, SAMPLE_RATE / 2000, SAMPLE_RATE / 300);
        *pair = pair.map(|value| value * gain);
    }
    samples
}
