//! Collisions are right with default settings, whatever friction, drag or blocks a scene has.

use crate::support::*;

/// The share of its first energy that a scene has at its end.
fn energy_kept(text: &str) -> f64 {
    let rows = shown(text, ["energy"]);
    rows[rows.len() - 1][0] / rows[0][0]
}

#[test]
fn an_elastic_gas_of_balls_and_blocks_keeps_its_energy() {
    let balls = "ball = [{ count = 40, radius = 8, speed = 300 }]\n";
    let blocks = "block = [{ count = 30, size = [30, 12], speed = 300, spin = 200, angle = { min = 0, max = 360 } }]\n";
    for bodies in [balls, blocks, &format!("{balls}{blocks}")] {
        for gravity in [0, 980] {
            let text = format!(
                "time.duration = 10\nworld = {{ solver = 'rigid', gravity = {gravity} }}\n{bodies}"
            );
            assert_close(energy_kept(&text), 1.0, 1e-6);
        }
    }
}

#[test]
fn a_gas_loses_only_what_its_drag_or_its_restitution_takes() {
    assert_close(
        energy_kept(&motion_case("gas-with-drag")),
        (-2.0 * 0.001 * 9.98_f64).exp(),
        1e-6,
    );
    let mean = |text: &str| {
        (0..4)
            .map(|seed| energy_kept(&format!("seed = {seed}\n{text}")))
            .sum::<f64>()
            / 4.0
    };
    let with_block = motion_case("gas-with-one-block");
    assert_close(
        mean(&with_block) / mean(&with_block.replace("block=[{size=14}]", "")),
        1.0,
        0.01,
    );
    let in_ring = shown(&motion_case("ring-with-drag"), ["energy", "kinetic"]);
    let taken: f64 = in_ring
        .iter()
        .map(|[_, kinetic]| 2.0 * 0.001 * kinetic / 50.0)
        .sum();
    assert_close(
        (in_ring[0][0] - in_ring[in_ring.len() - 1][0]) / taken,
        1.0,
        0.01,
    );
}

#[test]
fn the_last_of_a_row_takes_all_the_speed() {
    let row = motion_case("row-with-drag");
    let with_far_block = row.replace("world.drag = 0.01", "block = [{ position = [500, 50] }]");
    for (text, expected) in [
        (row, 300.0 * (-0.01 * 0.98_f64).exp()),
        (with_far_block, 300.0),
    ] {
        let balls = last(&text);
        assert!(balls[..4].iter().all(|ball| speed(ball) < 1e-6));
        assert_close(balls[4].velocity()[0], expected, 1e-6);
    }
}

#[test]
fn one_ball_flies_off_a_cradle_that_has_friction() {
    let all = states(&motion_case("cradle-with-friction"));
    let rise = |id: usize| {
        all[25..]
            .iter()
            .map(|state| 410.0 - state.bodies()[id].position()[1])
            .fold(0.0, f64::max)
    };
    assert_close(
        rise(4) / (340.0 * (1.0 - 42_f64.to_radians().cos())),
        1.0,
        0.001,
    );
    assert!((0..4).all(|id| rise(id) < 0.05));
}

#[test]
fn a_break_keeps_what_it_does_without_drag_and_a_centred_one_is_symmetric() {
    let pool = motion_case("pool-with-drag");
    assert_close(
        energy_kept(&pool) / energy_kept(&pool.replace("drag = 0.01", "")),
        1.0,
        0.02,
    );
    for keys in ["", "solver = 'rigid'", "friction = 0.05"] {
        let balls =
            last(&motion_case("centred-break").replace("[world]", &format!("[world]\n{keys}")));
        let side = |sign: f64| {
            balls
                .iter()
                .filter(|ball| sign * ball.velocity()[1] > 1.0)
                .map(|ball| speed(ball).powi(2))
                .sum::<f64>()
        };
        assert_close(side(1.0) / side(-1.0), 1.0, 0.01);
    }
}

#[test]
fn a_light_ball_on_a_heavy_one_is_thrown_as_high_as_without_drag() {
    let text = motion_case("stacked-drop");
    assert_close(
        last(&text)[1].velocity()[1] / last(&text.replace(",drag=0.001", ""))[1].velocity()[1],
        1.0,
        0.002,
    );
}

