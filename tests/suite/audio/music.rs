//! Chords, instruments and MIDI files, measured in the WAV file.

use std::f64::consts::TAU;

use crate::support::listening::*;
use crate::support::*;

const INSTRUMENTS: [&str; 6] = ["mallet", "keys", "pluck", "bell", "sine", "click"];

fn note_of(instrument: &str, note: &str) -> Vec<f64> {
    left(&Folder::with(&timed(
        2.0,
        &[0.1],
        &format!("play = '{note}'\ninstrument = '{instrument}'\nvolume = 1"),
    )))
}

#[test]
fn every_instrument_is_in_tune_and_on_time() {
    for instrument in INSTRUMENTS {
        for (note, pitch) in [("A3", 57), ("C#5", 73), ("G7", 103)] {
            let samples = note_of(instrument, note);
            assert_close(first_sound(&samples, 0.0), 4800.0, 1.0);
            // A click is too short to have so fine a pitch at the low end.
            if instrument != "click" || pitch > 100 {
                let cents = cents_off(between(&samples, 0.0, 0.35), hertz(pitch));
                assert!(cents.abs() <= 2.0, "{instrument} {note}: {cents}");
            }
        }
    }
}

#[test]
fn instruments_differ_in_partials_and_decay() {
    let [mallet, keys, pluck, bell, sine, click] =
        INSTRUMENTS.map(|instrument| note_of(instrument, "A4"));
    let partial = |samples: &[f64], multiple: f64| {
        let start = between(samples, 0.1, 0.25);
        amplitude(start, 440.0 * multiple) / amplitude(start, 440.0)
    };
    assert!((2..8).all(|harmonic| partial(&sine, harmonic.into()) < 1e-3));
    assert!(partial(&bell, 2.76) > 0.3 && partial(&keys, 2.76) < 0.01);
    // A marimba's bar is carved to have its first overtone two octaves up. A guitar is plucked near a node of that one.
    assert!(partial(&mallet, 4.0) > 0.1 && partial(&mallet, 2.0) < 0.01);
    assert!(partial(&pluck, 2.0) > 5.0 * partial(&pluck, 4.0) && partial(&keys, 2.0) > 0.2);
    let rings_for = |samples: &Vec<f64>| {
        samples
            .iter()
            .rposition(|sample| sample.abs() > 0.05)
            .unwrap()
    };
    assert!(
        [mallet, pluck, keys]
            .iter()
            .all(|struck| [&click, &sine, struck, &bell].map(rings_for).is_sorted())
    );
}

#[test]
fn a_chord_is_the_sum_of_its_notes() {
    let sound = |play: &str| {
        left(&Folder::with(&timed(
            1.0,
            &[0.1],
            &format!("play = '{play}'\nvolume = 0.3"),
        )))
    };
    let notes = ["C4", "E4", "G4"].map(sound);
    for (index, sample) in sound("C4 E4, g4").into_iter().enumerate() {
        assert_close(sample, notes.iter().map(|note| note[index]).sum(), 1e-4);
    }
    Folder::with(&timed(1.0, &[0.1], "play = 'C4 H4'"))
        .run("check a.toml")
        .expect(2, &["`H4` is not a note"]);
}

#[test]
fn a_formula_picks_the_note() {
    let play = "play = { notes = ['C4', 'D4', 'E4'], by = '(time - 1) / 3' }\ninstrument = 'sine'";
    let samples = left(&Folder::with(&timed(6.0, &[0.0, 1.9, 2.5, 3.1, 5.0], play)));
    for (start, pitch) in [(0.0, 60), (1.9, 60), (2.5, 62), (3.1, 64), (5.0, 64)] {
        // A firing with no speed plays at 0.7, and the sine is 0.8 high.
        assert_close(
            amplitude(between(&samples, start + 0.01, start + 0.24), hertz(pitch)),
            0.56,
            0.005,
        );
    }
}

#[test]
fn pan_keeps_the_power_and_formulas_stop_at_their_ends() {
    let keys = "play = 'A4'\ninstrument = 'sine'\nvolume = '0.5 - time / 8'\npan = 'time - 1.5'";
    let sides = channels(&Folder::with(&timed(6.0, &[0.0, 1.5, 2.0, 5.0], keys)), "");
    for (start, volume, pan) in [
        (0.0, 0.5, -1.0),
        (1.5, 0.3125, 0.0),
        (2.0, 0.25, 0.5),
        (5.0, 0.0, 1.0),
    ] {
        for (samples, power) in sides.iter().zip([1.0 - pan, 1.0 + pan]) {
            assert_close(
                peak(between(samples, start, start + 0.3)),
                0.8 * volume * f64::sqrt(power),
                1e-3,
            );
        }
    }
}

