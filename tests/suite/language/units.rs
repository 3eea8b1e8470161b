//! `[units]`: its defaults, its limits and its messages.

use crate::support::*;

const METRES: &str = "canvas = { width = 400, height = 200 }\nunits.width = 20\n";

#[test]
fn y_points_up_from_the_origin_and_gravity_down() {
    let text = format!(
        "{METRES}time = {{ fps = 10, frames = 11 }}\nworld.gravity = 9.81\nball = [{{ name = 'a', radius = 0.5, position = [3, 8], color = 'black' }}]"
    );
    let [y, vy, mass, energy, height] =
        shown_last(&text, ["a.y", "a.vy", "a.mass", "energy", "height"]);
    assert_close(y, 8.0 - 9.81 / 2.0, 1e-12);
    assert_close(vy, -9.81, 1e-12);
    assert_close(energy, 9.81 * 8.0, 1e-9);
    assert_eq!([mass, height], [1.0, 10.0]);
    for (origin, position, pixels) in [
        ("[0, 0]", "[3, 8]", [60.0, 40.0]),
        ("'center'", "[-1, 2]", [180.0, 60.0]),
        ("[5, 1]", "[1, 2]", [120.0, 140.0]),
    ] {
        let text = format!(
            "{METRES}units.origin = {origin}\nball = [{{ radius = 0.5, position = {position}, color = 'black' }}]"
        );
        assert!(distance(centre_of_ink(&first_frame(&text)), pixels) < 0.05);
    }
}

#[test]
fn what_is_not_written_looks_as_it_does_in_pixels() {
    let things = "ball = [{ name = 'a' }]\nblock = [{}]\nobstacle = [{ shape = 'ring', radius = 'width / 8' }]\ntext = [{ text = 'a' }]
        link = [{ kind = 'spring', from = ['width / 2', 'height / 2'], to = 'a' }]";
    let in_pixels = first_frame(&format!(
        "canvas = {{ width = 400, height = 200 }}\n{things}"
    ));
    assert_eq!(
        worst_difference(&first_frame(&format!("{METRES}{things}")), &in_pixels),
        0
    );
}

#[test]
fn trace_is_in_units() {
    let folder = Folder::with(&format!(
        "{METRES}units.time = 60\ntime = {{ fps = 1, frames = 3 }}\nball = [{{ radius = 1, mass = 3e20, position = [10, 4], velocity = [0, -0.05], spin = 0.5 }}]"
    ));
    let out = folder.ok("trace a.toml --frames 2").out;
    let row: Vec<f64> = out
        .lines()
        .nth(1)
        .unwrap()
        .split(',')
        .filter_map(|cell| cell.parse().ok())
        .collect();
    for (found, expected) in row
        .iter()
        .zip([2.0, 120.0, 0.0, 10.0, 4.0, 0.0, 0.05, 1.0, 3e20, 60.0, 0.5])
    {
        assert_close(*found, expected, 1e-12 * expected);
    }
    assert_has(
        &folder.ok("trace a.toml --events").out,
        "60,hit,0,bottom,10,1,0.05",
    );
}

#[test]
fn a_tiny_body_keeps_its_radius_for_formulas_and_can_be_seen() {
    let text = format!(
        "{METRES}time.frames = 30\nball = [{{ name = 'a', radius = 1e-15, mass = 'radius * 2', position = [1.025, 1.025], velocity = [0, -2], color = 'black' }}]"
    );
    let [radius, mass, y] = shown_last(&text, ["a.radius", "a.mass", "a.y"]);
    assert_close(radius, 1e-15, 1e-27);
    assert_close(mass, 2e-15, 1e-27);
    // It bounces where a radius of 0.05 px, or 2.5 mm, touches the floor.
    assert_close(y, 2.0 * 0.58 - 1.025 + 2.0 * 0.0025, 1e-12);
    assert_close(ink(&first_frame(&text)), std::f64::consts::FRAC_PI_4, 0.1);
}

#[test]
fn vars_the_canvas_and_the_units_may_read_each_other() {
    let text = "vars = { span = 8, top = 'height', turn = 'asin(1)' }\ncanvas = { width = 400, height = 'width / 4' }
        units = { width = '2 * span', angle = 'Radian' }\ntext = [{ text = 'a' }]";
    assert_eq!(
        shown_last(text, ["top", "view.height", "turn * 2 / pi"]),
        [4.0, 100.0, 1.0]
    );
    let cycle = "vars.span = 'width'\nunits.width = 'span'\nball = [{}]";
    Folder::with(cycle)
        .run("check a.toml")
        .expect(2, &["depends on itself"]);
}

#[test]
fn messages_are_in_units() {
    for (keys, wanted) in [
        (
            "ball = [{ radius = 8 }]",
            "a body 16 m across cannot fit between the top and bottom walls",
        ),
        (
            "ball = [{ position = [3, -2] }]",
            "a body at [3, -2] is behind the bottom wall",
        ),
        ("ball = [{ speed = -1 }]", "from 0 to 50000000"),
        ("ball = [{ speed = '2 - 5' }]", "makes it -3"),
        (
            "ball = [{ position = [1, { min = 5, max = 3 }] }]",
            "`min` is greater than `max`",
        ),
        ("ball = [{}]\ntime.unit = 'frame'", "counts time in seconds"),
        (
            "ball = [{}]\nunits.origin = [1e30, 0]",
            "too far from the canvas",
        ),
    ] {
        Folder::with(&format!("{METRES}{keys}"))
            .run("check a.toml")
            .expect(2, &[wanted]);
    }
    Folder::with("units.time = 2\nball = [{}]")
        .run("check a.toml")
        .expect(2, &["[units] needs `width`"]);
    let failing =
        "units.time = 1e-9\nball = [{}]\nrule = [{ on = 'age', at = 2.5e-9, set.mass = '-mass' }]";
    Folder::with(&format!("{METRES}{failing}"))
        .run("trace a.toml")
        .expect(3, &["at 2.5e-9 s", "makes it -1"]);
}
