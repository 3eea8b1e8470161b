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
        ("values = 'time', sort = true", "for the bars of items"),
        ("values = 'time', kind = 'area', x = 'hits'", "for lines"),
        ("values = 'time', x_range = [0, 1]", "a chart with `x`"),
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

/// The pixels that have just this colour.
fn pixels_of(picture: &RgbaImage, color: [u8; 3]) -> Vec<[f64; 2]> {
    let matching = picture
        .enumerate_pixels()
        .filter(|pixel| pixel.2.0[..3] == color);
    matching.map(|(x, y, _)| [x.into(), y.into()]).collect()
}

/// The least and the greatest x, and then y.
fn bounds(pixels: &[[f64; 2]]) -> [[f64; 2]; 2] {
    [0, 1].map(|axis| {
        let along = || pixels.iter().map(|pixel| pixel[axis]);
        [
            along().fold(f64::MAX, f64::min),
            along().fold(f64::MIN, f64::max),
        ]
    })
}

#[test]
fn a_sine_against_a_cosine_is_an_ellipse_and_is_cut_at_its_range() {
    let traced = |keys: &str| {
        let text = format!(
            "{CANVAS}time.frames = 100\nchart = [{{ x = '3 * cos(frame * 4)', values = 'sin(frame * 4)', color = 'red', area = [0, 0, 600, 400], x_title = 'a', y_title = 'b', {keys} }}]"
        );
        pixels_of(frames(&text).last().unwrap(), [255, 0, 0])
    };
    let whole = traced("range = [-1, 1]");
    let [[left, right], [top, bottom]] = bounds(&whole);
    assert!(right - left > 400.0 && bottom - top > 250.0);
    for [x, y] in &whole {
        let radius = f64::hypot(
            2.0 * (x - left) / (right - left) - 1.0,
            2.0 * (y - top) / (bottom - top) - 1.0,
        );
        assert_close(radius, 1.0, 0.06);
    }
    // Of the right half alone, nothing runs down the axis.
    let half = traced("range = [-1, 1], x_range = [0, 3]");
    assert!(
        !half
            .iter()
            .any(|[x, y]| *x < 300.0 && (y - (top + bottom) / 2.0).abs() < 50.0)
    );
}

#[test]
fn a_curve_is_dashed_and_lies_where_the_same_values_would() {
    let picture = |keys: &str| {
        let text = format!(
            "{CANVAS}time = {{ fps = 5, frames = 21 }}\nchart = [{{ names = '', range = [0, 16], area = [0, 0, 600, 400], {keys} }}]"
        );
        frames(&text).pop().unwrap()
    };
    let line = pixels_of(&picture("values = 'time^2', color = 'red'"), [255, 0, 0]);
    let dashes = pixels_of(&picture("values = -1, curve = 'value^2'"), [40, 46, 58]);
    assert!(dashes.len() > 300);
    assert!(
        dashes
            .iter()
            .all(|&dash| line.iter().any(|&pixel| distance(dash, pixel) < 2.0))
    );
    let is_in_gap = |&&pixel: &&[f64; 2]| dashes.iter().all(|&dash| distance(dash, pixel) > 3.0);
    assert!(line.iter().filter(is_in_gap).count() > line.len() / 10);
}

#[test]
fn bars_are_as_high_as_the_present_values() {
    let text = format!(
        "{CANVAS}time.frames = 4\nchart = [{{ kind = 'bar', values = ['frame', '-1'], names = ['', ''], color = ['red', 'blue'], area = [0, 0, 600, 400] }}]"
    );
    for (frame, picture) in frames(&text).iter().enumerate().skip(1) {
        let [red, blue] =
            [[255, 0, 0], [0, 0, 255]].map(|color| bounds(&pixels_of(picture, color))[1]);
        assert_close((red[1] - red[0]) / (blue[1] - blue[0]), frame as f64, 0.1);
        assert_close(red[1], blue[0], 2.5);
    }
}

const RANKING: &str = "time.frames = 100\nchart = [{ kind = 'bar', for = 'a', values = 'if(i, time, 1)', sort = true, label = 'No. {n}', area = [0, 0, 600, 400] }]
    ball = [{ name = 'a', count = 2, opacity = 0, color = { each = ['red', 'blue'] } }]";

#[test]
fn ranked_bars_slide_past_each_other() {
    let pictures = frames(&format!("{CANVAS}{RANKING}"));
    let blue = |frame: usize| bounds(&pixels_of(&pictures[frame], [0, 0, 255]));
    let red = |frame: usize| bounds(&pixels_of(&pictures[frame], [255, 0, 0]));
    let length = |[[left, right], _]: [[f64; 2]; 2]| right - left;
    assert_close(length(blue(25)) / length(red(25)), 0.5, 0.02);
    assert!(blue(25)[1][0] > red(25)[1][1]);
    assert_eq!([blue(99)[1], red(99)[1]], [red(25)[1], blue(25)[1]]);
    assert!(blue(54)[1][0] > blue(99)[1][0] + 20.0 && blue(54)[1][0] < blue(25)[1][0] - 20.0);
    let folder = Folder::with(&format!("{CANVAS}{RANKING}"));
    assert_parts_equal_the_whole(&folder, "--scale 0.25", "53-55");
}

#[test]
fn a_histogram_is_not_flattened_by_its_opening_spike() {
    let text = format!(
        "{CANVAS}time.frames = 20\nball = [{{ count = 100, radius = 1, opacity = 0 }}]
        chart = [{{ kind = 'histogram', values = 'if(frame, i, 0)', bins = 10, range = [0, 100], color = 'red', area = [0, 0, 600, 400] }}]"
    );
    assert!(heights(&frames(&text)[19], 0)[5] > 250.0);
}

#[test]
fn the_bar_of_an_item_shows_its_own_energy() {
    let text = format!(
        "{CANVAS}time.frames = 1\nchart = [{{ kind = 'bar', for = 'a', values = 'kinetic', area = [0, 0, 600, 400] }}]
        ball = [{{ name = 'a', count = 2, opacity = 0, speed = '10 * n', color = {{ each = ['red', 'blue'] }} }}]"
    );
    let [red, blue] =
        [[255, 0, 0], [0, 0, 255]].map(|color| pixels_of(&first_frame(&text), color).len() as f64);
    assert_close(red / blue, 0.25, 0.01);
    Folder::with("chart = [{ values = 'time', curve = '2 * time' }]")
        .run("check a.toml")
        .expect(0, &["write `value`"]);
}
