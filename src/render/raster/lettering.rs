//! Sprites of captions and labels.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::mask::Contour;
use super::sprite::Sprite;
use super::stroke::CURVE_ERROR;
use crate::font::{Align, Font, LINE_HEIGHT, Lettering};
use crate::geom::{Disc, Vec2, vec2};
use crate::model::Caption;
use crate::render::list::Details;
use crate::render::view::View;
use crate::sync::lock;

const MAX_KEPT_LABELS: usize = 4096;

pub fn caption(caption: &Caption, text: &str, view: View) -> Sprite {
    let place = |point: Vec2| view.to_picture(caption.position + point * caption.size);
    let lettering = caption.font.typeset(text, caption.align, place);
    Sprite::fill::<2>(&lettering.contours, view.size)
}

/// Keeps the outlines of recent labels, by their text.
#[derive(Default)]
pub struct Labels(Mutex<HashMap<String, Arc<Lettering>>>);

impl Labels {
    /// The text's box, with a margin, just fits the body.
    pub fn sprite(&self, disc: Disc, details: &Details, view: View) -> Sprite {
        let lettering = self.centred(&details.label);
        let lines = details.label.split('\n').count() as f64;
        let half_text = vec2(lettering.width, LINE_HEIGHT * lines - 0.2) / 2.0;
        let inset = f64::from(details.outline.width);
        let em = match details.half_size {
            Some(half) => {
                0.75 * ((half.x - inset) / half_text.x).min((half.y - inset) / half_text.y)
            }
            None => 0.85 * (disc.radius - inset) / vec2(half_text.x.max(0.6), half_text.y).length(),
        };
        let place = |point: Vec2| disc.centre + (point * em.max(0.0)).rotate(details.turn);
        let mut contours = Vec::new();
        for contour in &lettering.contours {
            contours.push(
                simplified(contour, 2.0 * CURVE_ERROR / em)
                    .map(place)
                    .collect(),
            );
        }
        Sprite::fill::<2>(&contours, view.size)
    }

    fn centred(&self, text: &str) -> Arc<Lettering> {
        let mut labels = lock(&self.0);
        if let Some(known) = labels.get(text) {
            return known.clone();
        }
        if labels.len() >= MAX_KEPT_LABELS {
            labels.clear();
        }
        let lift = LINE_HEIGHT * (text.split('\n').count() - 1) as f64 / 2.0;
        let lettering = Arc::new(
            Font::built_in().typeset(text, Align::Center, |point| point - vec2(0.0, lift)),
        );
        labels.insert(text.to_owned(), lettering.clone());
        lettering
    }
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
