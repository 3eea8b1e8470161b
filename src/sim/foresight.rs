//! What a run is told beforehand of how it will go.

use crate::color::Rgba;
use crate::model::Axes;

#[derive(Debug)]
pub struct Foresight {
    /// By paint, then by id: the colours that pictures give.
    pub picture_colors: Vec<Vec<Rgba>>,
    /// By chart.
    pub axes: Vec<Axes>,
}

/// For the runs that find it out.
pub static NO_FORESIGHT: Foresight = Foresight {
    picture_colors: Vec::new(),
    axes: Vec::new(),
};
