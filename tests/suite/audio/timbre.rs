//! The built-in instruments and effects, and instruments made of recordings.

use std::f64::consts::TAU;

use crate::support::listening::*;
use crate::support::*;

const EFFECTS: [&str; 7] = [
    "pop", "thud", "clack", "clang", "glass", "whoosh", "fanfare",
];

fn played(seconds: f64, keys: &str) -> Vec<f64> {
    left(&Folder::with(&timed(seconds, &[0.0], keys)))
}

fn decibels(samples: &[f64]) -> f64 {
    10.0 * (samples.iter().map(|sample| sample * sample).sum::<f64>() / samples.len() as f64)
        .log10()
}

/// The root-mean-square frequency, Hz: a sine's slope is 2πf times its size.
fn brightness(samples: &[f64]) -> f64 {
    let slopes: Vec<f64> = samples.windows(2).map(|pair| pair[1] - pair[0]).collect();
    10f64.powf((decibels(&slopes) - decibels(samples)) / 20.0) * RATE / TAU
}

/// Measured in the Salamander Grand Piano, a Yamaha C5 recorded by Alexander Holm (CC BY 3.0), at velocity 14 of 16. Each has
/// its note, its pitch, its inharmonicity B, and its level after 0.5, 1, 2 and 3 s, in dB.
const RECORDED: [(&str, u8, f64, [f64; 4]); 4] = [
    ("C3", 48, 1.3e-4, [-10.0, -14.0, -20.0, -25.0]),
    ("C4", 60, 3.0e-4, [-10.0, -22.0, -28.0, -30.0]),
    ("A4", 69, 6.3e-4, [-16.0, -24.0, -33.0, -38.0]),
    ("C5", 72, 8.2e-4, [-16.0, -28.0, -30.0, -37.0]),
];

#[test]
fn the_piano_is_stretched_and_dies_away_as_a_real_one_does() {
    for (note, pitch, stiffness, levels) in RECORDED {
        let samples = played(
            4.0,
            &format!("play = '{note}'\ninstrument = 'keys'\nvolume = 1"),
        );
        let seventh = 7.0 * hertz(pitch) * ((1.0 + 49.0 * stiffness) / (1.0 + stiffness)).sqrt();
        assert_close(cents_off(between(&samples, 0.0, 0.5), seventh), 0.0, 2.0);
        let level = |start: f64| decibels(between(&samples, start, start + 0.1));
        for (start, recorded) in [0.5, 1.0, 2.0, 3.0].into_iter().zip(levels) {
            assert_close(level(start) - level(0.0), recorded, 7.0);
        }
    }
}

#[test]
fn the_strings_of_a_note_beat() {
    let samples = played(4.0, "play = 'C4'\ninstrument = 'keys'\nvolume = 1");
    let fifth = |step: u32| {
        amplitude(
            between(&samples, 0.1 * f64::from(step), 0.1 * f64::from(step + 1)),
            1313.0,
        )
    };
    assert!((10..30).any(|step| fifth(step + 3) > 1.3 * fifth(step)));
}

#[test]
fn a_soft_sound_is_duller() {
    let notes = ["mallet", "keys", "pluck", "bell", "click"]
        .map(|name| format!("play = 'C4'\ninstrument = '{name}'"));
    let effects = EFFECTS.map(|name| format!("play = '{name}'"));
    for keys in notes.iter().chain(&effects) {
        let [soft, loud] = [0.25, 1.0]
            .map(|volume| brightness(&played(0.3, &format!("{keys}\nvolume = {volume}"))));
        assert!(loud > 1.08 * soft, "{keys}: {soft} and {loud} Hz");
    }
}

