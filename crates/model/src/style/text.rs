//! Captions.

use std::sync::Arc;

use carom_media::font::{Align, Typeface};

use super::looks::Shadow;
use super::paint::Paint;
use crate::eval::Formula;

pub struct Caption {
    pub text: Formula,
    /// `text` is LaTeX.
    pub is_math: bool,
    pub position: [Formula; 2],
    pub size: Formula,
    /// Degrees, about `position`.
    pub angle: Formula,
    pub color: Paint,
    pub opacity: Formula,
    pub glow: Formula,
    pub shadow: Option<Shadow>,
    /// The outline's width and colour.
    pub outline: Option<(Formula, Paint)>,
    pub align: Align,
    pub typeface: Arc<Typeface>,
    /// Lines wrap at this, px.
    pub width: Option<Formula>,
    pub adds: bool,
}
