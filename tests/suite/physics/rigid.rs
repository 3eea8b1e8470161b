//! The rigid solver: friction, drag, blocks and heaps.

use crate::support::*;

#[test]
fn a_sliding_disc_ends_rolling_at_two_thirds_of_its_speed() {
    let ball = &last(
        "time.duration = 1\nworld = { gravity = 980, friction = 0.3, restitution = 0 }\nball = [{ position = [30, 380], velocity = [300, 0] }]",
    )[0];
    assert_close(ball.velocity()[0] / 200.0, 1.0, 0.0002);
    assert_close(ball.spin().to_radians() * 20.0 / 200.0, 1.0, 0.0002);
}

#[test]
fn a_block_holds_below_the_angle_of_friction_and_slides_above_it() {
    let travel = |degrees: f64| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let start = [300.0 + 12.0 * sin, 200.0 - 12.0 * cos];
        let text = format!(
            "time.frames = 101\nworld = {{ gravity = 980, friction = 0.5, restitution = 0 }}\nblock = [{{ size = [40, 20], position = {start:?}, angle = {degrees} }}]
            obstacle = [{{ shape = 'line', position = [300, 200], points = [[-250, 0], [250, 0]], angle = {degrees} }}]"
        );
        (
            distance(last(&text)[0].position(), start),
            980.0 * (sin - 0.5 * cos) * 2.0,
        )
    };
    let limit = 0.5f64.atan().to_degrees();
    assert!(travel(limit - 0.5).0 < 0.1);
    let (found, expected) = travel(limit + 2.0);
    assert_close(found / expected, 1.0, 0.02);
}

#[test]
fn a_stack_of_ten_blocks_stands_for_a_minute() {
    let text = "time = { duration = 60, fps = 1 }\nworld = { gravity = 980, friction = 0.5, restitution = 0 }
        block = [{ count = 10, size = 36, position = [300, { from = 382, by = -36 }] }]";
    assert!(distance(last(text)[9].position(), [300.0, 58.0]) < 0.1);
}

#[test]
fn a_free_body_follows_its_parabola() {
    let text = "time.frames = 51\nwalls.open = true\nworld.gravity = 1000\nblock = [{ position = [30, 300], velocity = [400, -600] }]";
    assert!(distance(last(text)[0].position(), [430.0, 200.0]) < 1e-9);
}

#[test]
fn drag_is_exponential() {
    for state in states(
        "time.duration = 4\nball = [{ position = [30, 200], velocity = [600, 0], drag = 2 }]",
    ) {
        let left = (-2.0 * state.time()).exp();
        assert_close(state.bodies()[0].velocity()[0] / (600.0 * left), 1.0, 1e-4);
        assert_close(
            state.bodies()[0].position()[0],
            30.0 + 300.0 * (1.0 - left),
            0.01,
        );
    }
}

#[test]
fn twenty_balls_from_one_spot_part_and_stay_in_a_turning_heptagon() {
    let text = "time = { duration = 60, fps = 5 }\nwalls.open = true\nworld = { gravity = 980, friction = 0.4, restitution = 0.7 }
        obstacle = [{ shape = 'polygon', sides = 7, radius = 180, spin = 72 }]\nball = [{ count = 20, radius = 16, position = [300, 200] }]";
    for bodies in states(text)[5..].iter().map(|state| state.bodies()) {
        assert!(
            bodies.len() == 20
                && bodies
                    .iter()
                    .all(|ball| distance(ball.position(), [300.0, 200.0]) < 165.0)
        );
        assert!(worst_overlap(bodies) < 1.5, "{}", worst_overlap(bodies));
    }
}

