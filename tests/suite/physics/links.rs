//! When links begin and end, how they look, and what is said of one that cannot be met.

use crate::support::*;

#[test]
fn a_link_begins_with_its_second_body_and_ends_with_either() {
    let written = "world.gravity = 200\ntime = { fps = 10, duration = 3 }\nlink = [{ from = 'hooks', to = 'bobs' }]
        [[ball]]\nname = 'hooks'\ncount = 2\nposition = ['100 + 200 * i', 50]\nfixed = true\nlifetime = '2 + 9 * i'
        [[ball]]\nname = 'bobs'\ncount = 2\nposition = ['100 + 200 * i', 150]\nstart = 0.31\nrate = 3";
    for text in under_exact_and_rigid(written) {
        let rows = shown(&text, ["bobs[0].y", "bobs[1].y"]);
        assert_close(rows[19][0], 150.0, 0.01);
        assert_close(rows[29][0], 150.0 + 100.0 * 0.9 * 0.9, 0.01);
        assert_close(rows[29][1], 150.0, 0.01);
    }
}

#[test]
fn spawned_bodies_get_links_while_the_dead_are_cleared_away() {
    let written = "world.gravity = 500\nworld.collisions = 'pass'\ntime.duration = 2\nrule = [{ on = 'time', every = 0.002, spawn.from = 'bobs' }]
        ball = [{ name = 'hub', position = [200, 100], fixed = true }, { name = 'bobs', count = 0, position = [300, 100], lifetime = 0.05, velocity = [0, 400] }]
        link = [{ from = 'hub[0]', to = 'bobs' }]";
    for text in under_exact_and_rigid(written) {
        let rows = shown(
            &text,
            [
                "highest(bobs, abs(hypot(x - 200, y - 100) - 100))",
                "highest(bobs, i)",
            ],
        );
        assert!(rows.iter().all(|row| row[0] < 0.1));
        assert!(rows[rows.len() - 1][1] > 900.0);
    }
}

#[test]
fn a_link_snaps_at_its_force() {
    for kind in [
        "rod",
        "rope",
        "spring', stiffness = 1e4, length = 99.9, color = 'red",
    ] {
        for (breaks, holds) in [(1020, true), (980, false)] {
            let written = format!(
                "world.gravity = 500\ntime.duration = 0.5\nball = [{{ name = 'bob', mass = 2, position = [200, 150] }}]
                link = [{{ from = [200, 50], to = 'bob', breaks = {breaks}, kind = '{kind}' }}]"
            );
            for text in under_exact_and_rigid(&written) {
                assert_eq!(last(&text)[0].position()[1] < 151.0, holds, "{text}");
            }
        }
    }
}

#[test]
fn a_blow_counts_as_a_force_that_lasts_five_milliseconds() {
    // The rope has to take an impulse of 2 × 300.
    for (breaks, speed) in [(125_000, -300.0), (115_000, 300.0)] {
        let written = format!(
            "time.duration = 0.4\nball = [{{ name = 'bob', position = [100, 200], velocity = [300, 0] }}]
            link = [{{ kind = 'rope', from = [50, 200], to = 'bob', length = 111, breaks = {breaks} }}]"
        );
        for text in under_exact_and_rigid(&written) {
            assert_close(last(&text)[0].velocity()[0], speed, 0.5);
        }
    }
}

#[test]
fn rules_push_and_move_linked_bodies_as_far_as_their_rods_allow() {
    let written = "time = { fps = 10, duration = 2 }\nlink = [{ from = 'hook', to = 'bob' }]
        ball = [{ name = 'hook', position = [200, 100], fixed = true }, { name = 'bob', position = [200, 200] }]
        rule = [{ on = 'time', at = 0.5, target = 'hook', set.y = 150 }, { on = 'time', at = 1, target = 'bob', set.vx = 60 }]";
    for text in under_exact_and_rigid(written) {
        let rows = shown(
            &text,
            ["bob.y", "bob.speed", "hypot(bob.x - 200, bob.y - 150)"],
        );
        assert_close(rows[9][0], 250.0, 1e-6);
        assert_close(rows[19][1], 60.0, 0.01);
        assert_close(rows[19][2], 100.0, 0.01);
    }
}

