//! Paints one frame in one band. Its samples go on as they are, averaged into a blur, or drawn out into streaks.

use carom_model::Canvas;

use super::brush::Brush;
use crate::list::BodyFigure;
use crate::raster::layer::{Fade, Layer};
use crate::raster::prepared::{
    Banded, PreparedBody, PreparedCoat, PreparedExposure, PreparedSample,
};

pub struct Painter<'a> {
    pub samples: &'a [PreparedSample],
    pub canvas: &'a Canvas,
    pub band: usize,
    pub brush: Brush<'a>,
    /// Clean layers to work in.
    pub blur: &'a mut Layer,
    pub sample: &'a mut Layer,
}

impl<'a> Painter<'a> {
    pub fn coats(&mut self, layer: &mut Layer, coats: &Banded<PreparedCoat>) {
        for coat in coats.in_band(self.band) {
            match coat {
                PreparedCoat::BodyGlows => self.glows(layer),
                PreparedCoat::BodiesWithoutTrail => self.bodies(layer, false),
                PreparedCoat::Mark(mark) => self.brush.mark(layer, mark),
                PreparedCoat::Sparks(sparks, blend) => {
                    self.brush.sparks(layer, sparks.in_band(self.band), *blend)
                }
            }
        }
    }

    /// Fades a trail by one frame, and adds what that frame leaves at once.
    pub fn add_to_trail(&mut self, trail: &mut Layer, exposure: &'a PreparedExposure, fade: Fade) {
        self.samples = &exposure.samples;
        trail.fade(fade);
        self.coats(trail, &exposure.marks);
        if self.canvas.has_streaks() {
            self.streaks(trail, &exposure.strengths);
        } else {
            self.bodies(trail, true);
        }
    }

    /// Those that leave a trail, or those that do not.
    pub fn bodies(&mut self, layer: &mut Layer, with_trail: bool) {
        let is_wanted = |body: &BodyFigure| body.leaves_trail() == with_trail;
        self.expose(layer, is_wanted, |painter, layer, sample| {
            painter
                .brush
                .bodies(layer, painter.in_band(sample, with_trail));
        });
    }

    fn glows(&mut self, layer: &mut Layer) {
        let is_wanted = |body: &BodyFigure| body.glow() > 0.0;
        self.expose(layer, is_wanted, |painter, layer, sample| {
            for body in painter.samples[sample].in_band(painter.band) {
                painter.brush.glow(layer, body);
            }
        });
    }

    /// What the bodies have uncovered since the frame before, each part faded by its own age.
    fn streaks(&mut self, trail: &mut Layer, strengths: &[f64]) {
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
    pub fn resting_bodies(&mut self, trail: &mut Layer) {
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
        layer: &mut Layer,
        is_wanted: impl Fn(&BodyFigure) -> bool,
        paint: impl Fn(&mut Self, &mut Layer, usize),
    ) {
        let last = self.last();
        if self.canvas.shutter == 0.0 || last == 0 {
            return paint(self, layer, last);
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
        layer.lay(self.blur);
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
