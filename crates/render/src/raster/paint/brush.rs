//! Paints bodies and sprites onto one band of the picture.

use fearless_simd::{prelude::*, u8x16};
use std::ops::Range;

use carom_base::color::Rgba;
use carom_base::geom::Disc;
use carom_base::pixels::LANES;
use carom_base::simd::{low_bytes, vectorized, widen, widen_bytes};

use super::seams::Seams;
use crate::list::{Blend, BodyFigure};
use crate::raster::buffer::{Ink, PaintBuffer, span_atop, span_over};
use crate::raster::coverage::{
    Coverage, DiscTables, ROUND, SmallDisc, Sprite, Stencil, disc, pixels_within,
};
use crate::raster::prepared::{PreparedBody, Stamp};
use crate::raster::shader::Shader;

pub struct Brush<'a> {
    pub tables: &'a DiscTables,
    /// The band's rows in the picture.
    pub rows: Range<usize>,
    /// A row and two bands of coverage to work in.
    pub line: &'a mut [Coverage],
    pub stencils: &'a mut [Stencil; 2],
    pub seams: &'a mut Seams,
}

#[derive(Clone, Copy)]
enum Silhouette<'a> {
    Disc(Disc),
    Sprite(&'a Sprite),
}

impl<'a> Silhouette<'a> {
    fn of(body: PreparedBody<'a>) -> Silhouette<'a> {
        match body.outline_sprites() {
            Some(sprites) => Silhouette::Sprite(&sprites.outer),
            None => Silhouette::Disc(body.figure.disc),
        }
    }

    /// A flattened ball leaves only the disc that fits in it. Its full width would stay behind as a skirt.
    fn of_streak(body: PreparedBody<'a>) -> Silhouette<'a> {
        let disc = body.figure.disc;
        let details = body.figure.details.as_deref();
        let round = details.filter(|details| details.shape.is_round());
        match round.and_then(|details| details.squash) {
            Some(squash) => Silhouette::Disc(Disc {
                radius: disc.radius / squash.stretch(),
                ..disc
            }),
            None => Silhouette::of(body),
        }
    }

    /// What lies inside its outline; `None` if it has none.
    fn within_outline(body: PreparedBody<'a>) -> Option<Silhouette<'a>> {
        let outline = body.figure.outline()?;
        let disc = body.figure.disc;
        Some(match body.outline_sprites() {
            Some(sprites) => Silhouette::Sprite(&sprites.inner),
            None => Silhouette::Disc(Disc {
                radius: disc.radius - f64::from(outline.width),
                ..disc
            }),
        })
    }

    #[inline(always)]
    fn cover<S: Simd>(
        self,
        simd: S,
        tables: &DiscTables,
        rows: Range<usize>,
        stencil: &mut Stencil,
    ) {
        match self {
            Silhouette::Disc(disc) if disc.radius > 0.0 => {
                disc::cover(&disc, simd, tables, rows, stencil)
            }
            Silhouette::Disc(_) => {
                for row in 0..rows.len() {
                    *stencil.row_mut(row).1 = 0..0;
                }
            }
            Silhouette::Sprite(sprite) => {
                for (row, y) in rows.enumerate() {
                    let (line, columns) = stencil.row_mut(row);
                    *columns = sprite.cover(y, line);
                }
            }
        }
    }
}

impl Brush<'_> {
    /// The rows of the band within `reach` of a body's centre.
    #[inline(always)]
    fn rows_near(&self, body: &BodyFigure, reach: f64) -> Range<usize> {
        let rows = pixels_within(body.disc.centre.y, reach, self.rows.end);
        rows.start.max(self.rows.start)..rows.end
    }

    /// The rows of the band that a body reaches, without its glow.
    #[inline(always)]
    fn rows_of(&self, body: &BodyFigure) -> Range<usize> {
        self.rows_near(body, body.reach() - body.glow())
    }

    pub fn bodies<'b>(
        &mut self,
        buffer: &mut PaintBuffer,
        bodies: impl Iterator<Item = PreparedBody<'b>>,
    ) {
        vectorized!(simd => for body in bodies {
            match body.figure.details {
                Some(_) => self.body(buffer, body, |ink| ink),
                None => self.plain_ball(simd, buffer, body.figure, Blend::Over),
            }
        });
    }

    pub fn sparks<'b>(
        &mut self,
        buffer: &mut PaintBuffer,
        sparks: impl Iterator<Item = PreparedBody<'b>>,
        blend: Blend,
    ) {
        vectorized!(simd => for spark in sparks {
            self.plain_ball(simd, buffer, spark.figure, blend);
        });
    }

