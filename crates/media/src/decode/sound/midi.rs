//! Standard MIDI files.

use midly::{EventIter, Format, MetaMessage, MidiMessage, Timing, TrackEventKind};
use std::collections::{BTreeMap, VecDeque};

use carom_base::error::{counted, printable};

use crate::audio::Note;
use crate::decode::kind;

const MAX_NOTES: usize = 1_000_000;
/// General MIDI's channel 10, from 0.
const DRUM_CHANNEL: u8 = 9;
const SUSTAIN_PEDAL: u8 = 64;

/// The tracks that have notes. There is at least one.
#[derive(Debug)]
pub struct Midi {
    tracks: Vec<Track>,
}

#[derive(Debug, Default)]
struct Track {
    name: String,
    notes: Vec<Note>,
    drums: Vec<Note>,
}

/// The time from the start in ticks, and what happens then.
type Event<'a> = (u64, TrackEventKind<'a>);

pub fn midi(bytes: &[u8]) -> Result<Midi, String> {
    let (header, chunks) = midly::parse(bytes).map_err(|_| explain(bytes))?;
    if header.format == Format::Sequential {
        return Err(
            "it is MIDI of format 2, a set of separate tunes: save one as format 0 or 1".to_owned(),
        );
    }
    let stated_count = chunks.size_hint().0;
    let tracks: Option<Vec<Vec<Event>>> = chunks
        .take(stated_count)
        .map(|chunk| events(chunk.ok()?))
        .collect();
    let tracks = tracks
        .filter(|tracks| tracks.len() == stated_count)
        .ok_or("it is cut short or damaged: a track is missing, or has no end")?;
    let tempos = TempoMap::new(header.timing, &tracks)?;
    let mut tracks: Vec<Track> = tracks
        .iter()
        .map(|events| Track::of(events, &tempos))
        .collect();
    tracks.retain(|track| track.count() > 0);
    match tracks.iter().map(Track::count).sum() {
        0 => Err("it has no notes".to_owned()),
        1..=MAX_NOTES => Ok(Midi { tracks }),
        _ => Err(format!("it has more than the limit of {MAX_NOTES} notes")),
    }
}

fn explain(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return "it is empty".to_owned();
    }
    if bytes.starts_with(b"MThd") {
        return "it is cut short or damaged: its header cannot be read".to_owned();
    }
    match kind::other_than(&[], bytes) {
        Some(kind) => format!("it is {kind}, and not a MIDI file"),
        None => "it is not a MIDI file".to_owned(),
    }
}

/// `None` if the track breaks off before its end.
fn events(mut reader: EventIter) -> Option<Vec<Event>> {
    let mut events = Vec::new();
    let mut tick = 0;
    loop {
        let status = reader.running_status();
        let event = reader.next()?.ok()?;
        // The standard ends running status at a meta event, but some sequencers carry on with it.
        *reader.running_status_mut() = reader.running_status().or(status);
        tick += u64::from(event.delta.as_int());
        events.push((tick, event.kind));
        if event.kind == TrackEventKind::Meta(MetaMessage::EndOfTrack) {
            return Some(events);
        }
    }
}

struct Tempo {
    /// When it begins.
    tick: u64,
    seconds: f64,
    seconds_per_tick: f64,
}

/// In order of time, from tick 0.
struct TempoMap(Vec<Tempo>);

impl TempoMap {
    fn new(timing: Timing, tracks: &[Vec<Event>]) -> Result<TempoMap, String> {
        /// Until a tempo is set there are 120 beats a minute.
        const USUAL_BEAT: f64 = 0.5;
        let seconds_per_tick = match timing {
            Timing::Metrical(ticks_per_beat) => USUAL_BEAT / f64::from(ticks_per_beat.as_int()),
            Timing::Timecode(fps, ticks_per_frame) => {
                1.0 / (f64::from(fps.as_f32()) * f64::from(ticks_per_frame))
            }
        };
        if !seconds_per_tick.is_finite() {
            return Err("it is damaged: its header gives no unit of time".to_owned());
        }
        let mut map = TempoMap(vec![Tempo {
            tick: 0,
            seconds: 0.0,
            seconds_per_tick,
        }]);
        let Timing::Metrical(ticks_per_beat) = timing else {
            return Ok(map);
        };
        let mut changes = Vec::new();
        for &(tick, kind) in tracks.iter().flatten() {
            if let TrackEventKind::Meta(MetaMessage::Tempo(microseconds)) = kind {
                changes.push((tick, f64::from(microseconds.as_int()) / 1e6));
            }
        }
        changes.sort_by_key(|change| change.0);
        for (tick, beat) in changes {
            map.0.push(Tempo {
                tick,
                seconds: map.seconds(tick),
                seconds_per_tick: beat / f64::from(ticks_per_beat.as_int()),
            });
        }
        Ok(map)
    }

