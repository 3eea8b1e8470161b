//! `--shard`, `--resume` and `carom join`.

use std::fs;

use crate::files::video::{PICTURES, SOUND, decode, probe};
use crate::support::*;

fn noisy() -> Folder {
    Folder::with(&format!(
        "{}rule = [{{ play = ['C4', 'E4'] }}]",
        BUSY.replace("frames = 20", "frames = 230")
    ))
}

#[test]
fn joined_shards_are_the_bytes_of_one_run() {
    for (flags, shards) in [
        ("", 3),
        ("--set canvas.clear=0 --set time.fps=60", 4),
        ("--frames 100-102 --scale 2 --loops 2", 5),
    ] {
        let folder = noisy();
        let outputs = |name: &str| {
            format!(
                "a.toml {flags} -o {name}/frames -o {name}/a.gif -o {name}/a.apng -o {name}/a.wav"
            )
        };
        folder.ok(&format!("render {}", outputs("one")));
        for shard in (1..=shards).rev() {
            drop(folder.ok(&format!(
                "render {} --shard {shard}/{shards}",
                outputs("many")
            )))
        }
        folder.ok(&format!("join {}", outputs("many")));
        let files = folder
            .list("one/frames")
            .into_iter()
            .map(|name| format!("frames/{name}"))
            .chain(["a.gif", "a.apng", "a.wav"].map(String::from));
        for name in files {
            assert!(
                folder.read(&format!("one/{name}")) == folder.read(&format!("many/{name}")),
                "{name} {flags}"
            )
        }
    }
}

#[test]
fn join_names_every_bad_part_and_writes_nothing() {
    let folder = noisy();
    folder
        .run("join a.toml -o a.gif")
        .expect(3, &["a.gif.parts"]);
    for (shard, flags) in [
        (1, ""),
        (3, ""),
        (4, "--seed 9"),
        (5, "--scale 2"),
        (6, "--frames 0-99"),
        (7, ""),
    ] {
        folder.ok(&format!("render a.toml -o a.gif --shard {shard}/7 {flags}"));
    }
    let mut bytes = folder.read("a.gif.parts/0003-of-0007.part");
    bytes[99] ^= 1;
    folder.write("a.gif.parts/0003-of-0007.part", bytes);
    folder.write(
        "a.gif.parts/0007-of-0007.json",
        folder
            .text("a.gif.parts/0007-of-0007.json")
            .replace(env!("CARGO_PKG_VERSION"), "0.0.1"),
    );
    let run = folder.run("join a.toml -o a.gif").expect(3, &[]);
    for (shard, fault) in [
        (2, "missing"),
        (3, "damaged"),
        (4, "another scene"),
        (5, "--scale 2"),
        (6, "--frames 0-99"),
        (7, "another carom version"),
    ] {
        assert_has(
            run.err
                .lines()
                .find(|line| line.contains(&format!("shard {shard}/7")))
                .unwrap(),
            fault,
        );
    }
    assert_eq!(folder.list(""), ["a.gif.parts", "a.toml"]);
    let kept = (1..=7).filter(|shard| {
        folder
            .ok(&format!(
                "render a.toml -o a.gif --shard {shard}/7 --resume"
            ))
            .out
            .contains("kept")
    });
    assert_eq!(kept.collect::<Vec<_>>(), [1]);
    folder.ok("join a.toml -o a.gif");
}

#[test]
fn resume_redoes_only_what_is_missing_or_stale() {
    let folder = noisy();
    folder.ok("render a.toml -o out -o whole");
    fs::remove_file(folder.path("out/frame_00200.png")).unwrap();
    folder.write(
        "out/frame_00007.png",
        &folder.read("out/frame_00007.png")[..300],
    );
    folder.write("out/frame_00009.png", folder.read("out/frame_00008.png"));
    folder.run("join a.toml -o out").expect(
        3,
        &[
            "frame_00200.png`) is missing",
            "frame_00007.png`) is damaged",
            "another frame",
        ],
    );
    folder
        .run("render a.toml -o out --resume")
        .expect(0, &["(227 kept)"]);
    for name in folder.list("whole").iter() {
        assert!(folder.read(&format!("out/{name}")) == folder.read(&format!("whole/{name}")))
    }
    folder.write("a.toml", folder.text("a.toml").replace("red", "pink"));
    assert!(
        !folder
            .ok("render a.toml -o out --resume")
            .out
            .contains("kept")
    );
}

