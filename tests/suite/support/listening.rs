//! Measures sound, and writes recordings and MIDI files to play.

use std::f64::consts::TAU;

use crate::support::*;

pub const RATE: f64 = 48_000.0;

/// The left and right channels of the sound of `a.toml`.
#[track_caller]
pub fn channels(folder: &Folder, flags: &str) -> [Vec<f64>; 2] {
    folder.ok(&format!("render a.toml -o a.wav {flags}"));
    let reader = hound::WavReader::open(folder.path("a.wav")).unwrap();
    let samples: Vec<f64> = reader
        .into_samples::<i16>()
        .map(|sample| f64::from(sample.unwrap()) / 32767.0)
        .collect();
    [0, 1].map(|side| samples.iter().skip(side).step_by(2).copied().collect())
}

#[track_caller]
pub fn left(folder: &Folder) -> Vec<f64> {
    let [left, _] = channels(folder, "");
    left
}

/// A scene of `seconds` with a rule that fires `at` some times and has `keys`.
pub fn timed(seconds: f64, at: &[f64], keys: &str) -> String {
    format!(
        "time.duration = {seconds}\nball = [{{}}]\n[[rule]]\non = 'time'\nat = {at:?}\n{keys}\n"
    )
}

pub fn between(samples: &[f64], start: f64, end: f64) -> &[f64] {
    &samples[(start * RATE).round() as usize..(end * RATE).round() as usize]
}

pub fn peak(samples: &[f64]) -> f64 {
    samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// The index of the first sample from `start` seconds on that is not 0.
pub fn first_sound(samples: &[f64], start: f64) -> f64 {
    let skipped = (start * RATE) as usize;
    (skipped
        + samples[skipped..]
            .iter()
            .position(|&sample| sample != 0.0)
            .unwrap()) as f64
}

/// The amplitude of the sine of this frequency in `samples`, under a Hann window.
pub fn amplitude(samples: &[f64], hertz: f64) -> f64 {
    let count = samples.len() as f64;
    let mut sums = [0.0; 2];
    for (sample, index) in samples.iter().zip((0..).map(f64::from)) {
        let weighted = sample * (1.0 - (TAU * index / count).cos());
        sums[0] += weighted * (TAU * hertz * index / RATE).cos();
        sums[1] += weighted * (TAU * hertz * index / RATE).sin();
    }
    2.0 * sums[0].hypot(sums[1]) / count
}

/// How far the strongest frequency within 60 cents of `hertz` is from it.
pub fn cents_off(samples: &[f64], hertz: f64) -> f64 {
    let strengths = (-60..=60)
        .map(f64::from)
        .map(|cents| (cents, amplitude(samples, hertz * (cents / 1200.0).exp2())));
    strengths.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
}

pub fn hertz(pitch: u8) -> f64 {
    440.0 * ((f64::from(pitch) - 69.0) / 12.0).exp2()
}

/// A mono WAV of floats, from a function of the time.
pub fn record(folder: &Folder, name: &str, rate: u32, seconds: f64, signal: impl Fn(f64) -> f64) {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut writer = hound::WavWriter::create(folder.path(name), spec).unwrap();
    for index in 0..(seconds * f64::from(rate)) as u32 {
        writer
            .write_sample(signal(f64::from(index) / f64::from(rate)) as f32)
            .unwrap();
    }
    writer.finalize().unwrap();
}

/// No two stretches of it are alike: it rises from 300 Hz by 200 Hz a second.
pub fn chirp(time: f64) -> f64 {
    0.5 * (TAU * (300.0 + 100.0 * time) * time).sin()
}

/// The greatest difference between `samples` and a function of the time since the first of them.
pub fn worst_error(samples: &[f64], signal: impl Fn(f64) -> f64) -> f64 {
    let errors = samples
        .iter()
        .zip(0..)
        .map(|(sample, index)| (sample - signal(f64::from(index) / RATE)).abs());
    errors.fold(0.0, f64::max)
}

/// Events, each a time in ticks and its bytes. At the usual tempo, a tick is a millisecond.
pub type MidiTrack = Vec<(u32, Vec<u8>)>;

/// Each note is a start and a length in ticks, a pitch and a strength.
pub fn midi_track(channel: u8, notes: &[(u32, u32, u8, u8)]) -> MidiTrack {
    let events = |&(start, length, pitch, strength): &(u32, u32, u8, u8)| {
        [
            (start, vec![0x90 | channel, pitch, strength]),
            (start + length, vec![0x80 | channel, pitch, 0]),
        ]
    };
    notes.iter().flat_map(events).collect()
}

pub fn tempo(tick: u32, microseconds_per_beat: u32) -> (u32, Vec<u8>) {
    (
        tick,
        [&[0xff, 0x51, 3], &microseconds_per_beat.to_be_bytes()[1..]].concat(),
    )
}

pub fn midi_file(tracks: &[MidiTrack]) -> Vec<u8> {
    let format = u16::from(tracks.len() > 1);
    let mut file = b"MThd\0\0\0\x06".to_vec();
    file.extend(
        [format, tracks.len() as u16, 500]
            .map(u16::to_be_bytes)
            .concat(),
    );
    for track in tracks {
        let mut events = track.clone();
        events.sort_by_key(|event| event.0);
        let mut body = Vec::new();
        let mut now = 0;
        for (tick, bytes) in events {
            let delta = tick - now;
            body.extend(
                [21, 14, 7]
                    .iter()
                    .filter(|&&shift| delta >> shift > 0)
                    .map(|shift| (delta >> shift) as u8 | 0x80),
            );
            body.push(delta as u8 & 0x7f);
            body.extend(bytes);
            now = tick;
        }
        body.extend([0, 0xff, 0x2f, 0]);
        file.extend([b"MTrk", &(body.len() as u32).to_be_bytes(), &body[..]].concat());
    }
    file
}
