//! Things that are painted in one colour.

use std::sync::Arc;

use super::label::Label;
use crate::geom::{Piece, Pose};

/// In the coordinates of the world, but for a label.
#[derive(Clone, PartialEq)]
pub enum Figure {
    /// Of the obstacle with this index.
    Obstacle(usize, Stroke, Layer),
    /// The inside of its closed pieces.
    Fill(usize, Stroke),
    Label(usize, Label),
    /// A frame of this width, inside the edge of the picture.
    Border(f64),
    /// Of the caption with this index.
    Caption(usize, Writing, Layer),
}

/// The widths are px.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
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
    /// Whether it covers the same ground in every frame.
    pub is_still: bool,
}

impl PartialEq for Stroke {
    fn eq(&self, other: &Stroke) -> bool {
        let has_same_pieces =
            || Arc::ptr_eq(&self.pieces, &other.pieces) || self.pieces == other.pieces;
        self.pose == other.pose && self.half_width == other.half_width && has_same_pieces()
    }
}

/// A caption as it is now.
#[derive(Clone, PartialEq)]
pub struct Writing {
    pub text: String,
    pub pose: Pose,
    /// The font's em.
    pub size: f64,
}
