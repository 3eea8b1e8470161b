//! Paints the samples of one frame in one band: as they are, averaged into a blur, or drawn out into streaks.

use super::Sheet;
use super::brush::Brush;
use super::layer::Layer;
use super::shot::Mark;
use crate::model::Canvas;

pub struct Painter<'a> {
    pub sheet: &'a Sheet,
    pub canvas: &'a Canvas,
    pub band: usize,
    pub brush: Brush<'a>,
    /// Clean layers to work in.
    pub blur: &'a mut Layer,
    pub sample: &'a mut Layer,
}

impl<'a> Painter<'a> {
    /// Those that leave a trail, or those that do not.
    pub fn bodies(&mut self, layer: &mut Layer, with_trail: bool) {
        let is_wanted = |mark: &Mark| mark.leaves_trail() == with_trail;
        self.expose(layer, is_wanted, |painter, layer, sample| {
            painter
                .brush
                .bodies(layer, painter.marks(sample, with_trail))
        });
    }

    pub fn glows(&mut self, layer: &mut Layer) {
        self.expose(layer, Mark::glows, |painter, layer, sample| {
            for mark in painter.all_marks(sample) {
                painter.brush.glow(layer, mark);
            }
        });
    }

    /// What the bodies have uncovered since the frame before, each part faded by its own age.
    pub fn streaks(&mut self, trail: &mut Layer) {
        let last = self.last();
        for sample in 0..last {
            let strength = libm::pow(
                1.0 - self.canvas.clear,
                (last - sample) as f64 / last as f64,
            );
            let later = &self.sheet.shot.samples[sample + 1];
            for mark in self.marks(sample, true) {
                match later.binary_search_by_key(&mark.id, |next| next.id) {
                    Ok(next) => self.brush.streak(trail, mark, &later[next], strength),
                    Err(_) => self.brush.body(trail, mark, |ink| ink.faded(strength)),
                }
            }
        }
    }

    /// A resting body builds up on its own trail as it does without streaks. A fast one would leave a row of stamps.
    pub fn resting_bodies(&mut self, trail: &mut Layer) {
        for mark in self.marks(self.last(), true) {
            match mark.stillness {
                0 => {}
                255 => self.brush.bodies(trail, std::iter::once(mark)),
                share => self
                    .brush
                    .body(trail, mark, |ink| ink.thinned(f64::from(share) / 255.0)),
            }
        }
    }

    /// Paints the last sample, or under a shutter the average of all. `paint` draws only the marks that are wanted.
    fn expose(
        &mut self,
        layer: &mut Layer,
        is_wanted: impl Fn(&Mark) -> bool,
        paint: impl Fn(&mut Self, &mut Layer, usize),
    ) {
        let last = self.last();
        if self.canvas.shutter == 0.0 || last == 0 {
            return paint(self, layer, last);
        }
        let mut part = std::mem::take(self.sample);
        for sample in 0..=last {
            if self.all_marks(sample).any(&is_wanted) {
                paint(self, &mut part, sample);
                self.blur.absorb_part(&mut part, last as u32 + 1);
            }
        }
        *self.sample = part;
        layer.lay(self.blur);
        self.blur.clear();
    }

    fn last(&self) -> usize {
        self.sheet.marks.len() - 1
    }

    fn marks(&self, sample: usize, with_trail: bool) -> impl Iterator<Item = &'a Mark> + use<'a> {
        self.all_marks(sample)
            .filter(move |mark| mark.leaves_trail() == with_trail)
    }

    fn all_marks(&self, sample: usize) -> impl Iterator<Item = &'a Mark> + use<'a> {
        let listed = &self.sheet.marks[sample][self.band];
        let all = &self.sheet.shot.samples[sample];
        listed.iter().map(|&index| &all[index as usize])
    }
}
