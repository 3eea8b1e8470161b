//! PNG and APNG files, their names, and that their bytes never vary.

use image::AnimationDecoder;

use crate::support::*;

#[test]
fn every_png_decodes_to_the_frame_that_was_drawn() {
    for (size, background) in [
        ([1, 1], "white"),
        ([97, 33], "transparent"),
        ([700, 9], "#20406080"),
        ([260, 70], "navy"),
        ([87, 5], "black"),
    ] {
        let text = format!(
            "canvas = {{ width = {}, height = {}, background = '{background}', clear = 0.2 }}\ntime.frames = 6\nwalls.open = true\nworld.collisions = 'pass'
            ball = [{{ count = 9, radius = 6, speed = 90, glow = 5, color = {{ by = 'index' }} }}]",
            size[0], size[1]
        );
        let folder = Folder::with(&text);
        folder.ok("render a.toml -o out -o a.apng --loops 2");
        let drawn = frames(&text);
        assert_eq!(drawn.len(), 6);
        for (n, picture) in drawn.iter().enumerate() {
            assert!(folder.png(&format!("out/frame_{n:05}.png")) == *picture);
        }
        let decoder =
            image::codecs::png::PngDecoder::new(std::io::Cursor::new(folder.read("a.apng")))
                .unwrap();
        let animation = decoder
            .apng()
            .unwrap()
            .into_frames()
            .collect_frames()
            .unwrap();
        assert!(animation.iter().map(|frame| frame.buffer()).eq(&drawn));
        assert!(
            animation
                .iter()
                .all(|frame| frame.delay().numer_denom_ms() == (20, 1))
        );
    }
}

#[test]
fn bytes_are_the_same_for_any_threads_and_instructions() {
    let folder = Folder::with(&example("heptagon"));
    folder.write(
        "b.toml",
        BUSY.replace(
            "clear = 0.4",
            "clear = 0.4, background = '#0008', samples = 3",
        ),
    );
    folder.write("c.toml", example("pool-break"));
    let render = |name: &str, jobs: u32, simd: &str| {
        let line = format!(
            "render a.toml b.toml c.toml --frames 5-19 --scale 0.4 -o {name}/{{scene}}.gif -o {name}/{{scene}}.apng -o {name}/{{scene}}.wav --jobs {jobs}"
        );
        Run::of(folder.command(&line).env("CAROM_SIMD", simd)).expect(0, &[]);
        folder
            .list(name)
            .iter()
            .map(|file| folder.read(&format!("{name}/{file}")))
            .collect::<Vec<_>>()
    };
    let reference = render("one", 1, "off");
    assert!(
        reference.len() == 9
            && render("two", 2, "avx2") == reference
            && render("seven", 7, "") == reference
    );
}

#[test]
fn names_choose_the_format_and_the_numbering() {
    let folder = Folder::with(BUSY);
    let run = folder
        .ok("render a.toml --frames 9-10 -o d/f_###.png -o d/g%04d.PNG -o e.v2/ -o {scene}.GIF");
    assert_eq!(
        run.out
            .lines()
            .filter(|line| line.contains(": 2 frames, "))
            .count(),
        4
    );
    assert_eq!(
        folder.list("d"),
        ["f_009.png", "f_010.png", "g0009.PNG", "g0010.PNG"]
    );
    assert_eq!(folder.list("e.v2"), ["frame_00009.png", "frame_00010.png"]);
    assert!(folder.read("a.GIF").starts_with(b"GIF89a"));
    folder.ok("render a.toml");
    folder.ok("render a.toml --frames 0 -o output/C#.png -o output/my%20dog.png");
    assert_eq!(folder.list("output"), ["C#.png", "a.gif", "my%20dog.png"]);
}

