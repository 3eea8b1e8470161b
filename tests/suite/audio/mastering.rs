//! `[sound]`: reverb and loudness.

use std::f64::consts::TAU;

use crate::support::listening::*;
use crate::support::*;

fn energy_of(samples: &[f64]) -> f64 {
    samples.iter().map(|sample| sample * sample).sum()
}

fn bouncing(sound: &str, play: &str) -> String {
    format!("sound = {{ {sound} }}\ntime = {{ duration = 6, fps = 10 }}\ncanvas = {{ width = 100, height = 80 }}
        ball = [{{ count = 2, radius = 8, speed = 110 }}]\nrule = [{{ {play}, pan = '2 * x / width - 1' }}]\n")
}

const PIANO: &str = "play = ['C3 G3', 'E4', 'G4', 'C5'], instrument = 'keys'";

#[test]
fn reverb_dies_away_in_the_stated_time_and_keeps_the_energy() {
    let heard = |reverb: f64| {
        let folder = Folder::with(&format!(
            "sound.reverb = {reverb}\n{}",
            timed(4.0, &[0.0], "play = 'burst.wav'\nvolume = 1")
        ));
        record(&folder, "burst.wav", 48_000, 0.04, |time| {
            0.6 * (TAU * (200.0 + 15_000.0 * time) * time).sin()
        });
        channels(&folder, "")
    };
    let dry = energy_of(&heard(0.0)[0]);
    for reverb in [0.3, 0.6, 1.0] {
        let [left, right] = heard(reverb);
        let time = 0.4 + 2.6 * reverb;
        let level = |start: f64| 10.0 * energy_of(between(&left, start, start + 0.2)).log10();
        assert_close(level(0.15) - level(0.15 + time / 3.0), 20.0, 2.5);
        assert_close(10.0 * (energy_of(&left) / dry).log10(), 0.0, 1.0);
        let tails = [&left, &right].map(|side| between(side, 0.1, 1.0));
        let alike: f64 = tails[0]
            .iter()
            .zip(tails[1])
            .map(|(one, other)| one * other)
            .sum();
        assert!(alike.abs() < 0.3 * energy_of(tails[0]), "the room is wide");
    }
}

#[test]
fn reverb_leaves_audio_tables_alone() {
    let heard = |sound: &str| {
        let folder = Folder::with(&format!(
            "{sound}\naudio = [{{ file = 'song.wav' }}]\n{}",
            timed(1.0, &[0.0], "play = 'C4'\nvolume = 0")
        ));
        record(&folder, "song.wav", 48_000, 0.5, chirp);
        left(&folder)
    };
    assert_eq!(heard("sound.reverb = 1"), heard(""));
}

/// By ITU-R BS.1770, a sine of 997 Hz in both channels has the loudness of its peak in dB.
#[test]
fn a_steady_tone_gets_the_peak_that_its_loudness_stands_for() {
    for (loudness, strength) in [(-14, 0.003), (-23, 0.9), (-6, 0.1)] {
        let folder = Folder::with(&format!(
            "sound.loudness = {loudness}\ntime.duration = 2\nball = [{{}}]\naudio = [{{ file = 'tone.wav' }}]"
        ));
        record(&folder, "tone.wav", 48_000, 2.0, |time| {
            strength * (TAU * 997.0 * time).sin()
        });
        assert_close(20.0 * peak(&left(&folder)).log10(), loudness.into(), 0.2);
    }
}

#[test]
fn some_frames_or_shards_have_the_samples_of_a_full_render() {
    let scene = bouncing("reverb = 0.5, loudness = -14", PIANO);
    let film = "sound = { reverb = 0.5, loudness = -18 }\nshot = [{ scene = 'b.toml', duration = 3 }, { scene = 'c.toml', duration = 3 }]";
    for text in [&scene, film] {
        let folder = Folder::with(text);
        folder.write("b.toml", &scene);
        folder.write("c.toml", bouncing("", "play = 'glass'"));
        let whole = left(&folder);
        let [part, _] = channels(&folder, "--frames 20-39");
        assert!(peak(&part) > 0.05);
        assert_eq!(between(&part, 0.01, 1.99), between(&whole, 2.01, 3.99));
        folder.ok("render a.toml -o a.wav -o a.gif");
        for words in [
            "render a.toml --shard 1/2",
            "render a.toml --shard 2/2",
            "join a.toml",
        ] {
            folder.ok(&format!("{words} -o b.wav -o b.gif"));
        }
        assert!(folder.read("a.wav") == folder.read("b.wav"));
        assert_eq!(left(&folder), whole);
    }
}

#[test]
fn a_loudness_that_cannot_be_met_is_a_warning() {
    let sparse = Folder::with(&format!(
        "sound.loudness = -9\n{}",
        timed(3.0, &[0.5, 1.5, 2.5], "play = 'clack'")
    ));
    sparse
        .run("render a.toml -o a.wav")
        .expect(0, &["LUFS and not -9", "write `loudness = -"]);
    assert!(peak(&left(&sparse)) < 0.8);
    let silent = Folder::with(&format!(
        "sound.loudness = -14\n{}",
        timed(1.0, &[0.5], "play = 'pop'\nvolume = 0")
    ));
    silent
        .run("render a.toml -o a.wav")
        .expect(0, &["too short or too quiet"]);
    Folder::with("sound.reverb = 0.5\nball = [{}]")
        .run("check a.toml")
        .expect(0, &["`reverb` has no effect"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_measures_the_loudness_and_true_peaks_under_one_decibel() {
    for (sound, loudness, play) in [
        ("reverb = 0.3,", -14.0, PIANO),
        ("", -14.0, "play = ['C5', 'G5'], volume = 0.02"),
        ("", -24.0, "play = 'clang', volume = 10"),
        ("reverb = 0.2,", -14.0, "play = ['glass', 'pop', 'thud']"),
        ("", -10.0, "play = 'C7 E7', instrument = 'bell'"),
    ] {
        let folder = Folder::with(&bouncing(&format!("{sound} loudness = {loudness}"), play));
        folder.ok("render a.toml -o a.wav -o a.mp4 -o a.webm --deny-warnings");
        let mut built_in = folder.command("render a.toml -o built-in.mp4");
        Run::of(built_in.env("PATH", "")).expect(0, &["carom's own encoder"]);
        for file in ["a.wav", "a.mp4", "a.webm", "built-in.mp4"] {
            let report = Run::of(&mut folder.shell(&format!(
                "ffmpeg -nostats -i {file} -af ebur128=peak=true -f null -"
            )))
            .err;
            let last = |label: &str| -> f64 {
                report
                    .rsplit(label)
                    .next()
                    .unwrap()
                    .split_whitespace()
                    .next()
                    .unwrap()
                    .parse()
                    .unwrap()
            };
            assert_close(last(" I:"), loudness, 0.5);
            assert!(
                last(" Peak:") < -1.0,
                "{play} in {file}: {} dB",
                last(" Peak:")
            );
        }
    }
}
