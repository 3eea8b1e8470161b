//! Recordings and pictures as other software writes them.

use image::{ImageEncoder, Rgb, RgbImage};
use moxcms::ColorProfile;

use crate::support::*;

const PLAYING: &str = "time.duration = 0.3\nball = [{ position = [570, 200], velocity = [300, 0] }]\nrule = [{ play = 'in.wav' }]";
/// One ball on each pixel of an 8 × 8 picture.
const PAINTED: &str = "canvas = { width = 80, height = 80 }\ntime.frames = 1
    ball = [{ count = 64, radius = 4, layout = 'grid', spacing = 10, color.image = 'in.pic' }]";

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [
        name,
        &(body.len() as u32).to_le_bytes(),
        body,
        &[0][..body.len() % 2],
    ]
    .concat()
}

/// The format chunk's first 16 bytes, for mono at 48 kHz.
fn format(tag: u16, bytes: u16, bits: u16) -> Vec<u8> {
    let words = [
        tag,
        1,
        48_000,
        0,
        (48_000 * u32::from(bytes)) as u16,
        ((48_000 * u32::from(bytes)) >> 16) as u16,
        bytes,
        bits,
    ];
    words.map(u16::to_le_bytes).concat()
}

/// The format chunk of WAVE_FORMAT_EXTENSIBLE, for integers.
fn extensible(bytes: u16, valid_bits: u8) -> Vec<u8> {
    let pcm = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    [
        &format(0xfffe, bytes, 8 * bytes),
        &[22, 0, valid_bits, 0, 4, 0, 0, 0][..],
        pcm,
    ]
    .concat()
}

fn wav(format: &[u8], extra: &[u8], encode: impl Fn(i16) -> Vec<u8>) -> Vec<u8> {
    let data: Vec<u8> = (0..4800)
        .map(|index| (9000.0 * (f64::from(index) / 9.0).sin()) as i16)
        .flat_map(encode)
        .collect();
    chunk(
        b"RIFF",
        &[
            b"WAVE",
            &chunk(b"fmt ", format)[..],
            extra,
            &chunk(b"data", &data),
        ]
        .concat(),
    )
}

fn plain_wav() -> Vec<u8> {
    wav(&format(1, 2, 16), &[], |sample| sample.to_le_bytes().into())
}

fn soundtrack(recording: &[u8]) -> Vec<u8> {
    let folder = Folder::with(PLAYING);
    folder.write("in.wav", recording);
    folder.ok("render a.toml -o out.wav");
    folder.read("out.wav")
}

#[test]
fn a_recording_sounds_the_same_in_every_kind_of_wav() {
    let short = |sample: i16| sample.to_le_bytes().to_vec();
    let padded = |zeros: usize| move |sample: i16| [vec![0; zeros], short(sample)].concat();
    let mut piped = plain_wav();
    piped[4..8].fill(0xff);
    piped[40..44].fill(0xff);
    let mut misstated = plain_wav();
    misstated[4..8].copy_from_slice(&100_u32.to_le_bytes());
    let expected = soundtrack(&plain_wav());
    assert!(expected[44..].iter().any(|&byte| byte != 0));
    for (kind, recording) in [
        (
            "a chunk of odd length",
            wav(&format(1, 2, 16), &chunk(b"bext", &[7; 603]), short),
        ),
        ("piped", piped),
        ("a wrong length in the header", misstated),
        (
            "24 bits at the bottom of 32",
            wav(&format(1, 4, 24), &[], |sample| {
                (i32::from(sample) << 8 & 0xff_ffff).to_le_bytes().into()
            }),
        ),
        (
            "18 bytes of format",
            wav(&[format(1, 2, 16), vec![0, 0]].concat(), &[], short),
        ),
        ("40 bytes of format", wav(&extensible(2, 16), &[], short)),
        ("20 bits in 24", wav(&extensible(3, 20), &[], padded(1))),
        ("24 bits in 32", wav(&extensible(4, 24), &[], padded(2))),
        (
            "64-bit float",
            wav(&format(3, 8, 64), &[], |sample| {
                (f64::from(sample) / 32768.0).to_le_bytes().into()
            }),
        ),
    ] {
        assert!(soundtrack(&recording) == expected, "{kind}");
    }
}

#[test]
#[ignore = "needs ffmpeg and sox"]
fn what_ffmpeg_and_sox_write_plays_or_is_named() {
    let folder = Folder::with(PLAYING);
    folder.write("plain.wav", plain_wav());
    let convert = |command: &str| {
        Run::of(&mut folder.shell(&format!("{command} | cat > in.wav"))).expect(0, &[])
    };
    let ffmpeg = |options: &str| format!("ffmpeg -v error -i plain.wav {options} -");
    for command in [
        ffmpeg("-f wav"),
        ffmpeg("-c:a pcm_s24le -f wav"),
        ffmpeg("-c:a pcm_f64le -f wav"),
        "sox plain.wav -t raw - | sox -t raw -r 48000 -e signed -b 16 - -t wav -".to_owned(),
    ] {
        convert(&command);
        assert!(
            soundtrack(&folder.read("in.wav")) == soundtrack(&plain_wav()),
            "{command}"
        );
    }
    for (command, kind) in [
        (ffmpeg("-rf64 always -f wav"), "RF64"),
        ("sox plain.wav -B -t wav -".to_owned(), "big-endian"),
    ] {
        convert(&command);
        folder
            .run("check a.toml")
            .expect(2, &[kind, "ffmpeg -i in.wav"]);
    }
}

#[test]
fn a_silent_recording_is_warned_of() {
    let folder = Folder::with(PLAYING);
    folder.write("in.wav", wav(&format(1, 2, 16), &[], |_| vec![0, 0]));
    folder.run("check a.toml").expect(0, &["is silent"]);
}

