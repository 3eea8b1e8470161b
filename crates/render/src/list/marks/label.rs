//! The text at the centre of a body or obstacle.

use carom_base::color::Rgba;
use carom_base::geom::Vec2;
use carom_model::Outline;

use crate::view::View;

#[derive(Clone, PartialEq)]
pub struct Label {
    pub text: String,
    pub centre: Vec2,
    pub turn: Vec2,
    pub room: Room,
}

impl Label {
    pub fn through(&self, view: View) -> Label {
        Label {
            text: self.text.clone(),
            centre: view.to_picture(self.centre),
            turn: self.turn,
            room: match self.room {
                Room::Disc(radius) => Room::Disc(view.length(radius)),
                Room::Rectangle(half) => Room::Rectangle(half * view.scale),
            },
        }
    }
}

/// What a label has to fit into.
#[derive(Clone, Copy, PartialEq)]
pub enum Room {
    Disc(f64),
    /// By half its size.
    Rectangle(Vec2),
}

pub fn is_hollow(fill: Rgba, outline: Outline) -> bool {
    fill.alpha() < 64 && outline.width > 0.0
}

/// Black or white, whichever shows better on the body as it lies on the background; for a hollow body, its outline's.
pub fn label_color(fill: Rgba, outline: Outline, background: Rgba) -> Rgba {
    if is_hollow(fill, outline) {
        return outline.color;
    }
    let alpha = u32::from(fill.alpha());
    let luma = (alpha * fill.luma() + (255 - alpha) * background.luma()) / 255;
    if luma > 150 { Rgba::BLACK } else { Rgba::WHITE }
}
