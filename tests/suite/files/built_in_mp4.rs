//! MP4 on a machine that has no ffmpeg.

use std::process::Command;

use super::video::{PICTURES, SOUND, decode, probe};
use crate::support::*;

/// The ball meets the wall, with a note, at 280/547 s.
const SCENE: &str =
    "canvas = { width = 601, height = 401, background = { gradient = ['#ff4020', '#203060'] } }
time = { fps = 29.97, frames = 150 }
ball = [{ position = [301, 200], velocity = [547, 0], color = 'white' }]
rule = [{ play = 'A4' }]";

fn without_ffmpeg(folder: &Folder, words: &str) -> Command {
    let mut command = folder.command(words);
    command.env("PATH", "").env_remove("CAROM_FFMPEG");
    command
}

#[test]
fn it_says_so_once_and_has_the_same_bytes_in_any_environment() {
    let folder = Folder::with(SCENE);
    let flags = "--frames 0-29 --scale 0.3";
    let run = Run::of(&mut without_ffmpeg(
        &folder,
        &format!("render a.toml --seeds 0-1 -o a{{seed}}.mp4 {flags}"),
    ))
    .expect(0, &[]);
    assert_eq!(run.err.matches("ffmpeg").count(), 1, "{}", run.err);
    // The encoder's crate reads these, in builds other than ours.
    let variables = [
        "RUSTY_H264_LEGACY_CAVLC",
        "RFF_ABL_RECON",
        "RFF_TQ_SCALAR",
        "RFF_CENSUS_CSV",
    ]
    .map(|name| (name, "1"));
    let mut command = without_ffmpeg(&folder, &format!("render a.toml -o b.mp4 --jobs 1 {flags}"));
    Run::of(command.envs(variables).env("CAROM_SIMD", "off")).expect(0, &[]);
    assert!(folder.read("a0.mp4") == folder.read("b.mp4"));
    Run::of(&mut without_ffmpeg(&folder, "render a.toml -o a.webm")).expect(3, &["needs ffmpeg"]);
    assert_eq!(
        folder.list(""),
        [".carom", "a.toml", "a0.mp4", "a1.mp4", "b.mp4"]
    );
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_decodes_every_frame_and_the_sound_on_time() {
    let folder = Folder::with(SCENE);
    for words in [
        "render a.toml -o a.mp4",
        "render a.toml -o b.mp4 --shard 1/2",
        "render a.toml -o b.mp4 --shard 2/2",
    ] {
        Run::of(&mut without_ffmpeg(&folder, words)).expect(0, &[]);
    }
    Run::of(&mut without_ffmpeg(&folder, "join a.toml -o b.mp4")).expect(0, &[]);
    let joined = folder.read("b.mp4");
    folder.ok("join a.toml -o b.mp4");
    assert!(folder.read("b.mp4") == joined);
    folder.ok("render a.toml -o b.mp4 --shard 2/2");
    folder
        .run("join a.toml -o b.mp4")
        .expect(3, &["shard 1/2", "was made without ffmpeg"]);
    let drawn = frames(SCENE);
    for name in ["a.mp4", "b.mp4"] {
        let facts = probe(&folder, name);
        for fact in [
            "r_frame_rate=2997/100\n",
            "width=602\nheight=402\n",
            "nb_read_frames=150\n",
            "color_space=bt709",
        ] {
            assert_has(&facts, fact);
        }
        let decoded = decode(&folder, name, PICTURES);
        for (decoded, drawn) in decoded.chunks(602 * 402 * 4).zip(&drawn) {
            let rows = decoded.chunks(602 * 4).zip(drawn.chunks(601 * 4));
            let error: u64 = rows
                .flat_map(|(one, other)| one.iter().zip(other))
                .map(|(one, other)| u64::from(one.abs_diff(*other)))
                .sum();
            assert!(
                error as f64 / (601.0 * 401.0 * 3.0) < 2.0,
                "{name}: {error}"
            );
        }
        assert_close(
            crate::audio::sound::onset(&levels(&decode(&folder, name, SOUND))),
            280.0 / 547.0,
            0.001,
        );
    }
}

fn levels(bytes: &[u8]) -> Vec<f64> {
    let samples = bytes.as_chunks().0.iter();
    samples
        .map(|&bytes| f64::from(i16::from_le_bytes(bytes)) / 32768.0)
        .collect()
}

/// The sound is encoded in stretches of 174.8 s.
#[test]
#[ignore = "needs ffmpeg"]
fn long_sound_has_no_seam() {
    let folder = Folder::with(
        "canvas = { width = 16, height = 16 }\ntime = { fps = 1, duration = 177 }\nball = [{ radius = 1 }]
        rule = [{ on = 'time', at = 174, play = 'A3', instrument = 'bell' }]",
    );
    Run::of(&mut without_ffmpeg(
        &folder,
        "render a.toml -o a.mp4 -o a.wav",
    ))
    .expect(0, &[]);
    let [decoded, mixed] = ["a.mp4", "a.wav"].map(|name| levels(&decode(&folder, name, SOUND)));
    // AAC is lossy everywhere, so the packets at the seam are held against those just before it.
    let error_in = |packets: std::ops::Range<usize>| {
        let samples = packets.start * 1024..packets.end * 1024;
        let errors = samples.map(|at| (decoded[at] - mixed[at]).abs());
        errors.fold(0.0, f64::max)
    };
    let (before, at_seam) = (error_in(8170..8189), error_in(8189..8194));
    assert!(before > 0.0 && before < 0.04, "{before}");
    assert!(at_seam < 1.25 * before, "{at_seam} after {before}");
}

#[test]
#[cfg(unix)]
#[ignore = "needs Chromium and chromedriver"]
fn a_browser_decodes_every_frame_in_its_colours() {
    let folder = Folder::with(SCENE);
    Run::of(&mut without_ffmpeg(
        &folder,
        "render a.toml -o a.mp4 --frames 0-59",
    ))
    .expect(0, &[]);
    let video = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, folder.read("a.mp4"));
    folder.write(
        "a.html",
        format!(
            "<video muted autoplay src='data:video/mp4;base64,{video}'></video><canvas></canvas>"
        ),
    );
    let browser = webdriver::Browser::open(&format!("file://{}", folder.path("a.html").display()));
    browser.expect("$('video').ended && $('video').getVideoPlaybackQuality().totalVideoFrames == 60 && $('video').webkitAudioDecodedByteCount > 0");
    browser.expect(
        "(paper => (paper.drawImage($('video'), 0, 0), paper.getImageData(9, 0, 1, 1).data))($('canvas').getContext('2d'))
            .every((level, channel) => Math.abs(level - [255, 64, 32, 255][channel]) <= 6)",
    );
}