#[test]
fn a_file_of_another_kind_is_named_and_not_called_damaged() {
    for (text, name, bytes, kind) in [
        (
            PLAYING,
            "in.wav",
            &b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x04\0\xff\x2f\0"[..],
            "MIDI",
        ),
        (PAINTED, "in.pic", b"GIF89a\x01\0\x01\0\0\0\0;", "GIF"),
        (PAINTED, "in.pic", dejavu::sans::regular(), "TrueType"),
    ] {
        let folder = Folder::with(text);
        folder.write(name, bytes);
        assert!(
            !folder
                .run("check a.toml")
                .expect(2, &[kind])
                .err
                .contains("damaged")
        );
    }
}

fn swatches() -> RgbImage {
    RgbImage::from_fn(8, 8, |x, y| {
        Rgb([x % 4, y % 4, x / 4 + y / 4 * 2].map(|step| [10, 90, 170, 250][step as usize]))
    })
}

fn encoded(is_jpeg: bool, profile: Option<ColorProfile>) -> Vec<u8> {
    fn write(mut encoder: impl ImageEncoder, profile: Option<ColorProfile>) {
        if let Some(profile) = profile {
            encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
        }
        swatches().write_with_encoder(encoder).unwrap();
    }
    let mut bytes = Vec::new();
    if is_jpeg {
        write(
            image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 100),
            profile,
        );
    } else {
        write(image::codecs::png::PngEncoder::new(&mut bytes), profile);
    }
    bytes
}

/// The red, green and blue that each ball takes from a picture.
fn levels(picture: &[u8]) -> Vec<u8> {
    let folder = Folder::with(PAINTED);
    folder.write("in.pic", picture);
    folder.ok("render a.toml -o a.png");
    let frame = folder.png("a.png");
    (0..64)
        .flat_map(|ball| frame[(5 + ball % 8 * 10, 5 + ball / 8 * 10)].0[..3].to_vec())
        .collect()
}

#[test]
fn a_video_after_the_end_of_a_jpeg_is_left_alone() {
    let photo = encoded(true, None);
    let video = b"\0\0\0\x18ftypmp42\xff\xd9\xff\xda\0\x08 and more";
    assert_eq!(levels(&[&photo[..], video].concat()), levels(&photo));
    let folder = Folder::with(PAINTED);
    folder.write("in.pic", &photo[..photo.len() - 60]);
    folder.run("check a.toml").expect(0, &["cut short"]);
    assert_eq!(levels(&photo[..photo.len() - 2]), levels(&photo));
}

#[test]
fn an_srgb_picture_keeps_its_pixels_and_a_wider_one_does_not() {
    for is_jpeg in [false, true] {
        let plain = levels(&encoded(is_jpeg, None));
        assert_eq!(
            levels(&encoded(is_jpeg, Some(ColorProfile::new_srgb()))),
            plain
        );
        assert_ne!(
            levels(&encoded(is_jpeg, Some(ColorProfile::new_display_p3()))),
            plain
        );
    }
}

#[test]
#[ignore = "needs Python with Pillow"]
fn wide_colours_are_converted_as_littlecms_does() {
    const CONVERT: &str = "import io; from PIL import Image, ImageCms as cms
picture = Image.open('wide.png'); profile = io.BytesIO(picture.info['icc_profile'])
cms.profileToProfile(picture, profile, cms.createProfile('sRGB')).save('srgb.png', icc_profile=None)";
    for profile in [
        ColorProfile::new_display_p3(),
        ColorProfile::new_adobe_rgb(),
    ] {
        let folder = Folder::new();
        folder.write("wide.png", encoded(false, Some(profile)));
        Run::of(folder.program("python3").args(["-c", CONVERT])).expect(0, &[]);
        let expected = levels(&folder.read("srgb.png"));
        for (found, expected) in levels(&folder.read("wide.png")).into_iter().zip(expected) {
            assert_close(found.into(), expected.into(), 2.0);
        }
    }
}

#[test]
#[ignore = "needs Python with Pillow, and the profiles of Ghostscript"]
fn inks_and_lookup_tables_are_converted_as_littlecms_does() {
    const CONVERT: &str = "import random, sys; from PIL import Image, ImageCms as cms
path, mode, kind = sys.argv[1:]; random.seed(1)
picture = Image.frombytes(mode, (8, 8), bytes(random.choice([0, 255, random.randrange(256)]) for _ in range(64 * len(mode))))
picture.resize((64, 64), Image.NEAREST).save('in.pic', kind, quality=100, icc_profile=open(path, 'rb').read())
picture = Image.open('in.pic'); UNOPTIMISED = 0x100
cms.profileToProfile(picture, path, cms.createProfile('sRGB'), outputMode='RGB', flags=UNOPTIMISED).save('srgb.png', icc_profile=None)";
    for (profile, mode, kind) in [
        ("ghostscript/default_cmyk.icc", "CMYK", "JPEG"),
        ("ghostscript/ps_cmyk.icc", "CMYK", "JPEG"),
        ("ghostscript/ps_rgb.icc", "RGB", "PNG"),
        ("ghostscript/esrgb.icc", "RGB", "PNG"),
    ] {
        let folder = Folder::new();
        let path = format!("/usr/share/color/icc/{profile}");
        Run::of(
            folder
                .program("python3")
                .args(["-c", CONVERT, &path, mode, kind]),
        )
        .expect(0, &[]);
        let expected = levels(&folder.read("srgb.png"));
        for (found, expected) in levels(&folder.read("in.pic")).into_iter().zip(expected) {
            assert!(
                found.abs_diff(expected) <= 3,
                "{profile}: {found} for {expected}"
            );
        }
    }
}
