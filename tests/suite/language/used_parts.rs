//! `[[use]]`.

use crate::support::*;

fn with_part(scene: &str, part: &str) -> Folder {
    let folder = Folder::with(scene);
    folder.write("p.toml", part);
    folder
}

fn last_numbers(folder: &Folder, formulas: &[&str]) -> Vec<f64> {
    shown_cells(folder, formulas)
        .pop()
        .unwrap()
        .iter()
        .map(|cell| cell.parse().unwrap())
        .collect()
}

/// It has every kind of key that a place or a direction can be written in.
const MACHINE: &str = "canvas = { width = 300, height = 200 }\ntime.duration = 1\nwalls.open = true\nvars = { seen = 0, side = 0 }
    ball = [{ name = 'a', radius = 8, position = [40, 'height / 2'], speed = 200, direction = 10, acceleration = [0, 30] },
        { name = 'bob', radius = 6, position = [260, 40], velocity = [0, 50], collisions = 'pass' },
        { name = 'rack', count = 3, radius = 3, layout = 'triangle', collisions = 'pass' },
        { name = 'row', count = 2, radius = 3, position = [{ from = 20, by = 9 }, { each = [20, 30] }], collisions = 'pass' }]
    block = [{ name = 'b', size = [20, 6], position = [60, 170], angle = '20 + i', spin = 30, velocity = [5, 0] }]
    obstacle = [{ name = 'wall', shape = 'line', points = [[200, 60], [170, 190]] },
        { name = 'cart', shape = 'rect', size = [20, 8], angle = { keys = [[0, 0], [1, 40]] }, position = { keys = [[0, [100, 20]], [1, [140, 30]]] } },
        { name = 'pegs', shape = 'disc', radius = 3, count = 2, layout = 'grid', spacing = 30, position = ['230 + 20 * time', 170] }]
    link = [{ kind = 'spring', from = [230, 40], to = 'bob', stiffness = 20 }]
    force = [{ body = 'bob', acceleration = ['(250 - x) * 3', '-vy'] }]
    rule = [{ body = 'a', with = 'wall', set = { seen = 'contact.y + vx_before', side = 'contact.nx' } },
        { on = 'time', at = 0.5, body = 'b', set = { x = 'x + 10', y = 160, angle = 5 }, add.vx = 20 }]
    draw = [{ for = 'a', shape = 'arrow', points = [[0, 0], ['vx / 5', 'vy / 5']] }, { shape = 'rect', size = [30, 8], position = [150, 'a.y'] }]"
;

#[test]
fn a_part_that_is_moved_and_turned_does_what_it_does_alone() {
    let part = MACHINE.replace("'wall'", "'fence'");
    let items = ["a", "bob", "rack[2]", "row[1]", "b", "cart", "pegs[1]"];
    let ask = |prefix: &str| -> Vec<String> {
        let of_items = items
            .iter()
            .flat_map(|item| ["x", "y", "angle"].map(|value| format!("{prefix}{item}.{value}")));
        of_items
            .chain([format!("{prefix}seen"), format!("{prefix}side")])
            .collect()
    };
    let numbers = |folder: &Folder, prefix: &str| {
        last_numbers(
            folder,
            &Vec::from_iter(ask(prefix).iter().map(String::as_str)),
        )
    };
    let alone = numbers(&Folder::with(&part), "");
    assert!(alone[21] > 100.0);
    for angle in [0.0, 90.0, -37.0_f64] {
        let folder = with_part(
            &format!(
                "canvas = {{ width = 900, height = 900 }}\ntime.duration = 1\nuse = [{{ file = 'p.toml', name = 'p', position = [400, 500], angle = {angle} }}]"
            ),
            &part,
        );
        let used = numbers(&folder, "p.");
        let (sin, cos) = libm::sincos(angle.to_radians());
        for (used, alone) in used.chunks_exact(3).zip(alone.chunks_exact(3)) {
            let (x, y) = (alone[0] - 150.0, alone[1] - 100.0);
            assert_close(used[0], 400.0 + x * cos - y * sin, 1e-3);
            assert_close(used[1], 500.0 + x * sin + y * cos, 1e-3);
            assert_close(used[2], alone[2] + angle, 1e-3);
        }
        assert_close(used[21], alone[21], 1e-3);
        assert_close(used[22], alone[22], 1e-6);
    }
    let folder = with_part(
        "canvas = { width = 200, height = 300 }\ntime.duration = 1\nwalls.open = true\nuse = [{ file = 'p.toml', position = [100, 150], angle = 90 }]",
        &part,
    );
    folder.ok("render a.toml p.toml --frames last -o {scene}.png");
    let (used, alone) = (
        folder.png("a.png"),
        image::imageops::rotate90(&folder.png("p.png")),
    );
    assert!(worst_difference(&used, &alone) < 100 && ink(&used) > 1000.0);
}

const LANE: &str = "canvas = { width = 600, height = 60 }\nvars = { pace = 100, laps = 0, who = \"'x'\" }
    ball = [{ name = 'runner', radius = 9, position = [30, 30], velocity = ['pace * boost', 0], vars.luck = 'random(0, 1)' }]
    obstacle = [{ name = 'gate', shape = 'rect', size = [2, 40], position = [200, 30], collisions = 'pass' }]
    rule = [{ name = 'through', body = 'runner', with = 'gate', add = { laps = 1, total = 1 } }]";

