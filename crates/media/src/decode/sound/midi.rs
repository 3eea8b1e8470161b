//! The notes of a MIDI file, in seconds and by track.

use std::collections::{BTreeMap, VecDeque};

use carom_base::error::counted;

use super::midi_events::{self, Channel, Event, EventTrack, Timing};
use crate::audio::Note;

const MAX_NOTES: usize = 1_000_000;
/// General MIDI's channel 10, from 0.
const DRUM_CHANNEL: u8 = 9;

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

pub fn midi(bytes: &[u8]) -> Result<Midi, String> {
    let (timing, written) = midi_events::read(bytes)?;
    let by_track = notes_by_track(&written, &TempoMap::new(timing, &written));
    let mut tracks = Vec::new();
    if let [(_, channels)] = Vec::from_iter(&by_track)[..]
        && channels.len() > 1
    {
        // All the instruments are in one track, as in format 0.
        for (channel, notes) in channels {
            let name = format!("channel {}", channel.number + 1);
            tracks.push(Track::of(name, [(channel, notes)]));
        }
    } else {
        for (&index, channels) in &by_track {
            tracks.push(Track::of(written[index].name.clone(), channels));
        }
    }
    match tracks.iter().map(Track::count).sum() {
        0 => Err("it has no notes".to_owned()),
        1..=MAX_NOTES => Ok(Midi { tracks }),
        _ => Err(format!("it has more than the limit of {MAX_NOTES} notes")),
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
    fn new(timing: Timing, tracks: &[EventTrack]) -> TempoMap {
        /// Until a tempo is set there are 120 beats a minute.
        const USUAL_BEAT: f64 = 0.5;
        let mut map = TempoMap(vec![Tempo {
            tick: 0,
            seconds: 0.0,
            seconds_per_tick: match timing {
                Timing::TicksPerBeat(ticks) => USUAL_BEAT / ticks,
                Timing::TicksPerSecond(ticks) => 1.0 / ticks,
            },
        }]);
        let Timing::TicksPerBeat(ticks_per_beat) = timing else {
            return map;
        };
        let mut changes = Vec::new();
        for &(tick, event) in tracks.iter().flat_map(|track| &track.events) {
            if let Event::Tempo { seconds_per_beat } = event {
                changes.push((tick, seconds_per_beat));
            }
        }
        changes.sort_by_key(|change| change.0);
        for (tick, beat) in changes {
            map.0.push(Tempo {
                tick,
                seconds: map.seconds(tick),
                seconds_per_tick: beat / ticks_per_beat,
            });
        }
        map
    }

    fn seconds(&self, tick: u64) -> f64 {
        let tempo = &self.0[self.0.partition_point(|tempo| tempo.tick <= tick) - 1];
        tempo.seconds + (tick - tempo.tick) as f64 * tempo.seconds_per_tick
    }
}

/// Plays the events of one channel, from all its tracks: a piano's two staves are two tracks with one pedal.
#[derive(Default)]
struct Player {
    /// Each with the index of its track.
    notes: Vec<(usize, Note)>,
    /// By track and key: the indexes of the notes that are down. Of two that overlap, the first ends first.
    down: BTreeMap<(usize, u8), VecDeque<usize>>,
    is_pedal_down: bool,
    /// The indexes of the notes that only the pedal holds.
    sustained: Vec<usize>,
    /// When the last of its tracks ends, in ticks.
    end: u64,
}

impl Player {
    fn take(&mut self, track: usize, event: Event, now: f64) {
        match event {
            Event::NoteOn { key, velocity, .. } => {
                let down = self.down.entry((track, key)).or_default();
                down.push_back(self.notes.len());
                let note = Note {
                    start: now,
                    length: 0.0,
                    pitch: key.into(),
                    strength: f64::from(velocity) / 127.0,
                };
                self.notes.push((track, note));
            }
            Event::NoteOff { key, .. } => {
                let down = self.down.get_mut(&(track, key));
                self.sustained.extend(down.and_then(VecDeque::pop_front));
            }
            Event::Pedal { is_down, .. } => self.is_pedal_down = is_down,
            Event::Tempo { .. } => {}
        }
        if !self.is_pedal_down {
            self.release(now);
        }
    }

    fn release(&mut self, now: f64) {
        for index in self.sustained.drain(..) {
            let (_, note) = &mut self.notes[index];
            note.length = now - note.start;
        }
    }

    /// What is still held lasts until the end.
    fn finish(mut self, tempos: &TempoMap) -> Vec<(usize, Note)> {
        self.sustained.extend(self.down.values().flatten());
        self.release(tempos.seconds(self.end));
        self.notes
    }
}

/// By the index of the track, and then by channel. Only those with notes are there.
fn notes_by_track(
    tracks: &[EventTrack],
    tempos: &TempoMap,
) -> BTreeMap<usize, BTreeMap<Channel, Vec<Note>>> {
    let mut merged = Vec::new();
    for (index, track) in tracks.iter().enumerate() {
        merged.extend(
            track
                .events
                .iter()
                .map(|&(tick, event)| (tick, index, event)),
        );
    }
    merged.sort_by_key(|&(tick, ..)| tick);
    let mut players: BTreeMap<Channel, Player> = BTreeMap::new();
    for (tick, index, event) in merged {
        if let Some(channel) = event.channel() {
            let player = players.entry(channel).or_default();
            player.take(index, event, tempos.seconds(tick));
            player.end = player.end.max(tracks[index].end);
        }
    }
    let mut by_track: BTreeMap<usize, BTreeMap<Channel, Vec<Note>>> = BTreeMap::new();
    for (channel, player) in players {
        for (index, note) in player.finish(tempos) {
            let channels = by_track.entry(index).or_default();
            channels.entry(channel).or_default().push(note);
        }
    }
    by_track
}

impl Track {
    fn of<'a>(
        name: String,
        channels: impl IntoIterator<Item = (&'a Channel, &'a Vec<Note>)>,
    ) -> Track {
        let mut track = Track {
            name,
            ..Track::default()
        };
        for (channel, notes) in channels {
            if channel.number == DRUM_CHANNEL {
                track.drums.extend(notes);
            } else {
                track.notes.extend(notes);
            }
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