    #[inline(always)]
    fn plain_ball<S: Simd>(
        &mut self,
        simd: S,
        buffer: &mut PaintBuffer,
        ball: &BodyFigure,
        blend: Blend,
    ) {
        let ink = Ink::new(ball.color).blended(blend);
        let rows = self.rows_near(ball, ball.disc.radius);
        if disc::is_small(&ball.disc) {
            let mut small =
                SmallDisc::new(&ball.disc, self.tables, rows.start, self.line.len() * LANES);
            for y in rows {
                let columns = small.cover_next(self.tables, self.line);
                buffer.paint(simd, y - self.rows.start, columns, self.line, ink);
            }
            return;
        }
        let stencil = &mut self.stencils[0];
        disc::cover(&ball.disc, simd, self.tables, rows.clone(), stencil);
        for (row, y) in rows.enumerate() {
            let (line, columns) = stencil.row_mut(row);
            buffer.paint(simd, y - self.rows.start, columns.clone(), line, ink);
        }
    }

    pub fn glow(&mut self, buffer: &mut PaintBuffer, body: PreparedBody) {
        let figure = body.figure;
        if figure.glow() == 0.0 {
            return;
        }
        let ink = Ink::new(figure.main_color())
            .thinned(figure.opacity())
            .blended(figure.blend());
        if let Some(sprites) = body.outline_sprites() {
            return self.sprite(buffer, &sprites.halo, ink);
        }
        vectorized!(simd => for y in self.rows_near(figure, figure.reach()) {
            let columns = disc::cover_halo(&figure.disc, simd, figure.glow(), y, self.line);
            buffer.paint(simd, y - self.rows.start, columns, self.line, ink);
        });
    }

    /// Any one body, with its inks changed by `tint`.
    pub fn body(
        &mut self,
        buffer: &mut PaintBuffer,
        body: PreparedBody,
        tint: impl Fn(Ink) -> Ink,
    ) {
        let tint = |ink: Ink| tint(ink.thinned(body.figure.opacity())).blended(body.figure.blend());
        match body
            .sprites
            .filter(|sprites| sprites.shaders.iter().any(Option::is_some))
        {
            Some(sprites) => {
                self.shaded_body(buffer, body, &sprites.shaders, tint(Ink::new(Rgba::WHITE)))
            }
            None => self.flat_body(buffer, body, tint),
        }
        if let (Some(details), Some(sprites)) = (&body.figure.details, body.sprites) {
            self.sprite(
                buffer,
                &sprites.label.sprite,
                tint(Ink::new(details.label_color)),
            );
            self.emoji(buffer, &sprites.label, tint(Ink::new(Rgba::WHITE)));
        }
    }

    /// `white` is what that would be laid down as.
    fn shaded_body(
        &mut self,
        buffer: &mut PaintBuffer,
        body: PreparedBody,
        [fill, image, shine, edge]: &[Option<Shader>; 4],
        white: Ink,
    ) {
        let figure = body.figure;
        let inner = Silhouette::within_outline(body);
        let is_bare = figure
            .details
            .as_ref()
            .is_some_and(|details| details.is_bare);
        let flat_fill = Ink::new(if is_bare {
            Rgba::default()
        } else {
            figure.color
        })
        .span();
        let flat_edge = Ink::new(figure.outline().unwrap_or_default().color).span();
        let rows = vectorized!(simd => self.cover(simd, body, inner));
        let [outer, hole] = &*self.stencils;
        for (row, y) in rows.enumerate() {
            for column in outer.covered(row) {
                let shade =
                    |shader: &Option<Shader>| shader.as_ref().map(|shader| shader.span(y, column));
                let mut colors = shade(fill).unwrap_or(flat_fill);
                if let Some(image) = shade(image) {
                    colors = span_over(&image, &colors);
                }
                if let Some(shine) = shade(shine) {
                    colors = span_atop(&shine, &colors);
                }
                let whole = *outer.span(row, column);
                if inner.is_some() {
                    let mut edge = shade(edge).unwrap_or(flat_edge);
                    // The outline's share of what the body covers of each pixel.
                    for (lane, inside) in hole.any_span(row, column).iter().copied().enumerate() {
                        let share = u32::from(whole[lane].saturating_sub(inside));
                        edge.iter_mut().for_each(|channel| {
                            channel[lane] = (u32::from(channel[lane]) * share
                                / u32::from(whole[lane].max(1)))
                                as u16
                        });
                    }
                    colors = span_over(&edge, &colors);
                }
                buffer.paint_shaded(y - self.rows.start, column, &whole, &colors, white);
            }
        }
    }

