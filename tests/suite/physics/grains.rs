//! The grain solver, against closed forms and what sand is known to do.

use crate::support::*;
use carom::Body;

fn grains(text: &str) -> String {
    format!("world.solver = 'grains'\n{text}")
}

#[test]
fn a_sliding_disc_ends_rolling_at_two_thirds_of_its_speed() {
    for radius in [2.0, 20.0] {
        let text = grains(&format!(
            "time.duration = 1\nworld.gravity = 980
            ball = [{{ position = [30, {}], radius = {radius}, velocity = [300, 0], friction = 0.3, restitution = 0 }}]",
            400.0 - radius
        ));
        let ball = &last(&text)[0];
        assert_close(ball.velocity()[0] / 200.0, 1.0, 0.002);
        assert_close(ball.spin().to_radians() * radius / 200.0, 1.0, 0.002);
    }
}

#[test]
fn a_free_ball_follows_its_parabola_and_drag_is_exponential() {
    let thrown = "time.frames = 51\nwalls.open = true\nworld.gravity = 1000
        ball = [{ position = [30, 300], velocity = [400, -600] }]";
    assert!(distance(last(&grains(thrown))[0].position(), [430.0, 200.0]) < 0.01);
    let slowed =
        "time.frames = 51\nball = [{ position = [30, 200], velocity = [600, 0], drag = 2 }]";
    let ball = &last(&grains(slowed))[0];
    let left = (-2.0_f64).exp();
    assert_close(ball.velocity()[0] / (600.0 * left), 1.0, 1e-3);
    assert_close(ball.position()[0], 30.0 + 300.0 * (1.0 - left), 0.1);
}

#[test]
fn a_hit_returns_the_restitution_and_keeps_the_momentum() {
    for restitution in [0.1, 0.5, 0.9, 1.0] {
        for speed in [20.0, 300.0, 5000.0] {
            let text = grains(&format!(
                "canvas = {{ width = 16000, height = 100 }}\ntime.duration = 1\nworld.restitution = {restitution}
                ball = [{{ position = [100, 50], radius = 3, mass = 3, velocity = [{speed}, 0] }},
                    {{ position = [113, 50], radius = 3, mass = 1 }}]"
            ));
            let balls = last(&text);
            let [first, second] = [0, 1].map(|id| balls[id].velocity()[0]);
            assert_close((second - first) / speed / restitution, 1.0, 1e-4);
            assert_close((3.0 * first + second) / (3.0 * speed), 1.0, 1e-5);
        }
    }
}

#[test]
fn a_drop_rises_by_the_square_of_the_restitution() {
    for restitution in [0.3, 0.6, 0.9, 1.0] {
        for height in [20.0, 350.0] {
            let text = grains(&format!(
                "time = {{ fps = 200, duration = 2 }}\nworld.gravity = 980
                ball = [{{ position = [300, {}], restitution = {restitution} }}]",
                380.0 - height
            ));
            let landing = (2.0 * height / 980.0_f64).sqrt();
            let apex = states(&text)
                .iter()
                .filter(|state| state.time() > landing)
                .map(|state| 380.0 - state.bodies()[0].position()[1])
                .fold(0.0, f64::max);
            assert_close((apex / height).sqrt() / restitution, 1.0, 0.01);
        }
    }
}

/// In degrees: that of the line fitted to the heap's outline, between a fifth and four fifths of its height.
fn slope(balls: &[Body], middle: f64, floor: f64) -> f64 {
    const BIN: f64 = 12.0;
    let mut heights = [0.0_f64; 100];
    for ball in balls {
        let [x, y] = ball.position();
        let bin = ((x - middle).abs() / BIN) as usize;
        heights[bin] = heights[bin].max(floor - y);
    }
    let flank = 0.2 * heights[0]..0.8 * heights[0];
    let points: Vec<(f64, f64)> = (0..)
        .map(|bin| f64::from(bin) * BIN)
        .zip(heights)
        .filter(|(_, height)| flank.contains(height))
        .collect();
    assert!(points.len() >= 6, "{heights:?}");
    let mean_x = points.iter().map(|(x, _)| x).sum::<f64>() / points.len() as f64;
    let covariance: f64 = points.iter().map(|(x, y)| (x - mean_x) * y).sum();
    let variance: f64 = points.iter().map(|(x, _)| (x - mean_x).powi(2)).sum();
    (-covariance / variance).atan().to_degrees()
}

