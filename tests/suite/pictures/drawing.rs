//! Coverage, blending and trails, against geometry and the formula.

use crate::support::*;

/// The part of pixel (x, y) that a disc covers, by integrating its chords.
fn covered(x: u32, y: u32, [cx, cy]: [f64; 2], radius: f64) -> f64 {
    let chord = |step: u32| {
        let half = (radius * radius
            - (f64::from(x) + (f64::from(step) + 0.5) / 100.0 - cx).powi(2))
        .max(0.0)
        .sqrt();
        ((cy + half).min(f64::from(y + 1)) - (cy - half).max(y.into())).max(0.0)
    };
    (0..100).map(chord).sum::<f64>() / 100.0
}

#[test]
fn discs_cover_their_true_area() {
    let mut random = Random(1);
    for radius in [0.5, 0.8, 1.3, 2.0, 3.0, 3.99, 4.0, 6.3, 17.0, 61.5] {
        for _ in 0..if radius < 10.0 { 25 } else { 2 } {
            let side = 2 * radius as u32 + 7;
            let centre = [(); 2].map(|()| radius + random.between(1.0, 3.0));
            let text = format!(
                "canvas = {{ width = {side}, height = {side} }}\nball = [{{ radius = {radius}, position = {centre:?}, color = 'black' }}]"
            );
            let picture = first_frame(&text);
            for (x, y, pixel) in picture.enumerate_pixels() {
                assert_close(
                    f64::from(255 - pixel.0[0]),
                    255.0 * covered(x, y, centre, radius),
                    4.0,
                );
            }
            assert_close(
                ink(&picture) / (std::f64::consts::PI * radius * radius),
                1.0,
                if radius < 3.0 { 0.015 } else { 0.003 },
            );
        }
    }
}

#[test]
fn trails_follow_the_formula_and_end_as_the_background() {
    for (clear, length, levels) in [
        (0.9, 20, 1.0),
        (0.4, 300, 1.0),
        (0.02, 600, 1.0),
        (0.004, 2000, 1.0),
        (0.001, 7000, 3.0),
    ] {
        for (background, color) in [
            ([255.0; 3], [0.0; 3]),
            ([20.0, 130.0, 250.0], [255.0, 99.0, 0.0]),
        ] {
            let css = |[r, g, b]: [f64; 3]| format!("'rgb({r} {g} {b})'");
            let all = frames(&format!(
                "canvas = {{ width = 8, height = 8, clear = {clear}, background = {} }}\ntime = {{ frames = {length}, unit = 'frame' }}\nwalls.open = true
                ball = [{{ radius = 3, position = [4, 4], velocity = [50, 0], color = {} }}]",
                css(background),
                css(color)
            ));
            for ((picture, age), channel) in all
                .iter()
                .zip(0..)
                .flat_map(|frame| (0..3).map(move |channel| (frame, channel)))
            {
                let expected = background[channel]
                    + (color[channel] - background[channel]) * (1.0f64 - clear).powi(age);
                assert_close(picture.get_pixel(4, 4).0[channel].into(), expected, levels);
            }
            assert!(
                all[length - 1]
                    .pixels()
                    .all(|pixel| pixel.0[..3] == background.map(|level| level as u8))
            );
        }
    }
}

#[test]
fn with_no_clear_nothing_fades_and_trail_false_leaves_none() {
    let text =
        "canvas.clear = 0\ntime.frames = 100\nball = [{ position = [50, 50], velocity = [200, 0], color = 'red' },
        { position = [50, 300], velocity = [200, 0], color = 'red', trail = false }]";
    let picture = &frames(text)[99];
    assert_eq!(
        [(50, 50), (50, 300), (446, 300)].map(|(x, y)| picture.get_pixel(x, y).0),
        [[255, 0, 0, 255], [255; 4], [255, 0, 0, 255]]
    );
}

#[test]
fn translucent_paint_builds_up_over_its_own_trail() {
    let mut expected = 255.0;
    for picture in frames(
        "canvas = { width = 50, height = 50, clear = 0.2 }\ntime.frames = 30\nball = [{ position = [25, 25], color = '#00000040' }]",
    ) {
        expected = (255.0 + (expected - 255.0) * 0.8) * (1.0 - 64.0 / 255.0);
        assert_close(picture.get_pixel(25, 25).0[0].into(), expected, 1.0);
    }
}

#[test]
fn a_white_ball_on_nothing_has_white_edges() {
    let picture = first_frame("canvas.background = 'transparent'\nball = [{ color = 'white' }]");
    assert!(
        picture
            .pixels()
            .all(|pixel| pixel.0 == [0; 4] || pixel.0[..3] == [255; 3])
    );
    assert!(
        picture
            .pixels()
            .filter(|pixel| (1..255).contains(&pixel.0[3]))
            .count()
            > 100
    );
}

#[test]
fn outlines_lie_inside_and_show_no_seam() {
    let ring = first_frame(
        "ball = [{ position = [300.3, 200], color = 'transparent', outline.width = 4 }]",
    );
    assert_close(ink(&ring), std::f64::consts::PI * (400.0 - 256.0), 2.0);
    let seamless =
        first_frame("ball = [{ position = [300.3, 200], color = 'black', outline.width = 4.5 }]");
    assert_close(ink(&seamless), std::f64::consts::PI * 400.0, 2.0);
    let block = first_frame(
        "block = [{ position = [300, 200], size = [60, 30], angle = 25, color = 'white', outline.width = 3 }]",
    );
    assert_close(ink(&block), 60.0 * 30.0 - 54.0 * 24.0, 3.0);
    // Turned clockwise, its right end is below the middle.
    let solid = first_frame(
        "block = [{ position = [300, 200], size = [60, 10], angle = 30, color = 'black' }]",
    );
    assert_eq!(
        [(322, 213), (322, 187)].map(|(x, y)| solid.get_pixel(x, y).0[0]),
        [0, 255]
    );
}

