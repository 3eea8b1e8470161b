//! Slices of a recording, and recordings under the clip.

use std::f64::consts::TAU;

use crate::files::video;
use crate::support::listening::*;
use crate::support::*;

/// What rounding to 16 bits, and the resampler's ripple, may add up to.
const NOISE: f64 = 1e-4;

fn with_chirp(text: &str, rate: u32) -> Folder {
    let folder = Folder::with(text);
    record(&folder, "song.wav", rate, 3.0, chirp);
    folder
}

/// The WAV marks its channel as the left one, which ffmpeg would take 3 dB down to make it mono.
const FFMPEG: &str = "ffmpeg -v error -y -i song.wav -af 'pan=mono|c0=c0'";

fn backed(seconds: f64, keys: &str) -> String {
    format!("time.duration = {seconds}\nball = [{{}}]\n[[audio]]\n{keys}\n")
}

#[test]
fn each_slice_goes_on_from_the_last_and_quick_ones_are_unbroken() {
    let at = [0.5, 1.0, 1.1, 1.399, 1.701, 3.0];
    let samples = left(&with_chirp(
        &timed(
            4.0,
            &at,
            "play = { file = 'song.wav', slice = 0.3 }\nvolume = 1",
        ),
        44_100,
    ));
    assert_close(first_sound(&samples, 0.0), 0.5 * RATE, 1.0);
    for (start, end, offset) in [(0.5, 0.8, 0.0), (1.0, 1.699, 0.3), (3.0, 3.3, 1.301)] {
        let error = worst_error(between(&samples, start + 0.005, end), |time| {
            chirp(offset + 0.005 + time)
        });
        assert!(error < NOISE, "{start}: {error}");
    }
    assert_eq!(peak(between(&samples, 0.805, 1.0)), 0.0);
    // Nowhere is there a step much greater than those of the recording itself.
    let steps: Vec<f64> = samples.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(peak(&steps) < 1.02 * 0.5 * TAU * 621.0 / RATE);
}

#[test]
fn slices_go_round_without_a_click() {
    let folder = Folder::with(&timed(
        2.0,
        &[0.0],
        "play = { file = 'song.wav', slice = 2 }\nvolume = 1",
    ));
    record(&folder, "song.wav", 48_000, 0.5, |time| time);
    let samples = left(&folder);
    assert!(worst_error(between(&samples, 1.1, 1.4), |time| 0.1 + time) < NOISE);
    assert!(
        between(&samples, 0.0, 1.9)
            .windows(2)
            .all(|pair| (pair[1] - pair[0]).abs() < 0.003)
    );
}

#[test]
fn a_backing_track_has_its_start_offset_volume_and_fades() {
    let keys = "file = 'song.wav'\nstart = 0.5\noffset = 1\nfade = 0.25\nvolume = { keys = [[1, 1], [2, 0.5]] }";
    let samples = left(&with_chirp(&backed(3.0, keys), 96_000));
    let expected = |time: f64| {
        let fade = ((time - 0.5).min(2.5 - time) / 0.25).clamp(0.0, 1.0);
        fade * (1.5 - time / 2.0).clamp(0.5, 1.0) * chirp(time + 0.5)
    };
    assert_eq!(samples.len(), 144_000);
    assert!(worst_error(&samples, expected) < NOISE);
}

#[test]
fn a_loop_has_no_seam_and_fades_where_a_rule_ends_the_clip() {
    for seconds in [0.1, 1.5] {
        let folder = Folder::with(
            &(timed(9.0, &[4.0], "stop = 0")
                + "[[audio]]\nfile = 'song.wav'\nloop = true\nfade = 1"),
        );
        let tone = |time: f64| 0.5 * (TAU * 440.0 * time).sin();
        record(&folder, "song.wav", 44_100, seconds, tone);
        let samples = left(&folder);
        let end = samples.len() as f64 / RATE;
        assert_close(end, 4.0, 0.021);
        // The last 5 ms of every clip fade out too.
        assert!(
            worst_error(between(&samples, 0.0, end - 0.005), |time| tone(time)
                * time.min(end - time).min(1.0))
                < NOISE
        );
    }
}