#[test]
fn a_recorded_instrument_plays_at_each_pitch() {
    let folder = Folder::with(&timed(
        3.0,
        &[0.1, 1.1],
        "play = ['E5', 'C3']\ninstrument = { file = 'note.wav', note = 'A4' }",
    ));
    record(&folder, "note.wav", 44_100, 0.5, |time| {
        0.5 * (TAU * 440.0 * time).cos()
    });
    let samples = left(&folder);
    for (start, pitch) in [(0.1, 76), (1.1, 48)] {
        assert_close(first_sound(&samples, start - 0.1), start * RATE, 1.0);
        assert_eq!(
            cents_off(between(&samples, start, start + 0.3), hertz(pitch)),
            0.0
        );
    }
}

/// A sine plays `tracks` at the times `at`.
fn playing(tracks: &[MidiTrack], at: &[f64], keys: &str) -> Folder {
    let folder = Folder::with(&timed(
        6.0,
        at,
        &format!("play = {{ midi = 'a.mid'{keys} }}\ninstrument = 'sine'\nvolume = 0.5"),
    ));
    folder.write("a.mid", midi_file(tracks));
    folder
}

fn loudness(samples: &[f64], start: f64, pitch: u8) -> f64 {
    amplitude(between(samples, start, start + 0.1), hertz(pitch)) / 0.4
}

#[test]
fn a_firing_plays_a_step_with_its_offsets_lengths_and_strengths() {
    let notes = midi_track(
        0,
        &[(700, 20, 72, 127), (800, 300, 79, 127), (3000, 200, 84, 64)],
    );
    let samples = left(&playing(
        &[notes],
        &[1.0, 2.0, 3.0],
        ", within = 0.1, transpose = -12",
    ));
    for start in [1.0, 3.0] {
        assert_close(first_sound(&samples, start - 0.1), start * RATE, 1.0);
        assert_close(
            first_sound(&samples, start + 0.06),
            (start + 0.1) * RATE,
            1.0,
        );
        assert_close(loudness(&samples, start + 0.29, 67), 1.0, 0.01);
        assert_eq!(peak(between(&samples, start + 0.43, start + 1.0)), 0.0);
    }
    assert_close(loudness(&samples, 2.05, 72), 64.0 / 127.0, 0.01);
}

#[test]
fn midi_is_read_as_sequencers_write_it() {
    let event = |tick: u32, bytes: &[u8]| (tick, bytes.to_vec());
    let track = vec![
        // Running status, across a meta event too. The first note of a key to begin is the first to end.
        event(0, &[0x90, 69, 127]),
        event(100, &[0xff, 0x01, 1, b'x']),
        event(100, &[69, 127]),
        event(200, &[69, 0]),
        event(400, &[69, 0]),
        // The pedal holds a note.
        event(500, &[0xb0, 64, 127]),
        event(500, &[0x90, 72, 127]),
        event(510, &[72, 0]),
        event(800, &[0xb0, 64, 0]),
    ];
    let samples = left(&playing(
        &[vec![tempo(100, 1_000_000)], track],
        &[0.0, 1.0, 2.0],
        "",
    ));
    for (start, length) in [(0.0, 0.3), (1.0, 0.6), (2.0, 0.6)] {
        assert_close(
            peak(between(&samples, start + length - 0.01, start + length)),
            0.4,
            0.01,
        );
        assert_eq!(
            peak(between(&samples, start + length + 0.021, start + 1.0)),
            0.0
        );
    }
}

#[test]
fn tracks_count_from_one_and_drums_are_left_out() {
    let mut lead = midi_track(0, &[(0, 200, 72, 127)]);
    lead.push((0, b"\xff\x03\x05Lead\0".to_vec()));
    let tracks = [
        vec![tempo(0, 500_000)],
        lead,
        midi_track(1, &[(0, 200, 64, 127)]),
        midi_track(9, &[(0, 200, 57, 127)]),
    ];
    for (keys, heard) in [
        ("", [1.0, 1.0, 0.0]),
        (", track = 2", [0.0, 1.0, 0.0]),
        (", track = 3", [0.0, 0.0, 1.0]),
    ] {
        let samples = left(&playing(&tracks, &[0.0], keys));
        for (pitch, expected) in [72, 64, 57].into_iter().zip(heard) {
            assert_close(loudness(&samples, 0.05, pitch), expected, 0.02);
        }
    }
    playing(&tracks, &[0.0], ", track = 4")
        .run("check a.toml")
        .expect(
            2,
            &[
                "no track 4",
                "track 1 \"Lead\" (1 note)",
                "track 3 (drums, 1 note)",
            ],
        );
    playing(&tracks[3..], &[0.0], "")
        .run("check a.toml")
        .expect(2, &["no notes but drums"]);
    playing(&tracks[..1], &[0.0], "")
        .run("check a.toml")
        .expect(2, &["it has no notes"]);
}

