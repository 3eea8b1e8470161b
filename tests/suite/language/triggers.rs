//! When rules fire: times, ages, births, removals, conditions, and what holds them back.

use crate::support::*;

/// It hits a wall at 0.5 s, and then every second.
const SHUTTLE: &str = "vars = { tally = 0, moment = 0 }\ntime.duration = 6
    [[ball]]\nname = 'a'\nposition = [300, 200]\nradius = 50\nvelocity = [500, 0]\n";
const NOTE: &str = "\nadd.tally = 1\nset.moment = 'time'\n";

#[test]
fn each_trigger_fires_as_often_and_as_late_as_it_should() {
    for (keys, count, last_time) in [
        ("on = 'time'\nat = 2.25", 1.0, 2.25),
        ("on = 'time'\nat = [4, 0, 1.5]", 3.0, 4.0),
        ("on = 'time'\nevery = 1.25", 5.0, 5.0),
        ("on = 'time'\nat = 4.1\nevery = '1 / 2'", 4.0, 5.6),
        (
            "on = 'time'\nevery = 1\nif = 'time % 2 == 1'\nafter = 1",
            2.0,
            5.0,
        ),
        ("on = 'age'\nat = 'radius / 20'", 1.0, 2.5),
        ("on = 'birth'", 1.0, 0.0),
        ("on = 'condition'\nif = 'count == 1'", 1.0, 0.0),
        ("on = 'condition'\nif = 'hits >= 3'", 1.0, 2.5),
        ("on = 'condition'\nbody = 'a'\nif = 'x < 200'", 3.0, 5.2),
        ("with = 'wall'\ntimes = 2", 2.0, 1.5),
        ("with = 'wall'\ncooldown = 2.5", 2.0, 3.5),
        (
            "if = 'vx_before > 0 and contact.nx == -1 and contact.x > 599 and contact.speed > 499'",
            3.0,
            4.5,
        ),
    ] {
        for text in under_each_solver(&format!("{SHUTTLE}[[rule]]\nname = 'r'\n{keys}{NOTE}")) {
            let [tally, fired, moment, since] =
                shown_last(&text, ["tally", "fired.r", "moment", "time - since.r"]);
            assert_eq!([tally, fired], [count; 2], "{text}");
            assert_close(
                moment,
                last_time,
                if text.contains("exact") { 0.0051 } else { 0.03 },
            );
            assert_close(since, moment, 1e-9);
        }
    }
}

#[test]
fn births_ages_and_removals_are_those_of_each_item() {
    let text = "vars = { born = 0, aged = 0, gone = 0 }
        ball = [{ name = 'a', count = 4, rate = 2, lifetime = 'n', radius = 5 }]
        rule = [{ on = 'birth', add.born = 'time' }, { on = 'age', at = 1.75, add.aged = 'n' }, { on = 'removal', body = 'a', add.gone = 'time' }]";
    for text in under_each_solver(text) {
        assert_eq!(
            shown_last(&text, ["born", "aged", "gone"]),
            [3.0, 9.0, 1.0 + 2.5 + 4.0]
        );
    }
}

#[test]
fn rules_that_set_each_other_off_for_ever_are_named() {
    let text = "vars.on = 0\nball = [{}]
        rule = [{ name = 'up', on = 'condition', if = 'on == 0', set.on = 1 }, { name = 'down', on = 'condition', if = 'on == 1', set.on = 0 }]";
    Folder::with(text)
        .run("trace a.toml")
        .expect(3, &["`up`, `down`", "1000"]);
    let text =
        "ball = [{ name = 'a' }]\nrule = [{ on = 'birth', remove = 'body', spawn.from = 'a' }]";
    Folder::with(text)
        .run("trace a.toml")
        .expect(3, &["`rule.0`"]);
}

