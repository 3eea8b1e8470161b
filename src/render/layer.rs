//! Premultiplied paint in 16 bits, blended with integers only.
//!
//! Eight bits would leave ghosts, since a faint pixel times the fade rounds back to itself.

use std::ops::Range;

use crate::color::Rgba;

/// Pixels in a span, which is the unit of all work: a vector register's worth.
pub const LANES: usize = 16;
/// 255 in a colour or alpha: the low byte holds fractions of a level.
const FULL: u16 = 255 << 8;

/// How much of each pixel of a span a shape covers, 0 to 255.
pub type Coverage = [u8; LANES];
type Channel = [u16; LANES];
/// Red, green, blue and alpha.
type Span = [Channel; 4];

const EMPTY: Span = [[0; LANES]; 4];

/// `value` × `factor` / 65536, rounded down.
#[inline(always)]
fn scale(value: u16, factor: u16) -> u16 {
    ((u32::from(value) * u32::from(factor)) >> 16) as u16
}

/// An alpha as a factor for [`scale`].
#[inline(always)]
fn as_factor(alpha: u16) -> u16 {
    alpha.saturating_add(alpha >> 8)
}

/// What a shape lays down where it covers a pixel fully.
#[derive(Clone, Copy, Debug)]
pub struct Ink {
    /// Premultiplied.
    color: [u16; 4],
    /// How much of what is there it hides, as a factor.
    hides: u16,
}

impl Ink {
    pub fn new(color: Rgba) -> Ink {
        let alpha = u32::from(color.alpha());
        let [r, g, b, _] = color.0;
        Ink {
            color: [r, g, b, 255].map(|level| ((u32::from(level) * 256 * alpha + 127) / 255) as u16),
            hides: alpha as u16 * 257,
        }
    }

    /// As it would be after fading to `strength`, yet hiding as much as before.
    pub fn faded(self, strength: f64) -> Ink {
        Ink { color: self.color.map(|value| (f64::from(value) * strength).round() as u16), ..self }
    }

    pub fn over(self, under: Ink) -> Ink {
        let color = [0, 1, 2, 3].map(|c| self.color[c].saturating_add(scale(under.color[c], !self.hides)).min(FULL));
        Ink { color, hides: as_factor(color[3]) }
    }
}

/// How much of a trail is left after one frame.
#[derive(Clone, Copy, Debug)]
pub struct Fade(u32);

impl Fade {
    /// Rounded up, which offsets the rounding down in each frame.
    pub fn new(clear: f64) -> Fade {
        Fade(((1.0 - clear) * 65536.0).ceil() as u32)
    }

    /// The frames after which nothing at all is left; `None` if trails stay.
    pub fn lifetime(self) -> Option<u32> {
        let factor = u16::try_from(self.0).ok()?;
        Some(std::iter::successors(Some(u16::MAX), |&left| Some(scale(left, factor)).filter(|&left| left > 0)).count()
            as u32)
    }
}

/// Some rows of the picture. Spans with nothing on them are skipped.
#[derive(Default)]
pub struct Layer {
    columns: usize,
    spans: Vec<Span>,
    is_painted: Vec<bool>,
}

impl Layer {
    /// Gives a clean layer a size, in spans.
    pub fn resize(&mut self, columns: usize, rows: usize) {
        if (self.columns, self.spans.len()) != (columns, columns * rows) {
            *self = Layer { columns, spans: vec![EMPTY; columns * rows], is_painted: vec![false; columns * rows] };
        }
    }

    #[inline(always)]
    fn painted(&mut self) -> impl Iterator<Item = (usize, &mut Span, &mut bool)> {
        let all = self.spans.iter_mut().zip(&mut self.is_painted).enumerate();
        all.filter(|(_, (_, is_painted))| **is_painted).map(|(index, (span, is_painted))| (index, span, is_painted))
    }

    pub fn clear(&mut self) {
        self.fade(Fade(0));
    }

    #[inline(always)]
    pub fn fade(&mut self, fade: Fade) {
        let Ok(factor) = u16::try_from(fade.0) else { return };
        for (_, span, is_painted) in self.painted() {
            let mut left = 0;
            for value in span.as_flattened_mut() {
                *value = scale(*value, factor);
                left |= *value;
            }
            *is_painted = left != 0;
        }
    }

