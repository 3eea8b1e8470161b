//! What `carom test` guards besides the pixels, and what it says of a failure.

use std::fs;

use crate::support::*;

/// The blue ball meets the right wall at 0.5 s, which is frame 25.
const SCENE: &str = r#"vars.score = 0
canvas = { width = 120, height = 60 }
time.frames = 60

[[ball]]
position = [20, 10]
radius = 5

[[ball]]
name = "blue"
position = [60, 40]
radius = 10
velocity = [100, 0]
restitution = 1

[[rule]]
add = { score = 1 }
play = "C4"
"#;

fn accepted(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("scenes/a.toml", text);
    folder.ok("test --update");
    folder
}

/// A folder with a scene and its golden in format 1.
fn with_format_1(name: &str) -> Folder {
    let folder = Folder::new();
    let from = root().join("tests/stored");
    folder.write(
        &format!("scenes/{name}.toml"),
        fs::read(from.join(format!("scenes/{name}.toml"))).unwrap(),
    );
    for entry in fs::read_dir(from.join("format-1").join(name))
        .unwrap()
        .map(Result::unwrap)
    {
        let bytes = fs::read(entry.path()).unwrap();
        folder.write(
            &format!("tests/golden/{name}/{}", entry.file_name().display()),
            bytes,
        );
    }
    let summary = format!("tests/golden/{name}/golden.txt");
    folder.write(
        &summary,
        folder
            .text(&summary)
            .replace("../../scenes", "../../../scenes"),
    );
    folder
}

#[test]
fn a_failure_names_the_frame_the_body_the_amount_and_the_edit() {
    let folder = accepted(SCENE);
    for (old, new, texts) in [
        // One frame after the bounce it has gone back 1 px, and not 2.
        (
            "restitution = 1",
            "restitution = 0.5",
            [
                "the motion changed from frame 26; body 1 (\"blue\") is 1 px off there",
                "the scene changed: ball.1.restitution 1 → 0.5\n",
            ],
        ),
        (
            "radius = 5",
            "radius = 6",
            [
                "`radius` of body 0 is 6 there, and was 5",
                "ball.0.radius 5 → 6",
            ],
        ),
        (
            "\"C4\"",
            "\"D4\"",
            [
                "a: the sound changed from frame 25\n",
                "rule.0.play \"C4\" → \"D4\"",
            ],
        ),
        (
            "score = 1",
            "score = 10",
            [
                "too little to see; `score` of the scene is 10 there, and was 1",
                "rule.0.add.score 1 → 10",
            ],
        ),
        (
            "radius = 5",
            "radius = 5\nlifetime = 0.2",
            [
                "from frame 10; body 0 is missing there",
                "ball.0.lifetime (default) → 0.2",
            ],
        ),
        (
            "[[rule]]",
            "[[obstacle]]\nshape = 'disc'\nradius = 1\ncolor = 'transparent'\n[[rule]]",
            ["obstacle 0 is new there", "obstacle.0 is new"],
        ),
    ] {
        folder.write("scenes/a.toml", SCENE.replace(old, new));
        folder.run("test").expect(1, &texts);
    }
    folder.write(
        "scenes/a.toml",
        format!("# A comment.\r\n{}", SCENE.replace('\n', "\r\n")),
    );
    folder.write("tests/golden/a/scene.txt", SCENE.replace('\n', "\r\n"));
    folder.ok("test");
    folder
        .run("test --seed 3 --set ball.blue.color=red")
        .expect(1, &["seed (default) → 3; ball.1.color (default) → \"red\""]);
}

#[test]
fn fps_is_guarded_where_it_changes_no_frame() {
    let folder = accepted("time = { unit = 'frame', frames = 9 }\nball = [{ speed = 2 }]");
    folder
        .run("test --set time.fps=25")
        .expect(1, &["`fps` changed from 50 to 25"]);
}

