//! Welds, sliders, motors, pulleys, belts, and what follows a formula of time.

use std::f64::consts::{PI, TAU};

use crate::support::*;

const YARD: &str =
    "canvas = { width = 1000, height = 700 }\nworld = { gravity = 980, restitution = 0 }\n";

#[test]
fn a_hinged_triangle_has_the_period_of_a_compound_pendulum() {
    let text = format!(
        "{YARD}time = {{ fps = 200, duration = 15 }}\nlink = [{{ kind = 'hinge', from = [500, 100], to = 'a' }}]
        body = [{{ name = 'a', shape = 'polygon', points = [[0, 0], [60, 300], [-60, 300]], position = [500, 100], angle = -3 }}]"
    );
    let rows = shown(&text, ["time", "a.angle"]);
    let rises = rows
        .windows(2)
        .filter(|pair| pair[0][1] < 0.0 && pair[1][1] >= 0.0);
    let times: Vec<f64> = rises.map(|pair| pair[0][0]).collect();
    // About its apex, a triangle of height h and base b has I/m = h²/2 + b²/24.
    let length = (300.0 * 300.0 / 2.0 + 120.0 * 120.0 / 24.0) / 200.0;
    assert_close(
        (times[4] - times[0]) / 4.0 / (TAU * f64::sqrt(length / 980.0)),
        1.0,
        0.001,
    );
}

/// The angle of a level bar with a weight of 980 at 100 px from its hinge, after a second.
fn lifted_bar(keys: &str) -> f64 {
    let text = format!(
        "{YARD}time = {{ fps = 10, frames = 11 }}\nblock = [{{ name = 'bar', size = [200, 10], mass = 1, position = [600, 300] }}]
        link = [{{ name = 'axle', kind = 'hinge', from = [500, 300], to = 'bar', to_at = [-100, 0], {keys} }}]"
    );
    let [angle, read] = shown_last(&text, ["bar.angle", "axle.angle"]);
    assert_close(read, angle, 1e-6);
    angle
}

#[test]
fn a_motor_keeps_its_speed_and_stalls_at_its_torque() {
    assert_close(lifted_bar("motor = { speed = -40 }"), -40.0, 0.01);
    assert_close(
        lifted_bar("motor = { speed = 0, force = 99000 }"),
        0.0,
        0.05,
    );
    assert!(lifted_bar("motor = { speed = -40, force = 97000 }") > 1.0);
    assert!(lifted_bar("motor = { speed = -40, force = 99000 }") < -1.0);
    assert_close(
        lifted_bar("motor.speed = { keys = [[0, 0], [1, -60]] }"),
        -30.0,
        0.2,
    );
}

#[test]
fn limits_stop_a_hinge_with_or_without_a_motor() {
    assert_close(lifted_bar("limits = [-10, 25]"), 25.0, 0.05);
    assert_close(
        lifted_bar("limits = [-10, 25], motor = { speed = -40 }"),
        -10.0,
        0.05,
    );
}

#[test]
fn a_slider_takes_only_the_share_of_gravity_along_it() {
    let text = format!(
        "{YARD}time = {{ fps = 10, frames = 16 }}\nblock = [{{ name = 'a', position = [100, 100], spin = 0 }}]
        link = [{{ name = 'rail', kind = 'slider', from = [100, 100], to = 'a', direction = 30, limits = [0, 400] }}]"
    );
    let rows = shown(&text, ["rail.travel", "a.x", "a.angle"]);
    assert_close(rows[10][0], 980.0 * 0.5 / 2.0, 0.01);
    assert_close(rows[10][1], 100.0 + 245.0 * 30f64.to_radians().cos(), 0.01);
    assert_close(rows[15][0], 400.0, 0.05);
    assert_close(rows[15][2], 0.0, 0.001);
}

#[test]
fn welded_bodies_turn_as_one() {
    let text = "time = { fps = 10, frames = 11 }\nlink = [{ kind = 'weld', from = 'a', to = 'b' }]
        ball = [{ name = 'a', position = [250, 200], velocity = [0, -54] }, { name = 'b', position = [350, 200], velocity = [0, 54] }]";
    // The angular momentum is 2 × 50 × 54, and the inertia 2 × (50² + 20²/2).
    for spin in shown_last(text, ["a.spin", "b.spin", "a.angle"]) {
        assert_close(spin, 1f64.to_degrees(), 0.01);
    }
}

