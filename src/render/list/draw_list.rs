//! Everything in one frame, in the order in which it is laid down.

use std::sync::Arc;

use super::body::BodyFigure;
use super::text::fill_in;
use crate::color::Rgba;
use crate::geom::{Piece, Pose};
use crate::model::Obstacle;
use crate::sim::State;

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

/// In the coordinates of the world.
pub enum Figure {
    Stroke(Stroke),
    /// A halo of this width.
    Glow(Stroke, f64),
    /// A frame of this width, inside the edge of the picture.
    Border(f64),
    /// The caption with this index, and its text now.
    Caption(usize, String),
}

/// An obstacle's very surface, as the solvers collide with it.
#[derive(Clone)]
pub struct Stroke {
    pub pieces: Arc<[Piece]>,
    pub half_width: f64,
    pub pose: Pose,
    /// The obstacle's index, if it covers the same ground in every frame.
    pub still: Option<usize>,
}

impl DrawList {
    /// `state` is at the frame's own time.
    pub fn new(
        state: &State,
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
        if list.samples.iter().flatten().any(|body| body.glow() > 0.0) {
            list.below_trails.push(Coat::BodyGlows);
        }
        list.above_trails.push(Coat::BodiesWithoutTrail);
        list.add_obstacles(state);
        if let Some(border) = state.scene.canvas.border {
            list.add(Figure::Border(border.width.into()), border.color);
        }
        for (index, caption) in state.scene.captions.iter().enumerate() {
            let text = fill_in(&caption.parts, state, frame, None);
            list.add(Figure::Caption(index, text), caption.color);
        }
        list
    }

    fn add(&mut self, figure: Figure, color: Rgba) {
        self.above_trails.push(Coat::Figure(figure, color));
    }

    /// Every glow lies under every obstacle.
    fn add_obstacles(&mut self, state: &State) {
        for (index, obstacle) in state
            .obstacles()
            .filter(|(_, obstacle)| obstacle.glow > 0.0)
        {
            let stroke = Stroke::of(obstacle, index, state.time());
            self.add(
                Figure::Glow(stroke, obstacle.glow),
                state.obstacle_color(index),
            );
        }
        for (index, obstacle) in state.obstacles() {
            let stroke = Stroke::of(obstacle, index, state.time());
            self.add(Figure::Stroke(stroke), state.obstacle_color(index));
        }
    }
}

impl Stroke {
    fn of(obstacle: &Obstacle, index: usize, time: f64) -> Stroke {
        let is_still = !obstacle.pieces.iter().any(|&piece| obstacle.sweeps(piece));
        Stroke {
            pieces: obstacle.pieces.clone(),
            half_width: obstacle.half_width,
            pose: obstacle.pose_at(if is_still { 0.0 } else { time }),
            still: is_still.then_some(index),
        }
    }
}