#[test]
fn a_poured_heap_stands_and_stays() {
    let text = grains(
        "canvas = { width = 900, height = 220 }\ntime = { fps = 1, frames = 23 }
        world.gravity = 980\nworld.friction = 0.8\nworld.restitution = 0.1
        ball = [{ count = 2000, rate = 200, radius = { min = 2, max = 3 }, position = [{ min = 420, max = 480 }, { min = 20, max = 60 }] }]",
    );
    let states = states(&text);
    let [poured, later] = [12, 22].map(|second| slope(states[second].bodies(), 450.0, 220.0));
    assert!(poured >= 18.0, "{poured}");
    assert_close(later, poured, 1.0);
}

#[test]
fn a_settled_pile_is_still_and_a_blow_wakes_it() {
    let text = grains(
        "canvas = { width = 200, height = 400 }\ntime = { fps = 1, frames = 10 }
        world.gravity = 980\nworld.friction = 0.5\nworld.restitution = 0.2
        ball = [{ count = 400, radius = { min = 4, max = 6 } },
            { start = 8, radius = 20, position = [100, 30], velocity = [0, 900] }]",
    );
    let states = states(&text);
    let places = |second: usize| -> Vec<[f64; 2]> {
        let pile = &states[second].bodies()[..400];
        pile.iter().map(Body::position).collect()
    };
    let settled = states[6].bodies();
    assert!(settled.iter().all(|ball| speed(ball) == 0.0));
    assert_eq!(places(6), places(7));
    assert!(worst_overlap(settled) < 0.1);
    assert!(worst_poke(settled, [200.0, 400.0]) < 0.1);
    assert_ne!(places(7), places(9));
}

#[test]
fn a_sleeping_pile_presses_on_the_floor_with_its_weight() {
    let text = grains(
        "canvas = { width = 100, height = 200 }\ntime = { fps = 1, frames = 8 }
        world.gravity = 980\nworld.drag = 3\nworld.restitution = 0
        ball = [{ count = 60, radius = { min = 4, max = 6 }, mass = 1, position = [{ min = 7, max = 93 }, { min = 7, max = 170 }] }]
        obstacle = [{ name = 'scales', shape = 'line', points = [[-20, 190], [120, 190]] }]",
    );
    let rows = shown(&text, ["impulse.scales"]);
    assert_close((rows[7][0] - rows[6][0]) / (60.0 * 980.0), 1.0, 0.01);
}

/// Unlike water, sand flows as fast under a low head as under a high one (Beverloo).
#[test]
fn an_hourglass_flows_at_a_steady_rate() {
    let text = grains(
        "canvas = { width = 160, height = 620 }\ntime = { fps = 0.5, frames = 6 }\nwalls.bottom.open = true
        world.gravity = 980\nworld.friction = 0.5\nworld.restitution = 0.1
        ball = [{ count = 3200, radius = { min = 1.8, max = 2.5 }, layout = 'hex', columns = 30, spacing = 5.1, position = [4, 30] }]
        obstacle = [{ shape = 'line', points = [[-5, 510], [62, 590]] }, { shape = 'line', points = [[165, 510], [98, 590]] }]",
    );
    let left = shown(&text, ["count"]);
    let rates: Vec<f64> = left[1..]
        .windows(2)
        .map(|pair| pair[0][0] - pair[1][0])
        .collect();
    let mean = rates.iter().sum::<f64>() / rates.len() as f64;
    assert!(left[5][0] < left[1][0] / 2.0, "{left:?}");
    assert!(
        rates.iter().all(|rate| (rate / mean - 1.0).abs() < 0.1),
        "{rates:?}"
    );
}

