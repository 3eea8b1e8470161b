//! Mixes sounds as they come, through a limiter.
//!
//! Mixing always starts at time 0, so a stretch of the sound is the same whichever frames were asked for.

use std::collections::VecDeque;
use std::ops::Range;

use super::sample::{SAMPLE_RATE, Stereo, fade};

const RATE: f64 = SAMPLE_RATE as f64;
/// The limiter sets its gain once in this many samples, and looks this many blocks ahead.
const BLOCK: usize = 64;
const LOOKAHEAD: usize = 8;
/// −1 dB, which leaves room for a lossy encoder's overshoot.
const CEILING: f32 = 0.89;
/// A hit at this speed is played at half of full volume, px/s.
const MEDIUM_SPEED: f64 = 300.0;
/// By how much the limiter's gain may fall, and rise, from one block to the next.
const ATTACK: f32 = 1.4;
const RELEASE: f32 = 1.003;
/// Hits with the same sound within half a millisecond are played as one louder hit, which bounds the work, samples.
const SAME_INSTANT: u64 = SAMPLE_RATE as u64 / 2000;

struct Voice {
    start: u64,
    sound: usize,
    /// The square of its volume.
    energy: f64,
}

pub struct Mixer {
    sounds: Vec<Vec<Stereo>>,
    /// The samples that are asked for.
    wanted: Range<u64>,
    /// Not yet mixed, in order of their starts.
    voices: VecDeque<Voice>,
    /// The sum of the voices, from sample `position` on.
    mix: VecDeque<Stereo>,
    position: u64,
    gain: f32,
}

impl Mixer {
    /// For the stretch from `seconds.start` to `seconds.end`.
    pub fn new(sounds: Vec<Vec<Stereo>>, seconds: Range<f64>) -> Mixer {
        Mixer {
            sounds,
            wanted: nearest_sample(seconds.start)..nearest_sample(seconds.end),
            voices: VecDeque::new(),
            mix: VecDeque::new(),
            position: 0,
            gain: 1.0,
        }
    }

    /// Calls must be in order of time. `speed` is in px/s.
    pub fn play(&mut self, seconds: f64, sound: usize, speed: f64) {
        let start = nearest_sample(seconds);
        let volume = 0.02 + 0.98 * speed / (speed + MEDIUM_SPEED);
        let energy = volume * volume;
        let since = start.saturating_sub(SAME_INSTANT);
        let mut recent = self
            .voices
            .iter_mut()
            .rev()
            .take_while(|voice| voice.start >= since);
        match recent.find(|voice| voice.sound == sound) {
            Some(voice) => voice.energy += energy,
            None => self.voices.push_back(Voice {
                start,
                sound,
                energy,
            }),
        }
    }

    /// The next samples, left and right in turn, given that everything before `seconds` has been played. `None` if
    /// a later sound could still change them, or if all that was asked for is done.
    pub fn next_block(&mut self, seconds: f64) -> Option<Vec<i16>> {
        let known = ((seconds * RATE) as u64).saturating_sub(SAME_INSTANT + 1);
        let window = (LOOKAHEAD + 1) * BLOCK;
        let window_end = self.position + window as u64;
        if self.position >= self.wanted.end || window_end >= known {
            return None;
        }
        let due = self
            .voices
            .iter()
            .take_while(|voice| voice.start < window_end)
            .count();
        for voice in self.voices.drain(..due) {
            let sound = &self.sounds[voice.sound];
            let offset = (voice.start - self.position) as usize;
            let volume = voice.energy.sqrt() as f32;
            self.mix
                .resize(self.mix.len().max(offset + sound.len()), [0.0; 2]);
            for (sum, pair) in self.mix.range_mut(offset..).zip(sound) {
                sum[0] += pair[0] * volume;
                sum[1] += pair[1] * volume;
            }
        }
        self.mix.resize(self.mix.len().max(window), [0.0; 2]);
        Some(self.limited_block())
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

fn nearest_sample(seconds: f64) -> u64 {
    (seconds * RATE).round() as u64
}
