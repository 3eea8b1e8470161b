//! `[[draw]]` and `burst`.

use std::f64::consts::PI;

use crate::support::*;

const CANVAS: &str = "canvas = { width = 200, height = 120 }\ntime = { fps = 4, duration = 3 }\n";

/// An unseen ball that meets the right wall at (190, 60) at 1 s.
const BALL: &str = "ball = [{ name = 'ball', position = [90, 30], velocity = [100, 30], radius = 10, color = 'transparent' }]\n";

#[test]
fn a_drawing_looks_like_the_obstacle_of_its_shape() {
    let shapes = [
        "shape = 'disc', radius = 30, label = 'A', outline = { width = 3 }",
        "shape = 'ring', radius = 40, gap = 50, angle = 20, glow = 9",
        "shape = 'polygon', sides = 5, radius = 40, fill = 'gold', spin = 30",
        "shape = 'line', points = [[10, 10], [100, 90], [150, 20]], thickness = 7",
        "shape = 'rect', size = [80, 40], corner = 9, opacity = 0.5",
        "shape = 'ellipse', size = [120, 50]",
        "shape = 'path', path = 'M0 0 Q 50 90 100 0 Z', size = 70",
    ];
    for keys in shapes {
        let [drawn, solid] = ["draw", "obstacle"]
            .map(|table| frames(&format!("{CANVAS}{table} = [{{ {keys} }}]")).remove(3));
        assert!(ink(&solid) > 100.0);
        // The edges of a still obstacle are sampled more finely. Ten levels of gray are 0.08 px.
        assert!(worst_difference(&drawn, &solid) <= 10, "{keys}");
        assert_close(ink(&drawn) / ink(&solid), 1.0, 0.005);
    }
}

#[test]
fn copies_follow_their_items_and_are_told_apart_by_i() {
    let text = format!(
        "{CANVAS}{BALL}draw = [{{ for = 'ball', shape = 'disc', radius = 'vx / 20', color = 'black' }}]"
    );
    let picture = &frames(&text)[2];
    assert_close(ink(picture), 25.0 * PI, 1.0);
    assert_close(distance(centre_of_ink(picture), [140.0, 45.0]), 0.0, 0.05);

    let row = first_frame(&format!(
        "{CANVAS}draw = [{{ count = 3, shape = 'rect', size = 10, position = ['20 + 30 * i', 50], color = 'black' }}]"
    ));
    assert_close(ink(&row), 300.0, 0.5);
    assert_close(centre_of_ink(&row)[0], 50.0, 0.05);
}

#[test]
fn an_arrow_ends_at_its_last_point() {
    let picture = first_frame(&format!(
        "{CANVAS}draw = [{{ shape = 'arrow', points = [[20, 60], [150, 60]], color = 'black' }}]"
    ));
    let thickness = |x: u32| ink(&image::imageops::crop_imm(&picture, x, 0, 1, 120).to_image());
    assert_close(thickness(80), 4.0, 0.05);
    assert!(
        thickness(138) > 8.0
            && thickness(149) < 1.0
            && thickness(149) > 0.0
            && thickness(150) == 0.0
    );
}

#[test]
fn a_track_has_a_sharp_corner_between_two_frames() {
    let canvas = CANVAS.replace("fps = 4", "fps = 0.625");
    for (text, tolerance) in under_each_solver(&format!("{canvas}{BALL}"))
        .iter()
        .zip([2, 130])
    {
        let draw = |keys: &str| {
            frames(&format!(
                "{text}draw = [{{ {keys}, color = 'black', thickness = 4 }}]"
            ))
            .remove(1)
        };
        for (length, start) in [("", "[90, 30]"), (", length = 1.1", "[140, 45]")] {
            let track = draw(&format!("for = 'ball', shape = 'track'{length}"));
            let line = draw(&format!(
                "shape = 'line', points = [{start}, [190, 60], [130, 78]]"
            ));
            assert_close(ink(&track) / ink(&line), 1.0, 0.02);
            assert!(
                distance(centre_of_ink(&track), centre_of_ink(&line)) < 0.5
                    && track.get_pixel(190, 60).0[0] <= tolerance
            );
        }
    }
}

#[test]
fn a_grid_has_lines_through_its_position() {
    let picture = first_frame(&format!(
        "{CANVAS}draw = [{{ shape = 'grid', spacing = [50, 40], position = [10, 10], thickness = 2, color = 'black' }}]"
    ));
    assert_close(ink(&picture), 4.0 * 240.0 + 3.0 * 400.0 - 12.0 * 4.0, 1.0);
    assert_eq!(
        [59, 60, 61].map(|x| picture.get_pixel(x, 30).0[0]),
        [0, 0, 255]
    );
}

