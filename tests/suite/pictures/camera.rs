//! `[camera]`.

use crate::support::*;

/// Something of each kind that lies in the world.
const STILL: &str = "time.frames = 1
ball = [{ position = [30, 30], radius = 14, glow = 8, label = 'A', outline = { width = 2 }, color = { gradient = ['red', 'blue'] } }]
block = [{ position = [90, 25], size = 20, angle = 20 }]
obstacle = [{ shape = 'ring', radius = 15, gap = 60, position = [40, 62], glow = 5 }]
draw = [{ shape = 'arrow', points = [[70, 70], [100, 50]], label = 'v' }, { shape = 'text', text = 'Hi', position = [65, 20] }]
[canvas]
width = 120
height = 80
";

#[test]
fn a_zoom_of_two_equals_a_scale_of_two() {
    let folder = Folder::with(STILL);
    folder.ok("render a.toml -o scaled.png --scale 2");
    // A camera that may move samples the edges of still obstacles as it does those of moving ones, less finely.
    for (camera, levels) in [
        ("size = [240, 160]", 0),
        ("size = [240, 160]\nzoom = '2 + 0 * time'", 2),
    ] {
        let zoomed = first_frame(&format!("{STILL}[camera]\n{camera}"));
        assert!(
            worst_difference(&zoomed, &folder.png("scaled.png")) <= levels,
            "{camera}"
        );
    }
}

#[test]
fn the_picture_is_a_window_on_the_world() {
    let window = first_frame(&format!(
        "{STILL}[camera]\nsize = [48, 40]\nzoom = 1\nposition = [88, 52]"
    ));
    let cut = image::imageops::crop_imm(&first_frame(STILL), 64, 32, 48, 40).to_image();
    assert!(ink(&cut) > 100.0);
    assert!(worst_difference(&window, &cut) <= 1);
}

/// Where a camera looks in each frame, from the place of a ball that rests at x = 500.
fn looks_at(fps: u32, camera: &str) -> Vec<f64> {
    let text = format!(
        "canvas = {{ width = 1000, height = 20 }}\ntime = {{ fps = {fps}, duration = 3 }}
        ball = [{{ position = [500, 10], radius = 6, color = 'black' }}]\n[camera]\nsize = [800, 20]\nzoom = 1\n{camera}"
    );
    frames(&text)
        .iter()
        .map(|picture| 900.0 - centre_of_ink(picture)[0])
        .collect()
}

#[test]
fn a_smooth_camera_is_critically_damped_at_any_frame_rate() {
    let camera = "position = ['if(time < 0.999, 400, 600)', 10]\nsmooth = 1";
    let fine = looks_at(20, camera);
    assert_close(fine[0], 400.0, 0.05);
    assert!(
        fine.windows(2)
            .all(|pair| pair[1] > pair[0] - 0.05 && pair[1] < 600.05)
    );
    assert!((590.0..591.0).contains(&fine[40]), "{}", fine[40]);
    // Halfway through, (1 + u) e^(−u) of the jump is left.
    assert_close(fine[30], 600.0 - 200.0 * 3.375 * (-2.375f64).exp(), 1.5);
    for (frame, found) in looks_at(4, camera).into_iter().enumerate() {
        assert_close(found, fine[5 * frame], 1e-9);
    }
}

#[test]
fn a_confined_camera_stops_at_the_edge_of_the_canvas() {
    let found = looks_at(1, "position = ['500 * time', 10]\nconfined = true");
    for (found, expected) in found.into_iter().zip([400.0, 500.0, 600.0]) {
        assert_close(found, expected, 0.05);
    }
}

#[test]
fn trails_stay_where_they_were_left() {
    let text = "canvas = { width = 400, height = 64, clear = 0.2, samples = 2 }\ntime = { fps = 10, frames = 21 }
        ball = [{ position = [20, 20], velocity = [100, 30], radius = 8, color = 'black' }]\n";
    let followed = frames(&format!(
        "{text}camera = {{ size = [300, 64], zoom = 1, position = ['bodies.x', 32] }}"
    ))
    .remove(20);
    let cut = image::imageops::crop_imm(&frames(text)[20], 70, 0, 300, 64).to_image();
    assert!(ink(&cut) > 600.0);
    assert!(worst_difference(&followed, &cut) <= 2);
}

#[test]
fn a_world_may_be_larger_than_any_picture() {
    let folder = Folder::with(
        "canvas = { width = 100, height = 900000 }\nball = [{}]\ncamera.size = [100, 100]",
    );
    folder.ok("render a.toml -o a.png --frames 3");
    assert_eq!(folder.png("a.png").dimensions(), (100, 100));
    folder
        .run("check a.toml --set camera.size=[100,90000]")
        .expect(2, &["16"]);
}

#[test]
fn a_moving_camera_refuses_trails_that_never_fade() {
    Folder::with("canvas.clear = 0\ncamera.zoom = '1 + time'\nball = [{}]")
        .run("check a.toml")
        .expect(2, &["track"]);
}

const BUSY_WORLD: &str = "canvas = { width = 160, height = 200, clear = 0.3, samples = 2 }
world.gravity = 200
ball = [{ name = 'balls', count = 5, radius = 9, speed = 150, glow = 5 }]
";

const DRESSING: &str = "draw = [
  { for = 'balls', shape = 'track', length = 1 },
  { for = 'balls', shape = 'disc', radius = 3, layer = 'trail', position = ['x + 12', 'y'] },
  { name = 'string', count = 0, shape = 'line', position = [0, 0], points = [['then.x', 'then.y'], ['x', 'y']], thickness = 1 },
]
rule = [{ draw = 'string', burst = { count = 9 } }, { after = 3, times = 2, pause = 0.3 }]
chart = [{ values = 'kinetic', area = [0, 0, 70, 60] }, { kind = 'histogram', values = 'speed', average = 0.5, area = [70, 0, 60, 60] }]
";

const FOLLOWING: &str = "camera = { size = [130, 120], position = ['balls.x', 'balls.y'], zoom = '1 + time / 4', smooth = 0.4 }\n";

#[test]
fn some_frames_or_a_shard_equal_those_of_a_full_render() {
    for camera in ["", FOLLOWING] {
        let time =
            "time = { fps = 20, duration = 4, start = 0.4, speed = { keys = [[1, 1], [2, 0.4]] } }";
        for text in under_each_solver(&format!("{BUSY_WORLD}{DRESSING}{camera}{time}")) {
            assert_parts_equal_the_whole(&Folder::with(&text), "", "70-72");
        }
    }
}

#[test]
fn nothing_that_is_only_seen_changes_the_motion() {
    for text in under_each_solver(BUSY_WORLD) {
        let hits = |more: &str| -> Vec<_> {
            let all = events(&format!("{text}{more}"), "hit");
            all.into_iter()
                .filter(|hit| hit.time < 4.0)
                .map(|hit| (hit.time, hit.id, hit.position))
                .collect()
        };
        let plain = hits("");
        assert!(plain.len() > 20);
        assert_eq!(
            hits(&format!(
                "{DRESSING}{FOLLOWING}time = {{ duration = 9, speed = 0.7 }}"
            )),
            plain
        );

        // `trace` keeps no drawings, so look at the pictures too.
        let unseen = "draw = [{ for = 'balls', shape = 'track', opacity = 0 }]\nrule = [{ burst.color = 'transparent' }]
            camera = { position = ['80 + 0 * time', 100], smooth = 1 }";
        assert!(
            worst_difference(
                &frames(&format!("{text}{unseen}"))[249],
                &frames(&text)[249]
            ) <= 3
        );
    }
}
