//! Bodies of any outline.

use std::f64::consts::{PI, TAU};

use crate::support::*;

/// The area of the ball whose mass is 1, px².
const UNIT_AREA: f64 = PI * 400.0;

#[test]
fn area_centroid_and_inertia_are_those_of_the_textbook() {
    // Each with its area, the x of its centroid, and I/m.
    let pentagon = 2.5 * 2500.0 * 72f64.to_radians().sin();
    for (keys, area, centroid, gyration_squared) in [
        (
            "shape = 'polygon', points = [[0, 0], [90, 0], [0, 60]]",
            2700.0,
            30.0,
            (8100.0 + 3600.0) / 18.0,
        ),
        (
            "shape = 'polygon', sides = 5, radius = 50",
            pentagon,
            0.0,
            2500.0 * (2.0 + 72f64.to_radians().cos()) / 6.0,
        ),
        (
            "shape = 'ellipse', size = [120, 50]",
            PI * 60.0 * 25.0,
            0.0,
            (3600.0 + 625.0) / 4.0,
        ),
        (
            "shape = 'path', path = 'M0 0H100V100H0Z M20 20H80V80H20Z'",
            6400.0,
            50.0,
            (10_000.0 + 3600.0) / 6.0,
        ),
        (
            "shape = 'ring', radius = 60, thickness = 10",
            TAU * 600.0,
            0.0,
            (65.0 * 65.0 + 55.0 * 55.0) / 2.0,
        ),
    ] {
        let text = format!(
            "time.frames = 1\nbody = [{{ name = 'a', position = [300, 200], spin = {}, color = 'black', {keys} }}]",
            1f64.to_degrees()
        );
        let [mass, x, kinetic] = shown_last(&text, ["a.mass", "a.x", "kinetic"]);
        assert_close(mass * UNIT_AREA / area, 1.0, 0.003);
        assert_close(x - 300.0, centroid, 0.01);
        assert_close(2.0 * kinetic / mass / gyration_squared, 1.0, 0.003);
    }
}

#[test]
fn what_is_drawn_has_the_area_and_the_centre_of_what_collides() {
    for keys in [
        "shape = 'star', radius = 90",
        "shape = 'text', text = 'Bag', size = 120",
        "shape = 'rect', size = [150, 60], corner = 30",
        "shape = 'ring', radius = 70, thickness = 12, gap = 140",
        "shape = 'line', points = [[-60, -40], [0, 50], [80, 0]], thickness = 14",
        "shape = 'polygon', points = [[-50, -50], [50, 50], [50, -50], [-70, 50]]",
    ] {
        let text = format!(
            "time.frames = 1\nbody = [{{ position = [300, 200], angle = 25, color = 'black', {keys} }}]"
        );
        let (body, picture) = (&last(&text)[0], first_frame(&text));
        assert_close(ink(&picture) / (body.mass() * UNIT_AREA), 1.0, 0.005);
        assert!(
            distance(centre_of_ink(&picture), body.position()) < 0.25,
            "{keys}"
        );
    }
}

#[test]
fn a_picture_is_a_body_where_it_is_opaque() {
    let folder = Folder::with(
        "time.frames = 1\nbody = [{ name = 'a', shape = 'image', image = 'a.png', size = 200, position = [300, 200] }]",
    );
    let left_half = |x: u32, _| image::Rgba([255, 0, 0, if x < 50 { 255 } else { 0 }]);
    image::RgbaImage::from_fn(100, 100, left_half)
        .save(folder.path("a.png"))
        .unwrap();
    let cells = &shown_cells(&folder, &["a.mass", "a.x"])[0];
    let [mass, x] = [0, 1].map(|column| cells[column].parse::<f64>().unwrap());
    assert_close(mass * UNIT_AREA / 20_000.0, 1.0, 0.01);
    assert_close(x, 250.0, 0.25);
    folder.ok("render a.toml -o out.png");
    let picture = folder.png("out.png");
    assert_eq!(picture.get_pixel(250, 200).0, [255, 0, 0, 255]);
    assert_eq!(picture.get_pixel(350, 200).0, [255; 4]);
}

