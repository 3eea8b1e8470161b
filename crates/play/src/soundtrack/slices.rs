//! Plays a recording only for a while after each firing, each time from where it had stopped.

use std::collections::VecDeque;

use carom_base::error::Result;
use carom_media::audio::{Level, SAMPLE_RATE, Stereo, nearest_sample};
use carom_media::decode::Recording;

use super::stream::{Lossy, Stream};

/// A slice fades in over its first 5 ms, and out over the 5 ms after it, in samples.
const FADE: u32 = SAMPLE_RATE / 200;
/// While it plays on, the gain goes this share of the way to the last firing's with each sample: most of it in 20 ms.
const GLIDE: f32 = 1.0 / 480.0;

pub struct SlicePlayer<'a> {
    stream: Stream<'a>,
    /// Samples.
    slice: u64,
    /// The samples of the mix at which firings are still to come.
    firings: VecDeque<(u64, Level)>,
    /// The sample of the mix at which the slice ends.
    end: u64,
    /// The next sample of the recording, and the one with which the next slice begins.
    position: u64,
    resumption: u64,
    /// How far it has faded in, from 0 to `FADE`.
    openness: u32,
    gains: Stereo,
    wanted_gains: Stereo,
}

impl<'a> SlicePlayer<'a> {
    pub fn new(recording: &'a Recording, seconds: f64, lossy: Lossy) -> SlicePlayer<'a> {
        SlicePlayer {
            stream: Stream::new(recording, 1.0, true, lossy),
            slice: nearest_sample(seconds),
            firings: VecDeque::new(),
            end: 0,
            position: 0,
            resumption: 0,
            openness: 0,
            gains: [0.0; 2],
            wanted_gains: [0.0; 2],
        }
    }

    /// Calls must be in order of time.
    pub fn fire(&mut self, index: u64, level: Level) {
        self.firings.push_back((index, level));
    }

    /// For sample `index` of the mix. Each must be asked for, in order.
    pub fn sample(&mut self, index: u64) -> Result<Stereo> {
        while let Some(&(start, level)) = self.firings.front()
            && start <= index
        {
            self.firings.pop_front();
            self.end = start + self.slice;
            self.wanted_gains = level.energies().map(|energy| energy.sqrt() as f32);
        }
        let is_in_slice = index < self.end;
        if self.openness == 0 {
            if !is_in_slice {
                return Ok([0.0; 2]);
            }
            self.position = self.resumption;
            self.gains = self.wanted_gains;
        }
        // The end of the recording need not match its beginning.
        let at_seam = (self.stream.distance_to_end(self.position) as f32 / FADE as f32).min(1.0);
        let mut pair = self.stream.sample(self.position)?;
        self.position += 1;
        if is_in_slice {
            self.openness = FADE.min(self.openness + 1);
            self.resumption = self.position;
        } else {
            self.openness -= 1;
        }
        let envelope = at_seam.min(self.openness as f32 / FADE as f32);
        for (side, value) in pair.iter_mut().enumerate() {
            self.gains[side] += GLIDE * (self.wanted_gains[side] - self.gains[side]);
            *value *= envelope * self.gains[side];
        }
        Ok(pair)
    }
}