#[test]
fn layers_are_in_the_stated_order() {
    let picture = first_frame(
        "canvas.border = { color = 'black', width = 3 }\nworld.collisions = 'pass'
        ball = [{ position = [100, 100], color = 'red', trail = false }, { position = [110, 100], color = 'lime' }, { position = [135, 100], color = 'blue' }]
        obstacle = [{ shape = 'line', points = [[0, 110], [200, 110]], color = 'yellow', collisions = 'pass' }]",
    );
    let colors = [
        (105, 100),
        (125, 100),
        (105, 110),
        (2, 110),
        (3, 200),
        (597, 399),
    ]
    .map(|(x, y)| picture.get_pixel(x, y).0);
    assert_eq!(
        colors,
        [
            [255, 0, 0, 255],
            [0, 0, 255, 255],
            [255, 255, 0, 255],
            [0, 0, 0, 255],
            [255; 4],
            [0, 0, 0, 255]
        ]
    );
}

#[test]
fn far_and_huge_shapes_are_drawn_without_a_panic() {
    let text = "walls.open = true\ntime.frames = 3\nworld.collisions = 'pass'
        ball = [{ position = [1e9, -1e9] }, { radius = 1e9, position = [-999999700, 200], color = 'black', glow = 1e9, label = 'x' }]
        obstacle = [{ shape = 'ring', radius = 1e9, position = [1e9, 1e9], gap = 10, spin = 1, glow = 5 }, { shape = 'line', points = [[-1e9, -1e9], [1e9, 1e9]] }]";
    assert_eq!(frames(text)[2].get_pixel(298, 200).0, [0, 0, 0, 255]);
}

#[test]
fn any_range_of_frames_has_the_pixels_of_a_full_render() {
    for clear in [0.0, 0.3, 0.7, 1.0] {
        let folder = Folder::with(&format!(
            "canvas = {{ width = 70, height = 70, clear = {clear}, samples = 2 }}\ntime.frames = 300
            ball = [{{ radius = 9, position = [12, 12], color = '#ff000009' }}, {{ count = 3, radius = 5, speed = 60, color = '#0000ff90' }}]"
        ));
        folder.ok("render a.toml -o all");
        for (range, first, count) in [
            ("0", 0, 1),
            ("63-90", 63, 28),
            ("79", 79, 1),
            ("160", 160, 1),
            ("190-250", 190, 61),
            ("last", 299, 1),
        ] {
            folder.ok(&format!("render a.toml -o {range} --frames {range}"));
            let names: Vec<String> = (first..first + count)
                .map(|number| format!("frame_{number:05}.png"))
                .collect();
            assert_eq!(folder.list(range), names);
            for name in names {
                assert!(
                    folder.read(&format!("{range}/{name}")) == folder.read(&format!("all/{name}")),
                    "{clear} {name}"
                )
            }
        }
    }
}

#[test]
fn an_outline_grows_with_the_scale() {
    let folder = Folder::with(
        "ball = [{ position = [300, 200], color = 'transparent', outline.width = 4 }]",
    );
    folder.ok("render a.toml -o a.png --frames 0 --scale 2");
    assert_close(
        ink(&folder.png("a.png")),
        std::f64::consts::PI * (1600.0 - 1024.0),
        4.0,
    );
}

/// Resting, faint paint is what rounding lets remember its start for longest.
#[test]
fn a_late_frame_alone_has_the_faint_paint_of_a_full_render() {
    let folder = Folder::with("canvas = { width = 256, height = 64, clear = 0.05, background = 'transparent' }\ntime.frames = 900
        world.collisions = 'pass'
        ball = [{ count = 60, radius = { min = 5, max = 30 }, color = { by = 'index', map = ['#ff000001', '#00ffff04'] } }]");
    folder.ok("render a.toml -o all");
    for frame in (130..900).step_by(70) {
        folder.ok(&format!("render a.toml -o one.png --frames {frame}"));
        assert!(
            folder.png("one.png") == folder.png(&format!("all/frame_{frame:05}.png")),
            "{frame}"
        );
    }
}

#[test]
fn touching_rects_of_one_colour_are_one_flat_area() {
    let tiles = "shape = 'rect'\ncount = 100\nsize = 13\nposition = ['6.5 + i % 10 * 13', '6.5 + floor(i / 10) * 13']";
    for (table, keys) in [
        ("obstacle", "color = 'yellow'"),
        ("obstacle", "color = 'yellow'\nlayer = 'back'"),
        ("draw", "color = '#ffff0080'"),
    ] {
        let folder = Folder::with(&format!(
            "time.frames = 1
            canvas = {{ width = 120, height = 120, background = 'black' }}\n[[{table}]]\n{tiles}\n{keys}"
        ));
        folder.ok("render a.toml -o a.png --scale 0.75");
        let picture = folder.png("a.png");
        let flat = image::RgbaImage::from_pixel(90, 90, picture[(3, 3)]);
        let difference = worst_difference(&picture, &flat);
        assert!(
            picture[(3, 3)].0[0] > 100 && difference <= 3,
            "{keys}: {difference}"
        );
    }
}
