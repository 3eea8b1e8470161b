//! Paints bodies and sprites onto one band of the picture.

use fearless_simd::{prelude::*, u8x16};
use std::ops::Range;

use super::disc::{Disc, SmallDisc, Tables, pixels_within};
use super::layer::{Coverage, Ink, LANES, Layer, ROUND};
use super::shot::Mark;
use super::sprite::Sprite;

use crate::simd::{low_bytes, vectorized, widen, widen_bytes};

pub struct Brush<'a> {
    pub tables: &'a Tables,
    /// The band's rows in the picture.
    pub rows: Range<usize>,
    /// Two rows of coverage to work in.
    pub lines: &'a mut [Vec<Coverage>; 2],
}

#[derive(Clone, Copy)]
enum Shape<'a> {
    Disc(Disc),
    Sprite(&'a Sprite),
}

impl<'a> Shape<'a> {
    fn of(mark: &'a Mark) -> Shape<'a> {
        match &mark.details {
            Some(details) if details.half_size.is_some() => Shape::Sprite(&details.sprites.outer),
            _ => Shape::Disc(mark.disc),
        }
    }

    #[inline(always)]
    fn cover(self, tables: &Tables, y: usize, line: &mut [Coverage]) -> Range<usize> {
        match self {
            Shape::Disc(disc) if disc.radius > 0.0 => disc.cover(tables, y, line),
            Shape::Disc(_) => 0..0,
            Shape::Sprite(sprite) => sprite.cover(y, line),
        }
    }
}

impl Brush<'_> {
    /// The rows of the band within `reach` of a mark's centre.
    #[inline(always)]
    fn rows_near(&self, mark: &Mark, reach: f64) -> Range<usize> {
        let rows = pixels_within(mark.disc.centre.y, reach, self.rows.end);
        rows.start.max(self.rows.start)..rows.end
    }

    pub fn bodies<'m>(&mut self, layer: &mut Layer, marks: impl Iterator<Item = &'m Mark>) {
        vectorized!(simd => for mark in marks {
                    if mark.details.is_some() {
                        self.body(layer, mark, |ink| ink);
                        continue;
                    }
                    let ink = Ink::new(mark.color);
        let rows = self.rows_near(mark, mark.disc.radius);
        let width = self.lines[0].len() * LANES;
                    let mut small = mark.disc.is_small().then(|| SmallDisc::new(&mark.disc, self.tables, rows.start, width));
                    for y in rows {
                        let columns = match &mut small {
                            Some(small) => small.cover_next(self.tables, &mut self.lines[0]),
                            None => mark.disc.cover(self.tables, y, &mut self.lines[0]),
                        };
                        layer.paint(simd, y - self.rows.start, columns, [(&self.lines[0], ink)]);
                    }
                });
    }

    pub fn glow(&mut self, layer: &mut Layer, mark: &Mark) {
        let Some(details) = mark.details.as_ref().filter(|details| details.glow > 0.0) else {
            return;
        };
        let ink = Ink::new(mark.main_color());
        if details.half_size.is_some() {
            return self.sprite(layer, &details.sprites.halo, ink);
        }
        vectorized!(simd => for y in self.rows_near(mark, mark.reach()) {
            let columns = mark.disc.cover_halo(simd, details.glow, y, &mut self.lines[0]);
            layer.paint(simd, y - self.rows.start, columns, [(&self.lines[0], ink)]);
        });
    }

    /// Any one body, with its inks changed by `tint`.
    pub fn body(&mut self, layer: &mut Layer, mark: &Mark, tint: impl Fn(Ink) -> Ink) {
        let outlined = mark
            .details
            .as_ref()
            .filter(|details| details.outline.width > 0.0);
        let inner = outlined.map(|details| match details.half_size {
            Some(_) => Shape::Sprite(&details.sprites.inner),
            None => Shape::Disc(Disc {
                radius: mark.disc.radius - f64::from(details.outline.width),
                ..mark.disc
            }),
        });
        let fill = Ink::new(mark.color);
        let [fill, edge] = [
            fill,
            outlined.map_or(fill, |details| Ink::new(details.outline.color).over(fill)),
        ]
        .map(&tint);
        vectorized!(simd => for y in self.rows_of_shape(mark) {
                    let row = y - self.rows.start;
        let columns = self.cover(Shape::of(mark), inner, y);
                    let [outer, hole] = &mut *self.lines;
                    if inner.is_none() {
                        layer.paint(simd, row, columns, [(outer, fill)]);
                        continue;
                    }
                    for column in columns.clone() {
                        let all = u8x16::load_array(simd, outer[column]);
        let inside = u8x16::load_array(simd, hole[column]);
                        outer[column] = simd.saturating_sub_u8x16(all, inside).to_array();
                    }
                    layer.paint(simd, row, columns, [(outer, edge), (hole, fill)]);
                });
        if let Some(details) = &mark.details {
            self.sprite(
                layer,
                &details.sprites.label,
                tint(Ink::new(details.label_color)),
            );
        }
    }

    /// The part of `mark` that its `next` sample uncovers, as it looks after fading to `strength`. A body at rest
    /// uncovers nothing, so it looks the same however many samples there are.
    pub fn streak(&mut self, layer: &mut Layer, mark: &Mark, next: &Mark, strength: f64) {
        let ink = Ink::new(mark.main_color()).faded(strength);
        let opacity = ink.opacity();
        vectorized!(simd => for y in self.rows_of_shape(mark) {
            let columns = self.cover(Shape::of(mark), Some(Shape::of(next)), y);
            let [now, later] = &mut *self.lines;
            for column in columns.clone() {
                // As a share of what shows through the next sample, so that all the shares come to one coat.
                let covered = widen_bytes(simd, &later[column]);
                let uncovered = simd.saturating_sub_u16x16(widen_bytes(simd, &now[column]), covered);
                let bare = (simd.cvt_f32_i32x16(widen(covered).bitcast()) * -opacity + 255.0).max(1.0);
                now[column] = low_bytes((simd.cvt_f32_i32x16(widen(uncovered).bitcast()) * 255.0 / bare + ROUND).bitcast());
            }
            layer.paint(simd, y - self.rows.start, columns, [(now, ink)]);
        });
    }

    fn rows_of_shape(&self, mark: &Mark) -> Range<usize> {
        self.rows_near(
            mark,
            mark.reach() - mark.details.as_ref().map_or(0.0, |details| details.glow),
        )
    }

    /// Returns the spans of row `y` that `shape` covers, with its coverage there in the first line and that of
    /// `second` in the other.
    #[inline(always)]
    fn cover(&mut self, shape: Shape, second: Option<Shape>, y: usize) -> Range<usize> {
        let columns = shape.cover(self.tables, y, &mut self.lines[0]);
        if let Some(second) = second {
            self.lines[1][columns.clone()].fill([0; LANES]);
            second.cover(self.tables, y, &mut self.lines[1]);
        }
        columns
    }

    pub fn sprite(&mut self, layer: &mut Layer, sprite: &Sprite, ink: Ink) {
        let line = &mut self.lines[0];
        vectorized!(simd => for &(y, column, coverage) in sprite.spans_in(self.rows.clone()) {
            let column = usize::from(column);
            line[column] = coverage;
            layer.paint(simd, usize::from(y) - self.rows.start, column..column + 1, [(line, ink)]);
        });
    }
}
