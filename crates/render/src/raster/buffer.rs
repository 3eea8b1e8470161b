//! Premultiplied paint in 16 bits, blended with integers only.
//!
//! Eight bits would leave ghosts, since a faint pixel times the fade rounds back to itself.

use fearless_simd::{f32x16, prelude::*, u8x64, u16x16, u32x16};
use prefetch_index::prefetch_index;
use std::ops::Range;

use carom_base::color::Rgba;
use carom_base::pixels::{LANES, ROWS_AHEAD, Rows, columns_in, spans};
use carom_base::simd::{scale, vectorized, widen, widen_bytes};

use super::coverage::{Coverage, ROUND};
use crate::list::Blend;

/// 255 in a colour or alpha: the low byte holds fractions of a level.
const FULL: u16 = 255 << 8;

type Channel = [u16; LANES];
/// Red, green, blue and alpha.
pub type PixelSpan = [Channel; 4];

const EMPTY: PixelSpan = [[0; LANES]; 4];

/// `value` × `factor` / 65536, rounded down.
fn scale_one(value: u16, factor: u16) -> u16 {
    ((u32::from(value) * u32::from(factor)) >> 16) as u16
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
            color: [r, g, b, 255]
                .map(|level| ((u32::from(level) * 256 * alpha + 127) / 255) as u16),
            hides: alpha as u16 * 257,
        }
    }

    /// From 0 to 1.
    pub fn opacity(self) -> f32 {
        f32::from(self.hides) / 65535.0
    }

    /// As it would be after fading to `strength`, yet hiding as much as before.
    #[inline(always)]
    pub fn faded(self, strength: f64) -> Ink {
        Ink {
            color: self
                .color
                .map(|value| (f64::from(value) * strength).round() as u16),
            ..self
        }
    }

    /// A `share` of a layer of it.
    #[inline(always)]
    pub fn thinned(self, share: f64) -> Ink {
        if share == 1.0 {
            return self;
        }
        Ink {
            hides: (f64::from(self.hides) * share).round() as u16,
            ..self.faded(share)
        }
    }

    /// Light that is added hides nothing.
    #[inline(always)]
    pub fn blended(self, blend: Blend) -> Ink {
        let [r, g, b, _] = self.color;
        match blend {
            Blend::Over => self,
            Blend::Add => Ink {
                color: [r, g, b, 0],
                hides: 0,
            },
            Blend::AddWithAlpha => Ink { hides: 0, ..self },
        }
    }

    /// As the colours of a span.
    pub fn span(self) -> PixelSpan {
        self.color.map(|value| [value; LANES])
    }

    pub fn over(self, under: Ink) -> Ink {
        let color = [0, 1, 2, 3].map(|c| {
            self.color[c]
                .saturating_add(scale_one(under.color[c], !self.hides))
                .min(FULL)
        });
        Ink {
            color,
            hides: color[3] + (color[3] >> 8),
        }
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

    pub fn keeps_all(self) -> bool {
        self.0 > u16::MAX.into()
    }

    /// The frames after which nothing at all is left; `None` if trails stay.
    pub fn lifetime(self) -> Option<u32> {
        let factor = u16::try_from(self.0).ok()?;
        Some(
            std::iter::successors(Some(u16::MAX), |&left| {
                Some(scale_one(left, factor)).filter(|&left| left > 0)
            })
            .count() as u32,
        )
    }
}

/// It takes two cache lines, and not three.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Span(PixelSpan);

/// Some rows of a background that is not one colour: as paint, and as a frame shows them where nothing lies on them.
#[derive(Clone, Copy)]
pub struct Backdrop<'a> {
    pub paint: &'a PaintBuffer,
    pub pixels: &'a [[u8; 4]],
}

/// Some rows of the picture. Spans with nothing on them are skipped.
#[derive(Clone, Default)]
pub struct PaintBuffer {
    columns: usize,
    spans: Vec<Span>,
    /// The words in a row of `painted`.
    words: usize,
    painted: Vec<u64>,
    /// By word: its row, and its place in that. Looking them up is quicker than dividing.
    places: Vec<(usize, usize)>,
}

impl PaintBuffer {
    /// Gives a clean buffer a size, in spans.
    pub fn resize(&mut self, columns: usize, rows: usize) {
        if (self.columns, self.spans.len()) != (columns, columns * rows) {
            let words = spans::words_for(columns);
            *self = PaintBuffer {
                columns,
                spans: vec![Span(EMPTY); columns * rows],
                words,
                painted: vec![0; words * rows],
                places: (0..words * rows)
                    .map(|word| (word / words, word % words))
                    .collect(),
            };
        }
    }

