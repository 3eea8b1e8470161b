//! Captions and labels.

use std::sync::Arc;

use super::table::TableId;
use crate::color::Rgba;
use crate::font::{Align, Font};
use crate::geom::Vec2;

pub struct Caption {
    pub parts: Vec<TextPart>,
    pub position: Vec2,
    pub size: f64,
    pub color: Rgba,
    pub align: Align,
    pub font: Arc<Font>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TextPart {
    Literal(String),
    Frame,
    Time,
    /// Of all bodies, or of one table.
    Count(Option<TableId>),
    Hits(Option<TableId>),
    Id,
    /// A body's place in its table, from 1.
    Number,
}
