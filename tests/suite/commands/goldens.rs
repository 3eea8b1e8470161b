//! `carom test`.

use std::fs;

use crate::support::*;

const SCENE: &str =
    "canvas = { width = 80, height = 60, background = '#ffffff80' }\ntime.frames = 30
ball = [{ radius = 6, position = [20, 20], velocity = [50, 20], color = 'red' }]\n";

/// A folder with `scenes/a.toml` and its golden.
fn accepted() -> Folder {
    let folder = Folder::new();
    folder.write("scenes/a.toml", SCENE);
    folder.ok("test --update");
    folder
}

#[test]
fn every_example_matches_its_golden() {
    let folder = Folder::new();
    let mut command = folder.command("test --golden");
    command.args([
        root().join("tests/golden"),
        root().join("scenes"),
        "--report".into(),
        root().join("output/report"),
    ]);
    let named = ["duels/", "territory/", "tournament/"]
        .map(scene_names)
        .concat();
    Run::of(&mut command).expect(
        0,
        &[&format!(
            "{} passed, 0 failed",
            example_names().len() + named.len()
        )],
    );
}

#[test]
fn with_no_golden_it_says_how_to_make_one_and_writes_none() {
    let folder = Folder::new();
    folder.run("test").expect(2, &["no scene"]);
    folder.write("scenes/notes.txt", "");
    folder.run("test").expect(2, &["no scene"]);
    folder.write("scenes/sub/it's.toml", SCENE);
    let run = folder.run("test").expect(1, &["no golden yet", "--update"]);
    assert!(!folder.path("tests").exists());
    if cfg!(unix) {
        Run::of(
            &mut folder.shell(
                run.out
                    .split("to accept: ")
                    .nth(1)
                    .unwrap()
                    .lines()
                    .next()
                    .unwrap(),
            ),
        )
        .expect(0, &[]);
        folder.ok("test");
        assert_eq!(
            folder.list("tests/golden/sub/it's"),
            [
                "frame_00000.png",
                "frame_00015.png",
                "frame_00029.png",
                "frames.bin",
                "golden.txt",
                "scene.txt"
            ]
        );
    }
}

#[test]
fn any_change_fails_and_is_named() {
    let folder = accepted();
    let blip = "}, { start = 0.14, lifetime = 0.01, radius = 0.05, position = [70.5, 9.5], color = '#000' }]";
    let changes = [
        ("width = 80", "width = 81", "from 80×60 to 81×60"),
        ("frames = 30", "frames = 31", "from 30 to 31 frames"),
        ("#ffffff80", "#ffffff81", "drawing changed from frame 0"),
        ("'red'", "'#008200'", "drawing changed from frame 0"),
        (
            "[50, 20]",
            "[50.000000001, 20]",
            "motion changed from frame 0",
        ),
        ("}]", blip, "motion changed from frame 7"),
        ("}]", "}]\nrule = [{ color = 'blue' }]\n#", "1 passed"),
    ];
    for (old, new, message) in changes {
        folder.write("scenes/a.toml", SCENE.replace(old, new));
        let code = i32::from(!message.contains("passed"));
        folder.run("test").expect(code, &[message]);
        // A passing run takes the last report away with it.
        assert_eq!(
            folder.list("output/report").len() >= 4,
            code == 1,
            "{message}"
        );
    }
    assert!(folder.list("output/report").is_empty());
}

#[test]
fn a_tolerance_compares_only_the_kept_pictures() {
    let folder = accepted();
    folder
        .run("test --set ball.0.color=#fd0000 --tolerance 1")
        .expect(1, &["beyond the tolerance", "by up to 2 levels"]);
    folder.ok("test --set ball.0.color=#fd0000 --tolerance 2");
    folder.ok("test --set ball.0.color=blue --max-pixels 200");
    folder
        .run("test --set ball.0.color=blue --max-pixels 50")
        .expect(1, &[]);
}

#[test]
fn goldens_are_compared_as_decoded() {
    let folder = accepted();
    let picture = folder.path("tests/golden/a/frame_00015.png");
    image::open(&picture)
        .unwrap()
        .into_rgba16()
        .save(&picture)
        .unwrap();
    folder.write(
        "tests/golden/a/golden.txt",
        folder
            .text("tests/golden/a/golden.txt")
            .replace('\n', "\r\n"),
    );
    folder.run("test --update").expect(0, &["1 passed"]);
    assert!(!folder.path("output").exists());
}