#[test]
fn what_a_rule_leaves_remembers_then_and_follows_now() {
    let left = "rule = [{ times = 1, draw = 'mark' }]
        [[draw]]\nname = 'mark'\ncount = 0\nshape = 'rect'\ncolor = 'black'\nlifetime = 1.1
        position = ['then.contact.x - then.vx_before', 'y']\nsize = [10, '10 + 8 * age']";
    let pictures = frames(&format!("{CANVAS}{BALL}{left}"));
    assert!(ink(&pictures[3]) == 0.0 && ink(&pictures[9]) == 0.0);
    assert_close(ink(&pictures[6]), 140.0, 0.5);
    assert_close(
        distance(centre_of_ink(&pictures[6]), [100.0, 75.0]),
        0.0,
        0.05,
    );

    let held = frames(&format!(
        "{CANVAS}{BALL}{}",
        left.replace("times = 1", "times = 1, pause = 2")
    ));
    assert_close(ink(&held[6]), 140.0, 0.5);
    assert_close(centre_of_ink(&held[6])[1], 60.0, 0.05);
}

#[test]
fn the_oldest_drawings_go_first() {
    let text = "canvas = { width = 120, height = 8 }\ntime = { fps = 1, frames = 12 }
        rule = [{ on = 'time', every = 0.0001, draw = 'dot' }]
        draw = [{ name = 'dot', count = 0, shape = 'line', points = [['10 * then.time', 4], ['10 * then.time', 5]], thickness = 1, color = 'black' }]";
    let folder = Folder::with(text);
    folder.ok("render a.toml -o a.png --frames last");
    assert_eq!(
        [8, 11, 108, 112].map(|x| folder.png("a.png").get_pixel(x, 4).0[0]),
        [255, 0, 0, 255]
    );
}

#[test]
fn a_drawing_in_the_picture_ignores_the_camera() {
    let draw = "draw = [{ shape = 'disc', radius = 9, position = [30, 40], space = 'picture' }]\n";
    assert!(
        frames(&format!("{CANVAS}{draw}camera.zoom = '1 + time'"))[5]
            == first_frame(&format!("{CANVAS}{draw}"))
    );
}

#[test]
fn a_spark_follows_the_closed_form_and_fades() {
    let burst = "rule = [{ on = 'time', at = 0, burst = { count = 1, speed = 0, size = 12, lifetime = 2, gravity = [90, 30], drag = 2, color = 'black' } }]";
    let pictures = frames(&format!("{CANVAS}{burst}"));
    for frame in [1, 4] {
        let age = frame as f64 / 4.0;
        let fall = (age - (1.0 - (-2.0 * age).exp()) / 2.0) / 2.0;
        assert_close(
            distance(
                centre_of_ink(&pictures[frame]),
                [100.0 + 90.0 * fall, 60.0 + 30.0 * fall],
            ),
            0.0,
            0.05,
        );
    }
    assert!(ink(&pictures[6]) < ink(&pictures[2]) && ink(&pictures[8]) == 0.0);
}

#[test]
fn a_ring_that_is_removed_shatters_along_its_outline() {
    let text = format!(
        "{CANVAS}obstacle = [{{ name = 'ring', shape = 'ring', radius = 40, color = 'red' }}]
        rule = [{{ on = 'time', at = 0.4, body = 'ring', remove = 'target', burst = {{ count = 40, speed = 0 }} }}]"
    );
    let picture = &frames(&text)[2];
    assert!(ink(picture) > 100.0 && distance(centre_of_ink(picture), [100.0, 60.0]) < 1.5);
    for (x, y, pixel) in picture
        .enumerate_pixels()
        .filter(|(_, _, pixel)| pixel.0[1] < 255)
    {
        assert_eq!(pixel.0[0], 255);
        assert_close(
            distance([f64::from(x) + 0.5, f64::from(y) + 0.5], [100.0, 60.0]),
            40.0,
            2.5,
        );
    }
}

#[test]
fn mistakes_say_what_to_fix() {
    let cases = [
        ("draw = [{ shape = 'arrow' }]", "needs `points`"),
        ("draw = [{ shape = 'track' }]", "needs `for`"),
        ("draw = [{ shape = 'disc', radius = 'then.x' }]", "then"),
        (
            "draw = [{ name = 'dot', count = 0, shape = 'disc', radius = 3 }]\nrule = [{ draw = 'dit' }]",
            "`dot`",
        ),
        (
            "draw = [{ name = 'dot', count = 0, shape = 'disc', radius = 'then.contact.x' }]\nrule = [{ on = 'time', at = 1, draw = 'dot' }]",
            "contact",
        ),
        ("rule = [{ burst.count = 1e8 }]", "count"),
    ];
    for (text, wanted) in cases {
        Folder::with(&format!("{BALL}{text}"))
            .run("check a.toml")
            .expect(2, &[wanted]);
    }
}

#[test]
fn a_track_follows_a_ball_that_a_rule_moves_in_quick_steps() {
    let track = |every: f64| {
        let text = format!(
            "time.duration = 0.5\nball = [{{ name = 'a', radius = 1, position = [50, 200], speed = 0, opacity = 0 }}]
            rule = [{{ on = 'time', every = {every}, target = 'a', set.x = '50 + 1000 * time' }}]
            draw = [{{ for = 'a', shape = 'track', thickness = 2, color = 'black' }}]"
        );
        ink(&frames(&text).pop().unwrap())
    };
    // It is 480 px long by the last frame, less the first step.
    assert_close(track(0.005), 2.0 * 475.0, 15.0);
    assert_eq!(track(0.2), 0.0);
}
