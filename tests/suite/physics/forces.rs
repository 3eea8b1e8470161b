//! Fields and attraction, against closed forms. At 7 frames a second, frames fall between kicks.

use std::f64::consts::TAU;

use crate::support::*;

const SPACE: &str = "canvas = { width = 1000, height = 1000 }\ntime.fps = 7\nwalls.open = true\n";

#[test]
fn an_orbit_keeps_keplers_laws() {
    let strength = (TAU / 4.0).powi(2) * 250f64.powi(3);
    let speed = f64::sqrt(strength * 1.6 / 100.0);
    let text = format!(
        "{SPACE}time.duration = 202\nforce = [{{ attraction = {strength} }}]
        ball = [{{ position = [500, 500], fixed = true }}, {{ name = 'planet', radius = 2, position = [600, 500], velocity = [0, {speed}] }}]
        obstacle = [{{ shape = 'line', points = [[500, 530], [500, 900]], collisions = 'pass' }}]"
    );
    let momentum = "(planet.x - 500) * planet.vy - (planet.y - 500) * planet.vx";
    for [energy, momentum] in shown(&text, ["energy / planet.mass", momentum]) {
        assert_close(energy / (-strength / 500.0), 1.0, 1e-4);
        assert_close(momentum / (100.0 * speed), 1.0, 1e-6);
    }
    let hits = events(&text, "hit");
    assert_close((hits[50].time - hits[0].time) / 200.0, 1.0, 1e-4);
}

#[test]
fn three_bodies_stay_on_the_figure_eight() {
    // Simó's values, with 200 px for the unit of length and a period of 3 s.
    let unit = 3.0 / 6.325_913_98;
    let text = format!(
        "{SPACE}time.frames = 421\nforce = [{{ attraction = '200^3 / {unit}^2' }}]
        [[ball]]\ncount = 3\nmass = 1\nradius = 5\nvars = {{ side = 'i - 1', pace = 'if(i == 1, -200, 100) / {unit}' }}
        position = ['500 + 194.000872 * side', '500 - 48.617506 * side']\nvelocity = ['0.93240737 * pace', '0.86473146 * pace']"
    );
    let all = states(&text);
    for (first, last) in all[0].bodies().iter().zip(all[420].bodies()) {
        assert_close(distance(first.position(), last.position()), 0.0, 0.2);
    }
}

#[test]
fn a_magnetic_field_does_no_work() {
    let charge = "force = [{ acceleration = ['-vy * 4 * pi', 'vx * 4 * pi'] }]\nball = [{ name = 'charge', position = [500, 400], velocity = [1200, 0] }]";
    let radius = 1200.0 / (2.0 * TAU);
    for [speed, x, y] in shown(
        &format!("{SPACE}time.duration = 50\n{charge}"),
        ["charge.speed", "charge.x", "charge.y"],
    ) {
        assert_close(speed / 1200.0, 1.0, 1e-5);
        assert_close(distance([x, y], [500.0, 400.0 + radius]), radius, 0.01);
    }
    let billiard =
        format!("canvas = {{ width = 560, height = 520 }}\ntime.duration = 10\n{charge}");
    assert!(events(&billiard, "hit").len() > 30);
    assert_close(
        shown_last(&billiard, ["charge.speed"])[0] / 1200.0,
        1.0,
        1e-3,
    );
}

#[test]
fn a_field_reads_the_time_and_acts_on_its_own_table() {
    let written = "time = { fps = 10, frames = 21 }\nforce = [{ body = 'blown', acceleration = ['30 * time', 0] }]
        ball = [{ name = 'blown', position = [50, 50] }, { name = 'calm', position = [50, 150] }]
        rule = [{ on = 'time', at = 1, target = 'calm', become = 'blown' }]";
    for text in under_each_solver(written) {
        let bodies = last(&text);
        assert_close(bodies[0].position()[0], 50.0 + 5.0 * 8.0, 0.001);
        let tolerance = bound(&text, 1e-9, 1e-4);
        assert_close(bodies[0].velocity()[0], 60.0, tolerance);
        assert_close(bodies[1].velocity()[0], 45.0, tolerance);
    }
}

#[test]
fn attraction_is_softened_and_no_stronger_than_at_a_touch() {
    let pull = |apart: f64, more: &str| {
        let text = format!(
            "time = {{ fps = 1000, frames = 2 }}\nworld.collisions = 'pass'\nforce = [{{ body = 'moon', toward = 'earth', {more} }}]
            ball = [{{ name = 'moon', radius = 10, position = [100, 200] }}, {{ name = 'earth', mass = 5, position = ['100 + {apart}', 200] }}]"
        );
        let [moon, earth] = shown_last(&text, ["moon.vx * 1000", "earth.speed"]);
        assert_eq!(earth, 0.0);
        moon
    };
    assert_close(pull(100.0, "attraction = 1e4"), 5.0, 1e-6);
    assert_close(pull(100.0, "attraction = -1e4"), -5.0, 1e-6);
    assert_close(
        pull(40.0, "attraction = 1e4, softening = 30"),
        5e4 * 40.0 / 125e3,
        1e-5,
    );
    assert_close(pull(7.0, "attraction = 1e4"), 5e4 / 900.0, 1e-6);
}

