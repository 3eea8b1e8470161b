//! Rectangles, ellipses, paths and letters as obstacles.

use crate::support::*;

/// The unit normal of the ellipse with these semi-axes, where it is nearest to `point`: by a search of the angle.
fn ellipse_normal([a, b]: [f64; 2], point: [f64; 2]) -> [f64; 2] {
    let away = |angle: f64| distance([a * angle.cos(), b * angle.sin()], point);
    let mut best = 0.0;
    for step in [1e-2, 1e-4, 1e-6] {
        let angles = (-320..=320).map(|index| best + f64::from(index) * step);
        best = angles
            .min_by(|&one, &other| away(one).total_cmp(&away(other)))
            .unwrap();
    }
    let normal = [best.cos() / a, best.sin() / b];
    normal.map(|part| part / normal[0].hypot(normal[1]))
}

#[test]
fn a_bounce_off_an_ellipse_is_the_true_reflection() {
    let random = &mut Random(5);
    for case in 0..24 {
        let is_inside = case % 2 == 0;
        let (start, direction) = if is_inside {
            ([330.0, 190.0], random.between(0.0, 360.0))
        } else {
            ([40.0, 60.0], random.between(20.0, 40.0))
        };
        let text = format!("time.duration = 3\nwalls.open = true\nobstacle = [{{ shape = 'ellipse', size = [360, 160], thickness = 2 }}]
            ball = [{{ name = 'a', position = {start:?}, radius = 5, speed = 200, direction = {direction} }}]
            rule = [{{ with = 'obstacle', stop = 0.05 }}]");
        let (sin, cos) = f64::to_radians(direction).sin_cos();
        for text in under_each_solver(&text) {
            // Where the straight path first comes within 6 px of the curve, as the exact solver finds it.
            let hit = events(
                &text.replace("rigid", "exact").replace("grains", "exact"),
                "hit",
            )
            .remove(0);
            let [nx, ny] = ellipse_normal(
                [180.0, 80.0],
                [hit.position[0] - 300.0, hit.position[1] - 200.0],
            );
            let along = 2.0 * (cos * nx + sin * ny);
            let [vx, vy] = last(&text)[0].velocity();
            let expected = [cos - along * nx, sin - along * ny];
            let error =
                (expected[0] * vy - expected[1] * vx).atan2(expected[0] * vx + expected[1] * vy);
            assert!(
                error.to_degrees().abs() < bound(&text, 0.01, 0.2),
                "{} in {text}",
                error.to_degrees()
            );
        }
    }
}

/// The product of the angular momenta about the two foci is what an elliptic billiard conserves. The ball's centre stays
/// 0.1 px inside the centre line, on all but an ellipse with its foci 200 px either side.
#[test]
fn a_billiard_in_an_ellipse_keeps_its_caustic() {
    let text = "time = { duration = 300, fps = 1 }\nobstacle = [{ shape = 'ellipse', size = [500.2, 300.2], thickness = 0.1 }]
        ball = [{ name = 'a', position = [300, 100], radius = 0.05, velocity = [600, 50] }]";
    let rows = shown(
        text,
        ["((a.x - 100) * a.vy - (a.y - 200) * a.vx) * ((a.x - 500) * a.vy - (a.y - 200) * a.vx)"],
    );
    for [product] in &rows {
        assert_close(product / rows[0][0], 1.0, 1e-3);
    }
}

#[test]
fn a_rect_is_solid_and_its_round_corner_reflects_as_a_disc_does() {
    let shot = |obstacle: &str| {
        format!(
            "time.duration = 1\nwalls.open = true\nobstacle = [{{ {obstacle} }}]
        ball = [{{ position = [100, 140], radius = 6, velocity = [200, 0] }}]"
        )
    };
    let rect = shot("shape = 'rect', size = [200, 140], corner = 30");
    let disc = shot("shape = 'disc', radius = 30, position = [230, 160]");
    assert_close(
        distance(last(&rect)[0].position(), last(&disc)[0].position()),
        0.0,
        1e-6,
    );
    let picture = first_frame(
        "obstacle = [{ shape = 'rect', size = [200, 140], corner = 30, angle = 20, color = 'black' }]",
    );
    assert_close(
        ink(&picture),
        200.0 * 140.0 - (4.0 - std::f64::consts::PI) * 900.0,
        20.0,
    );
}

#[test]
fn a_path_is_the_same_from_a_key_from_a_file_and_as_a_polygon() {
    let folder = Folder::new();
    folder.write("kite.svg", r#"<svg xmlns="http://www.w3.org/2000/svg"><g transform="scale(3)"><polygon points="0,5 10,0 20,5 10,10"/></g></svg>"#);
    let end = |shape: &str| {
        folder.write("a.toml", format!("time.duration = 2\nball = [{{ position = [290, 190], radius = 6, velocity = [200, 31] }}]\n[[obstacle]]\n{shape}"));
        let cells = shown_cells(&folder, &["bodies.x", "bodies.y"])
            .pop()
            .unwrap();
        [0, 1].map(|axis| cells[axis].parse::<f64>().unwrap())
    };
    let polygon =
        end("shape = 'polygon'\npoints = [[100, 200], [300, 100], [500, 200], [300, 300]]");
    for path in [
        "path = 'M100 200 l200 -100 L500 200 300 300 z'",
        "path = 'M0 1 2 0 4 1 2 2Z'\nsize = 400",
        "file = 'kite.svg'\nsize = [900, 200]",
    ] {
        assert_close(
            distance(end(&format!("shape = 'path'\n{path}")), polygon),
            0.0,
            1e-6,
        );
    }
}

#[test]
fn bodies_start_and_stay_inside_every_closed_outline() {
    for shape in [
        "shape = 'ellipse'\nsize = [300, 120]",
        "shape = 'path'\npath = 'M0 0 C40 -60 100 -10 0 70 C-100 -10 -40 -60 0 0Z'\nsize = 300",
        "shape = 'text'\ntext = 'OK'\nsize = 330",
    ] {
        let text = format!(
            "ball = [{{ count = 20, radius = 4, speed = 700, inside = 'o' }}]\n[[obstacle]]\nname = 'o'\n{shape}"
        );
        for text in under_each_solver(&text) {
            let hits = events(&text, "hit");
            assert!(
                hits.len() > 200
                    && hits
                        .iter()
                        .all(|hit| hit.other.starts_with("obstacle")
                            || hit.other.parse::<u32>().is_ok()),
                "{text}"
            );
            assert!(events(&text, "exit").is_empty(), "{text}");
        }
    }
}

#[test]
fn a_body_exits_an_outline_where_its_centre_crosses_it() {
    for shape in [
        "shape = 'rect', size = [200, 90]",
        "shape = 'ellipse', size = [200, 90]",
        "shape = 'path', path = 'M200 100H400V300H200Z'",
    ] {
        let text = format!(
            "time.duration = 2\nobstacle = [{{ collisions = 'pass', {shape} }}]\nball = [{{ position = [300, 200], radius = 6, velocity = [80, 0] }}]"
        );
        for text in under_each_solver(&text) {
            let exits = events(&text, "exit");
            assert_eq!(exits.len(), 1, "{text}");
            assert_close(exits[0].time, 1.25, 0.006);
        }
    }
}

#[test]
fn fill_covers_the_inside_of_a_stroke() {
    let picture = first_frame(
        "obstacle = [{ shape = 'ellipse', size = [300, 100], fill = 'black', color = 'transparent' }]",
    );
    assert_close(
        ink(&picture) / (std::f64::consts::PI * 150.0 * 50.0),
        1.0,
        0.002,
    );
}
