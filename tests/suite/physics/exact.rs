//! The exact solver, against closed forms and conservation laws.

use std::f64::consts::PI;

use crate::support::*;

#[test]
fn the_classic_collisions_come_out_as_on_paper() {
    let head_on = events(&example("head-on"), "hit");
    assert_close(head_on[0].time, 360.0 / 7.0, 1e-12);
    assert_eq!(
        (head_on[0].id, &*head_on[0].other, head_on[0].speed),
        (0, "1", 7.0)
    );
    let after = &states(&example("head-on"))[52];
    assert_eq!(
        [after.bodies()[0].velocity(), after.bodies()[1].velocity()],
        [[-3.0, 0.0], [4.0, 0.0]]
    );
    let after = &states(&example("two-balls"))[39];
    assert_close(after.bodies()[0].velocity()[0], -68.0 / 41.0, 1e-12);
    assert_close(after.bodies()[1].velocity()[0], 55.0 / 41.0, 1e-12);
    assert_eq!(events(&example("grey-on-touch"), "hit")[0].time, 57.5);
    assert_eq!(last_colors(&example("grey-on-touch")), ["#808080"; 2]);
    assert!(
        last(&example("gravity"))
            .iter()
            .all(|ball| (ball.position()[1] - 380.0).abs() < 0.01)
    );
}

#[test]
fn galperins_balls_count_the_digits_of_pi() {
    for (mass, hits) in [
        (1.0, 3),
        (1e2, 31),
        (1e4, 314),
        (1e6, 3141),
        (1e10, 314_159),
    ] {
        let text = format!(
            "time.duration = 20\nwalls.right.open = true\ncanvas.width = 9000
            ball = [{{ position = [120, 200], mass = 1 }}, {{ position = [200, 200], velocity = [-100, 0], mass = {mass} }}]"
        );
        assert_eq!(events(&text, "hit").len(), hits, "mass {mass}");
    }
}

#[test]
fn a_thousand_elastic_balls_keep_their_energy_and_their_distance() {
    for gravity in [0.0, 300.0] {
        let text = format!(
            "canvas = {{ width = 1000, height = 1000 }}\ntime = {{ duration = 60, fps = 4 }}\nworld.gravity = {gravity}
            ball = [{{ count = 1000, radius = {{ min = 4, max = 8 }}, speed = {{ min = 0, max = 300 }} }}]"
        );
        let all = states(&text);
        for bodies in all.iter().map(|state| state.bodies()) {
            assert_close(
                energy(bodies, gravity, 1000.0) / energy(all[0].bodies(), gravity, 1000.0),
                1.0,
                1e-9,
            );
            assert!(worst_overlap(bodies) < 1e-6 && worst_poke(bodies, [1000.0; 2]) < 1e-6);
        }
    }
}

/// The solver reads ahead in its queue for a crowd as large as this.
#[test]
fn a_large_crowd_keeps_its_energy_and_its_distance() {
    let all = states(
        "canvas = { width = 2000, height = 2000 }\ntime.frames = 10\nball = [{ count = 30000, radius = 3, speed = 100 }]",
    );
    assert_close(
        energy(all[9].bodies(), 0.0, 0.0) / energy(all[0].bodies(), 0.0, 0.0),
        1.0,
        1e-9,
    );
    assert!(worst_overlap(all[9].bodies()) < 1e-6);
}

#[test]
fn a_gas_becomes_maxwellian_and_shares_its_energy() {
    let text = "canvas = { width = 800, height = 800 }\ntime = { duration = 40, fps = 2 }
        ball = [{ count = 500, radius = 5, speed = 200, mass = 1 }, { count = 500, radius = 5, mass = 9 }]";
    let all = states(text);
    let mean = |kind: usize, power: i32| {
        let speeds = all[20..]
            .iter()
            .flat_map(|state| &state.bodies()[500 * kind..][..500])
            .map(|ball| speed(ball).powi(power));
        speeds.sum::<f64>() / (60.0 * 500.0)
    };
    assert_close(mean(0, 4) / mean(0, 2).powi(2), 2.0, 0.06);
    assert_close(mean(0, 1).powi(2) / mean(0, 2), PI / 4.0, 0.01);
    assert_close(9.0 * mean(1, 2) / mean(0, 2), 1.0, 0.05);
}

#[test]
fn a_gas_collides_at_enskogs_rate() {
    for (fraction, z) in [
        (0.1, 1.23614),
        (0.2, 1.57037),
        (0.3, 2.06326),
        (0.4, 2.82933),
    ] {
        let radius = (fraction * 1e6 / 3000.0 / PI).sqrt();
        let text = format!(
            "canvas = {{ width = 1000, height = 1000 }}\ntime = {{ frames = 7, fps = 1 }}\nball = [{{ count = 3000, radius = {radius}, speed = 100 }}]"
        );
        let pairs = events(&text, "hit")
            .iter()
            .filter(|hit| hit.time > 2.0 && hit.other.parse::<usize>().is_ok())
            .count();
        // In two dimensions kT/m is half the mean squared speed.
        let expected = 4.0 * (z - 1.0) * (100.0 * 100.0 / 2.0 / PI).sqrt() / (2.0 * radius);
        assert_close(2.0 * pairs as f64 / 3000.0 / 4.0 / expected, 1.0, 0.04);
    }
}