#[test]
fn a_braced_square_and_a_chain_of_touching_beads_come_to_rest() {
    let square = "ball = [{ name = 'a', count = 4, radius = 9, layout = 'grid', spacing = 80, layout_angle = 20 }]
        link = [{ chain = 'a' }, { from = 'a[0]', to = 'a[2]' }, { from = 'a[1]', to = 'a[3]' }, { from = 'a[0]', to = 'a[3]', length = 113.14 }]";
    let beads = "ball = [{ name = 'a', count = 6, radius = 10, position = ['100 + 20 * i', 300] }]\nlink = [{ chain = 'a' }]";
    for bodies in [square, beads] {
        let written =
            format!("world.gravity = 900\nworld.restitution = 0.3\ntime.duration = 4\n{bodies}");
        for text in under_exact_and_rigid(&written) {
            let all = states(&text);
            let [first, end] = [&all[0], &all[all.len() - 1]].map(|state| state.bodies());
            assert_close(
                distance(end[0].position(), end[1].position()),
                distance(first[0].position(), first[1].position()),
                0.05,
            );
            assert!(
                end.iter().all(|ball| ball.velocity()[1].abs() < 3.0)
                    && worst_poke(end, [400.0, 400.0]) < 0.2,
                "{text}"
            );
        }
    }
}

#[test]
fn looking_at_linked_bodies_does_not_change_their_motion() {
    let written = "world.gravity = 900\nball = [{ name = 'a', count = 6, speed = 300 }]\nforce = [{ acceleration = ['vy', '-vx'], attraction = 1e5 }]
        link = [{ kind = 'rope', chain = 'a', breaks = 1e5 }, { kind = 'spring', from = [200, 0], to = 'a[2]', damping = 1 }]\n";
    for text in under_exact_and_rigid(written) {
        let end = |more: &str| format!("{:?}", last(&format!("{text}{more}")));
        let watched = "time = { fps = 173, frames = 347 }\ntext = [{ text = '{hits} {energy}' }]";
        assert_eq!(end("time = { fps = 1, frames = 3 }"), end(watched));
    }
}

#[test]
fn a_rod_is_a_line_a_slack_rope_sags_and_a_spring_is_a_coil() {
    let picture = |link: &str| {
        first_frame(&format!(
            "ball = [{{ name = 'a', position = [300, 100], color = 'transparent' }}]\nlink = [{{ from = [100, 100], to = 'a', color = 'black', {link} }}]"
        ))
    };
    let rod = picture("thickness = '2 + 2'");
    assert_close(ink(&rod), 200.0 * 4.0 + 12.6, 3.0);
    assert_close(distance(centre_of_ink(&rod), [200.0, 100.0]), 0.0, 0.05);
    let rope = picture("kind = 'rope', length = 300");
    assert_close(ink(&rope), 300.0 * 2.0, 15.0);
    assert!(centre_of_ink(&rope)[1] > 150.0);
    assert!(ink(&picture("kind = 'spring'")) > 800.0);
    assert_eq!(ink(&picture("thickness = 0")), 0.0);
}

#[test]
fn parts_of_a_clip_with_links_and_a_camera_equal_the_whole() {
    let folder = Folder::with(
        "canvas = { width = 200, height = 200, clear = 0.4 }\ntime.frames = 45\nworld.gravity = 900\ncamera.position = ['a[2].x', 100]
        ball = [{ name = 'a', count = 3, radius = 6, position = ['120 + 25 * i', 60] }]
        link = [{ kind = 'spring', from = [100, 60], to = 'a[0]' }, { kind = 'rope', chain = 'a', color = { by = 'speed', max = 300 } }]",
    );
    assert_parts_equal_the_whole(&folder, "--scale 0.5", "30-40");
    folder
        .run("find a.toml --seeds 0-1 --maximize energy")
        .expect(0, &[]);
}

