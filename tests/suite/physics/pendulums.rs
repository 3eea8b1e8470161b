//! Rods, ropes and springs under the exact solver, against closed forms. At 7 frames a second, frames fall between kicks.

use std::f64::consts::TAU;

use crate::support::*;

const ROOM: &str = "canvas = { width = 1000, height = 1000 }\ntime.fps = 7\n";

/// From the times at which the ball comes to a line that it passes once each way.
fn period(text: &str) -> f64 {
    let hits = events(text, "hit");
    let periods = (hits.len() - 1) / 2;
    assert!(periods >= 3);
    (hits[2 * periods].time - hits[0].time) / periods as f64
}

const UPRIGHT_LINE: &str =
    "obstacle = [{ shape = 'line', points = [[500, 520], [500, 990]], collisions = 'pass' }]\n";

#[test]
fn a_pendulum_has_the_period_of_the_elliptic_integral_and_keeps_its_length() {
    for degrees in [10.0f64, 90.0, 170.0] {
        let text = format!(
            "{ROOM}time.duration = 30\nworld.gravity = 980\n{UPRIGHT_LINE}link = [{{ from = [500, 500], to = 'bob' }}]
            ball = [{{ name = 'bob', radius = 2, position = ['500 + 300 * sin({degrees})', '500 + 300 * cos({degrees})'] }}]"
        );
        let mut means = (1.0, (degrees / 2.0).to_radians().cos());
        for _ in 0..10 {
            means = ((means.0 + means.1) / 2.0, f64::sqrt(means.0 * means.1));
        }
        assert_close(
            period(&text) / (TAU * f64::sqrt(300.0 / 980.0) / means.0),
            1.0,
            1e-5,
        );
        for state in states(&text) {
            assert_close(
                distance(state.bodies()[0].position(), [500.0, 500.0]),
                300.0,
                1e-3,
            );
        }
    }
}

/// The furthest that the energy strays, as a share of what the bodies have above `floor` at first.
fn energy_error(text: &str, floor: f64) -> f64 {
    let energies: Vec<f64> = states(text)
        .iter()
        .map(|state| energy(state.bodies(), 980.0, floor))
        .collect();
    energies
        .iter()
        .map(|energy| (energy / energies[0] - 1.0).abs())
        .fold(0.0, f64::max)
}

#[test]
fn a_double_pendulum_keeps_its_energy() {
    let text = format!(
        "{ROOM}time.duration = 300\nworld.gravity = 980
        ball = [{{ name = 'bobs', count = 2, radius = 9, position = [{{ from = 620, by = 120 }}, {{ from = 410, by = -90 }}] }}]
        link = [{{ from = [500, 500], to = 'bobs[0]' }}, {{ chain = 'bobs' }}]"
    );
    // At rest they hang 150 and 300 px below the pivot.
    assert_close(energy_error(&text, 725.0), 0.0, 1e-4);
}

#[test]
fn pendulums_keep_their_energy_through_glancing_hits() {
    let text = format!(
        "{ROOM}time.duration = 30\nworld.gravity = 980
        ball = [{{ name = 'bobs', count = 3, radius = 40, position = [{{ from = 650, by = 150 }}, 600] }}, {{ count = 8, radius = 40, speed = 600 }}]
        obstacle = [{{ shape = 'disc', radius = 30, position = [350, 800] }}]
        link = [{{ from = [500, 600], to = 'bobs[0]' }}, {{ chain = 'bobs' }}]"
    );
    assert!(events(&text, "hit").iter().filter(|hit| hit.id < 3).count() > 100);
    assert_close(energy_error(&text, 1000.0), 0.0, 1e-4);
}

#[test]
fn a_chain_that_whips_gains_no_energy() {
    for kind in ["rod", "rope"] {
        let text = format!(
            "{ROOM}time.duration = 5\nworld.gravity = 980
            ball = [{{ name = 'beads', count = 40, radius = 4, position = [{{ from = 510, by = 10 }}, 300] }}]
            link = [{{ from = [500, 300], to = 'beads[0]' }}, {{ kind = '{kind}', chain = 'beads' }}]"
        );
        let energies: Vec<f64> = states(&text)
            .iter()
            .map(|state| energy(state.bodies(), 980.0, 505.0))
            .collect();
        let least = if kind == "rod" { 0.99 } else { 0.0 };
        assert!(
            energies
                .iter()
                .all(|energy| (least..1.01).contains(&(energy / energies[0]))),
            "{kind}: {energies:?}"
        );
    }
}

fn spring(mass: f64, stiffness: f64, damping: f64) -> String {
    format!(
        "{ROOM}time.duration = 6\nball = [{{ name = 'bob', radius = 2, mass = {mass}, position = [600, 700] }}]
        link = [{{ kind = 'spring', from = [200, 700], to = 'bob', length = 300, stiffness = {stiffness}, damping = {damping} }}]\n"
    )
}