#[test]
fn a_changed_file_is_named_and_the_kept_states_give_the_amount() {
    let folder = Folder::new();
    folder.write(
        "scenes/a.toml",
        SCENE.replace("restitution = 1", "data = 'e.csv'\nrestitution = 'data.e'"),
    );
    folder.write("scenes/e.csv", "e\n1\n");
    folder.ok("test --update");
    folder.write("scenes/e.csv", "e\n0.5\n");
    folder.run("test").expect(
        1,
        &[
            "from frame 26; body 1 (\"blue\") is 4 px off by frame 29",
            "has changed: `e.csv`",
        ],
    );
}

#[test]
fn the_summary_is_as_long_for_any_clip_and_tells_what_happens() {
    let summary =
        |frames: &str| accepted(&SCENE.replace("60\n", frames)).text("tests/golden/a/golden.txt");
    let long = summary("3000\n");
    assert_eq!(summary("2\n").lines().count(), long.lines().count());
    assert!(long.lines().count() < 30);
    assert_has(&long, "born = 2\nremoved = 0\nhits = 60\nsounds = 60\n");
    assert_has(
        &long,
        "\"0.500 s: body 1 hits the right wall\",\n  \"1.500 s: body 1 hits the left wall\",",
    );
}

#[test]
fn a_half_written_golden_is_named_as_such() {
    let other = accepted(&SCENE.replace("100, 0", "90, 0"));
    for name in ["golden.txt", "frames.bin", "scene.txt", "frame_00030.png"] {
        let path = format!("tests/golden/a/{name}");
        let folder = accepted(SCENE);
        let whole = folder.read(&path);
        for (bytes, text) in [
            (other.read(&path), "damaged"),
            (whole[..whole.len() * 9 / 10].to_vec(), "damaged"),
        ] {
            folder.write(&path, bytes);
            folder.run("test").expect(1, &[text]);
        }
        fs::remove_file(folder.path(&path)).unwrap();
        folder
            .run("test")
            .expect(1, &[&format!("{name}` is missing")]);
        folder.ok("test --update");
        folder.ok("test");
    }
}

#[test]
fn a_golden_of_the_first_format_is_rewritten_only_when_asked() {
    let name = "two-balls";
    let folder = with_format_1(name);
    let path = format!("tests/golden/{name}/golden.txt");
    let before = folder.text(&path);
    folder
        .run("test --set test.scale=0.5")
        .expect(0, &["1 passed"]);
    folder.run("test --update").expect(0, &["1 passed"]);
    folder
        .run("test --upgrade --set ball.0.radius=7")
        .expect(1, &["the motion changed from frame 0", "not upgraded"]);
    assert_eq!(folder.text(&path), before);
    folder.write(&path, &before[..before.len() / 2]);
    folder.run("test").expect(1, &["golden.txt` is damaged"]);
    folder.write(&path, &before);
    folder
        .run("test --upgrade --set test.scale=0.5")
        .expect(0, &["upgraded"]);
    assert_has(&folder.text(&path), "format = 2");
    assert_eq!(
        folder
            .png(&format!("tests/golden/{name}/frame_00000.png"))
            .width(),
        200
    );
    folder
        .run("test --upgrade --set test.scale=0.5")
        .expect(0, &["1 passed"]);
}

#[test]
fn a_renamed_scene_takes_its_golden_along() {
    for (folder, old) in [
        (accepted(SCENE), "a"),
        (with_format_1("two-balls"), "two-balls"),
    ] {
        folder.write(
            "scenes/deep/b.toml",
            folder.read(&format!("scenes/{old}.toml")),
        );
        fs::remove_file(folder.path(&format!("scenes/{old}.toml"))).unwrap();
        let files = folder.list(&format!("tests/golden/{old}"));
        let run = folder
            .run("test --prune")
            .expect(1, &["a rename", &format!("`{old}`"), "0 passed, 1 failed"]);
        let command = run
            .out
            .split("to accept: carom ")
            .nth(1)
            .unwrap()
            .lines()
            .next()
            .unwrap();
        folder.run(command).expect(0, &["renamed"]);
        assert_eq!(
            (
                folder.list("tests/golden"),
                folder.list("tests/golden/deep/b")
            ),
            (vec!["deep".to_owned()], files)
        );
        folder.ok("test scenes/deep/b.toml");
    }
}

