//! Reading scenes: values, layouts, overrides, and what is said about mistakes.

use crate::support::*;

fn start(text: &str) -> Vec<carom::Body> {
    scene(text)
        .states()
        .next()
        .unwrap()
        .unwrap()
        .bodies()
        .to_vec()
}

fn positions(text: &str) -> Vec<[f64; 2]> {
    start(text).iter().map(carom::Body::position).collect()
}

#[test]
fn values_vary_as_written() {
    let radii = |value: &str| {
        let mut radii: Vec<f64> = start(&format!(
            "world.collisions = 'pass'\nball = [{{ count = 400, radius = {value} }}]"
        ))
        .iter()
        .map(|ball| ball.radius())
        .collect();
        radii.sort_by(f64::total_cmp);
        radii.dedup();
        radii
    };
    assert_eq!(
        radii("{ min = 1, max = 7, step = 2 }"),
        [1.0, 3.0, 5.0, 7.0]
    );
    assert_eq!(
        radii("{ min = 0.1, max = 0.3, step = 0.1 }"),
        [0.1, 0.2, 0.3]
    );
    assert_eq!(radii("{ one_of = [4, 8.0, 16] }"), [4.0, 8.0, 16.0]);
    assert_eq!(radii("{ from = 1, by = 0.25 }")[399], 100.75);
    let real = radii("{ min = 3, max = 9 }");
    assert!(real.len() == 400 && real[0] >= 3.0 && real[399] < 9.0);
    assert_close(real[200], 6.0, 0.5);
}

#[test]
fn random_draws_stay_put_when_other_things_change() {
    let base = "[[ball]]\ncount = 20\nradius = { min = 3, max = 9 }\n";
    let first = positions(base);
    for changed in [
        format!("{base}color = ['red', 'blue']"),
        base.replace("20", "40"),
        format!("{base}[[ball]]\ncount = 5"),
    ] {
        assert_eq!(positions(&changed)[..20], first);
    }
    assert_ne!(positions(&format!("seed = 1\n{base}")), first);
}

#[test]
fn layouts_put_balls_where_the_manual_says() {
    let layout = |keys: &str| {
        positions(&format!(
            "ball = [{{ count = 4, radius = 2, position = [100, 100], {keys} }}]"
        ))
    };
    assert_eq!(
        layout("layout = 'grid', columns = 3, spacing = [10, 20]"),
        [
            [100.0, 100.0],
            [110.0, 100.0],
            [120.0, 100.0],
            [100.0, 120.0]
        ]
    );
    assert_eq!(
        layout("layout = 'HEX', columns = 2, spacing = 10")[3],
        [115.0, 100.0 + 5.0 * 3f64.sqrt()]
    );
    assert_eq!(
        layout("layout = 'triangle', spacing = [10, 10], layout_angle = 90"),
        [[100.0, 100.0], [90.0, 95.0], [90.0, 105.0], [80.0, 90.0]]
    );
}

#[test]
fn written_positions_come_first_but_ids_follow_the_file() {
    let bodies = start(
        "[[block]]\nposition = [50, 50]\n[[ball]]\ncount = 30\n[[ball]]\nradius = 150\nposition = [300, 200]",
    );
    assert_eq!(
        (bodies[30].position(), bodies[31].position()),
        ([300.0, 200.0], [50.0, 50.0])
    );
    assert!(worst_overlap(&bodies[..31]) < 1e-6);
    assert_eq!(
        positions("ball = [{ position = [5, 399] }]"),
        [[20.0, 380.0]]
    );
}

