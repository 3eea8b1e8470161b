//! Streaks, blur, glow, colour maps, pictures and text.

use crate::support::*;

#[test]
fn samples_make_a_smooth_streak_and_leave_a_resting_body_alone() {
    let moving = "canvas = { clear = 0.3, samples = 16 }\ntime = { frames = 6, unit = 'frame' }\nball = [{ radius = 5, position = [50, 200], velocity = [40, 0], color = 'black' }]";
    let picture = &frames(moving)[5];
    for x in 70..240 {
        let age = (245.0 - f64::from(x)) / 40.0;
        assert_close(
            picture.get_pixel(x, 200).0[0].into(),
            255.0 * (1.0 - 0.7f64.powf(age)),
            7.0,
        );
    }
    let resting = |settings: &str| {
        frames(&format!(
            "canvas = {{ clear = 0.3, {settings} }}\ntime.frames = 9\nball = [{{ color = '#ff000050', glow = 9, outline.width = 2 }}]"
        ))
    };
    let plain = resting("samples = 1");
    assert!(resting("samples = 7") == plain);
    for (blurred, plain) in resting("shutter = 1, samples = 63").iter().zip(&plain) {
        assert!(
            blurred
                .iter()
                .zip(plain.iter())
                .all(|(a, b)| a.abs_diff(*b) <= 1)
        );
    }
}

#[test]
fn translucent_outlined_and_glowing_bodies_leave_smooth_streaks() {
    let reds = |keys: &str, y: u32| {
        let text = format!(
            "canvas = {{ background = 'black', clear = 0.2, samples = 16 }}\ntime.frames = 11\nball = [{{ position = [40, 200], velocity = [2010, 0], {keys} }}]"
        );
        let picture = frames(&text).pop().unwrap();
        (60..400)
            .map(|x| f64::from(picture.get_pixel(x, y).0[0]))
            .collect::<Vec<_>>()
    };
    for (keys, level) in [
        ("color = '#ffffff80'", 128.0),
        (
            "color = 'red', outline = { color = 'blue', width = 2 }",
            255.0,
        ),
        (
            "color = 'transparent', outline = { color = 'red', width = 2 }",
            255.0,
        ),
    ] {
        for (red, x) in reds(keys, 200).into_iter().zip(60..) {
            assert_close(red, level * 0.8f64.powf((422.0 - f64::from(x)) / 40.2), 4.0);
        }
    }
    assert!(
        reds("color = 'red', glow = 20", 225)
            .iter()
            .all(|&red| red == 0.0),
        "a glow leaves no trail"
    );
}

#[test]
fn a_streaking_body_that_is_removed_fades_as_it_looked() {
    let text = "canvas = { clear = 0.1, samples = 8 }\ntime.frames = 7\nball = [{ position = [300, 200], color = 'blue', outline.color = 'red', lifetime = 0.119 }]";
    let [red, _, blue, _] = frames(text)[6].get_pixel(300, 200).0;
    assert!(red < 9 && blue == 255, "{red} {blue}");
}

#[test]
fn scale_does_not_change_how_a_slow_translucent_body_builds_up() {
    let folder = Folder::with(
        "canvas = { clear = 0.1, samples = 8 }\ntime.frames = 26\nball = [{ position = [100, 100], velocity = [40, 0], color = '#ff000030' }]",
    );
    let greens = [1, 3].map(|scale| {
        folder.ok(&format!(
            "render a.toml -o a.png --frames last --scale {scale}"
        ));
        f64::from(folder.png("a.png").get_pixel(120 * scale, 100 * scale).0[1])
    });
    assert_close(greens[0], greens[1], 2.0);
}

#[test]
fn a_label_shows_on_a_translucent_body() {
    for (background, ink) in [("white", 0), ("black", 255)] {
        let picture = first_frame(&format!(
            "canvas.background = '{background}'\nball = [{{ position = [300, 200], radius = 60, color = '#0000ff50', label = 'I' }}]"
        ));
        assert_eq!(picture.get_pixel(300, 200).0[..3], [ink; 3]);
    }
}

