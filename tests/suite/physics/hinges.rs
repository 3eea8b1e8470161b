//! Links under the rigid solver.

use crate::support::*;

const YARD: &str = "canvas = { width = 1000, height = 700 }\nworld = { gravity = 980, friction = 0.8, restitution = 0 }\n";

#[test]
fn a_seesaw_balances_by_the_law_of_the_lever() {
    let tilt = |light_arm: f64| {
        let text = format!(
            "{YARD}time.duration = 1.5\nlink = [{{ kind = 'hinge', from = [500, 400], to = 'plank' }}]
            block = [{{ name = 'plank', size = [700, 10], position = [500, 400], mass = 2 }},
                {{ size = 30, mass = 3, position = [400, 380] }}, {{ size = 30, mass = 1, position = ['500 + {light_arm}', 380] }}]"
        );
        last(&text)[0].angle()
    };
    assert_close(tilt(300.0), 0.0, 0.2);
    assert!(tilt(306.0) > 1.0 && tilt(294.0) < -1.0);
}

#[test]
fn a_bridge_holds_a_heavy_ball_and_hardly_stretches() {
    // The planks are written in a straight row that is too short for them, and are let down to fit.
    let text = format!(
        "{YARD}time.duration = 6
        block = [{{ name = 'planks', count = 20, size = [44, 8], mass = 1, position = [{{ from = 120, by = 40 }}, 200] }}]
        ball = [{{ radius = 45, mass = 50, position = [480, 220] }}]
        link = [{{ kind = 'hinge', chain = 'planks', from_at = [22, 0], to_at = [-22, 0] }},
            {{ kind = 'hinge', from = [100, 200], to = 'planks[0]', to_at = [-22, 0] }},
            {{ kind = 'hinge', from = [900, 200], to = 'planks[19]', to_at = [22, 0] }}]"
    );
    Folder::with(&text)
        .run("check a.toml")
        .expect(0, &["so bodies were moved"]);
    let all = states(&text);
    for state in &all {
        let mut previous = [100.0, 200.0];
        let mut stretch = 0.0;
        for plank in &state.bodies()[1..] {
            let [x, y] = plank.position();
            let (sin, cos) = plank.angle().to_radians().sin_cos();
            stretch += distance(previous, [x - 22.0 * cos, y - 22.0 * sin]);
            previous = [x + 22.0 * cos, y + 22.0 * sin];
        }
        assert_close(
            (stretch + distance(previous, [900.0, 200.0])) / 880.0,
            0.0,
            0.01,
        );
    }
    assert!((290.0..340.0).contains(&all[all.len() - 1].bodies()[0].position()[1]));
}

#[test]
fn pendulums_and_springs_do_not_run_down() {
    for link in [
        "kind = 'rod'",
        "kind = 'rope'",
        "kind = 'hinge', to_at = [-200, 0]",
        "kind = 'spring', stiffness = 60, to_at = [-20, 10]",
    ] {
        let text = format!(
            "{YARD}time.duration = 20\nblock = [{{ name = 'bob', mass = 1, position = [700, 200] }}]\nlink = [{{ from = [500, 200], to = 'bob', {link} }}]"
        );
        let rows = shown(&text, ["energy", "bob.y"]);
        assert!(rows.iter().any(|row| row[1] > 390.0));
        for row in &rows {
            assert!(
                (row[0] - rows[0][0]).abs() < 0.005 * 980.0 * 200.0,
                "{link}: {} from {}",
                row[0],
                rows[0][0]
            );
        }
    }
}

#[test]
fn a_hinged_bar_has_the_period_of_a_compound_pendulum() {
    let text = format!(
        "{YARD}time = {{ fps = 200, duration = 20 }}\nlink = [{{ kind = 'hinge', from = [500, 100], to = 'bar', to_at = [0, -150] }}]
        block = [{{ name = 'bar', size = [10, 300], angle = -3, position = ['500 + 150 * sin(3)', '100 + 150 * cos(3)'] }}]"
    );
    let rows = shown(&text, ["time", "bar.angle"]);
    let rises = rows
        .windows(2)
        .filter(|pair| pair[0][1] < 0.0 && pair[1][1] >= 0.0);
    let times: Vec<f64> = rises.map(|pair| pair[0][0]).collect();
    let length = (150f64.powi(2) + (300f64.powi(2) + 10f64.powi(2)) / 12.0) / 150.0;
    let expected = std::f64::consts::TAU * f64::sqrt(length / 980.0);
    assert_close((times[6] - times[0]) / 6.0 / expected, 1.0, 0.001);
}

#[test]
fn check_says_why_links_need_the_rigid_solver() {
    for (link, solver) in [
        ("", "solver: exact"),
        (", kind = 'hinge'", "rigid (the scene has a hinge)"),
        (", to_at = [5, 0]", "off a body's centre"),
    ] {
        let text = format!(
            "ball = [{{ name = 'a', position = [99, 99] }}]\nlink = [{{ from = [99, 50], to = 'a'{link} }}]"
        );
        let folder = Folder::with(&text);
        folder.run("check a.toml").expect(0, &[solver]);
        folder
            .run("check a.toml --set world.solver=exact")
            .expect(if link.is_empty() { 0 } else { 2 }, &[]);
    }
}

#[test]
fn a_cart_rolls_on_wheels_that_overlap_it() {
    let text = format!(
        "{YARD}time.duration = 2\nlink = [{{ kind = 'hinge', from = 'cart[0]', from_at = ['80 * i - 40', 10], to = 'wheels' }}]
        ball = [{{ name = 'wheels', count = 2, position = ['160 + 80 * i', 680], velocity = [200, 0] }}]
        block = [{{ name = 'cart', size = [120, 20], mass = 2, position = [200, 670], velocity = [200, 0] }}]"
    );
    assert_eq!(Folder::with(&text).ok("check a.toml").err, "");
    // Spinning up two discs of mass 1 adds 1 to the 4 that moves.
    assert_close(last(&text)[2].velocity()[0], 200.0 * 4.0 / 5.0, 1.0);
}
