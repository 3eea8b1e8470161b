//! Obstacles: closed forms under the exact solver, and that nothing leaks under either.

use crate::support::*;

const CENTRE: [f64; 2] = [300.0, 200.0];
const TEN_MINUTES: &str = "time = { duration = 600, fps = 2 }\nwalls.open = true";

#[test]
fn a_parabola_meets_a_ring_on_time_and_keeps_its_energy() {
    let text = format!(
        "{TEN_MINUTES}\nworld.gravity = 100\nobstacle = [{{ shape = 'ring', radius = 52 }}]\nball = [{{ radius = 5, position = [320, 200] }}]"
    );
    assert_close(
        events(&text, "hit")[0].time,
        (2.0 * (45.0f64 * 45.0 - 400.0).sqrt() / 100.0).sqrt(),
        1e-9,
    );
    let all = states(&text);
    for bodies in all.iter().map(|state| state.bodies()) {
        assert!(distance(bodies[0].position(), CENTRE) < 45.0 + 1e-6);
        assert_close(
            energy(bodies, 100.0, 250.0) / energy(all[0].bodies(), 100.0, 250.0),
            1.0,
            1e-9,
        );
    }
}

#[test]
fn a_chord_in_a_circle_keeps_its_angle() {
    let hits = events(
        "obstacle = [{ shape = 'ring', radius = 112 }]\nball = [{ radius = 10, position = [300, 260], velocity = [2000, 0] }]",
        "hit",
    );
    assert_eq!(hits.len(), 62);
    for pair in hits.windows(2) {
        assert_close(pair[1].speed, 2000.0 * 0.8, 1e-6);
        assert_close(distance(pair[0].position, pair[1].position), 160.0, 1e-6);
    }
}

#[test]
fn a_turning_bar_hands_over_twice_its_speed() {
    for (solver, tolerance) in [("exact", 1e-6), ("rigid", 4.0)] {
        let text = format!(
            "world.solver = '{solver}'\ntime.duration = 1\nwalls.open = true\nball = [{{ radius = 8, position = [300, 300] }}]
            obstacle = [{{ shape = 'line', points = [[0, 0], [150, 0]], position = [300, 200], spin = 120 }}]"
        );
        // The contact is √(100² − 10²) along the bar.
        assert_close(
            speed(&last(&text)[0]),
            2.0 * 120f64.to_radians() * 9900f64.sqrt(),
            tolerance,
        );
    }
}

#[test]
fn nothing_leaks_in_ten_minutes() {
    let boxes = [
        "{ shape = 'ring', radius = 150, thickness = 1 }",
        "{ shape = 'polygon', sides = 3, radius = 150, thickness = 1 }",
        "{ shape = 'polygon', sides = 7, radius = 150, thickness = 1, spin = 100 }",
        "{ shape = 'polygon', points = [[200, 100], [300, 180], [400, 100], [420, 280], [180, 280]], thickness = 1 }",
        // The gap is too narrow for the ball, so only its tips keep it in.
        "{ shape = 'ring', radius = 150, thickness = 1, gap = 2, spin = -250 }",
    ];
    for obstacle in boxes {
        for (solver, speed, minutes) in [
            ("exact", 20_000, 10),
            ("exact", 300, 10),
            ("rigid", 20_000, 1),
            ("rigid", 300, 1),
        ] {
            let text = format!(
                "time = {{ duration = {}, fps = 2 }}\nwalls.open = true\nworld = {{ solver = '{solver}', gravity = 200, max_speed = 20000 }}
                obstacle = [{obstacle}]\nball = [{{ radius = 4, position = [300, 200], speed = {speed}, direction = 0 }}]",
                60 * minutes
            );
            let is_inside = |state: &carom::State| {
                state.bodies().len() == 1 && distance(state.bodies()[0].position(), CENTRE) < 150.0
            };
            assert!(states(&text).iter().all(is_inside), "{text}");
        }
    }
}

#[test]
fn an_elastic_ball_among_fixed_obstacles_keeps_its_energy() {
    let text = "time = { duration = 120, fps = 2 }\nworld.gravity = 500\nball = [{ radius = 6, position = [100, 30], velocity = [80, 0] }]
        obstacle = [{ shape = 'disc', count = 30, layout = 'hex', spacing = 60, radius = 9 },
                    { shape = 'ring', radius = 60, gap = 100, angle = -90, position = [80, 300] },
                    { shape = 'line', points = [[400, 390], [500, 300], [590, 350]] }]";
    let all = states(text);
    for state in all.iter() {
        assert_close(
            energy(state.bodies(), 500.0, 400.0) / energy(all[0].bodies(), 500.0, 400.0),
            1.0,
            1e-9,
        )
    }
}

