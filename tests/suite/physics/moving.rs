//! Keyframes, and obstacles that slide, shrink and open.

use std::f64::consts::PI;

use crate::support::*;

const DISC: &str =
    "time = { fps = 8, duration = 6 }\n[[obstacle]]\nname = 'o'\nshape = 'disc'\nradius = 10\n";

#[test]
fn keyframes_follow_their_curves_and_hold_their_ends() {
    type Curve = fn(f64) -> f64;
    let cases: [(&str, Curve); 5] = [
        ("", |t| t.min(1.0)),
        (", ease = 'in'", |t| 1.0 - (t.min(1.0) * PI / 2.0).cos()),
        (", ease = 'out'", |t| (t.min(1.0) * PI / 2.0).sin()),
        (", ease = 'in-out'", |t| {
            (1.0 - (t.min(1.0) * PI).cos()) / 2.0
        }),
        (", repeat = 'mirror'", |t| 1.0 - (t % 2.0 - 1.0).abs()),
    ];
    for (keys, curve) in cases {
        let text =
            format!("{DISC}position = {{ keys = [[1, [100, 50]], ['1 + 2', [300, 90]]]{keys} }}");
        for [time, x, y] in shown(&text, ["time", "o.x", "o.y"]) {
            let done = curve((time - 1.0).max(0.0) / 2.0);
            assert_close(x, 100.0 + 200.0 * done, 1e-9);
            assert_close(y, 50.0 + 40.0 * done, 1e-9);
        }
    }
}

#[test]
fn an_obstacle_cannot_jump() {
    for keys in [
        "[[0, 0], [1, 9]], ease = 'step'",
        "[[0, 0], [1, 9]], repeat = 'loop'",
        "[[1, 0], [1, 9]]",
    ] {
        Folder::with(&format!("{DISC}angle = {{ keys = {keys} }}"))
            .run("check a.toml")
            .expect(2, &["cannot jump"]);
    }
}

#[test]
fn a_wall_that_moves_at_u_sends_v_back_as_2u_minus_v_at_the_true_time() {
    // Each has its left face at x = 500 + u t.
    let walls = |u: f64| {
        let sliding = |x: f64| {
            format!(
                "position = {{ keys = [[0, [{x}, 200]], [2, [{}, 200]]] }}",
                x + 2.0 * u
            )
        };
        [
            format!("shape = 'rect'\nsize = [40, 900]\n{}", sliding(520.0)),
            format!(
                "shape = 'line'\npoints = [[0, -400], [0, 400]]\n{}",
                sliding(502.0)
            ),
            format!(
                "shape = 'disc'\nposition = [700, 200]\nradius = {{ keys = [[0, 200], [2, {}]] }}",
                200.0 - 2.0 * u
            ),
            format!(
                "shape = 'rect'\nposition = [700, 200]\nsize = {{ keys = [[0, [400, 900]], [2, [{}, 900]]] }}",
                400.0 - 4.0 * u
            ),
        ]
    };
    for (u, v) in [(-60.0, 170.0), (35.0, 300.0), (-90.0, 0.0)] {
        for wall in walls(u) {
            let text = format!(
                "time.duration = 1.5\nwalls.open = true\nball = [{{ position = [400, 200], radius = 10, velocity = [{v}, 0] }}]\n[[obstacle]]\n{wall}"
            );
            let [exact, rigid, grains] = under_each_solver(&text);
            assert_close(events(&exact, "hit")[0].time, 90.0 / (v - u), 1e-9);
            assert_close(last(&exact)[0].velocity()[0], 2.0 * u - v, 1e-9);
            assert_close(last(&rigid)[0].velocity()[0], 2.0 * u - v, 0.5);
            assert_close(last(&grains)[0].velocity()[0], 2.0 * u - v, 0.5);
        }
    }
}

#[test]
fn a_slowly_closing_piston_keeps_speed_times_length() {
    let text = "time = { duration = 61, fps = 2 }\nball = [{ name = 'a', position = [50, 200], radius = 5, velocity = [1000, 0] }]
        [[obstacle]]\nname = 'o'\nshape = 'rect'\nsize = [400, 900]\nposition = { keys = [[0, [710, 200]], [60, [410, 200]]] }";
    for text in under_each_solver(text) {
        let rows = shown(&text, ["a.speed * (o.x - 210)"]);
        // A step of the rigid solver is lost at each bounce, so it meets the piston less often.
        let tolerance = if text.contains("exact") { 0.01 } else { 0.06 };
        for [product] in rows {
            assert_close(product / 500_000.0, 1.0, tolerance);
        }
    }
}

