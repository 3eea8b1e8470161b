//! `math`, measured from its pixels against the rules of TeX.

use image::RgbaImage;

use crate::support::*;

fn typeset(math: &str) -> RgbaImage {
    first_frame(&format!(
        "vars = {{ low = -1234.5, who = \"'a_b}} 5% \\\\frac'\" }}\n[[text]]\nmath = '{math}'\nposition = [300, 200]\nsize = 100\ncolor = 'black'"
    ))
}

/// The stretches of rows that have ink, each as its top and its bottom.
fn bands(picture: &RgbaImage) -> Vec<[f64; 2]> {
    let has_ink = |&y: &u32| (0..picture.width()).any(|x| picture[(x, y)].0[0] < 128);
    let rows: Vec<u32> = (0..picture.height()).filter(has_ink).collect();
    let stretches = rows.chunk_by(|above, below| below - above == 1);
    stretches
        .map(|rows| [rows[0].into(), (rows[rows.len() - 1] + 1).into()])
        .collect()
}

#[test]
fn a_fraction_has_its_bar_on_the_axis_and_its_parts_where_tex_puts_them() {
    // In Computer Modern a capital is 0.683 em high, the axis is at 0.25, a bar is 0.04 thick, and in display style a
    // numerator is raised by 0.677 and a denominator lowered by 0.686.
    let [top, baseline] = bands(&typeset("E"))[0];
    assert_close(baseline - top, 68.3, 1.0);
    assert_close((top + baseline) / 2.0, 200.0, 1.0);
    let [numerator, bar, denominator] = bands(&typeset(r"\frac{E}{E}")).try_into().unwrap();
    assert_close(baseline - numerator[1], 67.7, 1.0);
    assert_close(baseline - (bar[0] + bar[1]) / 2.0, 25.0, 1.0);
    assert_close(bar[1] - bar[0], 4.0, 1.0);
    assert_close(denominator[1] - baseline, 68.6, 1.0);
}

#[test]
fn a_value_is_shown_as_it_is_and_never_read_as_latex() {
    for (with_value, written_out) in [
        (r"x = \val{low:,.1}", r"x = {-1{,}234.5}"),
        (r"\val{-6.674e-11:.2e}", r"\textstyle{-6.67}\times 10^{-11}"),
        (r"10^\val{6 + 6}", r"10^{12}"),
        (r"\text{at \val{low}}", r"\text{at }{-1234.50}"),
        (r"\val{who}", r"\text{a\_b\} 5\% \textbackslash{}frac}"),
    ] {
        let picture = typeset(with_value);
        assert!(ink(&picture) > 2000.0, "{with_value}");
        assert_eq!(
            worst_difference(&picture, &typeset(written_out)),
            0,
            "{with_value}"
        );
    }
}

#[test]
fn what_overlaps_leaves_no_hole() {
    let [plain, struck] = [r"\blacksquare", r"\cancel{\blacksquare}"].map(typeset);
    let is_dark = |picture: &RgbaImage| picture[(300, 200)].0[0] == 0;
    assert!(is_dark(&plain) && is_dark(&struck) && ink(&struck) > ink(&plain));
}

#[test]
fn letters_from_the_fallback_font_have_their_own_widths() {
    let [one, three] = [r"\text{Ш}", r"\text{ШШШ}"].map(|math| ink(&typeset(math)));
    assert_close(three / one, 3.0, 0.02);
}

#[test]
fn drawn_mathematics_follows_its_item() {
    let folder = Folder::with(
        "canvas = { width = 200, height = 120 }\ntime.frames = 36\nball = [{ name = 'a', count = 2, speed = 90, opacity = 0 }]
        draw = [{ for = 'a', shape = 'text', math = 'v_\\val{n} = \\sqrt{\\val{x:.0}}', color = 'black', glow = 4 }]",
    );
    assert_parts_equal_the_whole(&folder, "", "30-31");
    assert!(ink(&folder.png("all/frame_00000.png")) > 100.0);
}

#[test]
fn a_mistake_is_pointed_at() {
    let deep = format!("math = '{}x{}'", "{".repeat(500), "}".repeat(500));
    for (keys, message) in [
        (r"math = '\val{time} + \fract{1}{2}'", r"\fract"),
        (r"math = '\frac{1}{2'", "cannot typeset this"),
        (r"math = '\val{tme}'", "did you mean `time`"),
        (r"math = '\color{red}x'", "one colour"),
        (r"math = '\def\a{\a\a}\a'", "cannot typeset this"),
        (r#"math = "x \times y""#, "single quotes"),
        (&deep, "cannot typeset this"),
        ("math = 'x'\ntext = 'x'", "cannot both be given"),
    ] {
        Folder::with(&format!("[[text]]\n{keys}"))
            .run("check a.toml")
            .expect(2, &[message, "a.toml:2"]);
    }
}