#[test]
fn a_very_fast_ball_passes_neither_a_thin_line_nor_another_ball() {
    let text =
        "world.solver = 'rigid'\nobstacle = [{ shape = 'line', points = [[400, -50], [400, 450]], thickness = 2 }]
        ball = [{ radius = 3, position = [100, 200], speed = 20000, direction = 11 }]";
    assert!(
        states(text)
            .iter()
            .all(|state| state.bodies()[0].position()[0] < 400.0)
    );
    assert_close(speed(&last(text)[0]), 20_000.0, 200.0);
    let pair = "world.solver = 'rigid'\nball = [{ radius = 3, position = [100, 200], velocity = [20000, 0] }, { radius = 3, position = [400, 200] }]";
    assert!(
        states(pair)
            .iter()
            .all(|state| state.bodies()[0].position()[0] < state.bodies()[1].position()[0])
    );
}

#[test]
fn an_elastic_bounce_keeps_its_height() {
    for height in [20.0, 100.0, 350.0] {
        let text = format!(
            "time.duration = 30\nworld = {{ gravity = 980, solver = 'rigid' }}\nball = [{{ position = [300, {}] }}]",
            380.0 - height
        );
        // No frame need fall on an apex, so its height is worked out from the motion high above the floor.
        for state in states(&text) {
            let ball = &state.bodies()[0];
            let (reached, rate) = (380.0 - ball.position()[1], ball.velocity()[1]);
            if reached > height / 2.0 {
                assert_close((reached + rate * rate / (2.0 * 980.0)) / height, 1.0, 1e-4);
            }
        }
    }
}

#[test]
fn a_dull_bounce_rises_by_the_square_of_the_restitution() {
    for restitution in [0.3, 0.9] {
        let text = format!(
            "world = {{ gravity = 980, solver = 'rigid', restitution = {restitution} }}\nball = [{{ position = [300, 30] }}]"
        );
        let apex = states(&text)[45..]
            .iter()
            .map(|state| 380.0 - state.bodies()[0].position()[1])
            .fold(0.0, f64::max);
        assert_close(apex / 350.0, restitution * restitution, 0.001);
    }
}

#[test]
fn a_block_does_not_catch_on_joints() {
    let points: Vec<String> = (0..=50)
        .map(|n| format!("[{}, 300]", 50 + 10 * n))
        .collect();
    let text = format!(
        "time.duration = 3\nworld = {{ gravity = 980, restitution = 0 }}\nobstacle = [{{ shape = 'line', points = [{}] }}]
        block = [{{ size = 30, position = [80, 283], velocity = [120, 0] }}]",
        points.join(", ")
    );
    assert_close(last(&text)[0].velocity()[0], 120.0, 0.01);
    assert_close(last(&text)[0].angle(), 0.0, 0.01);
}

/// Checks that nothing escapes, and that the heap is still and barely overlapping at the end.
fn settles(size: [f64; 2], seconds: u32, world: &str, balls: &str) {
    let text = format!(
        "canvas = {{ width = {}, height = {} }}\ntime = {{ frames = {}, fps = 1 }}\nworld = {{ {world} }}\nball = [{{ {balls} }}]",
        size[0],
        size[1],
        seconds + 2
    );
    let all = states(&text);
    assert!(
        all.iter()
            .all(|state| worst_poke(state.bodies(), size) < 2.0)
    );
    let [.., before, after] = &all[..] else {
        unreachable!()
    };
    assert!(
        worst_overlap(after.bodies()).max(worst_poke(after.bodies(), size)) < 0.25,
        "{}",
        worst_overlap(after.bodies())
    );
    assert!(
        before
            .bodies()
            .iter()
            .zip(after.bodies())
            .all(|(a, b)| a.position() == b.position())
    );
}

#[test]
fn three_thousand_balls_settle() {
    settles(
        [600.0, 1200.0],
        10,
        "gravity = 1000, friction = 0.5, restitution = 0.2",
        "count = 3000, radius = { min = 4, max = 6 }",
    );
}

#[test]
fn a_lively_heap_is_still_within_thirty_seconds() {
    settles(
        [600.0, 400.0],
        30,
        "gravity = 1000, friction = 0.3, restitution = 0.8",
        "count = 500, radius = { min = 5, max = 9 }",
    );
}

