//! Shares the drawing of a batch of frames out among threads.

use rayon::prelude::*;

use super::band::Band;
use super::coverage::pixels_within;
use super::outlines::Outlines;
use super::prepared::{BAND, Banded, PreparedCoat, PreparedFrame, PreparedSample};
use crate::frame::Frame;
use crate::model::Scene;
use crate::render::list::{BodyFigure, Coat, DrawList};
use crate::render::view::View;

pub struct Renderer<'a> {
    width: usize,
    height: usize,
    outlines: Outlines<'a>,
    bands: Vec<Band>,
}

impl<'a> Renderer<'a> {
    pub fn new(scene: &'a Scene, view: View) -> Renderer<'a> {
        let width = view.size.0 as usize;
        let height = view.size.1 as usize;
        let band = |top: usize| Band::new(scene.canvas, width, top..height.min(top + BAND));
        Renderer {
            width,
            height,
            outlines: Outlines::new(scene, view),
            bands: (0..height).step_by(BAND).map(band).collect(),
        }
    }

    /// Draws `lists`, and writes those that are shown into `frames`, one each.
    ///
    /// From call to call, every shown frame must follow all those from its `TrailMemory::first_needed`.
    pub fn draw(&mut self, lists: Vec<DrawList>, frames: &mut [Frame]) {
        let batch: Vec<PreparedFrame> = lists
            .into_par_iter()
            .map(|list| self.prepare(list))
            .collect();
        // By band: its rows of each frame.
        let mut targets: Vec<Vec<&mut [[u8; 4]]>> = self.bands.iter().map(|_| Vec::new()).collect();
        let shown = batch.iter().filter(|prepared| prepared.is_shown);
        for (frame, prepared) in frames.iter_mut().zip(shown) {
            frame.number = prepared.frame;
            for (pixels, band) in frame.pixels.chunks_mut(BAND * self.width).zip(&mut targets) {
                band.push(pixels);
            }
        }
        let bands = self.bands.par_iter_mut().zip(targets).with_max_len(1);
        bands.for_each(|(band, targets)| band.draw_all(&batch, targets));
    }

    fn prepare(&self, list: DrawList) -> PreparedFrame {
        PreparedFrame {
            frame: list.frame,
            is_shown: list.is_shown,
            samples: list
                .samples
                .into_iter()
                .map(|bodies| self.prepare_bodies(bodies))
                .collect(),
            below_trails: self.prepare_coats(list.below_trails),
            above_trails: self.prepare_coats(list.above_trails),
        }
    }

    fn prepare_bodies(&self, bodies: Vec<BodyFigure>) -> PreparedSample {
        let mut sprites = Vec::new();
        if bodies.iter().any(|body| body.details.is_some()) {
            sprites = bodies
                .par_iter()
                .map(|body| self.outlines.body_sprites(body))
                .collect();
        }
        let rows = |body: &BodyFigure| pixels_within(body.disc.centre.y, body.reach(), self.height);
        PreparedSample {
            bodies: Banded::new(bodies, self.height, rows),
            sprites,
        }
    }

    fn prepare_coats(&self, coats: Vec<Coat>) -> Banded<PreparedCoat> {
        let prepare = |coat| match coat {
            Coat::BodyGlows => PreparedCoat::BodyGlows,
            Coat::BodiesWithoutTrail => PreparedCoat::BodiesWithoutTrail,
            Coat::Figure(figure, color) => {
                PreparedCoat::Sprite(self.outlines.sprite(figure), color)
            }
        };
        let rows = |coat: &PreparedCoat| match coat {
            PreparedCoat::BodyGlows | PreparedCoat::BodiesWithoutTrail => 0..self.height,
            PreparedCoat::Sprite(sprite, _) => sprite.rows(),
        };
        Banded::new(
            coats.into_par_iter().map(prepare).collect(),
            self.height,
            rows,
        )
    }
}
