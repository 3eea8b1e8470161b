//! The events of a Standard MIDI File that carom plays.
//!
//! All others are skipped by their length and never checked, since real files have values out of range in them.

use carom_base::error::printable;

use crate::decode::kind;

const SUSTAIN_PEDAL: u8 = 64;
const CUT_SHORT: &str = "it is cut short or damaged: a track is missing, or breaks off";

#[derive(Clone, Copy)]
pub enum Timing {
    TicksPerBeat(f64),
    TicksPerSecond(f64),
}

/// A file with more than 16 instruments has several ports, each with its own 16 channels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Channel {
    port: u8,
    /// From 0.
    pub number: u8,
}

#[derive(Clone, Copy)]
pub enum Event {
    NoteOn {
        channel: Channel,
        key: u8,
        velocity: u8,
    },
    NoteOff {
        channel: Channel,
        key: u8,
    },
    Pedal {
        channel: Channel,
        is_down: bool,
    },
    Tempo {
        seconds_per_beat: f64,
    },
}

impl Event {
    pub fn channel(self) -> Option<Channel> {
        match self {
            Event::NoteOn { channel, .. }
            | Event::NoteOff { channel, .. }
            | Event::Pedal { channel, .. } => Some(channel),
            Event::Tempo { .. } => None,
        }
    }
}

#[derive(Default)]
pub struct EventTrack {
    pub name: String,
    /// Each with its time from the start, in ticks.
    pub events: Vec<(u64, Event)>,
    /// In ticks.
    pub end: u64,
}

pub fn read(file: &[u8]) -> Result<(Timing, Vec<EventTrack>), String> {
    /// An RMID file is a MIDI file behind a RIFF header of this length.
    const RIFF_HEADER: usize = 20;
    let is_wrapped = file.starts_with(b"RIFF") && file.get(8..16) == Some(b"RMIDdata");
    let mut rest = file
        .get(if is_wrapped { RIFF_HEADER } else { 0 }..)
        .filter(|rest| rest.starts_with(b"MThd"))
        .ok_or_else(|| explain_other_kind(file))?;
    let header = chunk(&mut rest).and_then(|chunk| chunk.body.first_chunk::<6>());
    let &[_, format, count_high, count_low, unit_high, unit_low] =
        header.ok_or("it is cut short or damaged: its header cannot be read")?;
    if format == 2 {
        return Err(
            "it is MIDI of format 2, a set of separate tunes: save one as format 0 or 1".to_owned(),
        );
    }
    let timing =
        timing(unit_high, unit_low).ok_or("it is damaged: its header gives no unit of time")?;
    let mut tracks = Vec::new();
    while tracks.len() < u16::from_be_bytes([count_high, count_low]).into() {
        let chunk = chunk(&mut rest).ok_or(CUT_SHORT)?;
        if chunk.name == b"MTrk" {
            tracks.push(track(chunk).ok_or(CUT_SHORT)?);
        }
    }
    Ok((timing, tracks))
}

fn explain_other_kind(file: &[u8]) -> String {
    if file.is_empty() {
        return "it is empty".to_owned();
    }
    match kind::other_than(&[], file) {
        Some(kind) => format!("it is {kind}, and not a MIDI file"),
        None => "it is not a MIDI file".to_owned(),
    }
}

/// A negative first byte is a number of frames a second, and the second byte is then the ticks of a frame.
fn timing(high: u8, low: u8) -> Option<Timing> {
    let frames_per_second = match high.cast_signed() {
        0.. => {
            let ticks = u16::from_be_bytes([high, low]);
            return (ticks > 0).then_some(Timing::TicksPerBeat(ticks.into()));
        }
        -29 => 30.0 / 1.001,
        negative => -f64::from(negative),
    };
    (low > 0).then_some(Timing::TicksPerSecond(frames_per_second * f64::from(low)))
}

struct Chunk<'a> {
    name: &'a [u8],
    body: &'a [u8],
    /// The file holds as many bytes as the chunk's header says.
    is_whole: bool,
}

fn chunk<'a>(rest: &mut &'a [u8]) -> Option<Chunk<'a>> {
    let name = rest.split_off(..4)?;
    let length = u32::from_be_bytes(rest.split_off(..4)?.try_into().ok()?) as usize;
    let body = rest.split_off(..length.min(rest.len()))?;
    Some(Chunk {
        name,
        body,
        is_whole: body.len() == length,
    })
}

/// `None` if it breaks off. It may lack its last event, which only says that it ends.
fn track(chunk: Chunk) -> Option<EventTrack> {
    let mut rest = chunk.body;
    let mut track = EventTrack::default();
    let mut port = 0;
    // The standard ends running status at a meta event, but some sequencers carry on with it.
    let mut running_status = None;
    while !rest.is_empty() {
        track.end += u64::from(variable_length(&mut rest)?);
        let status = match rest.first()? {
            0x80.. => *rest.split_off_first()?,
            _ => running_status?,
        };
        let event = match status {
            0xff => match *rest.split_off_first()? {
                0x2f => return Some(track),
                kind => match (kind, counted_bytes(&mut rest)?) {
                    (0x03, name) => {
                        let name = String::from_utf8_lossy(name);
                        track.name = printable(name.trim_end_matches('\0').trim());
                        None
                    }
                    (0x21, &[number]) => {
                        port = number;
                        None
                    }
                    (0x51, &[high, middle, low]) => Some(Event::Tempo {
                        seconds_per_beat: f64::from(u32::from_be_bytes([0, high, middle, low]))
                            / 1e6,
                    }),
                    _ => None,
                },
            },
            0xf0 | 0xf7 => {
                counted_bytes(&mut rest)?;
                None
            }
            0xf1.. => return None,
            _ => {
                running_status = Some(status);
                let length = if (0xc0..0xe0).contains(&status) { 1 } else { 2 };
                channel_event(status, port, rest.split_off(..length)?)
            }
        };
        track.events.extend(event.map(|event| (track.end, event)));
    }
    chunk.is_whole.then_some(track)
}

fn channel_event(status: u8, port: u8, data: &[u8]) -> Option<Event> {
    let channel = Channel {
        port,
        number: status & 0x0f,
    };
    let [key, value] = data.first_chunk()?.map(|byte| byte.min(127));
    match status >> 4 {
        0x9 if value > 0 => Some(Event::NoteOn {
            channel,
            key,
            velocity: value,
        }),
        0x8 | 0x9 => Some(Event::NoteOff { channel, key }),
        0xb if key == SUSTAIN_PEDAL => Some(Event::Pedal {
            channel,
            is_down: value >= 64,
        }),
        _ => None,
    }
}

/// Up to four bytes of seven bits each. The top bit says that another follows.
fn variable_length(rest: &mut &[u8]) -> Option<u32> {
    let mut value = 0;
    for _ in 0..4 {
        let byte = *rest.split_off_first()?;
        value = value << 7 | u32::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

fn counted_bytes<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = variable_length(rest)? as usize;
    rest.split_off(..length)
}