    fn seconds(&self, tick: u64) -> f64 {
        let tempo = &self.0[self.0.partition_point(|tempo| tempo.tick <= tick) - 1];
        tempo.seconds + (tick - tempo.tick) as f64 * tempo.seconds_per_tick
    }
}

/// The notes of one channel of a track, as they are read.
#[derive(Default)]
struct Channel {
    notes: Vec<Note>,
    /// By key: the indexes of the notes that are down. Of two that overlap, the first ends first.
    down: BTreeMap<u8, VecDeque<usize>>,
    is_pedal_down: bool,
    /// The indexes of the notes that only the pedal holds.
    sustained: Vec<usize>,
}

impl Channel {
    fn take(&mut self, message: MidiMessage, now: f64) {
        match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                self.down
                    .entry(key.as_int())
                    .or_default()
                    .push_back(self.notes.len());
                self.notes.push(Note {
                    start: now,
                    length: 0.0,
                    pitch: key.as_int().into(),
                    strength: f64::from(vel.as_int()) / 127.0,
                });
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                let ended = self
                    .down
                    .get_mut(&key.as_int())
                    .and_then(VecDeque::pop_front);
                self.sustained.extend(ended);
            }
            MidiMessage::Controller { controller, value } if controller == SUSTAIN_PEDAL => {
                self.is_pedal_down = value >= 64;
            }
            _ => {}
        }
        if !self.is_pedal_down {
            self.release(now);
        }
    }

    fn release(&mut self, now: f64) {
        for index in self.sustained.drain(..) {
            self.notes[index].length = now - self.notes[index].start;
        }
    }

    /// What is still held lasts until `end`.
    fn finish(mut self, end: f64) -> Vec<Note> {
        self.sustained.extend(self.down.values().flatten());
        self.release(end);
        self.notes
    }
}

impl Track {
    fn of(events: &[Event], tempos: &TempoMap) -> Track {
        let mut track = Track::default();
        let mut channels: BTreeMap<u8, Channel> = BTreeMap::new();
        let mut now = 0.0;
        for &(tick, kind) in events {
            now = tempos.seconds(tick);
            match kind {
                TrackEventKind::Midi { channel, message } => channels
                    .entry(channel.as_int())
                    .or_default()
                    .take(message, now),
                TrackEventKind::Meta(MetaMessage::TrackName(name)) => {
                    track.name = printable(String::from_utf8_lossy(name).trim())
                }
                _ => {}
            }
        }
        for (number, channel) in channels {
            let notes = if number == DRUM_CHANNEL {
                &mut track.drums
            } else {
                &mut track.notes
            };
            notes.extend(channel.finish(now));
        }
        track
    }

    fn count(&self) -> usize {
        self.notes.len() + self.drums.len()
    }
}

impl Midi {
    /// The notes of the track with this number from 1, or else of all. Drums count only in a chosen track that has nothing
    /// else.
    pub fn notes(&self, track: Option<usize>) -> Result<Vec<Note>, String> {
        let Some(number) = track else {
            let notes: Vec<Note> = self
                .tracks
                .iter()
                .flat_map(|track| track.notes.iter().copied())
                .collect();
            if notes.is_empty() {
                return Err(format!(
                    "it has no notes but drums, which play only if their track is chosen: {}",
                    self.track_list()
                ));
            }
            return Ok(notes);
        };
        match self.tracks.get(number.wrapping_sub(1)) {
            Some(track) if track.notes.is_empty() => Ok(track.drums.clone()),
            Some(track) => Ok(track.notes.clone()),
            None => Err(format!("it has no track {number}: {}", self.track_list())),
        }
    }

    fn track_list(&self) -> String {
        const MAX_SHOWN: usize = 32;
        let describe = |(track, number): (&Track, u32)| {
            let name = if track.name.is_empty() {
                String::new()
            } else {
                format!(" \"{:.40}\"", track.name)
            };
            let drums = if track.notes.is_empty() {
                "drums, "
            } else {
                ""
            };
            format!(
                "track {number}{name} ({drums}{})",
                counted(track.count(), "note", "notes")
            )
        };
        let mut list: Vec<String> = self
            .tracks
            .iter()
            .zip(1..)
            .take(MAX_SHOWN)
            .map(describe)
            .collect();
        if self.tracks.len() > MAX_SHOWN {
            list.push(format!("and {} more", self.tracks.len() - MAX_SHOWN));
        }
        format!("the tracks with notes are {}", list.join(", "))
    }
}
