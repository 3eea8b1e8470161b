//! `[[chart]]`, measured from its pixels.

use image::RgbaImage;

use crate::support::*;

const CANVAS: &str = "canvas = { width = 600, height = 400 }\n";

/// By column, how many pixels are mostly of one channel; columns at either side that have none are left out.
fn heights(picture: &RgbaImage, channel: usize) -> Vec<f64> {
    let is_colored = |x: u32, y: u32| {
        let pixel = picture.get_pixel(x, y).0;
        i32::from(pixel[channel]) - i32::from(pixel[1]) > 90
    };
    // The legend is above.
    let height = |x: u32| (50..picture.height()).filter(|&y| is_colored(x, y)).count() as f64;
    let mut heights: Vec<f64> = (0..picture.width())
        .map(height)
        .skip_while(|&height| height == 0.0)
        .collect();
    while heights.pop_if(|height| *height == 0.0).is_some() {}
    heights
}

#[test]
fn a_histogram_has_the_bars_that_the_trace_gives() {
    let text = format!(
        "{CANVAS}time = {{ fps = 2, duration = 2 }}\nball = [{{ count = 400, radius = 4, speed = 100, color = 'transparent' }}]
        chart = [{{ kind = 'histogram', values = 'speed', bins = 8, range = [0, 200], top = 0.02, color = 'red', area = [0, 0, 600, 400] }}]"
    );
    let mut counts = [0.0; 8];
    for speed in last(&text).iter().map(speed).filter(|&speed| speed < 200.0) {
        counts[(speed / 25.0) as usize] += 1.0;
    }
    let columns = heights(&frames(&text)[3], 0);
    let bars: Vec<f64> = (0..8)
        .map(|bin| columns[(2 * bin + 1) * columns.len() / 16])
        .collect();
    let scale = bars.iter().sum::<f64>() / counts.iter().sum::<f64>();
    for (bar, count) in bars.iter().zip(counts) {
        assert_close(*bar, count * scale, 1.2);
    }
    // A bar that reaches the top of the plot holds 0.02 × 25 × 400 balls.
    assert!((280.0..380.0).contains(&(200.0 * scale)), "{scale}");
}

#[test]
fn areas_are_stacked_and_grow_with_time() {
    let text = format!(
        "{CANVAS}time = {{ fps = 10, duration = 4 }}
        chart = [{{ kind = 'area', values = ['time', '4 - time'], color = ['red', 'blue'], range = [0, 5], area = [0, 0, 600, 400] }}]"
    );
    let pictures = frames(&text);
    let [red, blue] = [0, 2].map(|channel| heights(&pictures[39], channel));
    let whole = blue[2];
    for share in [0.25, 0.5, 0.75] {
        let column = (share * red.len() as f64) as usize;
        assert_close(red[column] / whole, share * 3.9 / 4.0, 0.02);
        assert_close((red[column] + blue[column]) / whole, 1.0, 0.02);
    }
    assert_close(
        heights(&pictures[13], 2).len() as f64 / blue.len() as f64,
        1.0 / 3.0,
        0.01,
    );
}

#[test]
fn the_axes_fit_the_whole_clip_and_a_brief_peak_is_kept() {
    let text = format!(
        "{CANVAS}time.duration = 600\nchart = [{{ values = 'if(frame == 20011, 70, 1)', color = 'red', area = [0, 0, 600, 400] }}]"
    );
    let folder = Folder::with(&text);
    folder.ok("render a.toml -o early.png --frames 5");
    folder.ok("render a.toml -o late.png --frames last");
    let ticks = |name: &str| image::imageops::crop_imm(&folder.png(name), 0, 0, 25, 400).to_image();
    assert!(ticks("early.png") == ticks("late.png"));
    assert!(
        heights(&folder.png("late.png"), 0)
            .into_iter()
            .fold(0.0, f64::max)
            > 220.0
    );
}

#[test]
fn mistakes_say_what_to_fix() {
    let cases = [
        ("", "needs `values`"),
        ("values = 'time', bins = 3", "for a histogram"),
        ("values = 'time', range = [3, 3]", "is empty"),
        (
            "values = ['time', 'hits'], names = 'a'",
            "one name for each",
        ),
        ("values = 'time', area = [0, 0, 5, 5]", "size"),
    ];
    for (keys, wanted) in cases {
        Folder::with(&format!("chart = [{{ {keys} }}]"))
            .run("check a.toml")
            .expect(2, &[wanted]);
    }
}

#[test]
fn negative_areas_are_stacked_downward() {
    let text = format!(
        "{CANVAS}time.frames = 5\nchart = [{{ kind = 'area', values = ['100', '-50'], color = ['red', 'blue'], area = [0, 0, 600, 400] }}]"
    );
    let picture = &frames(&text)[4];
    assert_close(
        heights(picture, 2)[100] / heights(picture, 0)[100],
        0.5,
        0.02,
    );
}

#[test]
fn a_line_ends_where_it_leaves_the_range() {
    let columns = |top: f64| {
        let chart = format!(
            "chart = [{{ values = 'time', range = [0, {top}], color = 'red', area = [0, 0, 600, 400] }}]"
        );
        let picture = &frames(&format!(
            "{CANVAS}time = {{ fps = 1, duration = 5 }}\n{chart}"
        ))[4];
        (100..600u32)
            .rposition(|x| (0..400).any(|y| picture[(x, y)].0 == [255, 0, 0, 255]))
            .unwrap() as f64
    };
    assert!(columns(4.0) > 450.0 && columns(1.5) < 200.0);
}