#[test]
fn a_mass_on_a_spring_has_its_period() {
    for expected in [0.25, 1.5] {
        let text = spring(3.0, 3.0 * (TAU / expected).powi(2), 0.0) + UPRIGHT_LINE;
        assert_close(period(&text) / expected, 1.0, 1e-5);
        let energies = shown(&text, ["energy"]);
        assert_close(
            energies[0][0],
            3.0 * (TAU / expected).powi(2) * 100.0 * 100.0 / 2.0,
            1e-6,
        );
        energies
            .iter()
            .for_each(|energy| assert_close(energy[0] / energies[0][0], 1.0, 1e-4));
    }
}

#[test]
fn a_damped_spring_decays_at_its_rate() {
    let (mass, stiffness, damping) = (2.0, 800.0, 3.0);
    let rate = damping / mass / 2.0;
    let frequency = f64::sqrt(stiffness / mass - rate * rate);
    for [time, x, vx] in shown(
        &spring(mass, stiffness, damping),
        ["time", "bob.x - 500", "bob.vx"],
    ) {
        let amplitude = x.hypot((vx + rate * x) / frequency);
        assert_close(
            amplitude / (100.0 * f64::hypot(1.0, rate / frequency) * f64::exp(-rate * time)),
            1.0,
            1e-3,
        );
    }
}

#[test]
fn as_many_balls_fly_off_a_cradle_as_were_lifted() {
    for (lifted, kind) in [(1, "rope"), (2, "rope"), (1, "rod"), (2, "rod")] {
        let text = format!(
            "canvas = {{ width = 1000, height = 600 }}\ntime = {{ fps = 300, duration = 36 }}\nworld.gravity = 980
            link = [{{ kind = '{kind}', from = ['400 + 50 * i', 100], to = 'balls' }}]
            [[ball]]\nname = 'balls'\ncount = 5\nradius = 25\nvars.tilt = 'if(i < {lifted}, -30, 0)'
            position = ['400 + 50 * i + 300 * sin(tilt)', '100 + 300 * cos(tilt)']"
        );
        let height = 300.0 * (1.0 - 30f64.to_radians().cos());
        let period = TAU * f64::sqrt(300.0 / 980.0) * 1.017_409;
        let all = states(&text);
        for swing in 1..=20 {
            let state = &all[(f64::from(swing) * period / 2.0 * 300.0).round() as usize];
            for (place, ball) in state.bodies().iter().enumerate() {
                let flies = if swing % 2 == 1 {
                    place >= 5 - lifted
                } else {
                    place < lifted
                };
                assert_close(
                    (400.0 - ball.position()[1]) / height,
                    f64::from(u8::from(flies)),
                    1e-3,
                );
            }
        }
    }
}

#[test]
fn a_rope_snaps_taut_with_the_restitution_of_its_ball() {
    for (solver, tolerance) in [("exact", 1e-6), ("rigid", 0.02)] {
        for restitution in [0.0, 0.6, 1.0] {
            // It meets the circle at 3, 4, 5: at 400 px/s along the rope, and 300 across.
            let text = format!(
                "canvas = {{ width = 1000, height = 1000 }}\ntime = {{ fps = 50, frames = 26 }}\nworld.solver = '{solver}'
                ball = [{{ name = 'bob', position = [500, 680], velocity = [500, 0], restitution = {restitution} }}]
                link = [{{ kind = 'rope', from = [500, 500], to = 'bob', length = 300 }}]"
            );
            let [speed, momentum] = shown_last(
                &text,
                [
                    "bob.speed",
                    "(bob.x - 500) * bob.vy - (bob.y - 500) * bob.vx",
                ],
            );
            assert_close(
                speed / f64::hypot(300.0, 400.0 * restitution),
                1.0,
                tolerance,
            );
            assert_close(momentum / (-300.0 * 300.0), 1.0, tolerance);
        }
    }
}

#[test]
fn a_rope_that_goes_slack_again_and_again_adds_no_energy() {
    for restitution in [0.0, 0.7, 1.0] {
        let text = format!(
            "{ROOM}time.duration = 60\nworld.gravity = 980
            ball = [{{ name = 'bob', position = [500, 800], velocity = [1000, 0], restitution = {restitution} }}]
            link = [{{ kind = 'rope', from = [500, 500], to = 'bob' }}]"
        );
        let rows = shown(
            &text,
            [
                "(kinetic + 980 * (800 - bob.y)) / 5e5",
                "hypot(bob.x - 500, bob.y - 500)",
            ],
        );
        assert!(
            rows.iter()
                .all(|&[energy, length]| energy < 1.0 + 1e-4 && length < 300.001)
        );
        assert!(rows.iter().any(|row| row[1] < 280.0));
        let kept = rows[rows.len() - 1][0];
        assert!(
            if restitution == 1.0 {
                kept > 1.0 - 1e-4
            } else {
                kept < 0.9
            },
            "{kept}"
        );
    }
}