#[test]
fn a_resampled_sweep_has_no_aliases() {
    for rate in [44_100, 96_000] {
        let folder = Folder::with(&backed(2.0, "file = 'song.wav'"));
        let top = f64::from(rate) / 2.0;
        let sweep = |time: f64| 0.8 * (TAU * top * time * time / 4.0).sin();
        record(&folder, "song.wav", rate, 2.0, sweep);
        let samples = left(&folder);
        let floor = 0.8 * 10f64.powf(-70.0 / 20.0);
        let time_of = |hertz: f64| 2.0 * hertz / top;
        assert!(
            worst_error(between(&samples, 0.0, time_of(19_000.0)), sweep) < floor,
            "{rate}"
        );
        if rate > 48_000 {
            assert!(peak(between(&samples, time_of(24_000.0), 1.99)) < floor);
        } else {
            // The image of 21 kHz lies at 23.1 kHz.
            assert!(
                amplitude(
                    between(&samples, time_of(20_900.0), time_of(21_100.0)),
                    23_100.0
                ) < floor / 10.0
            );
        }
    }
}

/// All kinds of sound, with a late start, slow motion and a pause.
const BAND: &str = "canvas = { width = 64, height = 64 }\ntime = { duration = 3, start = 0.2, speed = 0.5 }\nball = [{}]
    audio = [{ file = 'song.wav', start = 2.2, volume = 0.4 }]
    rule = [{ on = 'time', at = 0.4, pause = 0.5 }, { on = 'time', at = [0.5, 1.2], play = 'A4 E5', instrument = 'pluck' },
        { on = 'time', at = [0.9, 1.1], play = { file = 'song.wav', slice = 0.2 } }]";

