//! Free-body diagrams and axes.

use image::RgbaImage;

use crate::support::*;

/// The least and the greatest x and y of the pixels that have just this colour.
fn extent(picture: &RgbaImage, rgb: u32) -> Option<[u32; 4]> {
    let found = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel.0 == (rgb << 8 | 255).to_be_bytes());
    found.map(|(x, y, _)| [x, x, y, y]).reduce(|a, b| {
        [
            a[0].min(b[0]),
            a[1].max(b[1]),
            a[2].min(b[2]),
            a[3].max(b[3]),
        ]
    })
}

const WEIGHT: u32 = 0xe5484d;
const NORMAL: u32 = 0x2f7de1;
const FRICTION: u32 = 0xe07800;

const CRATE: &str = "units.width = 6\nworld = { gravity = 10, friction = 0.5 }\ntime.duration = 1
    obstacle = [{ shape = 'rect', size = [6, 0.2], position = [3, 1.8] }]
    block = [{ name = 'a', size = 0.2, mass = 4, position = [3, 2], velocity = [3, 0] }]\n";

#[test]
fn each_arrow_is_as_long_as_its_force() {
    // 40 N are 1 m, or 100 px; by default they are 22% of the picture's height.
    for (keys, length) in [
        ("scale = 0.025", 100),
        ("thickness = 4", 88),
        ("space = 'picture', scale = 3", 120),
    ] {
        let all = frames(&format!(
            "{CRATE}draw = [{{ shape = 'forces', for = 'a', size = 0, {keys} }}]"
        ));
        // The last 4 px of an arrow's point cover no whole pixel.
        let reaches = |found: u32, expected: u32| {
            assert!(
                found.abs_diff(expected) <= 5,
                "{found} for {expected}, with {keys}"
            )
        };
        reaches(extent(&all[0], WEIGHT).unwrap()[3], 200 + length);
        reaches(extent(&all[0], NORMAL).unwrap()[2], 200 - length);
        reaches(extent(&all[0], FRICTION).unwrap()[0], 300 - length / 2);
        assert_eq!(extent(&all[49], FRICTION), None);
        reaches(extent(&all[49], WEIGHT).unwrap()[3], 200 + length);
    }
}

#[test]
fn a_label_names_its_force_and_gives_its_size() {
    let drawn = first_frame(&format!(
        "{CRATE}draw = [{{ shape = 'forces', for = 'a', size = 30 }}]"
    ));
    let written = first_frame("text = [{ text = 'weight 40.0 N', size = 30, color = '#e5484d' }]");
    let [found, expected] = [drawn, written]
        .map(|picture| extent(&picture, WEIGHT).map(|[left, right, ..]| [left, right]));
    assert_eq!(found, expected);
}

#[test]
fn a_fitted_diagram_is_the_same_in_a_shard() {
    let folder = Folder::with(&format!(
        "{CRATE}draw = [{{ shape = 'forces', for = 'a' }}, {{ shape = 'axes' }}]"
    ));
    assert_parts_equal_the_whole(&folder, "--scale 0.3", "20-24");
}

#[test]
fn ticks_are_at_round_values_and_stay_in_sight_at_any_zoom() {
    for (camera, axis_row, ticks) in [
        ("", 200, vec![100, 200, 400, 500]),
        // From x = 97 to 103, with the origin far to the left and below.
        (
            "camera = { position = [100.5, 50], zoom = 1 }",
            399,
            vec![50, 150, 250, 350, 450, 550],
        ),
        ("camera = { zoom = 0.001 }", 200, vec![100, 200, 400, 500]),
    ] {
        let picture = first_frame(&format!(
            "units = {{ width = 6, origin = 'center' }}\n{camera}\ndraw = [{{ shape = 'axes', color = 'black', thickness = 2 }}]"
        ));
        let is_dark = |x: u32, y: u32| picture.get_pixel(x, y).0[0] < 60;
        assert!((0..600).all(|x| is_dark(x, axis_row)), "{camera}");
        let found: Vec<u32> = (10..590)
            .filter(|&x| x != 300 && is_dark(x, axis_row - 3) && is_dark(x - 1, axis_row - 3))
            .collect();
        assert_eq!(found, ticks, "{camera}");
        // Numbers stand under the axis, or over it at the picture's edge, and are 10 px high at any zoom.
        let near_tick = |y: &u32| (ticks[1] - 20..ticks[1] + 20).any(|x| is_dark(x, *y));
        let rows = (0..400_u32).filter(|y| y.abs_diff(axis_row) > 7);
        assert_close(rows.filter(near_tick).count() as f64, 10.0, 1.0);
    }
}

#[test]
fn the_numbers_of_a_grid_keep_their_size_under_a_camera() {
    let ink_at = |zoom: f64| {
        let spacing = 1.0 / zoom;
        ink(&first_frame(&format!("units = {{ width = 6, origin = 'center' }}\ncamera.zoom = {zoom}
            draw = [{{ shape = 'grid', spacing = {spacing}, numbers = {spacing}, thickness = 0, color = 'black' }}]")))
    };
    assert!(ink_at(1.0) > 100.0);
    assert_close(ink_at(0.125), ink_at(1.0), 2.0);
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    for (keys, wanted) in [
        ("shape = 'forces'", "needs `for`"),
        ("shape = 'forces', for = 'peg'", "a table of bodies"),
        (
            "shape = 'axes', space = 'picture'",
            "axes measure the world",
        ),
        ("shape = 'axes', scale = 2", "`scale` does not apply"),
    ] {
        let text = format!(
            "obstacle = [{{ name = 'peg', shape = 'disc', radius = 9 }}]\ndraw = [{{ {keys} }}]"
        );
        Folder::with(&text).run("check a.toml").expect(2, &[wanted]);
    }
}

#[test]
fn a_zoom_shows_a_tiny_body_at_its_true_size_and_leaves_its_arrows_alone() {
    let ink_at = |zoom: f64, more: &str| {
        ink(&first_frame(&format!(
            "units = {{ width = 6, origin = 'center' }}\nworld.gravity = 1\ncamera.zoom = {zoom}
            ball = [{{ name = 'a', radius = '0.1 / {zoom}', position = [0, 0], color = 'black' }}]\n{more}"
        )))
    };
    for more in ["", "draw = [{ shape = 'forces', for = 'a', size = 0 }]"] {
        assert_close(ink_at(1000.0, more), ink_at(1.0, more), 3.0);
    }
}
