//! What other programs make of the output.

use crate::support::*;

#[test]
fn an_apng_has_no_delay_that_browsers_stretch_and_keeps_its_length() {
    for fps in [90, 100, 240, 1000] {
        let folder = Folder::with(BUSY);
        let run = folder.ok(&format!(
            "render a.toml -o a.apng --set time.fps={fps} --set time.frames={fps}"
        ));
        assert_eq!(run.err.contains("drops"), fps > 90);
        let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read("a.apng")))
            .read_info()
            .unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let mut length = 0.0;
        while reader.next_frame(&mut pixels).is_ok() {
            let control = reader.info().frame_control.unwrap();
            let delay = f64::from(control.delay_num) / f64::from(control.delay_den);
            assert!(delay >= 0.011, "{delay} s at {fps} fps");
            length += delay;
        }
        assert_close(length, 1.0, 1e-3);
    }
}

const STB_PROGRAM: &str = r#"#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>
static unsigned char file[1 << 24];
int main(void) {
    int *delays, width, height, frames, channels, length = fread(file, 1, sizeof file, stdin);
    unsigned char *pixels = stbi_load_gif_from_memory(file, length, &delays, &width, &height, &frames, &channels, 4);
    return !pixels || !fwrite(pixels, 4 * width * height, frames, stdout);
}"#;

#[test]
#[ignore = "needs a C compiler and stb_image"]
fn stb_image_reads_a_gif_whose_table_fills() {
    let folder = Folder::with(
        "canvas = { width = 1200, height = 900 }\ntime.frames = 3
        ball = [{ count = 9000, radius = 3, speed = 200, color = ['red', 'navy'] }]",
    );
    folder.write("stb.c", STB_PROGRAM);
    Run::of(
        &mut folder
            .shell("cc stb.c -lm -o stb; carom render a.toml -o a.gif; ./stb < a.gif > a.rgba"),
    )
    .expect(0, &[]);
    let expected: Vec<u8> = Gif::decode(&folder.read("a.gif"))
        .frames
        .into_iter()
        .flat_map(|frame| frame.0.into_raw())
        .collect();
    assert!(folder.read("a.rgba") == expected);
}
