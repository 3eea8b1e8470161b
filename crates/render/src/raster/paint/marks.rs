//! Paints marks, and bodies that have a gradient or a picture, onto one band.

use carom_base::color::Rgba;
use carom_base::pixels::LANES;
use carom_base::simd::vectorized;

use super::brush::Brush;
use crate::raster::buffer::{Ink, PaintBuffer};
use crate::raster::coverage::{Coverage, Lines, disc, pixels_within};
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
            Cover::Lines(lines) => self.straight_lines(buffer, lines, shader, ink),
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
        }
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

    /// Where two overlap, the paint goes on once.
    fn straight_lines(
        &mut self,
        buffer: &mut PaintBuffer,
        lines: &Lines,
        shader: Option<&Shader>,
        ink: Ink,
    ) {
        let rows = self.rows.clone();
        let near: Vec<_> = lines
            .segments
            .iter()
            .filter(|segment| segment.rows.start < rows.end && rows.start < segment.rows.end)
            .collect();
        let mut covered = Vec::new();
        self.line.fill([0; LANES]);
        vectorized!(simd => for y in rows {
            for segment in near.iter().filter(|segment| segment.rows.contains(&y)) {
                covered.push(lines.cover(simd, segment, y, self.line));
            }
            for column in covered.drain(..).flatten() {
                if self.line[column] != [0; LANES] {
                    self.paint_span(simd, buffer, (y, column), &self.line[column], shader, ink);
                    self.line[column] = [0; LANES];
                }
            }
        });
    }
}