#[test]
fn split_letters_stand_where_they_do_in_the_line() {
    let word = |split: bool| {
        format!(
            "time.frames = 1\nbody = [{{ shape = 'text', text = 'Wa ve', size = 110, split = {split}, position = [300, 200], color = 'black' }}]"
        )
    };
    assert_eq!(last(&word(true)).len(), 4);
    let [whole, split] = [false, true].map(|split| first_frame(&word(split)));
    assert_close(ink(&split) / ink(&whole), 1.0, 0.002);
    assert!(distance(centre_of_ink(&split), centre_of_ink(&whole)) < 0.05);
}

/// The speed of a body after a second on a floor that gravity meets as it would a slope of `degrees`.
fn on_slope(degrees: f64, keys: &str) -> carom::Body {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let text = format!(
        "canvas = {{ width = 2000, height = 400 }}\ntime = {{ fps = 10, frames = 11 }}
        world = {{ gravity = [{}, {}], restitution = 0 }}\nbody = [{{ {keys} }}]",
        980.0 * sin,
        980.0 * cos
    );
    last(&text).remove(0)
}

#[test]
fn what_rolls_is_slowed_by_its_inertia() {
    let sliding = 980.0 * 15f64.to_radians().sin();
    let speed_of = |keys: &str| speed(&on_slope(15.0, &format!("friction = 1, {keys}")));
    for (inertia, factor) in [("'hoop'", 1.0), ("'sphere'", 0.4), ("0.7", 0.7)] {
        let keys = format!("radius = 40, position = [100, 360], inertia = {inertia}");
        assert_close(speed_of(&keys) * (1.0 + factor) / sliding, 1.0, 0.001);
    }
    let hoop = speed_of("shape = 'ring', radius = 59, thickness = 2, position = [100, 340]");
    assert_close(hoop * 2.0 / sliding, 1.0, 0.06);
    let polygon = speed_of("shape = 'polygon', sides = 64, radius = 40, position = [100, 360]");
    assert_close(polygon * 1.5 / sliding, 1.0, 0.1);
}

#[test]
fn a_tall_prism_tips_once_its_weight_leaves_its_base() {
    // The centroid of a triangle is a third of the way up.
    let tipping = f64::atan(20.0 / 50.0).to_degrees();
    let prism = "shape = 'polygon', points = [[-20, 0], [20, 0], [0, -150]], position = [300, 400], friction = 2";
    assert_close(on_slope(tipping - 0.5, prism).angle(), 0.0, 0.1);
    // Past that, its lean grows as cosh ωt, where ω² = g d / (I/m + d²) for a centroid d from the corner.
    let arm = f64::hypot(20.0, 50.0);
    let rate = f64::sqrt(980.0 * arm / (150.0 * 150.0 / 18.0 + 40.0 * 40.0 / 24.0 + arm * arm));
    let excess = on_slope(tipping + 0.5, prism).angle() / (rate.cosh() - 1.0);
    assert_close(excess, 0.5, 0.05);
}

#[test]
fn static_friction_holds_until_it_is_exceeded() {
    let crate_of = |speed: u32| {
        format!(
            "shape = 'rect', size = [80, 20], position = [100, 390], velocity = [{speed}, 0], friction = 0.2, static_friction = 0.6"
        )
    };
    let sliding = |degrees: f64| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        980.0 * (sin - 0.2 * cos)
    };
    // It lets go at atan(0.6), which is 31°.
    assert_close(speed(&on_slope(30.0, &crate_of(0))), 0.0, 0.01);
    assert_close(
        speed(&on_slope(32.0, &crate_of(0))) / sliding(32.0),
        1.0,
        0.02,
    );
    assert_close(
        speed(&on_slope(20.0, &crate_of(50))),
        50.0 + sliding(20.0),
        1.0,
    );
}

#[test]
fn nothing_catches_on_a_seam() {
    // The comb's flat back is the side of several pieces.
    let text = "canvas = { width = 900, height = 400 }\ntime.duration = 2\nworld = { gravity = 980, restitution = 0 }
        block = [{ size = 30, position = [130, 285], velocity = [250, 0] }]
        [[body]]\nshape = 'path'\nfixed = true\nposition = [100, 300]
        path = 'M0 0H700V90H650V20H500V90H450V20H300V90H250V20H50V90H0Z'";
    let slider = &last(text)[0];
    assert_close(slider.velocity()[0], 250.0, 0.01);
    assert_close(slider.angle(), 0.0, 0.01);
}