#[test]
fn a_link_that_cannot_be_met_is_named_with_what_to_change() {
    let balls = "ball = [{ name = 'a', count = 3, position = ['100 + 100 * i', 200] }, { name = 'b', position = [50, 50] }]\n";
    for (links, code, wanted) in [
        (
            "{ from = [100, 20], to = 'a[0]', length = 100 }",
            0,
            "`link.0`, from [100, 20] to body 0, is 100 px long, but its ends are 180 px apart",
        ),
        (
            "{ from = [0, 200], to = 'a[1]', length = 150 }, { from = [400, 200], to = 'a[1]', length = 150 }",
            2,
            "are 100 px out",
        ),
        (
            "{ chain = 'a' }, { from = 'a[0]', to = 'a[2]', length = 260 }",
            2,
            "cannot be met",
        ),
        (
            "{ kind = 'spring', from = [100, 20], to = 'a[0]', stiffness = 1e9, to_at = [900, 0] }",
            2,
            "write `precision = ",
        ),
        (
            "{ kind = 'spring', from = [100, 20], to = 'a[0]', damping = 1e9 }",
            2,
            "lower `damping`",
        ),
        ("{ from = [100, 200], to = 'a[0]' }", 2, "has no length"),
        (
            "{ from = [0, 0], to = 'a', length = '100 - 60 * i' }",
            2,
            "makes it -20",
        ),
        ("{ from = [0, 0], to = 'a[3]' }", 2, "no body 3"),
        ("{ from = [0, 0], to = 'a[i]' }", 2, "is not one body"),
        ("{ from = [0, 0], to = [9, 9] }", 2, "two fixed points"),
        ("{ from = 'a', to = 'a' }", 2, "write `chain`"),
        ("{ from = 'a', to = 'b' }", 0, "some get no link"),
        (
            "{ from = [9, 0], to = 'a', length = '99 + time' }",
            0,
            "worked out only once",
        ),
        ("{ to = 'a' }", 2, "needs `from` and `to`"),
        (
            "{ chain = 'a', stiffness = 5 }",
            0,
            "`stiffness` has no effect",
        ),
    ] {
        Folder::with(&format!("{balls}link = [{links}]"))
            .run("check a.toml")
            .expect(code, &[wanted]);
    }
    let stiff = format!(
        "{balls}time.duration = 1\nlink = [{{ kind = 'spring', from = [100, 20], to = 'a[0]', stiffness = 1e8, length = 179 }}]"
    );
    assert!(
        shown(&stiff, ["a[0].y"])
            .iter()
            .all(|row| (197.99..200.01).contains(&row[0]))
    );
}

#[test]
fn a_pendulum_and_a_fixed_ball_grow_where_they_are() {
    let text = "world.gravity = 900\ntime.duration = 5\nlink = [{ from = [200, 50], to = 'bob' }]\nrule = [{ grow = 2 }]
        ball = [{ name = 'bob', position = [350, 50] }, { name = 'post', position = [170, 205], fixed = true }]";
    let rows = shown(
        text,
        [
            "hypot(bob.x - 200, bob.y - 50)",
            "hypot(bob.x - 170, bob.y - 205) - bob.radius - post.radius",
            "post.x",
            "post.radius - 2 * hits",
        ],
    );
    for &[length, gap, x, _] in &rows {
        assert_close(length, 150.0, 1e-4);
        assert!(gap > -1e-6 && x == 170.0);
    }
    assert_eq!(rows[rows.len() - 1][3], 20.0);
    assert!(last(text)[0].radius() >= 26.0);
}

#[test]
fn a_row_of_ropes_catches_a_heavy_ball() {
    for restitution in [0.0, 0.2, 1.0] {
        let written = format!(
            "world.gravity = 980\nworld.restitution = {restitution}\ntime.duration = 1.5
            ball = [{{ name = 'net', count = 20, radius = 4, position = ['105 + 10 * i', 150] }}, {{ name = 'ball', position = [200, 50] }}]
            link = [{{ kind = 'rope', chain = 'net', length = 11 }}, {{ from = [95, 150], to = 'net[0]' }}, {{ from = [305, 150], to = 'net[19]' }}]"
        );
        for text in under_exact_and_rigid(&written) {
            let rows = shown(
                &text,
                [
                    "energy",
                    "ball.y",
                    "highest(net, if(i < 19, hypot(x - net[i + 1].x, y - net[i + 1].y), 0))",
                ],
            );
            let longest = if text.contains("exact") { 11.01 } else { 12.1 };
            for row in &rows {
                assert!(
                    row[0] < 1.01 * rows[0][0] && row[1] < 200.0 && row[2] < longest,
                    "{text}\n{row:?}"
                );
            }
        }
    }
}

#[test]
fn a_heavy_bead_does_not_stretch_a_chain() {
    let text = "world = { solver = 'rigid', gravity = 980 }\ntime.duration = 0.7
        link = [{ from = [290, 50], to = 'beads[0]' }, { chain = 'beads' }]
        [[ball]]\nname = 'beads'\ncount = 10\nradius = 4\nrestitution = 0
        mass = 'if(i == 9, 1000, 1)'\nposition = ['310 + 20 * i', 50]";
    let longest = "highest(beads, if(i < 9, hypot(x - beads[i + 1].x, y - beads[i + 1].y), 0))";
    assert!(shown(text, [longest]).iter().all(|row| row[0] < 20.01));
}
