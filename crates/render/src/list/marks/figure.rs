//! The shapes of marks. Lengths are those of the mark's space.

use std::sync::Arc;

use carom_base::geom::{Disc, Piece, Pose, Rect, Vec2};
use carom_media::font::{Align, Typeface};

use super::label::Label;
use crate::view::View;

#[derive(Clone, PartialEq)]
pub enum Figure {
    Stroke(Stroke, FigurePart),
    /// The inside of its closed pieces.
    Inside(Stroke),
    Label(Label),
    /// A frame of this width, inside an area or else the edge of the picture.
    Border(f64, Option<Rect>),
    Writing(Writing, FigurePart),
    /// What any of these closed contours covers.
    Polygons(Vec<Vec<Vec2>>),
    /// With half their width.
    Lines(Vec<[Vec2; 2]>, f64),
    Disc(Disc),
    RoundedBox(RoundedBox),
    /// What any of these figures covers, moved by an offset and then blurred as a [`RoundedBox`] is.
    Blurred(Vec<Figure>, Vec2, f64),
}

/// All that lies within `radius` of a rectangle. Without a height it is a line with round ends, and without any size a disc.
#[derive(Clone, Copy, PartialEq)]
pub struct RoundedBox {
    pub pose: Pose,
    pub half_size: Vec2,
    pub radius: f64,
    /// How far its edge is blurred, each way.
    pub blur: f64,
}

impl RoundedBox {
    /// Without a blur.
    pub fn new(pose: Pose, half_size: Vec2, radius: f64) -> RoundedBox {
        RoundedBox {
            pose,
            half_size,
            radius,
            blur: 0.0,
        }
    }

    pub fn line([start, end]: [Vec2; 2], radius: f64) -> RoundedBox {
        let pose = Pose {
            position: (start + end) / 2.0,
            turn: (end - start).direction(),
        };
        RoundedBox::new(pose, Vec2::X * (end - start).length() / 2.0, radius)
    }

    pub fn through(self, view: View) -> RoundedBox {
        RoundedBox {
            pose: Pose {
                position: view.to_picture(self.pose.position),
                ..self.pose
            },
            half_size: self.half_size * view.scale,
            radius: view.length(self.radius),
            blur: view.length(self.blur),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum FigurePart {
    Whole,
    Glow(f64),
    Outline(f64),
}

/// An obstacle's very surface, as the solvers collide with it.
#[derive(Clone)]
pub struct Stroke {
    pub pieces: Arc<[Piece]>,
    pub half_width: f64,
    pub pose: Pose,
    pub movement: Movement,
}

/// How a stroke differs from frame to frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Movement {
    /// It covers the same ground in every frame.
    Still,
    /// It only turns about its origin.
    Turns,
    Free,
}

impl PartialEq for Stroke {
    fn eq(&self, other: &Stroke) -> bool {
        let has_same_pieces =
            || Arc::ptr_eq(&self.pieces, &other.pieces) || self.pieces == other.pieces;
        self.pose == other.pose && self.half_width == other.half_width && has_same_pieces()
    }
}

/// A text as it is now.
#[derive(Clone)]
pub struct Writing {
    pub text: String,
    /// `text` is LaTeX.
    pub is_math: bool,
    pub pose: Pose,
    /// The font's em.
    pub size: f64,
    pub align: Align,
    /// Lines wrap at this.
    pub width: Option<f64>,
    /// `pose` is at the middle of all its lines, and not of the first.
    pub is_centred: bool,
    /// Its letters are too faint to hide the inner edge of its outline.
    pub is_see_through: bool,
    pub typeface: Arc<Typeface>,
}

impl PartialEq for Writing {
    fn eq(&self, other: &Writing) -> bool {
        let plain = |one: &Writing| (one.pose, one.size, one.align, one.width, one.is_centred);
        plain(self) == plain(other)
            && (&self.text, self.is_math, self.is_see_through)
                == (&other.text, other.is_math, other.is_see_through)
            && Arc::ptr_eq(&self.typeface, &other.typeface)
    }
}
