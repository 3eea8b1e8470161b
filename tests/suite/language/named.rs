//! Named formulas, joined texts, `smooth`, `when` and `slow`.

use crate::support::*;

#[test]
fn a_named_formula_is_worked_out_where_it_is_used() {
    let text = "time.duration = 1\nvars = { first = 'twice + 1', last = 3 }\nformulas = { twice = '2 * last', far = 'x + twice', leader = 'best(a, far)' }
        ball = [{ name = 'a', count = 2, position = ['100 * n', '100 * n'], velocity = [50, 0] }]";
    assert_eq!(
        shown_last(text, ["first", "sum(a, far)", "leader.i"]),
        [7.0, 410.0, 1.0]
    );
    let doubling: String = (0..15)
        .map(|level| format!("f{level} = 'f{0} + f{0} + f{0}'\n", level + 1))
        .collect();
    for (formulas, wanted) in [
        ("f0 = 'f1'\nf1 = 'f0'".to_owned(), "depends on itself"),
        ("f0 = '2 * nope'".to_owned(), "in `f0`: unknown name `nope`"),
        (doubling + "f15 = 'time'", "too many named formulas"),
    ] {
        Folder::with(&format!(
            "text = [{{ text = '{{f0}}' }}]\n[formulas]\n{formulas}"
        ))
        .run("check a.toml")
        .expect(2, &[wanted]);
    }
}

#[test]
fn texts_are_joined_kept_and_compared() {
    let folder = Folder::with(
        "time.duration = 1\nball = [{}]\nvars.log = \"''\"\nrule = [{ name = 'tick', on = 'time', at = 0.25, every = 0.5, set.log = \"log + text(time, '.1') + ';'\" }]",
    );
    let rows = shown_cells(&folder, &["log", "log == '0.' + '3;0.8;'", "when.tick"]);
    assert_eq!(
        [&rows[0][..], &rows[49][..]],
        [["", "0", "1e9"], ["0.3;0.8;", "1", "0.25"]]
    );
    let drawn = |text: &str| first_frame(&format!("text = [{{ text = \"{text}\" }}]"));
    assert!(
        drawn("{if(time < 1, 1 / 3, 'out'):.1} {pick(1, 5, 'b' + text(2))}") == drawn("0.3 b2")
    );
}

#[test]
fn a_smoothed_value_is_critically_damped_for_each_item() {
    let all = frames("time.duration = 1\nball = [{ name = 'a', count = 2, opacity = 0, vars.goal = '50 * n' }]\nrule = [{ on = 'time', at = 0.11, body = 'a', add.goal = '100 * n' }]
        draw = [{ for = 'a', shape = 'disc', radius = 5, color = 'black', position = ['smooth(goal, 0.5)', '100 * n'] }]");
    for (frame, elapsed) in [(5, 0.0), (10, 0.1), (30, 0.5)] {
        let reached = 1.0 - (1.0 + 9.5 * elapsed) * libm::exp(-9.5 * elapsed);
        assert_close(centre_of_ink(&all[frame])[0], 75.0 + 150.0 * reached, 0.1);
    }
    let text = "time.duration = 1\nball = [{ speed = 300, opacity = 'smooth(vx > 0, 0.3)' }]\ntext = [{ text = '{smooth(smooth(hits, 1), 0.2)}' }]";
    assert_parts_equal_the_whole(&Folder::with(text), "--scale 0.3", "30-45");
    Folder::with("ball = [{}]\nrule = [{ boost = 'smooth(1, 1)' }]")
        .run("check a.toml")
        .expect(2, &["`boost` cannot use `smooth`"]);
}

#[test]
fn slow_motion_eases_in_and_out_and_changes_no_motion() {
    let scene = |action: &str| {
        format!(
            "time.duration = 3\nball = [{{ name = 'a', position = [50, 50], velocity = [100, 0] }}]\nrule = [{{ on = 'time', at = 0.5, {action} }}]"
        )
    };
    let rows = shown(
        &scene("slow = { speed = 0.2, duration = 1 }"),
        ["time", "a.x"],
    );
    let speed = |frame: usize| 50.0 * (rows[frame + 1][0] - rows[frame][0]);
    for (frame, expected) in [(20, 1.0), (50, 0.2), (80, 1.0)] {
        assert_close(speed(frame), expected, 1e-9);
    }
    assert!((0..148).all(|frame| (speed(frame + 1) - speed(frame)).abs() < 0.13));
    // Each easing has the mean of the two speeds.
    assert_close(rows[100][0], 2.0 - 0.8 * 0.8, 1e-9);
    rows.iter()
        .for_each(|[time, x]| assert_close(*x, 50.0 + 100.0 * time, 1e-9));
    assert_parts_equal_the_whole(
        &Folder::with(&scene("slow = {}, burst = { lifetime = 2 }")),
        "--scale 0.3",
        "90-110",
    );
}

#[test]
fn sparks_keep_the_pace_of_the_world() {
    let scene = |speed: f64| {
        format!("time = {{ duration = 1, speed = {speed} }}\nrule = [{{ on = 'time', at = 0, burst = {{ size = 8 }}, draw = 'ring' }}]
        draw = [{{ name = 'ring', shape = 'ring', radius = '300 * age' }}]")
    };
    assert!(worst_difference(&frames(&scene(1.0))[10], &frames(&scene(0.25))[40]) <= 1);
}
