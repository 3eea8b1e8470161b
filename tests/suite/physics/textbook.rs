//! Textbook problems, typed in SI with default settings. Each is within 0.5% unless it says otherwise.

use crate::support::*;

const G: f64 = 9.81;

fn assert_near(found: f64, expected: f64) {
    assert_close(found / expected, 1.0, 0.005);
}

#[test]
fn a_projectile_has_its_range() {
    for angle in [15.0, 45.0, 70.0_f64] {
        let text = format!("canvas = {{ width = 900, height = 400 }}\nunits = {{ width = 45, length = 'm' }}\nworld.gravity = 9.81\nvars.range = 0
            ball = [{{ radius = 0.3, position = [1, 0.3], speed = 20, direction = {angle} }}]
            rule = [{{ with = 'bottom', times = 1, set.range = 'x - 1' }}]");
        let expected = 400.0 * libm::sin(2.0 * angle.to_radians()) / G;
        assert_close(shown_last(&text, ["range"])[0] / expected, 1.0, 1e-6);
    }
}

/// A slope that falls to the right from (1, 3), and the place `above` its surface and 0.5 m down it.
fn slope(angle: f64, above: f64) -> (String, String) {
    let height = above + 0.02;
    (
        format!("units.width = 6\ntime.duration = 1\nworld.gravity = 9.81
            obstacle = [{{ shape = 'line', points = [[1, 3], ['1 + 4.5 * cos({angle})', '3 - 4.5 * sin({angle})']] }}]"),
        format!("position = ['1 + 0.5 * cos({angle}) + {height} * sin({angle})', '3 - 0.5 * sin({angle}) + {height} * cos({angle})']"),
    )
}

#[test]
fn a_block_holds_up_to_the_angle_of_static_friction_and_then_slides() {
    let limit = libm::atan(0.5).to_degrees();
    for angle in [0.995 * limit, 1.005 * limit, 35.0] {
        let (scene, position) = slope(angle, 0.1);
        let text = format!(
            "{scene}\nblock = [{{ name = 'a', size = [0.5, 0.2], mass = 2, angle = -{angle}, friction = 0.3, static_friction = 0.5, {position} }}]"
        );
        let rows = shown(
            &text,
            [
                "a.speed",
                "hypot(a.ax, a.ay)",
                "a.normal",
                "a.friction_force",
            ],
        );
        let (sin, cos) = libm::sincos(angle.to_radians());
        let expected = G * (sin - 0.3 * cos);
        for &[speed, acceleration, normal, friction] in &rows[10..] {
            assert_near(normal, 2.0 * G * cos);
            if angle < limit {
                assert!(speed < 1e-4, "{speed}");
                assert_near(friction, 2.0 * G * sin);
            } else {
                assert_near(acceleration, expected);
                assert_near(friction, 0.3 * normal);
            }
        }
        if angle > limit {
            assert_near((rows[45][0] - rows[20][0]) / 0.5, expected);
        }
    }
}

#[test]
fn atwoods_machine_has_its_acceleration_and_its_tension() {
    let text = "units.width = 6\ntime.duration = 1\nworld.gravity = 9.81\nobstacle = [{ name = 'wheel', shape = 'disc', radius = 0.3, position = [3, 3.5] }]
        block = [{ name = 'heavy', size = 0.3, mass = 3, position = [2.7, 2] }, { name = 'light', size = 0.3, mass = 2, position = [3.3, 1] }]
        link = [{ name = 'cord', kind = 'rope', from = 'heavy', to = 'light', via = ['wheel'] }]";
    for [time, speed, acceleration, tension, pull] in shown(
        text,
        [
            "time",
            "light.vy",
            "light.ay",
            "cord.force",
            "heavy.tension.y",
        ],
    ) {
        assert_close(speed, G / 5.0 * time, 0.005 * speed);
        assert_near(acceleration, G / 5.0);
        assert_near(tension, 12.0 * G / 5.0);
        assert_near(pull, 12.0 * G / 5.0);
    }
}

#[test]
fn a_hoop_a_disc_and_a_sphere_roll_at_their_rates() {
    for (inertia, factor) in [("hoop", 1.0), ("disc", 0.5), ("sphere", 0.4)] {
        let (scene, position) = slope(30.0, 0.2);
        let text = format!(
            "{scene}\nball = [{{ name = 'a', radius = 0.2, inertia = '{inertia}', friction = 0.8, {position} }}]"
        );
        let [rate, acceleration] = shown_last(&text, ["a.speed / time", "hypot(a.ax, a.ay)"]);
        assert_near(rate, G / 2.0 / (1.0 + factor));
        assert_near(acceleration, G / 2.0 / (1.0 + factor));
    }
}

#[test]
fn a_ballistic_pendulum_tells_the_speed_of_the_bullet() {
    let text = "units.width = 3\ntime = { fps = 200, duration = 0.8 }\nworld.gravity = 9.81
        ball = [{ name = 'bullet', radius = 0.005, mass = 0.01, position = [0.3, 0.5], velocity = [300, 0] }]
        block = [{ name = 'bob', size = 0.2, mass = 2, position = [1.5, 0.5] }]
        link = [{ kind = 'rope', from = [1.5, 1.9], to = 'bob' }]\nrule = [{ body = 'bullet', with = 'bob', stick = true }]";
    let rows = shown(text, ["bob.vx", "bob.y - 0.5"]);
    let speed = 0.01 * 300.0 / 2.01;
    assert_near(rows[1][0], speed);
    assert_near(
        rows.iter().map(|row| row[1]).fold(0.0, f64::max),
        speed * speed / (2.0 * G),
    );
}

#[test]
fn a_driven_spring_follows_the_resonance_curve() {
    for rate in [2.0, 5.0, 6.0, 9.0_f64] {
        let text = format!(
            "units = {{ width = 6, angle = 'radian', origin = 'center' }}\ntime.duration = 12
            ball = [{{ name = 'a', radius = 0.1, mass = 0.5, position = [0, 0] }}]
            link = [{{ kind = 'spring', from = [-2, 0], to = 'a', stiffness = 18, damping = 1 }}]
            force = [{{ acceleration = ['4 * cos({rate} * time)', 0] }}]"
        );
        let [amplitude] = shown_last(&text, [&format!("hypot(a.x, a.vx / {rate})")]);
        assert_near(amplitude, 4.0 / libm::hypot(36.0 - rate * rate, 2.0 * rate));
    }
}

/// A scene whose `period` is set when `a` has gone once round the origin, anticlockwise from the x axis.
fn timed(keys: &str) -> String {
    format!(
        "vars.period = 0\nrule = [{{ on = 'condition', if = 'a.y >= 0', after = 1, times = 1, set.period = 'time - a.y / a.vy' }}]\n{keys}"
    )
}

#[test]
fn the_earth_goes_round_the_sun_in_a_year() {
    let text = timed("units = { width = 5e11, origin = 'center', time = 8.64e6 }\nforce = [{ attraction = 6.6743e-11 }]
        ball = [{ name = 'sun', radius = 6.96e8, mass = 1.98847e30, position = [0, 0] },
            { name = 'a', radius = 6.371e6, mass = 5.972e24, position = [1.495979e11, 0], velocity = [0, 29784.7] }]");
    let [period, pull] = shown_last(&text, ["period", "a.field"]);
    assert_close(period / 86_400.0, 365.25, 0.05);
    assert_near(pull, 3.542e22);
}

#[test]
fn a_proton_circles_in_a_field_of_one_tesla() {
    let text = timed("units = { width = 0.05, origin = 'center', time = 2e-8 }\nvars.q = 1.602e-19
        ball = [{ name = 'a', radius = 8.4e-16, mass = 1.6726e-27, position = [0.01044, 0], velocity = [0, 1e6] }]
        force = [{ acceleration = ['-q * vy / mass', 'q * vx / mass'] }]");
    let [period, energy] = shown_last(&text, ["period", "kinetic"]);
    assert_close(period, 65.6e-9, 0.05e-9);
    assert_near(energy, 1.6726e-15 / 2.0);
}