/// The greatest height above the floor that a ball would reach from here.
fn apex(ball: &carom::Body, gravity: f64, floor: f64) -> f64 {
    floor - ball.radius() - ball.position()[1] + ball.velocity()[1].powi(2) / (2.0 * gravity)
}

#[test]
fn a_light_ball_dropped_on_a_heavy_one_rises_as_predicted() {
    let text = "world.gravity = 100\ntime.duration = 1\ncanvas.height = 1000
        ball = [{ position = [300, 940], mass = 100 }, { position = [300, 899.9999], mass = 1 }]";
    assert_close(
        (apex(&last(text)[1], 100.0, 1000.0) - 40.0) / 40.0,
        (299.0f64 / 101.0).powi(2),
        1e-3,
    );
}

#[test]
fn a_dropped_ball_loses_height_by_its_restitution_and_rests() {
    let text = "world = { gravity = 100, restitution = 0.9 }\ntime.duration = 30\nball = [{ position = [300, 330] }]";
    let hits = events(text, "hit");
    // A contact is a hit while v² = 10⁴ × 0.81ⁿ is at least gravity × 0.1 px, which is up to n = 32.
    assert_eq!(hits.len(), 33);
    for (n, hit) in hits.iter().enumerate() {
        assert_close(
            hit.speed.powi(2) / 200.0,
            50.0 * 0.81f64.powi(n as i32),
            1e-9,
        );
    }
    assert!(
        states(text)[19 * 50..]
            .iter()
            .all(|state| (0.0..0.01).contains(&(380.0 + 1e-9 - state.bodies()[0].position()[1])))
    );
}

#[test]
fn an_elastic_ball_returns_to_its_height_for_ten_minutes() {
    for state in states(
        "world.gravity = 980\ntime = { duration = 600, fps = 5 }\nball = [{ position = [300, 80] }]",
    ) {
        assert_close(apex(&state.bodies()[0], 980.0, 400.0), 300.0, 1e-6);
    }
}

#[test]
fn twenty_balls_come_to_rest_without_sinking() {
    for (restitution, width) in [(0.0, 600), (0.0, 200), (0.5, 300), (0.8, 200)] {
        let text = format!(
            "canvas.width = {width}\nworld = {{ solver = 'exact', gravity = 980, restitution = {restitution} }}\ntime = {{ duration = 25, fps = 10 }}
            ball = [{{ count = 20, radius = {{ min = 12, max = 20 }}, speed = 100 }}]"
        );
        let all = states(&text);
        assert!(all.iter().all(|state| worst_overlap(state.bodies()) < 1e-6
            && worst_poke(state.bodies(), [width.into(), 400.0]) < 1e-6));
        let moves = all[239]
            .bodies()
            .iter()
            .zip(all[249].bodies())
            .map(|(a, b)| distance(a.position(), b.position()));
        let most = moves.fold(0.0, f64::max);
        assert!(
            most < 0.05,
            "restitution {restitution}, width {width}: a ball moved {most} px in the last second"
        );
    }
}

#[test]
fn a_fast_ball_does_not_tunnel() {
    let text = "time.frames = 2\nball = [{ radius = 2, position = [100, 200], velocity = [90000, 0] }, { radius = 2, position = [400, 200] }]";
    assert_close(events(text, "hit")[0].time, 296.0 / 90_000.0, 1e-15);
    assert_eq!(
        last(&format!("time.fps = 250\n{text}"))[0].velocity(),
        [0.0, 0.0]
    );
    let crowd = states("time.duration = 1\nball = [{ count = 40, radius = 2, speed = 100000 }]");
    assert!(
        crowd
            .iter()
            .all(|state| worst_overlap(state.bodies()) < 1e-6
                && worst_poke(state.bodies(), [600.0, 400.0]) < 1e-6)
    );
}

#[test]
fn balls_written_overlapping_part_and_later_bounce() {
    let text = "ball = [{ position = [295, 200], velocity = [100, 0] }, { position = [305, 200], velocity = [-100, 0] }]\ntime.duration = 7";
    Folder::with(text)
        .run("check a.toml")
        .expect(0, &["warning", "overlapping"]);
    let hits = events(text, "hit");
    assert_eq!(
        hits.iter().map(|hit| &*hit.other).collect::<Vec<_>>(),
        ["right", "left", "1"]
    );
    assert_close(hits[2].time, 5.45, 1e-9);
    for speed in [0, 100] {
        let text = format!(
            "world.gravity = 500\nball = [{{ count = 2, position = [300, 200], speed = {speed} }}]"
        );
        Folder::with(&text)
            .run("check a.toml")
            .expect(0, &["overlapping"]);
        assert!(worst_poke(&last(&text), [600.0, 400.0]) < 1e-6);
    }
}