#[test]
fn a_ball_slides_over_joints_without_a_bump() {
    // One line of 50 segments, and 50 lines end to end.
    let points: Vec<String> = (0..=50)
        .map(|n| format!("[{}, 300]", 50 + 10 * n))
        .collect();
    let lines = [
        format!("points = [{}]", points.join(", ")),
        "count = 50, position = [{ from = 50, by = 10 }, 300], points = [[0, 0], [10, 0]]"
            .to_owned(),
    ];
    for line in lines {
        let text = format!(
            "time.duration = 4\nworld = {{ gravity = 980, restitution = 0 }}\nobstacle = [{{ shape = 'line', {line} }}]
            ball = [{{ radius = 10, position = [60, 288], velocity = [100, 0] }}]"
        );
        for state in states(&text) {
            assert_close(state.bodies()[0].velocity()[0], 100.0, 1e-3);
            assert_close(state.bodies()[0].position()[1], 288.0, 0.01);
        }
        assert!(events(&text, "hit").is_empty());
    }
}

#[test]
fn a_ball_comes_back_out_of_a_narrow_v() {
    let spread = 200.0 * 10f64.to_radians().tan();
    let text = format!(
        "time.duration = 1.2\nobstacle = [{{ shape = 'line', position = [500, 200], points = [[-200, -{spread}], [0, 0], [-200, {spread}]] }}]
        ball = [{{ radius = 5, position = [280, 200], velocity = [400, 0] }}]"
    );
    let ball = &last(&text)[0];
    assert!(ball.position()[0] < 300.0 && ball.velocity()[0] < 0.0);
    assert_close(speed(ball), 400.0, 1e-9);
}

#[test]
fn a_ball_dropped_on_the_very_top_of_a_peg_ends_there() {
    let text = "time.duration = 20\nworld = { gravity = 980, restitution = 0.5 }\nobstacle = [{ shape = 'disc', radius = 10 }]\nball = [{ radius = 5, position = [300, 50] }]";
    assert_close(last(text)[0].position()[1], 185.0, 0.01);
    assert!(events(text, "hit").len() < 10);
}

#[test]
fn a_dead_ball_slides_round_a_ring_with_no_stream_of_hits() {
    let text = "time = { duration = 60, fps = 10 }\nworld = { gravity = 980, restitution = 0 }
        obstacle = [{ shape = 'ring', radius = 152 }]\nball = [{ radius = 10, position = [400, 200] }]";
    let all = states(text);
    for bodies in all[10..].iter().map(|state| state.bodies()) {
        assert_close(distance(bodies[0].position(), CENTRE), 140.0, 0.01);
        assert_close(
            energy(bodies, 980.0, 340.0) / energy(all[10].bodies(), 980.0, 340.0),
            1.0,
            0.01,
        );
    }
    assert_eq!(events(text, "hit").len(), 1);
}

#[test]
fn a_pinched_ball_is_let_through_with_one_warning() {
    for solver in SOLVERS {
        let folder = Folder::with(&format!(
            "time.duration = 4\nworld = {{ solver = '{solver}', restitution = 0.3, gravity = 500 }}\nball = [{{ count = 2, radius = 10, position = [{{ from = 10, by = 300 }}, 390] }}]
            obstacle = [{{ shape = 'line', position = [10, 300], points = [[0, 0], [140, 0]], spin = 45 }}]"
        ));
        let run = folder
            .run("trace a.toml --frames last")
            .expect(0, &["pinched body 0"]);
        assert_eq!(run.err.matches("warning").count(), 1);
        assert!(worst_poke(&last(&folder.text("a.toml")), [600.0, 400.0]) < 0.5);
    }
}

#[test]
fn what_is_drawn_is_what_is_hit() {
    let shapes = [
        (
            "shape = 'disc', radius = 40",
            std::f64::consts::PI * 1600.0,
            340.0,
        ),
        (
            "shape = 'ring', radius = 50, thickness = 10, gap = 90, angle = 180",
            std::f64::consts::PI * (750.0 + 25.0),
            355.0,
        ),
        (
            "shape = 'polygon', sides = 4, radius = 50, thickness = 6",
            4.0 * 50.0 * 2f64.sqrt() * 6.0 - 36.0 + std::f64::consts::PI * 9.0,
            353.0,
        ),
        (
            "shape = 'line', points = [[320, 150], [320, 250]], thickness = 1",
            100.0 + std::f64::consts::PI / 4.0,
            320.5,
        ),
    ];
    for (shape, area, edge) in shapes {
        let text = format!(
            "obstacle = [{{ {shape}, color = 'black' }}]\nball = [{{ radius = 5, position = [500, 200], velocity = [-100, 0], color = 'white' }}]"
        );
        assert_close(ink(&first_frame(&text)) / area, 1.0, 0.01);
        assert_close(events(&text, "hit")[0].position[0], edge + 5.0, 1e-6);
    }
}

