//! Wrapping, digits of one width, weights, fallback fonts and emoji.

use image::RgbaImage;

use crate::support::*;

const TEXT: &str = "canvas = { width = 300, height = 140 }\ntime.frames = 1\n[[text]]\ncolor = 'black'\nposition = [10, 30]\nalign = 'left'\n";
const INTER: &str = "/usr/share/fonts/truetype/inter-vf/Inter-roman.var.ttf";
const SYMBOLS: &str = "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf";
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
#[ignore = "needs the fonts Noto Color Emoji and DejaVu"]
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
    let late = |text: &str| written(&format!("font = ['{SYMBOLS}', '{EMOJI}']\ntext = '{text}'"));
    assert!(late("😀") == written(&format!("{font}text = '😀'")));
    assert!(late("😀\u{fe0e}") != late("😀"));
    let label = first_frame(&format!(
        "canvas.font = '{EMOJI}'\nball = [{{ radius = 50, label = '🍎' }}]"
    ));
    assert!(label.pixels().filter(is_red).count() > 400);
}

/// `wrapped` at `width` must look as `broken` does.
#[track_caller]
fn assert_wraps(keys: &str, wrapped: &str, width: u32, broken: &str) {
    let found = written(&format!(
        "{keys}\nsize = 20\ntext = '{wrapped}'\nwidth = {width}"
    ));
    assert!(
        found == written(&format!("{keys}\nsize = 20\ntext = \"{broken}\"")),
        "{broken}"
    );
}

#[test]
fn a_wrapped_line_keeps_the_direction_of_its_paragraph() {
    // The mark U+200F makes a line of its own run from right to left.
    assert_wraps(
        "",
        "مرحبا بالعالم carom جميل",
        150,
        "مرحبا بالعالم\\n\u{200f}carom جميل",
    );
}

#[test]
fn a_line_does_not_start_with_a_full_stop() {
    // The built-in font shows each of these as a box, and three boxes fit.
    assert_wraps("", "你好吗。再见", 40, "你好\\n吗。再\\n见");
}

#[test]
#[ignore = "needs the fonts of Noto"]
fn thai_wraps_between_words() {
    let font = "font = '/usr/share/fonts/truetype/noto/NotoSansThai-Regular.ttf'";
    assert_wraps(font, "ภาษาไทยสวยงาม", 105, "ภาษาไทย\\nสวยงาม");
}

#[test]
#[ignore = "needs the font FreeSerif, and HarfBuzz"]
fn hindi_after_a_latin_word_is_shaped_as_harfbuzz_shapes_it_alone() {
    const FONT: &str = "/usr/share/fonts/truetype/freefont/FreeSerif.ttf";
    let advance = |text: &str| {
        let mut shaper = Folder::new().program("hb-shape");
        shaper
            .current_dir(root())
            .args(["--font-size=4000", "-O", "json", FONT, text]);
        let glyphs: Vec<serde_json::Value> =
            serde_json::from_str(&Run::of(&mut shaper).out).unwrap();
        glyphs
            .iter()
            .map(|glyph| glyph["ax"].as_f64().unwrap())
            .sum::<f64>()
            / 100.0
    };
    let edge = |text: &str| {
        right_edge(&written(&format!(
            "font = '{FONT}'\nsize = 40\ntext = '{text}|'"
        )))
    };
    let width = f64::from(edge("IPL हिन्दी क्रिकेट") - edge(""));
    assert_close(width, advance("IPL ") + advance("हिन्दी क्रिकेट"), 1.5);
}
