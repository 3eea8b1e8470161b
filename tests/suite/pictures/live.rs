//! Looks that are worked out for each frame.

use crate::support::*;

const CANVAS: &str = "canvas = { width = 160, height = 100 }\ntime = { fps = 4, duration = 3 }\n";

#[test]
fn a_live_key_draws_as_the_plain_key_with_its_present_value() {
    let ball = "[[ball]]\nposition = [80, 50]\n";
    let rect = "[[obstacle]]\nshape = 'rect'\nsize = 50\n";
    let text = "[[text]]\ntext = 'Ab'\n";
    // At frame 4 the time is 1.
    let shared = [
        ("opacity = 'time / 2'", "opacity = 0.5"),
        ("opacity = 'time * 9'", "opacity = 1"),
        ("glow = { keys = [[0, 0], [2, 20]] }", "glow = 10"),
        ("color = 'hsl({time * 120} 100% 50%)'", "color = 'lime'"),
        (
            "color = \"{if(frame == 4, 'red', 'blue')}\"",
            "color = 'red'",
        ),
        (
            "color = { by = 'clip', map = ['red', 'lime', 'blue'], max = 2 }",
            "color = 'lime'",
        ),
        (
            "color = { keys = [[0, 'red'], [0.75, 'blue'], [2, 'red']], ease = 'step' }",
            "color = 'blue'",
        ),
        (
            "outline = { width = '3 * time', color = 'rgb({255 * time} 0 0)' }",
            "outline = { width = 3, color = 'red' }",
        ),
    ];
    let mut cases: Vec<_> = [ball, rect, text]
        .into_iter()
        .flat_map(|item| shared.map(|keys| (item, keys)))
        .collect();
    cases.extend([
        (ball, ("label = '{x + time}'", "label = '81'")),
        (rect, ("label = '{size.x}'", "label = '50'")),
        (text, ("position = ['60 * time', 50]\nsize = '30 * time'\nangle = { keys = [[0, 0], [3, 90]] }", "position = [60, 50]\nsize = 30\nangle = 30")),
    ]);
    for (item, (live, plain)) in cases {
        let picture = |keys: &str| frames(&format!("{CANVAS}{item}{keys}")).remove(4);
        assert!(picture(live) == picture(plain), "{item}{live}");
        assert!(
            plain == "opacity = 1" || picture(plain) != picture(""),
            "{item}{plain}"
        );
    }
}

#[test]
fn clocks_start_at_a_birth_a_hit_or_a_firing() {
    // It is born at 0.5 s and hits the wall at 1.5 s.
    for (clock, begins) in [("start", 0.0), ("birth", 0.5), ("hit", 1.5), ("go", 1.0)] {
        let text = format!("{CANVAS}rule = [{{ name = 'go', on = 'time', at = 1 }}]\n[[ball]]\nstart = 0.5\nposition = [100, 50]\nvelocity = [40, 0]
            color = 'black'\nopacity = {{ keys = [[0, 1], [2, 0]], clock = '{clock}' }}");
        for (frame, picture) in frames(&text).iter().enumerate().skip(2) {
            let expected = 1.0 - ((frame as f64 / 4.0 - begins) / 2.0).clamp(0.0, 1.0);
            assert_close(
                ink(picture) / (400.0 * std::f64::consts::PI),
                expected,
                0.01,
            );
        }
    }
}

#[test]
fn a_live_value_that_is_not_finite_hides_its_item_with_one_warning() {
    let text = format!("{CANVAS}[[ball]]\ncount = 2\nglow = '1 / (frame % 2)'");
    let run = Folder::with(&text).ok("render a.toml -o out");
    assert_eq!(run.err.matches("warning").count(), 1);
    assert_has(&run.err, "1 / (frame % 2)");
    let pictures = frames(&text);
    assert!(ink(&pictures[2]) == 0.0 && ink(&pictures[3]) > 0.0);
}

#[test]
fn some_frames_or_a_shard_equal_those_of_a_full_render() {
    for name in ["bricks", "closing-in", "sword-fight", "gates"] {
        let folder = Folder::with(&example(name));
        assert_parts_equal_the_whole(
            &folder,
            "--scale 0.25 --set time.duration=6 --set time.fps=20",
            "101-103",
        );
    }
}

#[test]
fn looped_steps_last_equally_long() {
    let folder = Folder::with(
        "time = { fps = 50, frames = 500 }\n[[ball]]\nname = 'a'
        color = { keys = [[0, 'red'], [0.1, 'blue'], [0.2, 'red']], ease = 'step', repeat = 'loop' }",
    );
    for (frame, cells) in shown_cells(&folder, &["a.color"]).iter().enumerate() {
        assert_eq!(cells[0], ["#ff0000", "#0000ff"][frame / 5 % 2], "{frame}");
    }
}

#[test]
fn a_printed_number_rounds_halves_as_round_does() {
    let written = |text: &str| first_frame(&format!("text = [{{ text = '{text}' }}]"));
    assert!(written("{2.5:.0} {1/8:.0%} {-0.5:.0} {0.125}") == written("3 13% -1 0.13"));
}