#[test]
fn nothing_leaks_from_a_shape_that_shrinks_and_travels() {
    let radius = "radius = { keys = [[0, 180], [3, 45]], ease = 'in-out' }";
    let shapes = [
        format!("shape = 'ring'\n{radius}"),
        format!(
            "shape = 'ring'\n{radius}\nposition = {{ keys = [[0, [280, 200]], [0.5, [320, 200]]], repeat = 'mirror' }}"
        ),
        format!("shape = 'polygon'\nsides = 5\nspin = 100\n{radius}"),
        "shape = 'ellipse'\nsize = { keys = [[0, [360, 200]], [3, [60, 90]]] }".to_owned(),
    ];
    for shape in shapes {
        for speed in [200, 20_000] {
            let text = format!("time.duration = 4\nworld.max_speed = 40000
                ball = [{{ name = 'a', count = 3, radius = 4, speed = {speed}, inside = 'o' }}]\n[[obstacle]]\nname = 'o'\nthickness = 1\n{shape}");
            for text in under_each_solver(&text) {
                for [outside] in shown(&text, ["highest(a, hypot(x - o.x, y - o.y) - o.radius)"]) {
                    assert!(outside < 0.0, "{text}");
                }
            }
        }
    }
}

#[test]
fn a_gap_that_opens_lets_a_ball_out_only_then() {
    let text = "ball = [{ position = [300, 200], radius = 5, velocity = [400, 0] }]
        obstacle = [{ shape = 'ring', radius = 100, gap = { keys = [[2, 0], [2.1, 60]] } }]";
    for text in under_each_solver(text) {
        assert!(
            (2.0..3.0).contains(&events(&text, "exit")[0].time),
            "{text}"
        );
    }
}

#[test]
fn adds_overlap_on_top_of_keyframes_and_a_set_cancels_them() {
    let text = format!(
        "{DISC}position = {{ keys = [[0, [100, 50]], [8, [180, 50]]] }}
        [[rule]]\non = 'time'\nat = [1, 1.5]\ntarget = 'o'\nadd = {{ x = 40, radius = 8 }}\nover = 1
        [[rule]]\non = 'time'\nat = 2\ntarget = 'o'\nset.radius = 12\nover = 2"
    );
    for text in under_each_solver(&text) {
        let rows = shown(&text, ["o.x", "o.radius"]);
        for (frame, x, radius) in [
            (8, 110.0, 10.0),
            (14, 157.5, 18.0),
            (24, 210.0, 17.0),
            (40, 230.0, 12.0),
        ] {
            assert_close(rows[frame][0], x, 0.5);
            assert_close(rows[frame][1], radius, 0.1);
        }
    }
}

#[test]
fn an_obstacle_that_shrinks_to_nothing_is_removed() {
    let text = format!("{DISC}[[rule]]\non = 'time'\nevery = 1\ntarget = 'o'\nadd.radius = -5");
    for text in under_each_solver(&text) {
        let rows = shown(&text, ["count.o"]);
        assert_eq!([rows[9], rows[10]], [[1.0], [0.0]]);
    }
}

#[test]
fn a_lift_carries_a_block_up_and_a_belt_carries_it_along() {
    let text = "time.duration = 4\nworld = { gravity = 900, friction = 0.8, restitution = 0 }\nblock = [{ position = [200, 320], size = 40 }]
        obstacle = [{ shape = 'rect', size = [200, 20], position = { keys = [[0.5, [200, 350]], [3, [400, 150]]], ease = 'in-out' } }]";
    assert_close(distance(last(text)[0].position(), [400.0, 120.0]), 0.0, 1.0);
}

#[test]
fn a_body_that_a_piston_pinches_is_let_through() {
    let text = "time.duration = 3\nball = [{ position = [30, 200], radius = 10, velocity = [50, 0], restitution = 0.5 }]
        obstacle = [{ shape = 'rect', size = [20, 900], position = { keys = [[0, [100, 200]], [2, [-40, 200]]] } }]";
    for text in under_each_solver(text) {
        Folder::with(&text)
            .run("trace a.toml --frames last")
            .expect(0, &["pinched body 0"]);
        assert!(worst_poke(&last(&text), [600.0, 400.0]) < 0.1);
    }
}
