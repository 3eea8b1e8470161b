//! Turns obstacles, blocks, the border and text into sprites.

use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::shot::{Mark, Shot};
use super::sprite::{Contour, Sprite};
use crate::color::Rgba;
use crate::font::{Font, Lettering};
use crate::geom::{Gap, Piece, Rect, Vec2, arc_directions, vec2};
use crate::model::{Align, Caption, Obstacle, Scene};
use crate::sync::lock;

/// How far a chord may stray from its circle, in pixels of the picture.
const CURVE_ERROR: f64 = 0.02;
/// From one line of text to the next, ems.
const LINE_HEIGHT: f64 = 1.2;

/// Makes sprites, and keeps those that do not change. What it returns is the same whether or not it was kept.
pub struct Outlines<'a> {
    scene: &'a Scene,
    scale: f64,
    size: (u32, u32),
    /// By obstacle: the glow and the shape of those that look the same in every frame.
    still: Vec<Option<[Arc<Sprite>; 2]>>,
    border: Option<(Arc<Sprite>, Rgba)>,
    /// By caption: its latest text.
    captions: Vec<Mutex<(String, Arc<Sprite>)>>,
    labels: Mutex<HashMap<String, Arc<Lettering>>>,
}

impl<'a> Outlines<'a> {
    pub fn new(scene: &'a Scene, scale: f64, size: (u32, u32)) -> Outlines<'a> {
        let border = scene.canvas.border.map(|border| {
            let half = vec2(size.0.into(), size.1.into()) / 2.0;
            let mut hole = block(
                half,
                (half - Vec2::splat(f64::from(border.width) * scale)).max(Vec2::ZERO),
                Vec2::X,
            );
            hole.reverse();
            (
                Arc::new(Sprite::fill::<2>(&[block(half, half, Vec2::X), hole], size)),
                border.color,
            )
        });
        let captions = scene.captions.iter().map(|_| Mutex::default()).collect();
        let mut outlines = Outlines {
            scene,
            scale,
            size,
            still: Vec::new(),
            border,
            captions,
            labels: Mutex::default(),
        };
        let is_still =
            |obstacle: &Obstacle| !obstacle.pieces.iter().any(|&piece| obstacle.sweeps(piece));
        outlines.still = scene
            .arena
            .obstacles
            .par_iter()
            .map(|one| is_still(one).then(|| outlines.obstacle::<4>(one, 0.0)))
            .collect();
        outlines
    }

    /// What lies over the bodies, from the bottom up.
    pub fn scenery(&self, shot: &Shot) -> Vec<(Arc<Sprite>, Rgba)> {
        let sprites = |&(index, color): &(usize, Rgba)| {
            let turning = || self.obstacle::<2>(&self.scene.arena.obstacles[index], shot.time);
            let [glow, shape] = self.still[index].clone().unwrap_or_else(turning);
            ((glow, color), (shape, color))
        };
        let (mut all, shapes): (Vec<_>, Vec<_>) = shot.obstacles.par_iter().map(sprites).unzip();
        all.extend(shapes.into_iter().chain(self.border.clone()));
        for ((caption, latest), text) in self
            .scene
            .captions
            .iter()
            .zip(&self.captions)
            .zip(&shot.texts)
        {
            let mut latest = lock(latest);
            if latest.0 != *text {
                *latest = (text.clone(), Arc::new(self.caption(caption, text)));
            }
            all.push((latest.1.clone(), caption.color));
        }
        all
    }

    /// Fills in the sprites of a block, and of a label.
    pub fn dress(&self, mark: &mut Mark) {
        let (centre, Some(details)) = (mark.disc.centre, &mut mark.details) else {
            return;
        };
        let turn = details.turn;
        let inset = f64::from(details.outline.width);
        if let Some(half) = details.half_size {
            details.sprites.outer = Sprite::fill::<4>(&[block(centre, half, turn)], self.size);
            if inset > 0.0 && inset < half.x.min(half.y) {
                details.sprites.inner =
                    Sprite::fill::<4>(&[block(centre, half - Vec2::splat(inset), turn)], self.size);
            }
            if details.glow > 0.0 {
                let distance = |_: &(), point| Gap::to_block(point - centre, half, turn).distance;
                details.sprites.halo = Sprite::glow(
                    &[()],
                    distance,
                    Rect::around(centre, half.length()),
                    details.glow,
                    self.size,
                );
            }
        }
        if !details.label.is_empty() {
            let lettering = self.label(&details.label);
            let text = vec2(
                lettering.width,
                LINE_HEIGHT * details.label.split('\n').count() as f64 - 0.2,
            ) / 2.0;
            // The text's box, with a margin, just fits the body.
            let em = match details.half_size {
                Some(half) => 0.75 * ((half.x - inset) / text.x).min((half.y - inset) / text.y),
                None => 0.85 * (mark.disc.radius - inset) / vec2(text.x.max(0.6), text.y).length(),
            };
            let place = |contour: &Contour| {
                simplified(contour, 2.0 * CURVE_ERROR / em)
                    .map(|at| centre + (at * em.max(0.0)).rotate(turn))
                    .collect()
            };
            details.sprites.label = Sprite::fill::<2>(
                &lettering.contours.iter().map(place).collect::<Vec<_>>(),
                self.size,
            );
        }
    }

    /// Centred on the origin.
    fn label(&self, text: &str) -> Arc<Lettering> {
        const MAX_KEPT: usize = 4096;
        let mut labels = lock(&self.labels);
        if let Some(known) = labels.get(text) {
            return known.clone();
        } else if labels.len() >= MAX_KEPT {
            labels.clear();
        }
        let lift = LINE_HEIGHT * (text.split('\n').count() - 1) as f64 / 2.0;
        let lettering = Arc::new(typeset(&Font::built_in(), text, Align::Center, |at| {
            at - vec2(0.0, lift)
        }));
        labels.insert(text.to_owned(), lettering.clone());
        lettering
    }

    fn caption(&self, caption: &Caption, text: &str) -> Sprite {
        let lettering = typeset(&caption.font, text, caption.align, |at| {
            (caption.position + at * caption.size) * self.scale
        });
        Sprite::fill::<2>(&lettering.contours, self.size)
    }

    /// Its glow and its shape: the very surface that the solvers collide with.
    fn obstacle<const FINE: usize>(&self, obstacle: &Obstacle, time: f64) -> [Arc<Sprite>; 2] {
        let turn = obstacle.pose_at(time).turn;
        let reach = obstacle.half_width;
        let error = CURVE_ERROR / self.scale;
        let mut contours: Vec<Contour> = Vec::new();
        for &piece in &obstacle.pieces {
            match piece {
                Piece::Segment(start, end) => {
                    let along = (end - start).direction();
                    let cap = arc_directions(Vec2::X.perp(), reach, error);
                    let around = |centre: Vec2, facing: Vec2| {
                        cap.iter()
                            .map(move |toward| centre + toward.rotate(facing) * reach)
                    };
                    contours.push(around(start, along).chain(around(end, -along)).collect());
                }
                Piece::Arc { radius, tip } => {
                    // In short stretches, so that a tile meets only those near it.
                    let directions = arc_directions(tip, radius + reach, error);
                    contours.extend((0..directions.len() - 1).step_by(8).map(|first| {
                        let stretch = directions[first..].iter().take(9);
                        let inner = stretch
                            .clone()
                            .rev()
                            .map(|&toward| toward * (radius - reach).max(0.0));
                        stretch
                            .map(|&toward| toward * (radius + reach))
                            .chain(inner)
                            .collect()
                    }));
                }
            }
        }
        for at in contours.iter_mut().flatten() {
            *at = (obstacle.position + at.rotate(turn)) * self.scale;
        }
        let glow = (obstacle.glow > 0.0).then(|| {
            let local = |point: Vec2| (point / self.scale - obstacle.position).unrotate(turn);
            let distance =
                |piece: &Piece, point| (piece.gap(local(point)).distance - reach) * self.scale;
            let bounds = Rect::of(contours.iter().flatten().copied());
            Sprite::glow(
                &obstacle.pieces,
                distance,
                bounds,
                obstacle.glow * self.scale,
                self.size,
            )
        });
        [
            glow.unwrap_or_default(),
            Sprite::fill::<FINE>(&contours, self.size),
        ]
        .map(Arc::new)
    }
}

fn block(centre: Vec2, half: Vec2, turn: Vec2) -> Contour {
    [half, vec2(-half.x, half.y), -half, vec2(half.x, -half.y)]
        .map(|corner| centre + corner.rotate(turn))
        .into()
}

/// Without the corners that lie within `error` of the line past them. A font's curves are cut for far larger text.
fn simplified(contour: &Contour, error: f64) -> impl Iterator<Item = Vec2> {
    let mut kept: Option<Vec2> = None;
    contour
        .iter()
        .zip(contour.iter().cycle().skip(1))
        .filter_map(move |(&corner, &next)| {
            let is_needed = kept.is_none_or(|kept| {
                let offset = (corner - kept).cross(next - kept);
                offset * offset >= error * error * (next - kept).length_squared()
            });
            is_needed.then(|| *kept.insert(corner))
        })
}

/// Lines of text, the first aligned on the origin, and then moved by `place`. The width is the widest line's, in ems.
fn typeset(font: &Font, text: &str, align: Align, place: impl Fn(Vec2) -> Vec2) -> Lettering {
    let mut all = Lettering::default();
    for (number, line) in text.split('\n').enumerate() {
        let Lettering { contours, width } = font.letter(line);
        let before = match align {
            Align::Left => 0.0,
            Align::Center => width / 2.0,
            Align::Right => width,
        };
        let offset = vec2(-before, LINE_HEIGHT * number as f64);
        all.contours.extend(
            contours
                .into_iter()
                .map(|contour| contour.into_iter().map(|at| place(at + offset)).collect()),
        );
        all.width = all.width.max(width);
    }
    all
}