#[test]
fn resume_after_a_kill_leaves_a_clean_folder() {
    let folder = noisy();
    let line = "render a.toml -o out --set time.frames=3000 --resume";
    let mut child = folder.command(line).spawn().unwrap();
    wait_until(|| folder.list("out").len() > 30);
    child.kill().unwrap();
    child.wait().unwrap();
    folder.run(line).expect(0, &["kept"]);
    assert_eq!(folder.list("out").len(), 3000);
}

#[test]
fn slurms_variables_choose_the_shard() {
    let folder = noisy();
    let task = [
        ("ID", "4"),
        ("MIN", "0"),
        ("MAX", "6"),
        ("STEP", "2"),
        ("COUNT", "4"),
    ]
    .map(|(name, value)| (format!("SLURM_ARRAY_TASK_{name}"), value));
    Run::of(
        folder
            .command("render a.toml -o a.gif --shard slurm")
            .envs(task),
    )
    .expect(0, &["0003-of-0004"]);
    for rerun in [
        ["4", "4", "4", "1"],
        ["1", "1", "1", "1"],
        ["3", "3", "4", "2"],
    ] {
        let names = ["ID", "MIN", "MAX", "COUNT"].map(|name| format!("SLURM_ARRAY_TASK_{name}"));
        let mut command = folder.command("render a.toml -o a.gif --shard slurm");
        Run::of(command.envs(names.into_iter().zip(rerun))).expect(2, &["how many shards"]);
    }
    Run::of(
        folder
            .command("render a.toml --shard slurm")
            .env_remove("SLURM_ARRAY_TASK_ID"),
    )
    .expect(2, &["job array"]);
    folder
        .run("render a.toml --shard 0/4")
        .expect(2, &["K from 1"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn joined_video_has_every_frame_once_and_unbroken_sound() {
    // A black ball moves a pixel in each frame, so its place says which frame it is.
    let folder = Folder::with(
        "canvas = { width = 120, height = 32 }\ntime = { frames = 100, fps = 29.97, unit = 'frame' }\nrule = [{ play = 'A4' }]
        ball = [{ radius = 5, position = [10, 8], velocity = [1, 0], color = 'black' }, { radius = 2, position = [9, 26], velocity = [9, 0], color = 'white' }]",
    );
    for (format, shards) in [("mp4", 3), ("mp4", 36), ("webm", 3), ("mov", 3)] {
        let name = format!("it's:50%d#?/{shards}.{format}");
        folder.ok(&format!("render a.toml -o a.{format}"));
        for shard in 1..=shards {
            drop(folder.ok(&format!("render a.toml -o {name} --shard {shard}/{shards}")))
        }
        folder.ok(&format!("join a.toml -o {name}"));
        assert_has(&probe(&folder, &name), "r_frame_rate=2997/100\n");
        assert_has(&probe(&folder, &name), "avg_frame_rate=2997/100\n");
        let pictures = decode(&folder, &name, PICTURES);
        assert_eq!(pictures.len(), 100 * 120 * 32 * 4);
        for (bytes, frame) in pictures.chunks(120 * 32 * 4).zip(0..) {
            let dark: Vec<usize> = (0..120 * 16)
                .filter(|index| bytes[4 * index + 1] < 128)
                .map(|index| index % 120)
                .collect();
            assert_close(
                dark.iter().sum::<usize>() as f64 / dark.len() as f64 + 0.5,
                10.0 + f64::from(frame),
                0.4,
            );
        }
        assert!(decode(&folder, &name, SOUND) == decode(&folder, &format!("a.{format}"), SOUND));
    }
}
