//! A canvas that wraps.

use crate::support::*;

const SIZE: [f64; 2] = [300.0, 200.0];
const BOX: &str = "canvas = { width = 300, height = 200 }\nwalls.wrap = true\n";

/// By the shortest way round.
fn apart(a: [f64; 2], b: [f64; 2]) -> f64 {
    let [x, y] = [0, 1].map(|axis| {
        let along = (a[axis] - b[axis]).rem_euclid(SIZE[axis]);
        along.min(SIZE[axis] - along)
    });
    libm::hypot(x, y)
}

#[test]
fn a_body_comes_in_at_the_other_side_and_its_travel_goes_on() {
    let text = format!(
        "{BOX}time = {{ fps = 1, frames = 4 }}\nball = [{{ name = 'a', radius = 5, position = [250, 20], velocity = [140, -90] }}]"
    );
    for text in under_exact_and_rigid(&text) {
        assert_eq!(
            shown_last(&text, ["a.x", "a.y", "a.travel.x", "a.travel.y", "hits"]),
            [70.0, 150.0, 420.0, -270.0, 0.0]
        );
        assert_eq!(last(&text)[0].position(), [70.0, 150.0]);
        let across = text.replace("wrap = true", "wrap = 'X'");
        assert_eq!(
            shown_last(&across, ["a.x", "hits", "count"]),
            [70.0, 2.0, 1.0]
        );
    }
}

/// Everything is moved by `shift`, which changes nothing in a box without walls. So all that happens across a seam must be as
/// it is in the middle.
#[test]
fn no_place_is_special() {
    let scenes = [
        "ball = [{ name = 'a', count = 2, radius = 12, position = ['X - 40 + 80 * i', 'Y + 9 * i'], velocity = ['100 - 170 * i', 5] }]",
        "ball = [{ name = 'a', count = 30, radius = '5 + i % 3', layout = 'grid', spacing = 22, position = ['X - 55', 'Y - 44'], speed = 60 }]",
        "ball = [{ name = 'a', count = 14, radius = 'if(i == 0, 40, 3)', position = ['X + 60 * cos(i * 27) * min(i, 1)', 'Y + 60 * sin(i * 27) * min(i, 1)'], speed = 150 }]",
        "ball = [{ name = 'a', radius = 8, position = ['X - 50', 'Y - 12'], velocity = [400, 31] }]\nobstacle = [{ shape = 'disc', radius = 25, position = ['X', 'Y'] }, { shape = 'line', position = ['X', 'Y + 60'], points = [[-30, 0], [30, 0]], spin = 50 }]",
        "world = { gravity = 300, friction = 0.4, restitution = 0.2 }\nblock = [{ name = 'a', count = 2, size = 24, position = ['X - 10', 'Y - 25 * i'], velocity = [60, 0] }]\nobstacle = [{ shape = 'rect', size = [120, 10], position = ['X', 'Y + 17'] }]",
        "body = [{ name = 'a', shape = 'star', count = 2, position = ['X - 40 + 80 * i', 'Y + 5 * i'], velocity = ['100 - 170 * i', 5], spin = 40 }]",
        "world.collisions = 'pass'\nball = [{ name = 'a', count = 9, radius = 3, layout = 'grid', spacing = 25, position = ['X - 25', 'Y - 25'], speed = 30 }]\nforce = [{ pair = '9000 / (distance + 10)', range = 60 }, { attraction = 3e4, softening = 10 }, { pair = '-0.3' }]",
        "ball = [{ name = 'a', count = 2, radius = 9, position = ['X - 30 + 60 * i', 'Y + 7 * i'], velocity = ['100 - 170 * i', 5] }]\nrule = [{ with = 'body', stick = true }]",
        "ball = [{ name = 'a', count = 2, radius = 9, position = ['X - 30 + 60 * i', 'Y + 7 * i'], velocity = ['100 - 170 * i', 5] }]\nrule = [{ with = 'body', merge = true }]",
        "ball = [{ name = 'a', count = 2, radius = 9, position = ['X - 30 + 60 * i', 'Y + 7 * i'], velocity = ['100 - 170 * i', 5] }]\nrule = [{ with = 'body', grow = 6, add.y = '3 * contact.nx' }]",
        "ball = [{ name = 'a', count = 2, radius = 6, position = ['X - 20 + 40 * i', 'Y'], velocity = [90, '50 * i'] }, { radius = 9, position = ['X + 60', 'Y + 20'] }]\nlink = [{ chain = 'a' }]",
        "ball = [{ name = 'a', radius = 6, position = ['X - 40', 'Y'], velocity = [200, 0], collisions = 'pass' }, { radius = 9, position = ['X', 'Y + 4'] }]\nobstacle = [{ name = 'o', shape = 'ring', radius = 20, position = ['X + 5', 'Y'], collisions = 'pass' }]\nrule = [{ add.vy = 3 }, { on = 'exit', with = 'o', add.vx = -9 }]",
    ];
    let formulas = [
        "sum(a, travel.x * n)",
        "sum(a, travel.y * n)",
        "sum(a, angle)",
        "sum(a, radius)",
        "hits",
        "potential - sum(bodies, -mass * gravity.y * travel.y)",
    ];
    for scene in scenes {
        let needs_rigid = ["block", "body = [", "stick", "merge"]
            .iter()
            .any(|word| scene.contains(word));
        for solver in ["auto", "rigid"]
            .iter()
            .take(if needs_rigid { 1 } else { 2 })
        {
            let at = |[x, y]: [u32; 2]| {
                let scene = scene
                    .replace('X', &x.to_string())
                    .replace('Y', &y.to_string());
                let solver = if scene.contains("world = ") {
                    String::new()
                } else {
                    format!("world.solver = '{solver}'\n")
                };
                let text = format!("{BOX}time = {{ fps = 10, duration = 1.2 }}\n{solver}{scene}");
                (shown_last(&text, formulas), text)
            };
            let (expected, _) = at([150, 100]);
            assert!(
                expected[4] > 0.0 || scene.contains("force") || scene.contains("block"),
                "{scene}"
            );
            for place in [[0, 100], [299, 197], [150, 3]] {
                let (found, text) = at(place);
                // The potential of gravity counts from the corner.
                let count = if scene.contains("gravity") { 5 } else { 6 };
                for (found, expected) in found.iter().zip(expected).take(count) {
                    assert!(
                        (found - expected).abs() < 1e-3,
                        "{found} for {expected} in\n{text}"
                    );
                }
            }
        }
    }
}