#[test]
fn no_grain_leaves_a_turning_drum() {
    for drum in [
        "shape = 'ring', spin = 200",
        "shape = 'polygon', sides = 5, spin = 90",
        "shape = 'polygon', sides = 3, spin = -720",
    ] {
        let text = grains(&format!(
            "time = {{ fps = 1, frames = 7 }}\nwalls.open = true
            world.gravity = 980\nworld.friction = 0.6\nworld.restitution = 0.3
            obstacle = [{{ name = 'drum', {drum}, radius = 150, thickness = 1 }}]
            ball = [{{ count = 500, radius = {{ min = 2, max = 3.5 }}, inside = 'drum' }}]"
        ));
        let balls = last(&text);
        assert_eq!(balls.len(), 500, "{drum}");
        assert!(
            balls
                .iter()
                .all(|ball| distance(ball.position(), [300.0, 200.0]) < 150.0),
            "{drum}"
        );
    }
}

#[test]
fn a_very_fast_ball_passes_neither_a_thin_line_nor_another_ball() {
    let line = "obstacle = [{ shape = 'line', points = [[400, -50], [400, 450]], thickness = 1 }]
        ball = [{ radius = 3, position = [100, 200], speed = 20000, direction = 11 }]";
    for state in states(&grains(line)) {
        assert!(state.bodies()[0].position()[0] < 400.0);
    }
    let pair = "ball = [{ radius = 3, position = [100, 200], velocity = [20000, 0] }, { radius = 3, position = [400, 200] }]";
    for state in states(&grains(pair)) {
        assert!(state.bodies()[0].position()[0] < state.bodies()[1].position()[0]);
    }
}

/// There are enough grains for four strips, and so for pairs across them.
#[test]
fn the_motion_is_the_same_for_any_threads_and_instructions() {
    let folder = Folder::with(&grains(
        "canvas = { width = 600, height = 200 }\ntime.duration = 0.7
        world.gravity = 980\nworld.friction = 0.5\nworld.restitution = 0.4
        ball = [{ count = 4500, radius = { min = 1.2, max = 2 }, speed = 100 }]
        obstacle = [{ shape = 'rect', size = [200, 8], spin = 90 }]",
    ));
    let trace = |threads: &str, simd: &str| {
        let mut command = folder.command("trace a.toml --frames last");
        command
            .env("RAYON_NUM_THREADS", threads)
            .env("CAROM_SIMD", simd);
        Run::of(&mut command).expect(0, &[]).out
    };
    let first = trace("1", "off");
    assert_eq!(first.lines().count(), 4501);
    assert!(first == trace("2", "avx2"));
    assert!(first == trace("5", "best"));
}

#[test]
fn frames_and_shards_equal_the_whole() {
    let folder = Folder::with(&grains(
        "canvas = { width = 96, height = 64, clear = 0.5 }\ntime.frames = 40\nworld.gravity = 500\nworld.friction = 0.5
        ball = [{ count = 80, rate = 200, radius = 3, restitution = 0.3, color = { by = 'speed', max = 300 } }]",
    ));
    assert_parts_equal_the_whole(&folder, "", "33-39");
}

#[test]
fn what_grains_lack_is_refused() {
    for (text, key) in [
        ("[[block]]", "`[[block]]`"),
        (
            "ball = [{ name = 'a' }]\nlink = [{ from = [0, 0], to = 'a' }]",
            "`[[link]]`",
        ),
    ] {
        let message = format!("{key} does not work with `solver = \"grains\"`");
        Folder::with(&grains(text))
            .run("check a.toml")
            .expect(2, &[&message]);
    }
}

#[test]
fn an_elastic_gas_keeps_nearly_all_its_energy() {
    let text =
        grains("time = { fps = 1, frames = 6 }\nball = [{ count = 800, radius = 3, speed = 400 }]");
    let rows = shown(&text, ["energy"]);
    assert!(
        (0.95..1.001).contains(&(rows[5][0] / rows[0][0])),
        "{rows:?}"
    );
}

#[test]
fn crushed_grains_are_warned_of() {
    let press = |depth: u32| {
        let folder = Folder::with(&grains(&format!(
            "time.duration = 4\nworld.gravity = 980\nworld.friction = 0.8\nworld.restitution = 0.1
            ball = [{{ count = 300, radius = 4, position = [{{ min = 5, max = 595 }}, {{ min = 320, max = 395 }}] }}]
            obstacle = [{{ shape = 'rect', size = [620, 20], position.keys = [[1, [300, 280]], [3, [300, {depth}]]] }}]"
        )));
        folder.ok("trace a.toml --frames last").err
    };
    assert_has(&press(380), "is crushed into another");
    assert_eq!(press(330), "");
}