#[test]
fn each_copy_has_its_own_names_and_the_scene_reaches_one_or_all() {
    let folder = with_part("time.duration = 1\nvars = { boost = 2, total = 0, seen = 0, pace = 1 }
        use = [{ file = 'p.toml', name = 'lanes', data = 't.csv', position = [300, '100 * n'], vars = { pace = 'data.pace * pace', who = 'data.name' } }]
        rule = [{ body = 'lanes.runner', with = 'lanes.gate', add.seen = 1 }, { on = 'time', at = 0.9, add.'lanes[0].laps' = 10 },
            { on = 'condition', body = 'lanes.runner', if = 'x > 400', remove = 'target' }]", LANE);
    folder.write("t.csv", "name,pace\nAnn,20\nBo,100\nCy,250\n");
    let asked = [
        "lanes[0].laps",
        "lanes[1].laps",
        "total",
        "seen",
        "count.lanes.runner",
        "hits.lanes.gate",
        "fired.lanes[2].through",
        "highest(lanes.runner, y)",
        "lanes[total - 1].runner.y",
        "count.lanes[total].runner",
    ];
    assert_eq!(
        last_numbers(&folder, &asked),
        [10.0, 1.0, 2.0, 2.0, 2.0, 2.0, 1.0, 200.0, 200.0, 0.0]
    );
    assert_eq!(
        shown_cells(
            &folder,
            &[
                "lanes[2].who",
                "lanes[0].runner.luck != lanes[1].runner.luck"
            ]
        )[0],
        ["Cy", "1"]
    );
}

#[test]
fn parts_nest_and_leave_the_scenes_random_values_alone() {
    let own = "time.frames = 1\nball = [{ name = 'own', vars.luck = 'random(0, 1)' }]";
    let folder = with_part(
        &format!(
            "{own}\nuse = [{{ file = 'p.toml', name = 'rows', count = 2, position = [300, '100 * n'], angle = '180 * i' }}]"
        ),
        "use = [{ file = 'deep/q.toml', name = 'pins', count = 3, position = ['100 * n', 200] }]",
    );
    folder.write(
        "deep/q.toml",
        "canvas = { width = 30, height = 30 }\nball = [{ name = 'pin', radius = 2 }]",
    );
    let found = last_numbers(
        &folder,
        &[
            "own.luck",
            "count.rows.pins.pin",
            "count.rows[1].pins.pin",
            "rows[1].pins[0].pin.x",
            "rows[1].pins[0].pin.y",
        ],
    );
    assert_eq!(found[..3], [shown_last(own, ["own.luck"])[0], 6.0, 3.0]);
    assert_close(found[3], 500.0, 15.0);
    assert_close(found[4], 200.0, 15.0);
}

#[test]
fn a_part_in_units_has_its_own_origin() {
    let folder = with_part(
        "units.width = 12\ntime.frames = 1\nuse = [{ file = 'p.toml', name = 'p', position = [6, 4], angle = 90 }]",
        "units = { width = 3, origin = 'center' }\nvars.reach = 'width / 3'\nball = [{ name = 'a', radius = 0.1, position = ['reach', 0], vars.own = 'x' }]",
    );
    for (found, expected) in last_numbers(&folder, &["p.a.x", "p.a.y", "p.a.own"])
        .into_iter()
        .zip([6.0, 5.0, 1.0])
    {
        assert_close(found, expected, 1e-9);
    }
}

#[test]
fn a_wrong_use_is_refused_once() {
    for (scene, part, wanted) in [
        (
            "use = [{ file = 'p.toml', vars.gap = 1 }]",
            "vars.gaps = 2",
            "did you mean `gaps`?",
        ),
        (
            "use = [{ file = 'p.toml', count = 300 }]",
            "\nball = [{ radius = 1, sped = 1 }]",
            "p.toml:2",
        ),
        (
            "use = [{ file = 'p.toml' }]",
            "use = [{ file = 'a.toml' }]",
            "in a circle",
        ),
        (
            "use = [{ file = 'p.toml', count = 9000 }]",
            "use = [{ file = 'q.toml', count = 9000 }]",
            "too many parts",
        ),
        (
            "use = [{ file = 'p.toml' }]",
            "units.width = 1",
            "different units",
        ),
        (
            "use = [{ file = 'p.toml', position = ['time', 0] }]",
            "",
            "placed once",
        ),
        (
            "use = [{ file = 'p.toml', name = 'p', count = 2 }]\nlink = [{ chain = 'p.a' }]",
            "ball = [{ name = 'a', count = 2 }]",
            "as in `p[0].a`",
        ),
        (
            "use = [{ file = 'p.toml', name = 'p' }]\ntext = [{ text = '{p.gpa}' }]",
            "vars.gap2 = 1",
            "no var or table of a part",
        ),
        (
            "use = [{ file = 'p.toml', angle = 9 }]",
            "ball = [{}]\nrule = [{ set.x = 1 }]",
            "`y` must be set too",
        ),
    ] {
        let folder = with_part(scene, part);
        folder.write("q.toml", "");
        assert_eq!(
            folder
                .run("check a.toml")
                .expect(2, &[wanted])
                .err
                .matches("error")
                .count(),
            1,
            "{wanted}"
        );
    }
}

#[test]
fn a_rule_of_a_part_is_unheard_only_if_no_copy_fires_it() {
    let folder = with_part(
        "time.duration = 1\nball = [{ position = [200, 100], velocity = [-300, 0] }]
        use = [{ file = 'p.toml', name = 'p', count = 2, position = [100, '100 + 200 * i'] }]",
        "obstacle = [{ name = 'pad', shape = 'disc', radius = 20 }]\nrule = [{ with = 'pad', play = 'C4' }]",
    );
    assert_eq!(folder.ok("render a.toml -o a.wav").err, "");
    let still = folder.ok("render a.toml -o a.wav --set ball.0.velocity=[0,0]");
    assert_eq!(
        still.err.matches("`rule.0` of p.toml never fires").count(),
        1
    );
    folder
        .run("trace a.toml --show p[2].pad.x")
        .expect(2, &["from 0 to 1"]);
}
