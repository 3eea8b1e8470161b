//! Motion at its harshest: growth, boosts, fast spin, and heavy on light.

use carom::Body;

use crate::support::*;

fn top_speed(text: &str) -> f64 {
    let states = states(text);
    states
        .iter()
        .flat_map(|state| state.bodies())
        .map(speed)
        .fold(0.0, f64::max)
}

fn trace(text: &str, flags: &str) -> Run {
    Folder::with(text).ok(&format!("trace a.toml --frames last {flags}"))
}

#[test]
fn collisions_do_not_carry_a_boost_past_max_speed() {
    for solver in SOLVERS {
        let text = format!(
            "world = {{ max_speed = 500, solver = '{solver}' }}
            ball = [{{ count = 30, radius = 20, speed = 200 }}]\nrule = [{{ boost = 1.1 }}]"
        );
        assert_close(top_speed(&text), 500.0, 1e-6);
    }
}

#[test]
fn max_speed_leaves_free_flight_and_plain_collisions_alone() {
    let falling = "world = { max_speed = 100, gravity = 500 }\ntime = { frames = 51 }
        ball = [{ position = [300, 30] }]\nrule = [{ boost = 1.1 }]";
    assert_close(top_speed(falling), 500.0, 1e-6);
    // A light ball leaves a heavy one at 2M / (M + m) times its speed.
    let struck = "world.max_speed = 100\ntime.duration = 1
        ball = [{ position = [100, 200], velocity = [100, 0], mass = 9 }, { position = [200, 200], mass = 1 }]";
    assert_close(top_speed(struck), 180.0, 1e-6);
}

#[test]
fn growing_and_shrinking_does_not_run_away() {
    let text = "time.duration = 20\nworld.max_speed = 3000\nball = [{ count = 40, radius = 8, speed = 200 }]
        rule = [{ with = 'wall', grow = 2 }, { with = 'body', grow = -1 }]";
    assert!(top_speed(text) <= 3000.0 + 1e-6);
    let run = Folder::with(text).ok("check a.toml");
    assert_has(&run.err, "mass = \"equal\"");
    assert!(!run.err.contains("no effect"), "{}", run.err);
}

#[test]
fn a_growing_heap_fills_its_box_without_overlap() {
    let bodies = last(
        "time.duration = 4\nworld.gravity = 980\nball = [{ count = 25, radius = 3, speed = 200 }]\nrule = [{ grow = 3 }]",
    );
    let area: f64 = bodies
        .iter()
        .map(|body| std::f64::consts::PI * body.radius() * body.radius())
        .sum();
    assert!(area > 0.6 * 600.0 * 400.0, "{area}");
    assert!(worst_overlap(&bodies) < 1e-3 && worst_poke(&bodies, [600.0, 400.0]) < 1e-3);
}

/// The corners of a square block, whose `radius` is that of the ball of equal area.
fn corners(block: &Body) -> [[f64; 2]; 4] {
    let reach = block.radius() * (std::f64::consts::PI / 2.0).sqrt();
    [45.0, 135.0, 225.0, 315.0].map(|turn: f64| {
        let (sin, cos) = (block.angle() + turn).to_radians().sin_cos();
        [
            block.position()[0] + reach * cos,
            block.position()[1] + reach * sin,
        ]
    })
}

/// How far a point is inside a square block.
fn depth_in(block: &Body, point: [f64; 2]) -> f64 {
    let (sin, cos) = block.angle().to_radians().sin_cos();
    let x = point[0] - block.position()[0];
    let y = point[1] - block.position()[1];
    block.radius() * std::f64::consts::PI.sqrt() / 2.0
        - (x * cos + y * sin).abs().max((y * cos - x * sin).abs())
}

#[test]
fn blocks_stop_growing_short_of_each_other_and_of_a_ring() {
    let text = "time.duration = 20\nobstacle = [{ shape = 'ring', name = 'ring', radius = 133 }]
        block = [{ count = 5, size = 12, speed = 200, inside = 'ring' }]\nrule = [{ grow = 3 }]";
    let states = states(text);
    assert!(
        states
            .last()
            .unwrap()
            .bodies()
            .iter()
            .all(|block| block.radius() > 20.0)
    );
    for blocks in states.iter().map(|state| state.bodies()) {
        for block in blocks {
            for corner in corners(block) {
                assert!(distance(corner, [300.0, 200.0]) < 131.0 + 1.0);
                let others = blocks.iter().filter(|other| other.id() != block.id());
                assert!(
                    others
                        .map(|other| depth_in(other, corner))
                        .all(|depth| depth < 1.0)
                );
            }
        }
    }
}

#[test]
fn a_ball_that_a_jam_has_shrunk_is_not_put_inside_its_neighbour_by_a_rule() {
    let text = "seed = 464\ncanvas = { width = 300, height = 300 }\ntime.duration = 1\nworld = { gravity = [400, -700], max_speed = 1500 }
        obstacle = [{ name = 'pen', shape = 'ring', radius = 100, thickness = 12, spin = -200 },
            { shape = 'line', position = [150, 150], points = [[-30, -20], [0, 20], [30, -20]], spin = 90 }]
        ball = [{ name = 'a', radius = 12, speed = 100, mass = 300, inside = 'pen' },
            { name = 'b', radius = 6, count = 2, inside = 'pen' }]\nrule = [{ boost = 2 }]";
    assert!(
        states(text)
            .iter()
            .all(|state| worst_overlap(state.bodies()) < 0.05)
    );
}