#[test]
fn a_shutter_averages_its_samples() {
    let text = "canvas = { shutter = 0.5, samples = 4 }\ntime = { frames = 2, unit = 'frame' }\nball = [{ radius = 5, position = [50, 200], velocity = [160, 0], color = 'black' }]";
    let picture = &frames(text)[1];
    assert_eq!(
        [130, 150, 170, 190, 210].map(|x| picture.get_pixel(x, 200).0[0]),
        [255, 191, 191, 191, 191]
    );
}

#[test]
fn a_glow_fades_to_nothing_over_its_width() {
    for thing in [
        "ball = [{ position = [300, 200], radius = 20,",
        "block = [{ position = [300, 200],",
        "obstacle = [{ shape = 'ring', radius = 18,",
    ] {
        let picture = first_frame(&format!(
            "canvas.background = 'black'\n{thing} color = 'red', glow = 30 }}]"
        ));
        let reds: Vec<u8> = (320..355).map(|x| picture.get_pixel(x, 200).0[0]).collect();
        assert!(
            reds.is_sorted_by(|a, b| a >= b) && reds[0] > 100 && reds[15] > 0 && reds[30] == 0,
            "{thing} {reds:?}"
        );
        assert!(picture.pixels().all(|pixel| pixel.0[1] == 0));
    }
}

#[test]
fn everything_scales() {
    let folder = Folder::with(
        "canvas = { width = 200, height = 100, border.width = 2 }\ntext = [{ text = 'Scale', color = 'black' }]
        ball = [{ position = [40, 60], color = 'black', glow = 10, label = '8' }]\nobstacle = [{ shape = 'ring', radius = 15, position = [150, 70], glow = 14, color = 'black' }]",
    );
    folder.ok("render a.toml -o one.png --frames 0");
    folder.ok("render a.toml -o three.png --frames 0 --scale 3");
    assert_eq!(folder.png("three.png").dimensions(), (600, 300));
    assert_close(
        ink(&folder.png("three.png")) / ink(&folder.png("one.png")),
        9.0,
        0.15,
    );
}

#[test]
fn colours_follow_index_speed_and_time() {
    let colors = |keys: &str| {
        last_colors(&format!(
            "time.frames = 51\nworld.collisions = 'pass'\nball = [{{ count = 3, {keys} }}]"
        ))
    };
    assert_eq!(
        colors("color = { by = 'index', map = ['red', 'lime', 'blue'] }"),
        ["#ff0000", "#00ff00", "#0000ff"]
    );
    // The ends and the middle of matplotlib's table.
    assert_eq!(
        colors("color = { by = 'index', map = 'Viridis' }"),
        ["#440154", "#21918c", "#fde725"]
    );
    assert_eq!(
        colors(
            "speed = { from = 50, by = 150 }, color = { by = 'speed', map = ['black', 'white'], min = 100, max = 200 }"
        )[..2],
        ["#000000", "#ffffff"]
    );
    assert_eq!(
        colors("color = { by = 'time', map = ['red', 'blue'], period = 2 }")[0],
        "#0000ff"
    );
    assert_eq!(
        colors("color = { by = 'time', map = ['red', 'blue'], period = 1 }")[0],
        "#ff0000"
    );
}

#[test]
fn balls_land_as_the_picture() {
    let folder = Folder::with(
        "time.duration = 2\nball = [{ count = 60, radius = 8, speed = 200, color.image = 'flag.png' }]",
    );
    image::RgbImage::from_fn(20, 10, |x, _| {
        image::Rgb(if x < 10 { [255, 0, 0] } else { [0, 0, 255] })
    })
    .save(folder.path("flag.png"))
    .unwrap();
    for row in folder
        .ok("trace a.toml --frames last")
        .out
        .lines()
        .skip(1)
        .map(|line| line.split(',').collect::<Vec<_>>())
    {
        assert_eq!(
            row[11],
            if row[3].parse::<f64>().unwrap() < 300.0 {
                "#ff0000"
            } else {
                "#0000ff"
            }
        );
    }
}

