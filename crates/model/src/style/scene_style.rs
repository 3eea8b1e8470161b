//! How a whole scene looks.

use std::collections::BTreeMap;
use std::sync::Arc;

use carom_media::font::Typeface;

use super::camera::Camera;
use super::chart::Chart;
use super::drawing::Drawing;
use super::looks::Looks;
use super::paint::{Backdrop, LivePaint, Paint};
use super::text::Caption;
use crate::eval::Formula;
use crate::table::TableId;

/// The parts of a scene that have no bearing on its motion.
pub struct SceneStyle {
    pub camera: Option<Camera>,
    /// No body is drawn narrower than this, in pixels of the picture.
    pub least_width: f64,
    pub backdrop: Backdrop,
    /// The border's width and colour.
    pub border: Option<(f64, Paint)>,
    /// The typeface of labels.
    pub typeface: Arc<Typeface>,
    pub drawings: Vec<Drawing>,
    pub charts: Vec<Chart>,
    /// For each table that has a live key.
    pub looks: BTreeMap<TableId, Looks>,
    pub paints: Vec<LivePaint>,
    pub labels: Vec<Formula>,
    pub captions: Vec<Caption>,
}
