//! Bodies that touch, stick, merge, swell and shatter.

use crate::support::*;

/// Momentum, mass, and the angular momentum about the corner of discs.
const TOTALS: [&str; 4] = [
    "momentum.x",
    "momentum.y",
    "sum(bodies, mass)",
    "sum(bodies, mass * (x * vy - y * vx + radius^2 / 2 * spin * pi / 180))",
];

const GLANCING: &str = "time = { fps = 10, frames = 11 }
    ball = [{ name = 'a', radius = 30, position = [150, 200], velocity = [200, 0], spin = 100 },
        { name = 'b', radius = 40, position = [300, 230], velocity = [-30, 10] }]\n";

#[track_caller]
fn assert_totals_kept<const N: usize>(text: &str, totals: [&str; N]) {
    let rows = shown(text, totals);
    for (first, last) in rows[0].into_iter().zip(rows[rows.len() - 1]) {
        assert_close(last / first, 1.0, 1e-5);
    }
}

#[test]
fn bodies_that_stick_keep_their_momenta() {
    let text = format!("{GLANCING}rule = [{{ with = 'body', stick = true }}]");
    assert_totals_kept(&text, TOTALS);
    let [apart, turning] = shown_last(&text, ["hypot(a.x - b.x, a.y - b.y)", "a.spin - b.spin"]);
    assert_close(apart, 70.0, 0.001);
    assert_close(turning, 0.0, 0.001);
}

#[test]
fn what_sticks_to_scenery_moves_with_it() {
    let text = "time = { fps = 10, frames = 11 }\nrule = [{ stick = true }]
        obstacle = [{ shape = 'disc', radius = 80, spin = 90 }]
        ball = [{ name = 'a', position = [100, 200], velocity = [200, 0] }, { name = 'b', position = [500, 50], velocity = [200, 0] }]";
    let [x, y, wall] = shown_last(text, ["a.x", "a.y", "b.x"]);
    let corner = 100.0 * 0.5f64.sqrt();
    assert!(distance([x, y], [300.0 - corner, 200.0 - corner]) < 0.01);
    assert_close(wall, 580.0, 0.001);
}

#[test]
fn bodies_that_merge_keep_their_momenta_and_their_area() {
    let text = format!("{GLANCING}rule = [{{ with = 'body', merge = true, color = 'red' }}]");
    assert_totals_kept(&text, TOTALS);
    assert_eq!(
        shown_last(&text, ["count.a", "count.b", "a.radius"]),
        [1.0, 0.0, 50.0]
    );
    assert_eq!(last_colors(&text), ["#ff0000"]);
}

#[test]
fn a_touch_fires_once_when_its_condition_comes_to_hold() {
    for text in under_each_solver(
        "time = { fps = 2, frames = 9 }\nworld.gravity = 980\nworld.restitution = 0\nball = [{ position = [300, 380] }]
        rule = [{ name = 'rest', on = 'touch', with = 'bottom', if = 'time % 2 > 0.75', color = 'red' }]",
    ) {
        let fired = shown(&text, ["fired.rest"]).concat();
        assert_eq!(fired, [0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0]);
    }
}

#[test]
fn merges_run_on_through_a_heap_until_no_equals_touch() {
    let text = "canvas = { width = 130, height = 600 }\ntime.duration = 8\nworld = { gravity = 980, restitution = 0.1 }
        ball = [{ name = 'a', count = 16, radius = 15, vars.level = 0 }]
        rule = [{ on = 'touch', with = 'body', if = 'level == other.level', merge = true, add.level = 1 }]";
    let [units, area, top] = shown_last(
        text,
        ["sum(a, 2^level)", "sum(a, radius^2)", "highest(a, level)"],
    );
    assert_eq!(units, 16.0);
    assert_close(area, 16.0 * 225.0, 1e-6);
    assert!(top >= 2.0);
}

