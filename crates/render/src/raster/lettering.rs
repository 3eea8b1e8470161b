//! Sprites of captions and labels.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use carom_base::geom::{Piece, Pose, Vec2, vec2};
use carom_base::sync::lock;
use carom_media::font::{Align, LINE_HEIGHT, Lettering, Line, Typeface};
use carom_media::picture::Image;

use super::coverage::{CURVE_ERROR, Contour, Sprite, stroke};
use super::prepared::Stamp;
use super::shader::Shader;
use crate::list::{Extent, FigurePart, Label, Movement, Pattern, Room, Shading, Stroke, Writing};
use crate::view::View;

/// So many labels are kept besides those of one frame.
const SPARE_LABELS: usize = 4096;

/// Rasterises one part of a text. Its glow and its outline lie outside the letters.
pub fn writing(writing: &Writing, part: FigurePart, view: View) -> Stamp {
    let place = |point: Vec2| view.to_picture(writing.pose.to_world(point * writing.size));
    let Lettering {
        contours, emoji, ..
    } = writing.typeset(place);
    let letters = Sprite::fill::<2>(&contours, view.size);
    let edges = |half_width: f64| {
        let mut pieces = Vec::new();
        for contour in &contours {
            let corners: Vec<Vec2> = simplified(contour, 2.0 * CURVE_ERROR)
                .map(|corner| view.to_world(corner))
                .collect();
            pieces.extend(
                corners
                    .iter()
                    .zip(corners.iter().cycle().skip(1))
                    .map(|(&start, &end)| Piece::Segment(start, end)),
            );
        }
        Stroke {
            pieces: pieces.into(),
            half_width,
            pose: Pose::new(Vec2::ZERO, 0.0),
            movement: Movement::Free,
        }
    };
    let sprite = match part {
        FigurePart::Whole => {
            return Stamp {
                sprite: letters,
                emoji: emoji
                    .iter()
                    .map(|one| picture_of(&one.image, one.corners, view))
                    .collect(),
            };
        }
        FigurePart::Glow(width) => stroke::glow(&edges(0.0), width, view),
        FigurePart::Outline(width) => stroke::fill(&edges(width), view),
    };
    Stamp {
        sprite: if writing.is_see_through && matches!(part, FigurePart::Outline(_)) {
            sprite.without(&letters)
        } else {
            sprite.outside(&letters)
        },
        emoji: Vec::new(),
    }
}

/// `corners` are an emoji's, in pixels of the picture.
fn picture_of(image: &Arc<Image>, corners: [Vec2; 4], view: View) -> (Sprite, Shader) {
    let [top_left, top_right, bottom_right, _] = corners;
    let pose = Pose {
        position: (top_left + bottom_right) / 2.0,
        turn: (top_right - top_left).direction(),
    };
    let half_size = vec2(
        (top_right - top_left).length(),
        (bottom_right - top_right).length(),
    ) / 2.0;
    let shading = Shading {
        pattern: Pattern::Image(image.clone()),
        extent: Extent {
            pose,
            half_size,
            is_round: false,
        },
        opacity: 1.0,
    };
    (
        Sprite::fill::<1>(&[corners.into()], view.size),
        Shader::new(&shading, View::WORLD),
    )
}

/// Keeps the outlines of recent labels, by their text.
pub struct Labels {
    typeface: Arc<Typeface>,
    known: Mutex<HashMap<String, Arc<Lettering>>>,
    /// The most things that may have had a label in one frame.
    most_in_frame: AtomicUsize,
}

impl Labels {
    pub fn new(typeface: Arc<Typeface>) -> Labels {
        Labels {
            typeface,
            known: Mutex::default(),
            most_in_frame: AtomicUsize::new(0),
        }
    }

    /// If they did not all fit, each would be set anew in every frame.
    pub fn make_room_for(&self, count: usize) {
        self.most_in_frame.fetch_max(count, Ordering::Relaxed);
    }

    /// The text's box, with a margin, just fits the body. `moved` gives where a point of that is drawn.
    pub fn stamp(&self, label: &Label, view: View, moved: impl Fn(Vec2) -> Vec2) -> Stamp {
        let lettering = self.centred(&label.text);
        let lines = label.text.split('\n').count() as f64;
        let half_text = vec2(lettering.width, LINE_HEIGHT * lines - 0.2) / 2.0;
        let em = match label.room {
            Room::Rectangle(half) => 0.75 * (half.x / half_text.x).min(half.y / half_text.y),
            Room::Disc(radius) => 0.85 * radius / vec2(half_text.x.max(0.6), half_text.y).length(),
        };
        let place = |point: Vec2| moved(label.centre + (point * em.max(0.0)).rotate(label.turn));
        let mut contours = Vec::new();
        for contour in &lettering.contours {
            contours.push(
                simplified(contour, 2.0 * CURVE_ERROR / em)
                    .map(place)
                    .collect(),
            );
        }
        Stamp {
            sprite: Sprite::fill::<2>(&contours, view.size),
            emoji: lettering
                .emoji
                .iter()
                .map(|one| picture_of(&one.image, one.corners.map(place), view))
                .collect(),
        }
    }

    fn centred(&self, text: &str) -> Arc<Lettering> {
        if let Some(known) = lock(&self.known).get(text) {
            return known.clone();
        }
        let lift = LINE_HEIGHT * (text.split('\n').count() - 1) as f64 / 2.0;
        let lettering = Arc::new(self.typeface.typeset(
            &Line::unwrapped(text),
            Align::Center,
            |point| point - vec2(0.0, lift),
        ));
        let mut labels = lock(&self.known);
        // Bodies and marks are counted apart, so there may be twice the greater number.
        if labels.len() >= SPARE_LABELS + 2 * self.most_in_frame.load(Ordering::Relaxed) {
            labels.clear();
        }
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