#[test]
fn some_frames_and_shards_have_the_sound_of_the_whole() {
    let folder = with_chirp(BAND, 44_100);
    let whole = left(&folder);
    assert_close(first_sound(&whole, 0.0), 1.1 * RATE, 1.0);
    let [some, _] = channels(&folder, "--frames 100-129");
    assert_eq!(between(&some, 0.001, 0.595), between(&whole, 2.001, 2.595));
    for shard in ["1/2", "2/2"] {
        folder.ok(&format!("render a.toml -o b.wav --shard {shard}"));
    }
    folder.ok("join a.toml -o b.wav");
    assert_eq!(left(&folder), whole);
    assert!(folder.read("a.wav") == folder.read("b.wav"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn every_video_has_the_sound_in_step() {
    let folder = with_chirp(BAND, 44_100);
    let whole = left(&folder);
    for extension in ["mp4", "webm", "mov"] {
        folder.ok(&format!(
            "render a.toml -o some.{extension} --frames 50-149"
        ));
        for shard in ["1/2", "2/2"] {
            folder.ok(&format!(
                "render a.toml -o joined.{extension} --shard {shard}"
            ));
        }
        folder.ok(&format!("join a.toml -o joined.{extension}"));
        for (name, start) in [("some", 1.0), ("joined", 0.0)] {
            let bytes = video::decode(&folder, &format!("{name}.{extension}"), video::SOUND);
            let heard: Vec<f64> = bytes
                .as_chunks()
                .0
                .iter()
                .map(|&pair| f64::from(i16::from_le_bytes(pair)) / 32767.0)
                .collect();
            assert_close(
                lag(
                    between(&whole, 1.05, 2.9),
                    &heard[((1.0 - start) * RATE) as usize..],
                ),
                2400.0,
                48.0,
            );
        }
    }
}

/// The index, up to 4,000, at which `wanted` fits best into `heard`.
fn lag(wanted: &[f64], heard: &[f64]) -> f64 {
    let fit = |lag: usize| {
        wanted
            .iter()
            .zip(&heard[lag..])
            .step_by(7)
            .map(|(a, b)| a * b)
            .sum::<f64>()
    };
    (0..4000)
        .map(|lag| (lag, fit(lag)))
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap()
        .0 as f64
}

#[test]
#[ignore = "needs ffmpeg and sox"]
fn every_format_plays_on_time_from_any_offset_and_is_warned_of_if_cut() {
    let ffmpeg = FFMPEG;
    // The name, the command, and how far off a sample may be.
    for (name, command, tolerance) in [
        ("a.flac", ffmpeg, NOISE),
        ("b.flac", "sox song.wav -b 24", NOISE),
        ("a.mp3", &format!("{ffmpeg} -q:a 0"), 0.02),
        ("a.ogg", &format!("{ffmpeg} -q:a 8"), 0.02),
        ("b.ogg", "sox song.wav -C 8", 0.02),
        (
            "a.m4a",
            &format!("{ffmpeg} -b:a 192k -movflags faststart"),
            0.02,
        ),
        (
            "b.m4a",
            &format!("{ffmpeg} -c:a alac -movflags faststart"),
            NOISE,
        ),
        ("a.opus", &format!("{ffmpeg} -b:a 128k"), 0.02),
        ("c.wav", "sox song.wav -b 24 -c 2", NOISE),
    ] {
        let folder = with_chirp(&backed(1.0, &format!("file = '{name}'")), 44_100);
        Run::of(&mut folder.shell(&format!("{command} {name}"))).expect(0, &[]);
        for offset in [0.0, 1.75] {
            let [samples, _] = channels(&folder, &format!("--set audio.0.offset={offset}"));
            let error = worst_error(between(&samples, 0.1, 0.9), |time| {
                chirp(offset + 0.1 + time)
            });
            assert!(error < tolerance, "{name} from {offset}: {error}");
        }
        // Without its lead-in and padding, a loop comes round at just the length that was encoded.
        let [samples, _] = channels(&folder, "--set audio.0.offset=2.75 --set audio.0.loop=true");
        let error = worst_error(between(&samples, 0.35, 0.9), |time| chirp(0.1 + time));
        assert!(error < tolerance, "{name} in a loop: {error}");
        let bytes = folder.read(name);
        folder.write(name, &bytes[..bytes.len() * 2 / 3]);
        // sox puts nearly all of so plain a sound on one page, and a page is of use only whole.
        if name == "b.ogg" {
            folder.run("check a.toml").expect(2, &["cut short"]);
            continue;
        }
        folder.run("check a.toml").expect(0, &["cut short"]);
        let error = worst_error(between(&left(&folder), 0.1, 0.9), |time| chirp(0.1 + time));
        assert!(error < tolerance, "{name} cut short: {error}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_golden_holds_what_is_played_of_a_lossy_file() {
    let folder = with_chirp(&backed(1.0, "file = 'a.mp3'"), 44_100);
    Run::of(&mut folder.shell("ffmpeg -v error -i song.wav a.mp3")).expect(0, &[]);
    folder.ok("test a.toml --update");
    folder.ok("test a.toml");
    for key in ["offset = 0.01", "start = 0.01", "volume = 0.99"] {
        folder.write("a.toml", backed(1.0, &format!("file = 'a.mp3'\n{key}")));
        folder.run("test a.toml").expect(1, &["the sound changed"]);
    }
}

#[test]
fn a_wav_of_more_than_a_minute_plays_and_one_of_more_than_an_hour_is_refused() {
    let folder = Folder::with(&timed(1.0, &[0.0], "play = 'song.wav'\nvolume = 1"));
    let tone = |time: f64| 0.5 * (TAU * 100.0 * time).sin();
    record(&folder, "song.wav", 1000, 70.0, tone);
    assert!(worst_error(between(&left(&folder), 0.1, 0.9), tone) < NOISE);
    record(&folder, "song.wav", 1000, 3700.0, |_| 0.1);
    folder.run("check a.toml").expect(2, &["limit of an hour"]);
}

#[test]
fn a_recording_that_cannot_be_heard_is_named() {
    let folder = with_chirp(&backed(1.0, "file = 'song.wav'"), 48_000);
    folder
        .run("check a.toml --set audio.0.offset=3")
        .expect(2, &["past the end", "lasts 3 s"]);
    folder
        .run("check a.toml --set audio.0.start=1")
        .expect(0, &["never heard"]);
    let whole = folder.read("song.wav");
    for (length, code, message) in [
        (0, 2, "it is empty"),
        (whole.len() / 2, 0, "the 1.50 s that it has"),
    ] {
        folder.write("song.wav", &whole[..length]);
        folder.run("check a.toml").expect(code, &[message]);
    }
    record(&folder, "song.wav", 48_000, 2.0, |_| 0.0);
    folder.run("check a.toml").expect(0, &["is silent"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp3_of_varying_rate_without_a_tag_plays_to_its_end() {
    let folder = with_chirp(&backed(1.0, "file = 'a.mp3'\noffset = 2"), 44_100);
    Run::of(&mut folder.shell(&format!("{FFMPEG} -q:a 4 -write_xing 0 a.mp3"))).expect(0, &[]);
    assert_close(peak(between(&left(&folder), 0.9, 1.0)), 0.5, 0.03);
}