#[test]
fn the_solver_is_chosen_for_a_reason_and_conflicts_name_both_keys() {
    let check = |text: &str, code, wanted: &[&str]| {
        drop(Folder::with(text).run("check a.toml").expect(code, wanted))
    };
    let heap = |count| {
        format!(
            "world = {{ gravity = 9, restitution = 0.5 }}\nball = [{{ count = {count}, radius = 5 }}]\n"
        )
    };
    check(&heap(8), 0, &["solver: exact"]);
    check(&heap(9), 0, &["solver: rigid", "heap"]);
    check(&heap(299), 0, &["solver: rigid"]);
    check(&heap(300), 0, &["solver: grains", "heap"]);
    check(
        &(heap(1).replace("radius", "name = 'a', radius") + "rule = [{ spawn.from = 'a' }]"),
        0,
        &["solver: rigid"],
    );
    check("[[block]]", 0, &["solver: rigid", "block"]);
    check("ball = [{ drag = 1 }]", 0, &["solver: rigid", "drag"]);
    check(
        "world.solver = 'exact'\nball = [{ friction = 1 }]",
        2,
        &["`friction`", "solver = \"exact\""],
    );
}

#[test]
fn elastic_scenes_keep_their_energy() {
    let ring = "obstacle = [{ name = 'r', shape = 'ring', radius = 150 }]\n";
    let scenes = [
        (
            format!("{ring}ball = [{{ count = 20, radius = 5, speed = 3000, inside = 'r' }}]"),
            0.0,
            0.1,
        ),
        (
            format!("{ring}ball = [{{ position = [428, 200], velocity = [0, 300] }}]"),
            0.0,
            0.01,
        ),
        (
            "ball = [{ count = 20, radius = 5, speed = 5000 }]".to_owned(),
            0.0,
            0.1,
        ),
        (
            "ball = [{ position = [300, 100] }]".to_owned(),
            1000.0,
            0.001,
        ),
    ];
    for (text, gravity, loss) in scenes {
        let all = states(&format!(
            "time.duration = 8\nworld = {{ solver = 'rigid', gravity = {gravity} }}\n{text}"
        ));
        let kept = |state: &carom::State| {
            energy(state.bodies(), gravity, 380.0) / energy(all[0].bodies(), gravity, 380.0)
        };
        assert!(all.iter().all(|state| kept(state) < 1.01), "{text}");
        assert!(kept(&all[399]) > 1.0 - loss, "{}: {text}", kept(&all[399]));
    }
}

#[test]
fn a_ball_rolls_round_a_ring_with_no_hits() {
    for (world, velocity) in [
        ("solver = 'rigid'", 300),
        ("gravity = 500, friction = 0.3, restitution = 0", 0),
    ] {
        let text = format!(
            "world = {{ {world} }}\nobstacle = [{{ shape = 'ring', radius = 150 }}]\nball = [{{ position = [428, 200], velocity = [0, {velocity}] }}]"
        );
        for state in states(&text).iter() {
            assert_close(
                distance(state.bodies()[0].position(), [300.0, 200.0]),
                128.0,
                0.2,
            )
        }
        assert!(events(&text, "hit").is_empty());
    }
}

#[test]
fn a_smooth_ring_gives_a_ball_no_spin() {
    let ball = &last(
        "time.duration = 30\nworld.solver = 'rigid'\nball = [{ position = [300, 200], velocity = [300, 170] }]\nobstacle = [{ shape = 'ring', radius = 100 }]",
    )[0];
    assert_close(ball.spin(), 0.0, 1e-6);
    assert_close(speed(ball), 300f64.hypot(170.0), 0.1);
}

#[test]
fn friction_acts_through_the_whole_of_a_bounce() {
    for restitution in [0.5, 1.0] {
        let text = format!(
            "time.duration = 1\nworld = {{ friction = 0.2, restitution = {restitution} }}\nball = [{{ position = [100, 350], velocity = [400, 100] }}]"
        );
        assert_close(
            last(&text)[0].velocity()[0],
            400.0 - 0.2 * (1.0 + restitution) * 100.0,
            0.1,
        );
    }
}