#[test]
fn an_elastic_gas_of_any_shape_keeps_its_energy() {
    for keys in [
        "shape = 'star', radius = 24",
        "shape = 'text', text = 'K', size = 50",
        "shape = 'rect', size = [50, 16], corner = 8",
    ] {
        let text = format!("time.duration = 10\nbody = [{{ count = 20, speed = 200, {keys} }}]");
        let rows = shown(&text, ["energy", "hits"]);
        let [energy, hits] = rows[rows.len() - 1];
        assert!(hits > 300.0);
        assert_close(energy / rows[0][0], 1.0, 1e-6);
    }
}

#[test]
fn no_shape_passes_through_a_thin_stroke() {
    for keys in [
        "shape = 'star', radius = 16",
        "shape = 'text', text = 'S', size = 30",
        "shape = 'line', points = [[-15, 0], [15, 0]], thickness = 1",
    ] {
        let text = format!(
            "time.duration = 0.5\nobstacle = [{{ name = 'pen', shape = 'polygon', sides = 7, radius = 150, thickness = 1, spin = 90 }}]
            body = [{{ count = 3, inside = 'pen', speed = 20000, spin = 3000, {keys} }}]"
        );
        for state in states(&text) {
            for body in state.bodies() {
                assert!(distance(body.position(), [300.0, 200.0]) < 150.0, "{keys}");
            }
        }
    }
}

#[test]
fn a_cup_holds_what_falls_into_it() {
    let bodies = last(
        "time.duration = 4\nworld = { gravity = 980, friction = 0.5, restitution = 0.1 }
        ball = [{ count = 4, radius = 10, position = ['285 + 10 * i', '100 + 30 * i'] }]
        body = [{ shape = 'line', points = [[-50, -80], [-40, 0], [40, 0], [50, -80]], thickness = 4, position = [300, 398] }]",
    );
    for ball in &bodies[..4] {
        assert!((ball.position()[0] - 300.0).abs() < 40.0 && ball.position()[1] < 386.2);
    }
}

#[test]
fn a_bad_outline_is_a_clear_error() {
    let jagged: String = (0..100_000)
        .map(|step| {
            let (sin, cos) = (f64::from(step) * TAU / 1e5).sin_cos();
            let radius = 100.0 + 5.0 * f64::from(step % 2);
            format!("{:.3} {:.3} ", radius * cos, radius * sin)
        })
        .collect();
    let drawing = format!("<svg xmlns='http://www.w3.org/2000/svg'><path d='M{jagged}Z'/></svg>");
    for (keys, message) in [
        (
            "shape = 'polygon', points = [[0, 0], [5, 5], [9, 9]]",
            "has no area",
        ),
        ("shape = 'path', path = 'M0 0L50 50'", "has no area"),
        ("shape = 'text', text = ' '", "has no area"),
        ("shape = 'path', file = 'a.svg'", "too many corners"),
        (
            "shape = 'star', sides = 5000, radius = 150",
            "too many corners",
        ),
        ("shape = 'polygon'", "`sides`"),
        ("shape = 'star', corner = 3", "`corner`"),
    ] {
        let folder = Folder::with(&format!("body = [{{ {keys} }}]"));
        folder.write("a.svg", &drawing);
        folder.run("check a.toml").expect(2, &[message, "a.toml:1"]);
    }
}

#[test]
fn some_frames_or_a_shard_of_shapes_equal_those_of_a_full_render() {
    let folder = Folder::with(
        "canvas = { width = 200, height = 150, clear = 0.4, samples = 2 }\ntime.frames = 40
        world = { gravity = 500, friction = 0.3, restitution = 0.5 }
        body = [{ shape = 'star', count = 4, speed = 200, glow = 6, label = '{n}' }, { shape = 'text', text = 'g', outline = { color = 'red' } }]",
    );
    assert_parts_equal_the_whole(&folder, "--scale 1.5", "33-35");
}

#[test]
fn a_glow_shows_no_seam_and_a_label_shows_in_a_hole() {
    let inner_ink = |keys: &str| {
        let picture = first_frame(&format!("body = [{{ position = [300, 200], {keys} }}]"));
        ink(&image::imageops::crop_imm(&picture, 275, 175, 50, 50).to_image())
    };
    let hollow = "color = 'transparent', outline = { color = 'black', width = 3 }, glow = 10";
    assert_eq!(
        inner_ink(&format!("shape = 'star', radius = 150, {hollow}")),
        0.0
    );
    assert!(inner_ink("shape = 'ring', radius = 90, color = 'navy', label = 'H'") > 500.0);
}
