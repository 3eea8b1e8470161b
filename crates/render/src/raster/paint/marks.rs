//! Paints marks, and bodies that have a gradient or a picture, onto one band.

use carom_base::color::Rgba;
use carom_base::simd::vectorized;

use super::brush::Brush;
use crate::raster::buffer::{Ink, PaintBuffer};
use crate::raster::coverage::{Coverage, Sprite, disc, pixels_within, rounded_box};
use crate::raster::prepared::{Cover, PreparedMark};
use crate::raster::shader::Shader;

impl Brush<'_> {
    pub fn mark(&mut self, buffer: &mut PaintBuffer, mark: &PreparedMark) {
        let shader = mark.shader.as_deref();
        let ink = shader
            .map_or(Ink::new(mark.color), |shader| {
                Ink::new(Rgba::WHITE).thinned(shader.opacity)
            })
            .blended(mark.blend);
        match &mark.cover {
            Cover::Stamp(stamp) => {
                match shader {
                    Some(shader) => self.shaded_sprite(buffer, &stamp.sprite, shader, ink),
                    None if mark.may_abut => self.abutting(buffer, &stamp.sprite, mark.color),
                    None => self.sprite(buffer, &stamp.sprite, ink),
                }
                let opacity = shader.map_or(f64::from(mark.color.alpha()) / 255.0, |shader| {
                    shader.opacity
                });
                self.emoji(
                    buffer,
                    stamp,
                    Ink::new(Rgba::WHITE).thinned(opacity).blended(mark.blend),
                );
            }
            Cover::Disc(disc) if disc.radius > 0.0 => {
                let rows = pixels_within(disc.centre.y, disc.radius, self.rows.end);
                let rows = rows.start.max(self.rows.start)..rows.end;
                vectorized!(simd => {
                    disc::cover(disc, simd, self.tables, rows.clone(), &mut self.stencils[0]);
                    let stencil = &self.stencils[0];
                    for (row, y) in rows.enumerate() {
                        for column in stencil.covered(row) {
                            self.paint_span(simd, buffer, (y, column), stencil.span(row, column), shader, ink);
                        }
                    }
                });
            }
            Cover::Disc(_) => {}
            Cover::RoundedBox(shape) => {
                let rows = rounded_box::rows(shape, self.rows.end);
                let rows = rows.start.max(self.rows.start)..rows.end;
                vectorized!(simd => rounded_box::cover(shape, simd, rows, self.line.len(), #[inline(always)] |y, column, coverage| {
                    self.paint_span(simd, buffer, (y, column), coverage, shader, ink)
                }));
            }
        }
    }

    fn abutting(&mut self, buffer: &mut PaintBuffer, sprite: &Sprite, color: Rgba) {
        let top = self.rows.start;
        let mut spans = sprite.spans_in(self.rows.clone()).to_vec();
        for (y, column, coverage) in &mut spans {
            let row = usize::from(*y) - top;
            *coverage = self.seams.close(row, (*column).into(), *coverage, color);
        }
        buffer.paint_scattered(&spans, top, Ink::new(color));
    }

    /// With a `shader`, `ink` is what white would be.
    #[inline(always)]
    fn paint_span<S: fearless_simd::Simd>(
        &self,
        simd: S,
        buffer: &mut PaintBuffer,
        (y, column): (usize, usize),
        coverage: &Coverage,
        shader: Option<&Shader>,
        ink: Ink,
    ) {
        let row = y - self.rows.start;
        match shader {
            Some(shader) => {
                buffer.paint_shaded(row, column, coverage, &shader.span(y, column), ink)
            }
            None => buffer.paint_span(simd, row, column, [(coverage, ink)]),
        }
    }
}
