//! Shadows, shine, squash, shaped sparks, bloom and shake.

use std::f64::consts::{PI, SQRT_2};

use image::RgbaImage;

use crate::support::*;

/// The area, the centre, and the standard deviations across and down, of what is darker than white.
fn moments(picture: &RgbaImage) -> (f64, [f64; 2], [f64; 2]) {
    let mean = |value: &dyn Fn([f64; 2]) -> f64| -> f64 {
        let weighed = |(x, y, pixel): (u32, u32, &image::Rgba<u8>)| {
            (1.0 - f64::from(pixel[1]) / 255.0) * value([x, y].map(|at| f64::from(at) + 0.5))
        };
        picture.enumerate_pixels().map(weighed).sum()
    };
    let area = mean(&|_| 1.0);
    let centre = [0, 1].map(|axis| mean(&|at| at[axis]) / area);
    (
        area,
        centre,
        [0, 1].map(|axis| (mean(&|at| (at[axis] - centre[axis]).powi(2)) / area).sqrt()),
    )
}

/// A blur keeps the area, and adds its variance to the shape's.
#[test]
fn a_shadow_is_its_shape_moved_and_blurred() {
    for thing in [
        "[[ball]]\nradius = 30",
        "[[ball]]\nradius = 30\noutline.width = 6\noutline.color = 'black'\ncolor = 'transparent'",
        "[[block]]\nsize = [70, 30]\nangle = 20",
        "[[body]]\nshape = 'star'\nradius = 45",
        "[[obstacle]]\nshape = 'ring'\nradius = 45\ngap = 70\nthickness = 9",
        "[[obstacle]]\nshape = 'rect'\nsize = [90, 8]\nangle = 60",
        "[[draw]]\nshape = 'arrow'\npoints = [[-40, 0], [40, 20]]\nthickness = 8",
        "[[text]]\ntext = 'Hi'\nsize = 70",
    ] {
        let color = if thing.contains("color") {
            ""
        } else {
            "color = 'black'"
        };
        let drawn = |shadow: &str, scale: f64, left: u32| {
            let folder = Folder::with(&format!(
                "canvas = {{ width = 600, height = 300 }}\n{thing}\nposition = [150, 140]\n{color}\n{shadow}"
            ));
            folder.ok(&format!(
                "render a.toml -o a.png --frames 0 --scale {scale}"
            ));
            let side = (300.0 * scale) as u32;
            moments(
                &image::imageops::crop_imm(&folder.png("a.png"), left * side, 0, side, side)
                    .to_image(),
            )
        };
        for (blur, scale) in [(0.0, 1.0), (5.0, 1.0), (20.0, 1.0), (12.0, 2.0)] {
            let own = drawn("", scale, 0);
            let shadow = drawn(
                &format!("shadow = {{ blur = {blur}, offset = [300, 10], color = 'black' }}"),
                scale,
                1,
            );
            assert_close(shadow.0 / own.0, 1.0, 0.12);
            for axis in 0..2 {
                assert_close(
                    shadow.1[axis],
                    own.1[axis] + scale * [0.0, 10.0][axis],
                    0.5 * scale,
                );
                assert_close(
                    shadow.2[axis] / own.2[axis].hypot(scale * blur / 2.0),
                    1.0,
                    0.07,
                );
            }
        }
    }
}

/// A Gaussian leaves a half at the middle of an edge, and a quarter at a corner. At the centre of a square whose side is 0.8 σ it leaves erf(0.4 / √2)².
#[test]
fn the_shadow_of_a_rectangle_is_blurred_along_both_sides() {
    for (keys, at, expected) in [
        ("size = 160", (380, 200), 0.5),
        ("size = 160", (380, 280), 0.25),
        ("size = 160, corner = 4", (380, 280), 0.25),
        ("size = 16", (300, 200), 0.097),
    ] {
        let picture = first_frame(&format!(
            "draw = [{{ shape = 'rect', {keys}, position = [-200, 200], shadow = {{ blur = 40, offset = [500, 0], color = 'black' }} }}]"
        ));
        // The blur is a smoothstep, whose peak is 16% below a Gaussian's along each side.
        assert_close(1.0 - f64::from(picture[at][0]) / 255.0, expected, 0.03);
    }
}

