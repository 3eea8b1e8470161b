//! Obstacles as they look.

use super::figure::{Figure, Layer, Stroke};
use super::label::{Label, Room, label_color};
use super::looks::ItemLooks;
use crate::color::Rgba;
use crate::geom::{Rect, Vec2};
use crate::model::{Item, Obstacle, Outline, Shape, TableId};
use crate::render::view::View;
use crate::sim::{Appearance, State};

pub struct SeenObstacle<'a> {
    pub index: usize,
    pub obstacle: &'a Obstacle,
    pub stroke: Stroke,
    pub looks: ItemLooks,
    pub color: Rgba,
    pub fill: Option<Rgba>,
    pub label: String,
}

impl<'a> SeenObstacle<'a> {
    /// `None` if it cannot be seen.
    pub fn of(
        index: usize,
        obstacle: &'a Obstacle,
        state: &State,
        appearance: &Appearance,
    ) -> Option<SeenObstacle<'a>> {
        let scene = state.scene;
        let item = Item::Obstacle(index);
        let own = ItemLooks {
            opacity: obstacle.opacity.into(),
            glow: obstacle.glow,
            outline: obstacle.outline,
            fill: None,
        };
        let looks = own.now(
            item,
            obstacle.table_id(),
            TableId::Obstacles(obstacle.origin),
            scene,
            appearance,
        )?;
        let is_still = !obstacle.pieces.iter().any(|&piece| obstacle.sweeps(piece));
        let (pieces, half_width) = obstacle.pieces_at(state.time());
        Some(SeenObstacle {
            index,
            obstacle,
            stroke: Stroke {
                pieces,
                half_width,
                pose: obstacle.pose_at(if is_still { 0.0 } else { state.time() }),
                is_still,
            },
            color: appearance.color(obstacle.paint, item)?,
            fill: match looks.fill {
                Some(paint) => Some(appearance.color(paint, item)?),
                None => None,
            },
            label: obstacle.label.map_or(Some(String::new()), |label| {
                appearance.text(&scene.labels[label as usize], item)
            })?,
            looks,
        })
    }

    pub fn figure(&self, layer: Layer) -> Figure {
        Figure::Obstacle(self.index, self.stroke.clone(), layer)
    }

    /// It fits into the shape, and turns with it.
    pub fn label(&self, time: f64, view: View) -> Label {
        /// The least half height of its room, so that it shows on a level line too, px.
        const LEAST_ROOM: f64 = 14.0;
        let shape = &self.obstacle.shape;
        let form = self.obstacle.form_at(time);
        let inset = if shape.is_solid() {
            self.looks.outline.width.into()
        } else {
            self.stroke.half_width
        };
        let mut centre = Vec2::ZERO;
        let room = match shape {
            Shape::Disc { .. } | Shape::Ring { .. } => Room::Disc(view.length(form.radius - inset)),
            Shape::Rect { .. } => {
                Room::Rectangle((form.size / 2.0 - Vec2::splat(inset)) * view.scale)
            }
            _ => {
                let upright = crate::geom::Pose::new(Vec2::ZERO, 0.0);
                let bounds = self
                    .stroke
                    .pieces
                    .iter()
                    .fold(Rect::EMPTY, |bounds, piece| {
                        bounds.union(piece.bounds(upright))
                    });
                centre = bounds.centre();
                Room::Rectangle((bounds.size() * 0.35).max(Vec2::splat(LEAST_ROOM)) * view.scale)
            }
        };
        let pose = self.obstacle.pose_at(time);
        Label {
            text: self.label.clone(),
            centre: view.to_picture(pose.to_world(centre)),
            turn: pose.turn,
            room,
        }
    }

    pub fn label_color(&self, background: Rgba) -> Rgba {
        if self.obstacle.shape.is_solid() {
            return label_color(self.color, self.looks.outline, background);
        }
        if !self.obstacle.shape.encloses() {
            return label_color(background, Outline::default(), background);
        }
        label_color(
            self.fill.unwrap_or_default(),
            Outline {
                color: self.color,
                width: 1.0,
            },
            background,
        )
    }
}
