//! Makes the sprites of figures and blocks, and keeps those that do not change.

use std::sync::{Arc, Mutex, OnceLock};

use super::lettering::{self, Labels};
use super::mask::Contour;
use super::prepared::BodySprites;
use super::sprite::Sprite;
use super::stroke;
use crate::geom::{Gap, Rect, Vec2, vec2};
use crate::model::Scene;
use crate::render::list::{BodyFigure, Details, Figure, Layer};
use crate::render::view::View;
use crate::sync::lock;

/// The latest figure of one kind, and its sprite.
type Kept = Mutex<Option<Arc<(Figure, OnceLock<Arc<Sprite>>)>>>;

/// What it returns is the same whether or not it was kept.
pub struct Outlines<'a> {
    scene: &'a Scene,
    view: View,
    /// By obstacle: its three layers, its fill and its label.
    obstacles: Vec<[Kept; 5]>,
    /// By caption: its layers.
    captions: Vec<[Kept; 3]>,
    border: Kept,
    labels: Labels,
}

impl<'a> Outlines<'a> {
    pub fn new(scene: &'a Scene, view: View) -> Outlines<'a> {
        Outlines {
            scene,
            view,
            obstacles: scene
                .arena
                .obstacles
                .iter()
                .map(|_| Default::default())
                .collect(),
            captions: scene.captions.iter().map(|_| Default::default()).collect(),
            border: Kept::default(),
            labels: Labels::default(),
        }
    }

    pub fn sprite(&self, figure: Figure) -> Arc<Sprite> {
        let mut kept = lock(self.place_for(&figure));
        kept.take_if(|known| known.0 != figure);
        let entry = kept
            .get_or_insert_with(|| Arc::new((figure, OnceLock::new())))
            .clone();
        drop(kept);
        entry
            .1
            .get_or_init(|| Arc::new(self.make(&entry.0)))
            .clone()
    }

    fn place_for(&self, figure: &Figure) -> &Kept {
        let place = |layer: &Layer| match layer {
            Layer::Whole => 0,
            Layer::Glow(_) => 1,
            Layer::Outline(_) => 2,
        };
        match figure {
            Figure::Obstacle(index, _, layer) => &self.obstacles[*index][place(layer)],
            Figure::Fill(index, _) => &self.obstacles[*index][3],
            Figure::Label(index, _) => &self.obstacles[*index][4],
            Figure::Border(_) => &self.border,
            Figure::Caption(index, _, layer) => &self.captions[*index][place(layer)],
        }
    }

    fn make(&self, figure: &Figure) -> Sprite {
        let view = self.view;
        match figure {
            Figure::Obstacle(_, shape, Layer::Whole) => stroke::fill(shape, view),
            Figure::Obstacle(_, shape, Layer::Glow(width)) => stroke::glow(shape, *width, view),
            Figure::Obstacle(_, shape, Layer::Outline(width)) => {
                stroke::outline(shape, *width, view)
            }
            Figure::Fill(_, shape) => stroke::inside(shape, view),
            Figure::Label(_, label) => self.labels.sprite(label, view),
            Figure::Border(width) => border(*width, view),
            Figure::Caption(index, writing, layer) => {
                lettering::caption(&self.scene.captions[*index], writing, *layer, view)
            }
        }
    }

    /// `None` for a ball without a label.
    pub fn body_sprites(&self, body: &BodyFigure) -> Option<Box<BodySprites>> {
        let details = body.details.as_ref()?;
        let mut sprites = match details.half_size {
            Some(half_size) => block_sprites(body.disc.centre, half_size, details, self.view),
            None if details.label.is_empty() => return None,
            None => BodySprites::default(),
        };
        if let Some(label) = body.label() {
            sprites.label = self.labels.sprite(&label, self.view);
        }
        Some(Box::new(sprites))
    }
}

fn border(width: f64, view: View) -> Sprite {
    let half = view.bounds().centre();
    let half_hole = (half - Vec2::splat(view.length(width))).max(Vec2::ZERO);
    let mut hole = rectangle(half, half_hole, Vec2::X);
    hole.reverse();
    Sprite::fill::<2>(&[rectangle(half, half, Vec2::X), hole], view.size)
}

fn block_sprites(centre: Vec2, half: Vec2, details: &Details, view: View) -> BodySprites {
    let fill = |half: Vec2| Sprite::fill::<4>(&[rectangle(centre, half, details.turn)], view.size);
    let mut sprites = BodySprites {
        outer: fill(half),
        ..BodySprites::default()
    };
    let inset = f64::from(details.outline.width);
    if inset > 0.0 && inset < half.x.min(half.y) {
        sprites.inner = fill(half - Vec2::splat(inset));
    }
    if details.glow > 0.0 {
        let distance = |_: &(), point| Gap::to_block(point - centre, half, details.turn).distance;
        let bounds = Rect::around(centre, half.length());
        sprites.halo = Sprite::glow(&[()], distance, bounds, details.glow, view.size);
    }
    sprites
}

fn rectangle(centre: Vec2, half: Vec2, turn: Vec2) -> Contour {
    [half, vec2(-half.x, half.y), -half, vec2(half.x, -half.y)]
        .map(|corner| centre + corner.rotate(turn))
        .into()
}
