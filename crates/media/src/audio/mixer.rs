//! Adds up notes, effects and recordings as they come.

use std::collections::VecDeque;
use std::sync::Arc;

use super::sample::{BLOCK, Block, Level, SAMPLE_RATE, Stereo, Wave, nearest_sample};

/// Hits with the same sound within half a millisecond are played as one louder hit, which bounds the work, samples.
const SAME_INSTANT: u64 = SAMPLE_RATE as u64 / 2000;

/// One sounding of a note or recording.
pub struct Voice {
    pub wave: Arc<Wave>,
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
    wave: Arc<Wave>,
    damping: Option<Damping>,
    /// The squares of its left and right gains.
    energies: [f64; 2],
}

impl Pending {
    /// For the left and the right: the gain of each of the wave's two values.
    fn gains(&self) -> [[f32; 2]; 2] {
        let [left, right] = self.energies.map(|energy| energy.sqrt() as f32);
        match *self.wave {
            Wave::Stereo(_) => [[left, 0.0], [0.0, right]],
            Wave::Layers(_) => {
                // The loud layer's share is the square of the volume that the voice has ended up with.
                let loud = ((self.energies[0] + self.energies[1]) / 2.0).min(1.0) as f32;
                [left, right].map(|gain| [gain * (1.0 - loud), gain * loud])
            }
        }
    }
}

#[derive(Default)]
pub struct Mixer {
    /// In order of their starts.
    voices: VecDeque<Pending>,
    /// The sum of the voices, from sample `position` on.
    mix: VecDeque<Stereo>,
    position: u64,
}

impl Mixer {
    /// The first sample of the next block.
    pub fn position(&self) -> u64 {
        self.position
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
        match recent
            .find(|other| Arc::ptr_eq(&other.wave, &voice.wave) && other.damping == voice.damping)
        {
            Some(other) => {
                other.energies[0] += energies[0];
                other.energies[1] += energies[1];
            }
            None => self.voices.insert(
                place,
                Pending {
                    start,
                    wave: voice.wave,
                    damping: voice.damping,
                    energies,
                },
            ),
        }
    }

    /// Whether nothing that is played from `seconds` on could change the next block.
    pub fn has_block(&self, seconds: f64) -> bool {
        let known = ((seconds * f64::from(SAMPLE_RATE)) as u64).saturating_sub(SAME_INSTANT + 1);
        self.position + (BLOCK as u64) < known
    }

    pub fn next_block(&mut self) -> Block {
        let end = self.position + BLOCK as u64;
        while self.voices.front().is_some_and(|voice| voice.start < end)
            && let Some(voice) = self.voices.pop_front()
        {
            self.add(&voice);
        }
        self.position = end;
        std::array::from_fn(|_| self.mix.pop_front().unwrap_or_default())
    }

    fn add(&mut self, voice: &Pending) {
        let offset = (voice.start - self.position) as usize;
        let [left, right] = voice.gains();
        let mut samples = voice.wave.samples();
        if let Some(damping) = voice.damping {
            samples = &samples[..damping
                .start
                .saturating_add(damping.length)
                .min(samples.len() as u64) as usize];
        }
        self.mix
            .resize(self.mix.len().max(offset + samples.len()), [0.0; 2]);
        let add = |sum: &mut Stereo, pair: &[f32; 2], gain: f32| {
            sum[0] += (pair[0] * left[0] + pair[1] * left[1]) * gain;
            sum[1] += (pair[0] * right[0] + pair[1] * right[1]) * gain;
        };
        // As two slices, which can be added a vector at a time.
        let (front, back) = self.mix.as_mut_slices();
        let (skipped, count) = (
            offset.min(front.len()),
            front.len().saturating_sub(offset).min(samples.len()),
        );
        let parts = [
            (&mut front[skipped..], 0),
            (&mut back[offset - skipped..], count),
        ];
        for (sums, first) in parts {
            let pairs = sums.iter_mut().zip(&samples[first..]);
            match voice.damping {
                None => pairs.for_each(|(sum, pair)| add(sum, pair, 1.0)),
                Some(damping) => pairs
                    .zip(first as u64..)
                    .for_each(|((sum, pair), index)| add(sum, pair, damping.gain(index))),
            }
        }
    }
}