#[test]
fn a_slow_start_is_not_taken_for_rest() {
    let text = "time.frames = 501\nworld = { gravity = [2.6, 500], friction = 0.5 }\nball = [{ position = [50, 380] }]";
    assert_close(last(text)[0].position()[0], 50.0 + 2.6 * 100.0 / 3.0, 0.5);
}

#[test]
fn a_dull_ball_keeps_its_speed_round_a_smooth_ring() {
    let text = "time.duration = 10\nworld = { solver = 'rigid', restitution = 0 }\nball = [{ radius = 10, position = [300, 348], velocity = [1000, 0] }]
        obstacle = [{ shape = 'ring', radius = 160 }]";
    assert_close(speed(&last(text)[0]), 1000.0, 5.0);
    assert!(events(text, "hit").is_empty());
}

#[test]
fn a_ball_that_rolls_in_a_drum_hits_nothing() {
    let text = "time.duration = 20\nworld = { gravity = 500, friction = 0.5, restitution = 0.3 }\nball = [{ radius = 10, position = [300, 348] }]
        obstacle = [{ shape = 'ring', radius = 160, spin = 240 }]";
    assert!(events(text, "hit").is_empty());
}

#[test]
fn a_chord_in_a_ring_keeps_its_angle() {
    let ball = &last(
        "time.duration = 20\nworld.solver = 'rigid'\nball = [{ radius = 4, position = [300, 100], velocity = [400, 0] }]\nobstacle = [{ shape = 'ring', radius = 150 }]",
    )[0];
    let [x, y] = ball.position();
    let [vx, vy] = ball.velocity();
    assert_close(((x - 300.0) * vy - (y - 200.0) * vx) / 400.0, 100.0, 1.0);
}

#[test]
fn nothing_is_forced_out_of_a_turning_box() {
    let mut random = Random(5);
    for seed in 0..40 {
        let shape = random.pick(&[
            "'ring'",
            "'ring', gap = 1.5",
            "'polygon', sides = 3",
            "'polygon', sides = 6",
        ]);
        let kind = random.pick(&["ball = [{ radius = 6", "block = [{ size = 12"]);
        let count = random.pick(&[1, 5, 12]);
        let restitution = random.pick(&[0.0, 0.9, 1.0]);
        let friction = random.pick(&[0.0, 0.4]);
        let spin = random.pick(&[30, 1000]);
        let text = format!(
            "seed = {seed}\ntime.duration = 2\nwalls.open = true
            world = {{ solver = 'rigid', gravity = 500, restitution = {restitution}, friction = {friction} }}
            obstacle = [{{ name = 'r', shape = {shape}, radius = 180, thickness = 1, spin = {spin} }}]
            {kind}, count = {count}, inside = 'r', speed = 5000 }}]"
        );
        let bodies = last(&text);
        assert_eq!(
            bodies
                .iter()
                .filter(|body| distance(body.position(), [300.0, 200.0]) < 180.0)
                .count(),
            count,
            "{text}"
        );
        assert!(bodies.iter().all(|body| speed(body) < 30_000.0), "{text}");
    }
}

#[test]
fn a_ball_that_slides_along_one_side_hits_the_next() {
    let text = "world = { gravity = 500, solver = 'rigid' }\ntime.duration = 2\nball = [{ position = [100, 278], velocity = [200, 0] }]
        obstacle = [{ shape = 'line', points = [[50, 300], [200, 300], [400, 300], [400, 100]] }]";
    let hits = events(text, "hit");
    assert_eq!(hits.len(), 1);
    assert_close(hits[0].time, 1.39, 0.001);
}