#[test]
fn a_file_as_people_save_it_gives_the_same_bytes() {
    let folder = Folder::with(BUSY);
    folder.ok("render a.toml -o clean.gif");
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 5] = [
        BUSY.replace('\n', "\r").into(),
        format!("\u{feff}{}", BUSY.replace('\n', "\r\n")).into(),
        BUSY.replace("color", "colour")
            .replace("red", "RED")
            .replace("count = 6", "count = 6.0")
            .into(),
        utf16(format!("\u{feff}# сцена\r\n{BUSY}")),
        format!("version = 1\nworld.mass = 'Area'\n{BUSY}").into(),
    ];
    for variant in variants {
        folder.write("b.toml", variant);
        folder.ok("render b.toml -o b.gif");
        assert!(folder.read("b.gif") == folder.read("clean.gif"));
    }
    folder.write("b.toml", b"[[ball]]\n# caf\xe9\n");
    folder
        .run("check b.toml")
        .expect(2, &["not UTF-8", "line 2"]);
}

#[test]
fn css_colours_are_read() {
    let colors = [
        ("Grey", "#808080"),
        ("darkslategrey", "#2f4f4f"),
        ("#f008", "#ff000088"),
        ("hsl(120 100% 25%)", "#008000"),
        ("oklch(62.8% 0.2577 29.23)", "#ff0000"),
    ];
    for (css, hex) in colors {
        assert_eq!(
            last_colors(&format!("ball = [{{ color = '{css}' }}]")),
            [hex]
        );
    }
}

#[test]
fn every_problem_is_reported_at_once_with_its_place() {
    let folder = Folder::with(
        "[canvas]\nclear = 2\n\n[[ball]]\nraduis = 20\nspeed = nan\ncolor = \"bleu\"\n\n[[ball]]\nposition = [-5, 9]\n",
    );
    let expected = [
        "a.toml:2:9",
        "a.toml:5:1",
        "raduis = 20",
        "did you mean `radius`?",
        "a.toml:6:9",
        "finite",
        "did you mean `blue`?",
        "a.toml:10:12",
        "behind the left wall",
    ];
    assert_eq!(
        folder
            .run("render a.toml")
            .expect(2, &expected)
            .err
            .matches("error:")
            .count(),
        5
    );
    assert_eq!(folder.list(""), ["a.toml"]);
}

#[test]
fn each_mistake_names_its_cause() {
    let cases = [
        ("", "nothing to draw"),
        ("[[ball]]\ncount = 0", "nothing to draw"),
        ("version = 2\nnovelty = 1", "this scene needs a newer carom"),
        ("[ball]\nradius = 3", "write `[[ball]]`"),
        ("[[ball]]\nradius = '3px'", "write the plain number"),
        ("[[ball]]\nradius = [3, 9]", "{ min = 3, max = 9 }"),
        (
            "[[ball]]\nradius = { min = 9, max = 3 }",
            "`min` is greater",
        ),
        (
            "[[ball]]\nradius = { from = 9, by = -1 }\ncount = 10",
            "reaches 0 at item 9",
        ),
        ("[[ball]]\nradius = 0.04", "from 0.05"),
        (
            "[[ball]]\nradius = 201",
            "cannot fit between the top and bottom",
        ),
        ("[[ball]]\ncount = 1.5", "whole number"),
        ("[[ball]]\ncount = 2000", "only "),
        (
            "[[ball]]\ncount = 2000000\n[[ball]]",
            "the limit is 2000000",
        ),
        ("[[ball]]\nvelocity = [1e10, 0]", "to 1e9"),
        ("[[ball]]\nvelocity = [1, 0]\nspeed = 1", "cannot both"),
        ("[[ball]]\ncolor = red", "not valid TOML"),
        ("[[ball]]\ncolor = “red”", "straight quote"),
        ("[[ball]]\nradius\u{a0}= 3", "no-break space"),
        ("```toml\n[[ball]]\n```", "Markdown"),
        ("[[ball]]\nsize = 3", "does not apply to a ball"),
        ("[[ball]]\nname = 'Wall'", "rules reserve"),
        ("[[ball]]\nname = 'a'\n[[ball]]\nname = 'a'", "two tables"),
        (
            "[[ball]]\nname = 'cue'\n[[rule]]\nbody = 'ceu'\ngrow = 1",
            "did you mean `cue`?",
        ),
        ("[[ball]]\n[[rule]]\nplay = ['H4']", "not a note"),
        (
            "[[ball]]\n[[rule]]\non = 'exit'\nwith = 'body'",
            "cannot exit",
        ),
        ("[[ball]]\n[canvas]\nwidth = 16385", "16384 a side"),
        ("[[ball]]\n[canvas]\nclear = 0.0001", "0.001"),
        ("[[ball]]\n[time]\nduration = 1e6", "the limit is 1000000"),
        ("[[ball]]\n[time]\nduration = 1\nframes = 9", "cannot both"),
        ("[[ball]]\n[test]\nframes = [250]", "the last is 249"),
        ("[[obstacle]]\nradius = 3", "needs a `shape`"),
        (
            "[[obstacle]]\nshape = 'disc'\nradius = 3\ngap = 9",
            "`gap` does not apply to a disc",
        ),
        ("[[text]]\ntext = '{cuont}'", "did you mean `count`?"),
    ];
    for (text, cause) in cases {
        Folder::with(text).run("check a.toml").expect(2, &[cause]);
    }
}

