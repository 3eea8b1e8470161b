//! Everything in one frame, in the order in which it is laid down.

use super::body::BodyFigure;
use super::figure::{Figure, Layer, Stroke, Writing};
use super::label::is_hollow;
use super::looks::ItemLooks;
use super::obstacle::SeenObstacle;
use crate::color::Rgba;
use crate::geom::{Pose, vec2};
use crate::model::{Caption, Formula, Item, Paint};
use crate::render::view::View;
use crate::sim::{Appearance, State};

pub struct DrawList {
    pub frame: u32,
    /// False for a frame that is drawn only for the trail that it leaves.
    pub is_shown: bool,
    /// The bodies at each sample's time, by id. The last is at the frame's own; for streaks, the first is at that of the
    /// frame before.
    pub samples: Vec<Vec<BodyFigure>>,
    /// From the bottom up: what lies between the background and the trails, with the bodies that leave them.
    pub below_trails: Vec<Coat>,
    pub above_trails: Vec<Coat>,
}

/// One thing that is painted over those before it.
pub enum Coat {
    BodyGlows,
    BodiesWithoutTrail,
    Figure(Figure, Rgba),
}

impl DrawList {
    /// `state` is at the frame's own time.
    pub fn new(
        state: &State,
        view: View,
        frame: u32,
        is_shown: bool,
        samples: Vec<Vec<BodyFigure>>,
    ) -> DrawList {
        let mut list = DrawList {
            frame,
            is_shown,
            samples,
            below_trails: Vec::new(),
            above_trails: Vec::new(),
        };
        if !is_shown {
            return list;
        }
        let appearance = state.appearance();
        let seen = state
            .obstacles()
            .filter_map(|(index, obstacle)| SeenObstacle::of(index, obstacle, state, &appearance));
        let (behind, in_front): (Vec<_>, Vec<_>) = seen.partition(|one| one.obstacle.is_behind);
        list.below_trails = obstacle_coats(&behind, state, view);
        if list.samples.iter().flatten().any(|body| body.glow() > 0.0) {
            list.below_trails.push(Coat::BodyGlows);
        }
        list.above_trails.push(Coat::BodiesWithoutTrail);
        list.above_trails
            .extend(obstacle_coats(&in_front, state, view));
        if let Some(border) = state.scene.canvas.border {
            list.add(Figure::Border(border.width.into()), border.color);
        }
        for (index, caption) in state.scene.captions.iter().enumerate() {
            list.add_caption(index, caption, &appearance);
        }
        list
    }

    fn add(&mut self, figure: Figure, color: Rgba) {
        self.above_trails.push(Coat::Figure(figure, color));
    }

    /// `None` if it cannot be seen.
    fn add_caption(
        &mut self,
        index: usize,
        caption: &Caption,
        appearance: &Appearance,
    ) -> Option<()> {
        let number = |formula: &Formula| appearance.number(formula, Item::None);
        let opacity = number(&caption.opacity).filter(|&opacity| opacity > 0.0)?;
        let color_of = |paint: Paint| Some(appearance.color(paint, Item::None)?.thinned(opacity));
        let position = vec2(number(&caption.position[0])?, number(&caption.position[1])?);
        let writing = Writing {
            text: appearance.text(&caption.text, Item::None)?,
            pose: Pose::new(position, number(&caption.angle)?),
            size: number(&caption.size)?,
        };
        let color = color_of(caption.color)?;
        let glow = number(&caption.glow)?;
        let outline = match &caption.outline {
            Some((width, paint)) => Some((number(width)?, color_of(*paint)?)),
            None => None,
        };
        if glow > 0.0 {
            self.add(
                Figure::Caption(index, writing.clone(), Layer::Glow(glow)),
                color,
            );
        }
        if let Some((width, color)) = outline.filter(|outline| outline.0 > 0.0) {
            self.add(
                Figure::Caption(index, writing.clone(), Layer::Outline(width)),
                color,
            );
        }
        self.add(Figure::Caption(index, writing, Layer::Whole), color);
        Some(())
    }
}

/// Every fill lies under every glow, and that under every obstacle.
fn obstacle_coats(seen: &[SeenObstacle], state: &State, view: View) -> Vec<Coat> {
    let mut coats = Vec::new();
    let mut add = |figure: Figure, color: Rgba| coats.push(Coat::Figure(figure, color));
    for one in seen {
        if let Some(color) = one.fill {
            let closed =
                &one.stroke.pieces[..one.obstacle.closed_pieces.min(one.stroke.pieces.len())];
            add(
                Figure::Fill(
                    one.index,
                    Stroke {
                        pieces: closed.into(),
                        ..one.stroke.clone()
                    },
                ),
                color.thinned(one.looks.opacity),
            );
        }
    }
    for one in seen.iter().filter(|one| one.looks.glow > 0.0) {
        let color = if is_hollow(one.color, one.looks.outline) {
            one.looks.outline.color
        } else {
            one.color
        };
        add(
            one.figure(Layer::Glow(one.looks.glow)),
            color.thinned(one.looks.opacity),
        );
    }
    for one in seen {
        let ItemLooks {
            opacity, outline, ..
        } = one.looks;
        add(one.figure(Layer::Whole), one.color.thinned(opacity));
        if outline.width > 0.0 {
            add(
                one.figure(Layer::Outline(outline.width.into())),
                outline.color.thinned(opacity),
            );
        }
        if !one.label.is_empty() {
            add(
                Figure::Label(one.index, one.label(state.time(), view)),
                one.label_color(state.scene.canvas.background)
                    .thinned(opacity),
            );
        }
    }
    coats
}
