//! Makes the coverage of figures and bodies, and keeps that which does not change.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use carom_base::geom::{Disc, Rect, Vec2};
use carom_base::sync::lock;
use carom_model::Scene;

use super::bodies::{outline_sprites, rectangle};
use super::coverage::{Contour, Sprite, grid, stroke};
use super::lettering::{self, Labels};
use super::prepared::{BodySprites, Cover, Stamp};
use super::ring::TurningRing;
use super::scrolled::Scrolled;
use super::shader::Shader;
use super::shadows::{self, Blur};
use crate::list::{BodyFigure, Figure, FigurePart, Key, Owner, Stroke};
use crate::view::View;

/// The latest figure with one key, and what it was made into.
type Kept = Arc<(Figure, OnceLock<Arc<Stamp>>)>;

/// What it returns is the same whether or not it was kept.
pub struct Outlines {
    /// The view of the picture.
    view: View,
    kept: Mutex<HashMap<Key, Kept>>,
    /// Under a moving camera.
    scrolled: Option<Scrolled>,
    pub labels: Labels,
}

impl Outlines {
    pub fn new(scene: &Scene, view: View) -> Outlines {
        Outlines {
            view,
            kept: Mutex::default(),
            scrolled: scene.has_moving_camera().then(Scrolled::default),
            labels: Labels::new(scene.style.typeface.clone()),
        }
    }

    /// A figure with a `key` must always be seen through the same `view`.
    pub fn cover(&self, figure: &Figure, key: Option<Key>, view: View) -> Cover {
        match figure {
            Figure::Disc(Disc { centre, radius }) => Cover::Disc(Disc {
                centre: view.to_picture(*centre),
                radius: view.length(*radius),
            }),
            Figure::RoundedBox(shape) => Cover::RoundedBox(shape.through(view)),
            _ => Cover::Stamp(key.map_or_else(
                || Arc::new(self.make(figure, view, self.scrolled.as_ref())),
                |key| self.kept(figure, key, view),
            )),
        }
    }

    fn kept(&self, figure: &Figure, key: Key, view: View) -> Arc<Stamp> {
        let known = lock(&self.kept).get(&key).cloned();
        let entry = known.filter(|known| known.0 == *figure).unwrap_or_else(|| {
            let entry = Arc::new((figure.clone(), OnceLock::new()));
            lock(&self.kept).insert(key, entry.clone());
            entry
        });
        let make = || {
            self.turning_ring(figure, key, view)
                .unwrap_or_else(|| self.make(figure, view, None))
        };
        entry.1.get_or_init(|| Arc::new(make())).clone()
    }

    /// `None` unless the figure is such a ring, or its shadow.
    fn turning_ring(
        &self,
        figure: &Figure,
        Key(_, index, number): Key,
        view: View,
    ) -> Option<Stamp> {
        let without_gap = |figure: &Figure| {
            let Figure::Stroke(shape, part) = figure else {
                return None;
            };
            let ring = TurningRing::of(shape, *part)?;
            Some((Figure::Stroke(ring.whole.clone(), *part), ring))
        };
        let kept = |whole: Figure| self.kept(&whole, Key(Owner::WholeRing, index, number), view);
        let sprite = match figure {
            // The casters are the fill and the outline of one obstacle.
            Figure::Blurred(casters, offset, blur) => {
                let (wholes, rings): (Vec<_>, Vec<_>) =
                    casters.iter().map(without_gap).collect::<Option<_>>()?;
                let whole = kept(Figure::Blurred(wholes, *offset, *blur));
                let blur = Blur::new(*offset, *blur, view);
                rings
                    .first()?
                    .sprite(&whole.sprite, Some(blur), view, |window| {
                        self.shadow(casters, blur, window)
                    })
            }
            _ => {
                let (whole, ring) = without_gap(figure)?;
                ring.sprite(&kept(whole).sprite, None, view, |window| {
                    self.make(figure, window, None).sprite
                })
            }
        };
        Some(Stamp {
            sprite,
            emoji: Vec::new(),
        })
    }

