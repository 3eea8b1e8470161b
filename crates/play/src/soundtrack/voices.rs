//! The waves of notes, of effects, and of recordings that are played whole. Each is made when it is first played.

use std::collections::BTreeMap;
use std::sync::Arc;

use carom_base::error::Result;
use carom_media::audio::{
    Damping, Effect, Level, SAMPLE_RATE, Stereo, Synth, Voice, Wave, nearest_sample,
    with_faded_ends,
};
use carom_media::decode::Recording;
use carom_model::{Instrument, RecordedNote};

use super::stream::{Lossy, Stream};

/// When more samples than this are kept, the notes among them are forgotten: 128 MiB.
const MAX_KEPT: usize = 16 << 20;
/// A note of a recorded instrument lasts at most this many samples.
const LONGEST_NOTE: u64 = 10 * SAMPLE_RATE as u64;
/// How long a recorded instrument takes to fall silent once a note is let go, seconds.
const SAMPLED_RELEASE: f64 = 0.1;
/// A note is held at least this long, since drum machines write notes with no length, seconds.
const SHORTEST_NOTE: f64 = 0.03;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NoteKey {
    /// With the bits of the frequency.
    Synth(Synth, u64),
    /// The hash of the file, and the bits of the speed.
    Sampled(u64, u64),
    /// With its variant.
    Effect(Effect, u64),
}

pub struct Voices {
    lossy: Lossy,
    /// No more samples of a recording than this can be heard.
    longest: u64,
    notes: BTreeMap<NoteKey, Arc<Wave>>,
    /// The samples in `notes`.
    kept: usize,
    /// By the hash of the file.
    recordings: BTreeMap<u64, Arc<Wave>>,
}

impl Voices {
    pub fn new(longest: u64, lossy: Lossy) -> Voices {
        Voices {
            lossy,
            longest,
            notes: BTreeMap::new(),
            kept: 0,
            recordings: BTreeMap::new(),
        }
    }

    /// It is let go after `length` seconds, or else left to ring.
    pub fn note(
        &mut self,
        instrument: &Instrument,
        frequency: f64,
        length: Option<f64>,
        level: Level,
    ) -> Result<Voice> {
        let (wave, length, release) = match instrument {
            Instrument::Synth(synth) => {
                let key = NoteKey::Synth(*synth, frequency.to_bits());
                let wave = self.kept_note(key, || Ok(synth.note(frequency)))?;
                (wave, length.or(synth.usual_length()), synth.release())
            }
            Instrument::Sampled(notes) => {
                // Of two that are equally near, the lower.
                let interval = |note: &&RecordedNote| {
                    (1000.0 * libm::log2(frequency / note.frequency).abs()).round() as u64
                };
                let RecordedNote {
                    recording,
                    frequency: recorded,
                } = notes.iter().min_by_key(interval).unwrap_or(&notes[0]);
                let speed = frequency / recorded;
                let stream = Stream::new(recording, speed, false, self.lossy);
                let key = NoteKey::Sampled(recording.hash, speed.to_bits());
                (
                    self.kept_note(key, || beginning(stream, LONGEST_NOTE))?,
                    length,
                    SAMPLED_RELEASE,
                )
            }
        };
        let damping = length.map(|length| Damping {
            start: nearest_sample(length.max(SHORTEST_NOTE)),
            length: nearest_sample(release),
        });
        Ok(Voice {
            wave,
            damping,
            level,
        })
    }

    pub fn effect(&mut self, effect: Effect, variant: u64) -> Result<Arc<Wave>> {
        self.kept_note(
            NoteKey::Effect(effect, variant),
            || Ok(effect.wave(variant)),
        )
    }

    fn kept_note(
        &mut self,
        key: NoteKey,
        make: impl FnOnce() -> Result<Wave>,
    ) -> Result<Arc<Wave>> {
        if let Some(wave) = self.notes.get(&key) {
            return Ok(wave.clone());
        }
        if self.kept > MAX_KEPT {
            self.notes.clear();
            self.kept = 0;
        }
        let wave = Arc::new(make()?);
        self.kept += wave.samples().len();
        self.notes.insert(key, wave.clone());
        Ok(wave)
    }

    pub fn recording(&mut self, recording: &Recording) -> Result<Arc<Wave>> {
        if let Some(wave) = self.recordings.get(&recording.hash) {
            return Ok(wave.clone());
        }
        let stream = Stream::new(recording, 1.0, false, self.lossy);
        let wave = Arc::new(beginning(stream, self.longest)?);
        self.recordings.insert(recording.hash, wave.clone());
        Ok(wave)
    }
}

/// At most `count` samples.
fn beginning(mut stream: Stream, count: u64) -> Result<Wave> {
    let samples: Result<Vec<Stereo>> = (0..count.min(stream.length()))
        .map(|index| stream.sample(index))
        .collect();
    Ok(Wave::Stereo(with_faded_ends(samples?)))
}
