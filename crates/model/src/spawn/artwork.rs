//! The contours of a path or of letters, before they are given their size.

use carom_base::geom::{Rect, Vec2, vec2};
use carom_media::font::{Align, LINE_HEIGHT, Lettering, Line, Typeface};

#[derive(Clone, Debug)]
pub struct Artwork {
    pub contours: Vec<Vec<Vec2>>,
    /// For one letter of a text: where its middle stands, in ems.
    pub place: Vec2,
}

impl Artwork {
    pub fn new(contours: Vec<Vec<Vec2>>) -> Artwork {
        Artwork {
            contours,
            place: Vec2::ZERO,
        }
    }

    /// In ems, about the middle of all its lines.
    pub fn of_text(text: &str, typeface: &Typeface) -> Artwork {
        Artwork::new(centred_lettering(text, typeface).contours)
    }

    /// Each letter of a text that has an outline, in ems about its own middle.
    pub fn of_letters(text: &str, typeface: &Typeface) -> Vec<Artwork> {
        let Lettering {
            contours,
            mut letters,
            ..
        } = centred_lettering(text, typeface);
        letters.push(contours.len());
        let ranges = letters.windows(2).filter(|range| range[0] < range[1]);
        let letter = |range: &[usize]| {
            let whole = Artwork::new(contours[range[0]..range[1]].to_vec());
            let place = whole.bounds().centre();
            Artwork {
                contours: whole.placed(place, 1.0),
                place,
            }
        };
        ranges.map(letter).collect()
    }

    pub fn bounds(&self) -> Rect {
        Rect::of(self.contours.iter().flatten().copied())
    }

    /// The contours about `origin`, scaled.
    pub fn placed(&self, origin: Vec2, scale: f64) -> Vec<Vec<Vec2>> {
        self.contours
            .iter()
            .map(|contour| {
                contour
                    .iter()
                    .map(|&point| (point - origin) * scale)
                    .collect()
            })
            .collect()
    }
}

fn centred_lettering(text: &str, typeface: &Typeface) -> Lettering {
    let lift = LINE_HEIGHT * text.matches('\n').count() as f64 / 2.0;
    typeface.typeset(&Line::unwrapped(text), Align::Center, |point| {
        point - vec2(0.0, lift)
    })
}
