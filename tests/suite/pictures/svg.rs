//! SVG files as obstacles and as pictures, against what resvg draws.

use std::fs;

use resvg::{tiny_skia, usvg};

use crate::support::*;

const OBSTACLE: &str = "canvas = { width = 200, height = 200 }\ntime.frames = 1
    obstacle = [{ shape = 'path', file = 'a.svg', thickness = 2, color = 'black' }]";

fn drawn_by_resvg(svg: &str) -> tiny_skia::Pixmap {
    let tree = usvg::Tree::from_str(svg, &Default::default(), &Default::default()).unwrap();
    let mut pixels = tiny_skia::Pixmap::new(200, 200).unwrap();
    resvg::render(
        &tree,
        tiny_skia::Transform::identity(),
        &mut pixels.as_mut(),
    );
    pixels
}

/// The pixels on either side of each change of colour, with a clear one all round the picture.
fn edges(pixels: &tiny_skia::Pixmap) -> Vec<(u32, u32)> {
    let color = |x: u32, y: u32| {
        let pixel = pixels.pixel(x, y).filter(|_| x < 200)?;
        (pixel.alpha() > 127).then(|| pixel.demultiply().green() > 127)
    };
    let all = (0..200).flat_map(|x| (0..200).map(move |y| (x, y)));
    all.filter(|&(x, y): &(u32, u32)| {
        let around = [
            (x + 1, y),
            (x, y + 1),
            (x.wrapping_sub(1), y),
            (x, y.wrapping_sub(1)),
        ];
        around.iter().any(|&(u, v)| u > 199 || v > 199) && color(x, y).is_some()
            || around
                .iter()
                .any(|&(u, v)| u < 200 && v < 200 && color(u, v) != color(x, y))
    })
    .collect()
}

#[test]
fn an_obstacle_has_the_outlines_that_resvg_draws() {
    let inline = [
        "width='50mm' height='50mm' viewBox='0 0 10 10'><circle cx='5' cy='5' r='3'/>",
        "viewBox='0 0 200 200'><switch><rect systemLanguage='xx' width='50' height='50'/>
            <rect x='60' y='60' width='2cm' height='20%' transform='rotate(10)'/><circle r='40'/></switch>",
        "viewBox='0 0 200 200'><clipPath id='c'><rect width='100' height='100'/></clipPath><path d='M5 150H150'/>
            <g clip-path='url(#c)'><circle cx='50' cy='50' r='30'/><circle cx='150' cy='150' r='30'/></g>",
    ]
    .map(|rest| format!("<svg xmlns='http://www.w3.org/2000/svg' {rest}</svg>"));
    let files = [
        "fill-from-use",
        "filled-but-unclosed",
        "hidden-by-class",
        "hidden-by-visibility",
        "nested-svg",
        "percent-size",
        "symbol",
    ]
    .map(|name| fs::read_to_string(root().join(format!("tests/files/{name}.svg"))).unwrap());
    let folder = Folder::with(OBSTACLE);
    for svg in files.iter().chain(&inline) {
        folder.write("a.svg", svg);
        folder.ok("render a.toml -o a.png");
        let picture = folder.png("a.png");
        let expected = edges(&drawn_by_resvg(svg));
        let dark = picture
            .enumerate_pixels()
            .filter(|pixel| pixel.2.0[1] < 128);
        let found: Vec<(u32, u32)> = dark.map(|(x, y, _)| (x, y)).collect();
        for (these, those) in [(&found, &expected), (&expected, &found)] {
            let is_near = |(x, y): (u32, u32)| {
                those
                    .iter()
                    .any(|&(u, v)| u.abs_diff(x) <= 2 && v.abs_diff(y) <= 2)
            };
            assert_eq!(these.iter().find(|&&at| !is_near(at)), None, "{svg}");
        }
    }
}

#[test]
fn an_svg_that_is_not_utf_8_is_named_as_such() {
    for text in [OBSTACLE, "ball = [{ image = 'a.svg' }]"] {
        let folder = Folder::with(text);
        folder.write(
            "a.svg",
            b"<svg>\n<title>caf\xe9</title><circle r='5'/></svg>",
        );
        folder
            .run("check a.toml")
            .expect(2, &["line 2 is not UTF-8"]);
    }
}

#[test]
fn braces_in_a_drawings_path_are_explained() {
    Folder::with("draw = [{ shape = 'path', path = 'M 0 0 L {time} 5' }]")
        .run("check a.toml")
        .expect(2, &["cannot have a formula in braces"]);
}

const BACKDROP: &str = "time.frames = 1
    canvas = { width = 200, height = 200, background.image = 'a.svg' }";

/// The sample as it is, as a dodge, and inside a group with a clip, a mask and an opacity.
fn burning_svgs() -> [String; 3] {
    let plain = fs::read_to_string(root().join("tests/files/color-burn.svg")).unwrap();
    let group = "<clipPath id='c'><rect x='20' width='150' height='150'/></clipPath>
        <mask id='m'><rect y='30' width='200' height='200' fill='#ccc'/></mask><rect width='200' height='200' fill='tan'/>
        <g clip-path='url(#c)' mask='url(#m)' opacity='0.8' transform='translate(5 7)'><rect";
    let grouped = plain
        .replacen("<rect", group, 1)
        .replace("</svg>", "</g></svg>");
    [plain.replace("color-burn", "color-dodge"), grouped, plain]
}

#[test]
fn burn_and_dodge_look_as_resvg_draws_them() {
    let folder = Folder::with(BACKDROP);
    for svg in burning_svgs() {
        folder.write("a.svg", &svg);
        folder.ok("render a.toml -o a.png");
        let expected = image::RgbaImage::from_raw(200, 200, drawn_by_resvg(&svg).take()).unwrap();
        let difference = worst_difference(&folder.png("a.png"), &expected);
        assert!(difference <= 2, "{difference}: {svg}");
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
#[ignore = "needs qemu"]
fn burn_and_dodge_are_the_same_on_another_processor() {
    let folder = Folder::with(BACKDROP);
    for svg in burning_svgs() {
        folder.write("a.svg", &svg);
        folder.ok("render a.toml -o a.png");
        let emulated = "qemu-x86_64 -cpu Nehalem \"$(command -v carom)\" render a.toml -o b.png";
        Run::of(&mut folder.shell(emulated)).expect(0, &[]);
        assert!(folder.png("a.png") == folder.png("b.png"), "{svg}");
    }
}
