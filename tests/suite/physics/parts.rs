//! Bodies that are fixed to an owner.

use crate::support::*;

#[test]
fn a_solid_part_and_its_owner_are_one_rigid_body() {
    // Two discs 100 px apart take a blow of J on one of them: the whole has M = 2 and I = 2 × (50² + 20²/2).
    let text = "time = { fps = 10, frames = 4 }
        ball = [{ name = 'a', position = [250, 200] }, { name = 'b', owner = 'a', position = [100, 0] },
            { name = 'shot', position = [350, 100], velocity = [0, 300] }]";
    let blow = 2.0 * 300.0 / (1.0 + 0.5 + 2500.0 / 5400.0);
    let [shot, spin, own_spin, apart, kinetic] = shown_last(
        text,
        [
            "shot.vy",
            "a.spin",
            "b.spin",
            "hypot(a.x - b.x, a.y - b.y)",
            "kinetic",
        ],
    );
    assert_close(shot, 300.0 - blow, 1e-3);
    assert_close(spin.to_radians(), blow * 50.0 / 5400.0, 1e-3);
    assert_close(own_spin, spin, 1e-3);
    assert_close(apart, 100.0, 1e-3);
    assert_close(kinetic / 45_000.0, 1.0, 1e-4);
}

const FIGHTERS: &str =
    "time.duration = 4\nball = [{ name = 'a', count = 3, radius = 30, speed = 300, spin = 400 }]\n";
const SWORDS: &str = "block = [{ name = 'swords', owner = 'a', size = [70, 6], position = [60, 0], collisions = 'pass' }]\n";

#[test]
fn a_part_that_passes_changes_no_motion() {
    let owners = |text: &str| shown_last(text, ["a[0].x", "a[1].y", "a[2].angle", "count"]);
    let unarmed = owners(&format!("world.solver = 'rigid'\n{FIGHTERS}"));
    let armed = format!("{FIGHTERS}{SWORDS}");
    for (found, expected) in owners(&armed).into_iter().zip(unarmed) {
        assert_close(found, expected, 1e-3);
    }
    let [count, id, off] = shown_last(
        &armed,
        [
            "count.swords",
            "swords[1].id",
            "swords[1].x - a[1].x - 60 * cos(a[1].angle)",
        ],
    );
    assert_eq!([count, id], [3.0, 4.0]);
    assert_close(off, 0.0, 1e-6);
}

#[test]
fn a_part_that_passes_misses_no_contact_however_fast_it_sweeps() {
    let text = "time = { fps = 1, frames = 2 }
        ball = [{ name = 'a', position = [300, 200], spin = 180000, vars.score = 0 }, { name = 'peg', radius = 1, position = [300, 320], vars.hp = 1000 }]
        block = [{ name = 'swords', owner = 'a', size = [120, 1], position = [80, 0], collisions = 'pass' }]
        rule = [{ body = 'swords', with = 'peg', target = 'other', add.hp = -1 }, { body = 'swords', with = 'peg', target = 'owner', add.score = 2 }]";
    assert_eq!(
        shown_last(text, ["peg.hp", "a.score", "swords.owner.score"]),
        [500.0, 1000.0, 1000.0]
    );
}

#[test]
fn a_part_comes_and_goes_with_its_owner_and_can_go_alone() {
    let text = "time = { fps = 1, frames = 5 }\nball = [{ name = 'a', count = 2, start = 0.5, lifetime = 3 }]
        body = [{ name = 'horns', owner = 'a', shape = 'star', radius = 8, position = [25, 0] }]
        rule = [{ on = 'time', at = 1.5, target = 'horns[0]', remove = 'target' }, { on = 'time', at = 1.5, target = 'horns[1]', set.radius = 12 }]";
    let rows = shown(text, ["count", "count.horns", "highest(horns, radius)"]);
    assert_eq!(
        rows,
        [
            [0.0; 3],
            [2.0, 2.0, 8.0],
            [2.0, 1.0, 12.0],
            [2.0, 1.0, 12.0],
            [0.0; 3]
        ]
    );
}

#[test]
fn what_a_part_cannot_have_is_refused() {
    for (more, message) in [
        (
            "block = [{ owner = 'a', speed = 5 }]",
            "`speed` does not apply to a part",
        ),
        ("block = [{ owner = 'nobody' }]", "nobody"),
        (
            "block = [{ name = 'b', owner = 'a' }]\nrule = [{ body = 'b', set.angle = 9 }]",
            "that its owner gives it",
        ),
        (
            "rule = [{ body = 'a', target = 'owner', grow = 1 }]",
            "has no owner",
        ),
    ] {
        Folder::with(&format!("{FIGHTERS}{more}"))
            .run("check a.toml")
            .expect(2, &[message]);
    }
}