#[test]
fn no_two_balls_overlap_however_many_laps_they_go() {
    for seed in 0..24 {
        let random = &mut Random(seed);
        let (count, large) = (random.pick(&[2, 7, 13, 40, 150]), random.pick(&[4, 20, 48]));
        let gravity = random.pick(&[0, 0, 300]);
        let text = format!("seed = {seed}\n{BOX}world.gravity = {gravity}\ntime = {{ fps = 40, duration = 2 }}
            ball = [{{ radius = {large}, speed = 700 }}, {{ count = {count}, radius = {{ min = 2, max = 7 }}, speed = 900 }}]
            obstacle = [{{ shape = 'disc', radius = 15, position = [295, 4] }}]");
        for text in under_exact_and_rigid(&text) {
            let mut energies = Vec::new();
            for state in states(&text) {
                let bodies = state.bodies();
                for (index, body) in bodies.iter().enumerate() {
                    assert!(
                        apart(body.position(), [295.0, 4.0]) > body.radius() + 15.0 - 1e-4,
                        "{text}"
                    );
                    for other in &bodies[..index] {
                        assert!(
                            apart(body.position(), other.position())
                                > body.radius() + other.radius() - 1e-4,
                            "{text}"
                        );
                    }
                }
                energies.push(energy(bodies, 0.0, 0.0));
            }
            if gravity == 0 {
                assert_close(energies[79] / energies[0], 1.0, 1e-6);
            }
        }
    }
}

#[test]
fn hard_discs_keep_their_momentum_and_collide_at_enskogs_rate() {
    let text = "canvas = { width = 500, height = 500 }\nunits.width = 10\nwalls.wrap = true\ntime = { fps = 1, frames = 22 }
        ball = [{ count = 400, radius = 0.1, speed = 3 }]";
    let rows = shown(text, ["momentum.x", "momentum.y", "kinetic", "hits"]);
    assert_close(rows[21][0], rows[0][0], 1e-9);
    assert_close(rows[21][1], rows[0][1], 1e-9);
    // Each disc meets 2 n σ g √(π kT / m) others in a second, where Henderson's g = (1 − 7η/16) / (1 − η)².
    let packing = 4.0 * std::f64::consts::PI * 0.01;
    let contact = (1.0 - 7.0 * packing / 16.0) / ((1.0 - packing) * (1.0 - packing));
    let rate = 2.0 * 4.0 * 0.2 * contact * (std::f64::consts::PI * rows[0][2] / 400.0).sqrt();
    assert_close(
        (rows[21][3] - rows[1][3]) / 20.0 / (200.0 * rate),
        1.0,
        0.04,
    );
}

#[test]
fn four_hundred_lennard_jones_particles_keep_their_energy() {
    let text = "canvas = { width = 480, height = 416 }\nunits.width = 24\nwalls.wrap = true\nworld.collisions = 'pass'\ntime = { fps = 2, frames = 21 }
        ball = [{ count = 400, radius = 0.5, layout = 'hex', spacing = [1.2, 1.04], speed = 2.2 }]
        force = [{ pair = '24 * (2 / distance^13 - 1 / distance^7)', range = 2.5 }]";
    let rows = shown(text, ["energy", "kinetic", "highest(bodies, travel)"]);
    for row in &rows {
        assert_close(row[0], rows[0][0], 0.001 * rows[0][1]);
    }
    assert!(rows[20][2] > 1.0);
}

#[test]
fn a_tree_of_many_bodies_pulls_by_the_shortest_way() {
    let text = format!(
        "{BOX}time.frames = 1\nworld = {{ collisions = 'pass', mass = 'equal' }}\nball = [{{ name = 'a', count = 1500, radius = 0.1 }}]\nforce = [{{ attraction = 1, softening = 5 }}]"
    );
    let bodies = last(&text);
    let found = shown_last(
        &text,
        [
            "a[0].ax", "a[1].ax", "a[2].ax", "a[3].ax", "a[4].ax", "a[5].ax",
        ],
    );
    let (mut error, mut size) = (0.0, 0.0);
    for (body, found) in bodies.iter().zip(found) {
        let pull = |other: &carom::Body| {
            let across =
                (other.position()[0] - body.position()[0] + 150.0).rem_euclid(300.0) - 150.0;
            across
                / libm::pow(
                    libm::hypot(apart(other.position(), body.position()), 5.0),
                    3.0,
                )
        };
        let expected: f64 = bodies.iter().map(pull).sum();
        error += (found - expected) * (found - expected);
        size += expected * expected;
    }
    assert!((error / size).sqrt() < 0.02, "{error} of {size}");
}

#[test]
fn what_lies_on_a_seam_is_drawn_on_both_sides() {
    let at = |x: u32, y: u32| {
        let text = format!("canvas = {{ width = 300, height = 200, clear = 0.3, samples = 4 }}\nwalls.wrap = true\ntime.frames = 12
            ball = [{{ name = 'a', count = 2, radius = 12, position = ['{x} - 90 + 50 * i', {y}], velocity = [400, 30], color = 'black', label = 'a' }}]
            link = [{{ chain = 'a' }}]\ndraw = [{{ for = 'a', shape = 'track', color = 'red' }}]
            obstacle = [{{ shape = 'rect', size = 30, position = [{x}, '{y} + 50'] }}]");
        frames(&text).pop().unwrap()
    };
    let middle = at(150, 100);
    let on_seams = at(300, 197);
    let moved = image::RgbaImage::from_fn(300, 200, |x, y| {
        *middle.get_pixel((x + 150) % 300, (y + 103) % 200)
    });
    let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| {
        a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 24)
    };
    assert!(ink(&middle) > 1500.0);
    assert!(
        on_seams
            .pixels()
            .zip(moved.pixels())
            .filter(differs)
            .count()
            < 12
    );
}

#[test]
fn what_cannot_wrap_is_refused() {
    for (keys, code, wanted) in [
        (
            "ball = [{ radius = 51 }]",
            2,
            "it may reach 50 px from its centre",
        ),
        (
            "ball = [{}]\nworld.solver = 'grains'",
            2,
            "`wrap` does not work with",
        ),
        (
            "obstacle = [{ shape = 'rect', size = [2000, 5] }]",
            2,
            "too far off a canvas that wraps",
        ),
        ("ball = [{}]\nwalls.left.open = true", 0, "that edge wraps"),
        (
            "ball = [{}]\nrule = [{ on = 'exit', remove = 'body' }]",
            0,
            "can never fire",
        ),
    ] {
        Folder::with(&format!("{BOX}{keys}"))
            .run("check a.toml")
            .expect(code, &[wanted]);
    }
    let growing =
        format!("{BOX}ball = [{{ name = 'a' }}]\nrule = [{{ on = 'age', every = 0.1, grow = 5 }}]");
    assert_eq!(shown_last(&growing, ["a.radius"]), [50.0]);
}
