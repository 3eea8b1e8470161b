//! Sound, measured in the WAV file.

use std::f64::consts::TAU;

use crate::support::listening::peak;
use crate::support::*;

/// A ball that hits a wall at 280/547 s, between two frames, and then every 560/547 s.
const PING: &str = "time.duration = 3\nball = [{ position = [300, 200], velocity = [547, 0] }]\n";
const FIRST_HIT: f64 = 280.0 / 547.0;

/// The left channel.
fn listen(folder: &Folder, flags: &str) -> Vec<f64> {
    folder.ok(&format!("render a.toml -o a.wav {flags}"));
    let reader = hound::WavReader::open(folder.path("a.wav")).unwrap();
    assert_eq!(
        (reader.spec().sample_rate, reader.spec().channels),
        (48_000, 2)
    );
    reader
        .into_samples::<i16>()
        .step_by(2)
        .map(|sample| f64::from(sample.unwrap()) / 32768.0)
        .collect()
}

pub fn onset(samples: &[f64]) -> f64 {
    samples
        .iter()
        .position(|sample| sample.abs() > 0.01)
        .unwrap() as f64
        / 48_000.0
}

/// The strongest frequency, to a hertz, in the fifth of a second from `start`.
fn pitch(samples: &[f64], start: f64) -> f64 {
    let window = &samples[(start * 48_000.0) as usize..][..9600];
    let strength = |hertz: &u32| {
        let phases = window.iter().zip(0..).step_by(4).map(|(sample, n)| {
            (
                sample,
                (TAU * f64::from(*hertz) * f64::from(n) / 48_000.0).sin_cos(),
            )
        });
        let (sin, cos) = phases.fold((0.0, 0.0), |sum, (sample, (sin, cos))| {
            (sum.0 + sample * sin, sum.1 + sample * cos)
        });
        (f64::hypot(sin, cos) * 1e6) as u64
    };
    (100..1200).max_by_key(strength).unwrap().into()
}

#[test]
fn notes_sound_in_turn_at_the_true_time() {
    for solver in SOLVERS {
        let samples = listen(
            &Folder::with(&format!(
                "{PING}world.solver = '{solver}'\nrule = [{{ play = ['A4', 'eb5'] }}]"
            )),
            "",
        );
        assert_eq!(samples.len(), 144_000);
        assert_close(onset(&samples), FIRST_HIT, 0.001);
        for (start, hertz) in [(0.52, 440.0), (1.55, 622.25), (2.58, 440.0)] {
            assert_close(pitch(&samples, start), hertz, 1.0);
        }
        assert!(
            samples
                .windows(2)
                .all(|pair| (pair[1] - pair[0]).abs() < 0.08),
            "a click"
        );
    }
}

#[test]
fn harder_hits_are_louder_and_hundreds_do_not_clip() {
    let folder = Folder::with(&format!("{PING}rule = [{{ play = 'C4' }}]"));
    assert!(
        peak(&listen(&folder, "--set ball.0.velocity=[100,0]")) < 0.5 * peak(&listen(&folder, ""))
    );
    let storm = listen(
        &Folder::with(
            "time.duration = 1\nball = [{ count = 600, radius = 4, speed = 500 }]\nrule = [{ play = ['C4', 'E4', 'G4'] }]",
        ),
        "",
    );
    assert!((0.8..0.9).contains(&peak(&storm)));
    assert!(
        storm
            .windows(2)
            .all(|pair| (pair[1] - pair[0]).abs() < 0.25),
        "a click"
    );
}

#[test]
fn a_recording_of_any_rate_and_depth_keeps_its_pitch() {
    for (rate, bits, channels) in [
        (8000, 8, 1),
        (44_100, 16, 2),
        (96_000, 24, 1),
        (22_050, 32, 2),
    ] {
        let folder = Folder::with(&format!("{PING}rule = [{{ play = 'ping.wav' }}]"));
        let sample_format = if bits == 32 {
            hound::SampleFormat::Float
        } else {
            hound::SampleFormat::Int
        };
        let mut writer = hound::WavWriter::create(
            folder.path("ping.wav"),
            hound::WavSpec {
                channels,
                sample_rate: rate,
                bits_per_sample: bits,
                sample_format,
            },
        )
        .unwrap();
        for value in (0..rate / 3).flat_map(|n| {
            vec![0.5 * (TAU * 700.0 * f64::from(n) / f64::from(rate)).sin(); channels.into()]
        }) {
            if bits == 32 {
                writer.write_sample(value as f32)
            } else {
                writer.write_sample((value * f64::from(1 << (bits - 1))) as i32)
            }
            .unwrap();
        }
        writer.finalize().unwrap();
        let samples = listen(&folder, "");
        assert_close(onset(&samples), FIRST_HIT, 0.001);
        assert_close(pitch(&samples, 0.52), 700.0, 1.0);
        assert_close(peak(&samples), 0.5 * (0.02 + 0.98 * 547.0 / 847.0), 0.02);
    }
}

#[test]
fn frames_cuts_the_sound_with_the_picture() {
    let folder = Folder::with(&format!("{PING}rule = [{{ play = ['C4', 'G4'] }}]"));
    let whole = listen(&folder, "");
    let part = listen(&folder, "--frames 30-99 -o a.gif --scale 0.1");
    // But for the few milliseconds in which each end is eased.
    assert!(
        part.len() == 70 * 960
            && part[48..part.len() - 240] == whole[30 * 960 + 48..100 * 960 - 240]
    );
}