#[test]
fn bodies_that_a_series_of_welds_holds_may_overlap() {
    let text = "time.duration = 1\nlink = [{ kind = 'weld', chain = 'a' }]
        block = [{ name = 'a', count = 3, size = [120, 20], angle = '60 * i', position = ['300 + 5 * i', 100] }]";
    for [angle, x] in shown(text, ["a[2].angle", "a[0].x"]) {
        assert_close(angle + x, 420.0, 1e-6);
    }
}

#[test]
fn a_rope_over_a_pulley_gives_atwoods_acceleration() {
    let text = format!(
        "{YARD}time = {{ fps = 10, frames = 9 }}\nobstacle = [{{ name = 'wheel', shape = 'disc', radius = 60, position = [500, 100] }}]
        ball = [{{ name = 'a', mass = 3, position = [440, 400] }}, {{ name = 'b', mass = 2, position = [560, 400] }}]
        link = [{{ name = 'rope', kind = 'rope', from = 'a', to = 'b', via = ['wheel'] }}]"
    );
    let [down, up, length] = shown_last(&text, ["a.vy", "b.vy", "rope.length"]);
    assert_close(down, 980.0 / 5.0 * 0.8, 0.1);
    assert_close(up, -down, 0.01);
    assert_close(length, 600.0 + 60.0 * PI, 0.01);
}

#[test]
fn rules_set_motors_and_cut_links() {
    let text = format!(
        "{YARD}time = {{ fps = 10, frames = 11 }}
        ball = [{{ name = 'wheel', position = [100, 100] }}, {{ name = 'bobs', count = 2, position = ['300 + 100 * i', 200] }}]
        link = [{{ name = 'axle', kind = 'hinge', from = [100, 100], to = 'wheel', motor = {{ speed = 100 }} }},
            {{ name = 'cords', from = ['300 + 100 * i', 0], to = 'bobs' }}]
        rule = [{{ on = 'time', at = 0.5, set.axle.speed = -300 }}, {{ on = 'time', at = 0.5, target = 'bobs[1]', cut = 'cords' }}]"
    );
    let [angle, held, dropped, cords] = shown_last(
        &text,
        ["wheel.angle", "bobs[0].y", "bobs[1].y", "count.cords"],
    );
    assert_close(angle, -100.0, 0.01);
    assert_close(held, 200.0, 0.01);
    assert_close(dropped, 200.0 + 490.0 / 4.0, 0.01);
    assert_eq!(cords, 1.0);
}

#[test]
fn a_belt_brings_a_crate_up_to_its_speed_by_friction() {
    let text = format!(
        "{YARD}time = {{ fps = 10, frames = 21 }}\nblock = [{{ name = 'a', position = [200, 370] }}]
        obstacle = [{{ shape = 'rect', size = [900, 20], position = [500, 400], friction = 0.2, belt = 150 }}]"
    );
    let rows = shown(&text, ["a.vx"]);
    assert_close(rows[5][0], 0.2 * 980.0 * 0.5, 0.5);
    assert_close(rows[20][0], 150.0, 0.01);
}

#[test]
fn an_obstacle_on_a_formula_hands_on_its_true_speed() {
    for text in under_each_solver(
        "time = { fps = 10, frames = 5 }\nball = [{ name = 'a', position = [180, 200] }]
        obstacle = [{ shape = 'rect', size = [20, 200], position = ['100 + 100 * sin(180 * time)', 200] }]",
    ) {
        // They meet where the sine is 1/2, and a wall at u sends a ball at rest off at 2u.
        let wall = 100.0 * PI * 30f64.to_radians().cos();
        assert_close(shown_last(&text, ["a.vx"])[0] / (2.0 * wall), 1.0, bound(&text, 1e-3, 0.02));
    }
    Folder::with(
        "obstacle = [{ shape = 'disc', radius = 9, position = ['100 * floor(time)', 50] }]",
    )
    .run("check a.toml")
    .expect(2, &["jumps near time 1"]);
}

