//! Recordings that were mixed for surround, trimmed, joined or tagged, against what ffmpeg makes of them.

use crate::support::listening::*;
use crate::support::*;

/// Runs `script`, which makes the recording `name` from the 3 s of `song.wav`. The clip lasts 7 s.
fn made_by(script: &str, name: &str) -> Folder {
    let folder = Folder::with(&format!(
        "time.duration = 7\nball = [{{}}]\naudio = [{{ file = '{name}' }}]"
    ));
    record(&folder, "song.wav", 48_000, 3.0, chirp);
    let script = format!("f() {{ ffmpeg -v error -y \"$@\"; }}\n{script}");
    Run::of(&mut folder.shell(&script)).expect(0, &[]);
    folder
}

/// The greatest difference on either side between the clip's sound and `expected.wav`, which is followed by silence.
/// The last 30 ms of that are left out, since ffmpeg keeps the padding of AAC.
fn distance_from_expected(folder: &Folder) -> f64 {
    let reader = hound::WavReader::open(folder.path("expected.wav")).unwrap();
    let expected: Vec<i16> = reader.into_samples().map(Result::unwrap).collect();
    let end = expected.len() as f64 / 2.0 / RATE;
    let mut worst = 0f64;
    for (side, found) in channels(folder, "").iter().enumerate() {
        assert_eq!(peak(between(found, end + 0.001, 7.0)), 0.0);
        worst = worst.max(worst_error(between(found, 0.0, end - 0.03), |time| {
            f64::from(expected[2 * (time * RATE).round() as usize + side]) / 32767.0
        }));
    }
    worst
}

#[test]
#[ignore = "needs ffmpeg"]
fn surround_sound_is_mixed_down_as_ffmpeg_does() {
    for (layout, count, name) in [
        ("5.1", 6, "s.wav"),
        ("5.1(side)", 6, "s.flac"),
        ("5.1", 6, "s.opus"),
        ("7.1", 8, "s.flac"),
        ("6.1", 7, "s.wav"),
        ("quad", 4, "s.wav"),
    ] {
        let tones: Vec<String> = (0..count)
            .map(|channel| format!("0.5*sin(2*PI*{}*t)", 60 + 130 * channel))
            .collect();
        let script = format!(
            "f -f lavfi -i 'aevalsrc={}:c={layout}:s=48000:d=1' {name}
            f -i {name} -af aresample=rematrix_maxval=1 -ac 2 expected.wav",
            tones.join("|")
        );
        let distance = distance_from_expected(&made_by(&script, name));
        assert!(distance < 0.002, "{layout} in {name}: {distance}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn what_was_trimmed_tagged_or_spoken_plays_as_in_ffmpeg() {
    for (name, script) in [
        ("b.mp4", "f -i s.wav a.mp4; f -ss 1 -i a.mp4 -c copy b.mp4"),
        (
            "b.m4a",
            "f -i s.wav a.m4a; f -ss 0.5 -t 1 -i a.m4a -c copy b.m4a",
        ),
        (
            "b.flac",
            "f -i s.wav a.flac; f -ss 1 -t 1 -i a.flac -c copy b.flac",
        ),
        ("a.opus", "f -i s.wav -b:a 12k -application voip a.opus"),
        ("a.opus", "f -i s.wav -b:a 32k -frame_duration 60 a.opus"),
        ("a.mp4", "f -i s.wav -c:a libopus a.mp4"),
    ] {
        let decoder = if script.contains("opus") {
            "-c:a libopus"
        } else {
            ""
        };
        let script = format!(
            "f -i song.wav -af 'pan=stereo|c0=c0|c1=0.5*c0' s.wav; {script}
            f {decoder} -i {name} expected.wav"
        );
        let distance = distance_from_expected(&made_by(&script, name));
        assert!(distance < 0.002, "{script}: {distance}");
    }
    let tagged = made_by(
        "f -i song.wav -ac 2 expected.wav; f -i expected.wav a.flac; printf 'TAG%125s' '' >> a.flac",
        "a.flac",
    );
    assert!(distance_from_expected(&tagged) < 1e-4);
    tagged.ok("check a.toml --deny-warnings");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_silence_in_an_edit_list_is_kept() {
    let script = "f -i song.wav -c:a alac a.m4a; f -itsoffset 1.5 -i a.m4a -c copy b.m4a";
    assert_close(
        first_sound(&left(&made_by(script, "b.m4a")), 0.0),
        1.5 * RATE,
        48.0,
    );
}

#[test]
#[ignore = "needs ffmpeg"]
fn joined_mp3s_all_play_unless_their_rates_differ() {
    let joined = |second: &str| {
        let stereo = "-i song.wav -af 'pan=stereo|c0=c0|c1=c0'";
        let script =
            format!("f {stereo} a.mp3; f -i a.mp3 {second} b.mp3; cat a.mp3 b.mp3 > c.mp3");
        made_by(&script, "c.mp3")
    };
    for second in ["", "-ac 1"] {
        let samples = left(&joined(second));
        assert!(peak(between(&samples, 5.9, 6.0)) > 0.4, "{second}");
        assert_eq!(peak(between(&samples, 6.1, 7.0)), 0.0);
    }
    joined("-ar 44100")
        .run("check a.toml")
        .expect(2, &["several recordings", "ffmpeg -i c.mp3"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_without_sound_is_named() {
    made_by("f -f lavfi -i color=d=1 a.mp4", "a.mp4")
        .run("check a.toml")
        .expect(2, &["it has no sound track"]);
}
