//! A ground is drawn and encoded once, and a band again only when it changes. Every output must be as if each frame had been made from nothing.

use carom_base::hash::seeded_hash_64;

use crate::support::*;

/// With trails, glows, text, sparks and a moving camera in some, on a ground that may be translucent. In a tall one, most bands stay the same.
fn random_scene(seed: u64) -> String {
    let draw = |name: &str, count: u64| seeded_hash_64(name.as_bytes(), seed) % count;
    let pick =
        |name: &str, options: &[&'static str]| options[draw(name, options.len() as u64) as usize];
    let (width, height) = (
        [47, 160, 1100][draw("width", 3) as usize] + draw("odd", 9),
        [50, 300][draw("tall", 2) as usize] + draw("height", 40),
    );
    let ground = pick(
        "ground",
        &[
            "{ gradient = ['navy', 'teal'] }",
            "{ gradient = ['gold', 'red'], radial = true }",
            "{ gradient = ['#f00', '#00f0'] }",
            "{ gradient = ['grey', 'grey'] }",
            "'navy'",
            "'transparent'",
            "{ by = 'floor(time * 2) / 2', map = ['navy', 'teal'] }",
        ],
    );
    let camera = pick(
        "camera",
        &[
            "",
            "",
            "camera.position = ['width / 2 + 21.3 * time', 'height / 2 - 9.7 * time']",
        ],
    );
    let count = pick("count", &["1", "3", "60"]);
    // A moving camera cannot keep trails for ever.
    let longest = if camera.is_empty() { "0" } else { "0.1" };
    let (clear, glow) = (
        pick("clear", &["1", "0.8", "0.3", longest]),
        pick("glow", &["0", "9"]),
    );
    let (bloom, finish) = (
        pick("bloom", &["0", "0", "0.8"]),
        pick("finish", &["", "shadow = 5, shine = 1, squash = 1,"]),
    );
    let (shake, sparks) = (
        pick("shake", &["0", "19"]),
        pick("sparks", &["dot", "streak", "confetti"]),
    );
    format!(
        "seed = {seed}\ncanvas = {{ width = {width}, height = {height}, background = {ground}, clear = {clear}, bloom = {bloom} }}
        time = {{ fps = 20, frames = 24 }}\n{camera}
        ball = [{{ count = {count}, radius = 4, speed = 150, {finish} glow = {glow}, collisions = 'pass', color = ['white', '#0f08'] }}]
        obstacle = [{{ shape = 'rect', position = [20, 20], size = [18, 6], angle = 25, glow = {glow}, outline = {{ color = 'black' }} }},
            {{ shape = 'ring', position = [24, 'height - 24'], radius = 18, gap = 70, spin = 200, glow = {glow} }}]
        rule = [{{ on = 'time', at = 0.4, shake = {shake}, burst = {{ shape = '{sparks}', count = 5, speed = 20, lifetime = 0.3 }} }}]
        draw = [{{ shape = 'grid', spacing = 40, layer = 'back' }}]
        text = [{{ text = '{{floor(time * 3)}}', position = [30, 35] }},
            {{ text = 'a', position = [30, 100], color.gradient = ['red', 'lime'], opacity = 'if(time < 0.7, 1, 0.5)' }}, {{ text = 'b', shadow = 4, position = [30, 'height * 0.7'] }}]"
    )
}

#[test]
fn frames_in_a_run_equal_frames_that_are_drawn_alone() {
    for seed in 0..40 {
        let text = random_scene(seed);
        let folder = Folder::with(&text);
        folder.ok("render a.toml -o frames/ -o a.apng -o a.gif --jobs 3");
        let scene = scene(&text);
        for number in 0..24 {
            let alone = scene.frame(number).unwrap();
            // The decoder checks each file's Adler-32 too.
            let file = std::io::Cursor::new(folder.read(&format!("frames/frame_{number:05}.png")));
            let mut decoder = png::Decoder::new(file);
            decoder.ignore_checksums(false);
            decoder.set_transformations(png::Transformations::ALPHA);
            let mut pixels = vec![0; alone.rgba().len()];
            decoder
                .read_info()
                .unwrap()
                .next_frame(&mut pixels)
                .unwrap();
            assert!(pixels == alone.rgba(), "frame {number} of\n{text}");
        }
        for words in [
            "render a.toml --shard 1/2 --jobs 1",
            "render a.toml --shard 2/2",
            "join a.toml",
        ] {
            folder.ok(&format!("{words} -o b.apng -o b.gif"));
        }
        assert!(
            folder.read("a.apng") == folder.read("b.apng")
                && folder.read("a.gif") == folder.read("b.gif"),
            "{text}"
        );
    }
}

/// A GIF gives each colour one entry. So if it has left a stale pixel, some colour is shown in two ways.
#[test]
fn a_gif_shows_each_colour_in_one_way_and_near_to_it() {
    for seed in 0..40 {
        let text = random_scene(seed);
        let folder = Folder::with(&text);
        folder.ok("render a.toml -o a.gif --quality 100");
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options
            .read_info(std::io::Cursor::new(folder.read("a.gif")))
            .unwrap();
        let width = usize::from(decoder.width());
        let mut screen = vec![[0; 4]; width * usize::from(decoder.height())];
        let mut shown_as = std::collections::HashMap::new();
        let mut drawn = frames(&text).into_iter();
        while let Some(patch) = decoder.read_next_frame().unwrap() {
            for (index, pixel) in patch
                .buffer
                .as_chunks::<4>()
                .0
                .iter()
                .enumerate()
                .filter(|(_, pixel)| pixel[3] > 0)
            {
                let (x, y) = (
                    index % usize::from(patch.width),
                    index / usize::from(patch.width),
                );
                screen[(usize::from(patch.top) + y) * width + usize::from(patch.left) + x] = *pixel;
            }
            for frame in drawn.by_ref().take(usize::from(patch.delay) / 5) {
                for (pixel, shown) in frame.pixels().zip(&screen) {
                    assert_eq!(shown_as.entry(pixel.0).or_insert(*shown), shown, "{text}");
                    let is_near =
                        (0..3).all(|channel| pixel[channel].abs_diff(shown[channel]) < 80);
                    assert!(
                        if pixel[3] < 128 {
                            shown[3] == 0
                        } else {
                            is_near
                        },
                        "{pixel:?} as {shown:?} in\n{text}"
                    );
                }
            }
            if patch.dispose == gif::DisposalMethod::Background {
                screen.fill([0; 4]);
            }
        }
        assert!(drawn.next().is_none());
    }
}

/// Only the gap of a ring that turns is filled anew. One that stands still at the same angle is filled whole.
#[test]
fn a_turning_ring_looks_like_a_still_one_at_its_angle() {
    for (position, scale) in [("[100, 90]", "1"), ("[10, 170]", "1"), ("[100, 90]", "1.7")] {
        for frame in 1..8 {
            let drawn = |turn: &str| {
                let folder = Folder::with(&format!(
                    "canvas = {{ width = 200, height = 180, clear = 1 }}\ntime.fps = 1\ntime.frames = 8
                    obstacle = [{{ shape = 'ring', position = {position}, radius = 70, thickness = 9, gap = 65, glow = 14, outline.width = 2, {turn} }}]"
                ));
                folder.ok(&format!(
                    "render a.toml -o a.png --frames {frame} --scale {scale}"
                ));
                folder.png("a.png")
            };
            let (turning, still) = (
                drawn("spin = 50"),
                drawn(&format!("angle = {}", 50 * frame)),
            );
            let worst = turning
                .iter()
                .zip(still.iter())
                .map(|(one, other)| one.abs_diff(*other))
                .max();
            // The still one has 16 samples across a pixel, and the other 8.
            assert!(
                worst <= Some(255 / 8),
                "{position} at frame {frame}: {worst:?}"
            );
        }
    }
}