#[test]
fn a_point_on_a_formula_drives_a_spring_and_drags_a_rod() {
    let driven = |link: &str| {
        format!(
            "time = {{ fps = 10, frames = 14 }}\nball = [{{ name = 'a', position = [300, 250] }}]
            link = [{{ from = [300, '50 + 20 * sin(180 * time)'], to = 'a', {link} }}]"
        )
    };
    // y″ = ω²(A sin Ωt − y), from rest, with ω = 10 and Ω = π.
    let expected = 20.0 / (1.0 - PI * PI / 100.0) * ((PI * 1.3).sin() - PI / 10.0 * 13f64.sin());
    for text in under_exact_and_rigid(&driven("kind = 'spring'")) {
        assert_close(shown_last(&text, ["a.y"])[0], 250.0 + expected, 0.02);
    }
    let [dragged] = shown_last(&driven("kind = 'rod'"), ["a.y"]);
    assert_close(dragged, 250.0 + 20.0 * (PI * 1.3).sin(), 0.01);
}

#[test]
fn a_point_that_reads_a_var_stays_where_it_was_at_birth() {
    let text = "time.duration = 2\nworld.gravity = 980\nlink = [{ from = ['100 + 200 * born', 50], to = 'a' }]
        ball = [{ name = 'a', start = 1, vars.born = 'time', position = [300, 200] }]";
    assert_close(shown_last(text, ["a.x"])[0], 300.0, 1e-6);
}

#[test]
fn a_polygon_that_changes_its_sides_keeps_what_is_in_it() {
    for (first, change) in [(3, 1), (12, -1)] {
        let text = format!(
            "time.duration = 4\nworld = {{ gravity = 500, max_speed = 1500 }}
            obstacle = [{{ name = 'pen', shape = 'polygon', sides = {first}, radius = 180, thickness = 1, spin = 30 }}]
            ball = [{{ name = 'a', count = 8, inside = 'pen', radius = 6, speed = 600 }}]
            rule = [{{ with = 'pen', target = 'other', times = 9, add.sides = {change} }}]"
        );
        let rows = shown(&text, ["highest(a, hypot(x - 300, y - 200))", "pen.sides"]);
        assert!(rows.iter().all(|row| row[0] < 174.5));
        assert_eq!(rows[rows.len() - 1][1], f64::from(first + 9 * change));
    }
}

#[test]
fn what_a_link_or_a_solver_cannot_do_is_refused() {
    for (more, message) in [
        (
            "link = [{ from = [9, 9], to = 'a', motor = { speed = 1 } }]",
            "`motor` is for a hinge or a slider",
        ),
        (
            "link = [{ kind = 'rope', from = [9, 9], to = 'a', via = ['a'] }]",
            "no disc obstacle",
        ),
        ("rule = [{ cut = 'rope' }]", "no link is named `rope`"),
        (
            "world.solver = 'exact'\nlink = [{ kind = 'weld', from = [9, 9], to = 'a' }]",
            "does not work with",
        ),
        (
            "world.solver = 'grains'\nbody = [{ shape = 'star' }]",
            "does not work with",
        ),
    ] {
        Folder::with(&format!("ball = [{{ name = 'a' }}]\n{more}"))
            .run("check a.toml")
            .expect(2, &[message]);
    }
}

#[test]
fn a_weight_that_is_pulled_over_its_pulley_falls() {
    let text = "time.duration = 4\nworld = { gravity = 980, friction = 0.5, restitution = 0.2 }
        obstacle = [{ name = 'wheel', shape = 'disc', radius = 30, position = [300, 60] }]
        block = [{ name = 'a', size = 20, position = [270, 200] }, { name = 'b', size = 40, position = [330, 130] }]
        link = [{ kind = 'rope', from = 'a', to = 'b', via = ['wheel'] }]";
    let rows = shown(text, ["energy", "a.y"]);
    assert!(rows.iter().all(|row| row[0] < rows[0][0] * 1.001));
    assert!(rows[rows.len() - 1][1] > 340.0);
}

#[test]
fn a_blocked_motor_stalls_at_its_force_or_is_an_error() {
    let piston = |force: &str| {
        format!(
            "block = [{{ name = 'a', position = [300, 300], restitution = 0 }}]
            link = [{{ kind = 'slider', direction = 90, from = [300, 300], to = 'a', motor = {{ speed = 100{force} }} }}]"
        )
    };
    assert_close(
        shown_last(&piston(", force = 5000"), ["a.y"])[0],
        380.0,
        0.5,
    );
    Folder::with(&piston(""))
        .run("trace a.toml")
        .expect(3, &["the motor of body 0 is blocked", "`force`"]);
}
