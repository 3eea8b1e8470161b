//! Everything in one frame, in the order in which it is laid down.

use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::geom::{Pose, Rect, Vec2};
use carom_model::{Backdrop, DrawLayer, Item, Subject};
use carom_sim::State;

use super::body::BodyFigure;
use super::drawing::{self, Viewpoint};
use super::marks::{Blend, Extent, Figure, Mark, Owner, Pen, Space, Tint, writing};
use super::sparks::{self, SparkRun};
use super::{body_shadows, chart, link, obstacle};
use crate::view::View;

pub struct DrawList {
    /// Counts the frames from the first that leads into the clip.
    pub step: u32,
    /// `None` for a frame that is drawn only for the trail that it leaves.
    pub frame: Option<u32>,
    /// The view of the world, at each sample's time. The last is at the frame's own.
    pub views: Vec<View>,
    pub exposure: Exposure,
    pub background: Rgba,
    /// In whole pixels of the picture.
    pub shake: Vec2,
    /// From the bottom up: what lies between the background and the trails, with the bodies that leave them.
    pub below_trails: Vec<Layer>,
    pub above_trails: Vec<Layer>,
}

/// What one frame adds to the trails.
pub struct Exposure {
    /// The bodies at each sample's time, by id. The last is at the frame's own; for streaks, the first is at that of the
    /// frame before. They are in pixels of the picture; or under a moving camera, of the world.
    pub samples: Vec<Vec<BodyFigure>>,
    pub marks: Arc<[Mark]>,
}

/// One thing that is painted over those before it.
pub enum Layer {
    BodyGlows,
    BodiesWithoutTrail,
    Mark(Box<Mark>),
    /// In pixels of the picture.
    Sparks(Vec<BodyFigure>, Blend),
}

fn layers(marks: Vec<Mark>) -> impl Iterator<Item = Layer> {
    marks.into_iter().map(|mark| Layer::Mark(Box::new(mark)))
}

impl DrawList {
    /// `state` is at the frame's own time. `picture` is the view of what is placed in the picture.
    pub fn new(
        state: &State,
        picture: View,
        step: u32,
        frame: Option<u32>,
        samples: Vec<(View, Vec<BodyFigure>)>,
    ) -> DrawList {
        let scene = &*state.scene;
        let (views, samples): (Vec<View>, Vec<Vec<BodyFigure>>) = samples.into_iter().unzip();
        let appearance = &state.appearance();
        let background = match scene.style.backdrop {
            Backdrop::Paint(paint) if scene.gradient(paint).is_none() => appearance
                .color(paint, Item::None)
                .unwrap_or(scene.canvas.background),
            _ => scene.canvas.background,
        };
        let viewpoint = Viewpoint {
            state,
            appearance,
            world: views[views.len() - 1],
            picture,
            background,
        };
        let exposure = Exposure {
            samples,
            marks: drawing::marks(DrawLayer::Trail, viewpoint).into(),
        };
        let mut list = DrawList {
            step,
            frame,
            views,
            exposure,
            background,
            shake: state.shake(picture.scale),
            below_trails: Vec::new(),
            above_trails: Vec::new(),
        };
        if frame.is_some() {
            list.add_layers(viewpoint);
        }
        list
    }

    fn add_layers(&mut self, viewpoint: Viewpoint) {
        let Viewpoint {
            state,
            appearance,
            world,
            background,
            ..
        } = viewpoint;
        let [behind, in_front] = obstacle::marks(state, appearance, world.visible(), background);
        let back = drawing::marks(DrawLayer::Back, viewpoint);
        for marks in [
            behind.shadows,
            behind.solids,
            back,
            in_front.shadows,
            body_shadows::marks(state, world),
        ] {
            self.below_trails.extend(layers(marks));
        }
        let [links, hinges] = link::marks(viewpoint);
        self.below_trails.extend(layers(links));
        if self
            .exposure
            .samples
            .iter()
            .flatten()
            .any(|body| body.glow() > 0.0)
        {
            self.below_trails.push(Layer::BodyGlows);
        }
        self.above_trails.push(Layer::BodiesWithoutTrail);
        self.above_trails.extend(layers(in_front.solids));
        self.above_trails.extend(layers(hinges));
        for run in sparks::runs(state, world) {
            match run {
                SparkRun::Dots(dots, blend) => self.above_trails.push(Layer::Sparks(dots, blend)),
                SparkRun::Marks(marks) => self.above_trails.extend(layers(marks)),
            }
        }
        let mut marks = drawing::marks(DrawLayer::Front, viewpoint);
        marks.extend(border(viewpoint));
        for index in 0..state.scene.style.charts.len() {
            marks.extend(chart::marks(index, state, appearance, background));
        }
        for (index, caption) in state.scene.style.captions.iter().enumerate() {
            writing::add_caption(index, caption, &state.scene, appearance, &mut marks);
        }
        self.above_trails.extend(layers(marks));
    }
}

/// Under a camera it lies along the edge of the canvas, and not of the picture.
fn border(
    Viewpoint {
        state, appearance, ..
    }: Viewpoint,
) -> Option<Mark> {
    let scene = &*state.scene;
    let (width, paint) = scene.style.border?;
    let size = scene.canvas.size;
    let pen = Pen {
        space: Space::Canvas,
        owner: (!scene.has_moving_camera()).then_some((Owner::Border, 0)),
        blend: Blend::Over,
        opacity: 1.0,
    };
    let figure = Figure::Border(
        width,
        scene.style.camera.is_some().then_some(Rect {
            min: Vec2::ZERO,
            max: size,
        }),
    );
    let extent = || Extent {
        pose: Pose::new(size / 2.0, 0.0),
        half_size: size / 2.0,
        is_round: false,
    };
    Some(pen.tinted(
        0,
        figure,
        &Tint::of(paint, Subject::default(), scene, appearance)?,
        extent,
    ))
}