    /// The index of the first span of the row that a word of `painted` is in, and that word's place in the row.
    #[inline(always)]
    fn locate(&self, word: usize) -> (usize, usize) {
        let (row, place) = self.places[word];
        (row * self.columns, place)
    }

    #[inline(always)]
    fn mark_painted(&mut self, row: usize, column: usize) {
        spans::insert(&mut self.painted[row * self.words..], column);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.spans[..])
    }

    pub fn is_clean(&self) -> bool {
        self.painted.iter().all(|&word| word == 0)
    }

    pub fn clear(&mut self) {
        vectorized!(_ => for word in 0..self.painted.len() {
            let (first, place) = self.locate(word);
            for column in columns_in(place, std::mem::take(&mut self.painted[word])) {
                self.spans[first + column].0 = EMPTY;
            }
        });
    }

    pub fn fade(&mut self, fade: Fade) {
        let Ok(factor) = u16::try_from(fade.0) else {
            return;
        };
        if factor == 0 {
            return self.clear();
        }
        vectorized!(simd => for word in 0..self.painted.len() {
            let (first, place) = self.locate(word);
            let mut painted = 0;
            for column in columns_in(place, self.painted[word]) {
                let mut left = u16x16::splat(simd, 0);
                for channel in &mut self.spans[first + column].0 {
                    let faded = scale(u16x16::load_array_ref(simd, channel), u16x16::splat(simd, factor));
                    faded.store_array(channel);
                    left |= faded;
                }
                painted |= u64::from(!left.simd_eq(0).all_true()) << (column % 64);
            }
            self.painted[word] = painted;
        });
    }

    /// Paints the `columns` of a row.
    #[inline(always)]
    pub fn paint<S: Simd>(
        &mut self,
        simd: S,
        row: usize,
        columns: Range<usize>,
        line: &[Coverage],
        ink: Ink,
    ) {
        for column in columns {
            self.paint_span(simd, row, column, [(&line[column], ink)]);
        }
    }

    /// Paints with inks that lie side by side, so that no seam shows between them.
    #[inline(always)]
    pub fn paint_span<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        row: usize,
        column: usize,
        inks: [(&Coverage, Ink); N],
    ) {
        self.mark_painted(row, column);
        blend(simd, &mut self.spans[row * self.columns + column].0, inks);
    }

    /// Paints spans that are each given by their row in the picture and their column. `top` is this buffer's first row.
    pub fn paint_scattered(&mut self, spans: &[(u16, u16, Coverage)], top: usize, ink: Ink) {
        vectorized!(simd => for (y, column, coverage) in spans {
            self.paint_span(simd, usize::from(*y) - top, usize::from(*column), [(coverage, ink)]);
        });
    }

    /// Paints one span in `colors`, each changed as `white` has been.
    pub fn paint_shaded(
        &mut self,
        row: usize,
        column: usize,
        coverage: &Coverage,
        colors: &PixelSpan,
        white: Ink,
    ) {
        let index = row * self.columns + column;
        self.mark_painted(row, column);
        // `value` × `factor` / `whole`, rounded.
        let part = |value: u16, factor: u16, whole: u16| {
            ((u32::from(value) * u32::from(factor) + u32::from(whole / 2)) / u32::from(whole))
                as u16
        };
        let span = &mut self.spans[index].0;
        vectorized!(_ => {
            let mut hidden: Channel = [0; LANES];
            for (lane, hidden) in hidden.iter_mut().enumerate() {
                *hidden = part(part(white.hides, colors[3][lane], FULL), coverage[lane].into(), 255);
            }
            for (c, channel) in span.iter_mut().enumerate() {
                for (lane, value) in channel.iter_mut().enumerate() {
                    let laid = part(part(colors[c][lane], white.color[c], FULL), coverage[lane].into(), 255);
                    *value = (*value - part(*value, hidden[lane], u16::MAX)).saturating_add(laid);
                }
            }
        });
    }

    /// Adds one of `count` equal parts of an average, and leaves `part` clean. `count` must be at least 2.
    pub fn absorb_part(&mut self, part: &mut PaintBuffer, count: u32) {
        let share = ((65536 + count / 2) / count) as u16;
        let half_step = count as u16 / 2;
        vectorized!(simd => for word in 0..part.painted.len() {
            let (first, place) = self.locate(word);
            self.painted[word] |= part.painted[word];
            for column in columns_in(place, std::mem::take(&mut part.painted[word])) {
                let index = first + column;
                for (sum, value) in self.spans[index].0.iter_mut().zip(&mut part.spans[index].0) {
                    let rounded = simd.saturating_add_u16x16(u16x16::load_array_ref(simd, value), u16x16::splat(simd, half_step));
                    simd.saturating_add_u16x16(u16x16::load_array_ref(simd, sum), scale(rounded, u16x16::splat(simd, share))).store_array(sum);
                    *value = [0; LANES];
                }
            }
        });
    }

    pub fn lay(&mut self, top: &PaintBuffer) {
        vectorized!(simd => for word in 0..top.painted.len() {
            let (first, place) = self.locate(word);
            self.painted[word] |= top.painted[word];
            for column in columns_in(place, top.painted[word]) {
                let under = &mut self.spans[first + column].0;
                let [r, g, b, a] = over(load(simd, &top.spans[first + column].0), load(simd, under));
                *under = [r.to_array(), g.to_array(), b.to_array(), a.to_array()];
            }
        });
    }

    /// A copy on which nothing counts as painted yet.
    pub fn as_underlay(&self) -> PaintBuffer {
        PaintBuffer {
            painted: vec![0; self.painted.len()],
            ..self.clone()
        }
    }

    /// Writes `top` over this buffer over `under` over `background`, as rows of `width` pixels. It leaves `top` and
    /// `under` clean. With a `backdrop`, a clean `under` holds that.
    pub fn export(
        &self,
        top: &mut PaintBuffer,
        mut under: Option<&mut PaintBuffer>,
        backdrop: Option<Backdrop>,
        background: Rgba,
        target: Rows,
        width: usize,
    ) {
        let ground = Ink::new(background).span();
        let is_opaque = background.is_opaque();
        vectorized!(simd => {
            let ground = load(simd, &ground);
            let plain = u8x64::from_slice(simd, [background.0; LANES].as_flattened());
            for (word, busy) in target.busy.iter_mut().enumerate() {
                let (first, place) = self.locate(word);
                let (pixels, rest) = target.pixels[self.places[word].0 * width..].split_at_mut(width);
                let ahead = &rest[rest.len().min((ROWS_AHEAD - 1) * width)..];
                let own = self.painted[word];
                let above = std::mem::take(&mut top.painted[word]);
                let below = under.as_mut().map_or(0, |under| std::mem::take(&mut under.painted[word]));
                let painted = own | above | below;
                for column in columns_in(place, painted) {
                    prefetch_index(ahead, column * LANES);
                }
                let stale = std::mem::replace(busy, painted) & !painted;
                if let (Some(backdrop), Some(under)) = (backdrop, &mut under) {
                    let ground_row = &backdrop.pixels[self.places[word].0 * width..][..width];
                    for columns in spans::runs_in([stale].into_iter()) {
                        let [start, end] = [columns.start, columns.end].map(|column| width.min((64 * place + column) * LANES));
                        pixels[start..end].copy_from_slice(&ground_row[start..end]);
                    }
                    for column in columns_in(place, painted) {
                        let (index, bit) = (first + column, 1 << (column % 64));
                        let mut span = load(simd, &under.spans[index].0);
                        if below & bit != 0 {
                            under.spans[index] = backdrop.paint.spans[index];
                        }
                        if own & bit != 0 {
                            span = over(load(simd, &self.spans[index].0), span);
                        }
                        span = over(span, ground);
                        if above & bit != 0 {
                            span = over(take(simd, &mut top.spans[index].0), span);
                        }
                        store(pack(span, is_opaque), pixels, column);
                    }
                    continue;
                }
                for column in columns_in(place, stale) {
                    store(plain, pixels, column);
                }
                for column in columns_in(place, own & !(above | below)) {
                    let span = over(load(simd, &self.spans[first + column].0), ground);
                    store(pack(span, is_opaque), pixels, column);
                }
                // Nothing laid over something, or something over nothing, is that very thing.
                for column in columns_in(place, above | below) {
                    let is_own = own >> (column % 64) & 1 == 1;
                    let mut span = load(simd, if is_own { &self.spans[first + column].0 } else { &EMPTY });
                    if let Some(under) = under.as_mut().filter(|_| below != 0) {
                        span = over(span, take(simd, &mut under.spans[first + column].0));
                    }
                    span = over(span, ground);
                    if above != 0 {
                        span = over(take(simd, &mut top.spans[first + column].0), span);
                    }
                    store(pack(span, is_opaque), pixels, column);
                }
            }
        });
    }
}

