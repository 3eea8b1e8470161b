//! Drawn fields of force, measured from their pixels.

use image::RgbaImage;

use crate::support::*;

fn drawn(scene: &str, keys: &str) -> RgbaImage {
    first_frame(&format!(
        "{scene}\ndraw = [{{ shape = 'field', for = 'probe', color = 'black', {keys} }}]"
    ))
}

fn charges(charges: &str, places: &str) -> String {
    format!(
        "force = [{{ pair = 'body.q * other.q / distance^2' }}]\nball = [{{ name = 'probe', count = 0, vars.q = 1 }},
            {{ count = 2, radius = 5, fixed = true, opacity = 0, vars.q = {{ each = {charges} }}, position = {{ each = {places} }} }}]"
    )
}

/// How many lines cross a circle.
fn crossings(picture: &RgbaImage, [x, y]: [f64; 2], radius: f64) -> usize {
    let is_dark = |step: u32| {
        let (sin, cos) = (f64::from(step) / 2.0).to_radians().sin_cos();
        picture[((x + radius * cos) as u32, (y + radius * sin) as u32)].0[0] < 200
    };
    (0..720)
        .filter(|&step| is_dark(step) && !is_dark(step + 1))
        .count()
}

#[test]
fn a_charge_has_lines_in_proportion_to_it() {
    let picture = drawn(
        &charges("[4, 1]", "[[150, 200], [480, 200]]"),
        "lines = true",
    );
    assert_eq!(crossings(&picture, [150.0, 200.0], 30.0), 16);
    assert_eq!(crossings(&picture, [480.0, 200.0], 30.0), 4);
}

#[test]
fn the_lines_of_a_dipole_keep_their_flux() {
    let picture = drawn(
        &charges("[1, -1]", "[[200, 200], [400, 200]]"),
        "lines = true",
    );
    // Along a line of two opposite point charges, cos θ₁ − cos θ₂ stays as it is. So one that leaves at θ crosses the plane
    // between them where 2 cos θ₁ = 1 + cos θ.
    for leaving in [11.25, 33.75, 56.25f64] {
        let height = 100.0 * ((1.0 + leaving.to_radians().cos()) / 2.0).acos().tan();
        let mut near =
            (-2..=2).map(|off| picture[(300, (200.0 - height + f64::from(off)) as u32)].0[0]);
        assert!(near.any(|level| level < 100), "{leaving}");
    }
}

#[test]
fn arrows_point_along_the_field_and_are_as_long_as_it_is_strong() {
    let picture = drawn(
        "ball = [{ name = 'probe', count = 0 }]\nforce = [{ acceleration = ['x', 0] }]",
        "spacing = 100",
    );
    let shaft = |middle: u32| {
        (middle - 49..middle + 49)
            .filter(|&x| picture[(x, 150)].0[0] < 128)
            .count() as f64
    };
    assert_close(shaft(550), 80.0, 3.0);
    assert_close(shaft(250), 80.0 * 250.0 / 550.0, 3.0);
    let head = image::imageops::crop_imm(&picture, 500, 100, 100, 100).to_image();
    assert!(centre_of_ink(&head)[0] > 55.0);
}

#[test]
fn the_lines_of_a_whirl_are_circles() {
    let whirl = "ball = [{ name = 'probe', count = 0 }]\nforce = [{ acceleration = ['200 - y', 'x - 300'] }]";
    let picture = drawn(whirl, "lines = true, spacing = 100");
    // The line through the place at (350, 250) closes on itself.
    let radius = 50f64.hypot(50.0);
    for step in 0..36 {
        let (sin, cos) = f64::from(10 * step).to_radians().sin_cos();
        assert!(picture[((300.0 + radius * cos) as u32, (200.0 + radius * sin) as u32)].0[0] < 200);
    }
}

#[test]
fn a_field_needs_a_table_of_bodies_that_feels_a_force() {
    Folder::with("ball = [{ name = 'a' }]\ndraw = [{ shape = 'field', for = 'a' }]")
        .run("check a.toml")
        .expect(0, &["its field is empty"]);
    Folder::with("draw = [{ shape = 'field' }]")
        .run("check a.toml")
        .expect(2, &["a field needs `for`"]);
}
