//! What a run is told beforehand of how it will go.

use std::sync::Mutex;

use super::replay::Replay;
use crate::color::Rgba;
use crate::model::Axes;

#[derive(Debug)]
pub struct Foresight {
    /// By paint, then by id: the colours that pictures give.
    pub picture_colors: Vec<Vec<Rgba>>,
    /// By chart.
    pub axes: Vec<Axes>,
    pub motion: MotionSource,
}

#[derive(Debug)]
pub enum MotionSource {
    Simulated,
    /// It is simulated, and kept here.
    Recorded(Mutex<Replay>),
    Replayed(Replay),
}

impl Foresight {
    /// For the runs that find out the rest.
    pub const fn of_motion(motion: MotionSource) -> Foresight {
        Foresight {
            picture_colors: Vec::new(),
            axes: Vec::new(),
            motion,
        }
    }
}

pub static NO_FORESIGHT: Foresight = Foresight::of_motion(MotionSource::Simulated);