#[test]
fn a_bad_command_line_writes_nothing() {
    let folder = Folder::with(BUSY);
    folder.write("b.toml", BUSY);
    folder.write("a1.toml", BUSY);
    let cases: [(&str, &[&str]); 12] = [
        (
            "a.toml a1.toml -o {scene}%d.png",
            &["two outputs", "a10.png"],
        ),
        ("a.toml -o z.gif -o z.gif/", &["two outputs"]),
        (
            "a.toml -o d -o d/frame_00003.png --frames 3",
            &["two outputs"],
        ),
        (
            "a.toml -o x.gif -o x.png",
            &["--frames last", "####", ".apng"],
        ),
        ("a.toml -o x.gif -o ./y/../x.gif", &["two outputs"]),
        ("a.toml b.toml -o x.gif", &["{scene}"]),
        ("a.toml -o x.jpg", &["does not know that format"]),
        ("a.toml --frames 20", &["the last is 19"]),
        ("a.toml --frames 5-2", &["after the last"]),
        ("a.toml --scale 200", &["16384"]),
        ("a.toml --scale nan", &["above 0"]),
        ("a.toml missing.toml", &["cannot read `missing.toml`"]),
    ];
    for (line, texts) in cases {
        folder.run(&format!("render {line}")).expect(2, texts);
        assert_eq!(folder.list(""), ["a.toml", "a1.toml", "b.toml"]);
    }
    folder.ok("render a.toml a1.toml -o d/{scene}####.png");
    assert_eq!(folder.list("d").len(), 40);
}

#[test]
fn a_shorter_render_removes_only_its_own_old_frames() {
    let folder = Folder::with(BUSY);
    folder.ok("render a.toml -o out --set time.frames=100");
    folder.write("out/notes.txt", "mine");
    folder.write("out/cover.png", folder.read("out/frame_00099.png"));
    image::RgbImage::new(2, 2)
        .save(folder.path("out/frame_00070.png"))
        .unwrap();
    folder.ok("render a.toml -o out --set time.frames=40 --frames 0-9");
    assert_eq!(folder.list("out").len(), 102);
    folder.ok("render a.toml -o out --set time.frames=40");
    let left = folder.list("out");
    assert_eq!(
        (left.len(), &*left[0], &*left[40], &*left[41], &*left[42]),
        (
            43,
            "cover.png",
            "frame_00039.png",
            "frame_00070.png",
            "notes.txt"
        )
    );
}

#[test]
fn odd_names_work() {
    let folder = Folder::new();
    for name in ["-a.toml", "in/сцена 1.TOML", "in/deep/v1.2#.toml"] {
        folder.write(name, BUSY);
    }
    Run::of(
        folder
            .command("render --frames 0 -o")
            .args(["50%d off/", "--", "-a.toml"]),
    )
    .expect(0, &[]);
    assert_eq!(folder.list("50%d off"), ["frame_00000.png"]);
    folder.ok("render in --frames 0 -o out/{scene}.png");
    assert_eq!(
        [folder.list("out"), folder.list("out/deep")].concat(),
        ["deep", "сцена 1.png", "v1.2#.png"]
    );
    Run::of(
        folder
            .command("render -")
            .stdin(std::fs::File::open(folder.path("-a.toml")).unwrap()),
    )
    .expect(0, &["stdin.gif"]);
}

#[test]
fn a_draft_is_drawn_at_half_the_scale() {
    let folder = Folder::with(BUSY);
    folder.ok("render a.toml --frames last --draft --scale 3 -o draft.png");
    folder.ok("render a.toml --frames last --scale 1.5 -o half.png");
    assert_eq!(folder.png("draft.png").dimensions(), (144, 96));
    assert!(folder.png("draft.png") == folder.png("half.png"));
}

/// `web/tests` opens the pages of a build that has the engine.
#[test]
#[cfg(not(feature = "page"))]
fn a_build_without_the_engine_says_how_to_get_pages_and_writes_nothing() {
    let folder = Folder::with("[[ball]]");
    Run::of(&mut folder.command("render a.toml -o a.gif -o a.html"))
        .expect(2, &["does not hold the engine", "--features page"]);
    Run::of(&mut folder.command("render a.toml -o a.html --frames 0-9"))
        .expect(2, &["plays the whole clip"]);
    assert!(!folder.path("a.gif").exists() && !folder.path("a.html").exists());
}