#[test]
fn a_heavy_body_that_lands_on_a_light_one_stays_down() {
    let crates = [2, 50, 1000]
        .map(|mass| motion_case("heavy-crate-on-light").replace("M = 5", &format!("M = {mass}")));
    let balls = motion_case("heavy-ball-on-light");
    let exact = balls
        .replace("gravity", "solver='exact',gravity")
        .replace("duration = 3", "duration = 1");
    let heaviest = format!("{balls}mass = 160");
    for text in [
        &crates[..],
        &[
            balls,
            exact,
            heaviest,
            motion_case("heavy-ball-on-light-friction"),
        ],
    ]
    .concat()
    {
        let all = states(&text.replace("time.duration", "time.fps = 1000\ntime.duration"));
        let heights = || all.iter().map(|state| state.bodies()[1].position()[1]);
        let rates = || all.iter().map(|state| state.bodies()[1].velocity()[1]);
        assert!(
            -rates().fold(0.0, f64::min) < 0.01 * rates().fold(0.0, f64::max),
            "{text}"
        );
        let touching = if text.contains("block") {
            310.0
        } else {
            400.0 - 2.0 * all[0].bodies()[0].radius() - all[0].bodies()[1].radius()
        };
        assert_close(heights().fold(0.0, f64::max), touching, 0.3);
    }
}

#[test]
fn blocks_count_pi() {
    let text = motion_case("pi-with-blocks");
    assert_eq!(events(&text, "hit").len(), 314);
    assert_eq!(events(&text.replace("10000", "1000000"), "hit").len(), 3141);
}

#[test]
fn friction_in_a_bounce_follows_coulombs_law_at_any_restitution() {
    for restitution in [0.0, 0.1, 0.5, 1.0] {
        for body in ["ball", "block"] {
            let text = format!(
                "time.duration = 1\nworld = {{ friction = 0.2, restitution = {restitution} }}\n{body} = [{{ position = [100, 350], velocity = [400, 100] }}]"
            );
            let body = &last(&text)[0];
            assert_close(
                body.velocity()[0],
                400.0 - 0.2 * (1.0 + restitution) * 100.0,
                1e-6,
            );
            assert_close(body.velocity()[1], -100.0 * restitution, 1e-6);
        }
    }
}

#[test]
fn a_corner_that_slides_through_a_bounce_keeps_its_share_of_the_speed() {
    let (sin, cos) = 20_f64.to_radians().sin_cos();
    let (arm, depth) = (40.0 * cos - 10.0 * sin, 40.0 * sin + 10.0 * cos);
    for (friction, restitution, across) in [
        (0.1, 1.0, 500.0),
        (0.1, 0.5, -500.0),
        (0.5, 1.0, 500.0),
        (0.5, 0.5, -500.0),
    ] {
        // It lands after 0.001 s, and is seen as long after that.
        let text = format!(
            "time = {{ fps = 500, frames = 2 }}\nworld = {{ friction = {friction}, restitution = {restitution} }}
            block = [{{ size = [80, 20], angle = 20, position = [300, {}], velocity = [{across}, 100] }}]",
            400.0 - depth - 0.1
        );
        let block = &last(&text)[0];
        let [vx, vy] = block.velocity();
        assert_close(
            vy + block.spin().to_radians() * arm,
            -100.0 * restitution,
            1e-6,
        );
        assert_close((vx - across).abs(), friction * (100.0 - vy), 1e-6);
    }
}

#[test]
fn a_hit_and_its_rule_come_at_the_true_time_and_place() {
    // With drag k it has gone v (1 − e^(−kt)) / k, and it has 480 px to go.
    let text = "ball = [{ position = [100, 200], velocity = [777, 0], drag = 0.3 }]\ntime.duration = 1\nvars = { t = 0, at = 0 }
        rule = [{ set = { t = 'time', at = 'x' }, pause = 1 }]";
    let [time, place, shown_place] = shown_last(text, ["t", "at", "highest(bodies, x)"]);
    assert_close(time, -(1.0 - 0.3 * 480.0 / 777.0_f64).ln() / 0.3, 1e-9);
    assert_close(place, 580.0, 1e-6);
    assert_close(shown_place, 580.0, 1e-6);
}

#[test]
fn slip_acts_at_hits_under_every_solver() {
    for text in under_each_solver(
        "time.duration = 1\nwalls.slip = 0.5\nball = [{ position = [100, 350], velocity = [400, 100] }]",
    ) {
        assert_close(last(&text)[0].velocity()[0], 200.0, 0.01);
    }
    for text in under_each_solver(
        "time.duration = 1\nworld.gravity = 980\nwalls.slip = 0.5\nball = [{ position = [100, 380], velocity = [400, 0] }]",
    ) {
        assert_close(last(&text)[0].velocity()[0], 400.0, 0.01);
    }
}