#[test]
fn brightness_follows_the_strength_of_a_midi_note_and_of_hits_that_are_played_as_one() {
    let keys = "instrument = 'keys'\nvolume";
    let half = played(0.5, &format!("play = 'C4'\n{keys} = 0.5"));
    let rule = format!("[[rule]]\non = 'time'\nat = 0\nplay = 'C4'\n{keys} = 0.25\n");
    let four_quarters = left(&Folder::with(&format!(
        "time.duration = 0.5\nball = [{{}}]\n{}",
        rule.repeat(4)
    )));
    assert_eq!(four_quarters, half);

    let folder = Folder::with(&timed(
        0.5,
        &[0.0],
        &format!("play.midi = 'a.mid'\n{keys} = '0.5 * 127 / 50'"),
    ));
    folder.write("a.mid", midi_file(&[midi_track(0, &[(0, 4000, 60, 50)])]));
    assert_close(brightness(&left(&folder)), brightness(&half), 0.1);
}

#[test]
fn an_effect_differs_a_little_from_hit_to_hit_and_follows_the_speed() {
    for name in EFFECTS {
        let samples = left(&Folder::with(&timed(
            8.0,
            &[0.0, 2.0, 4.0, 6.0],
            &format!("play = '{}'", name.to_uppercase()),
        )));
        let hits: Vec<&[f64]> = samples.chunks(96_000).collect();
        for pair in hits.windows(2) {
            assert_ne!(pair[0], pair[1], "{name}");
            assert_close(decibels(pair[0]), decibels(pair[1]), 4.0);
            assert_close(brightness(pair[0]) / brightness(pair[1]), 1.0, 0.35);
        }
    }
    let [slow, fast] = [100, 900].map(|speed| {
        left(&Folder::with(&format!("time.duration = 0.4\nball = [{{ position = [579, 200], velocity = [{speed}, 0] }}]\nrule = [{{ play = 'clack' }}]")))
    });
    assert!(
        decibels(&fast) > decibels(&slow) + 6.0 && brightness(&fast) > 1.05 * brightness(&slow)
    );
    Folder::with(&timed(1.0, &[0.0], "play = 'clanng'"))
        .run("check a.toml")
        .expect(2, &["not a note or a built-in effect", "clang"]);
}

/// Each recording has an overtone of its own, which tells which one was played.
#[test]
fn the_nearest_recording_plays_each_note() {
    let files = [
        ("Grand_C3v8", 48, 2.0),
        ("fs3", 54, 3.0),
        ("PianoEb4", 63, 4.0),
        ("take2-072", 72, 5.0),
        ("B#5", 84, 6.0),
    ];
    for (note, pitch, overtone) in [
        ("C2", 36, 2.0),
        ("D#3", 51, 2.0),
        ("E3", 52, 3.0),
        ("F4", 65, 4.0),
        ("A4", 69, 5.0),
        ("C6", 84, 6.0),
    ] {
        let folder = Folder::with(&timed(
            0.5,
            &[0.0],
            &format!("play = '{note}'\nvolume = 1\ninstrument.files = '*.wav'"),
        ));
        for (name, own, overtone) in files {
            let wave = |time: f64| {
                0.3 * (TAU * hertz(own) * time).sin()
                    + 0.2 * (TAU * overtone * hertz(own) * time).sin()
            };
            record(&folder, &format!("{name}.wav"), 48_000, 1.0, wave);
        }
        let samples = left(&folder);
        assert_close(amplitude(&samples, hertz(pitch)), 0.3, 0.01);
        assert_close(amplitude(&samples, overtone * hertz(pitch)), 0.2, 0.01);
    }
}

#[test]
fn a_name_without_one_note_of_its_own_is_refused() {
    for (names, message) in [
        (&["C4", "piano"][..], "the name of `piano.wav` has no note"),
        (&["pluck_90bpm"], "has no note"),
        (&["C4-E4"], "has more than one note"),
        (
            &["C#4", "Db4"],
            "`C#4.wav` and `Db4.wav` have the same note",
        ),
        (&[], "no file matches"),
    ] {
        let folder = Folder::with(&timed(
            0.5,
            &[0.0],
            "play = 'C4'\ninstrument.files = '*.wav'",
        ));
        names
            .iter()
            .for_each(|name| record(&folder, &format!("{name}.wav"), 8000, 0.1, chirp));
        folder.run("check a.toml").expect(2, &[message]);
    }
}