/// Pearson's χ² of equally wide bins against the Gaussian with their own mean and variance.
fn distance_from_a_bell(bins: &[f64]) -> f64 {
    let total: f64 = bins.iter().sum();
    let moment = |weight: &dyn Fn(f64) -> f64| {
        bins.iter()
            .zip(0..)
            .map(|(count, bin)| count * weight(bin.into()))
            .sum::<f64>()
            / total
    };
    let mean = moment(&|bin| bin);
    let variance = moment(&|bin| (bin - mean).powi(2));
    let term = |(count, bin): (&f64, u32)| {
        let density = (-(f64::from(bin) - mean).powi(2) / (2.0 * variance)).exp()
            / (std::f64::consts::TAU * variance).sqrt();
        (count - total * density).powi(2) / (total * density)
    };
    bins.iter().zip(0..).map(term).sum()
}

#[test]
fn a_galton_board_fills_its_bins_in_a_bell() {
    let balls = last(&example("galton"));
    let mut bins = [0.0; 16];
    for ball in &balls {
        let [x, y] = ball.position();
        assert!(y > 400.0);
        bins[((x - 12.0) / 36.0) as usize] += 1.0;
    }
    assert_eq!(balls.len(), 480);
    // With 13 degrees of freedom, a true bell is farther off than this once in 20 times.
    const CRITICAL: f64 = 22.36;
    assert!(distance_from_a_bell(&bins) < CRITICAL, "{bins:?}");
    assert!(distance_from_a_bell(&[30.0; 16]) > CRITICAL);
    let mean = balls.iter().map(|ball| ball.position()[0]).sum::<f64>() / 480.0;
    assert_close(mean, 300.0, 10.0);
}

#[test]
fn random_scenes_stay_finite_contained_and_apart() {
    let mut random = Random(5);
    for seed in 0..40 {
        let restitution = random.pick(&[1.0, 1.0, 0.7, 0.0]);
        let gravity = random.pick(&[0, 600]);
        let spin = random.pick(&[0.0, 40.0, -200.0]);
        let hull = random.pick(&[
            "shape = 'ring'",
            "shape = 'polygon', sides = 5",
            "shape = 'polygon', sides = 9",
        ]);
        let rule = random.pick(&[
            "grow = 1.5",
            "boost = 1.05",
            "spawn = { from = 'b', here = true }",
            "spawn = { from = 'b' }, remove = 'body'",
        ]);
        let text = format!(
            "seed = {seed}\ntime = {{ duration = 3, fps = 20 }}\nwalls.open = true
            world = {{ solver = 'exact', gravity = {gravity}, restitution = {restitution}, max_bodies = 16, max_speed = 3000 }}
            obstacle = [{{ name = 'hull', {hull}, radius = 190, thickness = 1, spin = {spin} }},
                        {{ shape = 'ring', radius = 60, gap = 120, spin = {spin} }}]
            ball = [{{ name = 'b', count = 8, inside = 'hull', radius = {{ min = 4, max = 10 }}, speed = 500, max_radius = 16 }}]
            rule = [{{ {rule} }}]"
        );
        for bodies in states(&text).iter().map(|state| state.bodies()) {
            // A ball that leaked would be removed. Where two that meet become one, one is always left.
            let fewest = if rule.contains("remove") { 1 } else { 8 };
            assert!((fewest..=16).contains(&bodies.len()), "{text}");
            assert!(worst_overlap(bodies) < 1e-6, "{text}");
            assert!(
                bodies
                    .iter()
                    .all(|ball| distance(ball.position(), CENTRE) + ball.radius() < 189.5 + 1e-6),
                "{text}"
            );
        }
    }
}

#[test]
fn a_turning_bar_takes_no_ball_past_max_speed() {
    for solver in SOLVERS {
        let text = format!("world = {{ solver = '{solver}', max_speed = 300 }}\ntime.duration = 1\nwalls.open = true
            ball = [{{ radius = 8, position = [300, 300] }}]
            obstacle = [{{ shape = 'line', points = [[0, 0], [150, 0]], position = [300, 200], spin = 120 }}]");
        assert_close(speed(&last(&text)[0]), 300.0, 1e-6);
    }
}

#[test]
fn a_turning_obstacle_is_drawn_where_it_is() {
    let bar = |keys: &str| {
        format!(
            "time.frames = 26\nobstacle = [{{ shape = 'line', position = [300, 200], points = [[0, 0], [99, 0]], {keys} }}]"
        )
    };
    let turned = &frames(&bar("spin = 180"))[25];
    assert_eq!(turned.get_pixel(300, 280).0, [128, 128, 128, 255]);
    assert_eq!(turned.get_pixel(380, 200).0, [255; 4]);
}