#[test]
fn a_ball_that_a_turning_corner_pinches_is_let_through_both_sides() {
    let text = "canvas = { width = 300, height = 300 }\ntime.duration = 1
        obstacle = [{ shape = 'polygon', sides = 4, radius = 70, spin = -200 }]
        ball = [{ radius = 60, position = [60, 60] }]";
    assert_has(&trace(text, "").err, "let it through");
}

#[test]
fn a_column_bears_a_great_weight() {
    let text = "time.duration = 1\nworld = { gravity = 60000, restitution = 0, friction = 0.5 }
        ball = [{ count = 30, radius = 6, layout = 'grid', columns = 1, position = [300, 46] }]";
    assert!(
        states(text)
            .iter()
            .all(|state| worst_overlap(state.bodies()) < 0.25)
    );
}

#[test]
fn a_long_block_is_born_where_only_its_bounds_meet_a_ring() {
    let births = events(
        "obstacle = [{ shape = 'ring', radius = 100, position = [300, 250] }]
        block = [{ size = [400, 10], position = [300, 20], start = 0.1 }]",
        "spawn",
    );
    assert_close(births[0].time, 0.1, 1e-9);
}

#[test]
fn a_ball_of_any_size_ends_rolling_at_two_thirds_of_its_speed() {
    for (radius, start) in [(1, 1500.0), (4, 1500.0), (4, 4000.0), (30, 1500.0)] {
        let bodies = last(&format!("canvas.width = 12000\ntime.duration = 2.5\nworld = {{ gravity = 980, friction = 0.8, restitution = 0 }}
            ball = [{{ radius = {radius}, position = [40, {}], velocity = [{start}, 0] }}]", 400 - radius));
        assert_close(bodies[0].velocity()[0] / start, 2.0 / 3.0, 0.006);
    }
}

#[test]
fn a_spinning_bar_hits_what_is_in_its_way() {
    for spin in [720.0, 7200.0, 50_000.0] {
        let hits = events(&format!("time.duration = 0.4\ncanvas.height = 500\nball = [{{ radius = 4, position = [300, 300] }}]
            block = [{{ size = [240, 3], position = [300, 200], angle = 11, spin = {spin} }}]"), "hit");
        // Its face is 5.5 px from the ball's centre, which is 100 px from its own.
        let turn = 79.0 - (5.5_f64 / 100.0).asin().to_degrees();
        assert_close(hits[0].time * spin, turn, 2.0);
    }
}

#[test]
fn a_removed_ball_touches_nothing_more() {
    for solver in SOLVERS {
        let bodies = last(&format!("time.duration = 0.25\nworld.solver = '{solver}'\nrule = [{{ body = 'target', remove = 'body' }}]
            ball = [{{ name = 'target', radius = 10, position = [300, 200] }},
                {{ radius = 10, position = [199.5, 200], velocity = [400, 0] }},
                {{ radius = 10, position = [401.5, 200], velocity = [-400, 0] }}]"));
        assert_close(bodies[0].velocity()[0], 0.0, 1.0);
        assert_close(bodies[1].velocity()[0], -400.0, 1.0);
    }
}

#[test]
fn a_passing_body_is_spawned_at_the_very_spot() {
    let births = events("time.duration = 1\nworld.collisions = 'pass'
        ball = [{ name = 'parent', radius = 8, position = [500, 200], velocity = [200, 0] }, { name = 'child', count = 0, radius = 8 }]
        rule = [{ body = 'parent', with = 'wall', spawn = { from = 'child', here = true } }]", "spawn");
    assert_close(distance(births[0].position, [592.0, 200.0]), 0.0, 1e-6);
}

#[test]
fn a_light_block_on_a_line_holds_one_that_is_ten_thousand_times_as_heavy() {
    let text = "time.duration = 4\nworld = { gravity = 980, friction = 0.5, restitution = 0 }
        obstacle = [{ shape = 'line', points = [[100, 300], [500, 300]] }]
        block = [{ size = 10, mass = 1, position = [300, 293] }, { size = 100, mass = 10000, position = [300, 150] }]";
    assert_eq!(trace(text, "").err, "");
    for blocks in states(text).iter().map(|state| state.bodies()) {
        assert_close(blocks[0].position()[1], 293.0, 0.25);
        assert!(blocks[1].position()[1] < 238.25);
    }
}

#[test]
fn a_slow_scene_says_so_at_the_start() {
    let heap = "world = { solver = 'exact', gravity = 980, restitution = 0.7 }\nball = [{ count = 100, radius = 12, speed = 100 }]";
    for line in ["check a.toml", "render a.toml --frames 0 -o a.png"] {
        Folder::with(heap)
            .run(line)
            .expect(0, &["will be slow", "remove `solver`"]);
    }
    Folder::with("time.duration = 60\nworld = { friction = 0.1, precision = 64 }\nball = [{ count = 500, radius = 3 }]")
        .run("check a.toml").expect(0, &["will be slow", "lower `precision`"]);
}