#[test]
fn a_flawed_golden_fails_with_its_cause_and_update_mends_it() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    for (file, contents, cause) in [
        ("golden.txt", pointer, "Git LFS"),
        ("frame_00015.png", pointer, "Git LFS"),
        ("golden.txt", "format = 1", "damaged"),
        ("golden.txt", "format = 2", "damaged"),
        ("frames.bin", pointer, "Git LFS"),
        ("frames.bin", "carom golden 2\0", "cut short"),
        ("scene.txt", "[[ball]]", "does not belong"),
        ("frame_00000.png", "", "damaged"),
    ] {
        let folder = accepted();
        folder.write(&format!("tests/golden/a/{file}"), contents);
        folder.run("test").expect(1, &[file, cause]);
        folder.ok("test --update");
        folder.ok("test");
    }
    let folder = accepted();
    fs::copy(
        folder.path("tests/golden/a/frame_00000.png"),
        folder.path("tests/golden/a/frame_00015.png"),
    )
    .unwrap();
    fs::remove_file(folder.path("tests/golden/a/frame_00029.png")).unwrap();
    folder.run("test").expect(
        1,
        &["frame_00015.png` is damaged", "frame_00029.png` is missing"],
    );
}

#[test]
fn versions_are_named() {
    let folder = accepted();
    let manifest = "tests/golden/a/golden.txt";
    folder.write(
        manifest,
        folder
            .text(manifest)
            .replace(env!("CARGO_PKG_VERSION"), "9.9.9"),
    );
    folder.ok("test");
    folder
        .run("test --set ball.0.color=blue")
        .expect(1, &["9.9.9", env!("CARGO_PKG_VERSION")]);
    folder.write(
        manifest,
        folder.text(manifest).replace("format = 2", "format = 3"),
    );
    folder
        .run("test --update")
        .expect(1, &["needs a newer carom"]);
    assert_has(&folder.text(manifest), "format = 3");
}

#[test]
fn update_touches_only_what_changed_and_results_are_sorted() {
    let folder = Folder::new();
    for n in 0..10 {
        folder.write(
            &format!("scenes/{n}.toml"),
            SCENE.replace("30", &(300 - 30 * n).to_string()),
        )
    }
    let run = folder.ok("test --update --jobs 4");
    assert!(run.out.lines().take(10).is_sorted());
    let files = |n| {
        folder
            .list(&format!("tests/golden/{n}"))
            .into_iter()
            .map(move |name| format!("tests/golden/{n}/{name}"))
    };
    for name in (0..10).flat_map(files) {
        fs::File::options()
            .write(true)
            .open(folder.path(&name))
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap()
    }
    folder.write("scenes/4.toml", SCENE);
    folder
        .run("test --update")
        .expect(0, &["9 passed, 0 failed, 1 updated"]);
    let touched: Vec<String> = (0..10)
        .flat_map(files)
        .filter(|name| {
            folder.path(name).metadata().unwrap().modified().unwrap() != std::time::UNIX_EPOCH
        })
        .collect();
    assert_eq!(
        touched,
        [
            "frame_00015.png",
            "frame_00029.png",
            "frames.bin",
            "golden.txt",
            "scene.txt"
        ]
        .map(|name| format!("tests/golden/4/{name}"))
    );
    assert_eq!(files(4).count(), 6);
}

#[test]
fn prune_removes_only_the_goldens_of_scenes_that_are_gone() {
    let folder = accepted();
    for name in ["a/x", "b/x", "gone", "broken"] {
        folder.write(&format!("scenes/{name}.toml"), SCENE);
    }
    folder.ok("test --update");
    folder.write("scenes/broken.toml", "[[ball");
    folder.write("tests/golden/gone/notes.txt", "mine");
    for name in ["gone", "a/x"].iter() {
        fs::remove_file(folder.path(&format!("scenes/{name}.toml"))).unwrap();
    }
    folder.run("test").expect(
        2,
        &["FAILED  gone", "orphaned", "ok      b/x", "not valid TOML"],
    );
    folder
        .run("test scenes/a.toml --prune")
        .expect(2, &["needs a folder"]);
    // Seen from one subfolder, the other scenes still exist.
    folder.write(
        "tests/golden/a/golden.txt",
        folder.text("tests/golden/a/golden.txt") + "<<<<<<< HEAD",
    );
    folder
        .run("test scenes/b --prune")
        .expect(0, &["1 passed, 0 failed, 2 updated"]);
    assert_eq!(folder.list("tests/golden"), ["a", "b", "broken", "gone"]);
    assert_eq!(
        ["a", "b/x", "broken", "gone"]
            .map(|name| folder.list(&format!("tests/golden/{name}")).len()),
        [6, 6, 6, 1]
    );
}