    /// Paints the `columns` of a row with inks that lie side by side, so that no seam shows between them.
    #[inline(always)]
    pub fn paint<const N: usize>(&mut self, row: usize, columns: Range<usize>, inks: [(&[Coverage], Ink); N]) {
        for column in columns {
            let covered = inks.map(|(line, _)| line[column]);
            if covered == [[0; LANES]; N] {
                continue;
            }
            let index = row * self.columns + column;
            self.is_painted[index] = true;
            let (mut shares, mut hidden) = ([[0u16; LANES]; N], [0u16; LANES]);
            for ink in 0..N {
                for lane in 0..LANES {
                    shares[ink][lane] = u16::from(covered[ink][lane]) * 257;
                    hidden[lane] = hidden[lane].saturating_add(scale(shares[ink][lane], inks[ink].1.hides));
                }
            }
            for (c, channel) in self.spans[index].iter_mut().enumerate() {
                let mut values = *channel;
                for lane in 0..LANES {
                    values[lane] = values[lane].wrapping_sub(scale(values[lane], hidden[lane]));
                }
                for ink in 0..N {
                    for lane in 0..LANES {
                        values[lane] = values[lane].saturating_add(scale(inks[ink].1.color[c], shares[ink][lane]));
                    }
                }
                *channel = values;
            }
        }
    }

    /// Adds one of `count` equal parts of an average, and leaves `part` clean.
    #[inline(always)]
    pub fn absorb_part(&mut self, part: &mut Layer, count: u32) {
        let share = (65536 + count / 2) / count;
        for (index, span, is_painted) in part.painted() {
            for (sum, value) in self.spans[index].as_flattened_mut().iter_mut().zip(span.as_flattened()) {
                *sum = sum.saturating_add((u32::from(*value).wrapping_mul(share).wrapping_add(32768) >> 16) as u16);
            }
            (self.is_painted[index], *span, *is_painted) = (true, EMPTY, false);
        }
    }

    #[inline(always)]
    pub fn lay(&mut self, top: &Layer) {
        for index in (0..top.spans.len()).filter(|&index| top.is_painted[index]) {
            self.spans[index] = over(&top.spans[index], &self.spans[index]);
            self.is_painted[index] = true;
        }
    }

    /// Writes `top` over this layer over `background`, as rows of `width` pixels, and leaves `top` clean.
    #[inline(always)]
    pub fn export(&self, top: &mut Layer, background: Rgba, pixels: &mut [[u8; 4]], width: usize) {
        let ground = Ink::new(background).color.map(|value| [value; LANES]);
        for (row, pixels) in pixels.chunks_exact_mut(width).enumerate() {
            let (whole, rest) = pixels.as_chunks_mut::<LANES>();
            let mut last = [[0; 4]; LANES];
            for column in 0..self.columns {
                let (index, target) = (row * self.columns + column, whole.get_mut(column).unwrap_or(&mut last));
                if !self.is_painted[index] && !top.is_painted[index] {
                    *target = [background.0; LANES];
                    continue;
                }
                let mut span = over(&self.spans[index], &ground);
                if std::mem::take(&mut top.is_painted[index]) {
                    span = over(&std::mem::replace(&mut top.spans[index], EMPTY), &span);
                }
                match background.is_opaque() {
                    true => pack_opaque(&span, target),
                    false => pack_straight(&span, target),
                }
            }
            rest.copy_from_slice(&last[..rest.len()]);
        }
    }
}

#[inline(always)]
fn over(top: &Span, under: &Span) -> Span {
    let (mut result, mut hidden) = (*under, [0; LANES]);
    for lane in 0..LANES {
        hidden[lane] = as_factor(top[3][lane]);
    }
    for (channel, top) in result.iter_mut().zip(top) {
        for lane in 0..LANES {
            channel[lane] = channel[lane].wrapping_sub(scale(channel[lane], hidden[lane])).saturating_add(top[lane]);
        }
    }
    result
}

#[inline(always)]
fn level(value: u16) -> u32 {
    u32::from(value.saturating_add(128) >> 8)
}

#[inline(always)]
fn pack_opaque([r, g, b, _]: &Span, pixels: &mut [[u8; 4]; LANES]) {
    for lane in 0..LANES {
        pixels[lane] = (level(r[lane]) | level(g[lane]) << 8 | level(b[lane]) << 16 | 255 << 24).to_le_bytes();
    }
}

/// Divides the alpha out, or translucent edges would turn dark.
#[inline(always)]
fn pack_straight([r, g, b, a]: &Span, pixels: &mut [[u8; 4]; LANES]) {
    /// Adding 2^23 rounds a float to a whole number in its low bits.
    const ROUND: f32 = 8_388_608.0;
    for lane in 0..LANES {
        let alpha = a[lane].max(1);
        let gain = 255.0 / f32::from(alpha);
        let straight = |value: u16| (f32::from(value.min(alpha)) * gain + ROUND).to_bits() & 255;
        let pixel = straight(r[lane]) | straight(g[lane]) << 8 | straight(b[lane]) << 16 | level(alpha) << 24;
        pixels[lane] = if level(alpha) == 0 { 0 } else { pixel }.to_le_bytes();
    }
}