#[test]
fn a_shadow_falls_into_the_picture_from_outside_and_under_every_body() {
    let picture = first_frame(
        "walls.open = true\nworld.gravity = 1\nobstacle = [{ shape = 'ring', position = [300, -60], radius = 30, thickness = 20, shadow = { blur = 4, offset = [0, 100], color = 'red' } }]
        ball = [{ position = [100, 200], color = 'lime' }, { position = [100, -50], shadow = { blur = 0, offset = [20, 250], color = 'blue' } }]",
    );
    assert_eq!(
        [(300, 70), (110, 200), (130, 200)].map(|at| picture[at].0),
        [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]
    );
}

#[test]
fn shine_lights_the_upper_left_of_a_ball_however_it_is_turned() {
    let drawn = |table: &str, keys: &str| {
        first_frame(&format!(
            "canvas.background = 'transparent'\n[[{table}]]\nposition = [300, 200]\nradius = 100\ncolor = '#2060c0'\n{keys}"
        ))
    };
    let (flat, lit) = (drawn("ball", ""), drawn("ball", "shine = 1"));
    assert!(
        flat.pixels()
            .zip(lit.pixels())
            .all(|(flat, lit)| flat[3].abs_diff(lit[3]) <= 1)
    );
    assert!(lit[(275, 167)][0] > 220 && lit[(350, 265)][2] < 120);
    assert_eq!(lit, drawn("ball", "shine = 1\nangle = 70"));
    let half = drawn("ball", "shine = 0.5")[(275, 167)][0];
    assert_close(
        half.into(),
        (f64::from(lit[(275, 167)][0]) + 32.0) / 2.0,
        1.5,
    );
    for table in ["obstacle", "draw"] {
        let disc = drawn(table, "shape = 'disc'\nshine = 1");
        assert!(
            [(275, 167), (350, 265)]
                .iter()
                .all(|&at| disc[at][2].abs_diff(lit[at][2]) <= 1)
        );
    }
    Folder::with("block = [{ shine = 1 }]")
        .run("check a.toml")
        .expect(0, &["`shine` has no effect"]);
}

#[test]
fn squash_flattens_a_body_against_what_it_hit_and_changes_no_motion() {
    for solver in ["exact", "rigid", "grains"] {
        // It hits the floor at 0.201 s, and the world is held there.
        let text = |squash: f64| {
            format!(
            "world.solver = '{solver}'\ntime = {{ fps = 20, duration = 1.2 }}\nrule = [{{ pause = 0.2, times = 1 }}]
            ball = [{{ position = [300, 299.7], radius = 40, velocity = [0, 300], color = 'black', squash = {squash} }}]"
        )
        };
        let (round, squashed) = (frames(&text(0.0)), frames(&text(1.0)));
        let (area, centre, [across, down]) = moments(&squashed[6]);
        assert_close(area / (PI * 1600.0), 1.0, 0.01);
        assert_close(down / 20.0, 1.0 - 0.55 / 2.0, 0.02);
        assert_close(across * down, 400.0, 4.0);
        assert_close(centre[1] + 2.0 * down, 400.0, 2.0);
        assert!(squashed[3] == round[3] && squashed[17] == round[17]);
        assert_eq!(
            last(&text(1.0))[0].position(),
            last(&text(0.0))[0].position()
        );
    }
}

#[test]
fn the_streak_of_a_squashed_ball_is_no_wider_than_the_ball() {
    let drawn = &frames(
        "canvas = { clear = 0.1, samples = 4 }\ntime.frames = 26
        ball = [{ position = [300, 300], radius = 40, velocity = [0, 600], color = 'black', squash = 1 }]",
    )[25];
    assert!((0..400).all(|y| drawn[(343, y)][0] == 255));
}

#[test]
fn a_streak_reaches_back_along_its_path() {
    let drawn = &frames(
        "time = { fps = 10, frames = 3 }\ncanvas = { width = 400, height = 400 }\nball = [{ opacity = 0 }]
        rule = [{ on = 'time', at = 0, burst = { shape = 'streak', count = 1, speed = 600, size = 4, drag = 0, lifetime = 1e6, color = 'black' } }]",
    )[2];
    let (area, centre, [across, down]) = moments(drawn);
    assert_close(area, 30.0 * 4.0 + PI * 4.0, 2.0);
    assert_close(distance(centre, [200.0, 200.0]), 105.0, 0.2);
    assert_close(across.hypot(down), 33.0 / 12f64.sqrt(), 0.3);
}