/// The inks lie side by side.
#[inline(always)]
fn blend<S: Simd, const N: usize>(simd: S, span: &mut PixelSpan, inks: [(&Coverage, Ink); N]) {
    let mut shares = [u16x16::splat(simd, 0); N];
    let mut hidden = u16x16::splat(simd, 0);
    for (share, (coverage, ink)) in shares.iter_mut().zip(&inks) {
        *share = widen_bytes(simd, coverage) * 257;
        hidden = simd.saturating_add_u16x16(hidden, scale(*share, u16x16::splat(simd, ink.hides)));
    }
    for (c, channel) in span.iter_mut().enumerate() {
        let mut values = u16x16::load_array_ref(simd, channel);
        values -= scale(values, hidden);
        for (share, (_, ink)) in shares.iter().zip(&inks) {
            values = simd
                .saturating_add_u16x16(values, scale(*share, u16x16::splat(simd, ink.color[c])));
        }
        values.store_array(channel);
    }
}

/// A row's last span may be cut short.
#[inline(always)]
pub fn store<S: Simd>(bytes: u8x64<S>, row: &mut [[u8; 4]], column: usize) {
    let rest = row[column * LANES..].as_flattened_mut();
    match rest.first_chunk_mut() {
        Some(whole) => bytes.store_array(whole),
        None => rest.copy_from_slice(&bytes.to_array()[..rest.len()]),
    }
}

