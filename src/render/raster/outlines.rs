//! Makes the sprites of figures and blocks, and keeps those that do not change.

use std::sync::{Arc, Mutex, OnceLock};

use super::lettering::{self, Labels};
use super::mask::Contour;
use super::prepared::BodySprites;
use super::sprite::Sprite;
use super::stroke;
use crate::geom::{Gap, Rect, Vec2, vec2};
use crate::model::Scene;
use crate::render::list::{BodyFigure, Details, Figure};
use crate::render::view::View;
use crate::sync::lock;

type Kept = OnceLock<Arc<Sprite>>;

/// What it returns is the same whether or not it was kept.
pub struct Outlines<'a> {
    scene: &'a Scene,
    view: View,
    /// These two are by obstacle.
    still_strokes: Vec<Kept>,
    still_glows: Vec<Kept>,
    border: Kept,
    /// By caption: its latest text.
    captions: Vec<Mutex<(String, Arc<Sprite>)>>,
    labels: Labels,
}

impl<'a> Outlines<'a> {
    pub fn new(scene: &'a Scene, view: View) -> Outlines<'a> {
        let obstacles = scene.arena.obstacles.len();
        Outlines {
            scene,
            view,
            still_strokes: vec![Kept::new(); obstacles],
            still_glows: vec![Kept::new(); obstacles],
            border: Kept::new(),
            captions: scene.captions.iter().map(|_| Mutex::default()).collect(),
            labels: Labels::default(),
        }
    }

    pub fn sprite(&self, figure: Figure) -> Arc<Sprite> {
        let view = self.view;
        match figure {
            Figure::Stroke(shape) => {
                let kept = shape.still.map(|index| &self.still_strokes[index]);
                kept_or_made(kept, || stroke::fill(&shape, view))
            }
            Figure::Glow(shape, width) => {
                let kept = shape.still.map(|index| &self.still_glows[index]);
                kept_or_made(kept, || stroke::glow(&shape, width, view))
            }
            Figure::Border(width) => kept_or_made(Some(&self.border), || border(width, view)),
            Figure::Caption(index, text) => {
                let mut latest = lock(&self.captions[index]);
                if latest.0 != text {
                    let sprite = lettering::caption(&self.scene.captions[index], &text, view);
                    *latest = (text, Arc::new(sprite));
                }
                latest.1.clone()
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
        if !details.label.is_empty() {
            sprites.label = self.labels.sprite(body.disc, details, self.view);
        }
        Some(Box::new(sprites))
    }
}

fn kept_or_made(kept: Option<&Kept>, make: impl FnOnce() -> Sprite) -> Arc<Sprite> {
    match kept {
        Some(kept) => kept.get_or_init(|| Arc::new(make())).clone(),
        None => Arc::new(make()),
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
