//! GIFs, as another decoder plays them.

use image::RgbaImage;

use crate::support::*;

fn render(text: &str, flags: &str) -> (Gif, usize) {
    let folder = Folder::with(text);
    folder.ok(&format!("render a.toml -o a.gif {flags}"));
    (
        Gif::decode(&folder.read("a.gif")),
        folder.read("a.gif").len(),
    )
}

fn psnr(gif: &Gif, text: &str) -> f64 {
    let decoded = gif.at_50_fps();
    let drawn = frames(text);
    assert_eq!(decoded.len(), drawn.len());
    let error = |(a, b): (&&RgbaImage, &RgbaImage)| {
        a.iter()
            .zip(b.iter())
            .map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2))
            .sum::<f64>()
    };
    let samples = 3.0 * f64::from(drawn[0].width() * drawn[0].height()) * drawn.len() as f64;
    10.0 * (255.0 * 255.0 * samples / decoded.iter().zip(&drawn).map(error).sum::<f64>()).log10()
}

#[test]
fn a_gif_lasts_as_long_as_its_scene() {
    for (fps, frames) in [
        (60.0, 180),
        (30.0, 90),
        (50.0, 150),
        (7.0, 21),
        (240.0, 720),
        (51.0, 153),
        (0.5, 3),
        (59.94, 101),
        (1000.0, 25),
    ] {
        let (gif, _) = render(
            BUSY,
            &format!("--set time.fps={fps} --set time.frames={frames}"),
        );
        let delays: Vec<u32> = gif.frames.iter().map(|frame| frame.1.into()).collect();
        assert_eq!(
            delays.iter().sum::<u32>(),
            (100.0 * f64::from(frames) / fps).round() as u32,
            "{fps} fps"
        );
        assert!(delays.iter().all(|&delay| delay >= 2));
    }
    Folder::with(BUSY)
        .run("render a.toml --set time.fps=60")
        .expect(0, &["at most 50 frames a second"]);
    let (long, _) = render(
        "canvas = { width = 50, height = 50 }\ntime = { duration = 2000, fps = 1 }\n[[ball]]",
        "",
    );
    assert_eq!(
        long.frames
            .iter()
            .map(|frame| u32::from(frame.1))
            .sum::<u32>(),
        200_000
    );
}

#[test]
fn loops_counts_plays() {
    // The file counts repeats.
    let repeats = ["", "--loops 1", "--loops 3"].map(|flags| render(BUSY, flags).0.repeat);
    assert_eq!(
        repeats,
        [
            gif::Repeat::Infinite,
            gif::Repeat::Finite(0),
            gif::Repeat::Finite(2)
        ]
    );
    let folder = Folder::with(BUSY);
    folder.ok("render a.toml -o a.gif --loops 1");
    assert!(
        !folder
            .read("a.gif")
            .windows(8)
            .any(|bytes| bytes == b"NETSCAPE")
    );
}

#[test]
fn flat_colours_are_exact_and_still_pixels_never_flicker() {
    let text = "canvas = { width = 200, height = 120, background = '#123456', clear = 0.3 }\ntime.frames = 80\nworld.collisions = 'pass'
        ball = [{ count = 12, radius = 8, speed = 150, color = { by = 'time', period = 1 } }, { position = [100, 60], color = 'orange' },
                { start = 1.58, radius = 1.5, position = [5.5, 5.5], color = '#01fe7f' }]";
    let drawn = frames(text);
    for quality in [1, 80, 100] {
        let (gif, _) = render(text, &format!("--quality {quality}"));
        let mut shown_as = std::collections::HashMap::new();
        for (decoded, drawn) in gif
            .at_50_fps()
            .into_iter()
            .zip(&drawn)
            .flat_map(|(decoded, drawn)| decoded.pixels().zip(drawn.pixels()))
        {
            assert_eq!(*shown_as.entry(drawn.0).or_insert(decoded.0), decoded.0);
        }
        for flat in [
            [0x12, 0x34, 0x56, 255],
            [255, 165, 0, 255],
            [1, 254, 127, 255],
        ] {
            assert_eq!(shown_as[&flat], flat);
        }
    }
    assert!(
        psnr(&render(text, "").0, text) > 38.0,
        "bodies that change colour in every frame"
    );
}

#[test]
fn few_colours_are_kept_without_loss() {
    let noisy = "time.frames = 4\ncanvas = { width = 900, height = 700 }\nball = [{ count = 9000, radius = 2, speed = 200, color = '#666' }]";
    let vast = "time.frames = 2\ncanvas = { width = 4200, height = 2200 }\nball = [{ speed = 900, color = '#666' }]";
    for text in [
        &example("still"),
        &example("drift"),
        noisy,
        vast,
        "canvas = { width = 1, height = 1 }\nwalls.open = true\n[[ball]]",
    ] {
        assert_eq!(psnr(&render(text, "").0, text), f64::INFINITY);
    }
}

#[test]
fn frames_on_a_transparent_background_do_not_pile_up() {
    let text = "canvas.background = 'transparent'\ntime.frames = 60\nwalls.open = true\nball = [{ position = [100, 100], velocity = [700, 90], color = 'red' }]";
    for (decoded, drawn) in render(text, "").0.at_50_fps().into_iter().zip(frames(text)) {
        assert!(decoded.pixels().zip(drawn.pixels()).all(|(a, b)| a.0
            == if b.0[3] < 128 {
                [0; 4]
            } else {
                [255, 0, 0, 255]
            }));
    }
}

#[test]
fn quality_trades_fidelity_for_size_and_max_size_fits() {
    let text = example("thirty-balls").replace("duration = 10", "duration = 1");
    let [(low, low_size), (usual, usual_size), (best, best_size)] =
        ["--quality 20", "", "--quality 100"].map(|flags| render(&text, flags));
    assert!(2 * low_size < usual_size && usual_size < best_size);
    assert!(psnr(&low, &text) > 30.0 && psnr(&usual, &text) >= 50.0 && psnr(&best, &text) > 55.0);
    let limit = usual_size * 3 / 4;
    assert!((limit * 9 / 10..=limit).contains(&render(&text, &format!("--max-size {limit}")).1));

    let folder = Folder::with(&text);
    let refusal = folder
        .run("render a.toml -o a.gif --max-size 30kB")
        .expect(3, &["does not fit", "`--scale ", "`--frames 0-"]);
    assert_eq!(folder.list(""), ["a.toml"]);
    for advice in refusal.err.split('`').skip(1).step_by(2) {
        folder.ok(&format!("render a.toml -o a.gif --max-size 30kB {advice}"));
    }
}
