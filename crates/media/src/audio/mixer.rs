//! Mixes sounds as they come, through a limiter.
//!
//! Mixing always starts at time 0, so a stretch of the sound is the same whichever frames were asked for.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::sample::{Level, SAMPLE_RATE, Stereo, fade, nearest_sample};

const RATE: f64 = SAMPLE_RATE as f64;
/// The limiter sets its gain once in this many samples, and looks this many blocks ahead.
const BLOCK: usize = 64;
const LOOKAHEAD: usize = 8;
const WINDOW: usize = (LOOKAHEAD + 1) * BLOCK;
/// −1 dB, which leaves room for a lossy encoder's overshoot.
const CEILING: f32 = 0.89;
/// By how much the limiter's gain may fall, and rise, from one block to the next.
const ATTACK: f32 = 1.4;
const RELEASE: f32 = 1.003;
/// Hits with the same sound within half a millisecond are played as one louder hit, which bounds the work, samples.
const SAME_INSTANT: u64 = SAMPLE_RATE as u64 / 2000;

/// One sounding of a note or recording.
pub struct Voice {
    pub samples: Arc<Vec<Stereo>>,
    pub damping: Option<Damping>,
    pub level: Level,
}

/// How a note that is let go falls silent, in samples.
#[derive(Clone, Copy, PartialEq)]
pub struct Damping {
    pub start: u64,
    pub length: u64,
}

impl Damping {
    /// The gain of the sample with this index in its note.
    fn gain(self, index: u64) -> f32 {
        let left = 1.0 - index.saturating_sub(self.start) as f32 / self.length as f32;
        left * left
    }
}

/// A voice that is not yet mixed.
struct Pending {
    start: u64,
    samples: Arc<Vec<Stereo>>,
    damping: Option<Damping>,
    /// The squares of its left and right gains.
    energies: [f64; 2],
}

pub struct Mixer {
    /// The samples that are asked for.
    wanted: Range<u64>,
    /// In order of their starts.
    voices: VecDeque<Pending>,
    /// The sum of the voices, from sample `position` on.
    mix: VecDeque<Stereo>,
    position: u64,
    gain: f32,
}

impl Mixer {
    /// For the stretch from `seconds.start` to `seconds.end`.
    pub fn new(seconds: Range<f64>) -> Mixer {
        Mixer {
            wanted: nearest_sample(seconds.start)..nearest_sample(seconds.end),
            voices: VecDeque::new(),
            mix: VecDeque::new(),
            position: 0,
            gain: 1.0,
        }
    }

    /// It must not be earlier than a time that `has_block` was given.
    pub fn play(&mut self, seconds: f64, voice: Voice) {
        let start = nearest_sample(seconds);
        let energies = voice.level.energies();
        let place = self.voices.partition_point(|other| other.start <= start);
        let since = start.saturating_sub(SAME_INSTANT);
        let mut recent = self
            .voices
            .range_mut(..place)
            .rev()
            .take_while(|other| other.start >= since);
        match recent.find(|other| {
            Arc::ptr_eq(&other.samples, &voice.samples) && other.damping == voice.damping
        }) {
            Some(other) => {
                other.energies[0] += energies[0];
                other.energies[1] += energies[1];
            }
            None => self.voices.insert(
                place,
                Pending {
                    start,
                    samples: voice.samples,
                    damping: voice.damping,
                    energies,
                },
            ),
        }
    }

    /// Whether there is another block to make, and nothing that is played from `seconds` on could change it.
    pub fn has_block(&self, seconds: f64) -> bool {
        let known = ((seconds * RATE) as u64).saturating_sub(SAME_INSTANT + 1);
        self.position < self.wanted.end && self.position + (WINDOW as u64) < known
    }

    /// The samples that the next block looks at and no earlier one did, with their indexes, for the caller to add to.
    pub fn new_samples(&mut self) -> impl Iterator<Item = (u64, &mut Stereo)> {
        self.lengthen(WINDOW);
        let first = if self.position == 0 {
            0
        } else {
            WINDOW - BLOCK
        };
        (self.position + first as u64..).zip(self.mix.range_mut(first..WINDOW))
    }

    /// The next samples, left and right in turn.
    pub fn next_block(&mut self) -> Vec<i16> {
        let window_end = self.position + WINDOW as u64;
        while self
            .voices
            .front()
            .is_some_and(|voice| voice.start < window_end)
            && let Some(voice) = self.voices.pop_front()
        {
            self.add(&voice);
        }
        self.lengthen(WINDOW);
        self.limited_block()
    }

    fn lengthen(&mut self, length: usize) {
        self.mix.resize(self.mix.len().max(length), [0.0; 2]);
    }

    fn add(&mut self, voice: &Pending) {
        let offset = (voice.start - self.position) as usize;
        let [left, right] = voice.energies.map(|energy| energy.sqrt() as f32);
        let Some(damping) = voice.damping else {
            self.lengthen(offset + voice.samples.len());
            for (sum, pair) in self.mix.range_mut(offset..).zip(voice.samples.iter()) {
                sum[0] += pair[0] * left;
                sum[1] += pair[1] * right;
            }
            return;
        };
        let length = damping
            .start
            .saturating_add(damping.length)
            .min(voice.samples.len() as u64);
        self.lengthen(offset + length as usize);
        for ((sum, pair), index) in self
            .mix
            .range_mut(offset..)
            .zip(voice.samples.iter())
            .zip(0..length)
        {
            let gain = damping.gain(index);
            sum[0] += pair[0] * left * gain;
            sum[1] += pair[1] * right * gain;
        }
    }

    /// The greatest gain that keeps a coming block under the ceiling.
    fn allowed_gain(&self, block: usize) -> f32 {
        let values = self.mix.range(block * BLOCK..(block + 1) * BLOCK).flatten();
        CEILING / values.fold(CEILING, |peak, value| peak.max(value.abs()))
    }

    fn limited_block(&mut self) -> Vec<i16> {
        let mut allowed_ahead = 1.0;
        for block in (1..=LOOKAHEAD).rev() {
            allowed_ahead = self.allowed_gain(block).min(allowed_ahead * ATTACK);
        }
        let allowed = self.allowed_gain(0);
        let first_gain = self.gain.min(allowed);
        self.gain = (first_gain * RELEASE).min(allowed).min(allowed_ahead);
        // Where the clip is cut out of a longer sound, it must not start or end with a step.
        let rise = if self.wanted.start > 0 {
            SAMPLE_RATE / 1000
        } else {
            1
        };
        let fall = SAMPLE_RATE / 200;
        let mut samples = Vec::with_capacity(2 * BLOCK);
        for (offset, pair) in self.mix.drain(..BLOCK).enumerate() {
            let index = self.position + offset as u64;
            if self.wanted.contains(&index) {
                let limiter = first_gain + (self.gain - first_gain) * offset as f32 / BLOCK as f32;
                let gain = limiter * fade(index, &self.wanted, rise, fall);
                samples.extend(pair.map(|value| (value * gain * 32767.0).round() as i16));
            }
        }
        self.position += BLOCK as u64;
        samples
    }
}