#[test]
fn a_body_that_swells_pushes_its_neighbours_aside_but_not_a_wall() {
    let swelling = |radius: u32| {
        format!(
            "time = {{ fps = 4, frames = 13 }}\nworld = {{ restitution = 0, drag = 5 }}
            ball = [{{ name = 'a', position = [300, 200] }}, {{ name = 'b', count = 2, position = ['260 + 80 * i', 200] }}]
            rule = [{{ on = 'time', at = 0, target = 'a', set.radius = {radius}, over = 1 }}]"
        )
    };
    let rows = shown(&swelling(60), ["a.radius", "b[1].x"]);
    assert_close(rows[2][0], 40.0, 0.5);
    assert_eq!(rows[12][0], 60.0);
    assert!((379.8..400.0).contains(&rows[12][1]), "{}", rows[12][1]);
    let [wedged] = shown_last(&swelling(290), ["a.radius"]);
    assert!((199.0..202.5).contains(&wedged), "{wedged}");
}

const STAR: &str = "time = { fps = 100, frames = 3 }\n[[body]]\nname = 'whole'\nshape = 'star'\nradius = 120\nposition = [300, 200]
    velocity = [40, -30]\nspin = 50\ncolor = 'black'\n[[body]]\nname = 'shards'\ncount = 0
    [[rule]]\non = 'time'\nat = 0.01\nbody = 'whole'\nshatter = { count = 25, into = 'shards' }\n";

#[test]
fn shards_tile_the_whole_and_share_its_mass_and_motion() {
    assert_totals_kept(STAR, ["momentum.x", "momentum.y", "sum(bodies, mass)"]);
    let rows = shown(STAR, ["count.whole", "count.shards", "kinetic"]);
    assert!(rows[1][0] == 0.0 && rows[1][1] >= 25.0);
    assert_close(rows[1][2] / rows[0][2], 1.0, 1e-5);
    let unbroken = frames(&STAR.replace("at = 0.01", "at = 1"));
    let broken = frames(STAR);
    assert_close(ink(&broken[1]) / ink(&unbroken[1]), 1.0, 0.03);
    assert!(distance(centre_of_ink(&broken[1]), centre_of_ink(&unbroken[1])) < 0.5);
}

#[test]
fn the_shards_of_a_picture_are_smallest_at_the_hit_and_keep_their_piece_of_it() {
    let folder = Folder::with(
        "time = { fps = 10, frames = 3 }\nball = [{ radius = 2, mass = 1e-6, position = [180, 200], velocity = [100, 0] }]
        obstacle = [{ name = 'pane', shape = 'rect', size = 200, image = 'a.png' }]\nbody = [{ name = 'shards', count = 0 }]
        rule = [{ with = 'pane', target = 'other', shatter = { count = 40, into = 'shards' } }]",
    );
    let ramp = |x: u32, y: u32| image::Rgba([x as u8, y as u8, 0, 255]);
    image::RgbaImage::from_fn(200, 200, ramp)
        .save(folder.path("a.png"))
        .unwrap();
    let formulas = [
        "count.shards",
        "best(shards, -mass).x",
        "best(shards, mass).x",
    ];
    let cells = &shown_cells(&folder, &formulas)[2];
    let [count, smallest, largest] = [0, 1, 2].map(|column| cells[column].parse::<f64>().unwrap());
    assert!(
        count == 40.0 && smallest < 240.0 && largest > 280.0,
        "{cells:?}"
    );
    folder.ok("render a.toml -o out");
    let [whole, broken] =
        ["out/frame_00000.png", "out/frame_00002.png"].map(|name| folder.png(name));
    let is_kept = |&(x, y): &(u32, u32)| {
        (0..3).all(|channel| {
            whole.get_pixel(x, y)[channel].abs_diff(broken.get_pixel(x, y)[channel]) <= 3
        })
    };
    let pixels = (200..400).flat_map(|x| (100..300).map(move |y| (x, y)));
    // The rest lie on the cracks.
    assert!(pixels.filter(is_kept).count() > 34_000);
}