#[test]
fn the_energy_of_a_cluster_counts_each_pair_once() {
    let bodies = "time.duration = 5\nball = [{ name = 'a', count = 6, speed = 50 }, { name = 'b', count = 5, radius = 30 }]\n";
    let each_way = "[{ body = 'a', toward = 'b', attraction = 2e6 }, { body = 'b', toward = 'a', attraction = 2e6 }]";
    for forces in ["[{ attraction = 2e6, softening = 10 }]", each_way] {
        let rows = shown(
            &format!("{SPACE}{bodies}force = {forces}"),
            ["energy", "kinetic", "momentum.x"],
        );
        let most = rows.iter().map(|row| row[1]).fold(0.0, f64::max);
        assert!(most > 5.0 * rows[0][1]);
        for row in &rows {
            assert_close(row[0], rows[0][0], 1e-4 * most);
            assert_close(row[2], rows[0][2], 1e-6);
        }
    }
}

#[test]
fn a_tree_gives_the_same_motion_on_any_number_of_threads() {
    let folder = Folder::with(
        "time = { fps = 200, frames = 3 }\nworld.collisions = 'pass'\nball = [{ count = 1500, radius = 1 }]\nforce = [{ attraction = 1e9 }]",
    );
    let trace = |threads: &str| {
        Run::of(
            folder
                .command("trace a.toml --frames last")
                .env("RAYON_NUM_THREADS", threads),
        )
        .expect(0, &[])
        .out
    };
    assert!(trace("1") == trace("3"));
}

#[test]
fn a_body_that_a_force_may_bring_back_is_not_removed_at_the_edge() {
    let written = "walls.open = true\ntime.duration = 3\nball = [{ position = [200, 200], velocity = [2000, 0] }]\nforce = [{ acceleration = ['4 * (200 - x)', 0] }]";
    for text in under_each_solver(written) {
        assert_close(
            shown_last(
                &text,
                ["highest(bodies, x) - 200 - 1000 * sin(2 * time * 180 / pi)"],
            )[0],
            0.0,
            0.1,
        );
    }
}

#[test]
fn nothing_moves_a_fixed_body_and_a_body_can_be_kept_from_turning() {
    let written = "world.gravity = 500\ntime.duration = 3\nrule = [{ on = 'time', at = 2, target = 'post', set = { vx = 50, spin = 9 } }]
        ball = [{ name = 'post', position = [200, 300], mass = 1e-6, fixed = true }, { name = 'ball', position = [200, 60] }]";
    for text in under_each_solver(written) {
        let rows = shown(
            &text,
            [
                "post.x + post.y + post.angle",
                "ball.y",
                "ball.kinetic + ball.potential",
            ],
        );
        assert!(rows.iter().all(|row| row[0] == 500.0 && row[1] < 261.0));
        assert_close(
            rows[rows.len() - 1][2] / rows[0][2],
            1.0,
            bound(&text, 1e-4, 3e-3),
        );
    }
    let text = "world = { gravity = 500, friction = 0.5, restitution = 0 }\ntime.duration = 3\nblock = [{ angle = 30, position = [200, 200], rotates = false }]";
    let block = &last(text)[0];
    assert_close(block.angle(), 30.0, 1e-9);
    assert_close(speed(block), 0.0, 0.1);
}

#[test]
fn a_force_that_cannot_be_followed_is_named() {
    let ball = "ball = [{ name = 'a', velocity = [100, 0] }]\nobstacle = [{ name = 'peg', shape = 'disc', radius = 9 }]\n";
    for (force, code, wanted) in [
        ("body = 'a'", 2, "this force does nothing"),
        (
            "body = 'peg', attraction = 1",
            2,
            "`body` cannot be an obstacle",
        ),
        ("toward = 'b', attraction = 1", 2, "no table is named `b`"),
        (
            "acceleration = ['1 / (time - 1)', 0]",
            3,
            "gives an infinite number",
        ),
        ("acceleration = ['-9000 * vx', 0]", 3, "precision = 8"),
        (
            "acceleration = [1, 0], softening = 3",
            0,
            "`softening` has no effect",
        ),
    ] {
        Folder::with(&format!("{ball}force = [{{ {force} }}]"))
            .run("trace a.toml --frames last")
            .expect(code, &[wanted]);
    }
}
