//! Video, checked with ffprobe and by decoding; and what happens when ffmpeg misbehaves.

use crate::support::*;

/// The first stream's properties, as `key=value` lines.
pub fn probe(folder: &Folder, name: &str) -> String {
    Run::of(
        folder
            .program("ffprobe")
            .args("-v error -count_frames -select_streams v -show_streams".split(' '))
            .arg(format!("file:{name}")),
    )
    .expect(0, &[])
    .out
}

/// Raw RGBA frames, or with `-f s16le` in `options` raw sound.
pub fn decode(folder: &Folder, name: &str, options: &str) -> Vec<u8> {
    let decoder = if name.ends_with("webm") {
        "-c:v libvpx-vp9"
    } else {
        ""
    };
    let line = format!("-v error {decoder} -i file:{name} {options} -");
    folder
        .program("ffmpeg")
        .args(line.split_whitespace())
        .output()
        .unwrap()
        .stdout
}

pub const PICTURES: &str =
    "-fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba";
pub const SOUND: &str = "-ac 1 -f s16le";

#[test]
#[ignore = "needs ffmpeg"]
fn video_has_the_scenes_frames_rate_size_and_colour() {
    let folder = Folder::with(
        "canvas = { width = 401, height = 301, background = '#ff4020' }\ntime.frames = 37\nball = [{ position = [200, 150], speed = 50 }]",
    );
    for (name, fps, rate, size) in [
        ("./-a:b%d.mp4", "29.97", "2997/100", [402, 302]),
        ("a.webm", "23.976023976023978", "24000/1001", [401, 301]),
        ("a.mov", "60", "60/1", [401, 301]),
    ] {
        folder.ok(&format!("render a.toml -o {name} --set time.fps={fps}"));
        let facts = probe(&folder, name);
        for fact in [
            format!("r_frame_rate={rate}\n"),
            format!("width={}\nheight={}\n", size[0], size[1]),
            "nb_read_frames=37\n".into(),
            "color_space=bt709".into(),
        ] {
            assert_has(&facts, &fact);
        }
        let pixels = decode(&folder, name, PICTURES);
        for corner in [&pixels[..3], &pixels[pixels.len() - 4..][..3]] {
            assert!(
                corner
                    .iter()
                    .zip([255, 64, 32])
                    .all(|(found, expected)| found.abs_diff(expected) <= 3),
                "{name}: {corner:?}"
            );
        }
    }
    assert_eq!(folder.list(""), ["-a:b%d.mp4", "a.mov", "a.toml", "a.webm"]);
    folder.ok("render a.toml -o low.mp4 --quality 10");
    assert!(folder.read("low.mp4").len() < folder.read("-a:b%d.mp4").len());
}

