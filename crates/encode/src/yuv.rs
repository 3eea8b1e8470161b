//! Frames as the planes that video encoders take: BT.709, limited range, colour at half resolution.
//!
//! Converting here is several times quicker than in ffmpeg, and leaves less than half as much to send it.

use carom_base::color::Rgba;
use carom_base::pixels::Frame;
use carom_base::simd::vectorized;

/// Y, U, V and, `with_alpha`, A for a picture of `size`, which may be a pixel larger than the frame: that much is
/// filled with `padding`. Without alpha, translucent pixels are laid over black.
pub fn planes(
    frame: &Frame,
    (width, height): (usize, usize),
    padding: Rgba,
    with_alpha: bool,
) -> Vec<u8> {
    let half_width = width.div_ceil(2);
    let half_height = height.div_ceil(2);
    let mut bytes =
        vec![0; width * height * (1 + usize::from(with_alpha)) + 2 * half_width * half_height];
    let (luma, rest) = bytes.split_at_mut(width * height);
    let (blue, rest) = rest.split_at_mut(half_width * half_height);
    let (red, alpha) = rest.split_at_mut(half_width * half_height);
    for (alpha, pixel) in alpha.iter_mut().zip(frame.pixels()) {
        *alpha = pixel[3];
    }
    let mut pair = [
        vec![padding.0; 2 * half_width],
        vec![padding.0; 2 * half_width],
    ];
    let mut rows = frame.rows();
    for ((luma, blue), red) in luma
        .chunks_mut(2 * width)
        .zip(blue.chunks_mut(half_width))
        .zip(red.chunks_mut(half_width))
    {
        for line in &mut pair {
            let row = rows.next().unwrap_or_default();
            line[..row.len()].copy_from_slice(row);
            line[row.len()..].fill(padding.0);
        }
        if with_alpha && width < 2 * half_width {
            for line in pair.iter_mut() {
                line[width] = line[width - 1];
            }
        }
        if with_alpha && luma.len() == width {
            pair[1] = pair[0].clone();
        }
        if !with_alpha && !padding.is_opaque() {
            for pixel in pair.iter_mut().flatten() {
                *pixel =
                    pixel.map(|level| ((u32::from(level) * u32::from(pixel[3]) + 127) / 255) as u8);
            }
        }
        vectorized!(_ => convert(&pair, luma.chunks_mut(width), blue, red));
    }
    bytes
}

#[inline(always)]
fn convert<'a>(
    pair: &[Vec<[u8; 4]>; 2],
    luma: impl Iterator<Item = &'a mut [u8]>,
    blue: &mut [u8],
    red: &mut [u8],
) {
    // The weights are in 65536ths; red and blue are summed in the two halves of one word.
    let mix = |weights: [i32; 3], [r, g, b]: [u32; 3]| {
        weights[0]
            .wrapping_mul(r as i32)
            .wrapping_add(weights[1].wrapping_mul(g as i32))
            .wrapping_add(weights[2].wrapping_mul(b as i32))
    };
    for (luma, line) in luma.zip(pair) {
        for (luma, pixel) in luma.iter_mut().zip(line) {
            let word = u32::from_le_bytes(*pixel);
            *luma = (mix(
                [11966, 40254, 4064],
                [word & 255, word >> 8 & 255, word >> 16 & 255],
            )
            .wrapping_add(33 << 15)
                >> 16) as u8;
        }
    }
    let squares = pair[0]
        .as_chunks::<2>()
        .0
        .iter()
        .zip(pair[1].as_chunks::<2>().0);
    for ((blue, red), (upper, lower)) in blue.iter_mut().zip(red).zip(squares) {
        let mut outer = 0u32;
        let mut green = 0u32;
        for pixel in [upper[0], upper[1], lower[0], lower[1]] {
            outer = outer.wrapping_add(u32::from_le_bytes(pixel) & 0x00ff_00ff);
            green = green.wrapping_add(u32::from_le_bytes(pixel) >> 8 & 255);
        }
        let sums = [outer & 0xffff, green, outer >> 16];
        *blue = (mix([-6596, -22188, 28784], sums).wrapping_add(257 << 17) >> 18) as u8;
        *red = (mix([28784, -26145, -2639], sums).wrapping_add(257 << 17) >> 18) as u8;
    }
}

/// Gives invisible pixels the colour of visible ones nearby. A lossy encoder smears colour across an edge, and the
/// black of transparent pixels would show as a dark fringe.
pub fn bleed(frame: &Frame) -> Frame {
    const REACH: usize = 8;
    let mut bled = frame.clone();
    let width = frame.width as usize;
    // How many pixels each colour has been carried; out of reach where there is none yet.
    let mut carried: Vec<u8> = frame
        .pixels()
        .iter()
        .map(|pixel| if pixel[3] > 0 { 0 } else { REACH as u8 })
        .collect();
    let pixels = bled.pixels_mut();
    let mut take = |to: usize, from: usize| {
        if carried[from] + 1 < carried[to] {
            let [r, g, b, _] = pixels[from];
            pixels[to] = [r, g, b, 0];
            carried[to] = carried[from] + 1;
        }
    };
    let count = frame.pixels().len();
    for start in (0..count).step_by(width) {
        for at in start + 1..start + width {
            take(at, at - 1);
        }
        for at in (start + 1..start + width).rev() {
            take(at - 1, at);
        }
    }
    for at in width..count {
        take(at, at - width);
    }
    for at in (width..count).rev() {
        take(at - width, at);
    }
    bled
}