#[test]
fn idle_keys_are_warnings_that_quiet_hides() {
    for keys in [
        "[[ball]]\ndirection = 9",
        "[[ball]]\nspacing = 9",
        "[[ball]]\n[walls]\nopen = true\nslip = 0.5",
        "[[ball]]\n[canvas]\nsamples = 4",
    ] {
        let folder = Folder::with(keys);
        folder
            .run("check a.toml")
            .expect(0, &["warning", "has no effect"]);
        let quiet = folder.ok("check a.toml --quiet");
        assert_eq!(quiet.out + &quiet.err, "");
    }
}

#[test]
fn set_and_seed_change_the_scene() {
    let folder = Folder::with("[[ball]]\nname = 'cue'\ncolour = 'blue'\n[[ball]]");
    let row = |flags: &str, id: usize| {
        folder
            .ok(&format!("trace a.toml --frames 0 {flags}"))
            .out
            .lines()
            .nth(id + 1)
            .unwrap()
            .to_owned()
    };
    assert_has(
        &row(
            "--set ball.cue.color=red --set ball.0.position=[30,40] --set ball.0.position.1=50",
            0,
        ),
        ",30,50,0,0,20,1,0,0,#ff0000,",
    );
    assert_has(
        &row("--set ball.1.count=3 --set ball.1.color=#00ff00", 3),
        "#00ff00",
    );
    assert_eq!(row("--seed -5", 0), row("--set seed=-5", 0));
    assert_ne!(row("--seed 5", 0), row("", 0));
    folder
        .run("check a.toml --set canvas.claer=0.2")
        .expect(2, &["--set canvas.claer=0.2", "did you mean `clear`?"]);
    folder
        .run("check a.toml --set ball.ceu.count=2")
        .expect(2, &["did you mean `cue`?"]);
    Folder::with("[[ball]]\n[test]\nframes = [200]").ok("check a.toml --set time.duration=1");
    folder
        .run("check a.toml --set canvas")
        .expect(2, &["KEY=VALUE"]);
}

#[test]
fn mangled_scenes_never_panic() {
    let mut random = Random(3);
    let odd = [
        "0",
        "-1",
        "1e9",
        "1e-9",
        "nan",
        "''",
        "[]",
        "{}",
        "'é'",
        "[[1]]",
        "true",
        "{ min = 0, max = 1e9 }",
        "0.5",
    ];
    for name in [
        "ring-escape",
        "pool-break",
        "epidemic",
        "tumbling-blocks",
        "two-balls",
    ] {
        let text = example(name);
        let mut accepted = 0;
        for _ in 0..120 {
            let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
            let line = random.between(0.0, lines.len() as f64) as usize;
            lines[line] = format!(
                "{}= {}",
                lines[line].split('=').next().unwrap(),
                random.pick(&odd)
            );
            match lines.join("\n").parse::<carom::Scene>() {
                Ok(_) => accepted += 1,
                Err(error) => assert_has(&error.to_string(), "error: "),
            }
        }
        assert!((1..120).contains(&accepted));
    }
}