#[test]
#[cfg(unix)]
fn names_stay_text_for_ci() {
    let folder = accepted();
    let name = "::<b>&\"50%\",|'\n::error::x";
    folder.write(&format!("scenes/{name}.toml"), "[[ball]]\n'<i>&\u{1}' = 1");
    let run = Run::of(
        folder
            .command("test --junit junit.xml")
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", "summary.md"),
    )
    .expect(2, &[]);
    let commands: Vec<&str> = run
        .out
        .lines()
        .chain(run.err.lines())
        .filter(|line| line.trim_start().starts_with("::"))
        .collect();
    assert_eq!(commands.len(), 1, "{commands:?}");
    assert_has(
        commands[0],
        "::error file=scenes/%3A%3A<b>&\"50%25\"%2C|'%0A%3A%3Aerror%3A%3Ax.toml,line=2,",
    );
    let xml = folder.text("junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    assert_eq!(
        cases
            .map(|case| (
                case.attribute("name").unwrap(),
                case.first_element_child().is_some()
            ))
            .collect::<Vec<_>>(),
        [(name, true), ("a", false)]
    );
    let summary = folder.text("summary.md");
    assert!(
        summary
            .lines()
            .skip(2)
            .take(4)
            .all(|row| row.matches('|').count() == 4)
            && !summary.replace("<br>", "").contains('<'),
        "{summary}"
    );
}

#[test]
fn a_nested_scene_tested_alone_keeps_its_own_golden() {
    let folder = accepted();
    folder.write("scenes/sub/a.toml", BUSY.replace("red", "gold"));
    folder
        .run("test scenes/sub/a.toml")
        .expect(1, &["no golden yet"]);
    folder.ok("test scenes/sub/a.toml --update");
    folder.run("test").expect(0, &["2 passed"]);
    folder.ok("test scenes/sub/a.toml");
    folder.write("scenes/sub/a.toml", BUSY.replace("red", "pink"));
    folder.ok("test scenes/sub --update");
    folder
        .run("test scenes ./scenes/a.toml")
        .expect(0, &["2 passed"]);
    folder
        .run("test --junit scenes/a.toml")
        .expect(2, &["would overwrite"]);
}

#[test]
fn a_page_that_is_not_caroms_is_never_replaced() {
    let folder = accepted();
    folder.write("site/index.html", "<h1>Home</h1>");
    folder.write("scenes/a.toml", BUSY.replace("red", "pink"));
    for command in ["test --report site", "gallery scenes -o site"] {
        folder
            .run(command)
            .expect(2, &["index.html` is another page"]);
    }
    assert_eq!(
        (folder.list("site"), folder.text("site/index.html")),
        (vec!["index.html".into()], "<h1>Home</h1>".into())
    );
    for _ in 0..2 {
        folder.ok("gallery scenes");
        folder.run("test").expect(1, &["report: "]);
    }
}

#[test]
fn a_new_scene_that_is_given_alone_is_named_as_in_a_run_over_its_folder() {
    for top in ["scenes", "film"] {
        let folder = Folder::new();
        folder.write(&format!("{top}/part2/intro.toml"), BUSY);
        if top == "film" {
            folder.write("film/title.toml", BUSY);
            folder.ok("test film/title.toml --update");
        }
        folder.ok(&format!("test ./{top}/part2/intro.toml --update"));
        assert_eq!(folder.list("tests/golden/part2"), ["intro"]);
        folder.ok(&format!("test {top}"));
    }
}

#[test]
fn what_a_killed_update_has_left_is_removed_by_the_next_run() {
    let folder = Folder::new();
    folder.write("scenes/a.toml", BUSY);
    folder.ok("test --update");
    let whole = folder.list("tests/golden/a");
    folder.write("tests/golden/a/.carom-00000000000000aa.lock", "");
    folder.write(
        "tests/golden/a/.carom-0123456789abcdef-00000000000000aa-0.tmp",
        "half",
    );
    folder.ok("test");
    assert_eq!(folder.list("tests/golden/a"), whole);
}

#[test]
#[cfg(unix)]
fn control_characters_in_a_name_stay_text_and_can_be_accepted() {
    let folder = Folder::new();
    folder.write("scenes/a\u{1b}[31m\u{7}\tb\n.toml", BUSY);
    let run =
        Run::of(folder.command("test").env("GITHUB_ACTIONS", "true")).expect(1, &["::error file="]);
    assert!(
        !run.out
            .contains(|one: char| one.is_control() && one != '\n')
    );
    let accept = run
        .out
        .lines()
        .find_map(|line| line.trim().strip_prefix("to accept: "));
    Run::of(&mut folder.shell(accept.unwrap())).expect(0, &["golden written"]);
    folder.ok("test");
}