#[test]
fn a_rule_changes_a_bodys_material() {
    let text = "time = { fps = 10, frames = 21 }\nball = [{ name = 'a', position = [100, 200], velocity = [100, 0] }]
        rule = [{ on = 'time', at = 1, body = 'a', set.drag = 2 }]";
    assert_close(shown_last(text, ["a.vx"])[0], 100.0 * (-2f64).exp(), 1e-6);
}

#[test]
fn a_heavy_ball_ploughs_through_shards_and_none_is_pressed_into_the_floor() {
    let text = "canvas = { width = 1080, height = 1920 }\ntime.duration = 2.5\nworld = { gravity = 1300, friction = 0.5, restitution = 0.2 }
        obstacle = [{ name = 'pane', shape = 'rect', size = [780, 715], position = [540, 760] }]\nbody = [{ name = 'shards', count = 0 }]
        ball = [{ name = 'a', radius = 60, mass = 260, position = [140, 1850], velocity = [900, -2500] }]
        rule = [{ body = 'a', with = 'pane', target = 'other', shatter = { count = 110, into = 'shards' } },
            { body = 'a', with = 'pane', set = { vx = 'vx_before', vy = 'vy_before' } }]";
    let rows = shown(text, ["highest(shards, y)", "count.shards", "energy"]);
    assert!(rows.iter().all(|row| row[0] < 1920.0));
    let broken: Vec<_> = rows.iter().filter(|row| row[1] == 110.0).collect();
    assert!(broken.len() > 100 && broken.iter().all(|row| row[2] <= broken[0][2] + 1e3));
}

#[test]
fn shards_that_break_again_come_to_an_end() {
    let text = "time.duration = 2\nworld = { gravity = 980, restitution = 0.3 }\nball = [{ name = 'a', radius = 9, position = [300, 300] }]
        rule = [{ with = 'bottom', shatter = { into = 'a', count = 3 } }]";
    assert_totals_kept(text, ["sum(a, mass)"]);
    assert!((9.0..200.0).contains(&shown_last(text, ["count"])[0]));
}

#[test]
fn a_filled_stroke_breaks_as_a_plate_and_shards_keep_their_opacity() {
    for (keys, area) in [
        (
            "shape = 'ring', radius = 50",
            std::f64::consts::PI * 52.0 * 52.0,
        ),
        (
            "shape = 'polygon', points = [[100, 100], [200, 100], [200, 200], [100, 200]]",
            104.0 * 104.0,
        ),
    ] {
        let text = format!(
            "time.frames = 2\nobstacle = [{{ name = 'a', fill = 'black', opacity = 0.5, {keys} }}]\nbody = [{{ name = 'shards', count = 0 }}]
            rule = [{{ on = 'time', at = 0.01, target = 'a', shatter = {{ into = 'shards', count = 4 }} }}]"
        );
        assert_close(ink(&frames(&text)[1]) / area, 0.5, 0.01);
    }
}

#[test]
fn a_merge_takes_in_the_parts_of_the_younger() {
    let text = format!(
        "{GLANCING}block = [{{ owner = 'b', size = 20, position = [60, 0] }}]\nrule = [{{ body = 'a', with = 'b', merge = true }}]"
    );
    assert_eq!(shown_last(&text, ["count.b"]), [0.0]);
    assert_totals_kept(&text, ["momentum.x", "momentum.y"]);
}

#[test]
fn an_obstacle_leaves_no_shards_behind_a_wall() {
    let text = "time.duration = 1\nobstacle = [{ name = 'a', shape = 'rect', size = [2000, 100], position = [300, 400] }]
        body = [{ name = 'shards', count = 0 }]\nrule = [{ on = 'time', at = 0.1, target = 'a', shatter = { into = 'shards' } }]";
    let [mass, lowest] = shown_last(text, ["sum(shards, mass)", "highest(shards, y)"]);
    assert_close(mass * std::f64::consts::PI * 400.0, 600.0 * 50.0, 1.0);
    assert!(lowest < 400.0);
}
