//! Shares the drawing of a batch of frames out among threads.

use std::collections::VecDeque;
use std::sync::Arc;

use carom_base::geom::{Pose, Rect};
use carom_base::pixels::{Frame, Ground, Rows};
use carom_model::{Backdrop, Scene};

use super::band::{Band, BandTrails};
use super::bloom::bloom;
use super::coverage::{BAND, pixels_within};
use super::memory::TrailMemory;
use super::outlines::Outlines;
use super::prepared::{
    Banded, PreparedExposure, PreparedFrame, PreparedLayer, PreparedMark, PreparedSample,
};
use super::shader::Shader;
use super::shake::shake;
use crate::list::{
    Blend, BodyFigure, DrawList, Exposure, Extent, Layer, Mark, Pattern, Shading, Space,
};
use crate::view::View;

use rayon::prelude::*;

pub struct Renderer<'a> {
    scene: &'a Scene,
    /// The view of the picture.
    view: View,
    memory: TrailMemory,
    outlines: Outlines,
    bands: Vec<Band>,
    /// A background that is not one colour, once a frame has been shown.
    ground: Option<Ground>,
    /// The step that was drawn last.
    last: Option<PreparedFrame>,
    /// Under a moving camera: the latest exposures, by step.
    history: VecDeque<(u32, Arc<Exposure>)>,
}

/// What earlier frames have left on the picture, if the camera does not move.
#[derive(Clone)]
pub struct Trails(Vec<BandTrails>);

impl Trails {
    pub fn bytes(&self) -> usize {
        self.0.iter().map(BandTrails::bytes).sum()
    }
}

/// `None` where the background is one colour.
fn backdrop(scene: &Scene, view: View) -> Option<Shader> {
    let pattern = match &scene.style.backdrop {
        Backdrop::Paint(paint) => Pattern::Gradient(scene.gradient(*paint)?.clone()),
        Backdrop::Image(image) => Pattern::Image(image.clone()),
    };
    let half_size = view.bounds().centre();
    Some(Shader::new(
        &Shading {
            pattern,
            extent: Extent {
                pose: Pose::new(half_size, 0.0),
                half_size,
                is_round: false,
            },
            opacity: 1.0,
        },
        View::WORLD,
    ))
}

