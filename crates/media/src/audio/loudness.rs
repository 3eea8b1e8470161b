//! Finds the gain that gives a clip a loudness, by EBU R 128. A limiter follows the gain, so it takes a few passes over the clip.

use ebur128::{EbuR128, Mode};

use super::sample::SAMPLE_RATE;

/// The most that the limiter may turn a peak down to make room for loudness, dB. More would flatten every hit to one level.
const DEEPEST_CUT: f64 = 15.0;
const MOST_PASSES: usize = 6;

pub struct GainSearch {
    /// LUFS.
    target: f64,
    meter: EbuR128,
    /// In dB, for this pass.
    gain: f64,
    /// The gain and the loudness of each earlier one.
    passes: Vec<(f64, f64)>,
}

pub enum Outcome {
    /// It needs another pass.
    Unsettled,
    /// The loudness that the gain gives, LUFS; `None` if the clip is too short or too quiet to be measured.
    Settled(Option<f64>),
}

impl GainSearch {
    pub fn new(target: f64) -> GainSearch {
        GainSearch {
            target,
            meter: EbuR128::new(2, SAMPLE_RATE, Mode::I)
                .expect("the meter takes stereo at this rate"),
            gain: 0.0,
            passes: Vec::new(),
        }
    }

    /// The factor for this pass, or the one that was found.
    pub fn gain(&self) -> f32 {
        libm::pow(10.0, self.gain / 20.0) as f32
    }

    /// Takes the next samples of the pass, left and right in turn.
    pub fn add(&mut self, samples: &[i16]) {
        self.meter
            .add_frames_i16(samples)
            .expect("the samples come in pairs");
    }

    /// `excess` is how far the highest peak of this pass was over the limiter's ceiling, dB.
    pub fn end_pass(&mut self, excess: f64) -> Outcome {
        // The meter uses the platform's logarithms. Rounding keeps their last bits out of the gain.
        let rounded = |decibels: f64| (decibels * 10.0).round() / 10.0;
        let Some(loudness) = self
            .meter
            .loudness_global()
            .ok()
            .filter(|loudness| loudness.is_finite())
            .map(rounded)
        else {
            return Outcome::Settled(None);
        };
        self.meter.reset();
        // The limiter takes back more and more of each further decibel.
        let slope = self.passes.last().map_or(1.0, |&(gain, earlier)| {
            ((loudness - earlier) / (self.gain - gain)).clamp(0.2, 1.0)
        });
        let step = ((self.target - loudness) / slope).min(DEEPEST_CUT - excess);
        self.passes.push((self.gain, loudness));
        if (self.target - loudness).abs() < 0.15
            || rounded(step) == 0.0
            || self.passes.len() == MOST_PASSES
        {
            return Outcome::Settled(Some(loudness));
        }
        self.gain += rounded(step);
        Outcome::Unsettled
    }
}
