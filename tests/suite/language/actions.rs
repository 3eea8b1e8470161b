//! What rules do: `set` and `add`, their targets, and tables that ignore each other.

use crate::support::*;

/// They meet once, at 0.8 s.
const PAIR: &str = "vars = { tally = 0, seen = 0 }\ntime.duration = 1.5
    [[ball]]\nname = 'a'\ncount = 2\nposition = ['200 + 200 * i', 200]\nvelocity = ['100 - 200 * i', 0]\nvars.hp = { each = [10, 3] }\n";

#[test]
fn both_bodies_of_a_collision_read_before_either_writes() {
    let rules = "[[rule]]\nname = 'r'\nwith = 'a'\nset.hp = 'other.hp'\nadd.tally = 1
        [[rule]]\nwith = 'a'\nif = 'hp == 10'\nset.seen = 'hp + 100 * tally'";
    for text in under_each_solver(&format!("{PAIR}{rules}")) {
        assert_eq!(
            shown_last(&text, ["a[0].hp", "a[1].hp", "tally", "fired.r", "seen"]),
            [3.0, 10.0, 1.0, 1.0, 103.0]
        );
    }
}

#[test]
fn a_table_as_target_changes_each_member_and_spawns_once() {
    let rules = "[[ball]]\nname = 'b'\ncount = 0\nradius = 4
        [[rule]]\non = 'time'\nat = 0.1\ntarget = 'a'\nadd = { hp = 'n', tally = 1 }\nboost = 0\ngrow = 'hp'\nspawn.from = 'b'";
    for text in under_each_solver(&format!("{PAIR}{rules}")) {
        assert_eq!(
            shown_last(
                &text,
                [
                    "sum(a, hp)",
                    "sum(a, speed)",
                    "sum(a, radius)",
                    "tally",
                    "count.b"
                ]
            ),
            [16.0, 0.0, 53.0, 1.0, 1.0]
        );
    }
}

#[test]
fn a_body_takes_the_motion_that_is_set_and_the_nearest_free_spot() {
    let text = "time.duration = 2\nball = [{ name = 'a', position = [50, 50] }, { name = 'b', position = [300, 200] }]
        rule = [{ on = 'time', at = 1, body = 'a', set = { x = 'b.x - 15', y = 'b.y', vy = -50, mass = 7, spin = 90 } }]";
    for text in under_each_solver(text) {
        let found = shown_last(&text, ["a.x", "a.y", "a.mass", "a.spin", "b.x"]);
        for (found, expected) in found.into_iter().zip([260.0, 151.0, 7.0, 90.0, 300.0]) {
            assert_close(found, expected, 0.3);
        }
    }
}

#[test]
fn gravity_that_is_set_pulls_old_and_new_bodies() {
    let text = "time = { fps = 1, frames = 4 }\nball = [{ name = 'a', position = [100, 50] }, { name = 'b', position = [300, 50], start = 2 }]
        rule = [{ on = 'time', at = 1, set.gravity.y = 40 }]";
    for text in under_each_solver(text) {
        let [early, late, gravity] = shown_last(&text, ["a.y", "b.y", "gravity.y"]);
        assert_close(early, 50.0 + 20.0 * 4.0, 0.5);
        assert_close(late, 50.0 + 20.0, 0.5);
        assert_eq!(gravity, 40.0);
    }
}

#[test]
fn a_spawn_counts_by_a_formula_and_sets_each_child() {
    let rules = "[[ball]]\nname = 'b'\ncount = 0\nradius = 3\ncollisions = 'pass'\nvars = { from = 0, twice = '2 * from' }
        [[rule]]\non = 'time'\nat = 0.2\nbody = 'a'\nspawn = { from = 'b', count = 'hp', here = true, set = { from = 'n', vy = 'vx / 10' } }";
    for text in under_each_solver(&format!("{PAIR}{rules}")) {
        let [count, twice, down] = shown_last(&text, ["count.b", "sum(b, twice)", "sum(b, vy)"]);
        assert_eq!([count, twice], [13.0, 32.0]);
        assert_close(down, 70.0, 1e-6);
    }
}

#[test]
fn become_keeps_vars_and_adds_those_that_are_lacking() {
    let rules = "[[ball]]\nname = 'b'\ncount = 0\nvars = { hp = 99, rage = 'hp * 2' }\n[[rule]]\nwith = 'a'\nif = 'i == 1'\nbecome = 'b'";
    for text in under_each_solver(&format!("{PAIR}{rules}")) {
        let [hp, rage, place, age] = shown_last(&text, ["b.hp", "b.rage", "b.i", "b.age"]);
        assert_eq!([hp, rage, place], [3.0, 6.0, 1.0]);
        assert_close(age, 0.68, 0.006);
    }
}

#[test]
fn what_is_ignored_is_neither_touched_nor_hit_and_turns_solid_once_apart() {
    for (kind, shape) in [
        ("obstacle", "shape = 'rect'\nsize = 100"),
        ("ball", "radius = 50\nmass = 100"),
    ] {
        let text = format!("time.duration = 3\n[[ball]]\nname = 'a'\nposition = [100, 200]\nvelocity = [400, 0]\nignores = 'ghost'
            [[{kind}]]\nname = 'ghost'\nposition = [300, 200]\n{shape}\n[[{kind}]]\nname = 'solid'\ncount = 0
            [[rule]]\non = 'time'\nat = 0.5\ntarget = 'ghost'\nbecome = 'solid'");
        for text in under_each_solver(&text) {
            let hits = events(&text, "hit");
            assert_eq!(hits[0].other, "right", "{text}");
            assert_close(hits[1].time, 1.2 + 210.0 / 400.0, 0.011);
        }
    }
}

#[test]
fn a_running_total_equals_a_fresh_sum_through_births_changes_and_removals() {
    let text = "vars.zero = 0\nball = [{ name = 'a', count = 900, rate = 200, lifetime = 0.3, radius = 8, speed = 400, vars.hp = 'i % 7' }]
        rule = [{ add = { hp = 1, zero = 0 } }]";
    // Reading a var of the scene makes the second of each pair go through the table.
    for row in shown(
        text,
        [
            "sum(a, hp)",
            "sum(a, hp + zero)",
            "highest(a, hp)",
            "highest(a, hp + zero)",
        ],
    ) {
        assert_eq!([row[0], row[2]], [row[1], row[3]]);
    }
}

#[test]
fn a_target_may_be_one_item_of_a_table() {
    let text = "time.frames = 2\nvars.last = 2\nball = [{ name = 'beads', count = 3, vars.hp = 0 }]
        rule = [{ on = 'time', at = 0, target = 'beads[0]', add.hp = 1 },
            { on = 'time', at = 0, target = 'beads[last]', if = 'hp == 0', add.hp = 5 }]";
    assert_eq!(
        shown_last(text, ["beads[0].hp", "beads[1].hp", "beads[2].hp"]),
        [1.0, 0.0, 5.0]
    );
    Folder::with(text)
        .run("check a.toml --set vars.last=3")
        .expect(2, &["no item 3"]);
}

#[test]
fn one_item_is_a_target_though_no_formula_names_it() {
    let text = "time.duration = 1\nball = [{ name = 'a', count = 3 }]
        rule = [{ on = 'time', at = [0.2, 0.4], target = 'a[1]', remove = 'target' }]";
    assert_eq!(shown_last(text, ["count", "sum(a, i)"]), [2.0, 2.0]);
}
