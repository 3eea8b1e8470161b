//! The forces that formulas read, against statics and Newton's second law. All scenes are in SI.

use crate::support::*;

const G: f64 = 9.81;
const SI: &str = "units.width = 6\nworld.gravity = 9.81\n";

/// At every frame from `first` on, within 0.5% of the largest expected value.
fn assert_steady<const N: usize>(
    text: &str,
    first: usize,
    formulas: [&str; N],
    expected: [f64; N],
) {
    let scale = expected
        .iter()
        .fold(0.0, |most: f64, value| most.max(value.abs()));
    for (frame, row) in shown(text, formulas).iter().enumerate().skip(first) {
        for ((found, expected), formula) in row.iter().zip(expected).zip(formulas) {
            assert!(
                (found - expected).abs() <= 0.005 * scale,
                "frame {frame}: `{formula}` is {found}, not {expected}, in\n{text}"
            );
        }
    }
}

#[test]
fn a_ball_at_rest_is_held_by_its_weight_from_the_first_frame() {
    for restitution in [0.0, 1.0] {
        let text = format!(
            "{SI}time = {{ fps = 60, duration = 2 }}\nball = [{{ name = 'a', radius = 0.2, mass = 3, position = [1, 0.2], restitution = {restitution} }}]"
        );
        for text in under_each_solver(&text) {
            assert_steady(
                &text,
                0,
                ["a.weight.y", "a.normal.y", "a.normal", "a.normal.x", "a.ay"],
                [-3.0 * G, 3.0 * G, 3.0 * G, 0.0, 0.0],
            );
        }
    }
}

#[test]
fn a_ball_in_flight_has_only_its_weight_its_drag_and_the_fields() {
    let text = format!(
        "{SI}time.duration = 0.5\nball = [{{ name = 'a', radius = 0.1, mass = 2, position = [1, 2], velocity = [3, 2], drag = 0.5 }}]
        force = [{{ acceleration = [1.5, 0] }}]"
    );
    for solver in ["rigid", "grains"] {
        let text = format!("world.solver = '{solver}'\n{text}");
        let formulas = [
            "a.normal",
            "a.field.x",
            "a.drag_force.x + a.vx",
            "a.ax + a.vx / 2",
            "a.ay + a.vy / 2",
            "a.tension",
        ];
        assert_steady(&text, 0, formulas, [0.0, 3.0, 0.0, 1.5, -G, 0.0]);
    }
}

