//! Plays an `[[audio]]` table.

use std::ops::Range;

use carom_base::error::Result;
use carom_media::audio::{SAMPLE_RATE, Stereo, fade, nearest_sample};
use carom_model::Backing;

use super::stream::{Lossy, Stream};

/// Where a recording is cut, it fades over at least a millisecond, so that it does not click.
const SHORTEST_FADE: u32 = SAMPLE_RATE / 1000;

pub struct BackingPlayer<'a> {
    backing: &'a Backing,
    stream: Stream<'a>,
    /// The sample of the mix at which the clip begins, and those in which this plays.
    clip_start: u64,
    playing: Range<u64>,
    /// Samples.
    offset: u64,
    fade_in: u32,
    fade_out: u32,
}

impl<'a> BackingPlayer<'a> {
    /// `clip` is the samples of the mix that the whole clip fills.
    pub fn new(backing: &'a Backing, clip: &Range<u64>, lossy: Lossy) -> BackingPlayer<'a> {
        let stream = Stream::new(&backing.recording, 1.0, backing.loops, lossy);
        let offset = nearest_sample(backing.offset);
        let start = clip.start + nearest_sample(backing.start);
        let end = if backing.loops {
            clip.end
        } else {
            clip.end.min(start + stream.length().saturating_sub(offset))
        };
        let fade = nearest_sample(backing.fade) as u32;
        BackingPlayer {
            backing,
            stream,
            clip_start: clip.start,
            playing: start..end,
            offset,
            fade_in: fade.max(if offset > 0 { SHORTEST_FADE } else { 1 }),
            fade_out: fade.max(SHORTEST_FADE),
        }
    }

    /// For sample `index` of the mix.
    pub fn sample(&mut self, index: u64) -> Result<Stereo> {
        if !self.playing.contains(&index) {
            return Ok([0.0; 2]);
        }
        let seconds = (index - self.clip_start) as f64 / f64::from(SAMPLE_RATE);
        let volume = self.backing.volume.at(seconds).max(0.0) as f32;
        let gain = volume * fade(index, &self.playing, self.fade_in, self.fade_out);
        let pair = self
            .stream
            .sample(self.offset + index - self.playing.start)?;
        Ok(pair.map(|value| value * gain))
    }
}