#[test]
fn a_pedal_holds_the_notes_of_its_channel_and_port_in_every_track() {
    let note = midi_track(0, &[(0, 100, 60, 127)]);
    let pedal = |status: u8| vec![(0, vec![status, 64, 127]), (900, vec![status, 64, 0])];
    let sound = |tracks: &[MidiTrack]| left(&playing(tracks, &[0.0], ""));
    let held = sound(&[[pedal(0xb0), note.clone()].concat()]);
    assert_close(loudness(&held, 0.7, 60), 1.0, 0.01);
    assert!(sound(&[note.clone(), pedal(0xb0)]) == held);
    let other_port = [vec![(0, vec![0xff, 0x21, 1, 1])], pedal(0xb0)].concat();
    for other in [pedal(0xb1), other_port] {
        assert_eq!(loudness(&sound(&[note.clone(), other]), 0.7, 60), 0.0);
    }
}

#[test]
fn slips_in_what_is_not_played_do_not_matter() {
    let notes = midi_track(0, &[(0, 200, 72, 127)]);
    let folder = playing(std::slice::from_ref(&notes), &[0.0], "");
    let expected = left(&folder);
    let with = |slip: &[u8]| midi_file(&[[vec![(0, slip.to_vec())], notes.clone()].concat()]);
    let mut endless = folder.read("a.mid");
    endless.truncate(endless.len() - 4);
    endless[21] -= 4;
    for file in [
        endless,
        with(&[0xb0, 7, 0xff]),
        with(&[0xff, 0x54, 5, 0x7f, 99, 99, 99, 200]),
        with(&[0xff, 0x59, 2, 40, 9]),
    ] {
        folder.write("a.mid", file);
        assert!(left(&folder) == expected);
    }
}

#[test]
fn the_channels_of_a_single_track_are_offered_as_tracks() {
    let band = [[(0, 72), (4, 64), (9, 57)]
        .map(|(channel, pitch)| midi_track(channel, &[(0, 200, pitch, 127)]))
        .concat()];
    let samples = left(&playing(&band, &[0.0], ", track = 2"));
    assert_close(loudness(&samples, 0.05, 64), 1.0, 0.02);
    assert_close(loudness(&samples, 0.05, 72), 0.0, 0.02);
    playing(&band, &[0.0], ", track = 4")
        .run("check a.toml")
        .expect(2, &["track 2 \"channel 5\"", "\"channel 10\" (drums"]);
}

#[test]
fn a_midi_file_that_is_cut_anywhere_is_refused() {
    let tracks = [
        midi_track(0, &[(0, 200, 72, 127)]),
        midi_track(0, &[(0, 200, 60, 127)]),
    ];
    let whole = midi_file(&tracks);
    let folder = playing(&tracks, &[0.0], "");
    // The very last byte only says that the end of the track has no data.
    for length in [0].into_iter().chain(4..whole.len() - 1) {
        folder.write("a.mid", &whole[..length]);
        folder.run("check a.toml").expect(
            2,
            &[if length == 0 {
                "it is empty"
            } else {
                "cut short"
            }],
        );
    }
}

#[test]
fn keys_that_do_not_go_together_are_named() {
    for (keys, code, message) in [
        (
            "play = { notes = ['C4'], slice = 1 }",
            2,
            "`slice` goes only with `file`",
        ),
        (
            "play = { track = 1 }",
            2,
            "one of `midi`, `notes` and `file`",
        ),
        ("play = 'C4'\npan = 2", 2, "`pan` cannot be 2"),
        ("play = 'C4'\ninstrument = 'bel'", 2, "did you mean `bell`?"),
        ("stop = 1\nvolume = 1", 0, "the rule has no `play`"),
    ] {
        Folder::with(&timed(2.0, &[0.1], keys))
            .run("check a.toml")
            .expect(code, &[message]);
    }
}

#[test]
fn a_storm_of_loud_chords_stays_under_the_ceiling() {
    let text = "time.duration = 1\nball = [{ count = 100, radius = 8, speed = 600 }]
        rule = [{ play = ['C2 C3 G3 E4', 'F2 A3 C4'], instrument = 'keys', volume = 10, pan = '2 * x / width - 1' }]";
    for samples in channels(&Folder::with(text), "") {
        assert!((0.5..10f64.powf(-1.0 / 20.0)).contains(&peak(&samples)));
    }
}