    fn flat_body(
        &mut self,
        buffer: &mut PaintBuffer,
        body: PreparedBody,
        tint: impl Fn(Ink) -> Ink,
    ) {
        let inner = Silhouette::within_outline(body);
        let fill = Ink::new(body.figure.color);
        let edge = body
            .figure
            .outline()
            .map_or(fill, |outline| Ink::new(outline.color).over(fill));
        let fill = tint(fill);
        let edge = tint(edge);
        vectorized!(simd => for (row, y) in self.cover(simd, body, inner).enumerate() {
            let [outer, hole] = &*self.stencils;
            for column in outer.covered(row) {
                let whole = outer.span(row, column);
                if inner.is_none() {
                    buffer.paint_span(simd, y - self.rows.start, column, [(whole, fill)]);
                    continue;
                }
                let inside = hole.any_span(row, column);
                let rim = simd.saturating_sub_u8x16(u8x16::load_array_ref(simd, whole), u8x16::load_array_ref(simd, inside));
                buffer.paint_span(simd, y - self.rows.start, column, [(&rim.to_array(), edge), (inside, fill)]);
            }
        });
    }

    /// The part of `body` that its `next` sample uncovers, as it looks after fading to `strength`. A body at rest
    /// uncovers nothing, so it looks the same however many samples there are.
    pub fn streak(
        &mut self,
        buffer: &mut PaintBuffer,
        body: PreparedBody,
        next: PreparedBody,
        strength: f64,
    ) {
        vectorized!(simd => self.streak_with(simd, buffer, body, next, strength));
    }

    #[inline(always)]
    fn streak_with<S: Simd>(
        &mut self,
        simd: S,
        buffer: &mut PaintBuffer,
        body: PreparedBody,
        next: PreparedBody,
        strength: f64,
    ) {
        let shapes = [body, next].map(Silhouette::of_streak);
        let mut rows = self.rows_of(body.figure);
        if let [Silhouette::Disc(now), Silhouette::Disc(later)] = shapes {
            rows = disc::rows_not_under(&now, &later, rows);
        }
        if rows.is_empty() {
            return;
        }
        self.cover_rows(simd, shapes, rows.clone());
        let ink = Ink::new(body.figure.main_color())
            .thinned(body.figure.opacity())
            .faded(strength)
            .blended(body.figure.blend());
        let opacity = ink.opacity();
        let [now, later] = &*self.stencils;
        for (row, y) in rows.enumerate() {
            for column in now.covered(row) {
                // As a share of what shows through the next sample, so that all the shares come to one layer.
                let covered = widen_bytes(simd, later.any_span(row, column));
                let uncovered =
                    simd.saturating_sub_u16x16(widen_bytes(simd, now.span(row, column)), covered);
                if uncovered.simd_eq(0).all_true() {
                    continue;
                }
                let covered = simd.cvt_f32_i32x16(widen(covered).bitcast());
                let uncovered = simd.cvt_f32_i32x16(widen(uncovered).bitcast());
                let bare = (covered * -opacity + 255.0).max(1.0);
                let share = low_bytes((uncovered * 255.0 / bare + ROUND).bitcast());
                // Read afresh: if LLVM takes the ink out of the loop, it blends in 32-bit lanes, which is slower.
                let ink = *std::hint::black_box(&ink);
                buffer.paint_span(simd, y - self.rows.start, column, [(&share, ink)]);
            }
        }
    }

    /// Returns the rows of the band that a body reaches, with its coverage of them in the first stencil and that of
    /// `second` in the other.
    #[inline(always)]
    fn cover<S: Simd>(
        &mut self,
        simd: S,
        body: PreparedBody,
        second: Option<Silhouette>,
    ) -> Range<usize> {
        let rows = self.rows_of(body.figure);
        let shapes = std::iter::once(Silhouette::of(body)).chain(second);
        self.cover_rows(simd, shapes, rows.clone());
        rows
    }

    /// Writes each shape's coverage of `rows` into a stencil of its own.
    #[inline(always)]
    fn cover_rows<'b, S: Simd>(
        &mut self,
        simd: S,
        shapes: impl IntoIterator<Item = Silhouette<'b>>,
        rows: Range<usize>,
    ) {
        for (shape, stencil) in shapes.into_iter().zip(self.stencils.iter_mut()) {
            shape.cover(simd, self.tables, rows.clone(), stencil);
        }
    }

    /// `white` is what that would be laid down as.
    pub fn shaded_sprite(
        &mut self,
        buffer: &mut PaintBuffer,
        sprite: &Sprite,
        shader: &Shader,
        white: Ink,
    ) {
        for (y, column, coverage) in sprite.spans_in(self.rows.clone()) {
            let [y, column] = [*y, *column].map(usize::from);
            buffer.paint_shaded(
                y - self.rows.start,
                column,
                coverage,
                &shader.span(y, column),
                white,
            );
        }
    }

    pub fn emoji(&mut self, buffer: &mut PaintBuffer, stamp: &Stamp, white: Ink) {
        for (sprite, shader) in &stamp.emoji {
            self.shaded_sprite(buffer, sprite, shader, white);
        }
    }

    pub fn sprite(&mut self, buffer: &mut PaintBuffer, sprite: &Sprite, ink: Ink) {
        buffer.paint_scattered(sprite.spans_in(self.rows.clone()), self.rows.start, ink);
    }
}