#[test]
#[ignore = "needs ffmpeg"]
fn transparent_video_keeps_alpha_with_no_dark_fringe() {
    let text = "canvas = { width = 121, height = 91, background = 'transparent' }\ntime.frames = 12\nball = [{ speed = 200, color = 'white' }]";
    let folder = Folder::with(text);
    folder.ok("render a.toml -o a.webm -o a.mov");
    let drawn: Vec<u8> = frames(text)
        .into_iter()
        .flat_map(|picture| picture.into_raw())
        .collect();
    for name in ["a.webm", "a.mov"] {
        let decoded = decode(&folder, name, PICTURES);
        assert_eq!(decoded.len(), drawn.len());
        assert!(
            decoded
                .chunks(4)
                .all(|pixel| pixel[3] < 32 || pixel[..3].iter().all(|&level| level > 225)),
            "{name}"
        );
        let error: f64 = decoded
            .chunks(4)
            .zip(drawn.chunks(4))
            .map(|(a, b)| f64::from(a[3].abs_diff(b[3])))
            .sum();
        assert!(error / (drawn.len() as f64 / 4.0) < 1.0, "{name}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn video_carries_the_sound_on_time() {
    let folder = Folder::with(
        "time.duration = 1\nball = [{ position = [300, 200], velocity = [547, 0] }]\nrule = [{ play = 'A4' }]",
    );
    folder.ok("render a.toml -o a.mp4 -o a.webm -o a.mov --scale 0.2");
    for name in ["a.mp4", "a.webm", "a.mov"] {
        let samples: Vec<f64> = decode(&folder, name, SOUND)
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f64::from(i16::from_le_bytes(bytes)) / 32768.0)
            .collect();
        assert_close(crate::audio::sound::onset(&samples), 280.0 / 547.0, 0.001);
        assert_has(&probe(&folder, name), "nb_read_frames=50\n");
    }
}

#[test]
fn a_missing_ffmpeg_is_reported_before_anything_is_written() {
    let folder = Folder::with(BUSY);
    Run::of(
        folder
            .command("render a.toml -o frames -o a.mp4")
            .env("CAROM_FFMPEG", "./absent"),
    )
    .expect(3, &["needs ffmpeg", "install"]);
    assert_eq!(folder.list(""), ["a.toml"]);
}

#[cfg(unix)]
mod stand_ins {
    use super::*;

    /// A command to render over an earlier video, with a script in place of ffmpeg.
    fn with_script(script: &str, line: &str) -> (Folder, std::process::Command) {
        let folder = Folder::with(BUSY);
        folder.write("out/a.mp4", "earlier");
        folder.write(
            "script",
            format!("#!/bin/sh\ncase \"$*\" in *-encoders) echo ' V..... libx264 H.264'; exit;; esac\n{script}"),
        );
        // Copied by another process: a file that this one has just written could still be open in a forked child.
        Run::of(&mut folder.shell("install -m 755 script ffmpeg")).expect(0, &[]);
        let mut command = folder.command(line);
        command.env("CAROM_FFMPEG", "./ffmpeg");
        (folder, command)
    }

    fn assert_untouched(folder: &Folder) {
        assert_eq!(
            (folder.list("out").len(), &*folder.text("out/a.mp4")),
            (1, "earlier")
        );
    }

    #[test]
    fn an_ffmpeg_that_fails_has_its_last_lines_shown() {
        for script in [
            "echo 'the reason' >&2; exit 1",
            "seq 900000 >&2; cat > /dev/null; echo 'the reason' >&2; exit 1",
            "echo 'the reason' >&2",
        ] {
            let (folder, mut command) =
                with_script(script, "render a.toml -o out/a.mp4 --set time.frames=200");
            assert!(
                Run::of(&mut command)
                    .expect(3, &["ffmpeg", "the reason"])
                    .err
                    .len()
                    < 3000
            );
            assert_untouched(&folder);
        }
        Run::of(&mut with_script("", "render a.toml -o a.webm").1)
            .expect(3, &["lacks the encoder libvpx-vp9", "install"]);
    }

    #[test]
    fn an_ffmpeg_without_h264_leaves_mp4_to_the_built_in_encoder() {
        let (folder, mut command) = with_script("", "render a.toml -o out/a.mp4");
        Run::of(&mut folder.shell("sed s/libx264/libvpx-vp9/ script > ffmpeg")).expect(0, &[]);
        Run::of(&mut command).expect(0, &["own encoder"]);
        assert_eq!(&folder.read("out/a.mp4")[4..8], b"ftyp");
    }

    #[test]
    fn ctrl_c_ends_ffmpeg_too() {
        let (folder, mut command) = with_script(
            "echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 100",
            "render a.toml -o out/a.mp4",
        );
        let child = command.spawn().unwrap();
        wait_until(|| folder.path("pid").exists());
        assert_eq!(crate::files::faults::interrupt(child), Some(130));
        assert_ne!(Run::of(&mut folder.shell("kill -0 $(cat pid)")).code, 0);
        assert_untouched(&folder);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_draft_video_has_half_the_size_and_the_same_frames_and_sound() {
    let folder =
        Folder::with("time.frames = 60\nball = [{ speed = 900 }]\nrule = [{ play = 'C4' }]");
    for kind in ["mp4", "webm", "mov"] {
        let [full, draft] = ["full", "draft"].map(|name| format!("{name}.{kind}"));
        folder.ok(&format!("render a.toml -o {full}"));
        folder.ok(&format!("render a.toml -o {draft} --draft"));
        let facts = probe(&folder, &draft);
        assert_has(&facts, "width=300\nheight=200\n");
        assert_has(&facts, "nb_read_frames=60\n");
        let sound = decode(&folder, &draft, SOUND);
        assert!(sound.iter().any(|&byte| byte != 0));
        assert!(sound == decode(&folder, &full, SOUND), "{kind}");
    }
}