#[test]
fn confetti_has_many_colours_and_pictures_keep_theirs() {
    let burst = |keys: &str| {
        let folder = Folder::with(&format!(
            "ball = [{{ opacity = 0 }}]\nrule = [{{ on = 'time', at = 0, burst = {{ {keys} }} }}]"
        ));
        for (name, color) in [("a", "red"), ("b", "blue")] {
            folder.write(&format!("{name}.svg"), format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 1'><rect width='2' height='1' fill='{color}'/></svg>"));
        }
        folder.ok("render a.toml -o a.png --frames 20");
        folder.png("a.png")
    };
    let confetti = burst("shape = 'confetti'");
    for channel in 0..3 {
        assert!(confetti.pixels().any(|pixel| {
            (0..3).all(|other| other == channel || pixel[other] < pixel[channel].saturating_sub(50))
        }));
    }
    let pictures = burst("image = '*.svg', count = 2, size = 40, speed = 400, lifetime = 9");
    for color in [[255, 0, 0, 255], [0, 0, 255, 255]] {
        assert_close(
            pictures.pixels().filter(|pixel| pixel.0 == color).count() as f64,
            40.0 * 20.0 - 70.0,
            40.0,
        );
    }
}

/// A white half of the picture spills two Gaussian edges on a black one.
#[test]
fn bloom_spills_light_by_the_size_of_the_picture() {
    let erfc = |x: f64| {
        (0..4000)
            .map(|step| (-(x + (f64::from(step) + 0.5) / 1000.0).powi(2)).exp())
            .sum::<f64>()
            * 0.002
            / PI.sqrt()
    };
    for scale in [0.5, 1.0, 2.0] {
        let folder = Folder::with(
            "canvas = { width = 1000, height = 500, background = 'black', bloom = 0.6 }\ndraw = [{ shape = 'rect', position = [0, 250], size = [1000, 900], color = 'white' }]",
        );
        folder.ok(&format!(
            "render a.toml -o a.png --frames 0 --scale {scale}"
        ));
        let picture = folder.png("a.png");
        for past in [10.0, 20.0, 30.0, 80.0] {
            let expected = [(4.0, 1.0), (15.0, 1.8)].map(|(deviation, strength)| {
                0.6 * strength * 127.5 * erfc((past + 0.5 / scale) / deviation / SQRT_2)
            });
            let found = picture[(((500.0 + past) * scale) as u32, picture.height() / 2)];
            let light: f64 = expected.iter().sum();
            assert_close(found[0].into(), light / (1.0 + light / 128.0), 2.5);
        }
    }
    Folder::with("canvas.bloom = 1\nball = [{}]")
        .run("check a.toml")
        .expect(0, &["`bloom` has no effect"]);
}

#[test]
fn white_blooms_white_and_leaves_dark_marks_on_it_dark() {
    let picture = first_frame(
        "canvas = { background = '#101060', bloom = 1 }
        draw = [{ shape = 'rect', size = 200, color = 'white' }, { shape = 'disc', radius = 4, color = 'black' }]",
    );
    let [red, _, blue, _] = picture[(300, 200)].0;
    assert!(red == blue && red < 128);
}

#[test]
fn bloom_on_a_transparent_background_is_the_same_light() {
    let drawn = |background: &str| {
        first_frame(&format!(
            "canvas = {{ background = '{background}', bloom = 1 }}\nball = [{{ position = [300, 200], color = 'gold' }}]"
        ))
    };
    for (clear, black) in drawn("transparent").pixels().zip(drawn("black").pixels()) {
        for channel in 0..3 {
            assert_close(
                f64::from(clear[channel]) * f64::from(clear[3]) / 255.0,
                black[channel].into(),
                1.6,
            );
        }
    }
}

#[test]
fn a_turning_ring_casts_the_shadow_of_a_still_one_at_its_angle() {
    for blur in [0, 6, 14, 70] {
        let ring = |keys: &str| {
            frames(&format!(
                "canvas = {{ width = 333, height = 300 }}\ntime = {{ fps = 1, frames = 4 }}
                [[obstacle]]\nshape = 'ring'\nradius = 140\nthickness = 20\ngap = 50\ncolor = 'white'\noutline = {{ color = 'white', width = 3 }}
                shadow = {{ blur = {blur}, offset = [25, -13], color = 'black' }}\n{keys}"
            ))
        };
        for (turning, second) in ring("spin = 85").iter().zip(0..) {
            let still = &ring(&format!("angle = {}", 85 * second))[0];
            let levels = turning.as_raw().iter().zip(still.as_raw());
            let differences: Vec<u8> = levels.map(|(one, other)| one.abs_diff(*other)).collect();
            // The sharp edges of the two are filled along different chords.
            let far = differences
                .iter()
                .filter(|&&difference| difference > 40)
                .count();
            assert!(far < 10, "{far} levels differ with a blur of {blur}");
            assert_close(ink(turning) / ink(still), 1.0, 0.01);
        }
    }
}

#[test]
fn shake_moves_all_that_is_drawn_together_and_dies_away() {
    let drawn = frames(
        "time = { fps = 50, duration = 0.8 }\nrule = [{ on = 'time', at = 0.2, shake = 20, pause = 0.5 }]
        ball = [{ position = [200, 200], color = 'black' }]\ntext = [{ text = 'Hi', position = [400, 100], color = 'black' }]",
    );
    let still = moments(&drawn[0]);
    let mut farthest = 0.0_f64;
    for (number, picture) in drawn.iter().enumerate() {
        let (area, centre, spread) = moments(picture);
        assert_close(
            area + spread[0] + spread[1],
            still.0 + still.2[0] + still.2[1],
            1e-6,
        );
        let left = if number < 10 {
            0.0
        } else {
            (1.0 - (number as f64 - 10.0) / 20.0).max(0.0)
        };
        assert!((0..2).all(
            |axis| (centre[axis] - still.1[axis]).abs() <= (20.0 * left * left).round() + 1e-6
        ));
        farthest = farthest.max(distance(centre, still.1));
    }
    assert!(farthest > 12.0);
}

#[test]
fn shake_shows_no_background_beside_what_reaches_the_edge() {
    for size in ["[2000, 2000]", "[2000, 100]", "[100, 2000]"] {
        let drawn = frames(&format!(
            "time = {{ fps = 50, duration = 0.4 }}\nrule = [{{ on = 'time', at = 0.02, shake = 40 }}]
            draw = [{{ shape = 'rect', size = {size}, color = 'black' }}]"
        ));
        for picture in &drawn {
            assert_close(ink(picture), ink(&drawn[0]), 1e-6);
        }
    }
}

#[test]
fn the_outline_of_clear_letters_is_as_smooth_as_that_of_white_ones_on_white() {
    let [clear, white] = ["transparent", "white"].map(|color| {
        first_frame(&format!(
            "text = [{{ text = 'Oaks', size = 120, color = '{color}', outline = {{ color = 'black', width = 4 }} }}]"
        ))
    });
    assert!(ink(&clear) > 1000.0 && worst_difference(&clear, &white) <= 2);
}

#[test]
fn inter_is_built_in_unless_a_file_has_its_name() {
    let text =
        |keys: &str| format!("text = [{{ text = 'Hamburg', size = 90, color = 'black', {keys} }}]");
    let [thin, bold, usual] = [
        "font = 'inter', weight = 200",
        "font = 'Inter', weight = 700",
        "font = 'inter'",
    ]
    .map(|keys| first_frame(&text(keys)));
    assert!(ink(&thin) < 0.5 * ink(&bold) && bold == usual && usual != first_frame(&text("")));
    let drawn = first_frame(
        "draw = [{ shape = 'text', text = 'Hamburg', size = 90, color = 'black', font = 'inter', weight = 200 }]",
    );
    assert_close(ink(&drawn) / ink(&thin), 1.0, 0.01);
    let folder = Folder::with(&text("font = 'inter'"));
    folder.write("inter", dejavu::sans::bold());
    folder.ok("render a.toml -o a.png --frames 0");
    assert!(folder.png("a.png") == first_frame(&text("")));
}

#[test]
fn a_likely_mistake_is_told_what_to_write() {
    for (text, hint) in [
        ("ball = [{ shadow = 'black' }]", "{ color = \"black\" }"),
        ("ball = [{ shadow = [4, 4] }]", "offset = [4, 7]"),
        ("text = [{ text = 'a', weight = 'bold' }]", "700 bold"),
        ("sound.reverb = 'hall'", "0.5 a hall"),
        (
            "rule = [{ play = 'C4', instrument = 'Piano' }]",
            "\"keys\";",
        ),
    ] {
        Folder::with(text).run("check a.toml").expect(2, &[hint]);
    }
}