#[inline(always)]
fn take<S: Simd>(simd: S, span: &mut PixelSpan) -> Vectors<S> {
    let vectors = load(simd, span);
    *span = EMPTY;
    vectors
}

#[inline(always)]
fn pack<S: Simd>(span: Vectors<S>, is_opaque: bool) -> u8x64<S> {
    if is_opaque {
        pack_opaque(span)
    } else {
        pack_straight(span)
    }
    .bitcast()
}

type Vectors<S> = [u16x16<S>; 4];

#[inline(always)]
fn load<S: Simd>(simd: S, [r, g, b, a]: &PixelSpan) -> Vectors<S> {
    [
        u16x16::load_array_ref(simd, r),
        u16x16::load_array_ref(simd, g),
        u16x16::load_array_ref(simd, b),
        u16x16::load_array_ref(simd, a),
    ]
}

#[inline(always)]
fn over<S: Simd>(top: Vectors<S>, mut under: Vectors<S>) -> Vectors<S> {
    let simd = top[3].simd;
    let hidden = simd.saturating_add_u16x16(top[3], top[3] >> 8);
    for c in 0..4 {
        under[c] = simd.saturating_add_u16x16(under[c] - scale(under[c], hidden), top[c]);
    }
    under
}

/// Rounded to whole levels.
#[inline(always)]
fn levels<S: Simd>(values: u16x16<S>) -> u16x16<S> {
    values
        .simd
        .saturating_add_u16x16(values, u16x16::splat(values.simd, 128))
        >> 8
}

#[inline(always)]
fn pack_opaque<S: Simd>([r, g, b, _]: Vectors<S>) -> u32x16<S> {
    let (low, high) = r
        .simd
        .interleave_u16x16(levels(r) | levels(g) << 8, levels(b) | 0xff00);
    r.simd.combine_u16x16(low, high).bitcast()
}

/// Divides the alpha out, or translucent edges would turn dark.
#[inline(always)]
fn pack_straight<S: Simd>([r, g, b, a]: Vectors<S>) -> u32x16<S> {
    let simd = a.simd;
    let alpha = widen(levels(a));
    let gain = f32x16::splat(simd, 255.0) / simd.cvt_f32_i32x16(widen(a.max(1)).bitcast());
    let mut pixels = alpha << 24;
    for (channel, shift) in [(r, 0), (g, 8), (b, 16)] {
        let straight: u32x16<S> =
            (simd.cvt_f32_i32x16(widen(channel.min(a)).bitcast()) * gain + ROUND).bitcast();
        pixels |= (straight & 255) << shift;
    }
    alpha.simd_eq(0).select(alpha, pixels)
}

pub fn span_over(top: &PixelSpan, under: &PixelSpan) -> PixelSpan {
    let over = |c: usize, lane: usize| {
        let hidden = top[3][lane].saturating_add(top[3][lane] >> 8);
        scale_one(under[c][lane], !hidden)
            .saturating_add(top[c][lane])
            .min(FULL)
    };
    std::array::from_fn(|c| std::array::from_fn(|lane| over(c, lane)))
}

/// As [`span_over`], but `top` shows only as far as `under` is opaque, whose alpha stays as it is.
pub fn span_atop(top: &PixelSpan, under: &PixelSpan) -> PixelSpan {
    vectorized!(simd => {
        let (top, mut under) = (load(simd, top), load(simd, under));
        let [hidden, opacity] = [top[3], under[3]].map(#[inline(always)] |alpha| simd.saturating_add_u16x16(alpha, alpha >> 8));
        for c in 0..3 {
            under[c] = simd.saturating_add_u16x16(under[c] - scale(under[c], hidden), scale(top[c], opacity)).min(under[3]);
        }
        [under[0].to_array(), under[1].to_array(), under[2].to_array(), under[3].to_array()]
    })
}
