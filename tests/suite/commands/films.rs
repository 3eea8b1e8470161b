//! Films, against their shots rendered apart.

use image::RgbaImage;

use crate::support::listening::{left, record};
use crate::support::*;

const FIGHT: &str = "canvas = { width = 160, height = 100, background = 'navy', clear = 0.3 }\nvars.pace = 200
    ball = [{ name = 'a', count = 3, radius = 9, speed = 'pace', color = 'gold', vars.who = { each = ['Ann', 'Bo', 'Cy'] } }]
    rule = [{ play = ['C5', 'E5'] }, { name = 'ko', on = 'time', at = 0.61, stop = 0.2 }]";

fn film(text: &str) -> Folder {
    let folder = Folder::with(text);
    folder.write("fight.toml", FIGHT);
    folder
}

fn pictures(folder: &Folder, arguments: &str) -> Vec<RgbaImage> {
    folder.ok(&format!("render {arguments} -o frames"));
    let names = folder
        .list("frames")
        .into_iter()
        .filter(|name| name.ends_with(".png"));
    names
        .map(|name| folder.png(&format!("frames/{name}")))
        .collect()
}

fn samples(folder: &Folder, arguments: &str) -> Vec<i16> {
    folder.ok(&format!("render {arguments} -o s.wav"));
    hound::WavReader::open(folder.path("s.wav"))
        .unwrap()
        .into_samples()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn cuts_join_the_very_pictures_and_samples_of_the_shots() {
    let folder = film(
        "shot = [{ scene = 'fight.toml', seed = 2 }, { scene = 'fight.toml', vars.pace = '150 * 2', set.canvas.clear = 1 }]",
    );
    let apart = [
        "fight.toml --seed 2",
        "fight.toml --set vars.pace=300 --set canvas.clear=1",
    ];
    assert!(pictures(&folder, "a.toml") == apart.map(|shot| pictures(&folder, shot)).concat());
    let sound = samples(&folder, "a.toml");
    let joined = apart.map(|shot| samples(&folder, shot)).concat();
    assert_eq!(sound.len(), joined.len());
    // A film fades out over its last 5 ms, as any clip does.
    let fade_start = sound.len() - 2 * 240;
    assert!(sound[..fade_start] == joined[..fade_start]);
    assert!(sound.iter().any(|&sample| sample > 1000));
}

#[test]
fn a_fade_mixes_and_a_slide_pushes() {
    let shots = |kind: &str| {
        format!("canvas = {{ width = 100, height = 10 }}\nshot = [{{ duration = 0.2, canvas.background = 'red' }},
            {{ duration = 0.2, canvas.background = 'blue', transition = {{ kind = '{kind}', duration = 0.06 }} }}]")
    };
    let faded = frames(&shots("fade"));
    let blues: Vec<u8> = faded
        .iter()
        .map(|frame| frame.get_pixel(0, 0).0[2])
        .collect();
    assert_eq!(blues[6..11], [0, 64, 128, 191, 255]);
    assert_eq!(
        (faded.len(), faded[8].get_pixel(0, 0).0),
        (17, [127, 0, 128, 255])
    );
    let slid = &frames(&shots("slide"))[8];
    assert_eq!(
        [49, 50].map(|x| slid.get_pixel(x, 5).0),
        [[255, 0, 0, 255], [0, 0, 255, 255]]
    );
}

#[test]
fn sound_crossfades_at_an_even_power() {
    let folder = Folder::with(
        "shot = [{ duration = 1, audio = [{ file = 'one.wav' }] }, { duration = 1, audio = [{ file = 'two.wav' }], transition = 'fade' }]",
    );
    record(&folder, "one.wav", 48_000, 1.0, |_| 0.4);
    record(&folder, "two.wav", 48_000, 1.0, |_| -0.2);
    let sound = left(&folder);
    assert_eq!(sound.len(), 72_000);
    for (index, expected) in [
        (23_000, 0.4),
        (30_000, 0.4 * 0.75_f64.sqrt() - 0.1),
        (49_000, -0.2),
    ] {
        assert_close(sound[index], expected, 1e-3);
    }
}

const WHOLE: &str = "text = [{ text = '{time}', color = '#ff000080' }]
    shot = [{ duration = 0.3, text = [{ text = 'Go', position = [80, 60] }] },
        { name = 'fight', scene = 'fight.toml', transition = { duration = 0.2 } },
        { replay = 'fight', from = 'when.ko - 0.2', to = 'when.ko', speed = 0.5, set = { 'camera.zoom' = 2 }, transition = { kind = 'slide', duration = 0.2 } },
        { scene = 'fight.toml', set = { canvas.width = 90, time.fps = 25 }, transition = { duration = 0.1 } }]";

#[test]
fn any_frames_and_their_sound_are_those_of_the_whole() {
    for frames in ["8-20", "40-60"] {
        assert_parts_equal_the_whole(&film(WHOLE), "--scale 0.7", frames);
    }
    let folder = film(WHOLE);
    let (whole, part) = (
        samples(&folder, "a.toml"),
        samples(&folder, "a.toml --frames 40-69"),
    );
    // A stretch that is cut out fades in and out at its very ends.
    assert!(part[200..57_000] == whole[76_800..][200..57_000]);
    folder.ok("render a.toml -o whole.gif");
    for command in ["render --shard 1/2", "render --shard 2/2", "join"] {
        folder.ok(&format!("{command} a.toml -o joined.gif -o joined.wav"));
    }
    assert!(folder.read("whole.gif") == folder.read("joined.gif"));
    samples(&folder, "a.toml");
    assert!(folder.read("s.wav") == folder.read("joined.wav"));
}

#[test]
fn a_shot_of_another_shape_is_fitted_under_the_films_text() {
    let frame = first_frame("canvas = { width = 200, height = 100, background = 'black' }\ntext = [{ text = '█', position = [100, 50], color = '#ffffff80' }]
        shot = [{ canvas = { width = 400, height = 400, background = 'red' } }]");
    assert_eq!(
        [49, 50, 100, 149, 150].map(|x| frame.get_pixel(x, 50).0),
        [
            [0, 0, 0, 255],
            [255, 0, 0, 255],
            [255, 128, 128, 255],
            [255, 0, 0, 255],
            [0, 0, 0, 255]
        ]
    );
}

#[test]
fn a_replay_has_the_very_motion() {
    let folder = film(
        "shot = [{ name = 'fight', scene = 'fight.toml', seed = 5 }, { replay = 'fight', from = 'when.ko - 0.21', to = 'when.ko + 0.39', speed = 0.25 }]",
    );
    let trace = folder.ok("trace a.toml").out;
    let rows: Vec<Vec<f64>> = trace
        .lines()
        .skip(1)
        .map(|row| {
            row.split(',')
                .take(5)
                .map(|cell| cell.parse().unwrap())
                .collect()
        })
        .collect();
    // The first shot has 41 frames, and the replay goes on past its `stop`.
    assert_eq!(rows.len(), 3 * (41 + 120));
    for step in 0..20 {
        let (replayed, first) = (&rows[3 * (41 + 4 * step)], &rows[3 * (20 + step)]);
        for (&found, &expected) in replayed.iter().zip(first).skip(1) {
            assert_close(found, expected, 1e-9);
        }
    }
}

#[test]
fn winners_go_on() {
    let folder = Folder::with("vars.stake = 7
        shot = [{ name = 'one', scene = 'race.toml', rows.racers = 'i < 3' }, { name = 'two', scene = 'race.toml', rows.racers = 'data.pace != 0 and i >= 3' },
            { name = 'final', scene = 'race.toml', rows.racers = 'one.rank(racers, x) <= 1 or two.rank(racers, x) <= 2', vars.title = \"one.best(racers, x).data.name + '!'\" }]");
    folder.write("race.toml", "time.duration = 0.2\nvars = { title = \"''\", stake = 1 }\nball = [{ name = 'racers', data = 'r.csv', position = [30, '50 * n'], velocity = ['data.pace', 0] }]");
    folder.write("r.csv", "name,pace\nA,10\nB,30\nC,20\nD,50\nE,5\nF,40\n");
    let asked = [
        "final.racers[0].data.name + final.racers[1].data.name + final.racers[2].data.name",
        "final.count.racers",
        "final.title",
        "two.stake",
    ];
    assert_eq!(shown_cells(&folder, &asked)[29], ["BDF", "3", "B!", "7"]);
}

#[test]
fn find_tries_the_seeds_of_a_film() {
    let folder = film("shot = [{ name = 'fight', scene = 'fight.toml' }]");
    let best = |arguments: &str| {
        folder
            .ok(&format!("find {arguments} --seeds 0-9 --top 3"))
            .out
            .split_once('\n')
            .unwrap()
            .1
            .to_owned()
    };
    assert_eq!(
        best("a.toml --maximize fight.a.x"),
        best("fight.toml --maximize a.x")
    );
}

#[test]
fn a_golden_names_the_file_and_the_shot_that_changed() {
    let folder = film(&format!("{WHOLE}\ntest.expect = 'fight.fired.ko == 1'"));
    folder.ok("test a.toml --update");
    folder.ok("test a.toml");
    folder.ok("gallery a.toml");
    folder.write("fight.toml", FIGHT.replace("200", "201"));
    folder.run("test a.toml").expect(
        1,
        &["has changed: `fight.toml`", "in the shot `fight`", "px off"],
    );
    folder
        .run("test a.toml --set test.expect=fight.fired.ko==2")
        .expect(1, &["the left side is 1"]);
}

#[test]
fn a_wrong_film_is_refused_at_its_place() {
    let first = "{ name = 'fight', scene = 'fight.toml' }";
    for (second, wanted) in [
        ("{ replay = 'fihgt' }", "did you mean `fight`?"),
        (
            "{ replay = 'fight', set.world.gravity = 5 }",
            "a replay cannot change `world.gravity`",
        ),
        (
            "{ replay = 'fight', ball = [{}] }",
            "a replay cannot change `ball`",
        ),
        (
            "{ replay = 'fight', from = 0.5, to = 0.2 }",
            "ends before it begins",
        ),
        (
            "{ replay = 'fight', from = 4, duration = 2 }",
            "longer than its scene",
        ),
        (
            "{ scene = 'fight.toml', set = { 'rule.1.at' = 4.9, 'rule.1.if' = 'false' }, from = 'when.ko' }",
            "`ko` of fight.toml never fires",
        ),
        (
            "{ scene = 'fight.toml', vars.pase = 1 }",
            "did you mean `pace`?",
        ),
        (
            "{ scene = 'fight.toml', vars.pace = 'fight.b.x' }",
            "in the shot `fight`: unknown name `b`",
        ),
        (
            "{ scene = 'fight.toml', vars.pace = 'later.time' }, { name = 'later' }",
            "unknown name `later`",
        ),
        (
            "{ scene = 'fight.toml', rows.a = 'i < 1' }",
            "that has `data`",
        ),
        (
            "{ duration = 3, transition = { duration = 2 } }",
            "no room for this transition",
        ),
        ("{ scene = 'a.toml' }", "in a circle"),
        ("{ scene = 'gone.toml' }", "cannot use the file `gone.toml`"),
        (
            "{ duration = 19999 }, { duration = 19999 }",
            "too many frames",
        ),
        ("{ durration = 1 }", "did you mean `duration`?"),
    ] {
        film(&format!("shot = [{first},\n{second}]"))
            .run("check a.toml")
            .expect(2, &[wanted, "a.toml:2"]);
    }
    film(&format!("world.gravity = 1\nshot = [{first}]"))
        .run("check a.toml")
        .expect(2, &["a film has no `world`"]);
    film(&format!("shot = [{}]", "{},".repeat(1001)))
        .run("check a.toml")
        .expect(2, &["1 to 1000 shots"]);
}

#[test]
fn what_is_set_reaches_a_shots_vars_or_is_refused() {
    let folder = Folder::with("shot = [{ name = 'a', scene = 'r.toml' }]");
    folder.write(
        "r.toml",
        "vars.home = \"'Ann'\"\ntime.frames = 1\ntext = [{ text = '{home}' }]",
    );
    for (setting, wanted) in [
        ("vars.home=Q", "Q"),
        ("shot.a.vars.home=Q", "Q"),
        ("vars.home=1860", "1860"),
    ] {
        let run = folder.ok(&format!("trace a.toml --set {setting} --show a.home"));
        assert!(
            run.out.trim_end().ends_with(&format!(",{wanted}")),
            "{}",
            run.out
        );
    }
    folder.write(
        "a.toml",
        "shot = [{ name = 'a', scene = 'r.toml', vars.home = \"'Bo'\" }]",
    );
    folder.write("t.csv", "vars.home\nX\nY\n");
    folder
        .run("render a.toml --each t.csv")
        .expect(2, &["no shot takes `home`", "`shot.a.vars.home`"]);
    folder.write("t.csv", "var.home,shots.a.seed,wall.x\nX,1,2\n");
    let run = folder.ok("render a.toml --each t.csv").expect(
        0,
        &["did you mean `vars.home`?", "did you mean `shot.a.seed`?"],
    );
    assert!(!run.err.contains("wall"));
}

#[test]
fn a_shot_that_is_named_inside_a_function_is_told_where_to_stand() {
    film("shot = [{ name = 'one', scene = 'fight.toml' }, { text = [{ text = '{best(one.a, y).who}' }] }]")
        .run("check a.toml")
        .expect(2, &["`one.best(a, …)`"]);
}