#[test]
fn a_ball_touching_a_wall_leaves_it() {
    let ball = &last(
        "time.duration = 1\nball = [{ radius = 10, position = [10, 200], velocity = [-0.001, 100] }]",
    )[0];
    assert_eq!(ball.velocity(), [0.001, 100.0]);
}

#[test]
fn only_the_far_ball_of_a_cradle_leaves() {
    for speed in [0.5, 500.0] {
        let text = format!(
            "time.frames = 6\nball = [{{ count = 5, position = [{{ from = 200, by = 40 }}, 200] }}, {{ position = [159.99, 200], velocity = [{speed}, 0] }}]"
        );
        for (ball, expected) in last(&text).iter().zip([0.0, 0.0, 0.0, 0.0, speed, 0.0]) {
            assert_close(ball.velocity()[0], expected, 1e-9);
        }
    }
}

#[test]
fn a_ball_comes_straight_back_from_a_corner() {
    let text =
        "time.duration = 2\nball = [{ position = [120, 120], speed = 100, direction = 225 }]";
    let hits = events(text, "hit");
    assert_eq!(
        (hits.len(), &*hits[0].other, &*hits[1].other, hits[0].time),
        (2, "left", "top", hits[1].time)
    );
    let [vx, vy] = last(text)[0].velocity();
    assert!(vx > 0.0 && vx == vy);
}

#[test]
fn balls_with_unequal_accelerations_meet_on_time() {
    let text = "ball = [{ position = [100, 200], acceleration = [80, 0] }, { position = [300, 200], acceleration = [-20, 0] }]";
    assert_close(
        events(text, "hit")[0].time,
        (2.0 * 160.0 / 100.0f64).sqrt(),
        1e-9,
    );
}

#[test]
fn slip_and_restitution_act_on_their_own_axes() {
    let text = "time.duration = 1\nwalls.bottom = { restitution = 0.5, slip = 0.25 }\nball = [{ position = [100, 370], velocity = [40, 100], restitution = 0.8 }]";
    assert_eq!(last(text)[0].velocity(), [10.0, -50.0]);
}

#[test]
fn a_ball_with_no_room_to_move_does_not_hang() {
    let ball =
        &last("canvas.width = 40\nball = [{ position = [20, 100], velocity = [100, 30] }]")[0];
    assert_eq!(ball.velocity()[1], 30.0);
    let row = "canvas.width = 200\ntime.duration = 1\nworld.restitution = 0\nball = [{ count = 5, position = [{ from = 20, by = 40 }, 100], velocity = [{ from = 50, by = -20 }, 0] }]";
    assert!(worst_poke(&last(row), [200.0, 400.0]) < 0.001);
}

#[test]
fn an_impossible_scene_stops_at_the_collision_budget() {
    let folder =
        Folder::with("canvas.width = 41\nball = [{ position = [20.5, 100], velocity = [1e9, 0] }]");
    folder.run("render a.toml -o a.gif").expect(
        3,
        &["too many collisions at 0.00", "body 0", "wall", "budget"],
    );
    assert_eq!(folder.list(""), ["a.toml"]);
}

#[test]
fn random_scenes_keep_the_laws() {
    let mut random = Random(2);
    for seed in 0..40 {
        let gravity = random.pick(&[0.0, 500.0]);
        let restitution = random.pick(&[1.0, 1.0, 0.9, 0.4, 0.0]);
        let count = random.pick(&[3, 14, 25]) * if gravity == 0.0 { 8 } else { 1 };
        let giant = random.between(10.0, 90.0);
        let pull = random.pick(&[0.0, 0.0, 200.0]);
        let text = format!(
            "seed = {seed}\ntime = {{ duration = 3, fps = 20 }}\nworld = {{ gravity = {gravity}, restitution = {restitution}, solver = 'exact' }}
            ball = [{{ radius = {giant}, speed = 200, acceleration = [{pull}, 0] }},
                    {{ count = {count}, radius = {{ min = 3, max = 12 }}, speed = {{ min = 0, max = 900 }} }}]"
        );
        let all = states(&text);
        let total = |bodies: &[carom::Body]| {
            energy(bodies, gravity, 400.0)
                + bodies[0].mass() * pull * (600.0 - bodies[0].position()[0])
        };
        for bodies in all.iter().map(|state| state.bodies()) {
            assert!(
                worst_overlap(bodies) < 1e-6 && worst_poke(bodies, [600.0, 400.0]) < 1e-6,
                "{text}"
            );
            let gain = total(bodies) / total(all[0].bodies()) - 1.0;
            assert!(
                gain < 1e-9 && (restitution < 1.0 || gain > -1e-9),
                "{gain}: {text}"
            );
        }
    }
}

#[test]
fn a_pair_bounces_by_the_smaller_restitution() {
    let balls = last("time.duration = 1
        ball = [{ position = [200, 200], velocity = [100, 0], restitution = 0.2 }, { position = [260, 200], restitution = 0.9 }]");
    assert_close(balls[1].velocity()[0] - balls[0].velocity()[0], 20.0, 1e-9);
}