#[test]
fn a_score_a_sound_or_a_question_keeps_the_take() {
    let additions =
        "[[rule]]\nadd = { score = 'contact.speed * random(0, 1)', hp = -1 }\nplay = 'C4'
        [[rule]]\non = 'time'\nevery = 0.0137\nadd.score = 'kinetic + impulse.wall'
        [[rule]]\non = 'condition'\nbody = 'a'\nif = 'y > 200 and bounces > 2'\nset.hp = 'since_hit'
        [[rule]]\non = 'exit'\nwith = 'o'\nadd.score = 1\n[[rule]]\non = 'removal'\nadd.score = 1";
    let plain = "vars.score = 0\nworld.gravity = 300\nwalls.left.open = true
        [[obstacle]]\nname = 'o'\nshape = 'ring'\nradius = 150\ngap = 60\nspin = 90
        [[ball]]\nname = 'a'\ncount = 400\nrate = 100\nlifetime = 0.6\nradius = 7\nspeed = 300\nvars.hp = 3\n";
    for text in under_each_solver(plain) {
        let trace = |text: &str| Folder::with(text).ok("trace a.toml --frames last").out;
        assert_eq!(trace(&text), trace(&format!("{text}{additions}")));
    }
}

#[test]
fn fps_does_not_change_what_rules_do() {
    for solver in SOLVERS {
        let end = |fps: u32| {
            let line = format!(
                "trace a.toml --set world.solver={solver} --set time.fps={fps} --frames {}",
                8 * fps
            );
            let rows = Folder::with(&example("closing-in")).ok(&line).out;
            rows.lines()
                .skip(1)
                .map(|row| row.split_once(',').unwrap().1.to_owned())
                .collect::<Vec<_>>()
        };
        assert_eq!(end(7), end(60));
    }
}

#[test]
fn impulses_are_twice_the_momentum_of_each_bounce_and_the_weight_of_what_rests() {
    for text in under_each_solver(&format!("{SHUTTLE}mass = 3")) {
        let found = shown_last(
            &text,
            [
                "impulse.left",
                "impulse.right",
                "impulse.wall",
                "impulse.top",
                "a.bounces",
            ],
        );
        for (found, expected) in found.into_iter().zip([9000.0, 9000.0, 18_000.0, 0.0, 6.0]) {
            assert_close(found, expected, 0.005 * expected);
        }
    }
    let resting = "world.gravity = 500\nobstacle = [{ name = 'o', shape = 'rect', size = 100 }]
        ball = [{ position = [300, 130], mass = 2, restitution = 0 }]";
    for text in under_each_solver(resting) {
        let [force] = shown_last(&text, ["impulse.o / time"]);
        assert_close(force, 1000.0, 10.0);
    }
}

#[test]
fn the_examples_end_as_they_say() {
    for solver in SOLVERS {
        let with_solver = |name: &str| format!("{}\n[world]\nsolver = '{solver}'", example(name));
        assert_eq!(
            shown_last(&with_solver("bricks"), ["score", "count.bricks"]),
            [1000.0, 0.0]
        );
        assert_eq!(
            shown_last(&with_solver("day-and-night"), ["count.day + count.night"]),
            [256.0]
        );
    }
    assert_eq!(shown_last(&example("gates"), ["count"]), [120.0]);
    assert_eq!(shown_last(&example("closing-in"), ["count.players"]), [1.0]);
    // In two dimensions, a slow squeeze keeps temperature × area.
    assert_close(
        shown_last(&example("piston"), ["mean(gas, kinetic) / cold"])[0],
        2.0,
        0.1,
    );
}

#[test]
fn each_firing_sees_the_mean_that_the_one_before_has_left() {
    // The speeds are 0 to 99. The slowest are taken away one by one, until the mean has reached 60.
    let text = "time.frames = 1\nworld.collisions = 'pass'
        ball = [{ name = 'a', count = 100, speed = 'i' }]
        rule = [{ on = 'condition', body = 'a', if = 'mean(a, speed) < 59.9', remove = 'body' }]";
    assert_eq!(shown_last(text, ["count"]), [79.0]);
}

#[test]
fn a_change_of_a_mean_reaches_every_item_within_a_tick() {
    let text = "time.duration = 0.1\nworld.collisions = 'pass'\nvars.last = 0
        ball = [{ name = 'a', count = 100, vars.hp = 1 }, { name = 'b', vars.hp = 0 }]
        rule = [{ on = 'time', at = [0.051, 0.052], target = 'b', add.hp = 1 },
            { name = 'r', on = 'condition', body = 'a', if = 'hp < mean(b, hp)', set.last = 'time' }]";
    let [fired, last] = shown_last(text, ["fired.r", "last"]);
    assert!(
        fired == 100.0 && (0.052..=0.0551).contains(&last),
        "{fired} {last}"
    );
}
