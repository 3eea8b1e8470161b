//! Paints one frame in one band. Its samples go on as they are, averaged into a blur, or drawn out into streaks.

use carom_model::Canvas;

use super::brush::Brush;
use crate::list::BodyFigure;
use crate::raster::buffer::{Fade, PaintBuffer};
use crate::raster::prepared::{
    Banded, PreparedBody, PreparedExposure, PreparedLayer, PreparedSample,
};

pub struct Painter<'a> {
    pub samples: &'a [PreparedSample],
    pub canvas: &'a Canvas,
    pub band: usize,
    pub brush: Brush<'a>,
    /// Clean buffers to work in.
    pub blur: &'a mut PaintBuffer,
    pub sample: &'a mut PaintBuffer,
}

impl<'a> Painter<'a> {
    pub fn layers(&mut self, buffer: &mut PaintBuffer, layers: &Banded<PreparedLayer>) {
        self.brush.seams.reset(self.brush.line.len());
        for layer in layers.in_band(self.band) {
            match layer {
                PreparedLayer::BodyGlows => self.glows(buffer),
                PreparedLayer::BodiesWithoutTrail => self.bodies(buffer, false),
                PreparedLayer::Mark(mark) => self.brush.mark(buffer, mark),
                PreparedLayer::Sparks(sparks, blend) => {
                    self.brush.sparks(buffer, sparks.in_band(self.band), *blend)
                }
            }
        }
    }

    /// Fades a trail by one frame, and adds what that frame leaves at once.
    pub fn add_to_trail(
        &mut self,
        trail: &mut PaintBuffer,
        exposure: &'a PreparedExposure,
        fade: Fade,
    ) {
        self.samples = &exposure.samples;
        trail.fade(fade);
        self.layers(trail, &exposure.marks);
        if self.canvas.has_streaks() {
            self.streaks(trail, &exposure.strengths);
        } else {
            self.bodies(trail, true);
        }
    }

    /// Paints the bodies that leave a trail, or those that do not.
    pub fn bodies(&mut self, buffer: &mut PaintBuffer, with_trail: bool) {
        let is_wanted = |body: &BodyFigure| body.leaves_trail() == with_trail;
        self.expose(buffer, is_wanted, |painter, buffer, sample| {
            painter
                .brush
                .bodies(buffer, painter.in_band(sample, with_trail));
        });
    }

    fn glows(&mut self, buffer: &mut PaintBuffer) {
        let is_wanted = |body: &BodyFigure| body.glow() > 0.0;
        self.expose(buffer, is_wanted, |painter, buffer, sample| {
            for body in painter.samples[sample].in_band(painter.band) {
                painter.brush.glow(buffer, body);
            }
        });
    }

    /// What the bodies have uncovered since the frame before, each part faded by its own age.
    fn streaks(&mut self, trail: &mut PaintBuffer, strengths: &[f64]) {
        for (sample, &strength) in strengths.iter().enumerate() {
            for body in self.in_band(sample, true) {
                match self.samples[sample + 1].find(body) {
                    Some(next) => self.brush.streak(trail, body, next, strength),
                    None => self.brush.body(trail, body, |ink| ink.faded(strength)),
                }
            }
        }
    }

    /// A resting body builds up on its own trail as it does without streaks. A fast one would leave a row of stamps.
    pub fn resting_bodies(&mut self, trail: &mut PaintBuffer) {
        for body in self.in_band(self.last(), true) {
            match body.figure.stillness {
                0 => {}
                255 => self.brush.bodies(trail, std::iter::once(body)),
                share => self
                    .brush
                    .body(trail, body, |ink| ink.thinned(f64::from(share) / 255.0)),
            }
        }
    }

    /// Paints the last sample, or under a shutter the average of all. `paint` draws only the bodies that are wanted.
    fn expose(
        &mut self,
        buffer: &mut PaintBuffer,
        is_wanted: impl Fn(&BodyFigure) -> bool,
        paint: impl Fn(&mut Self, &mut PaintBuffer, usize),
    ) {
        let last = self.last();
        if self.canvas.shutter == 0.0 || last == 0 {
            return paint(self, buffer, last);
        }
        let mut part = std::mem::take(self.sample);
        for sample in 0..=last {
            if self.samples[sample]
                .in_band(self.band)
                .any(|body| is_wanted(body.figure))
            {
                paint(self, &mut part, sample);
                self.blur.absorb_part(&mut part, last as u32 + 1);
            }
        }
        *self.sample = part;
        buffer.lay(self.blur);
        self.blur.clear();
    }

    fn last(&self) -> usize {
        self.samples.len() - 1
    }

    fn in_band(
        &self,
        sample: usize,
        with_trail: bool,
    ) -> impl Iterator<Item = PreparedBody<'a>> + use<'a> {
        self.samples[sample]
            .in_band(self.band)
            .filter(move |body| body.figure.leaves_trail() == with_trail)
    }
}