#[test]
fn a_fast_bar_strikes_a_ball_once() {
    for spin in [360.0, 1080.0, 1800.0f64] {
        let text = format!("walls.open = true\nworld.solver = 'rigid'\ntime.frames = 6\nball = [{{ position = [400, 250], radius = 4 }}]
            obstacle = [{{ shape = 'line', position = [300, 200], points = [[-150, 0], [150, 0]], spin = {spin} }}]");
        let hits = events(&text, "hit");
        assert_eq!(hits.len(), 1, "{spin}");
        assert_close(
            hits[0].speed / (spin.to_radians() * 100f64.hypot(50.0)),
            1.0,
            0.02,
        );
    }
}

#[test]
fn a_crowd_stays_in_a_polygon_that_turns_very_fast() {
    for (seed, spin) in [(0, 720), (1, 720), (0, 1000), (2, 2000)] {
        let text = format!(
            "seed = {seed}\ntime.duration = 3\nworld = {{ solver = 'rigid', gravity = 500, restitution = 0.8 }}
            ball = [{{ count = 15, radius = 6, inside = 'r' }}]\nobstacle = [{{ name = 'r', shape = 'polygon', sides = 4, radius = 150, spin = {spin} }}]"
        );
        assert!(
            last(&text)
                .iter()
                .all(|ball| distance(ball.position(), [300.0, 200.0]) < 150.0),
            "{text}"
        );
    }
}

#[test]
fn a_block_that_lands_flat_does_not_spin() {
    for keys in ["acceleration = [0, 500]", "velocity = [400, 0]"] {
        assert_close(
            last(&format!("block = [{{ position = [300, 200], {keys} }}]"))[0].angle(),
            0.0,
            1e-6,
        );
    }
}

#[test]
fn no_weight_presses_a_body_through_the_floor() {
    let text = "world = { solver = 'rigid', gravity = 500, restitution = 0.5 }\nball = [{ position = [300, 380], mass = 0.001 }, { position = [300, 100], mass = 1000 }]";
    assert!(
        states(text)
            .iter()
            .all(|state| state.bodies()[0].position()[1] <= 390.0)
    );
}

#[test]
fn long_blocks_are_placed_and_grown_by_their_true_shape() {
    assert_eq!(
        last("time.frames = 1\nblock = [{ size = [300, 10], count = 8 }]").len(),
        8
    );
    let seesaw = "block = [{ size = [200, 10], position = [300, 175] }]\nobstacle = [{ shape = 'disc', radius = 20, position = [250, 200] }]";
    assert_eq!(Folder::with(seesaw).ok("check a.toml").err, "");
    assert_close(
        events(
            "block = [{ size = [100, 10], count = 2, rate = 100, position = [300, 100], velocity = [0, 50] }]",
            "spawn",
        )[0]
        .time,
        0.2,
        0.01,
    );
    assert!(
        last("block = [{ size = [500, 10], position = [300, 200], velocity = [100, 0] }]\nrule = [{ grow = 5 }]")[0]
            .radius()
            > 44.0
    );
}

/// The value only shows that nothing has changed: other rounding, as on another processor, would change it.
#[test]
fn long_chaotic_runs_are_the_same_everywhere() {
    let hash = |world: &str| {
        let text = format!(
            "time = {{ duration = 30, fps = 1 }}\nworld = {{ gravity = 700, {world} }}\nball = [{{ count = 30, radius = {{ min = 5, max = 14 }}, speed = 300 }}]
            obstacle = [{{ shape = 'polygon', sides = 5, radius = 90, spin = 70 }}]"
        );
        carom_base::hash::hash_64(
            &last(&text)
                .iter()
                .flat_map(|ball| ball.position())
                .flat_map(f64::to_le_bytes)
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(
        [
            hash("solver = 'exact'"),
            hash("friction = 0.3, restitution = 0.9")
        ],
        [6_071_050_787_936_050_668, 4_878_063_487_430_151_147]
    );
}

#[test]
fn drag_slows_spin_too() {
    let block =
        &last("time.frames = 51\nblock = [{ position = [300, 200], spin = 200, drag = 2 }]")[0];
    assert_close(block.spin(), 200.0 * (-2.0f64).exp(), 1e-6);
}
