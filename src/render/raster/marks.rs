//! Paints marks, and bodies that have a gradient or a picture, onto one band.

use std::ops::Range;

use super::brush::Brush;
use super::coverage::{LANES, pixels_within};
use super::layer::{Ink, Layer};
use super::lines::Lines;
use super::prepared::{Cover, PreparedMark};
use super::shader::Shader;
use crate::color::Rgba;
use crate::simd::vectorized;

impl Brush<'_> {
    pub fn mark(&mut self, layer: &mut Layer, mark: &PreparedMark) {
        let shader = mark.shader.as_deref();
        let ink = shader
            .map_or(Ink::new(mark.color), |shader| {
                Ink::new(Rgba::WHITE).thinned(shader.opacity)
            })
            .blended(mark.blend);
        match &mark.cover {
            Cover::Stamp(stamp) => {
                match shader {
                    Some(shader) => self.shaded_sprite(layer, &stamp.sprite, shader, ink),
                    None => self.sprite(layer, &stamp.sprite, ink),
                }
                let opacity = shader.map_or(f64::from(mark.color.alpha()) / 255.0, |shader| {
                    shader.opacity
                });
                self.emoji(
                    layer,
                    stamp,
                    Ink::new(Rgba::WHITE).thinned(opacity).blended(mark.blend),
                );
            }
            Cover::Lines(lines) => self.straight_lines(layer, lines, shader, ink),
            Cover::Disc(disc) if disc.radius > 0.0 => {
                let rows = pixels_within(disc.centre.y, disc.radius, self.rows.end);
                vectorized!(simd => for y in rows.start.max(self.rows.start)..rows.end {
                    let columns = disc.cover(self.tables, y, &mut self.lines[0]);
                    self.paint_row(simd, layer, y, columns, shader, ink);
                });
            }
            Cover::Disc(_) => {}
        }
    }

    /// Through the first line. With a `shader`, `ink` is what white would be.
    #[inline(always)]
    fn paint_row<S: fearless_simd::Simd>(
        &self,
        simd: S,
        layer: &mut Layer,
        y: usize,
        columns: Range<usize>,
        shader: Option<&Shader>,
        ink: Ink,
    ) {
        let row = y - self.rows.start;
        let Some(shader) = shader else {
            return layer.paint(simd, row, columns, [(&self.lines[0], ink)]);
        };
        for column in columns {
            layer.paint_shaded(
                row,
                column,
                &self.lines[0][column],
                &shader.span(y, column),
                ink,
            );
        }
    }

    /// Where two overlap, the paint goes on once.
    fn straight_lines(
        &mut self,
        layer: &mut Layer,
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
        self.lines[0].fill([0; LANES]);
        vectorized!(simd => for y in rows {
            for segment in near.iter().filter(|segment| segment.rows.contains(&y)) {
                covered.push(lines.cover(simd, segment, y, &mut self.lines[0]));
            }
            for column in covered.drain(..).flatten() {
                if self.lines[0][column] != [0; LANES] {
                    self.paint_row(simd, layer, y, column..column + 1, shader, ink);
                    self.lines[0][column] = [0; LANES];
                }
            }
        });
    }
}