#[test]
fn a_stack_and_a_groove_carry_what_lies_on_them() {
    let stack = format!("{SI}world.restitution = 0.2\ntime.duration = 2
        ball = [{{ name = 'a', count = 3, radius = 0.2, mass = 'n', position = [1, '0.2 + 0.4 * i'] }}]");
    for text in under_each_solver(&stack) {
        assert_steady(
            &text,
            10,
            ["a[0].normal.y", "a[1].normal.y", "a[2].normal.y"],
            [G, 2.0 * G, 3.0 * G],
        );
    }
    let groove = format!("{SI}world.restitution = 0\ntime.duration = 2\nball = [{{ name = 'a', radius = 0.2, position = [3, 1.5] }}]
        obstacle = [{{ shape = 'line', points = [[2, 2], [3, 1], [4, 2.5]] }}]");
    for text in under_each_solver(&groove) {
        assert_steady(&text, 40, ["a.normal.x", "a.normal.y"], [0.0, G]);
    }
}

#[test]
fn a_ball_slides_down_a_smooth_slope_and_round_a_loop() {
    let slope = format!("{SI}world.restitution = 0\ntime.duration = 0.8\nball = [{{ name = 'a', radius = 0.1, position = ['1 + 0.12 * sin(30)', '3 + 0.12 * cos(30)'] }}]
        obstacle = [{{ shape = 'line', points = [[1, 3], ['1 + 5 * cos(30)', 0.5]] }}]");
    let cos = 0.75f64.sqrt();
    for text in under_each_solver(&slope) {
        assert_steady(
            &text,
            1,
            ["a.normal", "hypot(a.ax, a.ay)", "a.friction_force"],
            [G * cos, G / 2.0, 0.0],
        );
    }
    // N = m v² / R + m g cos θ, from the bottom of a circle of 1 m.
    let ring = format!("{SI}world.restitution = 0\ntime.duration = 1.5\nball = [{{ name = 'a', radius = 0.1, position = [3, 1], velocity = [7.5, 0] }}]
        obstacle = [{{ shape = 'ring', radius = 1.12, position = [3, 2] }}]");
    for text in under_exact_and_rigid(&ring) {
        assert_steady(
            &text,
            1,
            ["a.normal - a.speed^2 + 9.81 * (a.y - 2) + 50"],
            [50.0],
        );
    }
}

#[test]
fn a_lift_that_accelerates_presses_harder() {
    let lift = format!("{SI}world.restitution = 0\ntime.duration = 1\nball = [{{ name = 'a', radius = 0.1, mass = 70, position = [3, 0.7] }}]
        obstacle = [{{ shape = 'rect', size = [2, 0.2], position = [3, '0.5 + time^2'] }}]");
    for text in under_exact_and_rigid(&lift) {
        assert_steady(
            &text,
            2,
            ["a.normal.y", "70 * a.ay"],
            [70.0 * (G + 2.0), 140.0],
        );
    }
}

#[test]
fn a_link_tells_its_force_its_length_and_its_angle() {
    for kind in ["rod", "rope"] {
        // T = m g (3 cos θ − 2 cos θ₀), for a release at 60°.
        let pendulum = format!("{SI}time.duration = 3\nball = [{{ name = 'bob', radius = 0.1, mass = 2, position = ['3 + 2 * sin(60)', 2.5] }}]
            link = [{{ name = 'cord', kind = '{kind}', from = [3, 3.5], to = 'bob' }}]");
        for text in under_exact_and_rigid(&pendulum) {
            let formulas = [
                "cord.force + 3 * 19.62 * sin(cord.angle)",
                "bob.tension - cord.force",
                "bob.tension.x + cord.force * cos(cord.angle)",
                "cord.length",
            ];
            assert_steady(&text, 0, formulas, [-2.0 * G, 0.0, 0.0, 2.0]);
        }
    }
    let chain = format!("{SI}time.duration = 1\nball = [{{ name = 'beads', count = 4, radius = 0.05, position = [3, '3 - i / 2'] }}]
        link = [{{ name = 'top', kind = 'spring', stiffness = 100, length = '0.5 - 0.3924', from = [3, 3.5], to = 'beads[0]' }}, {{ name = 'rods', chain = 'beads' }}]");
    for text in under_exact_and_rigid(&chain) {
        let formulas = [
            "top.force",
            "rods.force",
            "rods[2].force",
            "rods[3].force",
            "beads.tension.y",
            "beads.field",
        ];
        assert_steady(&text, 0, formulas, [4.0 * G, 3.0 * G, G, 0.0, G, 0.0]);
    }
}

#[test]
fn a_rope_and_a_wall_share_a_load() {
    let text = format!("{SI}world.restitution = 0\ntime.duration = 2\nball = [{{ name = 'a', radius = 0.6, position = [0.6, 2] }}]
        link = [{{ name = 'cord', kind = 'rope', from = [0, 2.8], to = 'a' }}]");
    for text in under_exact_and_rigid(&text) {
        assert_steady(
            &text,
            2,
            ["cord.force", "a.normal.x", "a.tension.y", "a.ax"],
            [1.25 * G, 0.75 * G, G, 0.0],
        );
    }
}

#[test]
fn a_hinge_and_a_motor_are_among_the_tension() {
    let text = format!("{SI}time.duration = 1\nblock = [{{ name = 'arm', size = [1, 0.1], mass = 2, position = [1.5, 2] }}, {{ name = 'cage', size = 0.3, mass = 5, position = [4, 1] }}]
        link = [{{ name = 'axle', kind = 'hinge', from = [1, 2], to = 'arm', to_at = [-0.5, 0], motor = {{ speed = 0, force = 20 }} }},
            {{ name = 'rail', kind = 'slider', from = [4, 1], to = 'cage', direction = 90, motor = {{ speed = 5, force = 59.05 }} }}]");
    let formulas = [
        "arm.tension.y",
        "axle.force",
        "axle.motor.force",
        "cage.tension.y",
        "cage.ay",
    ];
    assert_steady(&text, 0, formulas, [2.0 * G, 2.0 * G, 20.0, 59.05, 2.0]);
}

#[test]
fn friction_holds_a_rolling_ball_back_under_each_solver_that_has_it() {
    for solver in ["rigid", "grains"] {
        let text = format!("units.width = 6\nworld = {{ gravity = [3, -9], friction = 0.5, restitution = 0, solver = '{solver}' }}\ntime.duration = 1
            ball = [{{ name = 'a', radius = 0.2, position = [1, 0.2] }}]");
        assert_steady(
            &text,
            1,
            ["a.friction_force.x", "a.normal.y", "a.ax"],
            [-1.0, 9.0, 2.0],
        );
    }
}

#[test]
fn a_settled_heap_of_grains_is_in_balance() {
    let text = "canvas = { width = 200, height = 400 }\nunits.width = 2\ntime = { fps = 5, duration = 5 }
        world = { gravity = 9.81, friction = 0.4, restitution = 0.1, solver = 'grains' }\nball = [{ name = 'a', count = 150, radius = 0.06 }]";
    let [worst] = shown_last(text, ["highest(a, hypot(ax, ay))"]);
    assert!(worst < 0.005 * G, "{worst}");
}

#[test]
fn a_name_of_the_scene_wins_and_reading_changes_no_motion() {
    let text = "vars.ax = 7\nworld = { gravity = 500, restitution = 0.5, friction = 0.3 }\ntime.duration = 2
        ball = [{ name = 'weight', count = 9, vars.tension = 4 }, { name = 'normal', position = [50, 50], fixed = true }]";
    assert_eq!(
        shown_last(
            text,
            [
                "ax",
                "weight.tension",
                "normal.x",
                "weight.weight.y",
                "normal.weight"
            ]
        ),
        [7.0, 4.0, 50.0, 500.0, 0.0]
    );
    let watched = format!(
        "{text}\nrule = [{{ on = 'condition', body = 'weight', if = 'friction_force > 1', color = 'red' }}]"
    );
    let positions = |text: &str| {
        last(text)
            .iter()
            .map(|body| body.position())
            .collect::<Vec<_>>()
    };
    assert_eq!(positions(&watched), positions(text));
    for (keys, wanted) in [
        (
            "ball = [{ radius = 'normal.y' }]",
            "before `normal.y` is known",
        ),
        (
            "obstacle = [{ shape = 'disc', radius = 5, label = '{ax}' }]",
            "an obstacle has no `ax`",
        ),
        ("text = [{ text = '{tension}' }]", "say whose"),
    ] {
        Folder::with(keys).run("check a.toml").expect(2, &[wanted]);
    }
}

#[test]
fn a_gap_of_rounding_does_not_hide_the_first_normal_force() {
    let text = "units.width = 5\nworld.gravity = 9.81\nobstacle = [{ shape = 'rect', size = [4, 0.2], position = [2.5, 0.9] }]
        ball = [{ name = 'b', radius = 0.2, mass = 2, position = [2, 1.2] }]";
    assert_close(shown(text, ["b.normal"])[0][0], 19.62, 0.02);
}
