//! Gradients, added light, pictures and dithering.

use image::{Rgba, RgbaImage};

use crate::support::*;

const CANVAS: &str = "time.frames = 1\ncanvas.width = 128\ncanvas.height = 128\n";

fn rendered(folder: &Folder, text: &str) -> RgbaImage {
    folder.write("a.toml", format!("{CANVAS}{text}"));
    folder.ok("render a.toml -o a.png");
    folder.png("a.png")
}

fn save(folder: &Folder, name: &str, picture: RgbaImage) {
    folder.write(name, "");
    picture.save(folder.path(name)).unwrap();
}

#[test]
fn a_gradient_is_true_on_average_between_its_levels() {
    // Four levels over 128 rows would be bands of 32.
    let picture = first_frame(&format!(
        "{CANVAS}canvas.background.gradient = ['#101010', '#141414']"
    ));
    for top in (0..128).step_by(8) {
        let rows = image::imageops::crop_imm(&picture, 0, top, 128, 8).to_image();
        let mean = rows
            .pixels()
            .map(|pixel| f64::from(pixel.0[0]))
            .sum::<f64>()
            / 1024.0;
        assert_close(mean, 16.0 + f64::from(top + 4) / 32.0, 0.1);
    }
}

#[test]
fn a_gradient_runs_across_its_item_and_turns_with_it() {
    for table in [
        "block = [{ position = [64, 64], ",
        "obstacle = [{ shape = 'rect', ",
        "draw = [{ shape = 'rect', ",
    ] {
        let picture = first_frame(&format!(
            "{CANVAS}{table}size = 100, angle = 90, color = {{ gradient = ['black', 'red'], angle = 0 }} }}]"
        ));
        for y in [20, 64, 100] {
            assert_close(
                picture.get_pixel(40, y).0[0].into(),
                (f64::from(y) - 13.5) * 2.55,
                1.5,
            );
        }
    }
    let ball = first_frame(&format!(
        "{CANVAS}ball = [{{ position = [64, 64], radius = 50, color = {{ gradient = ['black', 'red'], radial = true }} }}]"
    ));
    assert_close(ball.get_pixel(93, 64).0[0].into(), 29.5 * 5.1, 1.5);
}

#[test]
fn added_light_adds_up() {
    let tables = [
        "world.collisions = 'pass'\nball = [{ position = [64, 64], ",
        "obstacle = [{ shape = 'disc', radius = 9, ",
        "draw = [{ shape = 'disc', radius = 9, ",
    ];
    for table in tables {
        let text = format!(
            "{CANVAS}canvas.background = '#000020'\n{table}count = 2, color.each = ['#c01000', '#803000'], blend = 'add' }}]"
        );
        assert_eq!(
            first_frame(&text).get_pixel(64, 64).0,
            [255, 64, 32, 255],
            "{table}"
        );
    }
}

#[test]
fn a_picture_is_cut_to_its_item_and_turns_with_it() {
    let folder = Folder::new();
    save(
        &folder,
        "flag.png",
        RgbaImage::from_fn(60, 30, |x, _| {
            Rgba(if x < 30 {
                [255, 0, 0, 255]
            } else {
                [0, 0, 255, 255]
            })
        }),
    );
    for table in [
        "ball = [{ position = [64, 64], ",
        "obstacle = [{ shape = 'disc', ",
        "draw = [{ shape = 'disc', ",
    ] {
        let keys = format!("{table}radius = 50, angle = 90, image = 'flag.png'");
        let turned = rendered(&folder, &format!("{keys} }}]"));
        assert_eq!(
            [(40, 40), (40, 90), (20, 20)].map(|(x, y)| turned.get_pixel(x, y).0),
            [[255, 0, 0, 255], [0, 0, 255, 255], [255; 4]]
        );
        let upright = rendered(&folder, &format!("{keys}, upright = true }}]"));
        assert_eq!(
            [(40, 90), (90, 40)].map(|(x, y)| upright.get_pixel(x, y).0),
            [[255, 0, 0, 255], [0, 0, 255, 255]]
        );
    }
}

#[test]
fn each_item_gets_its_own_picture() {
    let folder = Folder::new();
    for (name, red) in [
        ("flags/b.png", 20),
        ("flags/a.png", 10),
        ("flags/c.webp", 30),
    ] {
        save(
            &folder,
            name,
            RgbaImage::from_pixel(4, 4, Rgba([red, 0, 0, 255])),
        );
    }
    folder.write("teams.csv", "code\nb\nb\na\n");
    let cases = [
        ("image = 'flags/*'", [10, 20, 30]),
        ("image = 'flags/*.PNG'", [10, 20, 10]),
        ("image.each = ['flags/c.webp', 'flags/a.png']", [30, 10, 30]),
        (
            "data = 'teams.csv', image = 'flags/{data.code}.png'",
            [20, 20, 10],
        ),
        (
            "image = { of = 'flags/*', by = '(100 - x) / 40' }",
            [30, 20, 10],
        ),
    ];
    for (keys, reds) in cases {
        let picture = rendered(
            &folder,
            &format!(
                "ball = [{{ count = 3, radius = 15, position = ['20 + 40 * i', 64], {keys} }}]"
            ),
        );
        assert_eq!(
            [20, 60, 100].map(|x| picture.get_pixel(x, 64).0[0]),
            reds,
            "{keys}"
        );
    }
    for (name, wanted) in [
        ("flags/{hits}.png", "known on loading"),
        ("flags/*.jpg", "no file matches"),
        ("flags/{n}.png", "flags/1.png"),
    ] {
        folder.write("a.toml", format!("ball = [{{ image = '{name}' }}]"));
        folder.run("check a.toml").expect(2, &[wanted]);
    }
}