#[test]
fn a_formula_that_fails_shows_its_sides_and_cannot_be_accepted() {
    let folder = accepted(&format!(
        "{SCENE}[test]\nexpect = 'score == 1'\nalways = ['time < 9 and (blue.x + 1) * 2 > 60']"
    ));
    let before = folder.text("tests/golden/a/golden.txt");
    for flags in ["", "--update", "--tolerance 255"] {
        let run = folder.run(&format!("test {flags} --set ball.blue.velocity=[200,0]")).expect(1, &[
            "always `time < 9 and (blue.x + 1) * 2 > 60` fails at frame 33: the left side is 58 and the right side 60",
            "expect `score == 1` fails at frame 59: the left side is 2 and the right side 1",
        ]);
        assert!(!run.out.contains("to accept"));
    }
    assert_eq!(folder.text("tests/golden/a/golden.txt"), before);
    folder
        .run("test --set test.expect=scor")
        .expect(2, &["did you mean `score`?"]);
}

#[test]
fn a_filter_a_tolerance_and_denied_warnings_say_what_they_did() {
    let folder = accepted(SCENE);
    folder.write(
        "scenes/odd.toml",
        "world.max_bodies = 3\ntime.frames = 2\n[[ball]]",
    );
    folder.ok("test --update");
    fs::remove_file(folder.path("scenes/a.toml")).unwrap();
    folder
        .run("test --filter dd")
        .expect(0, &["1 passed, 0 failed"]);
    folder
        .run("test --filter nothing")
        .expect(2, &["no scene's name"]);
    assert!(
        folder
            .ok("test --filter dd --tolerance 1")
            .out
            .ends_with("were not compared\n")
    );
    for command in ["test", "check", "render"] {
        folder
            .run(&format!("{command} scenes/odd.toml --deny-warnings -q"))
            .expect(2, &["error: `max_bodies` has no effect"]);
    }
    assert!(!folder.path("output/odd.gif").exists());
    let hidden = Folder::with("ball = [{ glow = '1 / (frame - 1)' }]");
    hidden
        .run("render a.toml --frames 0-2 --deny-warnings")
        .expect(3, &["1 / (frame - 1)"]);
}

#[test]
fn accepting_one_scene_leaves_the_others_in_a_report_of_bounded_size() {
    let folder = accepted(SCENE);
    let long = SCENE.replace("60\n", "20000\n");
    folder.write("scenes/long.toml", &long);
    folder.ok("test --update");
    folder.write("scenes/a.toml", SCENE.replace("C4", "E4"));
    folder.write(
        "scenes/long.toml",
        long.replace("radius = 5", "radius = 5\nopacity = 'frame % 2'"),
    );
    let mut command = folder.command("test");
    Run::of(command.env("GITHUB_STEP_SUMMARY", "summary.md")).expect(1, &["2 failed"]);
    assert_has(
        &folder.text("summary.md"),
        "<br>the scene changed&#58; rule.0.play",
    );
    // The 1.2 s of `a` can be heard twice over, in Base64.
    let sound = 2 * 230_400 * 4 / 3;
    assert!(folder.read("output/report/index.html").len() < 300_000 + sound);
    folder.ok("test --update scenes/a.toml");
    let page = folder.text("output/report/index.html");
    assert!(page.len() < 300_000);
    assert!(
        page.contains("<h2>long</h2>")
            && page.contains("data-expected=")
            && !page.contains("<h2>a</h2>")
    );
    folder.ok("test --update scenes/long.toml");
    assert!(folder.list("output/report").is_empty());
}