    fn shadow(&self, casters: &[Figure], blur: Blur, view: View) -> Sprite {
        shadows::blurred(blur, view, |coarse| {
            casters
                .iter()
                .map(|figure| self.make(figure, coarse, None).sprite)
                .collect()
        })
    }

    fn make(&self, figure: &Figure, view: View, scrolled: Option<&Scrolled>) -> Stamp {
        let of_stroke = |shape: &Stroke, part: Option<FigurePart>| {
            let fill = |view: View| stroke_sprite(shape, part, view);
            scrolled.map_or_else(
                || fill(view),
                |scrolled| scrolled.sprite(shape, part, view, fill),
            )
        };
        let sprite = match figure {
            Figure::Label(label) => {
                return self
                    .labels
                    .stamp(&label.through(view), self.view, |point| point);
            }
            Figure::Writing(writing, part) => return lettering::writing(writing, *part, view),
            Figure::Stroke(shape, part) => of_stroke(shape, Some(*part)),
            Figure::Inside(shape) => of_stroke(shape, None),
            Figure::Border(width, area) => border(*width, *area, view),
            Figure::Polygons(contours) => {
                let contours: Vec<Contour> = contours
                    .iter()
                    .map(|contour| {
                        contour
                            .iter()
                            .map(|&corner| view.to_picture(corner))
                            .collect()
                    })
                    .collect();
                Sprite::fill::<2>(&contours, view.size)
            }
            Figure::Lines(lines, half_width) => scrolled
                .and_then(|_| grid::across_picture(lines, *half_width, view))
                .unwrap_or_else(|| stroke::lines(lines, *half_width, view)),
            Figure::Blurred(casters, offset, blur) => {
                self.shadow(casters, Blur::new(*offset, *blur, view), view)
            }
            Figure::Disc(disc) => stroke::lines(&[[disc.centre; 2]], disc.radius, view),
            Figure::RoundedBox(_) => {
                unreachable!("it has a cover of its own, and is blurred by itself")
            }
        };
        Stamp {
            sprite,
            emoji: Vec::new(),
        }
    }

    /// `None` for a ball in plain colours without a label.
    pub fn body_sprites(&self, body: &BodyFigure) -> Option<Box<BodySprites>> {
        let details = body.details.as_ref()?;
        let mut sprites = match details.is_disc() {
            true if details.label.is_empty() && details.shadings.is_none() => return None,
            true => BodySprites::default(),
            false => outline_sprites(body, details, self.view),
        };
        if let Some(label) = body.label() {
            sprites.label = self
                .labels
                .stamp(&label, self.view, |point| body.squashed(point));
        }
        if let Some(shadings) = &details.shadings {
            sprites.shaders = shadings.each_ref().map(|shading| {
                let shader = Shader::new(shading.as_ref()?, View::WORLD);
                Some(match details.squash {
                    Some(squash) => shader.squashed(body.disc.centre, squash),
                    None => shader,
                })
            });
        }
        Some(Box::new(sprites))
    }
}

/// Without a `part`, its inside.
fn stroke_sprite(shape: &Stroke, part: Option<FigurePart>, view: View) -> Sprite {
    match part {
        None => stroke::inside(shape, view),
        Some(FigurePart::Whole) => stroke::fill(shape, view),
        Some(FigurePart::Glow(width)) => stroke::glow(shape, width, view),
        Some(FigurePart::Outline(width)) => stroke::outline(shape, width, view),
    }
}

fn border(width: f64, area: Option<Rect>, view: View) -> Sprite {
    let bounds = area.map_or(view.bounds(), |area| Rect {
        min: view.to_picture(area.min),
        max: view.to_picture(area.max),
    });
    let half = bounds.size() / 2.0;
    let half_hole = (half - Vec2::splat(view.length(width))).max(Vec2::ZERO);
    let mut hole = rectangle(bounds.centre(), half_hole, Vec2::X);
    hole.reverse();
    Sprite::fill::<2>(
        &[rectangle(bounds.centre(), half, Vec2::X), hole],
        view.size,
    )
}