#[test]
fn a_picture_is_shrunk_without_aliasing() {
    let folder = Folder::new();
    save(
        &folder,
        "stripes.png",
        RgbaImage::from_fn(1000, 1000, |x, _| {
            Rgba([if x % 2 == 0 { 0 } else { 255 }, 0, 0, 255])
        }),
    );
    for text in [
        "canvas.background.image = 'stripes.png'",
        "ball = [{ position = [64, 64], radius = 47, angle = 10, image = 'stripes.png' }]",
    ] {
        let picture = rendered(&folder, text);
        assert!(
            (30..100).all(|x| picture.get_pixel(x, 64).0[0].abs_diff(128) <= 4),
            "{text}"
        );
    }
}

const SVG: &str = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><linearGradient id='g'><stop stop-color='gold'/>
<stop offset='1' stop-color='teal'/></linearGradient><rect width='16' height='16' fill='url(#g)'/>
<path d='M2 14 Q8 -6 14 14' fill='none' stroke='navy' stroke-width='0.4'/></svg>";

#[test]
fn an_svg_is_as_sharp_as_resvg_draws_it_at_any_scale() {
    use resvg::{tiny_skia, usvg};
    let folder = Folder::with(&format!("{CANVAS}canvas.background.image = 'a.svg'"));
    folder.write("a.svg", SVG);
    let tree =
        usvg::Tree::from_str(SVG, &usvg::Options::default(), &usvg::Resolvers::default()).unwrap();
    for scale in [1, 3] {
        folder.ok(&format!("render a.toml -o a.png --scale {scale}"));
        let side = 128 * scale;
        let mut pixels = tiny_skia::Pixmap::new(side, side).unwrap();
        let zoom = side as f32 / 16.0;
        resvg::render(
            &tree,
            tiny_skia::Transform::from_scale(zoom, zoom),
            &mut pixels.as_mut(),
        );
        let expected = RgbaImage::from_raw(side, side, pixels.take()).unwrap();
        assert!(worst_difference(&folder.png("a.png"), &expected) <= 1);
    }
}

#[test]
fn an_svg_loads_nothing_that_it_names() {
    let folder = Folder::with("ball = [{ image = 'a.svg' }]");
    save(&folder, "b.png", RgbaImage::new(2, 2));
    folder.write(
        "a.svg",
        SVG.replace("<path", "<image href='b.png' width='9' height='9'/><path"),
    );
    folder
        .run("check a.toml")
        .expect(2, &["embed that picture"]);
    folder.write("a.svg", &SVG[..150]);
    folder.run("check a.toml").expect(2, &["a.svg"]);
}

#[test]
fn dither_hides_bands_and_stands_still() {
    let folder = Folder::with(
        "canvas = { width = 256, height = 64, background = { gradient = ['#000040', '#ff8000'], angle = 0 } }\ntime.frames = 5
        ball = [{ position = [10, 58], velocity = [200, 0], radius = 4 }]",
    );
    folder.ok("render a.toml -o true.png --frames 4");
    assert_has(
        &folder.ok("render a.toml -o plain.gif --quality 5").err,
        "--dither",
    );
    assert!(
        !folder
            .ok("render a.toml -o dithered.gif --quality 5 --dither")
            .err
            .contains("--dither")
    );
    let blurred = |picture: &RgbaImage| {
        image::imageops::thumbnail(
            &image::imageops::crop_imm(picture, 32, 0, 192, 48).to_image(),
            48,
            1,
        )
    };
    let [plain, dithered] =
        ["plain.gif", "dithered.gif"].map(|name| Gif::decode(&folder.read(name)).frames);
    let error = |picture: &RgbaImage| -> u32 {
        blurred(picture)
            .iter()
            .zip(blurred(&folder.png("true.png")).iter())
            .map(|(a, b)| u32::from(a.abs_diff(*b)))
            .sum()
    };
    assert!(
        2 * error(&dithered[4].0) < error(&plain[4].0),
        "{} {}",
        error(&dithered[4].0),
        error(&plain[4].0)
    );
    assert!(
        dithered[0]
            .0
            .rows()
            .take(48)
            .flatten()
            .eq(dithered[4].0.rows().take(48).flatten())
    );
}