impl<'a> Renderer<'a> {
    pub fn new(scene: &'a Scene, view: View) -> Renderer<'a> {
        let width = view.size.0 as usize;
        let height = view.size.1 as usize;
        let memory = TrailMemory::new(scene);
        let band = |top: usize| Band::new(scene.canvas, memory, width, top..height.min(top + BAND));
        Renderer {
            scene,
            view,
            memory,
            outlines: Outlines::new(scene, view),
            bands: (0..height).step_by(BAND).map(band).collect(),
            ground: None,
            last: None,
            history: VecDeque::new(),
        }
    }

    pub fn trails(&self) -> Trails {
        Trails(self.bands.iter().map(|band| band.trails.clone()).collect())
    }

    /// They must come from a renderer of the same scene and view.
    pub fn restore_trails(&mut self, trails: &Trails) {
        self.last = None;
        for (band, trails) in self.bands.iter_mut().zip(&trails.0) {
            band.trails.clone_from(trails);
        }
    }

    pub fn clear_trails(&mut self) {
        self.history.clear();
        self.last = None;
        for band in &mut self.bands {
            band.trails.clear();
        }
    }

    /// Draws `lists`, and writes those that are shown into `frames`, one each.
    ///
    /// From call to call, every shown frame must follow all the steps from its `TrailMemory::first_needed`.
    pub fn draw(&mut self, lists: Vec<DrawList>, frames: &mut [Frame]) {
        let mut batch: Vec<PreparedFrame> = match self.memory.redrawn {
            None => lists
                .into_par_iter()
                .map(|list| self.prepare(list, Vec::new()))
                .collect(),
            Some(_) => {
                let shown: Vec<_> = lists
                    .into_iter()
                    .filter_map(|list| self.remember(list))
                    .collect();
                shown
                    .into_par_iter()
                    .map(|(list, history)| self.prepare_again(list, &history))
                    .collect()
            }
        };
        if !frames.is_empty() && self.ground.is_none() {
            self.ground = self.draw_backdrop();
        }
        // By band: its rows of each frame.
        let mut targets: Vec<Vec<Rows>> = self.bands.iter().map(|_| Vec::new()).collect();
        let shown = batch
            .iter()
            .filter_map(|prepared| Some((prepared.frame?, prepared.background)));
        for (frame, (number, background)) in frames.iter_mut().zip(shown) {
            frame.number = number;
            let ground = self.ground.clone().unwrap_or(Ground::Plain(background.0));
            for (rows, band) in frame.bands(ground).zip(&mut targets) {
                band.push(rows);
            }
        }
        let bands = self.bands.par_iter_mut().zip(targets).with_max_len(1);
        bands.for_each(|(band, targets)| {
            band.draw_all(self.last.as_ref(), &batch, targets, self.ground.as_ref())
        });
        let shakes = batch
            .iter()
            .filter(|prepared| prepared.frame.is_some())
            .map(|prepared| prepared.shake);
        frames
            .par_iter_mut()
            .zip(shakes.collect::<Vec<_>>())
            .with_max_len(1)
            .for_each(|(frame, offset)| {
                shake(frame, [offset.x as isize, offset.y as isize]);
                if self.scene.canvas.bloom > 0.0 {
                    bloom(frame, self.scene.canvas.bloom);
                }
            });
        if let Some(last) = batch.pop() {
            self.last = Some(last);
        }
    }

    /// `None` where the background is one colour.
    fn draw_backdrop(&mut self) -> Option<Ground> {
        let shader = backdrop(self.scene, self.view)?;
        let mut picture = Frame::blank(self.view.size);
        let rows: Vec<Rows> = picture.bands(Ground::Plain([0; 4])).collect();
        let bands = self.bands.par_iter_mut().zip(rows);
        bands.for_each(|(band, rows)| band.set_backdrop(&shader, rows));
        Some(picture.into_ground())
    }

    /// Takes a list's exposure into the history. For one that is shown, returns the exposures that it needs, its own last.
    fn remember(&mut self, mut list: DrawList) -> Option<(DrawList, Vec<Arc<Exposure>>)> {
        let exposure = Exposure {
            samples: std::mem::take(&mut list.exposure.samples),
            marks: list.exposure.marks.clone(),
        };
        self.history.push_back((list.step, Arc::new(exposure)));
        let first = self.memory.first_needed(list.step);
        self.history.retain(|(step, _)| *step >= first);
        list.frame.map(|_| {
            (
                list,
                self.history
                    .iter()
                    .map(|(_, exposure)| exposure.clone())
                    .collect(),
            )
        })
    }

    /// Under a moving camera, the trails are drawn again through the present view.
    fn prepare_again(&self, mut list: DrawList, history: &[Arc<Exposure>]) -> PreparedFrame {
        let canvas = &self.scene.canvas;
        let view = list.views[list.views.len() - 1];
        let visible = view.visible();
        let (earlier, now) = history.split_at(history.len() - 1);
        let is_in_sight =
            |body: &&BodyFigure| Rect::around(body.disc.centre, body.reach()).meets(visible);
        let redrawn = |exposure: &Arc<Exposure>| {
            let last = exposure.samples.len() - 1;
            let samples = exposure.samples.iter().enumerate().map(|(sample, bodies)| {
                // A streak has only its body's shape and colour.
                let is_whole = |body: &BodyFigure| {
                    !canvas.has_streaks() || (sample == last && body.stillness > 0)
                };
                let with_trails = bodies
                    .iter()
                    .filter(|body| body.leaves_trail())
                    .filter(is_in_sight);
                with_trails
                    .map(|body| body.through(view, is_whole(body)))
                    .collect()
            });
            self.prepare_exposure(
                Exposure {
                    samples: samples.collect(),
                    marks: exposure.marks.clone(),
                },
                view,
            )
        };
        let earlier = earlier.iter().map(redrawn).collect();
        for (bodies, &own_view) in now[0].samples.iter().zip(&list.views) {
            // What the camera follows is not blurred.
            let view = if canvas.shutter > 0.0 { own_view } else { view };
            let in_sight = bodies
                .iter()
                .filter(|body| Rect::around(body.disc.centre, body.reach()).meets(view.visible()));
            list.exposure
                .samples
                .push(in_sight.map(|body| body.through(view, true)).collect());
        }
        self.prepare(list, earlier)
    }

    fn prepare(&self, list: DrawList, earlier: Vec<PreparedExposure>) -> PreparedFrame {
        let view = list.views[list.views.len() - 1];
        PreparedFrame {
            step: list.step,
            frame: list.frame,
            background: list.background,
            shake: list.shake,
            earlier,
            exposure: self.prepare_exposure(list.exposure, view),
            below_trails: self.prepare_layers(list.below_trails, view),
            above_trails: self.prepare_layers(list.above_trails, view),
        }
    }

    fn prepare_exposure(&self, exposure: Exposure, view: View) -> PreparedExposure {
        let marks = exposure
            .marks
            .iter()
            .map(|mark| PreparedLayer::Mark(self.prepare_mark(mark, view)))
            .collect();
        let last = exposure.samples.len().saturating_sub(1);
        let strength = |sample: usize| {
            let age = (last - sample) as f64 / last as f64;
            libm::pow(1.0 - self.scene.canvas.clear, age)
        };
        PreparedExposure {
            strengths: (0..last).map(strength).collect(),
            samples: exposure
                .samples
                .into_iter()
                .map(|bodies| self.prepare_bodies(bodies))
                .collect(),
            marks: self.banded(marks),
        }
    }

    fn prepare_bodies(&self, bodies: Vec<BodyFigure>) -> PreparedSample {
        let height = self.view.size.1 as usize;
        let mut sprites = Vec::new();
        if bodies.iter().any(|body| body.details.is_some()) {
            self.outlines.labels.make_room_for(bodies.len());
            sprites = bodies
                .par_iter()
                .map(|body| self.outlines.body_sprites(body))
                .collect();
        }
        let rows = |body: &BodyFigure| pixels_within(body.disc.centre.y, body.reach(), height);
        PreparedSample {
            bodies: Banded::new(bodies, height, rows),
            sprites,
        }
    }

    /// `world` is the view of the world.
    fn prepare_mark(&self, mark: &Mark, world: View) -> PreparedMark {
        let view = if mark.space == Space::Canvas {
            world
        } else {
            self.view
        };
        PreparedMark {
            cover: self.outlines.cover(&mark.figure, mark.key, view),
            color: mark.color,
            shader: mark
                .shading
                .as_ref()
                .map(|shading| Box::new(Shader::new(shading, view))),
            blend: mark.blend,
            may_abut: mark.may_abut && mark.blend == Blend::Over,
        }
    }

    fn prepare_layers(&self, layers: Vec<Layer>, view: View) -> Banded<PreparedLayer> {
        self.outlines.labels.make_room_for(layers.len());
        let prepare = |layer| match layer {
            Layer::BodyGlows => PreparedLayer::BodyGlows,
            Layer::BodiesWithoutTrail => PreparedLayer::BodiesWithoutTrail,
            Layer::Mark(mark) => PreparedLayer::Mark(self.prepare_mark(&mark, view)),
            Layer::Sparks(sparks, blend) => {
                PreparedLayer::Sparks(self.prepare_bodies(sparks), blend)
            }
        };
        self.banded(layers.into_par_iter().map(prepare).collect())
    }

    fn banded(&self, layers: Vec<PreparedLayer>) -> Banded<PreparedLayer> {
        let height = self.view.size.1 as usize;
        let rows = |layer: &PreparedLayer| match layer {
            PreparedLayer::Mark(mark) => mark.cover.rows(height),
            _ => 0..height,
        };
        Banded::new(layers, height, rows)
    }
}
