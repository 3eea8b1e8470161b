//! What a rule can play, and what plays under the whole clip.

use std::sync::Arc;

use carom_media::audio::{Effect, Synth, Tune};
use carom_media::decode::Recording;

use crate::eval::Formula;
use crate::time::Track;

/// A rule's `play`, with the keys that go with it.
#[derive(Clone, Debug)]
pub struct Play {
    pub music: Music,
    pub instrument: Instrument,
    /// By default it follows the speed of the hit.
    pub volume: Option<Formula>,
    pub pan: Option<Formula>,
}

impl Play {
    pub const MAX_VOLUME: f64 = 10.0;
}

#[derive(Clone, Debug)]
pub enum Music {
    /// One for each firing: in turn, or the one that `by` picks from 0 to 1.
    Sounds {
        sounds: Vec<Sound>,
        by: Option<Formula>,
    },
    /// One of its steps for each firing.
    Tune(Tune),
    /// It plays on for so many seconds after each firing.
    Slices {
        recording: Arc<Recording>,
        seconds: f64,
    },
}

#[derive(Clone, Debug)]
pub enum Sound {
    /// One note or more, Hz.
    Chord(Vec<f64>),
    Effect(Effect),
    Recording(Arc<Recording>),
}

#[derive(Clone, Debug)]
pub enum Instrument {
    Synth(Synth),
    /// Recordings of single notes. There is at least one.
    Sampled(Vec<RecordedNote>),
}

#[derive(Clone, Debug)]
pub struct RecordedNote {
    pub recording: Arc<Recording>,
    /// Hz.
    pub frequency: f64,
}

/// The `[sound]` table: what is done to the whole mix.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mastering {
    /// From 0 to 1.
    pub reverb: Option<f64>,
    /// LUFS.
    pub loudness: Option<f64>,
}

/// An `[[audio]]` table. Its times are in seconds.
#[derive(Clone, Debug)]
pub struct Backing {
    pub recording: Arc<Recording>,
    /// In the clip.
    pub start: f64,
    /// In the recording.
    pub offset: f64,
    /// Over the seconds of the clip.
    pub volume: Track,
    pub fade: f64,
    pub loops: bool,
}