#[test]
fn placeholders_are_filled_in() {
    let scene = |text: &str, label: &str| {
        let text = format!(
            "time.frames = 76\nball = [{{ radius = 1, position = [9, 390] }}, {{ name = 'a', position = [300, 200], velocity = [560, 0], label = '{label}' }}]\ntext = [{{ text = '{text}' }}]"
        );
        frames(&text).pop().unwrap()
    };
    assert!(
        scene("{frame} {time} {count} {count.a} {hits.a}", "{id}{n}")
            == scene("75 1.50 2 1 1", "11")
    );
    assert!(scene("{frame}", "{id}") != scene("76", "1"));
}

#[test]
fn text_is_shaped_and_aligned() {
    let columns = |keys: &str| {
        let picture = first_frame(&format!(
            "text = [{{ {keys}, size = 60, position = [300, 200], color = 'black' }}]"
        ));
        let inked: Vec<u32> = picture
            .enumerate_pixels()
            .filter(|(.., pixel)| pixel.0[0] < 128)
            .map(|(x, ..)| x)
            .collect();
        (*inked.iter().min().unwrap(), *inked.iter().max().unwrap())
    };
    let width = |text: &str| {
        let (left, right) = columns(&format!("text = \"{text}\""));
        right - left
    };
    // A zero-width non-joiner stops Arabic letters from joining.
    assert!(width("\u{644}\u{645}\u{633}") + 10 < width("\u{644}\u{200c}\u{645}\u{200c}\u{633}"));
    assert!(width("AVAVAV") + 10 < width("AAAVVV"), "kerning");
    assert!(
        columns("text = 'H', align = 'left'").0 > 300
            && columns("text = 'H', align = 'right'").1 < 300
    );
    Folder::with("text = [{ text = 'a漢' }]")
        .run("check a.toml")
        .expect(0, &["warning", "`漢` (U+6F22)"]);
}

#[test]
fn a_font_file_is_used() {
    let folder = Folder::with("text = [{ text = 'Thin', size = 80, font = 'thin.ttf' }]");
    folder.write("thin.ttf", dejavu::sans::extra_light());
    folder.ok("render a.toml -o a.png --frames 0");
    let share =
        ink(&folder.png("a.png")) / ink(&first_frame("text = [{ text = 'Thin', size = 80 }]"));
    assert!((0.1..0.5).contains(&share));
}

#[test]
fn a_missing_damaged_or_huge_file_is_an_error_at_its_key() {
    let uses = [
        ("[[ball]]\ncolor.image = 'f.x'", "a.toml:2:15"),
        ("[[text]]\ntext = 'a'\nfont = 'f.x'", "a.toml:3:8"),
        ("[[ball]]\n[[rule]]\nplay = 'f.x'", "a.toml:3:8"),
    ];
    let picture = std::fs::read(root().join("scenes/sunset.png")).unwrap();
    let font = dejavu::sans::regular();
    let cut_short: [&[u8]; 3] = [&picture[..200], &font[..9000], b"RIFF\xe8\x03\0\0WAVEfmt "];
    for ((text, place), cut_short) in uses.into_iter().zip(cut_short) {
        let folder = Folder::with(text);
        folder.run("check a.toml").expect(2, &[place, "f.x"]);
        for damaged in [&b"RIFF nonsense"[..], cut_short] {
            folder.write("f.x", damaged);
            folder.run("check a.toml").expect(2, &[place, "damaged"]);
        }
        let (size, limit) = if text.contains("play") {
            (1025 << 20, "1 GiB")
        } else {
            (65 << 20, "64 MiB")
        };
        std::fs::File::create(folder.path("f.x"))
            .unwrap()
            .set_len(size)
            .unwrap();
        folder.run("check a.toml").expect(2, &[place, limit]);
    }
}