fn balls(names: &[&str]) -> String {
    let table = |name: &&str| {
        let y = 40 * name.len();
        format!(
            "[[ball]]\nname = '{name}'\ncolor = 'black'\nposition = [560, {y}]\nvelocity = [300, 0]\nradius = 9\n"
        )
    };
    "time.frames = 9\n".to_owned() + &names.iter().map(table).collect::<String>()
}

#[test]
fn bodies_are_matched_by_their_tables_and_not_by_their_ids() {
    let folder = accepted(&balls(&["red", "green", "blue"]));
    for (names, texts) in [
        (
            &["newest", "red", "green", "blue"][..],
            [
                "body 0 (\"newest\") is new there\n",
                "changed: ball.0 is new",
            ],
        ),
        (
            &["green", "blue"],
            [
                "body 0 (\"red\") is missing there\n",
                "changed: ball.0 is gone",
            ],
        ),
        (
            &["green", "red", "blue"],
            [
                "only the order of the items differs",
                "ball has its tables in another order",
            ],
        ),
    ] {
        folder.write("scenes/a.toml", balls(names));
        folder.run("test").expect(1, &texts);
    }
    let edited = balls(&["RED", "GREEN", "BLUE"]).replace("black", "gray") + "restitution = 0.5";
    folder.write("scenes/a.toml", edited);
    folder.run("test").expect(
        1,
        &["the scene changed: ball.2.restitution (default) → 0.5; ball.0.name"],
    );
}

#[test]
fn a_file_that_a_pattern_has_come_to_match_is_named() {
    let folder = Folder::new();
    let flag = |color: &str| {
        format!("<svg viewBox='0 0 1 1'><rect width='1' height='1' fill='{color}'/></svg>")
    };
    folder.write(
        "scenes/a.toml",
        "time.frames = 2\nball = [{ count = 2, image = 'flags/*.svg' }]",
    );
    folder.write("scenes/flags/b.svg", flag("red"));
    folder.ok("test --update");
    folder.write("scenes/flags/a.svg", flag("blue"));
    folder.run("test").expect(1, &["`flags/a.svg` is new"]);
}

#[test]
fn a_report_opens_where_the_length_differs_and_counts_every_scene_tested() {
    let folder = Folder::new();
    let lasting = |frames: u32| BUSY.replace("frames = 20", &format!("frames = {frames}"));
    let write_all = |lengths: [u32; 4]| {
        for (name, frames) in ["a", "b", "c", "d"].into_iter().zip(lengths) {
            folder.write(&format!("scenes/{name}.toml"), lasting(frames));
        }
    };
    write_all([20; 4]);
    folder.ok("test --update");
    write_all([30, 14, 21, 20]);
    folder.run("test").expect(1, &[]);
    folder.ok("test --update scenes/c.toml");
    let page = folder.text("output/report/index.html");
    for text in [
        "2 of 4 failed",
        "data-opening=\"20\"",
        "data-opening=\"14\"",
    ] {
        assert_has(&page, text);
    }
}

#[test]
fn the_failure_in_the_manual_is_a_real_one() {
    let folder = Folder::new();
    folder.write("scenes/gravity.toml", example("gravity"));
    folder.ok("test --update");
    folder.write(
        "scenes/gravity.toml",
        example("gravity").replace("restitution = 0.95", "restitution = 0.9"),
    );
    let run = folder.run("test").expect(1, &[]);
    let manual = std::fs::read_to_string(root().join("docs/testing.md")).unwrap();
    for line in run.out.lines().take(3) {
        assert_has(&manual, &line.replace('\\', "/"));
    }
}

#[test]
fn a_rect_that_is_resized_is_not_said_to_have_a_radius() {
    let folder = Folder::with("time.frames = 2\nobstacle = [{ shape = 'rect', size = [60, 14] }]");
    folder.ok("test --update a.toml");
    folder.write("a.toml", folder.text("a.toml").replace("60", "66"));
    folder
        .run("test a.toml")
        .expect(1, &["`size.x` of obstacle 0 is 66"]);
}
