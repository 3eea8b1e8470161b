//! Turns the sound down just before a peak, and slowly up again after it.

use std::collections::VecDeque;
use std::f64::consts::PI;

use super::sample::{BLOCK, Block, Stereo, peak_of};

/// It sets its gain once in a block, and looks this many blocks ahead.
const LOOKAHEAD: usize = 8;
/// The most that its gain is divided by from one block to the next.
const ATTACK: f32 = 1.4;
/// A point between two samples is worked out from this many about it.
const TAPS: usize = 24;

pub struct Limiter {
    ceiling: f32,
    /// The most that its gain is multiplied by from one block to the next.
    release: f32,
    /// If it holds the peaks between samples too.
    oversampler: Option<Oversampler>,
    /// The blocks that it has not handed on, each with its peak.
    waiting: VecDeque<(Block, f32)>,
    gain: f32,
    highest_peak: f32,
}

impl Limiter {
    /// Holds each sample under −1 dB, which leaves room for a lossy encoder's overshoot.
    pub fn of_samples() -> Limiter {
        Limiter {
            ceiling: 0.89,
            release: 1.003,
            oversampler: None,
            waiting: VecDeque::new(),
            gain: 1.0,
            highest_peak: 0.0,
        }
    }

    /// Holds the true peaks under −2 dB, so that they are under −1 dB after a lossy encoder too. It lets go sooner, and so costs
    /// less loudness.
    pub fn of_true_peaks() -> Limiter {
        Limiter {
            ceiling: 0.794,
            release: 1.012,
            oversampler: Some(Oversampler::new()),
            ..Limiter::of_samples()
        }
    }

    /// How far the highest peak so far was over the ceiling, dB. It is negative if nothing was turned down.
    pub fn excess(&self) -> f64 {
        20.0 * libm::log10((self.highest_peak / self.ceiling).into())
    }

    /// Takes the next block, and gives the oldest that it has, once it has seen far enough past that.
    pub fn process(&mut self, block: Block) -> Option<Block> {
        let mut peak = peak_of(block.as_flattened());
        if let Some(oversampler) = &mut self.oversampler {
            // The points that it can work out lag behind, and so reach back into the block before.
            let between = oversampler.peak(&block);
            peak = peak.max(between);
            if let Some((_, earlier)) = self.waiting.back_mut() {
                *earlier = earlier.max(between);
            }
        }
        self.waiting.push_back((block, peak));
        if self.waiting.len() <= LOOKAHEAD {
            return None;
        }
        let (mut block, peak) = self.waiting.pop_front()?;
        let allowed = |peak: f32| self.ceiling / peak.max(self.ceiling);
        let allowed_ahead = self
            .waiting
            .iter()
            .rev()
            .fold(1.0, |later: f32, &(_, peak)| {
                allowed(peak).min(later * ATTACK)
            });
        let first_gain = self.gain.min(allowed(peak));
        self.gain = (first_gain * self.release)
            .min(allowed(peak))
            .min(allowed_ahead);
        self.highest_peak = self.highest_peak.max(peak);
        for (offset, pair) in block.iter_mut().enumerate() {
            let gain = first_gain + (self.gain - first_gain) * offset as f32 / BLOCK as f32;
            *pair = pair.map(|value| value * gain);
        }
        Some(block)
    }
}

/// Finds the three points between each two samples, as ITU-R BS.1770 does for a true peak.
struct Oversampler {
    /// For each of the points: a sinc under a Hann window.
    weights: [[f32; TAPS]; 3],
    recent: [Stereo; TAPS + BLOCK],
}

impl Oversampler {
    fn new() -> Oversampler {
        let weight = |share: f64, tap: usize| {
            let angle = PI * (tap as f64 + 1.0 - (TAPS / 2) as f64 - share);
            (libm::sin(angle) / angle * (0.5 + 0.5 * libm::cos(angle / (TAPS / 2) as f64))) as f32
        };
        Oversampler {
            weights: [0.25, 0.5, 0.75].map(|share| std::array::from_fn(|tap| weight(share, tap))),
            recent: [[0.0; 2]; TAPS + BLOCK],
        }
    }

    fn peak(&mut self, block: &Block) -> f32 {
        self.recent.copy_within(BLOCK.., 0);
        self.recent[TAPS..].copy_from_slice(block);
        let peaks = self.weights.iter().map(|weights| {
            let mut points = [0.0; 2 * BLOCK];
            for (tap, weight) in weights.iter().enumerate() {
                for (point, value) in points.iter_mut().zip(self.recent[tap + 1..].as_flattened()) {
                    *point += weight * value;
                }
            }
            peak_of(&points)
        });
        peaks.fold(0.0, f32::max)
    }
}
