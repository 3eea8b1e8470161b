//! What rests on something stays in it, falls with it, and keeps its energy.

use crate::support::*;

#[test]
fn a_heap_stays_in_a_container_that_pulses_shrinks_or_turns() {
    let pulsing = motion_case("pulsing-ring");
    let hexagon = pulsing.replace("shape = \"ring\"", "shape = 'polygon'\nsides = 6");
    let turned = ["turn-on-hit", "turn-on-hit-friction"].map(motion_case);
    for text in [
        &[pulsing, hexagon, motion_case("ring-shrunk-by-rule")][..],
        &turned,
    ]
    .concat()
    {
        let all = states(&text);
        assert!(
            all.iter()
                .flat_map(|state| state.bodies())
                .all(|ball| distance(ball.position(), [300.0, 200.0]) < 180.0),
            "{text}"
        );
        assert!(events(&text, "exit").is_empty(), "{text}");
    }
    for state in states(&motion_case("pulsing-ring-block")) {
        assert!(distance(state.bodies()[0].position(), [200.0, 200.0]) < 177.0);
    }
}

#[test]
fn what_lay_on_a_shelf_falls_when_that_shrinks_moves_or_goes() {
    let text = motion_case("shelf-shrinks");
    for action in [
        "set = { \"size.x\" = 20 }",
        "set.x = -200\nover = 0.05",
        "remove = 'target'",
    ] {
        let all = states(&text.replace("set = { \"size.x\" = 20 }", action));
        assert_close(all[195].bodies()[0].position()[1], 175.0, 0.01);
        assert_close(all[349].bodies()[0].position()[1], 385.0, 0.01);
    }
}

#[test]
fn a_chain_that_touches_nothing_keeps_its_energy() {
    let text = motion_case("crate-on-chain");
    let rows = shown(&text, ["energy", "kinetic"]);
    let swing = rows.iter().map(|row| row[1]).fold(0.0, f64::max);
    assert!(
        rows.iter()
            .all(|row| (row[0] - rows[0][0]).abs() < 0.005 * swing)
    );
}

#[test]
fn a_chain_over_a_peg_is_atwoods_machine() {
    let heavy = &states(&motion_case("chain-over-peg"))[10];
    // The rest of the chain weighs 59 × 0.02, and hangs evenly.
    assert_close(
        heavy.bodies()[0].velocity()[1] / (0.2 * 981.0 / (5.0 + 59.0 * 0.02)),
        1.0,
        0.01,
    );
}

#[test]
fn the_step_shortens_by_itself_for_a_close_pass() {
    for name in ["comet", "comet-close"] {
        let rows = shown(&motion_case(name), ["energy", "comet.x"]);
        assert!(
            rows.iter()
                .all(|row| (row[0] / rows[0][0] - 1.0).abs() < 1e-3),
            "{name}"
        );
        assert_close(
            rows[2600..].iter().map(|row| row[1]).fold(0.0, f64::max),
            650.0,
            0.5,
        );
    }
}

#[test]
fn a_stiff_spring_keeps_its_phase() {
    for stiffness in [2000.0, 50_000.0, 1e6] {
        for body in ["block", "ball"] {
            let text = motion_case("stiff-spring")
                .replace("2000", &stiffness.to_string())
                .replace("block", body);
            let rest = 200.0 + 980.0 / stiffness;
            for state in states(&text) {
                assert_close(
                    state.bodies()[0].position()[1],
                    rest + (260.0 - rest) * (f64::sqrt(stiffness) * state.time()).cos(),
                    0.5,
                );
            }
        }
    }
}

#[test]
fn a_heap_is_as_high_under_rigid_as_under_grains() {
    let height = |solver: &str| {
        let text = format!(
            "time = {{ duration = 14, fps = 1 }}\ncanvas.width = 400\nworld = {{ solver = '{solver}', gravity = 980, friction = 0.8, restitution = 0.1 }}
            ball = [{{ count = 500, rate = 200, radius = {{ min = 4, max = 6 }}, position = [{{ min = 170, max = 230 }}, {{ min = 150, max = 190 }}] }}]"
        );
        let balls = last(&text);
        assert!(balls.iter().all(|ball| speed(ball) == 0.0), "{solver}");
        balls
            .iter()
            .map(|ball| 400.0 - ball.position()[1])
            .sum::<f64>()
    };
    assert_close(height("rigid") / height("grains"), 1.0, 0.05);
}

#[test]
fn auto_takes_the_quickest_solver_that_is_right() {
    for (name, solver) in [
        ("slow-big-heap", "grains"),
        ("slow-boulder", "rigid"),
        ("slow-chain", "rigid"),
        ("slow-slipping-heap", "rigid"),
        ("centred-break", "exact"),
    ] {
        let folder = Folder::with(&motion_case(name));
        folder
            .run("check a.toml --deny-warnings")
            .expect(0, &[&format!("solver: {solver}")]);
        assert_eq!(folder.ok("trace a.toml --frames last").err, "");
    }
    // The grain solver would be wrong for these.
    let heap = Folder::with(&motion_case("slow-big-heap"));
    for setting in ["world.restitution=0.9", "ball.0.radius={min=0.5,max=4}"] {
        heap.run(&format!("check a.toml --set {setting}"))
            .expect(0, &["solver: rigid"]);
    }
}
