//! Wrapping, digits of one width, weights, fallback fonts and emoji.

use image::RgbaImage;

use crate::support::*;

const TEXT: &str = "canvas = { width = 300, height = 140 }\ntime.frames = 1\n[[text]]\ncolor = 'black'\nposition = [10, 30]\nalign = 'left'\n";
const INTER: &str = "/usr/share/fonts/truetype/inter-vf/Inter-roman.var.ttf";
const EMOJI: &str = "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf";

fn written(keys: &str) -> RgbaImage {
    first_frame(&format!("{TEXT}{keys}"))
}

fn right_edge(picture: &RgbaImage) -> u32 {
    picture
        .enumerate_pixels()
        .filter(|(_, _, pixel)| pixel.0[1] < 128)
        .map(|(x, _, _)| x)
        .max()
        .unwrap()
}

#[test]
fn lines_wrap_between_words() {
    assert!(
        written("text = 'one two three four'\nwidth = 150")
            == written("text = \"one two\\nthree four\"")
    );
    assert!(right_edge(&written("text = 'incomprehensibilities'\nwidth = 150")) <= 160);
}

#[test]
#[ignore = "needs the font Inter"]
fn a_variable_font_takes_a_weight_and_digits_of_one_width() {
    let inter = |keys: &str| written(&format!("font = '{INTER}'\n{keys}"));
    let inks =
        [200, 400, 900].map(|weight| ink(&inter(&format!("text = 'Weight'\nweight = {weight}"))));
    assert!(
        inks[0] * 1.3 < inks[1] && inks[1] * 1.3 < inks[2],
        "{inks:?}"
    );
    let edges = |keys: &str| {
        ["1111", "4800"].map(|digits| right_edge(&inter(&format!("text = '{digits}|'\n{keys}"))))
    };
    assert!(edges("")[0] + 8 < edges("")[1]);
    assert_eq!(edges("tabular = true")[0], edges("tabular = true")[1]);
}

#[test]
#[ignore = "needs the font Noto Color Emoji"]
fn emoji_are_in_colour_and_letters_fall_back() {
    let font = format!("font = '{EMOJI}'\n");
    assert!(written(&format!("{font}text = 'Top 10'")) == written("text = 'Top 10'"));
    let is_red = |pixel: &&image::Rgba<u8>| pixel.0[0] > 200 && pixel.0[1] < 100;
    assert!(
        written(&format!("{font}text = 'a 🍎'\nsize = 40"))
            .pixels()
            .filter(is_red)
            .count()
            > 400
    );
    let label = first_frame(&format!(
        "canvas.font = '{EMOJI}'\nball = [{{ radius = 50, label = '🍎' }}]"
    ));
    assert!(label.pixels().filter(is_red).count() > 400);
}
